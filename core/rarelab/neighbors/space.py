"""Exact search for the nearest or farthest rows, in memory that is linear in the rows."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.neighbors.distance import Distance, blocks
from rarelab.neighbors.euclidean import ProductScan
from rarelab.neighbors.gower import GowerScan
from rarelab.neighbors.identity import distinct, runs, shuffled_ranks
from rarelab.neighbors.shortlist import Finder, Shortlist
from rarelab.neighbors.tree import Tree, close_radius, suits_tree

MANY_ROWS = 10_000


class Neighbours(NamedTuple):
    """A line for each row asked about, best match first."""

    positions: Ints
    distances: Floats


class Space:
    """The rows of a table, searchable by a distance.

    A row is never its own neighbour. Among equally distant rows it takes those closest to it in
    a fixed shuffle, so each copy of a much-repeated row sees its own fair sample of the others.
    ``classes`` only seeds that shuffle, which makes it the same however the file is sorted.
    """

    def __init__(self, distance: Distance, classes: Ints) -> None:
        self.distance, self._classes = distance, classes

    @cached_property
    def ranks(self) -> Ints:
        """Each row's place in the shuffle that breaks ties."""
        return shuffled_ranks(self.distance, self._classes)

    def nearest(self, rows: Ints, k: int, among: Ints | None = None) -> Neighbours:
        """The ``k`` nearest to each of ``rows``, of all rows or of those in ``among``.

        If there are fewer than ``k`` to choose from, the lines are that much shorter.
        """
        return _Search(self, np.asarray(rows, dtype=np.intp), k, among, 1).run()

    def farthest(self, rows: Ints, k: int, among: Ints | None = None) -> Neighbours:
        """As ``nearest``, for the most distant rows."""
        return _Search(self, np.asarray(rows, dtype=np.intp), k, among, -1).run()


