from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.tables import AWKWARD, awkward

LESSONS = {
    "Accuracy": "accuracy",
    "ROC and precision-recall": "Why does ROC look fine",
    "Under-sampling": "What does under-sampling throw away?",
    "SMOTE": "How does SMOTE make a row?",
    "Scale and categories": "do to neighbours?",
    "The leak": "Why resample only after the split?",
    "Weights and boosting": "Why not change the cost instead?",
}


def reading(visitor):
    expect(visitor.chart("lesson_figure")).to_be_visible()
    expect(visitor.main.get_by_test_id("stAlertContentError")).to_have_count(0)
    last = visitor.main.locator(".st-key-lesson_reading")
    expect(last).to_be_in_viewport(ratio=1)
    return last.inner_text()


@pytest.mark.parametrize("own_table", [False, True], ids=["spiral", "awkward table"])
def test_every_part_of_every_lesson_fits_a_projector_with_its_reading(visit, tmp_path, own_table):
    visitor = visit("learn", size=(1280, 720))
    if own_table:
        awkward().drop(columns=AWKWARD[2]).to_csv(tmp_path / "awkward.csv", index=False)
        visitor.upload(tmp_path / "awkward.csv")
    readings = []
    for topic, question in LESSONS.items():
        visitor.click(topic)
        visitor.sees(question)
        assert ("A leak, on purpose" in visitor.main.inner_text()) == (topic == "The leak")
        readings.append(reading(visitor))
        for part in visitor.main.locator("[class*='_part'] button").all()[1:]:
            part.click()
            visitor.settle()
            readings.append(reading(visitor))
    assert len(set(readings)) == 17
    assert not [url for url in visitor.requests if "u.png" in url]


def test_a_control_changes_the_reading_and_the_link_restores_it(visit):
    visitor = visit("learn?lesson=2")
    before = reading(visitor)
    visitor.nudge("Prevalence", -2)
    assert reading(visitor) != before
    assert reading(visit(f"learn?{urlsplit(visitor.page.url).query}")) == reading(visitor)
