import html
import re

import pytest

from rarelab import Columns, ComparisonPlan, Lab, Recipe, ThresholdRule, compare, html_report
from tests.tables import AWKWARD, awkward, claims

RECIPE = Recipe(method="smote", model="logistic")


def markup(report):
    return re.sub(r"<(script|style)>.*?</\1>|data-figure=\"[^\"]*\"", "", report, flags=re.DOTALL)


def text(report):
    return html.unescape(re.sub(r"<[^>]*>", " ", markup(report)))


def test_it_gives_the_figures_findings_settings_and_versions_but_no_record():
    lab = Lab(claims())
    report, outcomes = html_report(lab, RECIPE), lab.experiment(RECIPE).outcomes
    for part in (
        f"finds {outcomes.method.tp} of 12, against {outcomes.baseline.tp} before",
        "Flagging as many rows",
        "“customer_id” repeats",
        "Not known yet",
        "Logistic regression",
        "scikit-learn",
    ):
        assert part in text(report)
    assert "C000" not in markup(report)
    assert not re.search(r"(src|href)=\"(?!#|data:)", markup(report))


def test_a_comparison_brings_its_verdict():
    lab = Lab(claims())
    comparison = compare(lab, RECIPE, ComparisonPlan(["smote", "nearmiss-1"], repeats=1), workers=1)
    shown = text(html_report(lab, RECIPE, comparison))
    assert comparison.recommendation in shown
    assert "NearMiss-1" in shown


def test_a_leak_comes_first_and_users_text_stays_text():
    report = html_report(Lab(awkward()), RECIPE)
    assert text(report).index("Do not rely on these results") < text(report).index("In short")
    assert AWKWARD[1] in text(report)
    assert AWKWARD[1] not in report


@pytest.mark.parametrize(
    ("frame", "recipe", "part"),
    [
        (
            claims(200, 2),
            Recipe(model="logistic", decision=ThresholdRule("f1")),
            "A fixed threshold",
        ),
        (claims(), Recipe(Columns("region"), model="logistic"), "the other classes"),
        (claims(), Recipe(Columns("amount", rare_above=140), "enn", "logistic"), "above 140"),
    ],
    ids=["two rare rows", "three classes", "a rare range"],
)
def test_every_kind_of_table_gets_a_report(frame, recipe, part):
    assert part in text(html_report(Lab(frame), recipe))
