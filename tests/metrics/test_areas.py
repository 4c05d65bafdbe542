from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab.metrics import Sweep


def draw(rng, kind, positives, negatives, prevalence=None):
    labels = np.arange(positives + negatives) < positives
    noise = rng.normal(size=len(labels))
    lift = {"useless": 0, "weak": 1, "strong": 3, "tied": 2}.get(kind)
    if kind == "some look ordinary":
        lift = 5 * (rng.random(len(labels)) < 0.8)
    scores = noise + lift * labels
    return Sweep(labels, scores.round().clip(1, 4) if kind == "tied" else scores, prevalence)


@cache
def population(kind):
    return draw(np.random.default_rng(0), kind, 100_000, 1_000_000)


@pytest.mark.parametrize("kind", ["useless", "weak", "strong", "tied", "some look ordinary"])
@pytest.mark.parametrize(
    ("positives", "negatives", "prevalence"), [(9, 491, None), (150, 850, None), (50, 500, 0.01)]
)
def test_intervals_cover_the_true_areas(kind, positives, negatives, prevalence):
    truth = population(kind).at_prevalence(prevalence or positives / (positives + negatives))
    rng = np.random.default_rng(1)
    sweeps = [draw(rng, kind, positives, negatives, prevalence) for _ in range(1000)]
    for area in ("roc_auc", "average_precision"):
        low, high = np.array([getattr(sweep, f"{area}_interval") for sweep in sweeps]).T
        true = getattr(truth, area)
        # 95%, less three standard errors of this simulation, since thirty figures are checked.
        assert np.mean((low <= true) & (true <= high)) >= 0.929


def test_with_many_rare_rows_intervals_are_little_wider_than_the_areas_vary():
    rng = np.random.default_rng(2)
    sweeps = [draw(rng, "weak", 1000, 4000) for _ in range(300)]
    for area in ("roc_auc", "average_precision"):
        width = np.mean([np.ptp(getattr(sweep, f"{area}_interval")) for sweep in sweeps])
        spread = np.std([getattr(sweep, area) for sweep in sweeps])
        assert 0.9 < width / (3.92 * spread) < 1.3


def test_nine_perfectly_ranked_rows_prove_little():
    sweep = Sweep(np.arange(500) >= 491, np.arange(500))
    assert sweep.roc_auc_interval.low < 0.8
    assert sweep.average_precision_interval.low < 0.7
    assert sweep.roc_auc_interval.high == sweep.average_precision_interval.high == 1


@given(data=st.data())
def test_an_interval_holds_its_area(scored_rows, data):
    sweep = Sweep(*data.draw(scored_rows))
    for area in ("roc_auc", "average_precision"):
        low, high = getattr(sweep, f"{area}_interval")
        assert 0 <= low <= getattr(sweep, area) <= high <= 1
        assert low < high
