"""ROC AUC and average precision, with intervals that hold when positive rows are few.

Both areas depend only on how positive and negative rows interleave, so they are computed on
`Steps`, whose length follows the positive rows and not the table.

The bootstrap and DeLong's interval shrink to nothing when the few positive rows all happen to rank
well. Here each end is a beta quantile, taken after adding half a row of each class where it would
pull the area furthest that way, much as Jeffreys’ interval does for a share.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from rarelab.arrays import Floats, Ints
from rarelab.metrics.shares import ALPHA, Interval


class Steps(NamedTuple):
    """Rows of each class in runs of falling score. Rows in one run count as tied."""

    positive: Floats
    negative: Floats


class Area(NamedTuple):
    """An area, and how much one more positive or negative row in each run would move it."""

    value: float
    by_positive: Floats
    by_negative: Floats


def steps_of(tp: Ints, fp: Ints) -> Steps:
    """Merge the thresholds between one positive row and the next."""
    rises = np.diff(tp, prepend=0) > 0
    ends = rises | np.append(rises[1:], True)
    return Steps(np.diff(tp[ends], prepend=0.0), np.diff(fp[ends], prepend=0.0))


def roc_area(steps: Steps) -> Area:
    """The chance that a positive row outscores a negative one, a tie counting half."""
    positive, negative = steps
    negatives_below = (_from_end(negative) - negative / 2) / negative.sum()
    positives_above = (np.cumsum(positive) - positive / 2) / positive.sum()
    value = float((positive * negatives_below).sum() / positive.sum())
    return Area(
        value,
        (negatives_below - value) / positive.sum(),
        (positives_above - value) / negative.sum(),
    )


def precision_area(steps: Steps, negative_weight: float) -> Area:
    """The mean precision at the positive rows, a negative row counting ``negative_weight``."""
    positive, negative = steps
    found = np.cumsum(positive)
    flagged = found + negative_weight * np.cumsum(negative)
    precision = found / flagged
    value = float((positive * precision).sum() / found[-1])
    # A row also changes the precision of every positive row at or below it.
    reach = positive / flagged
    return Area(
        value,
        (precision - value + _from_end(reach * (1 - precision))) / found[-1],
        -negative_weight * _from_end(reach * precision) / found[-1],
    )


def area_interval(area: Callable[[Steps], Area], steps: Steps) -> Interval:
    """The 95% interval of `roc_area` or `precision_area`."""
    positive, negative = steps
    worst = Steps(np.r_[0, positive, 0.5], np.r_[0.5, negative, 0])
    best = Steps(np.r_[0.5, positive, 0], np.r_[0, negative, 0.5])
    value = area(steps).value
    return Interval(
        min(value, _quantile(area(worst), worst, ALPHA / 2)),
        max(value, _quantile(area(best), best, 1 - ALPHA / 2)),
    )


def _quantile(area: Area, steps: Steps, level: float) -> float:
    """A quantile of the beta distribution with the area's mean and delta-method variance."""
    variance = sum(
        (rows * influence**2).sum() * rows.sum() / (rows.sum() + 1)
        for rows, influence in zip(steps, (area.by_positive, area.by_negative), strict=True)
    )
    if not (0 < area.value < 1 and variance > 0):
        return area.value
    size = max(area.value * (1 - area.value) / variance - 1, 1)
    return float(betaincinv(area.value * size, (1 - area.value) * size, level))


def _from_end(values: Floats) -> Floats:
    return np.cumsum(values[::-1])[::-1]
