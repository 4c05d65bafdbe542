"""A threshold and a calibration, learnt on out-of-fold training scores and judged on test rows."""

from dataclasses import dataclass
from functools import cached_property

from rarelab.arrays import Floats
from rarelab.errors import RarelabError
from rarelab.metrics import (
    Calibration,
    ChosenThreshold,
    ConfusionMatrix,
    Sweep,
    ThresholdRule,
    brier,
    choose_threshold,
    fit_calibration,
)
from rarelab.study.fitting import Scored

INNER_FOLDS = 3
_SMALL_TABLE = 20_000


def folds_for(rows: int) -> int:
    """More where fits are cheap: the more rows a fold's model sees, the truer its scale."""
    return 5 if rows <= _SMALL_TABLE else INNER_FOLDS


@dataclass(frozen=True, eq=False)
class Decision:
    rule: ThresholdRule
    out_of_fold: Scored | None
    """A fixed threshold can be judged without it. Any other rule, and probabilities, cannot."""
    test: Scored

    @cached_property
    def chosen(self) -> ChosenThreshold:
        return choose_threshold(self.rule, self._training.sweep, cases=len(self.test.rows))

    @property
    def threshold(self) -> float:
        return self.rule.threshold if self.rule.rule == "fixed" else self.chosen.threshold

    @property
    def is_met(self) -> bool:
        """False when no threshold reaches the rule's target on the training rows."""
        return self.rule.rule == "fixed" or self.chosen.met

    @cached_property
    def sweep(self) -> Sweep:
        """The test rows, at the real prevalence if the rule gives one."""
        return self.test.sweep.at_prevalence(self.rule.prevalence)

    @property
    def matrix(self) -> ConfusionMatrix:
        return self.sweep.at(self.threshold)

    @cached_property
    def calibration(self) -> Calibration:
        fitted = fit_calibration(self._training.is_positive, self._training.scores)
        return fitted.at_prevalence(self.rule.prevalence)

    @cached_property
    def probabilities(self) -> Floats:
        """Of the test rows."""
        return self.calibration(self.test.scores)

    @property
    def brier(self) -> float:
        return brier(self.test.is_positive, self.probabilities, self.rule.prevalence)

    @property
    def _training(self) -> Scored:
        if self.out_of_fold is None:
            raise RarelabError("Rules and probabilities need out-of-fold scores of training rows.")
        return self.out_of_fold
