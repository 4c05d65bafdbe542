"""What the fast, inexact ways of searching have in common.

Each proposes a few points for a row, and a floor that no other point can be under. The search
then measures the proposals exactly, and asks for more if the floor does not settle the matter.
In a search for the farthest rows, distances and floors are negated.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import numpy as np

from rarelab.arrays import Bools, Floats, Ints

Shortlist = tuple[Ints, Floats]


Finder = Callable[[Ints, int, Floats | None], Shortlist]
"""Given rows, a width and their reach, it returns that many different points for each, and floors.

A row's reach is the distance within which it is known to have enough neighbours; there is none
at the first attempt.
"""


@contextmanager
def unbuffered() -> Iterator[None]:
    """Stop NumPy copying rows into a buffer before it broadcasts, which is up to 5 times slower."""
    with np.errstate():  # It restores the size, and keeps the change to this thread.
        np.setbufsize(256)
        yield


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
        # A later tile holds few scores that beat those so far, and one pass finds them.
        better = tile < scores[:, -1:]
        if hits := np.count_nonzero(better):
            if hits < tile.size / 64:
                found, values = _marked(tile, better)
            else:
                found, values = _lowest_in(tile, min(width + 1, tile.shape[1]))
            found, values = np.hstack([columns, found + offset]), np.hstack([scores, values])
            best = np.arange(len(tile))[:, None], np.argsort(values, axis=1)[:, : width + 1]
            columns, scores = found[best], values[best]
        offset += tile.shape[1]
    return columns[:, :-1], scores[:, -1].astype(float)


def _marked(tile: Floats, marks: Bools) -> tuple[Ints, Floats]:
    """The marked scores of each line and their columns, padded with infinity."""
    cells = np.flatnonzero(marks)
    line, column = np.divmod(cells, tile.shape[1])
    place = np.arange(len(line)) - np.searchsorted(line, line)
    columns = np.zeros((len(tile), place.max() + 1), dtype=np.intp)
    scores = np.full(columns.shape, np.inf, dtype=tile.dtype)
    columns[line, place], scores[line, place] = column, tile.take(cells)
    return columns, scores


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
