"""One method beside no resampling, on the same rows."""

from dataclasses import dataclass
from functools import cached_property

from rarelab.metrics import ConfusionMatrix
from rarelab.study.fitting import Scored
from rarelab.study.recipe import Recipe
from rarelab.wording import count


@dataclass(frozen=True)
class Outcomes:
    """What is flagged, three ways."""

    baseline: ConfusionMatrix
    method: ConfusionMatrix
    matched: ConfusionMatrix
    """No resampling, flagging as many rows as the method does: the fair rival."""


@dataclass(frozen=True, eq=False)
class Experiment:
    recipe: Recipe
    baseline: Scored
    method: Scored
    baseline_threshold: float
    """Under a rule each side has its own threshold, because their scores are on two scales."""
    threshold: float

    @property
    def sides(self) -> dict[str, Scored]:
        """By title, the baseline first. Without a method it is the only one."""
        return {
            self.recipe.baseline.method_title: self.baseline,
            self.recipe.method_title: self.method,
        }

    @cached_property
    def outcomes(self) -> Outcomes:
        method, baseline = self.method.sweep.at(self.threshold), self.baseline.sweep
        return Outcomes(
            baseline.at(self.baseline_threshold), method, baseline.flagging(method.flagged)
        )

    @property
    def titled_outcomes(self) -> dict[str, ConfusionMatrix]:
        plain, outcomes = self.recipe.baseline.method_title, self.outcomes
        if self.recipe.is_baseline:
            return {plain: outcomes.baseline}
        return {
            plain: outcomes.baseline,
            self.recipe.method_title: outcomes.method,
            f"{plain}, flagging as many": outcomes.matched,
        }

    @property
    def reading(self) -> str:
        """What the outcomes show, in words that do not flatter the method."""
        outcomes = self.outcomes
        if self.recipe.is_baseline:
            return f"Without resampling, the model {finds(outcomes.baseline)}."
        return (
            f"With {self.recipe.method_title} the model {finds(outcomes.method)}. "
            f"Without, it {finds(outcomes.baseline)}. {self.fair_contrast}"
        ).rstrip()

    @property
    def fair_contrast(self) -> str:
        outcomes = self.outcomes
        if self.recipe.is_baseline or not outcomes.method.flagged:
            return ""
        rival = round(outcomes.matched.tp)
        lead = round(outcomes.method.tp) - rival
        lesson = f"moving the threshold does {'better on these rows' if lead else 'just as well'}"
        if lead > 0:
            title = self.recipe.method_title
            lesson = f"{title} is {lead:,} ahead. Only repeated folds can tell that from luck"
        return (
            f"Flagging as many rows ({outcomes.method.flagged:,}) without resampling finds "
            f"{rival:,}, so {lesson}."
        )


def finds(matrix: ConfusionMatrix) -> str:
    """Counts before rates: ``finds 8 of 9, with 46 false alarms``."""
    return (
        f"finds {round(matrix.tp):,} of {round(matrix.positives):,}, "
        f"with {count(matrix.fp, 'false alarm')}"
    )
