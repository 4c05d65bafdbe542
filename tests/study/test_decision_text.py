from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from rarelab import EXAMPLES, ConfusionMatrix, Lab, Recipe, Sweep, ThresholdRule
from rarelab.metrics import STATISTICS
from rarelab.study import decision_text as text
from rarelab.study.score_scale import ScoreScale, roundest, score_text, stops

SHARES = st.floats(0, 1) | st.sampled_from([0.0, 0.5, 1.0])


@pytest.fixture(scope="module")
def decide():
    lab, recipe = Lab(EXAMPLES["fraud"]().table()), Recipe(method="smote", model="logistic")
    return lambda *rule, **fields: lab.decision(
        replace(recipe, decision=ThresholdRule(*rule, **fields))
    )


@pytest.mark.parametrize(
    ("cells", "sentence"),
    [
        ((445, 46, 1, 8), "Of 1,000 cases you review 108 and catch 16 of the 18."),
        ((445, 46, 1, 8, 0.001), "Of 10,000 cases you review 945 and catch 9 of the 10."),
        ((491, 0, 9, 0), "Of 1,000 cases you review none and miss all 18."),
        ((0, 491, 0, 9), "Of 1,000 cases you review 1,000 and catch all 18."),
        ((490, 1, 9, 0), "Of 1,000 cases you review 2 and catch 0 of the 18."),
        ((9000, 800, 1, 199), "Of 1,000 cases you review 100 and catch nearly all of the 20."),
        (
            (9800, 0, 199, 1),
            "Of 1,000 cases you review fewer than 1 and catch fewer than 1 of the 20.",
        ),
    ],
)
def test_the_sentence_for_stakeholders(cells, sentence):
    assert text.stakeholder_sentence(ConfusionMatrix(*cells)) == sentence


def test_the_cost_sentence_prices_the_counts(decide):
    decision = decide("cost", miss_cost=50, false_alarm_cost=2)
    matrix = decision.matrix
    here = 1000 * (50 * matrix.fn + 2 * matrix.fp) / matrix.total
    reading = text.cost_reading(decision)
    assert f"cost {here:.0f} at this threshold, 1,000 flagging nobody and 1,960 flagging" in reading
    assert reading.endswith(f"It saves {1000 - here:.0f} over flagging nobody.")
    assert "Flagging nobody is cheaper" in text.cost_reading(decide(threshold=0.01))
    assert "saves nothing" in text.cost_reading(decide(threshold=1.001))


def test_the_origin_says_who_chose_and_whether_the_target_held(decide):
    assert "by hand" in text.origin(decide())
    assert "6,400 training rows" in text.origin(decide("youden"))
    assert "may not keep to the capacity" in text.origin(decide("top-n"))
    for target in (0.3, 0.5, 0.6, 0.7, 0.8, 0.9):
        decision = decide("recall", min_recall=target)
        assert ("fall short" in text.origin(decision)) == (decision.matrix.recall < target)


def test_a_target_that_cannot_be_met_says_so():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame({"x": rng.integers(0, 4, 2000), "y": rng.random(2000) < 0.1})
    decision = Lab(noise).decision(Recipe(model="logistic", decision=ThresholdRule("precision")))
    assert not decision.is_met
    assert "No threshold reaches a precision of 50%" in text.origin(decision)


def test_the_mean_probability_follows_the_real_prevalence(decide):
    decision = decide(prevalence=0.3)
    positive = decision.test.is_positive
    mean = np.dot(
        [0.3, 0.7], [decision.probabilities[side].mean() for side in (positive, ~positive)]
    )
    assert text.mean_reading(decision, "probabilities", decision.probabilities) == (
        f"The probabilities average {mean:.0%}, where 30% of cases are positive."
    )


def test_every_statistic_is_listed_and_an_undefined_one_says_so(decide):
    rows = {title: rest for title, *rest in text.statistics_table(decide(threshold=1.001))}
    titles = {s.title for key, s in STATISTICS.items() if not key.endswith(("_low", "_high"))}
    assert rows.keys() == titles | {"Average precision", "ROC AUC"}
    assert rows["Precision"][:2] == ["undefined", ""]
    assert rows["Recall (sensitivity)"][:2] == ["0%", "0% to 11%"]


@given(st.lists(SHARES, min_size=2, max_size=60))
def test_stops_reach_every_outcome_and_the_scale_keeps_order(scores):
    sweep = Sweep(np.arange(len(scores)) % 2, scores)
    thresholds, scale = stops(sweep), ScoreScale(sweep)
    assert {sweep.at(stop).flagged for stop in thresholds} == {0, *(sweep.tp + sweep.fp)}
    assert (np.diff(scale.cuts(thresholds)) >= 0).all()
    for place, label in scale.ticks().items():
        assert scale.places(float(label)) == pytest.approx(place, abs=0.01)
    for stop in thresholds:
        ThresholdRule(threshold=stop)


def test_stops_resolve_a_class_of_one_in_a_thousand():
    rng = np.random.default_rng(0)
    labels = np.arange(50_000) < 50
    sweep = Sweep(labels, expit(rng.normal(-11, 1, len(labels)) + 2 * labels))
    thresholds = stops(sweep)
    assert sweep.thresholds[0] < 0.01
    assert len(thresholds) < 500
    assert set(sweep.counts(thresholds)[0]) == set(range(51))


@given(SHARES, SHARES)
def test_the_roundest_number_lies_between(first, second):
    low, high = sorted([first, second])
    assert low == high or low < roundest(low, high) <= high


def test_scores_are_written_short_but_never_as_certain():
    assert roundest(0.00031, 0.00047) == 0.0004
    written = map(score_text, [0.5, 0.0004237, 1.001, 1 / 3, 1 - 1e-5 / 3])
    assert list(written) == ["0.5", "0.0004237", "1.001", "0.333", "0.99999667"]
