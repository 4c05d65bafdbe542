import io
import json
import pickle
import subprocess
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.tables import AWKWARD, awkward, claims

RECIPE_BOX, NEW_ROWS_BOX = 1, 2


@pytest.fixture
def table(tmp_path):
    claims().to_csv(tmp_path / "claims.csv", index=False)
    return tmp_path / "claims.csv"


def figures(visitor):
    visitor.go("Playground")
    return visitor.main.get_by_test_id("stMetricValue").all_inner_texts()


def test_the_report_opens_with_the_network_off(visit, browser, tmp_path):
    awkward().to_csv(tmp_path / "awkward.csv", index=False)
    visitor = visit("export")
    visitor.upload(tmp_path / "awkward.csv")
    report = tmp_path / "report.html"
    report.write_bytes(visitor.download("Download the report"))

    with browser.new_context(offline=True) as context:
        page, requests, errors = context.new_page(), [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(report.as_uri())
        charts = page.locator(".chart").count()
        assert charts >= 10
        expect(page.locator(".chart.js-plotly-plot")).to_have_count(charts)
        expect(page.locator("h1")).to_contain_text(AWKWARD[0])
        assert page.pdf().startswith(b"%PDF")
        assert (requests, errors) == ([report.as_uri()], [])


def test_a_recipe_and_a_script_give_the_pages_numbers(visit, table, tmp_path):
    first = visit()
    first.upload(table)
    first.nudge("Neighbours (k)", 3)
    first.choose("Model", "Logistic regression")
    expected = figures(first)
    first.go("Export")
    recipe = tmp_path / "recipe.json"
    recipe.write_bytes(first.download("Download the recipe"))
    script = first.download("Download the script")
    printed = subprocess.check_output([sys.executable, "-"], input=script, cwd=tmp_path).decode()
    assert printed.split()[-1] == expected[-1]
    assert f"finds {expected[0]}" in printed

    second = visit("export")
    second.upload(recipe, RECIPE_BOX)
    second.sees("made for other columns")
    second.upload(table)
    newer = tmp_path / "newer.json"
    newer.write_text(json.dumps(json.loads(recipe.read_bytes()) | {"format": 99}))
    second.upload(newer, RECIPE_BOX)
    second.sees("from a newer Rarelab")
    second.upload(recipe, RECIPE_BOX)
    assert figures(second) == expected


def test_training_and_test_rows_come_apart_and_new_rows_are_scored(visit, table, tmp_path):
    visitor = visit("export")
    visitor.upload(table)
    visitor.click_text("Parquet")
    training, test = (
        pd.read_parquet(io.BytesIO(visitor.download(f"{name} rows")))
        for name in ("Training", "Test")
    )
    assert len(test) == 120
    assert not set(test["rarelab_row"]) & {*training["rarelab_row"], *training["rarelab_partner"]}

    new = claims(40, 4, seed=1).drop(columns="fraud").assign(region="west").iloc[:, ::-1]
    new.drop(columns="amount").to_csv(tmp_path / "short.csv", index=False)
    visitor.upload(tmp_path / "short.csv", NEW_ROWS_BOX)
    visitor.sees("lack 1 column that the model needs: “amount”")
    new.to_csv(tmp_path / "new.csv", index=False)
    visitor.upload(tmp_path / "new.csv", NEW_ROWS_BOX)
    visitor.sees("never saw")
    scored = pd.read_parquet(io.BytesIO(visitor.download("Download the scored rows")))
    model = pickle.loads(visitor.download("Download the model"))
    assert scored["rarelab_decision"].tolist() == model.predict(new).tolist()
    assert scored["rarelab_probability"].tolist() == pytest.approx(model.predict_proba(new)[:, 1])
