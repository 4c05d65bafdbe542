"""Making rows between real ones. It knows nothing of classes, only of columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarelab.arrays import Bools, Floats, Ints
from rarelab.neighbors import Distance
from rarelab.neighbors.distance import blocks
from rarelab.samplers.values import Values


@dataclass(frozen=True, eq=False)
class Parents:
    """Who each new row comes from."""

    seeds: Ints
    """The rows that new ones start from."""
    neighbours: Ints
    """A line of possible partners for each seed."""
    seed: Ints
    choice: Ints
    """For each new row, its seed's place in ``seeds`` and its partner's place in that line."""

    @property
    def source(self) -> Ints:
        return self.seeds[self.seed]

    @property
    def partner(self) -> Ints:
        return np.asarray(self.neighbours.take(self.seed * self.neighbours.shape[1] + self.choice))


def draw_gaps(rows: int, values: Values, box: bool, rng: np.random.Generator) -> Floats:
    """A line of gaps for each new row: one for all its columns, or one for each."""
    if not (box and len(values.two_valued)):
        return rng.random((rows, 1))
    gaps = rng.random((rows, len(values.two_valued)))
    gaps[:, values.two_valued] = gaps[:, [values.two_valued.argmax()]]
    return gaps


def interpolate(
    distance: Distance, values: Values, source: Ints, partner: Ints, gaps: Floats, out: NDArray[Any]
) -> None:
    """Write source + gap × (partner − source) for each new row."""
    outward = gaps.min(initial=0) < 0
    for block in blocks(len(source), out.shape[1], 1 << 15):
        start, new = distance.gather(source[block]), distance.gather(partner[block])
        new -= start
        if distance.has_gaps:
            new[np.isnan(new)] = 0
        new *= gaps[block]
        new += start
        if outward:
            values.confine(new)
        values.conform(new)
        out[block] = new


def vote(codes: Ints, parents: Parents, voters: Bools, rng: np.random.Generator, out: Ints) -> None:
    """Write the most common category among the ``voters`` of each new row's neighbours."""
    source, partner = parents.source, parents.partner
    line = np.nonzero(voters)[0]
    asked = parents.neighbours[voters]
    for column, new in zip(codes.T, out.T, strict=True):
        winner = most_common(line, column[asked], len(parents.seeds), parents.seed, rng)
        own = column[source]
        new[:] = np.where((own < 0) | (column[partner] < 0) | (winner < 0), own, winner)


def most_common(
    group: Ints, codes: Ints, groups: int, wanted: Ints, rng: np.random.Generator
) -> Ints:
    """The most common code in each ``wanted`` group, ties drawn afresh each time; -1 if none."""
    levels = int(codes.max(initial=0)) + 1
    keys, tally = np.unique((group * levels + codes)[codes >= 0], return_counts=True)
    owner, code = np.divmod(keys, levels)
    best = np.zeros(groups, dtype=tally.dtype)
    np.maximum.at(best, owner, tally)
    leads = tally == best[owner]
    ties = np.bincount(owner[leads], minlength=groups)
    first = np.where(ties > 0, np.cumsum(ties) - ties, -1)
    pick = first[wanted] + (rng.random(len(wanted)) * ties[wanted]).astype(np.intp)
    return np.asarray(np.append(code[leads], -1)[pick])
