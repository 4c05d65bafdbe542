"""Shortlists by Euclidean distance from matrix products, for tables with many columns."""

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.neighbors.distance import Distance, blocks
from rarelab.neighbors.shortlist import Shortlist, lowest, unbuffered

TILE_COLUMNS = 2048
TILE_CELLS = 1 << 20
SINGLE_PRECISION_WIDTH = 64
"""A row that needs a longer shortlist may be suffering from rounding, so gets double precision."""


class ProductScan:
    """Scores every pair as |a|² + |b|² − 2 a·b, less the most that rounding could add."""

    def __init__(self, distance: Distance, points: Ints, sign: int) -> None:
        self._distance, self._points, self._sign = distance, points, sign
        self._targets: dict[type, Floats] = {}

    @unbuffered()
    def shortlist(self, rows: Ints, width: int, reach: Floats | None) -> Shortlist:
        if reach is None or width <= SINGLE_PRECISION_WIDTH:
            try:
                with np.errstate(over="raise", invalid="raise"):
                    return self._scan(rows, width, np.float32)
            except FloatingPointError:
                pass  # Unscaled values can be too large for single precision.
        return self._scan(rows, width, np.float64)

    def _scan(self, rows: Ints, width: int, precision: type) -> Shortlist:
        if precision not in self._targets:
            self._targets[precision] = self._extended(self._points, precision, -2, -1)
        targets = self._targets[precision]
        queries = self._extended(rows, precision, -1, -2)
        queries[:, :-2] *= -2 * self._sign
        step = min(len(targets), max(TILE_COLUMNS, 8 * width))
        found, floors = np.empty((len(rows), width), dtype=np.intp), np.empty(len(rows))
        for block in blocks(len(rows), step, TILE_CELLS):
            tiles = (queries[block] @ targets[part].T for part in blocks(len(targets), 1, step))
            found[block], floors[block] = lowest(tiles, width)
        floors -= np.finfo(precision).tiny * queries.shape[1]
        return found, self._sign * np.sqrt(np.maximum(self._sign * floors, 0))

    def _extended(self, rows: Ints, precision: type, length_at: int, one_at: int) -> Floats:
        """Scaled rows with two more columns, which bring both squared lengths into the product."""
        columns = self._distance.columns
        margin = 2 * (columns + 8) * float(np.finfo(precision).eps)
        extended: Floats = np.empty((len(rows), columns + 2), dtype=precision)
        for block in blocks(len(rows), columns):
            values = self._distance.scaled(rows[block])
            extended[block, :-2] = values
            lengths = np.einsum("ij,ij->i", values, values)
            # Casting four times the length overflows if any product of two rows could.
            extended[block, length_at] = lengths * (4 * (self._sign - margin))
        extended[:, one_at] = 0.25
        return extended
