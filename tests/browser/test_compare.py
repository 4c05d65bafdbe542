import re
import sys
import time

import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.tables import AWKWARD, awkward


def press(visitor, name):
    """A running study keeps the page busy, so this does not wait for it to settle."""
    visitor.main.get_by_role("button", name=name).click()


def fits(visitor, ending):
    text = visitor.main.get_by_text(re.compile(rf"\d+ of \d+ fits{ending}")).inner_text()
    return tuple(map(int, re.search(r"(\d+) of (\d+) fits", text).groups()))


def leaderboard(visitor):
    return visitor.main.get_by_test_id("stDataFrame").first


HELD = """
import pathlib, sys, time
from rarelab.study.comparison import Study
from streamlit.web.cli import main

def held_run(self, stop, run=Study.run, release=pathlib.Path(sys.argv[1])):
    def hold(done, total):
        while done >= total / 2 and not (stop() or release.exists()):
            time.sleep(0.05)

    return run(self, workers=1, stop=stop, on_progress=hold)

Study.run = held_run
main(["run", "app.py"])
"""


@pytest.fixture
def held(tmp_path):
    """A server whose studies wait half way until they are released, however quick the machine."""
    release = tmp_path / "release"
    with driver.server(sys.executable, "-c", HELD, str(release)) as address:
        yield address, release.touch


def test_a_study_is_run_cancelled_resumed_and_extended(visit, held):
    address, release = held
    visitor = visit("compare?trees=30", at=address)
    visitor.sees("135 fits in all")
    visitor.sees("It should take")
    press(visitor, "Run the study")
    visitor.chart("differences").wait_for()
    press(visitor, "Cancel")
    kept, total = fits(visitor, " are kept")
    assert 15 <= kept < total == 135

    visitor.go("Data")
    visitor.go("Compare")
    assert kept <= fits(visitor, " are kept")[0] <= kept + 8
    press(visitor, "Resume")
    assert fits(visitor, r"\. You can")[0] >= kept
    visitor.go("Data")
    release()
    visitor.page.get_by_test_id("stTopNavLink").filter(has_text="Compare").first.click()
    visitor.sees("No method is shown to beat no resampling")
    visitor.settle()
    drawn = {trace["name"]: len(trace["x"]) for trace in visitor.traces("differences")}
    assert sum(drawn.values()) == 9
    assert drawn["Worse"] >= 1

    visitor.choose("Add a method", "Tomek links")
    assert fits(visitor, " are kept") == (135, 150)
    visitor.sees("Still to come: Tomek links.")


def test_a_sweep_is_drawn_and_a_row_opens_without_changing_the_study(visit, tmp_path):
    path = tmp_path / "awkward.csv"
    awkward().drop(columns=AWKWARD[2]).to_csv(path, index=False)
    visitor = visit("compare")
    visitor.upload(path)
    visitor.click_text("Folds, references and seed")
    for label in ("Repeats", "Folds"):
        visitor.page.get_by_role("slider", name=label).press("Home")
        visitor.settle()
    visitor.click_text("Sweep a parameter")
    visitor.choose("Method to sweep", "SMOTE")
    visitor.enter("Values of k", "7")
    visitor.sees("needs two different values")
    visitor.enter("Values of k", "3, 7")
    visitor.click_text("ratio")
    press(visitor, "Run the study")
    visitor.sees(f"sorting by “{AWKWARD[0][:9]}")
    visitor.settle()
    visitor.sees("The best of the 8 settings")
    assert len(visitor.traces("sweep_heatmap")) == 1
    assert len(visitor.traces("sweep_roc")) == len(visitor.traces("sweep_pr")) == 8
    assert not [url for url in visitor.requests if "u.png" in url]
    lines = visitor.download("Download the leaderboard").decode().splitlines()
    assert len(lines) == 1 + 17

    place = next(n for n, line in enumerate(lines) if line.startswith('"NearMiss-1"'))
    leaderboard(visitor).scroll_into_view_if_needed()
    box = leaderboard(visitor).bounding_box()
    position = {"x": box["width"] - 160, "y": box["height"] * (place + 0.5) / len(lines)}
    leaderboard(visitor).click(position=position, delay=100)
    visitor.sees("What changes with NearMiss-1?")
    visitor.go("Compare")
    visitor.sees("The best of the 8 settings")
    visitor.click("Choose its threshold")
    expect(visitor.page).to_have_url(re.compile("/threshold"))


def test_a_long_study_holds_up_nobody_and_ends_with_its_tab(visit):
    psutil = pytest.importorskip("psutil")

    def working():
        """The workers of this test's server that use the processor over half a second."""
        workers = [child for child in server.children() if "popen_loky" in str(child.cmdline())]
        before = [worker.cpu_times().user for worker in workers]
        time.sleep(0.5)
        return [w for w, was in zip(workers, before, strict=True) if w.cpu_times().user > was]

    def wait_until(condition):
        deadline = time.monotonic() + driver.PATIENCE_MS / 1000
        while True:
            assert time.monotonic() < deadline
            try:
                if condition():
                    return
            except psutil.NoSuchProcess:
                continue

    others = set(psutil.Process().children())
    with driver.server() as address:
        [server] = set(psutil.Process().children()) - others
        slow, quick = (
            visit("data?trees=5000", at=address),
            visit("compare?model=logistic", at=address),
        )
        slow.page.get_by_test_id("stTopNavLink").filter(has_text="Compare").first.click()
        press(slow, "Run the study")
        press(quick, "Run the study")
        quick.sees("Use ")
        slow.sees("You can visit other pages")
        wait_until(working)
        slow.page.close()
        wait_until(lambda: not working())
