"""What the fast, inexact ways of searching have in common.

Each proposes a few points for a row, and a floor that no other point can be under. The search
then measures the proposals exactly, and asks for more if the floor does not settle the matter.
In a search for the farthest rows, distances and floors are negated.
"""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from rarelab.arrays import Floats, Ints

Shortlist = tuple[Ints, Floats]


class Finder(Protocol):
    def shortlist(self, rows: Ints, width: int, reach: Floats | None) -> Shortlist:
        """``width`` different points for each row, fewer than there are, and its floor.

        ``reach`` is ``None`` at the first attempt, and afterwards the distance within which
        each row is known to have enough neighbours.
        """


def lowest(tiles: Iterable[Floats], width: int) -> Shortlist:
    """The columns of each line's ``width`` lowest scores, and the next lowest score.

    The scores come as tiles from left to right, which are overwritten. The first must have
    more than ``width`` columns.
    """
    tiles = iter(tiles)
    tile = next(tiles)
    columns, scores = _lowest_in(tile, width + 1)
    offset = tile.shape[1]
    for tile in tiles:
        # Most lines of a later tile hold nothing better, and one pass shows that.
        lines = np.flatnonzero(tile.min(axis=1) < scores[:, -1])
        if len(lines):
            found, values = _lowest_in(tile[lines], min(width + 1, tile.shape[1]))
            found = np.hstack([columns[lines], found + offset])
            values = np.hstack([scores[lines], values])
            best = np.arange(len(lines))[:, None], np.argsort(values, axis=1)[:, : width + 1]
            columns[lines], scores[lines] = found[best], values[best]
        offset += tile.shape[1]
    return columns[:, :-1], scores[:, -1].astype(float)


def _lowest_in(tile: Floats, number: int) -> tuple[Ints, Floats]:
    """The lowest scores of each line and their columns, with the highest of them last."""
    if number > 16:
        columns = np.argpartition(tile, number - 1, axis=1)[:, :number]
        return columns, np.take_along_axis(tile, columns, axis=1)
    # argmin is so much faster than a partition that several passes of it still win.
    columns = np.empty((len(tile), number), dtype=np.intp)
    scores = np.empty(columns.shape, dtype=tile.dtype)
    cells, starts = tile.reshape(-1), np.arange(0, tile.size, tile.shape[1])
    for place in range(number):
        columns[:, place] = found = cells.reshape(tile.shape).argmin(axis=1)
        found += starts
        scores[:, place] = cells[found]
        cells[found] = np.inf
    return columns, scores
