import sys
import time

from playwright.sync_api import expect

from tests.browser import driver
from tests.tables import claims

IMPATIENT = """
from rarelab.study import forecast
from streamlit.web.cli import main

forecast.LONG_SECONDS = 0
main(["run", "app.py"])
"""


def test_long_work_is_announced_and_waits_to_be_wanted(visit, tmp_path):
    claims(25_000, 600).to_csv(tmp_path / "claims.csv", index=False)
    with driver.server(sys.executable, "-c", IMPATIENT) as address:
        visitor = visit(at=address)
        visitor.upload(tmp_path / "claims.csv")
        visitor.sees("Resampling would take")
        visitor.click("Start anyway")
        visitor.sees("Fitting would take")
        expect(visitor.chart("after")).to_be_visible()
        expect(visitor.chart("roc")).to_have_count(0)
        visitor.click("Start anyway")
        visitor.sees("on 5,000 test rows")


FORGETFUL = """
import gc, pathlib, sys, threading, time
from pages import _housekeeping
from streamlit.web.cli import main

def count_labs(path=pathlib.Path(sys.argv[1])):
    while True:
        path.write_text(str(sum(type(each).__name__ == "Lab" for each in gc.get_objects())))
        time.sleep(0.5)

_housekeeping.GONE_AFTER_SECONDS = _housekeeping._ROUND_SECONDS = 1
threading.Thread(target=count_labs, daemon=True).start()
main(["run", "app.py"])
"""


def test_the_last_visitors_tables_are_released_too(visit, tmp_path):
    labs = tmp_path / "labs"
    claims().to_csv(tmp_path / "claims.csv", index=False)

    def wait_for(counts):
        deadline = time.monotonic() + driver.PATIENCE_MS / 1000
        while labs.read_text() not in counts:
            assert time.monotonic() < deadline, f"{labs.read_text()} tables are held"
            time.sleep(0.1)

    with driver.server(sys.executable, "-c", FORGETFUL, str(labs)) as address:
        visitor = visit("export", at=address)
        visitor.upload(tmp_path / "claims.csv")
        visitor.download("Download the report")
        wait_for(["1", "2"])
        visitor.page.close()
        wait_for(["0"])
