"""Class sizes: which class is the rare one, and how rare."""

import numpy as np

from rarelab.arrays import Bools, Ints

SMALL_CLASS = 6
"""Among three or more classes, one with fewer rows than this is too small to work with."""


def sizeable(counts: Ints) -> Bools:
    """Which classes are resampled and may be the default positive class.

    Tiny classes are passed over only while two others remain to be balanced.
    """
    large = counts >= SMALL_CLASS
    return large if large.sum() >= 2 else counts > 0


def rarest(counts: Ints) -> int:
    """The position of the default positive class. A tie goes to the later one: yes, true, 1."""
    candidates = np.flatnonzero(sizeable(counts))[::-1]
    return int(candidates[np.argmin(counts[candidates])])


def imbalance_ratio(counts: Ints) -> float:
    """Rows of the largest class per row of the smallest."""
    present = counts[counts > 0]
    return float(present.max() / present.min())
