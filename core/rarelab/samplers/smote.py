"""SMOTE, and the frame that its variants fill in."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarelab.arrays import Floats, Ints
from rarelab.errors import RarelabError
from rarelab.params import Param, declare
from rarelab.samplers.base import NEIGHBOURS, NeighbourSampler, NewRows, fewer_neighbours
from rarelab.samplers.method import Family, offered
from rarelab.samplers.rows import Rows
from rarelab.samplers.sizing import OverSampler, evenly
from rarelab.samplers.synthesis import Parents, draw_gaps, interpolate, vote
from rarelab.wording import count

GAP = Param(
    "Gap",
    "Segment puts a new row on the line between its parents; box, anywhere in the box they span.",
    str,
    choices=("segment", "box"),
    advanced=True,
)


class Seeds(NamedTuple):
    """The rows that new ones start from, with an entry or a line for each."""

    rows: Ints
    shares: Ints
    """How many new rows it makes."""
    neighbours: Ints
    reach: Floats | None = None
    """For each neighbour, what the gap towards it is multiplied by."""


@dataclass(frozen=True)
class Order:
    """New rows wanted for one class."""

    rows: Rows
    label: int
    number: int
    k: int
    rng: np.random.Generator
    notes: list[str]

    @property
    def members(self) -> Ints:
        return self.rows.members(self.label)


@offered(
    "smote",
    "SMOTE",
    Family.OVER,
    "Makes new rare rows between neighbouring ones. Helps when the rare class forms regions.",
    peer="SMOTE(sampling_strategy=1/ratio, k_neighbors=k), SMOTENC or SMOTEN",
)
@dataclass(eq=False, repr=False, kw_only=True)
class SMOTE(NeighbourSampler, OverSampler):
    """Makes rows between a rare row and a random one of its ``k`` nearest in its class."""

    k: int = declare(5, NEIGHBOURS)
    gap: str = declare("segment", GAP)

    def _seeds(self, order: Order) -> Seeds:
        """Choose where new rows start. This is all that the variants change."""
        shares = evenly(order.number, len(order.members), order.rng)
        return Seeds(order.members, shares, self._own_neighbours(order))

    def _own_neighbours(self, order: Order) -> Ints:
        """Each row's nearest within its class."""
        space, members = self._space(order.rows), order.members
        return order.rows.remember(
            ("own class", space, order.label, order.k),
            lambda: space.nearest(members, order.k, members).positions,
        )

    def _make(
        self, rows: Rows, label: int, number: int, rng: np.random.Generator, notes: list[str]
    ) -> NewRows:
        size = int(rows.counts[label])
        if size < 2:
            raise RarelabError(
                f"Class {rows.name(label)} has only 1 row, and a new row is made between two. "
                "Use random over-sampling or class weights instead."
            )
        cause = f"class {rows.name(label)} has only {count(size, 'row')}"
        k = fewer_neighbours(self.k, size - 1, cause, notes)
        seeds = self._seeds(Order(rows, label, number, k, rng, notes))
        seed = np.repeat(np.arange(len(seeds.rows)), seeds.shares)
        choice = rng.integers(seeds.neighbours.shape[1], size=number)
        parents = Parents(seeds.rows, seeds.neighbours, seed, choice)
        gaps = draw_gaps(number, rows.values, self.gap == "box", rng)
        if seeds.reach is not None:
            gaps *= seeds.reach[seed, choice, None]
        distance, source = self._space(rows).distance, parents.source

        def write(numbers: NDArray[Any], codes: Ints) -> None:
            interpolate(distance, rows.values, source, parents.partner, gaps, numbers)
            if codes.shape[1]:
                vote(distance.codes, parents, rows.classes[seeds.neighbours] == label, rng, codes)

        return NewRows(source, write, parents, gaps.mean(axis=1))
