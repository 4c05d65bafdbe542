"""Shortlists by Gower distance, for tables with categories or missing values."""

from typing import NamedTuple

import numpy as np

from rarelab.arrays import Bools, Floats, Ints
from rarelab.neighbors.distance import Distance, blocks
from rarelab.neighbors.identity import runs
from rarelab.neighbors.shortlist import Shortlist, lowest, unbuffered

QUERY_BLOCK = 96
TILE_COLUMNS = 2048


class _Queries(NamedTuple):
    """Rows that are scored together."""

    numbers: Floats
    present: Floats
    pattern: Ints
    """Each row's line of ``mismatches``."""
    mismatches: Ints
    """For each pattern here and each among the points, the categories in which they differ."""


class GowerScan:
    """Scores pairs in single precision, skipping those whose categories alone set them too far.

    Rows with the same categories share a pattern, and mismatches are counted between patterns.
    The skipping works best when rows are asked about in order of their categories.
    """

    def __init__(self, distance: Distance, points: Ints, sign: int) -> None:
        self._distance, self._sign = distance, sign
        codes = distance.codes[points]
        self._order = np.lexsort(codes.T) if codes.shape[1] else np.arange(len(points))
        points, codes = points[self._order], codes[self._order]
        first = _starts_pattern(codes)
        self._pattern_of = np.cumsum(first) - 1
        self._starts = np.flatnonzero(first)
        self._sizes = np.bincount(self._pattern_of)
        self._patterns = np.ascontiguousarray(codes[first].T)
        self._known = [None if column.min() >= 0 else column >= 0 for column in self._patterns]
        self._numbers = np.empty((distance.numbers.shape[1], len(points)), dtype=np.float32)
        present = np.empty((distance.columns, len(points)), dtype=bool)
        for block in blocks(len(points), distance.columns):
            self._numbers[:, block] = distance.scaled(points[block]).T
            present[:, block] = distance.present(points[block]).T
        self._incomplete = np.asarray(~present.all(axis=1))
        self._present = present[self._incomplete]

    @unbuffered()
    def shortlist(self, rows: Ints, width: int, reach: Floats | None) -> Shortlist:
        distance, columns = self._distance, self._distance.columns
        numbers = distance.scaled(rows).astype(np.float32)
        present = distance.present(rows).astype(np.float32)
        sizes = np.nansum(np.abs(numbers), axis=1)
        codes = distance.codes[rows]
        first = _starts_pattern(codes)
        first[::QUERY_BLOCK] = True
        found, floors = np.empty((len(rows), width), dtype=np.intp), np.empty(len(rows))
        # A distance is at least the mismatches over the number of columns.
        allowed = np.zeros(len(rows)) if reach is None else np.floor(reach * columns + 1e-6)
        for block in blocks(len(rows), 1, QUERY_BLOCK):
            mismatches = self._mismatches(codes[block][first[block]])
            pattern = np.cumsum(first[block]) - 1
            queries = _Queries(numbers[block], present[block], pattern, mismatches)
            limits = np.maximum.reduceat(allowed[block], np.flatnonzero(first[block]))
            chosen, beyond = self._within(mismatches, limits, width)
            parts = blocks(len(chosen), 1, max(TILE_COLUMNS, 8 * width))
            places, floor = lowest((self._scores(queries, chosen[part]) for part in parts), width)
            found[block] = self._order[chosen[places]]
            # Rounding errs in proportion to the size of the row's values and of the score.
            floor -= 2e-7 * (sizes[block] + (columns + 2) * np.abs(floor)) + 1e-37
            floors[block] = np.minimum(floor, beyond[pattern] / columns)
        return found, floors

    def _mismatches(self, codes: Ints) -> Ints:
        shape = len(codes), len(self._sizes)
        counts = np.zeros(shape, dtype=np.min_scalar_type(codes.shape[1] + 1))
        unequal = np.empty(shape, dtype=bool)
        lacking = codes.min(axis=0) < 0
        for own, theirs, known, lacks in zip(
            codes.T, self._patterns, self._known, lacking, strict=True
        ):
            np.not_equal(own[:, None], theirs, out=unequal)
            if lacks:
                unequal[own < 0] = False
            if known is not None:
                unequal &= known
            counts += unequal.view(np.uint8)
        return counts

    def _within(self, mismatches: Ints, limits: Floats, width: int) -> tuple[Ints, Floats]:
        """The points worth scoring, and the fewest mismatches of each pattern with any other."""
        categories = len(self._patterns)
        limits = np.maximum(limits, mismatches.min(axis=1))
        while self._sign > 0 and limits.max() < categories:
            close = mismatches <= limits.astype(mismatches.dtype)[:, None]
            wanted = np.flatnonzero(close.any(axis=0))
            sizes = self._sizes[wanted]
            if sizes.sum() > width:
                return runs(self._starts[wanted], sizes), limits + 1
            limits = limits + 1
        return np.arange(len(self._order)), np.full(len(limits), np.inf)

    def _scores(self, queries: _Queries, chosen: Ints) -> Floats:
        mismatches = queries.mismatches.take(self._pattern_of[chosen], axis=1)
        scores: Floats = mismatches.take(queries.pattern, axis=0).astype(np.float32)
        steps, zeros = np.empty_like(scores), np.zeros(len(chosen), dtype=np.float32)
        gappy = self._incomplete | ~queries.present.all(axis=0)
        targets = self._numbers.take(chosen, axis=1)
        for own, theirs, has_gaps in zip(queries.numbers.T, targets, gappy, strict=False):
            np.abs(np.subtract(own[:, None], theirs, out=steps), out=steps)
            scores += np.fmax(steps, zeros, out=steps) if has_gaps else steps
        if not gappy.any():
            scores *= self._sign / self._distance.columns
            return scores
        theirs = self._present.take(chosen, axis=1).astype(np.float32)
        shared = np.matmul(queries.present[:, self._incomplete], theirs, out=steps)
        certain = queries.present[:, ~self._incomplete].sum(axis=1, keepdims=True)
        shared += certain
        if not certain.all():
            nothing = shared == 0
            scores[nothing] = shared[nothing] = 1
        scores /= shared
        if self._sign < 0:
            np.negative(scores, out=scores)
        return scores


def _starts_pattern(codes: Ints) -> Bools:
    return np.append(True, (codes[1:] != codes[:-1]).any(axis=1))
