import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.tables import AWKWARD, awkward, claims


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "claims.csv"
    claims().to_csv(path, index=False)
    return path


def layer(visitor, word):
    return next(trace for trace in visitor.traces("after") if word in (trace["name"] or ""))


def click_point(visitor, word):
    """Click the point of a layer that lies farthest from the points of any other."""
    x, y = visitor.chart("after").evaluate(
        """(plot, word) => {
            const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
            const places = keep => plot._fullData
                .filter(t => t.mode === 'markers' && t.name.includes(word) === keep)
                .flatMap(t => [...t.x].map((x, n) => [xaxis.l2p(x), yaxis.l2p(t.y[n])]));
            const others = places(false);
            const room = ([x, y]) => Math.min(...others.map(([a, b]) => Math.hypot(a - x, b - y)));
            const [[, [x, y]]] = places(true).map(p => [room(p), p]).sort((a, b) => b[0] - a[0]);
            return [box.x + xaxis._offset + x, box.y + yaxis._offset + y];
        }""",
        word,
    )
    visitor.page.mouse.move(x, y, steps=3)
    visitor.page.wait_for_timeout(300)
    visitor.page.mouse.click(x, y)


def test_it_opens_on_the_spiral_with_smote_and_explains_a_clicked_point(visit):
    visitor = visit()
    visitor.sees("SMOTE made 1,920 synthetic rows")
    visitor.sees("without resampling finds")
    assert len(layer(visitor, "synthetic")["x"]) == 1920
    assert visitor.chart("after").locator(".heatmaplayer image").count() == 1
    assert all(url.startswith(("http://127.0.0.1", "data:", "blob:")) for url in visitor.requests)

    click_point(visitor, "synthetic")
    visitor.sees("s 5 nearest neighbours")
    visitor.choose("Method", "NearMiss-1")
    expect(visitor.main).not_to_contain_text("Where is this row from?")
    click_point(visitor, "removed")
    visitor.sees("Why was this row removed?")


def test_an_upload_follows_k_ratio_and_perc_over(visit, table):
    visitor = visit()
    visitor.upload(table)
    visitor.sees("SMOTE made 384 synthetic rows")
    points, curves = layer(visitor, "synthetic"), visitor.traces("roc")

    visitor.nudge("Neighbours (k)", -3)
    assert layer(visitor, "synthetic")["x"] != points["x"]
    assert visitor.traces("roc")[3] != curves[3]
    assert visitor.traces("roc")[1] == curves[1], "the baseline does not depend on k"

    visitor.nudge("Imbalance ratio", 2)
    visitor.sees("leaving 432 “no” and 216 “yes” (33%)")
    assert len(layer(visitor, "synthetic")["x"]) == 168

    visitor.click_text("perc_over")
    visitor.sees("SMOTE made 144 synthetic rows")
    visitor.nudge("New rows (% of the rare class)", 2)
    visitor.sees("SMOTE made 192 synthetic rows")
    assert len(layer(visitor, "synthetic")["x"]) == 192

    rows = pd.read_csv(io.BytesIO(visitor.download("Download the resampled")))
    assert rows["rarelab_origin"].value_counts().to_dict() == {"original": 480, "synthetic": 192}
    assert "?" not in visitor.page.url, "a user's settings stay out of the URL"

    visitor.choose("Method", "Tomek")
    assert not visitor.page.get_by_role("slider", name="Neighbours (k)").count()
    visit().sees("Spiral")


def test_a_deep_link_works_on_a_fresh_server(visit):
    with driver.server() as fresh:
        visitor = visit("data?example=shapes&rows=1000&method=enn&k=7&seed=oops", at=fresh)
        visitor.sees("Shapes: 1,000 rows")
        visitor.go("Playground")
        visitor.sees("What changes with Edited nearest neighbours?")
        visitor.nudge("Neighbours (k)", 2)
        expect(visitor.page).to_have_url(re.compile(r"k=9"))
        assert "example=shapes" in visitor.page.url


def test_users_text_stays_text_on_the_playground_and_data_pages(visit, tmp_path):
    awkward().to_csv(tmp_path / "odd.csv", index=False)
    visitor = visit()
    visitor.upload(tmp_path / "odd.csv")
    visitor.click_text("Two columns")
    visitor.click("Explain a row")
    for page in ("Playground", "Data"):
        visitor.go(page)
        shown = visitor.main.inner_text().replace("\u2060", "")
        assert all(text in shown for text in (AWKWARD[0], AWKWARD[2]))
        assert not visitor.main.locator("img, .katex, a[href*='u.png']").count()
    assert not [url for url in visitor.requests if "u.png" in url]


def test_several_classes_get_their_own_matrix_and_curves(visit):
    visitor = visit("?example=fraud&target=channel&model=logistic")
    visitor.sees("Macro recall is")
    names = [trace["name"].split()[0] for trace in visitor.traces("class_roc")]
    assert names == ["Guessing", "chip", "online", "tap"]


def test_a_size_survives_a_look_at_another_way_of_sizing(visit):
    visitor = visit("?method=smote&model=logistic&ratio=4")
    visitor.click_text("perc_over")
    visitor.click_text("Imbalance ratio")
    assert "ratio=4" in visitor.page.url
