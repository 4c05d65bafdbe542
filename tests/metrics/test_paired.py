import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rarelab.errors import RarelabError
from rarelab.metrics import Difference, holm, judge, paired_difference


def compare(method, baseline):
    return paired_difference(method, baseline, test_rows=200, training_rows=800)


def test_the_difference_follows_nadeau_and_bengio():
    gains = np.array([0.02, 0.05, -0.01, 0.04, 0.03])
    error = math.sqrt((1 / 5 + 1 / 4) * gains.var(ddof=1))
    found = compare(0.5 + gains, np.full(5, 0.5))
    assert (found.mean, found.standard_error) == pytest.approx((0.026, error))
    assert found.p_value == pytest.approx(2 * stats.t.sf(0.026 / error, 4))
    assert found.interval == pytest.approx(stats.t.interval(0.95, 4, 0.026, error))


def test_undefined_folds_are_left_out_in_pairs():
    found = compare([0.6, math.nan, 0.9, 0.7], [0.5, 0.5, math.nan, 0.4])
    assert found == compare([0.6, 0.7], [0.5, 0.4])


@pytest.mark.parametrize("method", [[math.nan, math.nan], [0.9, math.nan]])
def test_fewer_than_two_folds_are_unclear(method):
    (found,) = judge([compare(method, [0.1, 0.1])], higher_is_better=True)
    assert found.verdict == "unclear"
    assert np.isnan([found.p_value, *found.interval]).all()


def test_a_method_equal_to_the_baseline_but_for_rounding_is_unclear():
    (found,) = judge([compare([0.1 + 0.2] * 15, [0.3] * 15)], higher_is_better=True)
    assert (found.verdict, found.p_value, found.interval) == ("unclear", 1, (0, 0))


@pytest.mark.parametrize(("folds", "verdict"), [(2, "unclear"), (5, "unclear"), (15, "better")])
def test_equal_differences_get_the_sign_test(folds, verdict):
    baseline = np.linspace(0.1, 0.7, folds)
    (found,) = judge([compare(baseline + 0.1, baseline)], higher_is_better=True)
    assert found.p_value == pytest.approx(stats.binomtest(folds, folds).pvalue)
    assert found.verdict == verdict


def test_holm_steps_down_and_skips_undefined_values():
    adjusted = holm([0.04, math.nan, 0.01, 0.03, 0.005, 0.9])
    assert adjusted == pytest.approx([0.09, math.nan, 0.04, 0.09, 0.025, 0.9], nan_ok=True)
    assert holm([0.6, 0.7]).tolist() == [1, 1]


@given(
    st.lists(st.tuples(st.integers(-45, 45), st.sampled_from([1, 5, 15])), max_size=10),
    st.booleans(),
)
def test_verdicts_intervals_and_adjusted_p_values_agree(family, higher_is_better):
    differences = [Difference(n / 10, 1 if folds > 1 else math.nan, folds) for n, folds in family]
    for found in judge(differences, higher_is_better=higher_is_better):
        above, below = ("better", "worse") if higher_is_better else ("worse", "better")
        assert (found.verdict != "unclear") == (found.p_value < 0.05)
        assert (found.verdict == above) == (found.interval.low > 0)
        assert (found.verdict == below) == (found.interval.high < 0)


@pytest.mark.parametrize(("gain", "fewest", "most"), [(0, 0, 0.05), (5, 0.9, 1)])
def test_noise_is_seldom_called_better_and_a_real_gain_is(gain, fewest, most):
    """Folds that share training rows correlate by the test share, as the correction assumes."""
    rng = np.random.default_rng(0)
    figures = rng.normal(size=(500, 8, 15)) * 0.8**0.5 + rng.normal(size=(500, 8, 1)) * 0.2**0.5
    figures[:, 1] += gain
    studies = (
        judge([compare(method, study[0]) for method in study[1:]], higher_is_better=True)
        for study in figures
    )
    called = np.mean([any(found.verdict == "better" for found in study) for study in studies])
    assert fewest <= called <= most


def test_different_folds_are_refused():
    with pytest.raises(RarelabError, match="same folds"):
        compare([0.1, 0.2], [0.1])
