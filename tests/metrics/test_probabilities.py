import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import brier_score_loss

from rarelab.errors import RarelabError
from rarelab.metrics import brier, reliability


@given(data=st.data())
def test_brier_matches_scikit_learn(scored_rows, data):
    labels, scores = data.draw(scored_rows)
    weights = np.where(labels, 0.01 / labels.sum(), 0.99 / (~labels).sum())
    assert brier(labels, scores) == pytest.approx(brier_score_loss(labels, scores))
    assert brier(labels, scores, 0.01) == pytest.approx(
        brier_score_loss(labels, scores, sample_weight=weights)
    )


@given(data=st.data())
def test_bins_hold_every_row_once_and_split_no_tie(scored_rows, data):
    labels, scores = data.draw(scored_rows)
    bins = reliability(labels, scores)
    order, cuts = np.argsort(scores), np.cumsum(bins.rows)[:-1]
    assert (scores[order][cuts - 1] < scores[order][cuts]).all()
    assert np.allclose(bins.predicted, [part.mean() for part in np.split(scores[order], cuts)])
    assert np.allclose(bins.observed, [part.mean() for part in np.split(labels[order], cuts)])
    assert (bins.rows.sum(), bins.positives.sum()) == (len(labels), labels.sum())


@pytest.mark.parametrize("kept", [1, 0.1])
def test_true_probabilities_lie_within_the_intervals(kept):
    rng = np.random.default_rng(0)
    covered = []
    for _ in range(40):
        chance = expit(rng.normal(-7, 2, 20_000))
        labels = rng.random(len(chance)) < chance
        sampled = labels | (rng.random(len(chance)) < kept)
        bins = reliability(labels[sampled], chance[sampled], labels.mean() if kept < 1 else None)
        covered.extend((bins.low <= bins.predicted) & (bins.predicted <= bins.high))
        assert bins.positives.max() < labels.sum() / 2
    assert np.mean(covered) >= 0.94


def test_rows_with_no_positive_make_one_bin():
    bins = reliability([0, 0, 0], [0.1, 0.2, 0.3])
    assert (bins.rows.tolist(), bins.observed.tolist()) == ([3], [0])


@pytest.mark.parametrize("figure", [brier, reliability])
def test_scores_that_are_no_probabilities_are_refused(figure):
    with pytest.raises(RarelabError, match="from 0 to 1"):
        figure([1, 0], [2.5, -1])
