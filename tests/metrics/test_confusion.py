import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics

from rarelab.errors import RarelabError
from rarelab.metrics import STATISTICS, ConfusionMatrix

MATRICES = [(1959, 0, 29, 12), (491, 0, 8, 1), (445, 46, 1, 8), (490, 1, 5, 4)]
CARET = {
    "accuracy": (0.9855, 0.984, 0.906, 0.988),
    "accuracy_low": (0.9792, 0.9687, 0.8770, 0.9741),
    "accuracy_high": (0.9903, 0.9931, 0.9301, 0.9956),
    "no_information_rate": (0.9795, 0.982, 0.982, 0.982),
    "accuracy_p_value": (0.02988, 0.45445, 1, 0.2043),
    "kappa": (0.4477, 0.1971, 0.2302, 0.5658),
    "mcnemar_p_value": (1.999e-07, 0.01333, 1.38e-10, 0.2207),
    "sensitivity": (0.2927, 0.1111, 0.8889, 0.4444),
    "specificity": (1, 1, 0.9063, 0.9980),
    "precision": (1, 1, 0.1481, 0.8),
    "negative_predictive_value": (0.9854, 0.9840, 0.9978, 0.9899),
    "prevalence": (0.0205, 0.018, 0.018, 0.018),
    "detection_rate": (0.006, 0.002, 0.016, 0.008),
    "detection_prevalence": (0.006, 0.002, 0.108, 0.01),
    "balanced_accuracy": (0.6463, 0.5556, 0.8976, 0.7212),
}
TRUE, CALLED = [0, 0, 1, 1], [0, 1, 0, 1]


@pytest.mark.parametrize("key", CARET)
def test_statistics_match_those_published_from_caret(key):
    found = tuple(ConfusionMatrix(*cells).statistics()[key] for cells in MATRICES)
    tolerance = {"rel": 5e-4} if key.endswith("p_value") else {"abs": 5.1e-5}
    assert found == pytest.approx(CARET[key], **tolerance)


@given(st.tuples(*[st.integers(1, 500)] * 4), st.none() | st.floats(0.001, 0.9))
def test_statistics_match_scikit_learn_on_weighted_rows(cells, prevalence):
    tn, fp, fn, tp = weights = np.array(cells, dtype=float)
    if prevalence:
        weights *= np.repeat([(1 - prevalence) / (tn + fp), prevalence / (fn + tp)], 2)
    matrix = ConfusionMatrix(*cells).at_prevalence(prevalence)
    found = matrix.statistics()
    for key, reference in {
        "accuracy": metrics.accuracy_score,
        "precision": metrics.precision_score,
        "f1": metrics.f1_score,
        "mcc": metrics.matthews_corrcoef,
        "kappa": metrics.cohen_kappa_score,
    }.items():
        assert found[key] == pytest.approx(reference(TRUE, CALLED, sample_weight=weights), abs=1e-9)
    assert found["g_mean"] ** 2 == pytest.approx(tp / (tp + fn) * tn / (tn + fp))
    assert found["accuracy_low"] < found["accuracy"] < found["accuracy_high"]
    shares = weights / weights.sum()
    assert matrix.among(1000) == pytest.approx(1000 * shares)
    assert matrix.cost_per_case(7, 2) == pytest.approx(7 * shares[2] + 2 * shares[1])


def test_every_statistic_has_a_meaning():
    assert list(ConfusionMatrix(1, 2, 3, 4).statistics()) == list(STATISTICS)


@pytest.mark.parametrize(
    ("cells", "undefined"),
    [
        ((90, 0, 10, 0), {"precision", "mcc"}),
        ((0, 90, 0, 10), {"negative_predictive_value", "mcc"}),
        ((90, 0, 0, 10), {"mcnemar_p_value"}),
        ((90, 10, 0, 0), {"sensitivity", "balanced_accuracy", "mcc", "g_mean"}),
        ((0, 0, 0, 0), set(STATISTICS)),
    ],
)
def test_a_zero_denominator_is_undefined(cells, undefined):
    found = ConfusionMatrix(*cells).statistics()
    assert {key for key, value in found.items() if math.isnan(value)} == undefined


def test_equal_errors_give_a_mcnemar_p_of_one():
    assert ConfusionMatrix(50, 3, 3, 5).statistics()["mcnemar_p_value"] == 1


def test_numpy_counts_neither_overflow_nor_trouble_json():
    matrix = ConfusionMatrix(*np.array([9, 1, 1, 9], dtype=np.int32) * 10**8)
    assert matrix.statistics()["mcc"] == pytest.approx(0.8)
    assert json.dumps(matrix.tp) == "900000000"


@pytest.mark.parametrize("found", [0, 1, 8, 9])
def test_intervals_are_clopper_pearson(found):
    matrix = ConfusionMatrix(400, 5, 9 - found, found)
    assert matrix.recall_interval == pytest.approx(binomtest(found, 9).proportion_ci())
    assert matrix.precision_interval == pytest.approx(binomtest(found, found + 5).proportion_ci())


def test_a_real_prevalence_adds_no_certainty():
    counted = ConfusionMatrix(445, 46, 1, 8)
    restated = counted.at_prevalence(0.3)
    assert restated.recall_interval == counted.recall_interval
    assert counted.at_prevalence(0.018).precision_interval == pytest.approx(
        counted.precision_interval
    )
    assert math.isnan(restated.statistics()["accuracy_p_value"])


@pytest.mark.parametrize("prevalence", [None, 0.001, 0.3])
def test_intervals_cover_the_truth_with_nine_rare_rows(prevalence):
    rng = np.random.default_rng(0)
    truth = ConfusionMatrix(491 * 0.97, 491 * 0.03, 9 * 0.3, 9 * 0.7, prevalence)
    covered = []
    for tp, fp in zip(rng.binomial(9, 0.7, 1000), rng.binomial(491, 0.03, 1000), strict=True):
        matrix = ConfusionMatrix(491 - fp, fp, 9 - tp, tp, prevalence)
        recall, precision = matrix.recall_interval, matrix.precision_interval
        figures = matrix.statistics()
        covered.append(
            [
                recall.low <= truth.recall <= recall.high,
                precision.low <= truth.precision <= precision.high,
                figures["accuracy_low"] <= truth.accuracy <= figures["accuracy_high"],
            ]
        )
    assert (np.mean(covered, axis=0) >= 0.94).all()


@pytest.mark.parametrize("bad", [-1, math.nan, math.inf, "3", None])
def test_a_count_that_is_no_count_is_refused(bad):
    with pytest.raises(RarelabError, match="fn must be a count"):
        ConfusionMatrix(1, 1, bad, 1)


@pytest.mark.parametrize("bad", [0, 1, 5, math.nan])
def test_a_prevalence_that_is_no_share_is_refused(bad):
    with pytest.raises(RarelabError, match="real prevalence"):
        ConfusionMatrix(1, 1, 1, 1).at_prevalence(bad)
