import io
import re
from urllib.parse import parse_qs, urlparse

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

FRAUD = "threshold?example=fraud&model=logistic"
CHARTS = ("moving_distributions", "moving_roc", "moving_precision_recall")


def slider(visitor):
    return visitor.page.get_by_role("slider", name="Threshold", exact=True)


def shown_threshold(visitor):
    return float(visitor.page.get_by_label("Exact threshold").input_value())


def counts(visitor):
    cells = visitor.page.locator("[data-cell] b").all_text_contents()
    return [int(cell.replace(",", "")) for cell in cells]


def settings(visitor):
    return {name: value for name, [value] in parse_qs(urlparse(visitor.page.url).query).items()}


def drawn_marks(visitor):
    """Each chart's last trace as it is on screen."""
    last = ".scatterlayer .trace:last-child"
    return [visitor.chart(key).locator(last).inner_html() for key in CHARTS]


def upload(visitor, frame, folder):
    frame.to_csv(folder / "table.csv", index=False)
    visitor.upload(folder / "table.csv")


def test_everything_follows_the_drag_and_the_recipe_follows_the_release(visit):
    visitor = visit(FRAUD + "&rule=f1")
    page, track = visitor.page, slider(visitor).bounding_box()
    before, marks = counts(visitor), drawn_marks(visitor)
    sentence = page.locator(".sentence").text_content()

    page.mouse.move(track["x"] + 0.9 * track["width"], track["y"] + track["height"] / 2)
    page.mouse.down()
    page.mouse.move(track["x"] + 0.3 * track["width"], track["y"] + track["height"] / 2, steps=5)
    visitor.settle()
    tp, fn, fp, tn = during = counts(visitor)
    assert tp > before[0]
    assert fp > before[2]
    assert page.locator(".sentence").text_content() != sentence
    assert all(now != then for now, then in zip(drawn_marks(visitor), marks, strict=True))
    roc, precision = (visitor.traces(key)[-1] for key in CHARTS[1:])
    assert roc["x"] + roc["y"] == pytest.approx([fp / (fp + tn), tp / (tp + fn)])
    assert precision["y"] == pytest.approx([tp / (tp + fp)])
    assert settings(visitor)["rule"] == "f1"

    dragged = shown_threshold(visitor)
    page.mouse.up()
    visitor.sees("set by hand")
    visitor.settle()
    assert "rule" not in settings(visitor)
    assert float(settings(visitor)["threshold"]) == dragged == shown_threshold(visitor)
    assert counts(visitor) == during

    page.locator("[data-cell=fp]").click()
    visitor.sees("The probability is calibrated")
    rows = pd.read_csv(io.BytesIO(visitor.download(f"Download {fp:,} rows")))
    assert len(rows) == fp
    assert set(rows["outcome"]) == {"genuine"}
    assert rows["rarelab_score"].min() >= dragged
    assert rows["rarelab_probability"].mean() < rows["rarelab_score"].mean() / 3


def test_keys_typing_rules_and_prevalence_all_set_the_one_threshold(visit):
    visitor = visit(FRAUD)
    visitor.nudge("Threshold", -3)
    assert float(settings(visitor)["threshold"]) == shown_threshold(visitor) < 0.5
    slider(visitor).press("End")
    visitor.sees("saves nothing")
    visitor.sees("you review none and miss all 20")
    visitor.enter("Exact threshold", 0.00042)
    expect(slider(visitor)).to_have_attribute("aria-valuetext", re.compile(r"^0\.00042\. Of"))
    visitor.enter("Exact threshold", 7)
    assert settings(visitor)["threshold"] == "0.00042"

    visitor.click("Choose the least cost")
    visitor.sees("chosen on out-of-fold scores of 6,400 training rows")
    in_the_sample = shown_threshold(visitor)
    assert 0.5 < in_the_sample < 1
    visitor.enter("Real prevalence (%)", 0.2)
    visitor.sees("Of 10,000 cases")
    assert shown_threshold(visitor) > in_the_sample
    visitor.enter("Real prevalence (%)", "")
    assert shown_threshold(visitor) == in_the_sample


def test_pins_are_compared_only_on_the_same_rows(visit):
    visitor = visit(FRAUD)
    visitor.click("Side by side", "tab")
    visitor.click("No resampling at its best threshold")
    visitor.sees("Flagging the same")
    visitor.click_text("Model, test share and seed")
    visitor.enter("Seed", 5)
    visitor.click("Pin as B")
    visitor.sees("different test rows")
    expect(visitor.main).not_to_contain_text("Flagging the same")
    visitor.click("Judge both on the current test rows")
    visitor.sees("Flagging the same")
    visitor.click("Use these settings")
    assert settings(visitor).items() >= {"method": "none", "rule": "f1", "seed": "5"}.items()


def test_every_tab_shows_three_classes_with_awkward_names_as_text(visit, tmp_path):
    rng = np.random.default_rng(0)
    codes = np.repeat([0, 1, 2], [45, 255, 300])
    columns = {
        "![x](u)": rng.normal(codes),
        "$a$": rng.choice(["=1+1", "<i>i</i>"], len(codes)),
        "class": np.array(["<img src=u>", "**b**", "c"])[codes],
    }
    visitor = visit("threshold")
    upload(visitor, pd.DataFrame(columns), tmp_path)
    visitor.sees("9 of them “<img src=u>”, against the other 2 classes as one")
    visitor.sees("Little is known from 9 test rows")
    expect(visitor.page.locator(".truth").first).to_have_text("<img src=u>")
    for tab, text in {
        "Statistics": "G-mean",
        "Probabilities": "The Brier score",
        "Groups": "Who is missed?",
        "All classes": "Macro ROC AUC",
        "Importance": "What does the model rely on?",
    }.items():
        visitor.click(tab, "tab")
        visitor.sees(text)
    visitor.click("Measure importance")
    visitor.sees("Shuffling “![x](u)”")
    assert not [url for url in visitor.requests if url.endswith("/u")]


def test_two_rare_rows_still_give_a_working_threshold(visit, tmp_path):
    frame = pd.DataFrame({"x": np.linspace(0, 9, 100), "class": ["a"] * 98 + ["b"] * 2})
    visitor = visit("threshold?method=none")
    upload(visitor, frame, tmp_path)
    visitor.choose("Rule", "Best F1")
    visitor.sees("A fixed threshold of 0.5 is shown instead")
    slider(visitor).press("Home")
    visitor.sees("set by hand")
    assert counts(visitor) == [1, 0, 20, 0]
    visitor.page.locator("[data-cell=tp]").click()
    visitor.sees("There are no probabilities")
    visitor.click("Probabilities", "tab")
    visitor.sees("too few")
