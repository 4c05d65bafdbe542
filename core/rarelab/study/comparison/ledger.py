"""Every fit made on one table and split. It outlasts any one plan, so nothing is fitted twice."""

from collections import defaultdict
from collections.abc import Hashable
from typing import Any

import numpy as np

from rarelab.arrays import Bools, Floats
from rarelab.data.dataset import Dataset
from rarelab.metrics import Sweep, ThresholdRule
from rarelab.study.comparison.folds import Fold, Part, draw_folds
from rarelab.study.comparison.measures import Measure, tuned_figure
from rarelab.study.comparison.plan import Entry
from rarelab.study.comparison.work import Fit, FitKey, Outcome
from rarelab.study.splits import Splitter


class Ledger:
    """One thread may add to it while others read: entries are only ever set, and whole."""

    def __init__(self, dataset: Dataset, splitter: Splitter, seed: int) -> None:
        self.dataset, self.splitter, self._seed = dataset, splitter, seed
        self.outcomes: dict[tuple[Entry, Part], Outcome] = {}
        self.fits: dict[Part, dict[FitKey, Fit]] = defaultdict(dict)
        self._draws: dict[tuple[int, int], list[Fold]] = {}
        self._models: dict[Any, int] = {}
        self._figures: dict[Hashable, Any] = {}

    def draws(self, folds: int, repeats: int) -> list[list[Fold]]:
        """The folds of each repeat. More repeats add to those already drawn."""
        keys = [(folds, repeat) for repeat in range(1 if self.splitter.by_time else repeats)]
        for key in keys:
            if key not in self._draws:
                drawn = draw_folds(self.splitter, len(self.dataset.y), folds, self._seed, key[1])
                self._draws.setdefault(key, drawn)
        return [self._draws[key] for key in keys]

    def model_number(self, entry: Entry) -> int:
        return self._models.setdefault(entry.model, len(self._models))

    def fit(self, entry: Entry, part: Part) -> Fit:
        key = self.outcomes[entry, part].key
        assert key is not None, "a failed fit has no figures"
        return self.fits[part][key]

    def pooled(self, entry: Entry, parts: list[Part]) -> tuple[Bools, Floats]:
        """The labels and scores of these parts' test rows."""
        rows = np.concatenate([part.split.test for part in parts])
        scores = np.concatenate([self.fit(entry, part).scores for part in parts])
        return self.dataset.is_positive[rows], scores

    def figures(self, entry: Entry, fold: Fold, prevalence: float | None) -> dict[str, float]:
        """The metrics that need no tuning, and the counts at a score of 0.5."""
        key = self.fit(entry, fold), prevalence
        if key not in self._figures:
            sweep = Sweep(*self.pooled(entry, [fold]), prevalence)
            at_half = sweep.at(0.5)
            self._figures[key] = {
                "average_precision": sweep.average_precision,
                "roc_auc": sweep.roc_auc,
                **self.fit(entry, fold).macro,
                "tp": at_half.tp,
                "fp": at_half.fp,
            }
        return dict(self._figures[key])

    def found_among(self, entry: Entry, fold: Fold, flagged: float) -> float:
        """The positives among this many of the top-scored test rows."""
        key = self.fit(entry, fold), "found", flagged
        if key not in self._figures:
            self._figures[key] = Sweep(*self.pooled(entry, [fold])).flagging(flagged).tp
        return float(self._figures[key])

    def tuned(self, entry: Entry, fold: Fold, measure: Measure, rule: ThresholdRule) -> float:
        key = entry, fold, measure, rule
        if key not in self._figures:
            inner, test = self.pooled(entry, fold.inner), self.pooled(entry, [fold])
            self._figures[key] = tuned_figure(measure, rule, inner, test)
        return float(self._figures[key])
