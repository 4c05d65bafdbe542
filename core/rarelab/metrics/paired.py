"""Whether a method beats the baseline on the same folds."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from rarelab.arrays import Floats
from rarelab.errors import RarelabError
from rarelab.metrics.shares import ALPHA, NO_INTERVAL, Interval

Verdict: TypeAlias = Literal["better", "worse", "unclear"]


@dataclasses.dataclass(frozen=True)
class Difference:
    """Method minus baseline, over the ``folds`` on which both were defined."""

    mean: float
    standard_error: float
    folds: int

    @property
    def p_value(self) -> float:
        """Two-sided, and not adjusted for other comparisons. Undefined under two folds."""
        if self.standard_error == 0:
            return float(self.mean == 0)
        return float(2 * stdtr(self.folds - 1, -abs(self.mean) / self.standard_error))

    @property
    def interval(self) -> Interval:
        """At 95%, for this comparison alone."""
        return self.interval_at(ALPHA)

    def interval_at(self, alpha: float) -> Interval:
        if self.folds < 2:
            return NO_INTERVAL
        margin = -float(stdtrit(self.folds - 1, alpha / 2)) * self.standard_error
        return Interval(self.mean - margin, self.mean + margin)


@dataclasses.dataclass(frozen=True)
class Judgement:
    """One comparison among several. The interval leaves out 0 just when the verdict is clear."""

    difference: Difference
    verdict: Verdict
    p_value: float
    """Holm-adjusted."""
    interval: Interval


def paired_difference(
    method: ArrayLike, baseline: ArrayLike, *, test_rows: float, training_rows: float
) -> Difference:
    """Nadeau and Bengio's corrected difference, from one figure per fold for each side.

    ``test_rows`` and ``training_rows`` are a fold's mean sizes, before any resampling.
    """
    ours, theirs = np.asarray(method, dtype=np.float64), np.asarray(baseline, dtype=np.float64)
    if ours.ndim != 1 or ours.shape != theirs.shape:
        raise RarelabError("A method and its baseline need one figure each for the same folds.")
    if not (test_rows > 0 and training_rows > 0):
        raise RarelabError("A fold needs both test rows and training rows.")
    defined = np.isfinite(ours) & np.isfinite(theirs)
    differences = ours[defined] - theirs[defined]
    folds = len(differences)
    if folds < 2:
        return Difference(float(differences[0]) if folds else math.nan, math.nan, folds)
    mean, spread = float(differences.mean()), float(differences.std(ddof=1))
    rounding = 1e-12 * np.abs(theirs[defined]).max()
    if spread > max(rounding, 1e-12 * abs(mean)):
        return Difference(mean, spread * math.sqrt(1 / folds + test_rows / training_rows), folds)
    if abs(mean) <= rounding:
        return Difference(0.0, 0.0, folds)
    # A few folds with few rare rows can agree exactly by chance, so no spread is not certainty.
    # All they show is a common sign: this standard error gives the sign test's p-value.
    sign_test = 0.5 ** min(folds, 100)
    return Difference(mean, abs(mean / float(stdtrit(folds - 1, sign_test))), folds)


def holm(p_values: ArrayLike) -> Floats:
    """Holm-adjusted p-values, in the order given. An undefined one stays so and is not counted."""
    raw = np.asarray(p_values, dtype=np.float64)
    order = np.argsort(raw)[: np.count_nonzero(~np.isnan(raw))]
    adjusted = np.full(len(raw), np.nan)
    adjusted[order] = np.maximum.accumulate(raw[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def judge(differences: Sequence[Difference], *, higher_is_better: bool) -> list[Judgement]:
    """Verdicts for a family of comparisons, with a 5% chance that any clear one is a fluke."""
    raw = np.array([difference.p_value for difference in differences])
    adjusted = holm(raw)
    judgements = []
    for difference, p_value in zip(differences, adjusted.tolist(), strict=True):
        # Each interval is at the level that Holm's procedure held it to. The procedure stops at
        # the first unclear comparison, so all of those share that one's level.
        clear = p_value < ALPHA
        remaining = np.count_nonzero(raw >= difference.p_value if clear else adjusted >= ALPHA)
        interval = difference.interval_at(ALPHA / max(int(remaining), 1))
        # Read off the interval, so that not even rounding can set the two at odds.
        verdict: Verdict = "unclear"
        if interval.low > 0 or interval.high < 0:
            verdict = "better" if (difference.mean > 0) == higher_is_better else "worse"
        judgements.append(Judgement(difference, verdict, p_value, interval))
    return judgements
