import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from rarelab.errors import RarelabError
from rarelab.metrics import fit_calibration


def draw(rng, kind, rows):
    """Labels, scores and the true chances, about 2% on average."""
    log_odds = rng.normal(-5.2, 1.8, rows)
    chance = {
        "useless": np.full(rows, 0.02),
        "floor": 0.008 + 0.5 * expit(2 * log_odds + 2),
    }.get(kind, expit(log_odds))
    scores = {
        "forest": rng.binomial(100, expit(1.5 * log_odds + 3)) / 100,
        "margins": log_odds * 40,
    }.get(kind, expit(log_odds + 4))
    return rng.random(rows) < chance, scores, chance


@pytest.mark.parametrize("kind", ["inflated", "forest", "useless", "floor", "margins"])
@pytest.mark.parametrize("rows", [500, 20_000])
def test_probabilities_are_nearer_the_truth_than_isotonic_regression(kind, rows):
    rng = np.random.default_rng(0)
    _, unseen, chance = draw(rng, kind, 10_000)
    errors = np.zeros(2)
    for _ in range(10):
        labels, scores, _ = draw(rng, kind, rows)
        isotonic = IsotonicRegression(out_of_bounds="clip").fit(scores, labels).predict
        errors += [
            np.mean((f(unseen) - chance) ** 2) for f in (fit_calibration(labels, scores), isotonic)
        ]
    assert errors[0] < errors[1]


def test_smote_inflates_scores_and_calibration_restores_the_rate():
    rng = np.random.default_rng(0)
    labels = rng.random(10_000) < 0.02
    table = rng.normal(size=(10_000, 5)) + 0.5 * labels[:, None]
    model = make_pipeline(SMOTE(random_state=0), LogisticRegression())
    out_of_fold = cross_val_predict(model, table[:8000], labels[:8000], method="predict_proba")
    calibration = fit_calibration(labels[:8000], out_of_fold[:, 1])
    scores = model.fit(table[:8000], labels[:8000]).predict_proba(table[8000:])[:, 1]
    assert scores.mean() > 0.25
    assert calibration(scores).mean() == pytest.approx(0.02, rel=0.25)


@given(data=st.data(), copies=st.sampled_from([1, 20]))
def test_any_scores_give_rising_probabilities_with_the_right_mean(scored_rows, data, copies):
    labels, scores = (np.tile(column, copies) for column in data.draw(scored_rows))
    calibration = fit_calibration(labels, scores)
    probabilities = calibration(np.linspace(0, 1, 101))
    assert (np.diff(probabilities) >= 0).all()
    assert 0 < probabilities[0] <= probabilities[-1] < 1
    assert calibration(scores).mean() == pytest.approx(labels.mean(), rel=1e-3)


def test_nine_rows_that_separate_perfectly_give_no_certainty():
    labels = np.arange(500) < 9
    low, high = fit_calibration(labels, labels * 1.0)([0, 1])
    assert 0.001 < low < 0.003
    assert 0.85 < high < 0.95


def test_scores_that_rank_backwards_give_the_prevalence():
    scores = np.linspace(0, 1, 1000)
    assert fit_calibration(scores < 0.1, scores)(scores) == pytest.approx(0.1, rel=1e-3)


def test_the_method_follows_the_number_of_rare_rows():
    rng = np.random.default_rng(0)
    assert "Platt" in fit_calibration(*draw(rng, "inflated", 500)[:2]).method
    assert "10 pieces" in fit_calibration(*draw(rng, "inflated", 20_000)[:2]).method
    assert "all alike" in fit_calibration([1, 0, 0], [0.3] * 3).method


def test_an_enriched_sample_shifts_to_the_real_prevalence():
    rng = np.random.default_rng(0)
    labels, scores, _ = draw(rng, "inflated", 100_000)
    sampled = labels | (rng.random(len(labels)) < 0.05)
    calibration = fit_calibration(labels[sampled], scores[sampled])
    shifted = pickle.loads(pickle.dumps(calibration.at_prevalence(labels.mean())))
    assert calibration(scores).mean() > 5 * labels.mean()
    assert shifted(scores).mean() == pytest.approx(labels.mean(), rel=0.05)
    assert shifted.at_prevalence(None) == calibration


def test_one_class_is_refused():
    with pytest.raises(RarelabError, match="both classes"):
        fit_calibration([0, 0], [0.1, 0.2])
