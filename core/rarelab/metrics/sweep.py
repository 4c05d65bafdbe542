"""The counts at every threshold, and the curves and areas that follow from them."""

import math
import sys
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from rarelab.arrays import Floats, Ints
from rarelab.errors import RarelabError
from rarelab.metrics.areas import Steps, area_interval, precision_area, roc_area, steps_of
from rarelab.metrics.confusion import ConfusionMatrix
from rarelab.metrics.shares import (
    NO_INTERVAL,
    Interval,
    check_prevalence,
    checked,
    ratios,
    row_weights,
)

ABOVE_EVERY_SCORE = 1.001
"""Flags nobody when scores run from 0 to 1, and still does once rounded for display."""


class Curve(NamedTuple):
    """Points in order of falling threshold. The first is that of flagging nobody."""

    x: Floats
    y: Floats
    thresholds: Floats


class Sweep:
    """What each threshold flags. A row is flagged when its score is at or above the threshold.

    ``thresholds`` holds the distinct scores, highest first, and ``tp`` and ``fp`` the positive and
    negative rows that each flags. Given a real ``prevalence``, those stay as counted, while
    precision, average precision, the flagged share and costs become those of that population.
    """

    def __init__(
        self, is_positive: ArrayLike, scores: ArrayLike, prevalence: float | None = None
    ) -> None:
        labels, values = checked(is_positive, scores)
        check_prevalence(prevalence)
        # Sorting bare values and then placing the positive rows is far quicker than an argsort.
        ordered = np.sort(values)
        starts = np.flatnonzero(np.append(True, ordered[1:] != ordered[:-1]))
        distinct = ordered[starts]
        places = np.searchsorted(distinct, np.sort(values[labels]))
        self.thresholds: Floats = distinct[::-1]
        self.tp: Ints = np.cumsum(np.bincount(places, minlength=len(distinct))[::-1])
        self.fp: Ints = len(values) - starts[::-1] - self.tp
        self.positives = len(places)
        self.negatives = len(values) - len(places)
        self.real_prevalence = prevalence

    def at_prevalence(self, prevalence: float | None) -> "Sweep":
        """The same counts at another real prevalence, with no new sort. None is the sample's."""
        check_prevalence(prevalence)
        # A shallow copy would carry over the figures cached at the old prevalence.
        other = Sweep.__new__(Sweep)
        other.thresholds, other.tp, other.fp = self.thresholds, self.tp, self.fp
        other.positives, other.negatives = self.positives, self.negatives
        other.real_prevalence = prevalence
        return other

    @property
    def total(self) -> int:
        return self.positives + self.negatives

    @property
    def prevalence(self) -> float:
        """The real prevalence if one was given, else the sample's: average precision's baseline."""
        return self.real_prevalence or self.positives / self.total

    @property
    def nobody(self) -> float:
        """A finite threshold that flags no row, here or among new rows scored the same way."""
        return ABOVE_EVERY_SCORE if self.thresholds[0] <= 1 else sys.float_info.max

    @cached_property
    def roc_auc(self) -> float:
        return roc_area(self._steps).value if self.positives and self.negatives else math.nan

    @cached_property
    def average_precision(self) -> float:
        if not self.positives:
            return math.nan
        return precision_area(self._steps, self._negative_weight).value

    @cached_property
    def roc_auc_interval(self) -> Interval:
        return NO_INTERVAL if math.isnan(self.roc_auc) else area_interval(roc_area, self._steps)

    @cached_property
    def average_precision_interval(self) -> Interval:
        if not (self.positives and self.negatives):
            return NO_INTERVAL
        area = partial(precision_area, negative_weight=self._negative_weight)
        return area_interval(area, self._steps)

    def counts(self, thresholds: ArrayLike) -> tuple[Ints, Ints]:
        """``tp`` and ``fp`` at any thresholds, in their order."""
        wanted = np.asarray(thresholds, dtype=np.float64)
        if np.isnan(wanted).any():
            raise RarelabError("A threshold must be a number.")
        reached = len(self.thresholds) - np.searchsorted(self.thresholds[::-1], wanted)
        last = reached - 1
        return np.where(reached, self.tp[last], 0), np.where(reached, self.fp[last], 0)

    def at(self, threshold: float) -> ConfusionMatrix:
        """The matrix of flagging every score at or above ``threshold``."""
        tp, fp = self.counts(threshold)
        return self._matrix(int(tp), int(fp))

    def flagging(self, rows: float) -> ConfusionMatrix:
        """The matrix of flagging the top ``rows``. A tie across the cut is shared in proportion."""
        if not rows >= 0:
            raise RarelabError(f"The number of rows to flag must be 0 or more, not {rows}.")
        rows = min(rows, self.total)
        flagged = np.append(0, self.tp + self.fp)
        tp = float(np.interp(rows, flagged, np.append(0, self.tp)))
        fp = min(max(float(rows) - tp, 0.0), float(self.negatives))
        return self._matrix(*(int(cell) if cell.is_integer() else cell for cell in (tp, fp)))

    def points(self, most: int | None = None) -> "Points":
        """Flagging nobody, then every threshold, or the ``most`` that `thinned` picks."""
        keep = slice(None) if most is None else self.thinned(most)
        return Points(
            np.append(self.nobody, self.thresholds[keep]),
            np.append(0, self.tp[keep]),
            np.append(0, self.fp[keep]),
            self,
        )

    def roc_curve(self, most: int | None = None) -> Curve:
        """Recall against the false-alarm rate, to be joined by straight lines."""
        points = self.points(most)
        return Curve(points.false_alarm_rate, points.recall, points.thresholds)

    def precision_recall_curve(self, most: int | None = None) -> Curve:
        """Precision against recall. Each precision holds back to the point before it, as a step."""
        points = self.points(most)
        precision = points.precision
        precision[0] = precision[1]
        return Curve(points.recall, precision, points.thresholds)

    def gains_curve(self, most: int | None = None) -> Curve:
        """Recall against the share of cases flagged."""
        points = self.points(most)
        return Curve(points.flagged_share, points.recall, points.thresholds)

    def cost_curve(self, miss: float, false_alarm: float, most: int | None = None) -> Curve:
        """Cost per case against the threshold, from flagging nobody to flagging everybody."""
        points = self.points(most)
        return Curve(points.thresholds, points.cost_per_case(miss, false_alarm), points.thresholds)

    def thinned(self, most: int = 500) -> Ints:
        """Rising indices of at most about ``most`` thresholds that keep every curve's shape.

        Most go by rank and not by value, so scores that all lie under 0.001 are resolved as well
        as any. Up to ``most / 4`` positive rows, no corner of a curve is lost.
        """
        size = len(self.thresholds)
        if size <= most:
            return np.arange(size)
        few = max(most // 6, 2)
        flagged = self.tp + self.fp
        found = np.searchsorted(self.tp, np.linspace(1, self.positives, max(most // 4, 2)))
        by_value = np.linspace(self.thresholds[-1], self.thresholds[0], few)
        picks = [
            found,
            found - 1,
            np.searchsorted(flagged, np.geomspace(1, self.total, few)),
            np.searchsorted(flagged, np.linspace(1, self.total, few)),
            size - 1 - np.searchsorted(self.thresholds[::-1], by_value),
        ]
        return np.unique(np.concatenate(picks).clip(0, size - 1))

    @cached_property
    def _steps(self) -> Steps:
        return steps_of(self.tp, self.fp)

    @property
    def _negative_weight(self) -> float:
        positive, negative = row_weights(self.positives, self.negatives, self.real_prevalence)
        return negative / positive

    def _matrix(self, tp: float, fp: float) -> ConfusionMatrix:
        tn, fn = self.negatives - fp, self.positives - tp
        return ConfusionMatrix(tn, fp, fn, tp, self.real_prevalence)


class Points:
    """Operating points of a sweep, with the figures of `ConfusionMatrix` as arrays."""

    def __init__(self, thresholds: Floats, tp: Ints, fp: Ints, sweep: Sweep) -> None:
        self.thresholds, self.tp, self.fp = thresholds, tp, fp
        self._sweep = sweep
        self._positive, self._negative = row_weights(
            sweep.positives, sweep.negatives, sweep.real_prevalence
        )

    @property
    def recall(self) -> Floats:
        return ratios(self.tp, self._sweep.positives)

    @property
    def false_alarm_rate(self) -> Floats:
        return ratios(self.fp, self._sweep.negatives)

    @property
    def precision(self) -> Floats:
        return ratios(self._positive * self.tp, self._flagged)

    @property
    def flagged_share(self) -> Floats:
        return ratios(self._flagged, self._sweep.total)

    def f_score(self, beta: float = 1.0) -> Floats:
        """F-beta, in which recall counts ``beta`` times as much as precision."""
        positives = self._positive * self._sweep.positives
        return ratios((1 + beta**2) * self._positive * self.tp, beta**2 * positives + self._flagged)

    def cost_per_case(self, miss: float, false_alarm: float) -> Floats:
        missed = self._sweep.positives - self.tp
        cost = miss * self._positive * missed + false_alarm * self._negative * self.fp
        return ratios(cost, self._sweep.total)

    @property
    def _flagged(self) -> Floats:
        return np.asarray(self._positive * self.tp + self._negative * self.fp)
