from urllib.parse import urlsplit

from playwright.sync_api import expect

QUESTIONS = [
    "How rare is what we are looking for?",
    "What did Random under-sampling do?",
    "What did that change?",
    "What would we do with it?",
    "Does resampling help on this table?",
]


def test_the_presentation_tells_the_current_analysis_and_its_link_restores_a_step(visit):
    visitor = visit("?example=cancer&method=random-under&model=logistic&rule=f1")
    visitor.nudge("Imbalance ratio", 2)
    visitor.go("Present")
    expect(visitor.page.get_by_test_id("stSidebar")).to_be_hidden()
    for number, question in enumerate(QUESTIONS):
        visitor.sees(question)
        expect(visitor.chart("slide_")).to_be_visible()
        if number == 1:
            visitor.sees("leaving 30 “benign” and 15 “malignant”")
        if number == 3:
            link, shown = urlsplit(visitor.page.url), visitor.main.inner_text()
        visitor.page.keyboard.press("ArrowRight")
        visitor.settle()
    visitor.sees("no resampling")
    assert "Best F1" in shown
    assert visit(f"present?{link.query}").main.inner_text() == shown


def test_a_link_restores_the_verdict_of_a_changed_study(visit):
    visitor = visit("compare?example=cancer&model=logistic")
    visitor.choose("Judge on", "ROC AUC")
    visitor.choose("Add a method", "Tomek links")
    visitor.click("Run the study")
    visitor.sees("Choose its threshold")
    visitor.go("Present")
    visitor.click_text("The verdict")
    visitor.sees("ROC AUC")
    other = visit(f"present?{urlsplit(visitor.page.url).query}")
    other.sees(visitor.main.locator(".st-key-detail").inner_text())
    other.sees("Tomek links")


def test_every_step_fits_a_small_projector(visit):
    visitor = visit("present?example=cancer&method=random-under&model=logistic", size=(1280, 720))
    for question in QUESTIONS:
        visitor.sees(question)
        expect(visitor.chart("slide_")).to_be_visible()
        visitor.settle()
        for drawn in visitor.main.locator(".main-svg").all():
            box = drawn.bounding_box()
            assert 660 < box["y"] + box["height"] <= 720
        visitor.page.keyboard.press("ArrowRight")
