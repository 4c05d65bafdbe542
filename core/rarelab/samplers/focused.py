"""Variants of SMOTE that choose which rare rows the new ones start from."""

from dataclasses import dataclass

import numpy as np

from rarelab.arrays import Bools, Floats, Ints
from rarelab.neighbors import Distance, Space
from rarelab.neighbors.distance import blocks
from rarelab.params import Param, declare
from rarelab.samplers.base import fewer_neighbours
from rarelab.samplers.features import clusters, coordinates
from rarelab.samplers.method import Family, offered
from rarelab.samplers.sizing import evenly, in_proportion
from rarelab.samplers.smote import SMOTE, Order, Seeds
from rarelab.wording import count

BORDER_NEIGHBOURS = Param(
    "Border neighbours (m)",
    "A rare row is on the border if half or more of these, but not all, are of other classes.",
    int,
    low=1,
    slider=(2, 30, 1),
)
VERSION = Param(
    "Version",
    "1 steps towards rare neighbours only; 2 also up to half way towards other classes.",
    int,
    choices=(1, 2),
)
OUT_STEP = Param(
    "Outward step",
    "How far a safe support vector steps away from its neighbour, as a share of their distance.",
    float,
    low=0,
    high=1,
    slider=(0, 1, 0.05),
    advanced=True,
)
CLUSTERS = Param(
    "Clusters", "How many groups k-means divides the table into.", int, low=1, slider=(2, 50, 1)
)
SVM_ROWS = 1000
"""The most rows of each side that the SVM is fitted on, since its time grows as their square."""


@offered(
    "borderline-smote",
    "Borderline-SMOTE",
    Family.OVER,
    "SMOTE from the rare rows on the class border only. Helps when the errors are at the border.",
    peer="BorderlineSMOTE(sampling_strategy=1/ratio, k_neighbors=k, m_neighbors=m, "
    'kind="borderline-1" or "borderline-2")',
)
@dataclass(eq=False, repr=False, kw_only=True)
class BorderlineSMOTE(SMOTE):
    """Starts from rows with at least half, but not all, of ``m`` neighbours in other classes."""

    m: int = declare(10, BORDER_NEIGHBOURS)
    version: int = declare(1, VERSION)

    def _seeds(self, order: Order) -> Seeds:
        space = self._space(order.rows)
        rivals = _rival_share(space, order, self.m)
        border = _or_all((rivals >= 0.5) & (rivals < 1), order, "lies on the class border")
        seeds = order.members[border]
        shares = evenly(order.number, len(seeds), order.rng)
        if self.version == 1:
            return Seeds(seeds, shares, self._own_neighbours(order)[border])
        neighbours = _neighbours(space, order, max(order.k, self.m))[border, : order.k]
        reach = np.where(order.rows.classes[neighbours] == order.label, 1, 0.5)
        return Seeds(seeds, shares, neighbours, reach)


