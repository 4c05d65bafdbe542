"""The one-split tree that boosting fits by default.

It is scikit-learn's tree of depth 1, except that rows which only change weight from round to
round are sorted once instead of every time.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rarelab.arrays import Bools, Floats, Ints
from rarelab.neighbors.distance import blocks

_TINY = np.finfo(float).tiny


class Stump(NamedTuple):
    """Calls a row ``low`` if its value in ``column`` is at most ``threshold``, else ``high``."""

    column: int
    threshold: float
    low: int
    high: int
    gaps_are_low: bool

    def is_low(self, matrix: Floats) -> Bools:
        values = matrix[:, self.column]
        return ~(values > self.threshold) if self.gaps_are_low else values <= self.threshold

    def predict(self, matrix: Floats) -> Ints:
        return np.where(self.is_low(matrix), self.low, self.high)


class SortedRows:
    """Each column in order, with its gaps last, and the places where it can be cut."""

    def __init__(self, matrix: Floats) -> None:
        self.matrix = matrix
        self._blocks = []
        for block in blocks(matrix.shape[1], len(matrix), 1 << 15):
            columns = np.ascontiguousarray(matrix[:, block].T)
            order, values = np.argsort(columns, axis=1), np.sort(columns, axis=1)
            known = ~np.isnan(values)
            is_cut = np.zeros(values.shape, dtype=bool)
            is_cut[:, :-1] = known[:, :-1] & (values[:, :-1] != values[:, 1:])
            if is_cut.any():
                self._blocks.append((block.start, order, np.flatnonzero(is_cut), known.sum(axis=1)))

    def best(self, codes: Ints, weights: Floats, classes: int) -> Stump:
        """The split of least Gini impurity."""
        by_class = weights * (codes == np.arange(classes)[:, None])
        total = by_class.sum(axis=1, keepdims=True)
        commonest = int(total.argmax())
        best, purest = Stump(0, np.inf, commonest, commonest, True), -np.inf
        for start, order, cuts, known in self._blocks:
            for low, gaps_are_low in _low_sides(by_class, order, cuts, known):
                high = np.maximum(total - low, 0)
                purity = _purity(low) + _purity(high)
                if purity[cut := int(purity.argmax())] <= purest:
                    continue
                purest = purity[cut]
                line, place = divmod(int(cuts[cut]), len(codes))
                under, over = self.matrix[order[line, place : place + 2], start + line].tolist()
                if known[line] == len(codes):
                    gaps_are_low = place + 1 > len(codes) / 2  # Later gaps join the larger side.
                middle = np.inf if np.isnan(over) else under / 2 + over / 2
                calls = int(low[:, cut].argmax()), int(high[:, cut].argmax())
                # Halfway between adjacent floats can round up to the higher one.
                best = Stump(
                    start + line, under if middle == over else middle, *calls, gaps_are_low
                )
        return best


def _low_sides(
    by_class: Floats, order: Ints, cuts: Ints, known: Ints
) -> Iterator[tuple[Floats, bool]]:
    """Each class's weight on the low side of every cut: without the gaps, and then with them."""
    running = by_class.take(order, axis=1)
    np.cumsum(running, axis=2, out=running)
    low = running.reshape(len(by_class), -1).take(cuts, axis=1)
    yield low, False
    if known.min() < order.shape[1]:
        gaps = running[:, :, -1] - running[:, np.arange(len(known)), known - 1]
        yield low + gaps.take(cuts // order.shape[1], axis=1), True


def _purity(sides: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->j", sides, sides) / (sides.sum(axis=0) + _TINY))
