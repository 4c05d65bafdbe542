import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from rarelab.errors import RarelabError
from rarelab.metrics import ConfusionMatrix, Sweep


@given(data=st.data(), prevalence=st.none() | st.floats(0.001, 0.9))
def test_curves_and_areas_match_scikit_learn(scored_rows, data, prevalence):
    labels, scores = data.draw(scored_rows)
    share = prevalence or labels.mean()
    weights = np.where(labels, share / labels.sum(), (1 - share) / (~labels).sum())
    sweep = Sweep(labels, scores, prevalence)

    assert sweep.prevalence == pytest.approx(share)
    assert sweep.roc_auc == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert sweep.average_precision == pytest.approx(
        metrics.average_precision_score(labels, scores, sample_weight=weights)
    )
    rate, recall, thresholds = metrics.roc_curve(labels, scores, drop_intermediate=False)
    assert np.allclose(sweep.roc_curve()[:2], (rate, recall))
    assert np.array_equal(sweep.thresholds, thresholds[1:])

    precision, recall, _ = metrics.precision_recall_curve(labels, scores, sample_weight=weights)
    curve = sweep.precision_recall_curve()
    assert np.allclose((curve.x[1:], curve.y[1:]), (recall[-2::-1], precision[-2::-1]))
    assert np.diff(curve.x) @ curve.y[1:] == pytest.approx(sweep.average_precision)

    flagged = scores >= sweep.gains_curve().thresholds[:, None]
    assert np.allclose(sweep.gains_curve().x, flagged @ weights)
    assert np.allclose(
        sweep.cost_curve(5, 2).y, (5 * (~flagged & labels) + 2 * (flagged & ~labels)) @ weights
    )


@given(data=st.data())
def test_a_score_at_the_threshold_is_flagged(scored_rows, data):
    labels, scores = data.draw(scored_rows)
    sweep = Sweep(labels, scores)
    thresholds = np.r_[scores, -np.inf, 0.3, sweep.nobody]
    flagged = scores >= thresholds[:, None]
    tp, fp = (flagged & labels).sum(axis=1), (flagged & ~labels).sum(axis=1)
    assert np.array_equal(sweep.counts(thresholds), (tp, fp))
    cells = metrics.confusion_matrix(labels, flagged[0]).ravel()
    assert sweep.at(scores[0]) == ConfusionMatrix(*cells)
    assert sweep.at(sweep.nobody).flagged == 0


@given(data=st.data(), rows=st.integers(0, 50))
def test_flagging_the_top_rows_adds_up_and_ignores_file_order(scored_rows, data, rows):
    labels, scores = data.draw(scored_rows)
    matrix = Sweep(labels, scores).flagging(rows)
    assert matrix == Sweep(labels[::-1], scores[::-1]).flagging(rows)
    assert matrix.flagged == pytest.approx(min(rows, len(labels)))
    assert (matrix.positives, matrix.total) == pytest.approx((labels.sum(), len(labels)))


def test_a_tie_across_the_cut_is_shared_in_proportion():
    sweep = Sweep([1, 1, 0, 0, 0, 0], [0.9, 0.5, 0.5, 0.5, 0.5, 0.1])
    assert sweep.flagging(3) == ConfusionMatrix(tn=2.5, fp=1.5, fn=0.5, tp=1.5)


def test_another_prevalence_forgets_figures_cached_at_the_first():
    rows = [1, 0, 1, 0, 0], [0.9, 0.8, 0.7, 0.2, 0.1]
    sweep = Sweep(*rows)
    assert sweep.average_precision == pytest.approx(5 / 6)
    assert sweep.at_prevalence(0.01).average_precision == Sweep(*rows, 0.01).average_precision


@pytest.mark.parametrize("positives", [60, 5000])
def test_thinning_keeps_the_shape_when_every_score_is_tiny(positives):
    labels = np.arange(60_000) < positives
    scores = np.exp(np.random.default_rng(0).normal(size=len(labels)) + 2.5 * labels - 14)
    sweep = Sweep(labels, scores)
    keep = sweep.thinned(400)
    assert len(keep) <= 400
    assert (keep[0], keep[-1]) == (0, len(scores) - 1)
    roc, steps = sweep.roc_curve(400), sweep.precision_recall_curve(400)
    tolerance = 1e-12 if positives == 60 else 0.005
    assert np.trapezoid(roc.y, roc.x) == pytest.approx(sweep.roc_auc, abs=tolerance)
    assert np.diff(steps.x) @ steps.y[1:] == pytest.approx(sweep.average_precision, abs=tolerance)


@pytest.mark.parametrize("prevalence", [None, 0.1])
def test_rows_with_no_positive_have_undefined_figures(prevalence):
    sweep = Sweep([0, 0, 0], [0.1, 0.2, 0.3], prevalence)
    areas = sweep.roc_auc, sweep.average_precision
    assert np.isnan([*areas, *sweep.roc_auc_interval, *sweep.average_precision_interval]).all()
    assert np.isnan(sweep.roc_curve().y).all()
    assert sweep.at(0.2).fp == 2


@pytest.mark.parametrize(
    ("labels", "scores", "cause"),
    [
        ([], [], "no rows"),
        ([1, 0], [0.5], "one label and one score"),
        ([1, 0], [[0.5, 0.5], [0.1, 0.9]], "one label and one score"),
        ([1, 2], [0.5, 0.1], "whether each row is positive"),
        (["yes", "no"], [0.5, 0.1], "whether each row is positive"),
        ([1, 0], [0.5, math.nan], "missing or infinite"),
    ],
)
def test_bad_rows_are_refused(labels, scores, cause):
    with pytest.raises(RarelabError, match=cause):
        Sweep(labels, scores)


def test_bad_operating_points_are_refused():
    sweep = Sweep([1, 0], [0.9, 0.1])
    with pytest.raises(RarelabError, match="threshold must be a number"):
        sweep.at(math.nan)
    with pytest.raises(RarelabError, match="0 or more"):
        sweep.flagging(-1)
