"""Shortlists from a k-d tree, for complete numeric tables with few columns or close rows."""

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.neighbors.distance import Distance
from rarelab.neighbors.shortlist import Shortlist


def suits_tree(distance: Distance, points: int, queries: int) -> bool:
    """Whether building and walking a tree is likely to beat scoring every pair."""
    return distance.plain and queries >= 400 and points >= 16 * 2 ** min(distance.columns, 40)


def close_radius(distance: Distance, points: Ints) -> float:
    """A Euclidean distance so small that a tree searches within it quickly in any dimension."""
    sample = distance.scaled(points[:: max(1, len(points) // 500)])
    return float(np.sqrt(sample.var(axis=0).mean()) / 2)


class Tree:
    """Looks no further than ``radius``, and gives up on a row with too few points inside it."""

    def __init__(self, distance: Distance, points: Ints, radius: float = np.inf) -> None:
        from scipy.spatial import KDTree

        self._distance, self._radius = distance, radius
        self._tree = KDTree(distance.scaled(points), leafsize=24, balanced_tree=False)

    def shortlist(self, rows: Ints, width: int, reach: Floats | None) -> Shortlist:
        queries, gower = self._distance.scaled(rows), self._distance.gower
        answer = self._tree.query(
            queries, width + 1, p=1 if gower else 2, distance_upper_bound=self._radius
        )
        lengths, found = map(np.asarray, answer)
        floors = np.minimum(lengths[:, -1], self._radius)
        # The tree's rows were scaled before they were subtracted, which rounds differently.
        floors -= 1e-13 * (floors + np.einsum("ij->i", np.abs(queries)))
        short = np.isinf(lengths[:, -2])
        found[short], floors[short] = np.arange(width + 1), 0
        return found[:, :-1], floors / (self._distance.columns if gower else 1)
