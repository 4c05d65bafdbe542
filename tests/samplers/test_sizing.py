import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab.errors import RarelabError
from rarelab.samplers import (
    ADASYN,
    ROSE,
    SMOTE,
    SVMSMOTE,
    BorderlineSMOTE,
    ClassWeight,
    ClusterCentroids,
    InstanceHardness,
    KMeansSMOTE,
    NearMiss,
    Origin,
    RandomOverSampler,
    RandomUnderSampler,
    Rows,
)
from rarelab.samplers.sizing import in_proportion

OVER = [RandomOverSampler, SMOTE, ADASYN, BorderlineSMOTE, SVMSMOTE, KMeansSMOTE, ROSE]
UNDER = [RandomUnderSampler, NearMiss, ClusterCentroids, InstanceHardness]


def counts(sampler, X, y):
    return np.bincount(sampler.fit_resample(X, y)[1]).tolist()


@pytest.mark.parametrize("sampler", OVER)
def test_over_sampling_reaches_the_size_exactly(sampler, blobs):
    assert counts(sampler(ratio=2), *blobs(90, 20, 10)) == [90, 45, 45]
    assert counts(sampler(ratio=2), *blobs(91, 20)) == [91, 46]
    assert counts(sampler(perc_over=250), *blobs(90, 20, 10)) == [90, 70, 35]
    assert counts(sampler(perc_over=10), *blobs(100, 20)) == [100, 22]


@pytest.mark.parametrize("sampler", UNDER)
def test_under_sampling_reaches_the_size_exactly(sampler, blobs):
    assert counts(sampler(ratio=2), *blobs(90, 15, 10, 2)) == [20, 15, 10, 2]
    assert counts(sampler(ratio=1.15), *blobs(10, 40)) == [10, 12]


def test_the_published_sizes(blobs):
    X, y = blobs(1959, 41)
    assert counts(RandomUnderSampler(ratio=2), X, y) == [82, 41]
    assert counts(SMOTE(perc_over=300), X, y) == [1959, 41 + 123]
    result = SMOTE(perc_over=4600).resample(Rows(X, y))
    shares = np.bincount(result.y + (result.origin == Origin.SYNTHETIC)) / len(result.y)
    np.testing.assert_allclose(shares, [0.50411734, 0.01055069, 0.48533196], atol=1e-8)


@pytest.mark.parametrize("sampler", [SMOTE, RandomOverSampler])
@pytest.mark.parametrize(
    ("size", "uses"),
    [
        ({"perc_over": 300}, [3] * 20),
        ({"perc_over": 50}, [0] * 10 + [1] * 10),
        ({"perc_over": 250}, [2] * 10 + [3] * 10),
        ({"ratio": 1}, [3] * 15 + [4] * 5),
    ],
)
def test_rare_rows_are_used_evenly(sampler, size, uses, blobs):
    X, y = blobs(85, 20)
    result = sampler(**size).resample(Rows(X, y))
    assert sorted(np.bincount(result.source[len(y) :], minlength=len(y))[y == 1]) == uses


@pytest.mark.parametrize("sampler", [SMOTE, RandomUnderSampler])
@pytest.mark.parametrize("ratio", [4, 1e300])
def test_a_target_already_met_changes_nothing_and_says_so(sampler, ratio, blobs):
    X, y = blobs(40, 10)
    result = sampler(ratio=ratio).resample(Rows(X, y))
    np.testing.assert_array_equal(result.X, X)
    assert "already" in result.notes[0]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ({"ratio": 2, "perc_over": 100}, "only one"),
        ({"ratio": 0.5}, "ratio must be"),
        ({"perc_over": 1e300}, "10,000,000"),
        ({"k": 0}, "k must be"),
        ({"random_state": -1}, "random_state"),
    ],
)
def test_impossible_settings_are_refused(values, cause, blobs):
    with pytest.raises(RarelabError, match=cause):
        SMOTE(**values).fit_resample(*blobs(40, 10))


@given(st.integers(0, 500), st.lists(st.integers(0, 9), min_size=1).filter(any))
def test_largest_remainders_add_up_and_stay_within_one(number, weights):
    weights = np.array(weights, dtype=float)
    shares = in_proportion(number, weights, np.random.default_rng(0))
    assert shares.sum() == number
    assert (np.abs(shares - number * weights / weights.sum()) < 1).all()


def test_class_weights_give_each_class_the_same_total(blobs):
    X, y = blobs(90, 20, 10)
    weights = ClassWeight().resample(Rows(X, y)).weights
    np.testing.assert_allclose(weights, np.array([120 / 270, 2, 4])[y])
