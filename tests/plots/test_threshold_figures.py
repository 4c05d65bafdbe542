import json

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

from rarelab import Choice, Lab, Recipe, ThresholdRule
from rarelab.plots import diagnosis, threshold
from rarelab.study.cells import break_down
from rarelab.study.importance import permutation_importance

MARKED = ("roc", "precision_recall", "distributions", "cost", "gains")
COLUMN = "<a href='u'>$x$</a>"


@pytest.fixture(scope="module")
def lab():
    rng = np.random.default_rng(0)
    rare = np.arange(1000) < 100
    columns = {
        COLUMN: rng.normal(2 * rare),
        "kind": rng.choice(["<b>", "<i>"], len(rare)),
        "label": np.where(rare, "<sup>", "<sub>"),
    }
    return Lab(pd.DataFrame(columns))


def recipe(**fields):
    return Recipe(model=Choice("forest", trees=10), decision=ThresholdRule(**fields))


@pytest.mark.parametrize("value", [0, 0.3, 1, 1.001])
@pytest.mark.parametrize("prevalence", [None, 0.001])
def test_moving_a_mark_gives_the_figure_drawn_at_that_threshold(lab, value, prevalence):
    [moved] = threshold.marks(lab.decision(recipe(prevalence=prevalence)), [value])
    decision = lab.decision(recipe(threshold=value, prevalence=prevalence))
    assert moved.keys() == set(MARKED)
    json.dumps(moved, allow_nan=False)
    for name in MARKED:
        mark = go.Figure(getattr(threshold, name)(decision).to_dict()).data[-1]
        for side in "xy":
            drawn, wanted = (np.array(v, dtype=float) for v in (mark[side], moved[name][side]))
            np.testing.assert_allclose(drawn, wanted, atol=1e-12)


def test_the_distributions_hold_every_test_row_on_its_side_of_the_line(lab):
    decision = lab.decision(recipe(threshold=0.5))
    positives, negatives, shaded = threshold.distributions(decision).data
    for trace, flagged, rows in (
        (positives, decision.matrix.tp, decision.matrix.positives),
        (negatives, decision.matrix.fp, decision.matrix.negatives),
    ):
        counts, past = np.array(trace.customdata), np.array(trace.x) - shaded.x[1]
        half_a_bar = (trace.x[1] - trace.x[0]) / 2
        assert counts.sum() == rows
        assert counts[past > half_a_bar].sum() <= flagged <= counts[past > -half_a_bar].sum()


def test_the_cost_curve_runs_from_flagging_everybody_to_flagging_nobody(lab):
    drawn = threshold.cost(lab.decision(recipe(miss_cost=30, false_alarm_cost=2)))
    nobody, everybody, curve, _ = drawn.data
    assert curve.y[0] == everybody.y[0] == pytest.approx(900 * 2)
    assert curve.y[-1] == nobody.y[0] == pytest.approx(100 * 30)


def test_figures_are_valid_and_show_names_as_text(lab):
    decision = lab.decision(recipe())
    figures = [
        threshold.distributions(decision),
        diagnosis.score_reliability(decision, decision.test),
        diagnosis.probability_reliability(decision),
        diagnosis.breakdown(break_down(decision, "kind")),
        diagnosis.importance(permutation_importance(lab, recipe())),
    ]
    written = str([go.Figure(drawn.to_dict()).to_dict() for drawn in figures])
    for name in ("<a ", "<b>", "<sup>"):
        assert name not in written
        assert name.replace("<", "&lt;").replace(">", "&gt;") in written
