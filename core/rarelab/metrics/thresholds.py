"""Applying a rule to out-of-fold scores."""

import dataclasses

import numpy as np

from rarelab.arrays import Floats
from rarelab.errors import RarelabError
from rarelab.metrics.confusion import ConfusionMatrix
from rarelab.metrics.rules import RULES, ThresholdRule
from rarelab.metrics.shares import Interval
from rarelab.metrics.sweep import Points, Sweep
from rarelab.wording import count, percent

_ROUNDING = 1e-12
"""Figures this close, relatively, differ only by floating-point error."""


@dataclasses.dataclass(frozen=True)
class ChosenThreshold:
    """A threshold, and what it did on the rows that chose it."""

    threshold: float
    met: bool
    """False when no threshold reaches the rule's target. ``note`` then says what was done."""
    note: str
    """Plain sentences for the analyst. Empty when there is nothing to add."""
    expected: ConfusionMatrix


def choose_threshold(rule: ThresholdRule, sweep: Sweep, *, cases: int) -> ChosenThreshold:
    """Apply ``rule`` to a sweep of out-of-fold training scores.

    ``cases`` is the size of the batch that ``top_n`` refers to. Of equally good thresholds, the
    one that flags fewest wins.
    """
    if rule.prevalence is not None:
        sweep = sweep.at_prevalence(rule.prevalence)
    if rule.rule == "fixed":
        return ChosenThreshold(float(rule.threshold), True, "", sweep.at(rule.threshold))
    if not (sweep.positives and sweep.negatives):
        raise RarelabError(f"{RULES[rule.rule].title} needs training rows of both classes.")
    points = sweep.points()
    met, note = True, ""
    if rule.rule == "recall":
        index, note = _for_recall(rule.min_recall, points, sweep)
    elif rule.rule == "precision":
        index, met, note = _for_precision(rule.min_precision, points, sweep)
    elif rule.rule == "top-n":
        if cases < 1:
            raise RarelabError("Reviewing the top cases needs a batch of at least 1 case.")
        index, met, note = _for_capacity(min(rule.top_n / cases, 1), points)
    elif rule.rule == "top-share":
        index, met, note = _for_capacity(rule.top_share, points)
    else:
        index = _first_best(_merit(rule, points))
    if index in (0, len(sweep.thresholds)):
        note = f"{note} This flags {'every case' if index else 'nobody'}.".lstrip()
    threshold = _threshold_at(index, points.thresholds)
    return ChosenThreshold(threshold, met, note, sweep.at(threshold))


def _merit(rule: ThresholdRule, points: Points) -> Floats:
    if rule.rule == "corner":
        return -np.hypot(points.false_alarm_rate, 1 - points.recall)
    if rule.rule == "youden":
        # J + 1, so that a relative tolerance still sees ties where J is 0.
        return 1 + points.recall - points.false_alarm_rate
    if rule.rule == "cost":
        return -points.cost_per_case(rule.miss_cost, rule.false_alarm_cost)
    return points.f_score(rule.beta if rule.rule == "fbeta" else 1.0)


def _first_best(merit: Floats) -> int:
    best = merit.max()
    return int(np.argmax(merit >= best - abs(best) * _ROUNDING))


def _for_recall(target: float, points: Points, sweep: Sweep) -> tuple[int, str]:
    index = int(np.argmax(points.recall >= target * (1 - _ROUNDING)))
    matrix = sweep.at(points.thresholds[index])
    return index, _on_average("recall", matrix.recall, matrix.recall_interval)


def _for_precision(target: float, points: Points, sweep: Sweep) -> tuple[int, bool, str]:
    # Flagging nobody has no precision, so it can never be the answer.
    precision = np.nan_to_num(points.precision, nan=-1.0)
    best = float(precision.max())
    met = best >= target * (1 - _ROUNDING)
    enough = precision >= min(target, best) * (1 - _ROUNDING)
    index = int(np.argmax(np.where(enough, points.tp, -1)))
    matrix = sweep.at(points.thresholds[index])
    if met:
        return index, True, _on_average("precision", matrix.precision, matrix.precision_interval)
    note = (
        f"No threshold reaches a precision of {percent(target)} on the training rows. This one "
        f"comes closest, with {percent(best)} from {count(matrix.flagged, 'flagged row')}."
    )
    return index, False, note


def _for_capacity(share: float, points: Points) -> tuple[int, bool, str]:
    shares = points.flagged_share
    index = int(np.searchsorted(shares, share * (1 + _ROUNDING), side="right")) - 1
    # A tenth of the capacity left idle is worth explaining; less is only the grain of the scores.
    if shares[index] >= 0.9 * share:
        return index, True, ""
    note = (
        f"No threshold flags {percent(share)} of cases: the training scores step from "
        f"{percent(shares[index])} straight to {percent(shares[index + 1])}. "
        "This one stays within the capacity."
    )
    return index, index > 0, note


def _on_average(name: str, value: float, interval: Interval) -> str:
    return (
        f"The target holds only on average: {name} on the training rows was {percent(value)} "
        f"(95% interval {percent(interval.low)} to {percent(interval.high)})."
    )


def _threshold_at(index: int, thresholds: Floats) -> float:
    """Halfway down to the next score, so a new row just under the last flagged one is caught."""
    score = float(thresholds[index])
    if index == 0:
        return score
    if index == len(thresholds) - 1:
        return min(score, 0.0)
    below = float(thresholds[index + 1])
    halfway = score / 2 + below / 2
    return halfway if below < halfway <= score else score
