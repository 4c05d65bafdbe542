"""The folds that every row of a comparison shares."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rarelab.data.dataset import Dataset
from rarelab.errors import RarelabError
from rarelab.study.decision import INNER_FOLDS
from rarelab.study.splits import Split, Splitter
from rarelab.wording import count, quoted


@dataclass(frozen=True, eq=False)
class Part:
    """Rows to fit on and rows to score. Its identity is the key of what was fitted on it."""

    split: Split
    seed: int
    """Each part draws afresh, so the luck of a random method shows in its spread."""


@dataclass(frozen=True, eq=False)
class Fold(Part):
    splitter: Splitter

    @cached_property
    def inner(self) -> list[Part]:
        """Folds of the training rows, split the same way, for thresholds and calibrations."""
        try:
            splits = self.splitter.folds(self.split.train, INNER_FOLDS, self.seed)
        except RarelabError as error:
            raise RarelabError(
                "This metric is tuned on inner folds of the training rows, and they cannot be "
                f"made. {error} Average precision and ROC AUC need none."
            ) from error
        return [Part(split, _derived(self.seed, place)) for place, split in enumerate(splits)]


def draw_folds(splitter: Splitter, rows: int, wanted: int, seed: int, repeat: int) -> list[Fold]:
    splits = splitter.folds(np.arange(rows), wanted, _derived(seed, repeat))
    if len(splits) < 2:
        raise RarelabError(
            f"Split {splitter.description}, only one fold has both classes on each side, and a "
            "comparison needs two. The rare rows are too few or too bunched."
        )
    return [
        Fold(split, _derived(seed, repeat, place + 1), splitter)
        for place, split in enumerate(splits)
    ]


def fold_notes(draws: list[list[Fold]], dataset: Dataset, wanted: int, repeats: int) -> list[str]:
    """Where the folds differ from what was asked for."""
    notes = []
    if len(draws) < repeats:
        notes.append("Folds that go forward in time involve no chance, so they are not repeated.")
    if (fewest := min(map(len, draws))) < wanted:
        positives = int(dataset.is_positive.sum())
        rows, name = min(
            (positives, dataset.positive), (len(dataset.y) - positives, dataset.negative)
        )
        notes.append(
            f"The folds were cut from {wanted} to {fewest}, so that each tests on both classes: "
            f"{quoted(name)} has {count(rows, 'row')}."
        )
    return notes


def _derived(*path: int) -> int:
    return int(np.random.SeedSequence(path).generate_state(1)[0] >> 1)
