"""One method beside no resampling, on the same rows."""

from dataclasses import dataclass

from rarelab.metrics import ConfusionMatrix
from rarelab.study.fitting import Scored
from rarelab.study.recipe import Recipe
from rarelab.wording import count


@dataclass(frozen=True)
class Outcomes:
    """What one threshold does, three ways."""

    baseline: ConfusionMatrix
    method: ConfusionMatrix
    matched: ConfusionMatrix
    """No resampling, flagging as many rows as the method does: the fair rival."""


@dataclass(frozen=True, eq=False)
class Experiment:
    recipe: Recipe
    baseline: Scored
    method: Scored

    @property
    def sides(self) -> dict[str, Scored]:
        """By title, the baseline first. Without a method it is the only one."""
        return {
            self.recipe.baseline.method_title: self.baseline,
            self.recipe.method_title: self.method,
        }

    def at(self, threshold: float, baseline_threshold: float | None = None) -> Outcomes:
        """Both sides at one threshold, unless the baseline is given its own."""
        method = self.method.sweep.at(threshold)
        baseline = self.baseline.sweep
        own = threshold if baseline_threshold is None else baseline_threshold
        return Outcomes(baseline.at(own), method, baseline.flagging(method.flagged))

    def reading(self, threshold: float, baseline_threshold: float | None = None) -> str:
        """What the outcomes show, in words that do not flatter the method."""
        outcomes = self.at(threshold, baseline_threshold)
        if self.recipe.is_baseline:
            return f"Without resampling, the model {finds(outcomes.baseline)}."
        title = self.recipe.method_title
        text = (
            f"With {title} the model {finds(outcomes.method)}. "
            f"Without it, the model {finds(outcomes.baseline)}."
        )
        if not outcomes.method.flagged:
            return text
        rival = round(outcomes.matched.tp)
        lead = round(outcomes.method.tp) - rival
        if lead > 0:
            lesson = f"{title} is {lead:,} ahead. Only repeated folds can tell that from luck"
        elif lead < 0:
            lesson = "moving the threshold does better"
        else:
            lesson = "moving the threshold does just as well"
        return (
            f"{text} Flagging the same {count(outcomes.method.flagged, 'row')} without "
            f"resampling finds {rival:,}, so {lesson}."
        )


def finds(matrix: ConfusionMatrix) -> str:
    """Counts before rates: ``finds 8 of 9, with 46 false alarms``."""
    return (
        f"finds {round(matrix.tp):,} of {round(matrix.positives):,}, "
        f"with {count(matrix.fp, 'false alarm')}"
    )
