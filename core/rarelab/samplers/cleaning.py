"""What the cleaning methods share: whose rows may go, the vote, and never emptying a class."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rarelab.arrays import Bools, Floats, Ints
from rarelab.data.classes import SMALL_CLASS
from rarelab.neighbors import Space
from rarelab.samplers.base import NeighbourSampler, Plan
from rarelab.samplers.rows import Rows
from rarelab.wording import count

FIRST_SAMPLE = 512
SHORTCUT_PAIRS = 20_000_000
"""With fewer pairs of rows than this, one plain search is faster than several clever ones."""


@dataclass(eq=False, repr=False, kw_only=True)
class Cleaner(NeighbourSampler):
    """Removes as many rows as its rule finds. A subclass fills in ``_clean``."""

    def _plan(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        self._clean(rows, plan, rng)
        if plan.keep.all():
            plan.notes.append("No rows were removed.")

    def _clean(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        raise NotImplementedError


def cleanable(rows: Rows) -> Bools:
    """The classes that may lose rows: all but the rare one, or all after an over-sampling."""
    classes = rows.active.copy()
    classes[rows.rare] = rows.oversampled
    return classes


def remove(rows: Rows, plan: Plan, doomed: Ints) -> Ints:
    """Remove these rows, but none of a class that they would all but empty. Returns those gone."""
    losses = np.bincount(rows.classes[doomed], minlength=len(rows.counts))
    left = np.bincount(rows.classes[plan.keep], minlength=len(rows.counts)) - losses
    spared = (losses > 0) & (left < np.minimum(SMALL_CLASS, rows.counts / 10))
    for label in np.flatnonzero(spared).tolist():
        plan.notes.append(
            f"Cleaning would have left class {rows.name(label)} with {count(left[label], 'row')}, "
            f"so the removal of {count(losses[label], 'row')} was held back."
        )
    doomed = doomed[~spared[rows.classes[doomed]]]
    plan.keep[doomed] = False
    return doomed


class Verdicts(NamedTuple):
    """An entry for each row that was asked about."""

    outvoted: Bools
    reach: Floats
    """Removing rows farther off than this cannot make it outvoted."""


def hold_vote(
    space: Space, classes: Ints, asked: Ints, among: Ints, k: int, votes: int
) -> Verdicts:
    """Whether other classes hold ``votes`` or more of each row's ``k`` nearest."""
    largest = np.bincount(classes[among]).argmax()
    common = classes[among] == largest
    others = among[~common]
    reach = np.full(len(asked), np.inf)
    if len(asked) * len(among) > SHORTCUT_PAIRS and votes <= len(others) < len(among) / 8:
        lines = np.flatnonzero(classes[asked] == largest)
        reach[lines] = _safe_within(space, asked[lines], among[common], others, k, votes)
    lines = np.flatnonzero(np.isinf(reach))
    found = space.nearest(asked[lines], k, among)
    outvoted = np.zeros(len(asked), dtype=bool)
    outvoted[lines] = (classes[found.positions] != classes[asked[lines], None]).sum(axis=1) >= votes
    reach[lines] = found.distances[:, -1]
    return Verdicts(outvoted, reach)


def _safe_within(space: Space, asked: Ints, own: Ints, others: Ints, k: int, votes: int) -> Floats:
    """Clear most rows of a dominant class without finding their nearest neighbours.

    A row is safe once enough of its own class are known to be closer than the rival who would
    cast the deciding vote, and a small sample of its class nearly always shows that. Returns
    how far off those allies are, or infinity for a row that is still in doubt.
    """
    rival = space.nearest(asked, votes, others).distances[:, -1]
    reach, lines = np.full(len(asked), np.inf), np.arange(len(asked))
    needed = k - votes + 1
    size = max(FIRST_SAMPLE, 2 * len(others), 2 * needed)
    while 2 * size <= len(own) and len(lines):
        ally = space.nearest(asked[lines], needed, own[:: len(own) // size]).distances[:, -1]
        safe = ally < rival[lines]
        reach[lines[safe]] = ally[safe]
        lines, size = lines[~safe], size * 4
    return reach
