"""Lesson 1: three classifiers that need no model, and what accuracy makes of them."""

from dataclasses import dataclass

from rarelab.data.dataset import Dataset
from rarelab.data.examples import Spiral
from rarelab.metrics import ConfusionMatrix
from rarelab.study.experiment import finds
from rarelab.study.lab import Lab
from rarelab.study.lessons.material import standing_in
from rarelab.study.recipe import Recipe
from rarelab.wording import count, percent, quoted


@dataclass(frozen=True, eq=False)
class Yardsticks:
    dataset: Dataset
    note: str

    @property
    def never(self) -> ConfusionMatrix:
        return self._expected(0, 0)

    @property
    def perfect(self) -> ConfusionMatrix:
        return self._expected(1, 0)

    def random(self, share: float) -> ConfusionMatrix:
        """What to expect of flagging this share of the rows, blind to their class."""
        return self._expected(share, share)

    @property
    def question(self) -> str:
        return f"Why is {percent(self.never.accuracy)} accuracy worthless here?"

    def counts_reading(self, share: float) -> str:
        never, random = self.never, self.random(share)
        return (
            f"Flagging nobody is {percent(never.accuracy)} accurate and finds 0 of "
            f"{round(never.positives):,}. On average, flagging {percent(share)} at random "
            f"{finds(random)}."
        )

    def curves_reading(self, share: float) -> str:
        return (
            f"Flagging {percent(share)} at random finds {percent(share)} of the rare rows, on "
            f"average. Whatever the share, its precision is {percent(self.never.prevalence)}, the "
            "prevalence: that line, and the ROC diagonal, are what a model has to beat."
        )

    def _expected(self, recall: float, false_alarm_rate: float) -> ConfusionMatrix:
        positives = int(self.dataset.is_positive.sum())
        negatives = len(self.dataset.y) - positives
        tp, fp = recall * positives, false_alarm_rate * negatives
        return ConfusionMatrix(tn=negatives - fp, fp=fp, fn=positives - tp, tp=tp)


def yardsticks(lab: Lab, recipe: Recipe) -> Yardsticks:
    """Only the class sizes matter, so every row counts and nothing is sampled."""
    dataset, source = lab.dataset(recipe), lab.table.name
    if dataset.is_positive.mean() >= 0.5:
        source = standing_in(f"Class {quoted(dataset.positive)} is not rare in this table.", Spiral)
        dataset = Lab(Spiral().table()).dataset(Recipe())
    rare = f"{int(dataset.is_positive.sum()):,} of them {quoted(dataset.positive)}"
    return Yardsticks(dataset, f"{source}: {count(len(dataset.y), 'row')}, {rare}.")