class _Search:
    """One search. Distances are multiplied by ``sign``, so that lower is always better."""

    def __init__(self, space: Space, rows: Ints, k: int, among: Ints | None, sign: int) -> None:
        self.space, self.distance, self.rows, self.sign = space, space.distance, rows, sign
        among = np.arange(len(self.distance)) if among is None else np.asarray(among)
        self.points = distinct(self.distance, among)
        self.point_rows = self.points.rows
        self.point_of = np.full(len(self.distance), -1)
        self.point_of[self.points.members] = np.repeat(
            np.arange(len(self.point_rows)), self.points.sizes
        )
        self.overlap = int((self.point_of[rows] >= 0).any())
        self.k = min(k, len(among) - self.overlap)

    def run(self) -> Neighbours:
        shape = len(self.rows), self.k
        positions, distances = np.empty(shape, dtype=np.intp), np.empty(shape)
        pending = np.arange(len(self.rows) if self.k else 0)
        if self.distance.codes.shape[1]:
            pending = np.lexsort(self.distance.codes[self.rows[pending]].T)
        attempts, first = self._attempts(), True
        while len(pending):
            shortlist, width = next(attempts)
            unsettled = []
            for block in blocks(len(pending), width + self.distance.columns, 1 << 18):
                lines = pending[block]
                rows = self.rows[lines]
                found, floors = shortlist(rows, width, None if first else distances[lines, -1])
                positions[lines], distances[lines] = self._best(rows, found)
                unsettled.append(lines[distances[lines, -1] >= floors])
            pending, first = np.concatenate(unsettled), False
        return Neighbours(positions, np.abs(distances, out=distances))

    def _attempts(self) -> Iterator[tuple[Finder, int]]:
        """Ways to shortlist and how many points to ask of each, ending in one that cannot fail."""
        distance, points, width = self.distance, self.point_rows, self.k + self.overlap
        if width < len(points):
            finder: Finder
            if self.sign > 0 and suits_tree(distance, len(points), len(self.rows)):
                finder = Tree(distance, points).shortlist
            elif distance.gower:
                finder = GowerScan(distance, points, self.sign).shortlist
            else:
                finder = ProductScan(distance, points, self.sign).shortlist
                if self.sign > 0 and min(len(points), len(self.rows)) >= MANY_ROWS:
                    # Rows made by SMOTE, for one, lie so close together that a tree still wins.
                    radius = close_radius(distance, points)
                    _, floors = finder(self.rows[:: len(self.rows) // 64], width, None)
                    if np.mean(floors < radius) > 0.2:
                        yield Tree(distance, points, radius).shortlist, width
            while width < len(points):
                yield finder, width
                width *= 4
        yield _every_point, len(points)

    def _best(self, rows: Ints, found: Ints) -> Neighbours:
        """The best ``k`` rows at the shortlisted points."""
        k = self.k
        lengths = self.sign * self.distance.between(rows, self.point_rows[found])
        sizes = self.points.sizes[found]
        if self.overlap:
            sizes -= found == self.point_of[rows, None]
            lengths[sizes == 0] = np.inf
        if (lengths[:, 1:] < lengths[:, :-1]).any():
            order = np.argsort(lengths, axis=1, kind="stable" if found.shape[1] < 32 else None)
            order += np.arange(0, order.size, order.shape[1])[:, None]
            found, lengths, sizes = found.take(order), lengths.take(order), sizes.take(order)
        if found.shape[1] < k:
            return self._break_ties(rows, found, lengths, sizes)
        best = Neighbours(self.point_rows[found[:, :k]], lengths[:, :k].copy())
        head = lengths[:, : k + 1]
        tied = (head[:, 1:] == head[:, :-1]).any(axis=1)
        if len(self.point_rows) < len(self.points.members):
            tied |= (self.points.sizes[found[:, :k]] > 1).any(axis=1)
        if tied.any():
            best.positions[tied], best.distances[tied] = self._break_ties(
                rows[tied], found[tied], lengths[tied], sizes[tied]
            )
        return best

    @cached_property
    def _ranked_members(self) -> tuple[Ints, Ints]:
        """The members in order of point and then of rank, and the keys that order them."""
        members = self.points.members
        keys = self.point_of[members] * len(self.distance) + self.space.ranks[members]
        order = np.argsort(keys)
        return members[order], keys[order]

    def _break_ties(self, rows: Ints, found: Ints, lengths: Floats, sizes: Ints) -> Neighbours:
        """Choose among the rows at points that are in order of distance."""
        k, ranks, total = self.k, self.space.ranks, len(self.distance)
        members, keys = self._ranked_members
        last = (np.cumsum(sizes, axis=1) >= k).argmax(axis=1)
        line, place = np.nonzero(lengths <= lengths[np.arange(len(rows)), last, None])
        point, length = found[line, place], lengths[line, place]
        # A tier is the points at one distance from one row.
        tier = np.cumsum(np.append(0, (line[1:] != line[:-1]) | (length[1:] != length[:-1])))
        # Of a crowded point, only the k members on either side in the shuffle can be chosen.
        start, size = self.points.starts[point], self.points.sizes[point]
        taken = np.minimum(size, 2 * k + 1)
        crowded = np.flatnonzero(size > taken)
        middle = np.searchsorted(keys, point[crowded] * total + ranks[rows[line[crowded]]])
        start[crowded] += np.clip(middle - k - start[crowded], 0, (size - taken)[crowded])
        pair = np.repeat(np.arange(len(point)), taken)
        other = members[runs(start, taken)]
        apart = ranks[other] - ranks[rows][line[pair]]
        pair, other, apart = pair[apart != 0], other[apart != 0], apart[apart != 0]
        order = np.argsort(tier[pair] * (2 * total) + 2 * np.abs(apart) + (apart > 0))
        chosen = order[np.searchsorted(line[pair], np.arange(len(rows)))[:, None] + np.arange(k)]
        return Neighbours(other[chosen], length[pair[chosen]])


def _every_point(rows: Ints, width: int, reach: Floats | None) -> Shortlist:
    return np.tile(np.arange(width), (len(rows), 1)), np.full(len(rows), np.inf)
