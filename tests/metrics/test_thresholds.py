import json
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab.errors import RarelabError
from rarelab.metrics import RULES, Sweep, ThresholdRule, choose_threshold
from rarelab.params import params_of

CASES = 200
TENTHS = st.integers(0, 10).map(lambda n: n / 10)
SETTINGS = st.fixed_dictionaries(
    {
        "threshold": TENTHS,
        "beta": st.sampled_from([0.5, 3]),
        "miss_cost": st.integers(0, 20),
        "false_alarm_cost": st.integers(1, 5),
        "min_recall": TENTHS,
        "min_precision": TENTHS,
        "top_n": st.integers(1, 250),
        "top_share": TENTHS,
        "prevalence": st.sampled_from([None, 0.01, 0.6]),
    }
)


def exact(number):
    return Fraction(str(number))


def merit(rule, labels, flagged):
    """How good a choice of rows is under the rule, by its definition in exact arithmetic."""
    positives, negatives = int(labels.sum()), int((~labels).sum())
    recall = Fraction(int((flagged & labels).sum()), positives)
    alarms = Fraction(int((flagged & ~labels).sum()), negatives)
    share = exact(rule.prevalence) if rule.prevalence else Fraction(positives, len(labels))
    tp, fp, fn = share * recall, (1 - share) * alarms, share * (1 - recall)
    precision = tp / (tp + fp) if flagged.any() else -1
    weight = exact(rule.beta) ** 2
    return {
        "corner": -(alarms**2) - (1 - recall) ** 2,
        "youden": recall - alarms,
        "f1": 2 * tp / (2 * tp + fp + fn),
        "fbeta": (1 + weight) * tp / ((1 + weight) * tp + fp + weight * fn),
        "cost": -rule.miss_cost * fn - rule.false_alarm_cost * fp,
        "recall": recall >= exact(rule.min_recall),
        "precision": (min(precision, exact(rule.min_precision)), recall),
        "top-n": (tp + fp <= Fraction(rule.top_n, CASES), tp + fp),
        "top-share": (tp + fp <= exact(rule.top_share), tp + fp),
    }[rule.rule]


@pytest.mark.parametrize("name", RULES)
@given(data=st.data(), settings=SETTINGS)
def test_each_rule_agrees_with_brute_force(scored_rows, name, data, settings):
    labels, scores = data.draw(scored_rows)
    rule = ThresholdRule(name, **settings)
    if name == "fixed":
        best = scores >= rule.threshold
    else:
        choices = [scores >= cut for cut in [np.inf, *np.unique(scores)[::-1]]]
        best = max(choices, key=lambda flagged: merit(rule, labels, flagged))
    chosen = choose_threshold(rule, Sweep(labels, scores), cases=CASES)
    assert np.array_equal(scores >= chosen.threshold, best)
    assert (chosen.expected.tp, chosen.expected.flagged) == ((best & labels).sum(), best.sum())
    assert chosen.expected.real_prevalence == rule.prevalence


def choose(labels, scores, name, **settings):
    return choose_threshold(ThresholdRule(name, **settings), Sweep(labels, scores), cases=CASES)


@pytest.mark.parametrize(("scores", "unseen"), [([0.4, 0.3, 0.1], 1.0), ([4, 3, -1], 1e9)])
def test_flagging_nobody_is_finite_and_holds_for_higher_scores(scores, unseen):
    chosen = choose([0, 1, 0], scores, "cost", miss_cost=0.1)
    assert unseen < json.loads(json.dumps(chosen.threshold, allow_nan=False))
    assert chosen.met
    assert chosen.note == "This flags nobody."


def test_flagging_everybody_holds_for_lower_scores():
    chosen = choose([0, 0, 1], [0.4, 0.3, 0.1], "recall", min_recall=1)
    assert chosen.threshold == 0
    assert "every case" in chosen.note


def test_the_threshold_lies_midway_in_a_gap():
    assert choose([1, 1, 0, 0], [1, 0.9, 0.1, 0], "f1").threshold == 0.5


def test_neighbouring_floats_are_still_told_apart():
    assert choose([1, 0], [np.nextafter(0.5, 1), 0.5], "f1").expected.flagged == 1


def test_a_precision_out_of_reach_says_so():
    chosen = choose([0, 1, 0, 0], [0.9, 0.8, 0.2, 0.1], "precision", min_precision=0.9)
    assert not chosen.met
    assert "No threshold reaches a precision of 90%" in chosen.note
    assert chosen.expected.precision == 0.5


def test_a_target_that_is_met_comes_with_its_interval():
    chosen = choose([1] * 9 + [0], np.linspace(1, 0, 10), "recall")
    assert chosen.met
    assert "89% (95% interval 52% to 99.72%)" in chosen.note


def test_a_tie_larger_than_the_capacity_says_so():
    chosen = choose([1, 0, 0, 0], [1, 1, 0, 0], "top-share", top_share=0.25)
    assert not chosen.met
    assert "from 0% straight to 50%" in chosen.note


def test_top_n_scales_from_the_batch_to_the_training_rows():
    chosen = choose(np.arange(1000) % 7 == 0, np.linspace(0, 1, 1000), "top-n", top_n=10)
    assert chosen.expected.flagged == 50


def test_every_field_is_declared_and_read_by_some_rule():
    read = {field for info in RULES.values() for field in info.fields}
    assert read | {"rule", "prevalence"} == set(params_of(ThresholdRule))
    assert len({ThresholdRule(), ThresholdRule("fixed"), ThresholdRule("f1")}) == 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rule": "best"}, "one of fixed, corner"),
        ({"min_recall": 80}, "min_recall must be"),
        ({"prevalence": 0}, "prevalence must be"),
        ({"rule": "cost", "miss_cost": 0, "false_alarm_cost": 0}, "a cost above 0"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(RarelabError, match=cause):
        ThresholdRule(**settings)


def test_a_rule_needs_both_classes():
    with pytest.raises(RarelabError, match="both classes"):
        choose([0, 0], [0.1, 0.2], "f1")
