"""Which rows are identical, and an order for breaking ties that owes nothing to file order."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rarelab.arrays import Ints
from rarelab.neighbors.distance import Distance, blocks

Hashes = NDArray[np.uint64]


class Points(NamedTuple):
    """Rows grouped by their values, so that a search visits each distinct point once."""

    members: Ints
    """The rows, with identical ones side by side."""
    starts: Ints
    sizes: Ints

    @property
    def rows(self) -> Ints:
        """One row for each point."""
        return self.members[self.starts]


def runs(starts: Ints, sizes: Ints) -> Ints:
    """Runs of consecutive numbers, one after another."""
    return np.repeat(starts - np.cumsum(sizes) + sizes, sizes) + np.arange(sizes.sum())


def distinct(distance: Distance, rows: Ints) -> Points:
    """Group ``rows`` into points."""
    order, ordered = _sorted(_fingerprints(distance, rows))
    repeats = np.flatnonzero(ordered[1:] == ordered[:-1]) + 1
    first = np.ones(len(rows), dtype=bool)
    if len(repeats):
        rows = rows[order]
        # Equal hashes only suggest equal rows.
        for block in blocks(len(repeats), distance.columns):
            at = repeats[block]
            first[at] = (_bits(distance, rows[at]) != _bits(distance, rows[at - 1])).any(axis=1)
    starts = np.flatnonzero(first)
    return Points(rows, starts, np.diff(starts, append=len(rows)))


def shuffled_ranks(distance: Distance, classes: Ints) -> Ints:
    """Each row's place in a shuffle that depends only on the rows' values and classes."""
    places = np.arange(len(distance))
    order, hashes = _sorted(_mixed(_fingerprints(distance, places) + classes.astype(np.uint64)))
    # Numbering the copies of a row scatters them through the shuffle.
    first = np.append(True, hashes[1:] != hashes[:-1])
    copy = places - np.maximum.accumulate(places * first)
    ranks = np.empty_like(places)
    ranks[order[_sorted(_mixed(hashes + copy.astype(np.uint64)))[0]]] = places
    return ranks


def _sorted(hashes: Hashes) -> tuple[Ints, Hashes]:
    """A stable order of the hashes, and their leading bits in that order.

    Sorting with each place packed into the last bits is several times faster than ``argsort``.
    """
    low = np.uint64(2 ** len(hashes).bit_length() - 1)
    packed = np.sort((hashes & ~low) | np.arange(len(hashes), dtype=np.uint64))
    return (packed & low).astype(np.intp), packed & ~low


def _fingerprints(distance: Distance, rows: Ints) -> Hashes:
    factors = _mixed(np.arange(1, distance.columns + 1, dtype=np.uint64)) | np.uint64(1)
    hashes = np.empty(len(rows), dtype=np.uint64)
    for block in blocks(len(rows), distance.columns):
        bits = _bits(distance, rows[block])
        # Round numbers differ only in their high bits, which a product would shift out.
        bits ^= bits >> np.uint64(32)
        hashes[block] = np.einsum("ij,j->i", bits, factors)
    return _mixed(hashes)


def _bits(distance: Distance, rows: Ints) -> Hashes:
    values = distance.gather(rows)
    if distance.codes.shape[1]:
        values = np.hstack([values, distance.codes[rows]])
    values += 0.0  # Turns -0.0 into 0.0.
    return values.view(np.uint64)


def _mixed(values: NDArray[Any]) -> Hashes:
    """The SplitMix64 scrambler."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.asarray(values ^ (values >> np.uint64(31)))
