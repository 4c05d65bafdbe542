"""How long a step will take on a whole table, from timing it on ever larger parts."""

import math
import time
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np

from rarelab.arrays import Ints
from rarelab.samplers import Resampled, Rows, Sampler
from rarelab.study.fitting import training_rows
from rarelab.study.lab import Lab, split_key
from rarelab.study.recipe import Recipe
from rarelab.study.threads import one_core

_FIRST_ROWS = 500
_STEP = 3
_FEWEST_OF_A_CLASS = 12
_SHARE_OF_THE_JOB = 0.01
_SHORTEST, _LONGEST = 0.03, 1.0
"""Seconds. A part grows until it takes its share of the job, within these bounds."""
_GROWS = 1.2


class Pace(NamedTuple):
    """The processor seconds of one step on two numbers of rows, the second being the larger."""

    rows: tuple[int, int]
    seconds: tuple[float, float]

    def at(self, rows: float) -> float:
        (few, many), (short, long) = self.rows, self.seconds
        if long * few > short * many > 0 and many > few:
            power = min(2.0, math.log(long / short) / math.log(many / few))
            return float(long * (rows / many) ** power)
        # A fixed cost and one for each row. Noise must not be able to flatten the line.
        growing = float(np.clip((long - short) * many / max(1, many - few), long / 5, long))
        return long + growing * (rows / many - 1)


IDLE = Pace((0, 1), (0.0, 0.0))


class Cost(NamedTuple):
    seconds: float
    """On one core."""
    memory: float
    """Bytes at the peak."""


class Rehearsal:
    """Times methods and models on the given rows. What it learns is kept in the lab."""

    def __init__(self, lab: Lab, recipe: Recipe, train: Ints) -> None:
        self._dataset, self._train = lab.dataset(recipe), train
        self._known: dict[Hashable, Any] = lab.remember("rehearsal", split_key(recipe), dict)

    def resampling(self, key: Hashable, sampler: Sampler, rows: int) -> Cost:
        pace, growth, width = self._method(key, sampler)
        return Cost(pace.at(rows), 1.5 * width * rows * (1 + growth))

    def fitting(
        self, key: Hashable, sampler: Sampler, model_key: Hashable, model: Any, rows: int
    ) -> Cost:
        """A fit after the method, and the scoring of a quarter as many rows."""
        _, growth, _ = self._method(key, sampler)
        # Trees grow deeper on an over-sampled class. Which method made it hardly matters.
        is_grown = growth > _GROWS

        def prepare(size: int) -> tuple[int, Callable[[], object]]:
            # A dozen rare rows, however often blended, would be far easier than the real ones.
            real = (
                self.rows(size / growth, size // (6 * len(self._dataset.classes)))
                if is_grown
                else self.rows(size)
            )
            given: Rows | Resampled = sampler.resample(real) if is_grown else real
            X, codes = given.X, given.y.cat.codes.to_numpy()
            return len(X), lambda: model.fit(X, codes).predict_proba(real.X[::4])

        def measure() -> tuple[Pace, int]:
            return self.pace(prepare, rows * growth), getattr(model, "width_", 1)

        # The slower pace will do for a baseline that has none yet, and saves a rehearsal.
        own, slower = ("model", model_key, is_grown), ("model", model_key, True)
        if slower in self._known:
            self._known.setdefault(own, self._known[slower])
        pace, width = self.once(own, measure, (IDLE, 0))
        return Cost(pace.at(rows * growth), 2 * 8 * width * rows * growth)

    def pace(self, prepare: Callable[[int], tuple[int, Callable[[], object]]], rows: float) -> Pace:
        """``prepare`` takes about how many rows to use, and gives their number and the work."""

        def timed(size: int) -> tuple[int, float]:
            used, work = prepare(size)
            start = time.thread_time()
            work()
            return used, time.thread_time() - start

        size = min(_FIRST_ROWS, len(self._train) // _STEP)
        timed(0)  # Pays for the imports.
        smaller = timed(size)
        while True:
            size *= _STEP
            larger = timed(size)
            pace = Pace(*zip(smaller, larger, strict=True))  # type: ignore[arg-type]
            enough = np.clip(_SHARE_OF_THE_JOB * pace.at(rows), _SHORTEST, _LONGEST)
            if larger[1] >= enough or size * _STEP**2 > max(rows, len(self._train)):
                return pace
            smaller = larger

    def once(self, key: Hashable, measure: Callable[[], Any], failed: Any) -> Any:
        """A step that fails takes no time, and gives its reason when it is really run."""
        if key not in self._known:
            try:
                with one_core():
                    self._known[key] = measure()
            except Exception:
                self._known[key] = failed
        return self._known[key]

    def positions(self, size: float, fewest: int = 0) -> Ints:
        """About this many of the rows, with the classes in proportion but none left out."""
        rng, codes, chosen = np.random.default_rng(0), self._dataset.codes[self._train], []
        for code in range(len(self._dataset.classes)):
            members = self._train[codes == code]
            wanted = max(_FEWEST_OF_A_CLASS, fewest, round(len(members) * size / len(codes)))
            chosen.append(rng.choice(members, min(wanted, len(members)), replace=False))
        return np.sort(np.concatenate(chosen))

    def rows(self, size: float, fewest: int = 0) -> Rows:
        return training_rows(self._dataset, self.positions(size, fewest), whole=len(self._train))

    def _method(self, key: Hashable, sampler: Sampler) -> tuple[Pace, float, float]:
        """Its pace, the rows that come out for each that goes in, and the bytes of one."""
        last: list[float] = []

        def prepare(size: int) -> tuple[int, Callable[[], object]]:
            rows = self.rows(size)

            def work() -> None:
                grown = len(sampler.resample(rows).y) / len(rows)
                last[:] = grown, rows.X.memory_usage(index=False).sum() / len(rows)

            return len(rows), work

        known: tuple[Pace, float, float] = self.once(
            ("method", key), lambda: (self.pace(prepare, len(self._train)), *last), (IDLE, 0, 0)
        )
        return known
