"""Bagging with a sampler inside: independent members, averaged."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from rarelab.arrays import Bools, Floats
from rarelab.models.boosting import BOOSTING_ROUNDS, Booster
from rarelab.models.classifiers import (
    COLUMNS_PER_SPLIT,
    NODE_SIZE,
    TREES,
    decision_tree,
    tree_shape,
)
from rarelab.models.ensemble import Draw, Ensemble, Open
from rarelab.models.members import Learner, Sample, next_seed
from rarelab.params import Param, declare

BAGS = Param("Bags", "How many members, each on rows of its own.", int, 1, 5000, (1, 200, 1))


@dataclass(eq=False, repr=False, kw_only=True)
class Bagged(Ensemble):
    """Each member learns from a bootstrap, class by class, of freshly resampled rows.

    Resampling comes first, so that a neighbour search is done once for all members and never
    finds a row's own copy.
    """

    _bootstraps: ClassVar[bool] = True

    @abstractmethod
    def _size(self) -> int:
        """The number of members."""

    def _combine(self, training: Sample, draw: Draw, rng: np.random.Generator) -> None:
        self.learner_ = Learner(self.estimator_, len(self.classes_))

        # Rows are drawn in turn, so the result is the same on any number of threads.
        def jobs() -> Iterator[Any]:
            for _ in range(self._size()):
                sample = draw(training.weights)
                if self._bootstraps:
                    sample = bootstrap(sample, self.learner_.takes_weights, rng)
                yield delayed(self.learner_.fit)(sample, next_seed(rng))

        self.members_: list[Any] = Parallel(require="sharedmem")(jobs())

    def _scores(self, matrix: Floats) -> Floats:
        matrix = self.learner_.ready(matrix)
        total = np.zeros((len(matrix), len(self.classes_)))
        for member in self.members_:
            total += self.learner_.scores(member, matrix)
        return total / len(self.members_)


def bootstrap(sample: Sample, as_weights: bool, rng: np.random.Generator) -> Sample:
    """The real rows drawn with replacement, class by class so that a tiny one is never lost.

    New rows go with their source: drawn one by one they would rebuild every rare row in every
    bag, and the members would be too alike. With ``as_weights`` a row drawn twice appears once at
    twice the weight, which is quicker to fit.
    """
    rows = np.arange(len(sample.codes))
    weights = np.ones(len(rows)) if sample.weights is None else sample.weights
    source = rows if sample.source is None else sample.source
    times = np.zeros(len(rows), dtype=np.intp)
    for code in np.flatnonzero(np.bincount(sample.codes, weights)):
        members = np.flatnonzero((sample.codes == code) & (weights > 0))
        real, family = np.unique(source[members], return_inverse=True)
        drawn = rng.integers(len(real), size=len(real))
        times[members] = np.bincount(drawn, minlength=len(real))[family]
    if as_weights:
        return sample._replace(weights=weights * times).take(np.flatnonzero(times))
    return sample.take(np.repeat(rows, times))


@dataclass(eq=False, repr=False, kw_only=True)
class BalancedBagging(Open, Bagged):
    """Bagging of any ``classifier``, with any ``sampler`` inside."""

    name = "balanced-bagging"
    title = "Balanced bagging"
    summary = "Trees that each learn from rows resampled afresh, by any method that you choose."

    bags: int = declare(50, BAGS)

    def _size(self) -> int:
        return self.bags


@dataclass(eq=False, repr=False, kw_only=True)
class BalancedForest(Bagged):
    name = "balanced-forest"
    title = "Balanced random forest"
    summary = "A forest in which each tree sees as many common rows as rare ones."

    trees: int = declare(200, TREES)
    columns_per_split: int | None = declare(None, COLUMNS_PER_SPLIT)
    node_size: int = declare(1, NODE_SIZE)

    def _size(self) -> int:
        return self.trees

    def _sampler(self) -> str:
        return "random-under"

    def _estimator(self, categorical: Bools) -> Any:
        return decision_tree(**tree_shape(self.node_size, self.columns_per_split, len(categorical)))


@dataclass(eq=False, repr=False, kw_only=True)
class EasyEnsemble(Bagged):
    name = "easy-ensemble"
    title = "EasyEnsemble"
    summary = "Several AdaBoost models, each on all the rare rows and as many common ones."
    _bootstraps = False

    bags: int = declare(10, BAGS)
    boosting_rounds: int = declare(50, BOOSTING_ROUNDS)

    def _size(self) -> int:
        return self.bags

    def _sampler(self) -> str:
        return "random-under"

    def _estimator(self, categorical: Bools) -> Any:
        return Booster(self.boosting_rounds)
