"""Shortlists by Gower distance, for tables with categories or missing values."""

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.neighbors.distance import Distance, blocks
from rarelab.neighbors.shortlist import Shortlist, lowest

QUERY_BLOCK = 48
TILE_COLUMNS = 2048


class GowerScan:
    """Scores pairs in single precision, skipping those whose categories alone set them too far.

    Points with the same categories share a pattern, and mismatches are counted once for each.
    The skipping works when rows that are asked about together have similar categories.
    """

    def __init__(self, distance: Distance, points: Ints, sign: int) -> None:
        self._distance, self._sign = distance, sign
        codes = distance.codes[points]
        self._order = np.lexsort(codes.T) if codes.shape[1] else np.arange(len(points))
        points, codes = points[self._order], codes[self._order]
        first = np.append(True, (codes[1:] != codes[:-1]).any(axis=1))
        self._pattern_of = np.cumsum(first) - 1
        self._sizes = np.bincount(self._pattern_of)
        self._patterns = np.ascontiguousarray(codes[first].T)
        self._numbers = np.empty((distance.numbers.shape[1], len(points)), dtype=np.float32)
        for block in blocks(len(points), distance.columns):
            self._numbers[:, block] = distance.scaled(points[block]).T
        self._gappy = np.isnan(self._numbers).any(axis=1)
        self._present = np.ascontiguousarray(distance.present(points).T)
        self._incomplete = ~self._present.all(axis=1)
        self._present = self._present[self._incomplete]

    def shortlist(self, rows: Ints, width: int, reach: Floats | None) -> Shortlist:
        columns = self._distance.columns
        found, floors = np.empty((len(rows), width), dtype=np.intp), np.empty(len(rows))
        allowed = np.zeros(len(rows)) if reach is None else np.floor(reach * columns + 1e-6)
        for block in blocks(len(rows), 1, QUERY_BLOCK):
            mismatches = self._mismatches(rows[block])
            chosen, beyond = self._within(mismatches, allowed[block], width)
            step = max(TILE_COLUMNS, 8 * width)
            tiles = (
                self._scores(rows[block], mismatches, chosen[part])
                for part in blocks(len(chosen), 1, step)
            )
            places, floor = lowest(tiles, width)
            found[block] = self._order[chosen[places]]
            # Scaled values lie in [0, 1], so rounding adds an absolute and a relative error.
            floor -= 2e-7 * (1 + (columns + 2) * np.abs(floor))
            floors[block] = np.minimum(floor, beyond / columns)
        return found, floors

    def _mismatches(self, rows: Ints) -> Ints:
        """For each row and pattern, the categorical columns that both have and that differ."""
        codes = self._distance.codes[rows]
        shape = len(rows), len(self._sizes)
        counts = np.zeros(shape, dtype=np.min_scalar_type(codes.shape[1] + 1))
        unequal = np.empty(shape, dtype=bool)
        for own, theirs in zip(codes.T, self._patterns, strict=True):
            np.not_equal(own[:, None], theirs, out=unequal)
            if self._distance.has_gaps:
                unequal[own < 0] = False
                if theirs.min() < 0:
                    unequal &= theirs >= 0
            counts += unequal.view(np.uint8)
        return counts

    def _within(self, mismatches: Ints, allowed: Floats, width: int) -> tuple[Ints, Floats]:
        """The points worth scoring, and the fewest mismatches of each row with any other."""
        categories = len(self._patterns)
        while self._sign > 0 and allowed.min() < categories:
            limit = np.minimum(allowed, categories).astype(mismatches.dtype)
            wanted = (mismatches <= limit[:, None]).any(axis=0)
            if self._sizes[wanted].sum() > width:
                return np.flatnonzero(np.repeat(wanted, self._sizes)), allowed + 1
            allowed = allowed + 1
        return np.arange(len(self._order)), np.full(len(allowed), np.inf)

    def _scores(self, rows: Ints, mismatches: Ints, chosen: Ints) -> Floats:
        scores = mismatches.take(self._pattern_of[chosen], axis=1).astype(np.float32)
        steps = np.empty_like(scores)
        queries = self._distance.scaled(rows).astype(np.float32)
        gappy = self._gappy | np.isnan(queries).any(axis=0)
        targets = self._numbers.take(chosen, axis=1)
        for own, theirs, has_gaps in zip(queries.T, targets, gappy, strict=True):
            np.abs(np.subtract(own[:, None], theirs, out=steps), out=steps)
            scores += np.fmax(steps, np.zeros_like(theirs), out=steps) if has_gaps else steps
        if not self._distance.has_gaps:
            scores *= self._sign / self._distance.columns
            return scores
        present = self._distance.present(rows).astype(np.float32)
        shared = present[:, self._incomplete] @ self._present.take(chosen, axis=1)
        shared += present[:, ~self._incomplete].sum(axis=1, keepdims=True)
        if not shared.min():
            nothing = shared == 0
            scores[nothing] = shared[nothing] = 1
        scores /= shared
        return scores if self._sign > 0 else np.negative(scores, out=scores)
