"""The dashboard in Chromium, beside plain Streamlit apps that do the same or less.

    python -m benchmarks.browser [spiral] [cold] [large]

A control is timed inside the page, from the key press to the frame after the charts are redrawn.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import as_csv, payments, watching
from rarelab.models.forest import best_engine
from tests.browser import driver

PEERS = Path(__file__).parent / "peers"
SLIDER = "Neighbours (k)"

_WATCH = """() => {
    const plot = key => document.querySelector(`[class*='st-key-${key}'] .js-plotly-plot`);
    const drawn = key => plot(key)?._fullData && plot(key).querySelector('.main-svg')
        && plot(key)._fullData.map(t => [...t.y ?? []].reduce((a, b) => a + (b || 0), 0)).join();
    const state = () => document.querySelector('[data-testid=stApp]').dataset.testScriptState;
    const complete = () => state() === 'notRunning' && [...document.querySelectorAll(
        '[data-testid=stPlotlyChart]')].every(c => c.querySelector('.js-plotly-plot')?._fullData);
    const old = {after: drawn('after'), roc: drawn('roc')};
    const changed = key => drawn(key) && drawn(key) !== old[key];
    const frame = () => new Promise(requestAnimationFrame);
    window.timed = new Promise(done => addEventListener('keydown', async event => {
        const until = async test => {
            while (!test()) await frame();
            await frame();
            return (performance.now() - event.timeStamp) / 1000;
        };
        const scatter = await until(() => changed('after'));
        done([scatter, await until(() => changed('roc') && complete())]);
    }, {once: true, capture: true}));
}"""


def peer(name: str) -> list[str]:
    return [sys.executable, "-m", "streamlit", "run", str(PEERS / f"{name}.py")]


def move(visitor: driver.Visitor, key: str, times: int) -> tuple[float, float]:
    """The median seconds to the scatter plot, and to all charts."""
    timings = []
    for _ in range(times):
        visitor.slider(SLIDER).focus()
        visitor.page.evaluate(_WATCH)
        visitor.page.keyboard.press(key)
        timings.append(visitor.page.evaluate("window.timed"))
        visitor.settle()
    scatter, everything = map(statistics.median, zip(*timings, strict=True))
    return scatter, everything


def report(title: str, ours: float, theirs: float) -> None:
    print(
        f"{title:<44}{ours:6.2f} s   peer {theirs:6.2f} s   {ours / theirs:.2f}× its time",
        flush=True,
    )


def spiral(browser) -> None:
    with driver.server(*peer("three_charts")) as address, driver.Visitor(browser, address) as tab:
        _, floor = move(tab, "ArrowRight", 7)
    for engine in dict.fromkeys(("scikit-learn", best_engine())):
        with driver.server() as url, driver.Visitor(browser, url, f"?engine={engine}") as tab:
            scatter, everything = move(tab, "ArrowRight", 7)
            _, cached = move(tab, "ArrowLeft", 7)
        report(f"Spiral, {engine}, a new k: scatter", scatter, floor)
        report(f"Spiral, {engine}, a new k: all charts", everything, floor)
        report(f"Spiral, {engine}, a k seen before", cached, floor)


def cold(browser) -> None:
    def first_chart(*command: str) -> float:
        with browser.new_page() as page:
            start = time.perf_counter()
            with driver.server(*command) as address:
                page.goto(address)
                page.locator(".js-plotly-plot .main-svg").first.wait_for()
                return time.perf_counter() - start

    pairs = [(first_chart(), first_chart(*peer("three_charts"))) for _ in range(3)]
    report("Cold start to the first chart", *map(statistics.median, zip(*pairs, strict=True)))


def large(browser) -> None:
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "payments.csv"
        table.write_bytes(as_csv(payments(285_000)))
        with (
            driver.server() as address,
            watching(address.pid) as ours,
            driver.Visitor(browser, address, "data") as tab,
        ):
            tab.send(table)
            start = time.perf_counter()
            tab.main.get_by_text("285,000 rows and").wait_for()
            tab.main.get_by_text("The first 200 rows").wait_for()
            shown = time.perf_counter() - start
            tab.settle()
            checked = time.perf_counter() - start
            tab.go("Playground")
            scatter, everything = move(tab, "ArrowRight", 3)
        os.environ["TABLE"] = str(table)
        with (
            driver.server(*peer("plain_script")) as address,
            watching(address.pid) as theirs,
            driver.Visitor(browser, address) as tab,
        ):
            peer_scatter, peer_everything = move(tab, "ArrowRight", 3)
    print(
        f"285,000 × 31 on the Data page {shown:.2f} s after the upload, findings in {checked:.1f} s"
    )
    report("285,000 × 30, a new k: scatter", scatter, peer_scatter)
    report("285,000 × 30, a new k: all charts", everything, peer_everything)
    print(f"285,000 × 30, peak server memory {max(ours):,.0f} MB, peer {max(theirs):,.0f} MB")


def main() -> None:
    parts = {part.__name__: part for part in (spiral, cold, large)}
    driver.wait_up_to(600)
    with driver.chromium() as browser:
        for name in sys.argv[1:] or parts:
            parts[name](browser)


if __name__ == "__main__":
    main()
