"""The two-class confusion matrix and its statistics."""

import dataclasses
import math
from numbers import Integral, Real
from typing import NamedTuple

from scipy.special import betainc

from rarelab.errors import RarelabError
from rarelab.metrics.shares import Interval, check_prevalence, ratio, row_weights, share_interval


class Statistic(NamedTuple):
    """How a key of `ConfusionMatrix.statistics` is shown."""

    title: str
    meaning: str
    is_share: bool = True


STATISTICS: dict[str, Statistic] = {
    "accuracy": Statistic("Accuracy", "The share of all rows called correctly."),
    "accuracy_low": Statistic("Accuracy, low", "The lower end of accuracy’s 95% interval."),
    "accuracy_high": Statistic("Accuracy, high", "The upper end of accuracy’s 95% interval."),
    "no_information_rate": Statistic(
        "No-information rate", "The accuracy of always naming the larger class."
    ),
    "accuracy_p_value": Statistic(
        "Accuracy p-value", "Small when accuracy clearly beats the no-information rate.", False
    ),
    "kappa": Statistic("Kappa", "Agreement beyond chance: 0 is guessing, 1 is perfect.", False),
    "mcnemar_p_value": Statistic(
        "McNemar p-value", "Small when one kind of error clearly outnumbers the other.", False
    ),
    "sensitivity": Statistic("Recall (sensitivity)", "The share of positive rows that are found."),
    "specificity": Statistic("Specificity", "The share of negative rows that are left alone."),
    "precision": Statistic("Precision", "The share of flagged rows that are positive."),
    "negative_predictive_value": Statistic(
        "Negative predictive value", "The share of unflagged rows that are negative."
    ),
    "prevalence": Statistic("Prevalence", "The share of all rows that are positive."),
    "detection_rate": Statistic(
        "Detection rate", "The share of all rows that are both positive and flagged."
    ),
    "detection_prevalence": Statistic(
        "Detection prevalence", "The share of all rows that are flagged."
    ),
    "balanced_accuracy": Statistic(
        "Balanced accuracy", "The mean of recall and specificity: guessing gets a half."
    ),
    "f1": Statistic("F1", "High only when both recall and precision are high.", False),
    "mcc": Statistic(
        "MCC", "The correlation of calls with the truth: 0 is guessing, 1 is perfect.", False
    ),
    "g_mean": Statistic("G-mean", "High only when both recall and specificity are high.", False),
}


