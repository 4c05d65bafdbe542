"""Shortlists from a k-d tree, for complete numeric tables with few columns."""

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.neighbors.distance import Distance
from rarelab.neighbors.shortlist import Shortlist


def suits_tree(distance: Distance, points: int, queries: int) -> bool:
    """Whether building and walking a tree is likely to beat scoring every pair."""
    if distance.has_gaps or distance.codes.shape[1]:
        return False
    return queries >= 400 and points >= 16 * 2 ** min(distance.columns, 40)


class Tree:
    def __init__(self, distance: Distance, points: Ints) -> None:
        from scipy.spatial import KDTree

        self._distance = distance
        self._tree = KDTree(distance.scaled(points), leafsize=24, balanced_tree=False)

    def shortlist(self, rows: Ints, width: int, reach: Floats | None) -> Shortlist:
        queries, gower = self._distance.scaled(rows), self._distance.gower
        lengths, found = map(np.asarray, self._tree.query(queries, width + 1, p=1 if gower else 2))
        # The tree's rows were scaled before they were subtracted, which rounds differently.
        floors = lengths[:, -1] - 1e-13 * (lengths[:, -1] + np.einsum("ij->i", np.abs(queries)))
        return found[:, :-1], floors / (self._distance.columns if gower else 1)
