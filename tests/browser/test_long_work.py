import sys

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
