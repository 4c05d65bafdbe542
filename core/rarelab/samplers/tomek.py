"""Tomek links: pairs of rows of different classes that are each other's nearest."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rarelab.arrays import Ints
from rarelab.neighbors import Space
from rarelab.samplers.base import Plan
from rarelab.samplers.cleaning import Cleaner, cleanable, remove
from rarelab.samplers.method import Family, offered
from rarelab.samplers.result import Removal
from rarelab.samplers.rows import Rows


@offered(
    "tomek",
    "Tomek links",
    Family.CLEANING,
    "Removes a common row when it and a rare row are each other's nearest. The gentlest cleaning.",
    peer="TomekLinks()",
)
@dataclass(eq=False, repr=False, kw_only=True)
class TomekLinks(Cleaner):
    """Removes the majority row of each link, or both rows after an over-sampling."""

    def _clean(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        space = self._space(rows)
        linked = rows.remember(("tomek", space), lambda: links(rows, space, np.arange(len(rows))))
        remove(rows, plan, np.flatnonzero((linked >= 0) & cleanable(rows)[rows.classes]))
        plan.explain = partial(explain_link, space, linked)


def links(rows: Rows, space: Space, among: Ints) -> Ints:
    """For every row, the one of ``among`` that it is linked with, or -1."""
    classes = rows.classes
    # Each link has an end outside the largest class, so only those rows need a search.
    sizes = np.bincount(classes[among], minlength=len(rows.counts))
    skipped = np.lexsort((np.arange(len(sizes)) != rows.rare, sizes))[-1]
    ends = among[classes[among] != skipped]
    nearest = space.nearest(ends, 1, among).positions.reshape(-1)
    across = classes[nearest] != classes[ends]
    ends, nearest = ends[across], nearest[across]
    mutual = space.nearest(nearest, 1, among).positions.reshape(-1) == ends
    linked = np.full(len(rows), -1)
    linked[ends[mutual]], linked[nearest[mutual]] = nearest[mutual], ends[mutual]
    return linked


def explain_link(space: Space, linked: Ints, position: int) -> Removal:
    other = linked[[position]]
    apart = space.distance.between(np.array([position]), other[None])[0, 0]
    return Removal(
        f"It and a row of another class are each other's nearest neighbour, {apart:.4g} apart.",
        other,
    )
