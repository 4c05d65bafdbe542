"""Condensing: drop the common rows that a nearest-neighbour rule gets right without."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.neighbors import Space
from rarelab.samplers.base import Plan
from rarelab.samplers.cleaning import Cleaner, remove
from rarelab.samplers.method import Family, offered
from rarelab.samplers.result import Removal
from rarelab.samplers.rows import Rows
from rarelab.samplers.tomek import explain_link, links

ONE_BY_ONE = 96
"""So few rows are cheapest to take in turn, from the table of all their distances."""


@offered(
    "cnn",
    "Condensed nearest neighbour",
    Family.UNDER,
    "Keeps only the common rows needed to mark the boundary. Shrinks a table most; keeps noise.",
    peer="CondensedNearestNeighbour()",
)
@dataclass(eq=False, repr=False, kw_only=True)
class CondensedNN(Cleaner):
    """Visits the common rows in random order, keeping each that is nearer to a rare row than to
    any kept so far of its own class.
    """

    def _clean(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        space = self._space(rows)
        rival = _rare_distances(rows, space)
        for label in _common_classes(rows):
            plan.keep[rows.members(label)] = False
            plan.keep[_condense(space, rng.permutation(rows.members(label)), rival)] = True
        plan.explain = partial(_explain_redundant, rows, space, np.flatnonzero(plan.keep))


@offered(
    "oss",
    "One-sided selection",
    Family.UNDER,
    "Drops common rows that are far from the boundary, then Tomek links. A light trim of both.",
    peer="OneSidedSelection()",
)
@dataclass(eq=False, repr=False, kw_only=True)
class OneSidedSelection(Cleaner):
    """Keeps one random common row and those nearer to a rare row than to it, less Tomek links."""

    def _clean(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        space = self._space(rows)
        rival, seeds = _rare_distances(rows, space), []
        for label in _common_classes(rows):
            members = rows.members(label)
            seeds.append(seed := rng.choice(members))
            apart = space.distance.between(members, np.full((len(members), 1), seed))[:, 0]
            plan.keep[members] = apart > rival[members]
        plan.keep[seeds] = True
        linked = links(rows, space, np.flatnonzero(plan.keep))
        is_common = np.isin(rows.classes, _common_classes(rows))
        remove(rows, plan, np.flatnonzero((linked >= 0) & is_common))
        plan.explain = partial(_explain_selection, rows, space, np.array(seeds), linked)


def _common_classes(rows: Rows) -> list[int]:
    return [label for label in np.flatnonzero(rows.active).tolist() if label != rows.rare]


def _rare_distances(rows: Rows, space: Space) -> Floats:
    """How far each common row is from its nearest rare one."""

    def work() -> Floats:
        common, distances = np.flatnonzero(rows.classes != rows.rare), np.zeros(len(rows))
        distances[common] = space.nearest(common, 1, rows.members(rows.rare)).distances[:, 0]
        return distances

    return rows.remember(("nearest rare", space), work)


def _condense(space: Space, queue: Ints, rival: Floats) -> Ints:
    """The rows that Hart's rule keeps when it visits ``queue`` in order.

    Only rows of the same class are ever added, so a row that is once classified rightly stays
    so. What the first half keeps can therefore strike rows off the second half all at once.
    """
    if len(queue) > ONE_BY_ONE:
        first, rest = np.array_split(queue, 2)
        kept = _condense(space, first, rival)
        wrong = space.nearest(rest, 1, kept).distances[:, 0] > rival[rest]
        return np.append(kept, _condense(space, rest[wrong], rival))
    misses = space.distance.between(queue, np.tile(queue, (len(queue), 1))) > rival[queue]
    wrong, keep = np.ones(len(queue), dtype=bool), np.zeros(len(queue), dtype=bool)
    for place in range(len(queue)):
        if wrong[place]:
            keep[place] = True
            wrong &= misses[place]
    return queue[keep]


def _explain_redundant(rows: Rows, space: Space, store: Ints, position: int) -> Removal:
    row = np.array([position])
    ally = space.nearest(row, 1, store[rows.classes[store] == rows.classes[position]])
    rival = space.nearest(row, 1, rows.members(rows.rare))
    return Removal(
        f"A row of its own class already stands in for it, {ally.distances[0, 0]:.4g} away, "
        f"while the nearest rare row is {rival.distances[0, 0]:.4g} away.",
        np.append(ally.positions, rival.positions),
    )


def _explain_selection(
    rows: Rows, space: Space, seeds: Ints, linked: Ints, position: int
) -> Removal:
    if linked[position] >= 0:
        return explain_link(space, linked, position)
    return _explain_redundant(rows, space, seeds, position)
