"""The metrics that a comparison can be judged on."""

import math
from dataclasses import dataclass, replace

from rarelab.arrays import Bools, Floats
from rarelab.metrics import Sweep, ThresholdRule, brier, choose_threshold, fit_calibration
from rarelab.wording import figure


@dataclass(frozen=True)
class Measure:
    name: str
    noun: str
    """As it is written inside a sentence."""
    summary: str
    higher_is_better: bool = True
    is_tuned: bool = False
    """Whether it needs inner folds, to learn a threshold or a calibration on."""
    rule: str | None = None
    """The threshold rule that aims at it."""
    is_macro: bool = False

    @property
    def title(self) -> str:
        return self.noun[0].upper() + self.noun[1:]

    def decision(self, given: ThresholdRule) -> ThresholdRule:
        """The user's costs and prevalence, under the rule that serves this metric."""
        return replace(given, rule=self.rule) if self.rule else given


MEASURES = {
    measure.name: measure
    for measure in (
        Measure(
            "average_precision",
            "average precision",
            "How well the rare rows are ranked first, at every threshold.",
        ),
        Measure("roc_auc", "ROC AUC", "The chance that a rare row outscores a common one."),
        Measure(
            "f1",
            "F1",
            "Recall and precision in balance, at a threshold tuned for each method.",
            is_tuned=True,
            rule="f1",
        ),
        Measure(
            "balanced_accuracy",
            "balanced accuracy",
            "The mean recall of both classes, at a threshold tuned for each method.",
            is_tuned=True,
            rule="youden",
        ),
        Measure(
            "cost",
            "cost per case",
            "What misses and false alarms cost, at a threshold tuned for each method.",
            higher_is_better=False,
            is_tuned=True,
            rule="cost",
        ),
        Measure(
            "brier",
            "Brier score",
            "The squared error of the probabilities, after calibrating each method.",
            higher_is_better=False,
            is_tuned=True,
        ),
        Measure(
            "macro_average_precision",
            "macro average precision",
            "The mean average precision of each class against the rest.",
            is_macro=True,
        ),
        Measure(
            "macro_roc_auc",
            "macro ROC AUC",
            "The mean ROC AUC of each class against the rest.",
            is_macro=True,
        ),
    )
}


def tuned_figure(
    measure: Measure, given: ThresholdRule, inner: tuple[Bools, Floats], test: tuple[Bools, Floats]
) -> float:
    """Learn from the inner folds' labels and scores, and judge on the test rows'."""
    if measure.rule is None:
        calibration = fit_calibration(*inner).at_prevalence(given.prevalence)
        return brier(test[0], calibration(test[1]), given.prevalence)
    chosen = choose_threshold(measure.decision(given), Sweep(*inner), cases=len(test[0]))
    matrix = Sweep(*test, given.prevalence).at(chosen.threshold)
    if measure.name == "cost":
        return matrix.cost_per_case(given.miss_cost, given.false_alarm_cost)
    return float(getattr(matrix, measure.name))


def digits_for(value: float) -> int:
    """Decimals that suit figures of this size: a Brier score needs more than a cost does."""
    if not (math.isfinite(value) and value):
        return 3
    return min(8, max(0, 2 - math.floor(math.log10(abs(value) * 0.999))))


def signed(value: float, digits: int) -> str:
    text = figure(abs(value), digits)
    return text if math.isnan(value) or value == 0 else f"{'+' if value > 0 else '−'}{text}"
