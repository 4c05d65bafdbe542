"""A comparison as far as it has got: its rows, their verdicts and the recommendation."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from rarelab.arrays import Floats
from rarelab.data.dataset import Dataset
from rarelab.errors import RarelabError
from rarelab.metrics import ConfusionMatrix, Interval, Judgement, Sweep
from rarelab.metrics.shares import NO_INTERVAL
from rarelab.study.comparison import advice
from rarelab.study.comparison.measures import Measure, digits_for, signed
from rarelab.study.comparison.plan import BEST_COLUMN, ComparisonPlan, Entry, sweep_entries
from rarelab.study.recipe import Recipe
from rarelab.wording import figure


@dataclass(frozen=True, eq=False)
class Row:
    """One method with one model. It has figures only once every fold is in."""

    entry: Entry
    title: str
    """Plain text that sets it apart from the other rows. It may hold a column's name."""
    verdict: str
    """baseline, better, worse or unclear; failed; or pending, while folds are missing."""
    failure: str | None = None
    notes: tuple[str, ...] = ()
    per_fold: Mapping[str, Floats] = field(default_factory=dict)
    """By metric: the plan's, and all those that need no tuning."""
    value: float = math.nan
    """The mean of the plan's metric."""
    band: Interval = NO_INTERVAL
    """That mean's corrected 95% interval. Bands that overlap can still differ fold by fold."""
    judgement: Judgement | None = None
    """Against the baseline with the same model or, for a reference, with the first."""
    at_half: ConfusionMatrix | None = None
    """At a score of 0.5, over one pass through the table. It gets no verdict."""
    matched_found: float = math.nan
    """What the baseline finds when it flags as many rows as ``at_half`` does."""
    column: str | None = None
    """The column that the single-column reference chose most often."""
    pooled: Callable[[], Sweep] | None = None
    """The test rows of every fold together, for curves."""

    @property
    def is_finished(self) -> bool:
        return bool(self.per_fold)

    @property
    def can_open(self) -> bool:
        """Whether a recipe describes it."""
        return self.entry.model != BEST_COLUMN

    def mean(self, metric: str) -> float:
        return float(np.mean(self.per_fold[metric])) if metric in self.per_fold else math.nan


@dataclass(frozen=True, eq=False)
class Comparison:
    recipe: Recipe
    plan: ComparisonPlan
    dataset: Dataset
    rows: tuple[Row, ...]
    """In the plan's order, so the first is the first model's baseline."""
    folds: int
    """In all, over every repeat."""
    design: str
    """How the folds were made, as a sentence."""
    notes: tuple[str, ...]

    @property
    def measure(self) -> Measure:
        return self.plan.measure

    @property
    def baseline(self) -> Row:
        return self.rows[0]

    @property
    def is_finished(self) -> bool:
        return all(row.verdict != "pending" for row in self.rows)

    @cached_property
    def leaderboard(self) -> list[Row]:
        """Best first, and then the rows that have no figures."""
        sign = -1 if self.measure.higher_is_better else 1
        finished = [row for row in self.rows if row.is_finished]
        finished.sort(key=lambda row: sign * row.value)
        return finished + [row for row in self.rows if not row.is_finished]

    @cached_property
    def sweep_rows(self) -> list[Row]:
        """In the order of ``plan.sweep.points``."""
        by_entry = {row.entry: row for row in self.rows}
        return [by_entry[entry] for entry in sweep_entries(self.plan, self.recipe)]

    @property
    def recommended(self) -> Row | None:
        """The best of the baselines and of the methods that are shown to beat theirs."""
        earned = (
            row
            for row in self.leaderboard
            if row.verdict in ("baseline", "better") and not row.entry.is_reference
        )
        return next(earned, None) if self.is_finished else None

    @property
    def headline(self) -> str:
        """The answer, in one sentence."""
        return advice.headline(self)

    @property
    def recommendation(self) -> str:
        """What to use and why, as a paragraph of plain text."""
        return advice.recommendation(self)

    def baseline_of(self, row: Row) -> Row:
        own = (r for r in self.rows if r.entry.is_baseline and r.entry.model == row.entry.model)
        return next(own, self.baseline)

    def recipe_of(self, row: Row) -> Recipe:
        """The row as a recipe, under the threshold rule that it was judged by, if any."""
        if not row.can_open:
            raise RarelabError("The best single column is a reference, and has no recipe.")
        decision = self.measure.decision(self.recipe.decision)
        return replace(
            self.recipe, method=row.entry.method, model=row.entry.model, decision=decision
        )

    @property
    def digits(self) -> int:
        return digits_for(self.baseline.value)

    def figure(self, value: float) -> str:
        """A figure of the plan's metric, to the decimals that suit it."""
        return figure(value, self.digits)

    def change(self, row: Row) -> str:
        """``+0.012 (−0.004 to +0.028)``, or nothing for a row that was not judged."""
        if row.judgement is None:
            return ""
        mean, low, high = (
            signed(value, self.digits)
            for value in (row.judgement.difference.mean, *row.judgement.interval)
        )
        return f"{mean} ({low} to {high})"
