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
    expect(visitor.page.get_by_test_id("stSidebar")).to_have_count(0)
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
