"""NearMiss: keep the common rows that lie at a chosen distance from the rare ones."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.neighbors import Neighbours
from rarelab.params import Param, declare
from rarelab.samplers.base import NEIGHBOURS, NeighbourSampler, Plan, fewer_neighbours
from rarelab.samplers.method import Family, offered
from rarelab.samplers.result import Removal
from rarelab.samplers.rows import Rows
from rarelab.samplers.sizing import UnderSampler
from rarelab.wording import count

VERSION = Param("Version", "Which of the three rules to apply.", int, choices=(1, 2, 3))
KEEP = Param(
    "Keep",
    "Nearest keeps the rows beside the rare class; farthest keeps the clearest cases.",
    str,
    choices=("nearest", "farthest"),
)
CANDIDATES = Param(
    "Candidates",
    "How many common rows each rare row puts on the shortlist.",
    int,
    low=1,
    slider=(1, 25, 1),
)
_PEER = "NearMiss(version={}, sampling_strategy=1/ratio, n_neighbors=k{})"


@offered(
    "nearmiss-1",
    "NearMiss-1",
    Family.UNDER,
    "Keeps the common rows closest to their nearest rare rows. Sharpens a clean boundary.",
    peer=_PEER.format(1, ""),
    fixed={"version": 1},
    without=("candidates",),
)
@offered(
    "nearmiss-2",
    "NearMiss-2",
    Family.UNDER,
    "Keeps the common rows closest to their farthest rare rows. Suits one compact rare group.",
    peer=_PEER.format(2, ""),
    fixed={"version": 2},
    without=("candidates", "keep"),
)
@offered(
    "nearmiss-3",
    "NearMiss-3",
    Family.UNDER,
    "Keeps a ring of common rows around each rare row. Suits rare rows that are scattered.",
    peer=_PEER.format(3, ", n_neighbors_ver3=candidates"),
    fixed={"version": 3},
    without=("keep",),
)
@dataclass(eq=False, repr=False, kw_only=True)
class NearMiss(NeighbourSampler, UnderSampler):
    """Ranks rows by their mean distance to ``k`` rare rows: the farthest in version 2, else the
    nearest. Version 3 keeps the most distant of a shortlist of the rare rows' neighbours.
    """

    version: int = declare(1, VERSION)
    k: int = declare(3, NEIGHBOURS)
    keep: str = declare("nearest", KEEP)
    candidates: int = declare(3, CANDIDATES)

    def _cut(self, rows: Rows, sizes: dict[int, int], plan: Plan, rng: np.random.Generator) -> None:
        rare = int(rows.counts[rows.rare])
        cause = f"class {rows.name(rows.rare)} has only {count(rare, 'row')}"
        k = fewer_neighbours(self.k, rare, cause, plan.notes)
        ranking = _Ranking(rows, self, k)
        cutoffs = {}
        for label, size in sizes.items():
            pool, scores = ranking.scored(label)
            if len(pool) < size:
                plan.notes.append(
                    f"The shortlist held only {count(len(pool), 'row')} of class "
                    f"{rows.name(label)}, short of the {size:,} asked for. "
                    "Raise candidates to keep more."
                )
            best, cutoffs[label] = ranking.best(pool, scores, min(size, len(pool)))
            plan.keep[best] = True
        plan.explain = partial(ranking.explain, cutoffs)


class _Ranking:
    """The scores of one run. It copies the settings, which may change before a row is explained."""

    def __init__(self, rows: Rows, sampler: NearMiss, k: int) -> None:
        self.rows, self.space, self.k = rows, rows.space(sampler.metric, sampler.scale), k
        self.version, self.candidates = sampler.version, sampler.candidates
        self.sign = -1 if sampler.version == 3 or sampler.keep == "farthest" else 1

    def scored(self, label: int) -> tuple[Ints, Floats]:
        """The rows of a class that are in the running, and their mean distances."""

        def work() -> tuple[Ints, Floats]:
            pool = self.rows.members(label)
            if self.version == 3:
                rare = self.rows.members(self.rows.rare)
                pool = np.unique(self.space.nearest(rare, self.candidates, pool).positions)
            return pool, self._rare_neighbours(pool).distances.mean(axis=1)

        key = "nearmiss", self.space, label, self.version, self.k, self.candidates
        return self.rows.remember(key, work)

    def best(self, pool: Ints, scores: Floats, size: int) -> tuple[Ints, float]:
        """The ``size`` best rows, and the score of the last of them."""
        scores = self.sign * scores
        cutoff = np.partition(scores, size - 1)[size - 1]
        ahead, level = pool[scores < cutoff], pool[scores == cutoff]
        if len(ahead) + len(level) > size:
            level = level[np.argsort(self.space.ranks[level])[: size - len(ahead)]]
        return np.append(ahead, level), abs(float(cutoff))

    def explain(self, cutoffs: dict[int, float], position: int) -> Removal:
        label = int(self.rows.classes[position])
        found = self._rare_neighbours(np.array([position]))
        if position not in self.scored(label)[0]:
            return Removal(
                f"It was not shortlisted: no rare row has it among the {self.candidates:,} "
                "nearest of its class.",
                found.positions[0],
            )
        score, cutoff = found.distances.mean(), cutoffs[label]
        which = count(self.k, f"{'farthest' if self.version == 2 else 'nearest'} rare row")
        tie = " It lost a tie for the last places." if score == cutoff else ""
        return Removal(
            f"Its mean distance to its {which} is {score:.4g}, and the rows kept have "
            f"{cutoff:.4g} or {'less' if self.sign > 0 else 'more'}.{tie}",
            found.positions[0],
        )

    def _rare_neighbours(self, pool: Ints) -> Neighbours:
        search = self.space.farthest if self.version == 2 else self.space.nearest
        return search(pool, self.k, self.rows.members(self.rows.rare))
