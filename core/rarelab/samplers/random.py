"""Samplers that draw rows at random, and need no distance."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarelab.arrays import Ints
from rarelab.neighbors.distance import blocks
from rarelab.params import Param, declare
from rarelab.samplers.base import NewRows, Plan
from rarelab.samplers.method import Family, offered
from rarelab.samplers.result import Removal
from rarelab.samplers.rows import Rows
from rarelab.samplers.sizing import OverSampler, UnderSampler, evenly
from rarelab.wording import count

SHRINKAGE = Param(
    "Spread",
    "The width of the noise, as a multiple of Silverman's rule. 0 makes plain copies.",
    float,
    low=0,
    high=100,
    slider=(0, 3, 0.1),
)


@offered(
    "random-under",
    "Random under-sampling",
    Family.UNDER,
    "Keeps a random few of the common rows. Fast, and a good start on large tables.",
    peer="RandomUnderSampler(sampling_strategy=1/ratio)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class RandomUnderSampler(UnderSampler):
    """Draws rows of the larger classes without replacement."""

    def _cut(self, rows: Rows, sizes: dict[int, int], plan: Plan, rng: np.random.Generator) -> None:
        for label, size in sizes.items():
            plan.keep[rng.choice(rows.members(label), size, replace=False, shuffle=False)] = True
        plan.explain = partial(_not_drawn, rows.counts, rows.classes, sizes)


def _not_drawn(counts: Ints, classes: Ints, sizes: dict[int, int], position: int) -> Removal:
    size, total = sizes[classes[position]], count(counts[classes[position]], "row")
    return Removal(f"It was not among the {size:,} drawn at random from the {total} of its class.")


@offered(
    "random-over",
    "Random over-sampling",
    Family.OVER,
    "Repeats the rare rows. Invents nothing, but a flexible model may memorise them.",
    peer="RandomOverSampler(sampling_strategy=1/ratio)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class RandomOverSampler(OverSampler):
    """Adds copies of the smaller classes' rows, using each row equally often."""

    def _make(
        self, rows: Rows, label: int, number: int, rng: np.random.Generator, notes: list[str]
    ) -> NewRows:
        members = rows.members(label)
        return NewRows(np.repeat(members, evenly(number, len(members), rng)))


@offered(
    "rose",
    "Smoothed bootstrap (ROSE)",
    Family.OVER,
    "Repeats the rare rows with a little noise. Helps when plain copies get memorised.",
    peer="RandomOverSampler(sampling_strategy=1/ratio, shrinkage=shrinkage)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class ROSE(RandomOverSampler):
    """Adds copies with normal noise on their numbers. Categories and booleans stay as they are."""

    shrinkage: float = declare(1.0, SHRINKAGE)

    def _make(
        self, rows: Rows, label: int, number: int, rng: np.random.Generator, notes: list[str]
    ) -> NewRows:
        copies = super()._make(rows, label, number, rng, notes)
        numbers, codes, *_ = rows.table.encoded
        own = numbers[rows.members(label)].astype(float)
        own[:, np.isnan(own).all(axis=0)] = 0
        columns = own.shape[1]
        silverman = (4 / ((columns + 2) * len(own))) ** (1 / (columns + 4))
        spread = self.shrinkage * silverman * np.nanstd(own, axis=0) * ~rows.values.two_valued
        if not spread.any():
            if self.shrinkage:
                notes.append(
                    f"The new rows of class {rows.name(label)} are plain copies, because it has "
                    "no varying numbers to add noise to."
                )
            return copies

        def write(new_numbers: NDArray[Any], new_codes: Ints) -> None:
            new_codes[:] = codes[copies.source]
            for block in blocks(number, columns):
                source = copies.source[block]
                new = _normal_noise(len(source), columns, rng) * spread
                new += numbers.take(source, axis=0)
                rows.values.confine(new)
                rows.values.conform(new)
                new_numbers[block] = new

        return NewRows(copies.source, write)


def _normal_noise(rows: int, columns: int, rng: np.random.Generator) -> NDArray[np.float32]:
    """By Box and Muller's method, which runs on whole vectors in half the time of NumPy's own."""
    radius, angle = rng.random((2, (rows + 1) // 2, columns), dtype=np.float32)
    radius = np.sqrt(-2 * np.log(1 - radius))
    angle *= 2 * np.pi
    return np.concatenate([radius * np.cos(angle), radius * np.sin(angle)])[:rows]
