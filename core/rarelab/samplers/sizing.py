"""How many rows each class gains or keeps, and the two kinds of sampler that are sized so."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.errors import RarelabError
from rarelab.params import Param, declare
from rarelab.samplers.base import NewRows, Plan, Sampler
from rarelab.samplers.rows import Rows
from rarelab.samplers.targets import TARGETS, Targets, class_targets, parse_targets

MOST_ROWS = 10_000_000
SIZES = ("ratio", "perc_over", "targets")
"""The ways to size a resampling, which exclude each other."""

RATIO = Param(
    "Imbalance ratio",
    "Rows of the largest class per row of the smallest, afterwards. 1, the default, is balance.",
    float,
    low=1,
    slider=(1, 50, 0.5),
)
PERC_OVER = Param(
    "New rows (% of the rare class)",
    "The other way to size it: 300 makes 3 new rows from each rare row.",
    float,
    low=0,
    slider=(0, 5000, 50),
)


@dataclass(eq=False, repr=False, kw_only=True)
class OverSampler(Sampler):
    """Adds rows to the smaller classes. A subclass fills in ``_make``."""

    ratio: float | None = declare(None, RATIO)
    perc_over: float | None = declare(None, PERC_OVER)
    targets: Targets | None = declare(None, TARGETS)  # noqa: RUF009 (it is a field)

    def check(self) -> None:
        super().check()
        _check_sizes(self, "over-sampling")

    def _oversamples(self) -> bool:
        return True

    def _plan(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        wanted = self._wanted(rows)
        if not wanted:
            cause = _already_met(self.ratio, self.targets)
            if self.perc_over is not None:
                cause = f"perc_over {self.perc_over:g} comes to no rows of a smaller class"
            plan.notes.append(f"No rows were added, because {cause}.")
        elif len(rows) + sum(wanted.values()) > MOST_ROWS:
            way = next(iter(_given_sizes(self)), "ratio")
            raise RarelabError(
                f"The result would have over {MOST_ROWS:,} rows, which is the limit. "
                + ("Raise ratio." if way == "ratio" else f"Lower {way}.")
            )
        for label, number in wanted.items():
            plan.new.append(self._make(rows, label, number, rng, plan.notes))

    def _wanted(self, rows: Rows) -> dict[int, int]:
        """The number of new rows for each class that gets any."""
        sizes = {int(label): int(rows.counts[label]) for label in np.flatnonzero(rows.active)}
        largest = max(sizes.values())
        if self.targets is not None:
            targets = class_targets(self.targets, rows)
            wanted = {label: target - sizes[label] for label, target in targets.items()}
        elif self.perc_over is None:
            target = _half_up(largest / _as_typed(self.ratio or 1))
            wanted = {label: target - size for label, size in sizes.items()}
        else:
            share = _as_typed(self.perc_over) / 100
            # Among equals the rare class still grows, so that perc_over works on any table.
            smaller = [label for label in sizes if sizes[label] < largest] or [rows.rare]
            wanted = {label: _half_up(sizes[label] * share) for label in smaller}
        return {label: number for label, number in wanted.items() if number > 0}

    def _make(
        self, rows: Rows, label: int, number: int, rng: np.random.Generator, notes: list[str]
    ) -> NewRows:
        raise NotImplementedError


@dataclass(eq=False, repr=False, kw_only=True)
class UnderSampler(Sampler):
    """Cuts the larger classes to a size. A subclass fills in ``_cut``."""

    ratio: float | None = declare(None, RATIO)
    targets: Targets | None = declare(None, TARGETS)  # noqa: RUF009 (it is a field)

    def check(self) -> None:
        super().check()
        _check_sizes(self, "under-sampling")

    def _plan(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        if self.targets is None:
            size = _half_up(int(rows.counts[rows.rare]) * _as_typed(self.ratio or 1))
            sizes = dict.fromkeys(np.flatnonzero(rows.active).tolist(), size)
        else:
            sizes = class_targets(self.targets, rows)
            if sizes.pop(rows.rare, math.inf) < rows.counts[rows.rare] and rows.share == 1:
                plan.notes.append(f"Class {rows.name(rows.rare)} is the rarest, and is never cut.")
        sizes = {label: size for label, size in sizes.items() if size < int(rows.counts[label])}
        if not sizes:
            cause = _already_met(self.ratio, self.targets)
            plan.notes.append(f"No rows were removed, because {cause}.")
            return
        for label in sizes:
            plan.keep[rows.members(label)] = False
        self._cut(rows, sizes, plan, rng)

    def _cut(self, rows: Rows, sizes: dict[int, int], plan: Plan, rng: np.random.Generator) -> None:
        """Put back this many rows of each of these classes, all of which start as removed."""
        raise NotImplementedError


def _given_sizes(sampler: Sampler) -> list[str]:
    return [name for name in SIZES if getattr(sampler, name, None) is not None]


def _check_sizes(sampler: OverSampler | UnderSampler, what: str) -> None:
    if len(given := _given_sizes(sampler)) > 1:
        raise RarelabError(f"{given[0]} and {given[1]} both size the {what}. Give only one.")
    if sampler.targets is not None:
        parse_targets(sampler.targets)


def evenly(number: int, seeds: int, rng: np.random.Generator) -> Ints:
    """Share ``number`` rows equally among ``seeds``, the remainder going to a random few."""
    shares = np.full(seeds, number // seeds)
    shares[rng.choice(seeds, number % seeds, replace=False)] += 1
    return shares


def in_proportion(number: int, weights: Floats, rng: np.random.Generator) -> Ints:
    """Share out exactly ``number`` rows by largest remainders, ties drawn at random."""
    exact = number * weights / weights.sum()
    shares: Ints = np.floor(exact).astype(np.intp)
    order = np.lexsort((rng.random(len(weights)), shares - exact))
    shares[order[: number - shares.sum()]] += 1
    return shares


def _as_typed(number: float) -> Fraction:
    """The decimal that the user meant, so that 1.15 × 10 is a half and rounds up."""
    return Fraction(str(number))


def _half_up(number: Fraction) -> int:
    return math.floor(number + Fraction(1, 2))


def _already_met(ratio: float | None, targets: Targets | None) -> str:
    if targets is not None:
        return "the classes already meet their targets"
    if ratio is None or ratio == 1:
        return "the classes are already balanced"
    return f"the imbalance ratio is already {ratio:g} or less"