@offered(
    "adasyn",
    "ADASYN",
    Family.OVER,
    "SMOTE with more new rows where rare ones are outnumbered. Helps hard cases; amplifies noise.",
    peer="ADASYN(sampling_strategy=1/ratio, n_neighbors=k)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class ADASYN(SMOTE):
    """Shares out the new rows by how many of each row's ``k`` neighbours are of other classes."""

    def _seeds(self, order: Order) -> Seeds:
        rivals = _rival_share(self._space(order.rows), order, order.k)
        if not rivals.any():
            rivals = _or_all(rivals > 0, order, "has a neighbour of another class").astype(float)
        shares = in_proportion(order.number, rivals, order.rng)
        return Seeds(order.members, shares, self._own_neighbours(order))


@offered(
    "svm-smote",
    "SVM-SMOTE",
    Family.OVER,
    "SMOTE from an SVM's rare support vectors, outwards where it is safe. Widens a tight class.",
    peer="SVMSMOTE(sampling_strategy=1/ratio, k_neighbors=k, m_neighbors=m, out_step=out_step)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class SVMSMOTE(SMOTE):
    """Starts from support vectors: inwards from those on the border, outwards from safe ones."""

    m: int = declare(10, BORDER_NEIGHBOURS)
    out_step: float = declare(0.5, OUT_STEP)

    def _seeds(self, order: Order) -> Seeds:
        space = self._space(order.rows)
        rivals = _rival_share(space, order, self.m)
        usable = _support_vectors(space.distance, order) & (rivals < 1)
        chosen = _or_all(usable, order, "is a support vector with a neighbour of its own class")
        neighbours = self._own_neighbours(order)[chosen]
        reach = np.where(usable & (rivals < 0.5), -self.out_step, 1)[chosen, None]
        shares = evenly(order.number, len(neighbours), order.rng)
        return Seeds(
            order.members[chosen], shares, neighbours, np.broadcast_to(reach, neighbours.shape)
        )


@offered(
    "kmeans-smote",
    "k-means SMOTE",
    Family.OVER,
    "SMOTE within the clusters where rare rows gather. Avoids bridging separate rare groups.",
    peer="KMeansSMOTE(sampling_strategy=1/ratio, k_neighbors=k, kmeans_estimator=clusters)",
)
@dataclass(eq=False, repr=False, kw_only=True)
class KMeansSMOTE(SMOTE):
    """Works within each cluster that has over ``k`` rows of the class and at least its overall
    share of them. The sparser such a cluster, the more new rows it gets.
    """

    clusters: int = declare(8, CLUSTERS)

    def _seeds(self, order: Order) -> Seeds:
        space, members, total = self._space(order.rows), order.members, len(order.rows)
        points = coordinates(space.distance, np.arange(total))
        cluster = clusters(points, min(self.clusters, total), order.rng)
        sizes = np.bincount(cluster)
        own = np.bincount(cluster[members], minlength=len(sizes))
        rich = (own > order.k) & (own * total >= sizes * len(members))
        if not rich.any():
            _or_all(rich, order, f"is in a cluster that is rich in it and holds over {order.k}")
            return super()._seeds(order)
        groups = [members[cluster[members] == number] for number in np.flatnonzero(rich)]
        spread = np.array([points[group].var(axis=0, dtype=float).sum() ** 0.5 for group in groups])
        volume = (spread / spread.max()) ** space.distance.columns if spread.any() else 1
        wanted = in_proportion(order.number, volume / own[rich], order.rng)
        shares = [evenly(n, len(group), order.rng) for n, group in zip(wanted, groups, strict=True)]
        neighbours = [space.nearest(group, order.k, group).positions for group in groups]
        return Seeds(np.concatenate(groups), np.concatenate(shares), np.concatenate(neighbours))


def _neighbours(space: Space, order: Order, number: int) -> Ints:
    """The nearest rows of any class to each row of the ordered one."""
    return order.rows.remember(
        ("any class", space, order.label, number),
        lambda: space.nearest(order.members, number).positions,
    )


def _rival_share(space: Space, order: Order, m: int) -> Floats:
    """The share of each row's ``m`` nearest that belong to other classes."""
    rows = order.rows
    m = fewer_neighbours(
        m, len(rows) - 1, f"there are only {count(len(rows), 'row')}", order.notes, "m"
    )
    return np.asarray((rows.classes[_neighbours(space, order, m)] != order.label).mean(axis=1))


def _or_all(chosen: Bools, order: Order, quality: str) -> Bools:
    """The chosen rows, or all of them with a note if none has the ``quality`` to be chosen."""
    if chosen.any():
        return chosen
    order.notes.append(
        f"No row of class {order.rows.name(order.label)} {quality}, "
        "so the new rows were made evenly from all of them."
    )
    return ~chosen


def _support_vectors(distance: Distance, order: Order) -> Bools:
    """Which rows of the class lie on or inside the margin of an RBF SVM against the rest."""
    from sklearn.svm import SVC

    sides = order.members, np.flatnonzero(order.rows.classes != order.label)
    own, rest = (
        side if len(side) <= SVM_ROWS else order.rng.choice(side, SVM_ROWS, replace=False)
        for side in sides
    )
    # The weight gives the two samples the proportions of the classes that they stand for.
    weight = (len(sides[1]) / len(rest)) / (len(sides[0]) / len(own))
    points = coordinates(distance, np.concatenate([order.members, own, rest])).astype(float)
    members, sample = np.split(points, [len(order.members)])
    gamma = 1 / (sample.var(axis=0).sum() or 1)
    svm = SVC(gamma=gamma, class_weight={0: weight, 1: 1})
    svm.fit(sample, np.repeat([1, 0], [len(own), len(rest)]))
    margins = [
        _kernel(members[block], sample[svm.support_], gamma) @ svm.dual_coef_[0]
        for block in blocks(len(members), len(svm.support_), 1 << 18)
    ]
    return np.asarray(np.concatenate(margins) + svm.intercept_[0] <= 1 + 2 * svm.tol)


def _kernel(rows: Floats, others: Floats, gamma: float) -> Floats:
    """The RBF kernel, from a matrix product: ``decision_function`` takes each pair in turn."""
    kernel = rows @ (2 * gamma * others.T)
    kernel -= gamma * np.einsum("ij,ij->i", rows, rows)[:, None]
    kernel -= gamma * np.einsum("ij,ij->i", others, others)
    return np.asarray(np.exp(kernel, out=kernel))
