"""Under-sampling that asks a model which rows stand for their class."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rarelab.arrays import Floats, Ints
from rarelab.neighbors import Distance
from rarelab.params import Param, declare
from rarelab.samplers.base import NeighbourSampler, NewRows, Plan
from rarelab.samplers.features import clusters, coordinates
from rarelab.samplers.method import Family, offered
from rarelab.samplers.result import Removal
from rarelab.samplers.rows import Rows
from rarelab.samplers.sizing import UnderSampler
from rarelab.samplers.synthesis import most_common
from rarelab.wording import count

TREES = Param(
    "Trees",
    "The size of the forest that scores the rows.",
    int,
    low=30,
    high=2000,
    slider=(30, 300, 10),
    advanced=True,
)
ROWS_PER_TREE = 5000


@offered(
    "cluster-centroids",
    "Cluster centroids",
    Family.UNDER,
    "Replaces the common rows by the centres of their clusters. Keeps their shape in few rows.",
    peer="ClusterCentroids(sampling_strategy=1/ratio)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class ClusterCentroids(NeighbourSampler, UnderSampler):
    """Replaces each larger class by k-means centres, whose source is the row nearest to each."""

    def _cut(self, rows: Rows, sizes: dict[int, int], plan: Plan, rng: np.random.Generator) -> None:
        distance = self._space(rows).distance
        merged_into = np.full(len(rows), -1)
        for label, size in sizes.items():
            members = rows.members(label)
            points = coordinates(distance, members)
            cluster = clusters(points, size, rng)
            source = members[_most_central(points, cluster)]
            merged_into[members] = source[cluster]
            write = partial(_write_centres, rows, distance, members, cluster, source, rng)
            weights = None if rows.weights is None else _means(rows.weights[members], cluster)
            plan.new.append(NewRows(source, write, weights=weights))
            if short := size - len(source):
                plan.keep[rng.choice(members, short, replace=False)] = True
                plan.notes.append(
                    f"Class {rows.name(label)} has only {count(len(source), 'distinct centre')}, "
                    f"so it also keeps {count(short, 'row')} drawn at random."
                )
        plan.explain = partial(_explain_merged, merged_into)


@offered(
    "instance-hardness",
    "Instance hardness",
    Family.UNDER,
    "Keeps the common rows that a forest finds easiest. Removes overlap, and boundary with it.",
    peer="InstanceHardnessThreshold(sampling_strategy=1/ratio)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class InstanceHardness(UnderSampler):
    """Keeps the rows whose own class gets the most votes from trees that never saw them."""

    voters: int = declare(100, TREES)

    def _cut(self, rows: Rows, sizes: dict[int, int], plan: Plan, rng: np.random.Generator) -> None:
        from sklearn.ensemble import RandomForestClassifier

        forest = RandomForestClassifier(
            self.voters,
            max_samples=min(len(rows), ROWS_PER_TREE),
            oob_score=True,
            random_state=int(rng.integers(2**32)),
        )
        everyone = np.arange(len(rows))
        forest.fit(coordinates(rows.space().distance, everyone), rows.classes)
        ease = forest.oob_decision_function_[everyone, rows.classes]
        cutoffs = np.zeros(len(rows.counts))
        for label, size in sizes.items():
            members = rng.permutation(rows.members(label))
            easiest = members[np.argsort(-ease[members], kind="stable")[:size]]
            plan.keep[easiest] = True
            cutoffs[label] = ease[easiest[-1]]
        plan.explain = partial(_explain_hard, ease, cutoffs, rows.classes)


def _means(values: NDArray[Any], cluster: Ints) -> Floats:
    """Each cluster's mean of the values that are present; NaN if none is."""
    present = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.bincount(cluster, np.where(present, values, 0)) / np.bincount(cluster, present)


def _most_central(points: Floats, cluster: Ints) -> Ints:
    """The place of the point nearest to each cluster's mean."""
    away = np.zeros(len(points))
    for column in points.T:
        away += (column - _means(column, cluster)[cluster]) ** 2
    sizes = np.bincount(cluster)
    return np.asarray(np.lexsort((away, cluster))[np.cumsum(sizes) - sizes])


def _write_centres(
    rows: Rows,
    distance: Distance,
    members: Ints,
    cluster: Ints,
    source: Ints,
    rng: np.random.Generator,
    numbers: NDArray[Any],
    codes: Ints,
) -> None:
    centres = distance.gather(source)
    # Dummies averaged one by one could all round to 0, so they stay as the source has them.
    for column in np.flatnonzero(~rows.values.two_valued):
        steps = distance.numbers[members, column] - centres[cluster, column]
        centres[:, column] += _means(steps, cluster)
    rows.values.conform(centres)
    numbers[:] = centres
    for old, new in zip(distance.codes.T, codes.T, strict=True):
        new[:] = most_common(cluster, old[members], len(source), np.arange(len(source)), rng)


def _explain_merged(merged_into: Ints, position: int) -> Removal:
    cluster = np.flatnonzero(merged_into == merged_into[position])
    return Removal(
        f"Its cluster of {count(len(cluster), 'row')} was replaced by the cluster's centre.",
        cluster[cluster != position],
    )


def _explain_hard(ease: Floats, cutoffs: Floats, classes: Ints, position: int) -> Removal:
    cutoff = cutoffs[classes[position]]
    tie = " It lost the draw among equals." if ease[position] == cutoff else ""
    return Removal(
        f"Trees that never saw it gave its own class a score of {ease[position]:.3g}, "
        f"and the rows kept have {cutoff:.3g} or more.{tie}"
    )
