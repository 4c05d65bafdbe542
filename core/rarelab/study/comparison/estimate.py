"""How long a study will take, from a rehearsal on a few thousand rows."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import numpy as np

from rarelab.samplers import Rows
from rarelab.samplers.base import NeighbourSampler
from rarelab.samplers.chain import Chain
from rarelab.study.comparison.folds import Part
from rarelab.study.comparison.plan import Entry
from rarelab.study.comparison.study import Study
from rarelab.study.comparison.work import make_sampler, one_core
from rarelab.study.fitting import training_rows
from rarelab.study.lab import split_key
from rarelab.study.threads import CORES
from rarelab.wording import count

T = TypeVar("T")

_ROWS = 4500
_CELLS = 150_000
_FEWEST_OF_A_CLASS = 12
_SEARCH_GROWTH = 1.5
"""A search by tree grows about as the rows do, and a scan as their square."""


def estimate_seconds(study: Study, workers: int | None = None) -> float:
    """The time that the remaining fits need on idle cores. Expect it to be within a factor of 2."""
    remaining = study.remaining()
    if not remaining:
        return 0.0
    rehearsal = _Rehearsal(study, next(iter(remaining.values()))[0])
    with one_core():
        seconds = sum(
            rehearsal.seconds(entry, len(part.split.train))
            for entry, parts in remaining.items()
            for part in parts
        )
    return seconds / min(workers or CORES, CORES, max(map(len, remaining.values())))


def duration(seconds: float) -> str:
    """``about 40 seconds``, no more exactly than an estimate deserves."""
    if seconds < 7.5:
        return "a few seconds"
    if seconds < 88:
        return f"about {5 * round(seconds / 5)} seconds"
    if seconds < 88 * 60:
        return f"about {count(max(2, seconds / 60), 'minute')}"
    return f"about {count(max(2, seconds / 3600), 'hour')}"


class _Rehearsal:
    def __init__(self, study: Study, part: Part) -> None:
        self._study, self._train = study, part.split.train
        self._size = min(len(self._train), _ROWS, max(300, _CELLS // study.dataset.X.shape[1]))
        self._timings: dict[Hashable, tuple[float, float]] = study.lab.remember(
            "rehearsal", split_key(study.recipe), dict
        )

    def seconds(self, entry: Entry, rows: int) -> float:
        resampling, growth = self._timed("method", entry.method, lambda: self._resample(entry))
        fixed, per_row = self._timed("model", entry.model, lambda: self._fit(entry))
        searches = isinstance(make_sampler(entry.method, 0), NeighbourSampler | Chain)
        scale = (rows / self._size) ** (_SEARCH_GROWTH if searches else 1)
        return float(resampling * scale + fixed + per_row * rows * growth)

    def _timed(
        self, kind: str, choice: Any, measure: Callable[[], tuple[float, float]]
    ) -> tuple[float, float]:
        key = kind, choice, self._size
        if key not in self._timings:
            try:
                self._timings[key] = measure()
            except Exception:
                # The study gives the reason in the row, and spends no time on it.
                self._timings[key] = 0.0, 0.0
        return self._timings[key]

    def _resample(self, entry: Entry) -> tuple[float, float]:
        """The seconds, and the rows that come out for each that goes in."""
        rows = self._rows(self._size)
        seconds, sample = _clocked(lambda: make_sampler(entry.method, 0).resample(rows))
        return seconds, len(sample.y) / len(rows)

    def _fit(self, entry: Entry) -> tuple[float, float]:
        """The seconds that any fit takes, and those that each row adds."""

        def fit(size: int) -> float:
            rows, model = self._rows(size), self._study.make_model(entry, 0)
            return _clocked(lambda: model.fit(rows.X, rows.y.cat.codes.to_numpy()))[0]

        fit(0)  # Pays for the imports.
        third = self._size // 3
        small, large = fit(third), fit(self._size)
        # The two timings are close, so noise must not be able to flatten the line.
        growing = float(np.clip((large - small) * 1.5, large / 5, large))
        return large - growing, growing / self._size

    def _rows(self, size: int) -> Rows:
        """About this many training rows, with the classes in proportion but none left out."""
        dataset, rng, chosen = self._study.dataset, np.random.default_rng(0), []
        for code in range(len(dataset.classes)):
            members = rng.permutation(self._train[dataset.codes[self._train] == code])
            share = round(len(members) * size / len(self._train))
            chosen.append(members[: max(_FEWEST_OF_A_CLASS, share)])
        return training_rows(dataset, np.sort(np.concatenate(chosen)))


def _clocked(work: Callable[[], T]) -> tuple[float, T]:
    start = time.thread_time()
    result = work()
    return time.thread_time() - start, result
