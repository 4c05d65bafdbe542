"""How well probabilities match what happened."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rarelab.arrays import Bools, Floats, Ints
from rarelab.errors import RarelabError
from rarelab.metrics.confusion import ConfusionMatrix
from rarelab.metrics.shares import check_prevalence, checked, row_weights
from rarelab.metrics.sweep import Sweep

MOST_BINS = 10
_FEWEST_ROWS = 10


class Reliability(NamedTuple):
    """The bins of a reliability diagram, lowest scores first. None is empty."""

    predicted: Floats
    """The mean score or probability."""
    observed: Floats
    """The share that were positive, with its 95% interval in ``low`` and ``high``."""
    low: Floats
    high: Floats
    rows: Ints
    positives: Ints


def brier(
    is_positive: ArrayLike, probabilities: ArrayLike, prevalence: float | None = None
) -> float:
    """The mean squared error of the probabilities, at the real prevalence if one is given."""
    labels, values = _checked_probabilities(is_positive, probabilities)
    check_prevalence(prevalence)
    positives = int(np.count_nonzero(labels))
    weights = row_weights(positives, len(labels) - positives, prevalence)
    errors = np.square(1 - values[labels]).sum(), np.square(values[~labels]).sum()
    return float(np.dot(weights, errors) / len(labels))


def reliability(
    is_positive: ArrayLike, probabilities: ArrayLike, prevalence: float | None = None
) -> Reliability:
    """Bins that are small among the top scores, where rare rows gather, and grow downwards.

    Bins of equal width or equal size would put nearly all rows, or all positives, in one.
    """
    sweep = Sweep(*_checked_probabilities(is_positive, probabilities), prevalence)
    bins = min(MOST_BINS, 1 + math.isqrt(sweep.positives))
    first = min(max(_FEWEST_ROWS, 2 * sweep.positives / bins), sweep.total / bins)
    wanted = np.geomspace(sweep.total, first, bins).round()
    ends = np.unique(np.searchsorted(sweep.tp + sweep.fp, wanted))
    tp, fp = np.diff(sweep.tp[ends], prepend=0), np.diff(sweep.fp[ends], prepend=0)

    positive, negative = row_weights(sweep.positives, sweep.negatives, prevalence)
    weight = np.diff(positive * sweep.tp + negative * sweep.fp, prepend=0)
    starts = np.append(0, ends[:-1] + 1)
    predicted = np.add.reduceat(weight * sweep.thresholds, starts) / np.add.reduceat(weight, starts)

    # A bin's rate is the precision of flagging that bin alone.
    matrices = [
        ConfusionMatrix(sweep.negatives - wrong, wrong, sweep.positives - right, right, prevalence)
        for right, wrong in zip(tp.tolist(), fp.tolist(), strict=True)
    ]
    observed, low, high = np.array([(m.precision, *m.precision_interval) for m in matrices[::-1]]).T
    return Reliability(predicted[::-1], observed, low, high, (tp + fp)[::-1], tp[::-1])


def _checked_probabilities(is_positive: ArrayLike, values: ArrayLike) -> tuple[Bools, Floats]:
    labels, probabilities = checked(is_positive, values)
    if probabilities.min() < 0 or probabilities.max() > 1:
        raise RarelabError("Probabilities must lie from 0 to 1.")
    return labels, probabilities
