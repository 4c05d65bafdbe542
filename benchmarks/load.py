"""The dashboard and the command line under load, on this machine only, in bounded runs.

    python -m benchmarks.load [sliding] [crowd] [million] [command]

`crowd` takes about ten minutes: five of visitors, and the wait for their sessions to expire.
"""

import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import as_csv, megabytes, payments, seconds, watching
from tests.browser import driver
from tests.tables import claims

VISITORS, CROWD_SECONDS, EXPIRY_SECONDS = 10, 300, 160
SLIDER = "Neighbours (k)"


def sliding(folder: Path) -> None:
    """Twenty moves, each after the last was sent, against one move to the same value."""
    table = folder / "payments.csv"
    table.write_bytes(as_csv(payments(50_000, rare=0.01)))
    with driver.chromium() as browser, driver.server() as address:
        results = []
        for pause in (0, 300):
            with driver.Visitor(browser, address) as tab:
                tab.upload(table)
                tab.slider(SLIDER).focus()
                for _ in range(20):
                    tab.page.keyboard.press("ArrowRight")
                    tab.page.wait_for_timeout(pause)
                results.append((seconds(tab.settle), tab.traces("roc")))
    (once, expected), (twenty, shown) = results
    assert shown == expected, "the page ended on another value's result"
    print(
        f"Twenty slider moves end on the right result {twenty:.1f} s after the last; "
        f"one move, {once:.1f} s"
    )


def crowd(folder: Path) -> None:
    """Ten visitors with tables of their own take turns, while one of them runs a long study."""
    rng = random.Random(0)
    with driver.chromium() as browser, driver.server() as address:
        with driver.Visitor(browser, address):
            idle = megabytes(address.pid, children=False)
        tabs = {}
        for number in range(VISITORS):
            rows, label = 20_000 + 1000 * number, f"secret-{number}"
            frame = claims(rows, rows // 20, seed=number).replace({"fraud": {"yes": label}})
            frame.to_csv(folder / f"{label}.csv", index=False)
            tabs[label] = driver.Visitor(browser, address, size=(1200, 500))
            tabs[label].upload(folder / f"{label}.csv")
        studious, *others = tabs

        def turn() -> float:
            label = rng.choice(others)
            waited = seconds(lambda: tabs[label].nudge(SLIDER, rng.choice([-2, -1, 1, 2, 3])))
            text = tabs[label].page.locator("body").inner_text()
            assert [name for name in tabs if name in text] == [label], "another visitor's data"
            assert not tabs[label].page.get_by_test_id("stAlertContentError").count(), text
            return waited

        alone = sorted(turn() for _ in range(7))
        tabs[studious].go("Compare")
        tabs[studious].click_text("Folds, references and seed")
        tabs[studious].slider("Repeats").press("End")
        tabs[studious].settle()
        tabs[studious].page.get_by_role("button", name="Run the study").click()
        beside, memory, start = [], {}, time.monotonic()
        while (elapsed := time.monotonic() - start) < CROWD_SECONDS:
            waited = turn()
            if tabs[studious].page.get_by_role("button", name="Cancel").count():
                beside.append(waited)
            memory[int(elapsed // 60) + 1] = megabytes(address.pid, children=False)
        workers = megabytes(address.pid) - megabytes(address.pid, children=False)
        for tab in tabs.values():
            tab.context.close()
        time.sleep(EXPIRY_SECONDS)
        left = megabytes(address.pid, children=False)
    beside.sort()
    print(f"{VISITORS} visitors: no errors, and nobody saw another's label")
    print(
        f"A move, to a settled page: {alone[len(alone) // 2]:.1f} s; beside a study "
        f"{beside[len(beside) // 2]:.1f} s, and at worst {beside[-1]:.1f} s of {len(beside)}"
    )
    by_minute = ", ".join(f"{used:,.0f}" for used in memory.values())
    print(f"Server, MB: idle {idle:,.0f}; by minute {by_minute}; all gone {left:,.0f}")
    print(f"The study's warm workers, MB: {workers:,.0f}")


def million(folder: Path) -> None:
    table = folder / "million.csv"
    table.write_bytes(as_csv(payments(1_000_000, digits=6)))
    with (
        driver.chromium() as browser,
        driver.server() as address,
        watching(address.pid) as memory,
        driver.Visitor(browser, address) as tab,
    ):
        tab.send(table)
        start = time.perf_counter()
        tab.sees("Training rows: 798,")
        scatter = time.perf_counter() - start
        tab.settle()
        if tab.page.get_by_role("button", name="Start anyway").count():
            tab.click("Start anyway")
        tab.sees("on 200,000 test rows")
        everything = time.perf_counter() - start
    print(
        f"1 million × 30 in the browser, from the upload: scatter {scatter:.1f} s, "
        f"all charts {everything:.1f} s, peak {max(memory):,.0f} MB"
    )


def command(folder: Path) -> None:
    table = folder / "large.csv"
    table.write_bytes(as_csv(payments(2_850_000, digits=6)))
    for words in (
        ["inspect"],
        ["resample", "--method", "smote", "-o", folder / "out.parquet"],
        ["evaluate", "--method", "smote", "--ratio", "10"],
    ):
        start = time.perf_counter()
        process = subprocess.Popen(
            [sys.executable, "-m", "rarelab.cli", *words, table], stdout=subprocess.DEVNULL
        )
        with watching(process.pid) as memory:
            assert process.wait() == 0
        took = time.perf_counter() - start
        print(f"2.85 million × 30, rarelab {words[0]}: {took:.1f} s, peak {max(memory):,.0f} MB")


def main() -> None:
    parts = {part.__name__: part for part in (sliding, crowd, million, command)}
    driver.wait_up_to(180)
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
