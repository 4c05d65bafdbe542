"""Edited nearest neighbours: remove the rows that their neighbours outvote."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import repeat

import numpy as np

from rarelab.arrays import Ints
from rarelab.neighbors import Space
from rarelab.params import Param, declare
from rarelab.samplers.base import NEIGHBOURS, Plan, fewer_neighbours
from rarelab.samplers.cleaning import Cleaner, Verdicts, cleanable, hold_vote, remove
from rarelab.samplers.method import Family, offered
from rarelab.samplers.result import Explainer, Removal, no_rows
from rarelab.samplers.rows import Rows
from rarelab.wording import count

VOTE = Param(
    "Vote",
    "Majority removes a row if most of its neighbours disagree with it; all, if any does.",
    str,
    choices=("majority", "all"),
)
ROUNDS = Param(
    "Most rounds",
    "It stops sooner if a round removes nothing.",
    int,
    low=1,
    slider=(1, 100, 1),
    advanced=True,
)
_KIND = 'n_neighbors=k, kind_sel="mode" or "all"'


@offered(
    "enn",
    "Edited nearest neighbours",
    Family.CLEANING,
    "Removes common rows whose neighbours are of another class. Helps with noisy labels.",
    peer=f"EditedNearestNeighbours({_KIND})",
)
@dataclass(eq=False, repr=False, kw_only=True)
class ENN(Cleaner):
    """Removes a row when other classes hold most, or any, of its ``k`` nearest neighbours."""

    k: int = declare(3, NEIGHBOURS)
    vote: str = declare("majority", VOTE)

    def _rounds(self, k: int) -> Iterable[int]:
        """The number of neighbours in each round."""
        return [k]

    def _clean(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        space, open_classes = self._space(rows), cleanable(rows)
        most = _usable_neighbours(self.k, rows, plan)
        round_of = np.full(len(rows), np.iinfo(np.int32).max, dtype=np.int32)
        sizes: list[int] = []
        reach, gone = np.zeros(len(rows)), no_rows()
        for k in self._rounds(most):
            among = np.flatnonzero(plan.keep)
            repeated = sizes[-1:] == [k]
            if k >= len(among) or (repeated and not len(gone)):
                break
            votes = 1 if self.vote == "all" else k // 2 + 1
            asked = among[open_classes[rows.classes[among]]]
            if repeated:  # A vote can change only near a row that has just gone.
                asked = asked[space.nearest(asked, 1, gone).distances[:, 0] <= reach[asked]]
            if sizes:
                verdicts = hold_vote(space, rows.classes, asked, among, k, votes)
            else:
                verdicts = _first_vote(rows, space, k, votes)
            reach[asked] = verdicts.reach
            gone = remove(rows, plan, asked[verdicts.outvoted])
            round_of[gone] = len(sizes)
            sizes.append(k)
            left = np.bincount(rows.classes[plan.keep], minlength=len(rows.counts))
            if not rows.oversampled and left[open_classes].min() < left[rows.rare]:
                break  # Further rounds would make a common class the rare one.
        plan.explain = partial(_explain_vote, space, rows.classes, round_of, sizes)


@offered(
    "repeated-enn",
    "Repeated ENN",
    Family.CLEANING,
    "Applies ENN until it removes nothing more. Clears a wider margin where classes overlap.",
    peer=f"RepeatedEditedNearestNeighbours({_KIND}, max_iter=rounds)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class RepeatedENN(ENN):
    """Repeats ENN until nothing changes, or a class becomes smaller than the rare one."""

    rounds: int = declare(100, ROUNDS)

    def _rounds(self, k: int) -> Iterable[int]:
        return repeat(k, min(self.rounds, 2**31))


@offered(
    "all-knn",
    "All-kNN",
    Family.CLEANING,
    "Applies ENN with 1 neighbour, then 2, up to k. Catches both stray rows and stray groups.",
    peer=f"AllKNN({_KIND})",
)
@dataclass(eq=False, repr=False, kw_only=True)
class AllKNN(ENN):
    """Applies ENN with each number of neighbours from 1 to ``k``, stopping as RepeatedENN does."""

    def _rounds(self, k: int) -> Iterable[int]:
        return range(1, k + 1)


@offered(
    "ncr",
    "Neighbourhood cleaning",
    Family.CLEANING,
    "ENN, and also removes the common rows that outvote a rare one. Gives rare rows room.",
    peer="NeighbourhoodCleaningRule(n_neighbors=k)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class NeighbourhoodCleaning(Cleaner):
    """Removes the rows that ENN does, and the neighbours of each rare row that is outvoted."""

    k: int = declare(3, NEIGHBOURS)

    def _clean(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        space, classes = self._space(rows), rows.classes
        k = _usable_neighbours(self.k, rows, plan)
        votes, open_rows = k // 2 + 1, cleanable(rows)[classes]
        edited = np.flatnonzero(open_rows)[_first_vote(rows, space, k, votes).outvoted]
        rare = rows.members(rows.rare)
        neighbours = space.nearest(rare, k).positions
        rivals = classes[neighbours] != rows.rare
        line, place = np.nonzero(rivals & (rivals.sum(axis=1) >= votes)[:, None])
        crowded = np.full(len(rows), -1)
        crowded[neighbours[line, place]] = rare[line]
        crowded[~open_rows] = crowded[edited] = -1
        remove(rows, plan, np.append(edited, np.flatnonzero(crowded >= 0)))
        by_vote = partial(_explain_vote, space, classes, np.zeros(len(rows), dtype=np.int8), [k])
        plan.explain = partial(_explain_crowding, by_vote, crowded, k)


def _first_vote(rows: Rows, space: Space, k: int, votes: int) -> Verdicts:
    """The vote on every row that may be removed, which these methods all start with."""
    asked = np.flatnonzero(cleanable(rows)[rows.classes])
    work = partial(hold_vote, space, rows.classes, asked, np.arange(len(rows)), k, votes)
    return rows.remember(("vote", space, k, votes), work)


def _usable_neighbours(k: int, rows: Rows, plan: Plan) -> int:
    cause = f"there are only {count(len(rows), 'row')}"
    return fewer_neighbours(k, len(rows) - 1, cause, plan.notes)


def _explain_vote(
    space: Space, classes: Ints, round_of: Ints, sizes: list[int], position: int
) -> Removal:
    turn = round_of[position]
    among = np.flatnonzero(round_of >= turn)
    neighbours = space.nearest(np.array([position]), sizes[turn], among).positions[0]
    against = np.count_nonzero(classes[neighbours] != classes[position])
    when = f" in round {turn + 1}" if len(sizes) > 1 else ""
    if len(neighbours) == 1:
        return Removal(f"Its nearest neighbour{when} was of another class.", neighbours)
    return Removal(
        f"Other classes held {against:,} of its {len(neighbours):,} nearest neighbours{when}.",
        neighbours,
    )


def _explain_crowding(by_vote: Explainer, crowded: Ints, k: int, position: int) -> Removal:
    if crowded[position] < 0:
        return by_vote(position)
    return Removal(
        f"It is among the {k:,} nearest neighbours of a rare row that they outvote.",
        crowded[[position]],
    )
