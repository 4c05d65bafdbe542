"""Rows as plain coordinates, for the samplers that consult k-means, an SVM or a forest."""

from functools import cache
from typing import Any

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.neighbors import Distance
from rarelab.neighbors.distance import blocks

MOST_LEVELS = 16
"""Only a column's commonest categories get a coordinate, which keeps memory linear in rows."""
KMEANS_ROUNDS = 15


def coordinates(distance: Distance, rows: Ints) -> Floats:
    """Scaled numbers with the mean for a missing one, and then categories one-hot."""
    numeric = distance.numbers.shape[1]
    common = [_commonest(column) for column in distance.codes.T]
    points = np.empty((len(rows), numeric + sum(map(len, common))), dtype=np.float32)
    if not points.shape[1]:
        return np.zeros((len(rows), 1), dtype=np.float32)
    # One factor for all columns keeps unscaled ones within single precision.
    low, high = distance.limits
    factor = 1 / (np.nan_to_num((high - low) * distance.weights).max(initial=0) or 1)
    for block in blocks(len(rows), points.shape[1]):
        points[block, :numeric] = distance.scaled(rows[block]) * factor
    if distance.has_gaps:
        for column in points.T[:numeric]:
            missing = np.isnan(column)
            column[missing] = 0 if missing.all() else column[~missing].mean()
    start = numeric
    for column, levels in zip(distance.codes[rows].T, common, strict=True):
        # Two categories are then as far apart as the ends of a numeric column.
        points[:, start : start + len(levels)] = (column[:, None] == levels) * np.float32(0.5**0.5)
        start += len(levels)
    return points


def clusters(points: Floats, number: int, rng: np.random.Generator) -> Ints:
    """Each point's k-means cluster. There are fewer than ``number`` if few points differ."""
    from sklearn.cluster import KMeans

    # Starting from random rows, k-means spends its clusters where the rows are, and is spared
    # a k-means++ start that takes minutes for thousands of clusters.
    shuffled = rng.permutation(len(points))
    for drawn in (shuffled[: 4 * number], shuffled):
        keys = np.ascontiguousarray(points[drawn] + 0.0).view(f"V{points[0].nbytes}").ravel()
        _, first, group = np.unique(keys, return_index=True, return_inverse=True)
        if len(first) > number:
            break
    else:
        return group[np.argsort(shuffled)]
    start = points[drawn[np.sort(first)[:number]]]
    model = KMeans(number, init=start, max_iter=KMEANS_ROUNDS, tol=1e-3)
    # Threads would add up the centres in an order that varies from run to run.
    with _thread_pools().limit(limits=1, user_api="openmp"):
        labels = model.fit(points).labels_
    return np.asarray((np.cumsum(np.bincount(labels) > 0) - 1)[labels])


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _commonest(codes: Ints) -> Ints:
    tally = np.bincount(codes[codes >= 0])
    return np.argsort(-tally, kind="stable")[: min(MOST_LEVELS, np.count_nonzero(tally))]
