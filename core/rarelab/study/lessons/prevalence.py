"""Lesson 2: one model's scores, read at another prevalence."""

from dataclasses import dataclass

import numpy as np

from rarelab.metrics import ConfusionMatrix, Sweep
from rarelab.study.lessons.material import Material
from rarelab.wording import count, figure, percent

EVEN = 0.5
_CASES = 100_000


@dataclass(frozen=True, eq=False)
class Rarity:
    sweep: Sweep
    """At the chosen prevalence."""
    even: Sweep
    """The same scores, were the classes of equal size."""
    threshold: float

    @property
    def matrix(self) -> ConfusionMatrix:
        return self.sweep.at(self.threshold)

    @property
    def roc_reading(self) -> str:
        return f"ROC AUC is {figure(self.sweep.roc_auc)} at every prevalence."

    @property
    def precision_reading(self) -> str:
        even = f", from {figure(self.even.average_precision)} at 50%"
        change = "" if self.sweep.prevalence == EVEN else even
        return f"Average precision is {figure(self.sweep.average_precision)}{change}."

    @property
    def reading(self) -> str:
        matrix = self.matrix
        _, fp, fn, tp = matrix.among(_CASES)
        found = (
            f"Of {_CASES:,} cases, {round(tp + fn):,} are rare. At the dot, the model finds "
            f"{round(tp):,} of them"
        )
        if not matrix.fp:
            return (
                f"{found}, and raised no false alarm on {count(matrix.negatives, 'common row')}. "
                "A larger population could hold some, so this precision is the best case."
            )
        return (
            f"{found}, with {count(fp, 'false alarm')}. ROC sets those against all the common "
            f"cases, and sees {percent(1 - matrix.specificity)}. Precision sets them against the "
            f"cases flagged, of which {percent(matrix.precision)} are rare."
        )


def rarity(material: Material, prevalence: float, recall: float) -> Rarity:
    """Marked at the highest threshold that reaches ``recall``."""
    sweep = material.out_of_fold().sweep
    threshold = float(sweep.thresholds[np.argmax(sweep.tp / sweep.positives >= recall)])
    return Rarity(sweep.at_prevalence(prevalence), sweep.at_prevalence(EVEN), threshold)
