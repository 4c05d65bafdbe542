"""One table and everything computed from it, each stage cached on just the settings it needs."""

import os
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import TypeVar

import numpy as np
import pandas as pd

from rarelab.data.columns import find_name
from rarelab.data.dataset import Columns, Dataset, guess_roles, made_rows, make_dataset, target_of
from rarelab.data.reading import ReadOptions, Table, load_table
from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.models import Model
from rarelab.samplers import Resampled, Rows
from rarelab.study.decision import Decision, folds_for
from rarelab.study.experiment import Experiment
from rarelab.study.fitting import Scored, pooled, score, train, training_rows
from rarelab.study.memo import Memo
from rarelab.study.provenance import Change
from rarelab.study.recipe import Recipe
from rarelab.study.splits import Split, Splitter
from rarelab.study.threads import together
from rarelab.wording import count

T = TypeVar("T")

_CACHED_CELLS, _BULKY_CELLS = 10_000_000, 500_000
"""Each stage keeps results for about this many cells of table, but never fewer than three."""
_BULKY = ("resampled", "model")
"""Each can outweigh the table. Their scores are kept longer, so going back refits nothing."""


class Lab:
    """Answers recipes about one table. A new threshold refits nothing; a new k, no baseline."""

    def __init__(
        self, source: Table | pd.DataFrame | str | os.PathLike[str], read: ReadOptions | None = None
    ) -> None:
        if isinstance(source, pd.DataFrame):
            frame = source.rename(columns=str).reset_index(drop=True)
            if frame.columns.has_duplicates:
                raise RarelabError("Every column needs a name of its own.")
            source = Table(frame, "table")
        self.table = (
            source if isinstance(source, Table) else load_table(source, read or ReadOptions())
        )
        entries, bulky = (
            min(12, max(3, cells // max(1, self.table.frame.size)))
            for cells in (_CACHED_CELLS, _BULKY_CELLS)
        )
        self._memo = Memo(entries, dict.fromkeys(_BULKY, bulky))

    def remember(self, stage: str, key: Hashable, compute: Callable[[], T]) -> T:
        """Cache something derived from this table, for as long as the lab lives."""
        return self._memo.get(stage, key, compute)

    def has(self, stage: str, key: Hashable) -> bool:
        return self._memo.has(stage, key)

    def together(self, jobs: Sequence[Callable[[], T]]) -> list[T]:
        """Run fits on this table in whichever way is quickest."""
        return together(jobs, self.table.frame.size)

    @cached_property
    def guessed_roles(self) -> Mapping[str, Role]:
        return guess_roles(self.table)

    def target(self, columns: Columns) -> str:
        named = Columns(columns.target)
        return self.remember(
            "target", named, lambda: target_of(self.table, named, self.guessed_roles)
        )

    def dataset(self, recipe: Recipe) -> Dataset:
        columns = recipe.columns
        if recipe.split.group is not None:
            # No group is on both sides, so the column has nothing to teach.
            group = find_name(recipe.split.group, self.guessed_roles)
            columns = columns.with_roles({group: Role.IDENTIFIER})
        return self.remember(
            "dataset", columns, lambda: make_dataset(self.table, columns, self.guessed_roles)
        )

    def settled(self, recipe: Recipe) -> Recipe:
        """With the guessed target and positive class, and how the file was read, written out."""
        dataset = self.dataset(recipe)
        for label in recipe.method.named_classes:
            find_name(label, dataset.classes, "class")
        columns = replace(recipe.columns, target=dataset.target, positive=dataset.positive)
        return replace(recipe, columns=columns, read=self.table.options or recipe.read)

    def splitter(self, recipe: Recipe) -> Splitter:
        key = recipe.columns, recipe.split
        return self.remember("splitter", key, lambda: Splitter(self.dataset(recipe), recipe.split))

    def split(self, recipe: Recipe) -> Split:
        return self.remember(
            "split", split_key(recipe), lambda: self.splitter(recipe).holdout(recipe.seed)
        )

    def split_notes(self, recipe: Recipe) -> list[str]:
        """How copies were treated, and any rows that are on neither side."""
        notes, split = list(self.splitter(recipe).notes), self.split(recipe)
        real = int((~made_rows(self.dataset(recipe).frame)).sum())
        if unused := real - len(split.train) - len(split.test):
            notes.append(
                f"Set aside {count(unused, 'row')} with no time, or with a group or an exact copy "
                "among the earlier rows."
            )
        return notes

    def training(self, recipe: Recipe) -> Rows:
        return self.remember(
            "training",
            split_key(recipe),
            lambda: training_rows(self.dataset(recipe), self.split(recipe).train),
        )

    def resampled(self, recipe: Recipe) -> Resampled:
        """The training rows after the method. Its positions are into ``split(recipe).train``."""
        return self.remember(
            "resampled",
            sample_key(recipe),
            lambda: recipe.make_sampler().resample(self.training(recipe)),
        )

    def change(self, recipe: Recipe, whole_table: bool = False) -> Change:
        """What the method does to the training rows, or to all, which leaves none to test on."""
        dataset = self.dataset(recipe)
        if not whole_table:
            return Change(dataset, self.split(recipe).train, self.resampled(recipe))
        rows = np.arange(len(dataset.y))
        return Change(dataset, rows, recipe.make_sampler().resample(training_rows(dataset, rows)))

    def model(self, recipe: Recipe) -> Model:
        return self.remember(
            "model", fit_key(recipe), lambda: train(recipe.make_model(), self.resampled(recipe))
        )

    def scored(self, recipe: Recipe, on_training: bool = False) -> Scored:
        """Scores of the test rows, or of the real training rows to show overfitting."""

        def compute() -> Scored:
            split = self.split(recipe)
            rows = split.train if on_training else split.test
            return score(self.model(recipe), self.dataset(recipe), rows)

        return self.remember("scored", (fit_key(recipe), on_training), compute)

    def method_notes(self, recipe: Recipe) -> list[str]:
        """What the method had to say, and any method inside the model."""
        return [*self.resampled(recipe).notes, *self.scored(recipe).notes]

    def experiment(self, recipe: Recipe, on_training: bool = False) -> Experiment:
        def side(which: Recipe) -> tuple[Scored, float]:
            rule = which.decision
            threshold = rule.threshold if rule.rule == "fixed" else self.decision(which).threshold
            return self.scored(which, on_training), threshold

        (baseline, its_threshold), (method, threshold) = self.together(
            [partial(side, recipe.baseline), partial(side, recipe)]
        )
        return Experiment(recipe, baseline, method, its_threshold, threshold)

    def out_of_fold(self, recipe: Recipe) -> Scored:
        """Each training row scored by a model that was resampled and fitted without it."""
        dataset = self.dataset(recipe)

        def fold_scores(fold: Split) -> Scored:
            rows = training_rows(dataset, fold.train, whole=len(self.split(recipe).train))
            sample = recipe.make_sampler().resample(rows)
            return score(train(recipe.make_model(), sample), dataset, fold.test)

        def compute() -> Scored:
            try:
                rows = self.split(recipe).train
                folds = self.splitter(recipe).folds(rows, folds_for(len(rows)), recipe.seed)
                return pooled(self.together([partial(fold_scores, fold) for fold in folds]))
            except RarelabError as error:
                raise RarelabError(
                    "A threshold and probabilities are learnt on folds of the training rows, "
                    f"and that failed. {error}"
                ) from error

        return self.remember("out of fold", fit_key(recipe), compute)

    def decision(self, recipe: Recipe) -> Decision:
        def compute() -> Decision:
            test, out_of_fold = self.together(
                [partial(self.scored, recipe), partial(self.out_of_fold, recipe)]
            )
            return Decision(recipe.decision, out_of_fold, test)

        return self.remember("decision", (fit_key(recipe), recipe.decision), compute)


def split_key(recipe: Recipe) -> Hashable:
    return recipe.columns, recipe.split, recipe.seed


def sample_key(recipe: Recipe) -> Hashable:
    return split_key(recipe), recipe.method


def fit_key(recipe: Recipe) -> Hashable:
    return sample_key(recipe), recipe.model
