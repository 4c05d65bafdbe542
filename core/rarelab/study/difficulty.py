"""How hard the rare rows are, by the classes of their 5 nearest (Napierala and Stefanowski)."""

from dataclasses import dataclass

import numpy as np

from rarelab.study.fitting import training_rows
from rarelab.study.lab import Lab
from rarelab.study.recipe import Recipe
from rarelab.wording import percent, quoted

NEIGHBOURS = 5
KINDS = {"safe": (4, 5), "borderline": (2, 3), "rare": (1,), "outlier": (0,)}
"""By how many of a row's neighbours share its class."""
_MOST_JUDGED = 1000


@dataclass(frozen=True)
class Difficulty:
    counts: dict[str, int]
    positives: int
    label: str

    @property
    def reading(self) -> str:
        judged, counts = sum(self.counts.values()), self.counts
        which = f"{judged:,}" if judged == self.positives else f"a random {judged:,}"
        alone = counts["rare"] + counts["outlier"]
        if alone > judged / 2:
            lesson = "Most stand alone, so rows made between them land among the other classes."
        elif counts["safe"] > judged / 2:
            lesson = "Most lie among their own kind, so a model should find them unaided."
        else:
            lesson = "Many lie where the classes overlap, so finding them costs false alarms."
        return (
            f"Of {which} rows of {quoted(self.label)}, {counts['safe']:,} are safe "
            f"({percent(counts['safe'] / judged)}) and {alone:,} have at most one neighbour of "
            f"their class. {lesson}"
        )


def difficulty(lab: Lab, recipe: Recipe) -> Difficulty:
    """Of the positive rows of the whole table. It describes the data, and no model sees it."""
    dataset = lab.dataset(recipe)

    def compute() -> Difficulty:
        positives = np.flatnonzero(dataset.is_positive)
        judged = np.random.default_rng(0).permutation(positives)[:_MOST_JUDGED]
        space = training_rows(dataset, np.arange(len(dataset.y))).space()
        alike = dataset.is_positive[space.nearest(judged, NEIGHBOURS).positions].sum(axis=1)
        counts = {kind: int(np.isin(alike, numbers).sum()) for kind, numbers in KINDS.items()}
        return Difficulty(counts, len(positives), dataset.positive)

    return lab.remember("difficulty", dataset, compute)
