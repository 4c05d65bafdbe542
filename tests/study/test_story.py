import plotly.graph_objects as go
import pytest

from rarelab import Columns, ComparisonPlan, Lab, Recipe, ThresholdRule, compare
from rarelab.plots.story import chapter_figures, enlarged
from rarelab.study.story import CHAPTERS, story
from tests.tables import claims


@pytest.mark.parametrize(
    ("frame", "recipe"),
    [
        (claims(), Recipe(model="logistic")),
        (claims(), Recipe(Columns("region"), "smote", "logistic")),
        (
            claims(rare=3),
            Recipe(method="random-over", model="logistic", decision=ThresholdRule("f1")),
        ),
    ],
)
def test_every_step_has_words_and_valid_figures(frame, recipe):
    lab = Lab(frame)
    assert [told.key for told in story(lab, recipe) if told.answer and told.detail] == list(
        CHAPTERS
    )
    for key in list(CHAPTERS)[:-1]:
        figures = chapter_figures(key, lab, recipe).values()
        assert {go.Figure(enlarged(f, 480, 17).to_dict()).layout.height for f in figures} == {480}


def test_a_gain_is_never_the_headline_without_its_fair_rival():
    lab, recipe = Lab(claims()), Recipe(method="smote", model="logistic")
    told = {chapter.key: chapter for chapter in story(lab, recipe)}
    assert told["imbalance"].answer == "60 of 600 rows are “yes”: 1 in 10."
    rival = lab.experiment(recipe).outcomes.matched.tp
    assert f"without resampling finds {rival}" in told["effect"].answer
    assert told["verdict"].answer.startswith("Not known yet")


def test_the_verdict_is_that_of_the_comparison():
    lab, recipe = Lab(claims()), Recipe(model="logistic")
    comparison = compare(lab, recipe, ComparisonPlan(["smote"], repeats=1), workers=1)
    assert story(lab, recipe, comparison)[-1].detail == comparison.recommendation
    assert len(chapter_figures("verdict", lab, recipe, comparison)) == 1
