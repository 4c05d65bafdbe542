"""The definition of the distance between two rows. Every search ends by consulting it."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarelab.arrays import Bools, Floats, Ints
from rarelab.errors import RarelabError

BLOCK_CELLS = 1 << 16
"""Work is done in pieces of about this many numbers, which stay in the processor's cache."""
_FOLD = 64
"""NumPy is slow along short rows, so this many are laid end to end and treated as one."""


def blocks(rows: int, cells_per_row: int, cells: int = BLOCK_CELLS) -> Iterator[slice]:
    """Cut ``rows`` into runs of about ``cells`` cells."""
    step = max(1, cells // max(1, cells_per_row))
    return (slice(start, min(start + step, rows)) for start in range(0, rows, step))


def column_limits(numbers: NDArray[Any]) -> tuple[Floats, Floats]:
    """Each column's lowest and highest value; NaN if it has none."""
    rows, columns = numbers.shape
    folded = rows // _FOLD * _FOLD if numbers.flags.c_contiguous and columns else 0

    def limit(extreme: np.ufunc) -> Floats:
        rest = numbers[folded:]
        if folded:
            wide = extreme.reduce(numbers[:folded].reshape(-1, _FOLD * columns))
            rest = np.vstack([rest, wide.reshape(_FOLD, columns)])
        return np.asarray(extreme.reduce(rest), dtype=float)

    return limit(np.fmin), limit(np.fmax)


class Distance:
    """How far apart the rows of one table are.

    ``numbers`` holds the numeric columns in their own units, with NaN for a missing value, and
    ``codes`` the categorical ones as integers, with -1 for a missing value.
    """

    def __init__(
        self, numbers: NDArray[Any], codes: Ints, metric: str = "auto", scale: bool = True
    ) -> None:
        self.numbers, self.codes = numbers, codes
        self.columns = numbers.shape[1] + codes.shape[1]
        self.has_gaps = bool(np.isnan(numbers.min(initial=0)) or codes.min(initial=0) < 0)
        self.plain = not (self.has_gaps or codes.shape[1])
        if metric == "euclidean" and not self.plain:
            cause = "categorical columns" if codes.shape[1] else "missing values"
            raise RarelabError(
                f"Euclidean distance is not defined for a table with {cause}. "
                "Set metric to auto or gower."
            )
        self.gower = metric == "gower" or not self.plain
        spread: Floats
        if self.gower:
            low, high = self.limits
            spread = np.nan_to_num(high - low)
        else:
            spread = _deviations(numbers) if scale else np.ones(self.columns)
        self.weights: Floats = 1 / np.where(spread > 1e-300, spread, np.inf)

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def limits(self) -> tuple[Floats, Floats]:
        return column_limits(self.numbers)

    @cached_property
    def origin(self) -> Floats:
        """A point amid the rows. Measuring from it keeps single precision useful."""
        middle = _rough_median(self.numbers)
        return np.nan_to_num(np.fmin(middle, self.limits[1])) if self.has_gaps else middle

    def gather(self, rows: Ints) -> Floats:
        """A double-precision copy of the numbers of ``rows``, an array of any shape."""
        by_row = self.numbers.flags.c_contiguous
        taken = self.numbers.take(rows, axis=0) if by_row else self.numbers[rows]
        return np.ascontiguousarray(taken, dtype=float)

    def scaled(self, rows: Ints) -> Floats:
        """The numeric columns of ``rows`` in the units that the distance uses."""
        values = self.gather(rows)
        values -= self.origin
        values *= self.weights
        return values

    def present(self, rows: Ints) -> Bools:
        """Which columns each of ``rows`` has a value in, numeric ones first."""
        return np.hstack([~np.isnan(self.gather(rows)), self.codes.take(rows, axis=0) >= 0])

    def between(self, rows: Ints, others: Ints) -> Floats:
        """The distance from each of ``rows`` to each row on its line of ``others``.

        Differences are taken before scaling, and no BLAS is used, so equal differences tie
        exactly and a pair's distance is the same whatever is computed beside it.
        """
        distances = np.empty(others.shape)
        measure = self._gower if self.gower else self._euclidean
        for block in blocks(len(rows), others.shape[1] * self.columns):
            steps = self.gather(others[block])
            steps -= self.gather(rows[block])[:, None]
            steps *= self.weights
            distances[block] = measure(steps, rows[block], others[block])
        return distances

    def _euclidean(self, steps: Floats, rows: Ints, others: Ints) -> Floats:
        return np.asarray(np.sqrt(np.einsum("ijk,ijk->ij", steps, steps)))

    def _gower(self, steps: Floats, rows: Ints, others: Ints) -> Floats:
        own, theirs = self.codes[rows][:, None], self.codes.take(others, axis=0)
        unequal = own != theirs
        np.abs(steps, out=steps)
        if not self.has_gaps:
            return np.asarray((_total(steps) + _total(unequal)) / self.columns)
        both = (own >= 0) & (theirs >= 0)
        shared = _total(both) + _total(steps == steps)
        total = _total(np.fmax(steps, 0, out=steps)) + _total(unequal & both)
        return np.asarray(np.divide(total, shared, out=np.ones_like(total), where=shared > 0))


def _total(cells: NDArray[Any]) -> Floats:
    """Sums over the last axis, which for short rows is much faster than ``sum``."""
    return np.asarray(np.einsum("ijk->ij", cells.astype(float, copy=False)))


def _rough_median(numbers: NDArray[Any]) -> Floats:
    sample = numbers[:: max(1, len(numbers) // 100)].astype(float)
    return np.asarray(np.sort(sample, axis=0)[len(sample) // 2])


def _deviations(numbers: NDArray[Any]) -> Floats:
    """Each column's standard deviation, whatever the order of the rows."""
    rows, columns = numbers.shape
    # One pass is accurate when taken about a value near the mean; a value of the column
    # itself also gives a constant column exactly zero.
    centre = np.tile(_rough_median(numbers), _FOLD)
    totals = np.zeros((2, _FOLD * columns))
    folded = rows // _FOLD * _FOLD
    parts = [numbers[:folded][block] for block in blocks(folded, 1, 16 * _FOLD)]
    for part in (*parts, numbers[folded:]):
        width = min(part.size, len(centre))
        if width:
            steps = part.reshape(-1, width) - centre[:width]
            totals[0, :width] += steps.sum(axis=0)
            totals[1, :width] += np.einsum("ij,ij->j", steps, steps)
    sums, squares = totals.reshape(2, _FOLD, columns).sum(axis=1)
    mantissa, exponent = np.frexp(np.sqrt(np.maximum(squares / rows - (sums / rows) ** 2, 0)))
    # The last digits depend on the order of summing, and would decide ties.
    return np.asarray(np.ldexp(np.round(mantissa * 2**32), exponent - 32))
