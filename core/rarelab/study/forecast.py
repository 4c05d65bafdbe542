"""What a choice will cost in time and memory, said before the work starts."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
import psutil

from rarelab.errors import RarelabError
from rarelab.study.decision import folds_for
from rarelab.study.lab import Lab, fit_key, sample_key
from rarelab.study.recipe import Recipe
from rarelab.study.rehearsal import Cost, Rehearsal
from rarelab.study.threads import CORES
from rarelab.wording import count

LONG_SECONDS = 90
_NOTICEABLE_SECONDS = 3
_SMALL_ROWS, _SMALL_CELLS = 20_000, 400_000
"""Within both, a rehearsal would take a good part of the time that it is meant to foretell."""


@dataclass(frozen=True)
class Forecast:
    seconds: float = 0
    """On idle cores, and only roughly."""
    memory: float = 0
    """Bytes, on top of those in use."""

    @classmethod
    def of(cls, costs: Iterable[Cost]) -> Self:
        """Steps that run side by side, as many at once as there are cores."""
        steps = list(costs)
        busy = max(1, min(CORES, len(steps)))
        largest = sorted((step.memory for step in steps), reverse=True)[:busy]
        return cls(sum(step.seconds for step in steps) / busy, sum(largest))

    @property
    def is_long(self) -> bool:
        return self.seconds > LONG_SECONDS

    @property
    def is_noticeable(self) -> bool:
        return self.seconds > _NOTICEABLE_SECONDS

    def progress(self, subject: str, spent: int) -> str:
        outlook = duration(self.seconds) if spent < self.seconds else "longer than was expected"
        return f"{subject} takes {outlook}: {spent} s so far"

    def check_memory(self) -> None:
        if self.memory and self.memory > (free := free_memory()):
            raise RarelabError(
                f"These settings need about {self.memory / 1e9:,.1f} GB of memory on this table, "
                f"and {free / 1e9:,.1f} GB is free. Raise the imbalance ratio, under-sample, or "
                "leave columns out."
            )


def is_large(lab: Lab, recipe: Recipe) -> bool:
    inputs = lab.dataset(recipe).X
    return len(inputs) > _SMALL_ROWS or inputs.size > _SMALL_CELLS


def sample_forecast(lab: Lab, recipe: Recipe, whole_table: bool = False) -> Forecast:
    """For the method alone."""
    if not is_large(lab, recipe) or (lab.has("resampled", sample_key(recipe)) and not whole_table):
        return Forecast()
    rows = np.arange(len(lab.dataset(recipe).y)) if whole_table else lab.split(recipe).train
    rehearsal = Rehearsal(lab, recipe, rows)
    return Forecast(*rehearsal.resampling(recipe.method, recipe.make_sampler(), len(rows)))


def forecast(lab: Lab, *recipes: Recipe, probabilities: bool = False) -> Forecast:
    """For all that the lab has yet to do to judge these recipes at their thresholds.

    With ``probabilities``, the first is also calibrated.
    """
    costs = []
    for recipe in dict.fromkeys(recipe for recipe in recipes if is_large(lab, recipe)):
        train, sizes = lab.split(recipe).train, []
        if not lab.has("scored", (fit_key(recipe), False)):
            sizes.append(len(train))
        has_folds = recipe.decision.rule != "fixed" or (probabilities and recipe == recipes[0])
        if has_folds and not lab.has("out of fold", fit_key(recipe)):
            folds = folds_for(len(train))
            sizes += [len(train) * (folds - 1) // folds] * folds
        rehearsal, sampler = Rehearsal(lab, recipe, train), recipe.make_sampler()
        for rows in sizes:
            fit = rehearsal.fitting(recipe.method, sampler, recipe.model, recipe.make_model(), rows)
            if rows < len(train) or not lab.has("resampled", sample_key(recipe)):
                sample = rehearsal.resampling(recipe.method, sampler, rows)
                fit = Cost(fit.seconds + sample.seconds, fit.memory + sample.memory)
            costs.append(fit)
    return Forecast.of(costs)


def free_memory() -> float:
    """The bytes that can still be had: of the machine's, or of a container's if it has fewer."""
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # No container, or one whose limit reads "max".
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        free = min(free, limit - psutil.Process().memory_info().rss)
    return float(free)


def duration(seconds: float) -> str:
    """``about 40 seconds``, no more exactly than an estimate deserves."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < 88:
        return f"about {5 * round(seconds / 5)} seconds"
    if seconds < 88 * 60:
        return f"about {count(max(2, seconds / 60), 'minute')}"
    return f"about {count(max(2, seconds / 3600), 'hour')}"