@dataclasses.dataclass(frozen=True)
class ConfusionMatrix:
    """Counts of rows by truth and call. They are fractions where a tie was shared out.

    With a ``real_prevalence`` the four counts stay as counted, and every figure that depends on
    the mix of classes is that of a population with this share of positives.
    """

    tn: float
    fp: float
    fn: float
    tp: float
    real_prevalence: float | None = None

    def __post_init__(self) -> None:
        for name in ("tn", "fp", "fn", "tp"):
            value = getattr(self, name)
            if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
                raise RarelabError(f"{name} must be a count of 0 or more, not {value!r}.")
            # Python's own numbers: products of counts overflow numpy's, and JSON refuses them.
            plain = int(value) if isinstance(value, Integral) else float(value)
            object.__setattr__(self, name, plain)
        check_prevalence(self.real_prevalence)

    def at_prevalence(self, prevalence: float | None) -> "ConfusionMatrix":
        """The same counts, read as a sample of a population with this share of positives."""
        return dataclasses.replace(self, real_prevalence=prevalence)

    def among(self, cases: float) -> tuple[float, float, float, float]:
        """The ``tn, fp, fn, tp`` to expect among so many cases, at the real prevalence if any."""
        tn, fp, fn, tp = (ratio(cell * cases, self.total) for cell in self._cells)
        return tn, fp, fn, tp

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    @property
    def positives(self) -> float:
        return self.tp + self.fn

    @property
    def negatives(self) -> float:
        return self.tn + self.fp

    @property
    def flagged(self) -> float:
        return self.tp + self.fp

    @property
    def prevalence(self) -> float:
        return self.real_prevalence or ratio(self.positives, self.total)

    @property
    def flagged_share(self) -> float:
        _, fp, _, tp = self._cells
        return ratio(tp + fp, self.total)

    @property
    def recall(self) -> float:
        return ratio(self.tp, self.positives)

    @property
    def specificity(self) -> float:
        return ratio(self.tn, self.negatives)

    @property
    def precision(self) -> float:
        _, fp, _, tp = self._cells
        return ratio(tp, tp + fp)

    @property
    def f1(self) -> float:
        _, fp, fn, tp = self._cells
        return ratio(2 * tp, 2 * tp + fp + fn)

    @property
    def balanced_accuracy(self) -> float:
        return (self.recall + self.specificity) / 2

    @property
    def accuracy(self) -> float:
        tn, _, _, tp = self._cells
        return ratio(tn + tp, self.total)

    def cost(self, miss: float, false_alarm: float) -> float:
        """What the errors cost over ``total`` cases."""
        _, fp, fn, _ = self._cells
        return miss * fn + false_alarm * fp

    def cost_per_case(self, miss: float, false_alarm: float) -> float:
        return ratio(self.cost(miss, false_alarm), self.total)

    @property
    def recall_interval(self) -> Interval:
        return share_interval(self.tp, self.fn)

    @property
    def precision_interval(self) -> Interval:
        """From the flagged rows as counted: a real prevalence only rescales the ends’ odds."""
        positive, negative = self._weights
        ends = share_interval(self.tp, self.fp)
        return Interval(*(ratio(positive * p, positive * p + negative * (1 - p)) for p in ends))

    def statistics(self) -> dict[str, float]:
        """Every figure of `STATISTICS`, in that order. One that is undefined is NaN."""
        tn, fp, fn, tp = self._cells
        agreement = tp * tn - fp * fn
        no_information_rate = max(self.prevalence, 1 - self.prevalence)
        accuracy = self._accuracy_interval()
        # Both tests are about counted rows, and say nothing of a population with another mix.
        testable = self.real_prevalence is None and self.total > 0
        return {
            "accuracy": self.accuracy,
            "accuracy_low": accuracy.low,
            "accuracy_high": accuracy.high,
            "no_information_rate": no_information_rate,
            "accuracy_p_value": (
                _at_least(tn + tp, fp + fn, no_information_rate) if testable else math.nan
            ),
            "kappa": ratio(2 * agreement, (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)),
            "mcnemar_p_value": _mcnemar(fp, fn) if testable else math.nan,
            "sensitivity": self.recall,
            "specificity": self.specificity,
            "precision": self.precision,
            "negative_predictive_value": ratio(tn, tn + fn),
            "prevalence": self.prevalence,
            "detection_rate": ratio(tp, self.total),
            "detection_prevalence": self.flagged_share,
            "balanced_accuracy": self.balanced_accuracy,
            "f1": self.f1,
            "mcc": ratio(agreement, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
            "g_mean": math.sqrt(self.recall * self.specificity),
        }

    @property
    def _weights(self) -> tuple[float, float]:
        return row_weights(self.positives, self.negatives, self.real_prevalence)

    @property
    def _cells(self) -> tuple[float, float, float, float]:
        positive, negative = self._weights
        return self.tn * negative, self.fp * negative, self.fn * positive, self.tp * positive

    def _accuracy_interval(self) -> Interval:
        share = self.real_prevalence
        if share is None:
            return share_interval(self.tn + self.tp, self.fp + self.fn)
        # A weighted mean of two independent shares, whose margins add in quadrature.
        below, above = (
            math.hypot(share * (recall - self.recall), (1 - share) * (rest - self.specificity))
            for recall, rest in zip(
                self.recall_interval, share_interval(self.tn, self.fp), strict=True
            )
        )
        return Interval(self.accuracy - below, self.accuracy + above)


def _at_least(hits: float, misses: float, chance: float) -> float:
    """The binomial chance of this many hits or more."""
    return float(betainc(hits, misses + 1, chance)) if hits else 1.0


def _mcnemar(fp: float, fn: float) -> float:
    chi_squared = ratio(max(abs(fp - fn) - 1, 0) ** 2, fp + fn)
    return math.erfc(math.sqrt(chi_squared / 2))
