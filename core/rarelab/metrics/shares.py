"""Shares of counts, their exact intervals, and the checks that every figure's input passes."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv

from rarelab.arrays import Bools, Floats
from rarelab.errors import RarelabError

ALPHA = 0.05
"""Every interval is at 95%, and every test at 5%."""


class Interval(NamedTuple):
    """A 95% interval. Both ends are NaN when the figure is undefined."""

    low: float
    high: float


NO_INTERVAL = Interval(math.nan, math.nan)


def ratio(part: float, whole: float) -> float:
    """``part / whole``, undefined when the denominator is zero."""
    return float(part / whole) if whole else math.nan


def ratios(parts: ArrayLike, wholes: ArrayLike) -> Floats:
    """`ratio` over arrays in which a zero whole has a zero part."""
    with np.errstate(invalid="ignore"):
        return np.asarray(np.true_divide(parts, wholes))


def share_interval(hits: float, misses: float) -> Interval:
    """The Clopper-Pearson interval of ``hits / (hits + misses)``."""
    if not hits + misses:
        return NO_INTERVAL
    return Interval(
        float(betaincinv(hits, misses + 1, ALPHA / 2)) if hits else 0.0,
        float(betaincinv(hits + 1, misses, 1 - ALPHA / 2)) if misses else 1.0,
    )


def check_prevalence(prevalence: float | None) -> None:
    """Refuse a real prevalence that leaves one of the classes with no cases."""
    if prevalence is not None and not 0 < prevalence < 1:
        raise RarelabError(
            f"The real prevalence must be a share above 0 and below 1, not {prevalence}."
        )


def row_weights(
    positives: float, negatives: float, prevalence: float | None
) -> tuple[float, float]:
    """What a positive and a negative row count for at a real prevalence. The total is kept."""
    if prevalence is None:
        return 1.0, 1.0
    total = positives + negatives
    return ratio(prevalence * total, positives), ratio((1 - prevalence) * total, negatives)


def checked(is_positive: ArrayLike, scores: ArrayLike) -> tuple[Bools, Floats]:
    """Labels as booleans and scores as finite doubles, one of each per row."""
    labels, values = np.asarray(is_positive), np.asarray(scores, dtype=np.float64)
    if labels.ndim != 1 or labels.shape != values.shape:
        raise RarelabError(
            "Each row needs one label and one score, "
            f"but their shapes are {labels.shape} and {values.shape}."
        )
    if not labels.size:
        raise RarelabError("There are no rows to score.")
    if labels.dtype != bool and not np.isin(labels, (0, 1)).all():
        raise RarelabError("Labels must say whether each row is positive: true or false, 1 or 0.")
    if not np.isfinite(values).all():
        raise RarelabError("Some scores are missing or infinite.")
    return labels.astype(bool, copy=False), values
