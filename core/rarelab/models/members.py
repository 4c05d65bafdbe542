"""Fitting and consulting the many copies of one classifier that make up an ensemble."""

import copy
from typing import Any, NamedTuple, Protocol

import numpy as np
import sklearn

from rarelab.arrays import Floats, Ints
from rarelab.models.estimators import scores_of, seeds_of, takes_weights
from rarelab.models.stump import SortedRows, Stump


class Sample(NamedTuple):
    """Encoded rows for a member to learn from."""

    matrix: Floats
    codes: Ints
    """Classes, numbered from 0."""
    weights: Floats | None
    source: Ints | None = None
    """After resampling, the real row that each is or was made from."""

    def take(self, rows: Ints) -> "Sample":
        weights = None if self.weights is None else self.weights[rows]
        return Sample(self.matrix.take(rows, axis=0), self.codes[rows], weights)


class Learner:
    """An unfitted classifier, from which members are made.

    On the small samples that under-sampling leaves, a tree spends longer on checking its input
    than on growing. So a tree's input is put in its form once, and the checks are turned off.
    """

    def __init__(self, classifier: Any, classes: int) -> None:
        from sklearn.tree import DecisionTreeClassifier

        self.classifier, self.classes = classifier, classes
        self.takes_weights = takes_weights(classifier)
        self._is_tree = type(classifier) is DecisionTreeClassifier
        self._seeds = list(seeds_of(classifier))
        self._is_valid = False

    def ready(self, matrix: Floats) -> Floats:
        """The matrix in the form that ``scores`` and ``votes`` take."""
        return np.ascontiguousarray(matrix, dtype=np.float32 if self._is_tree else None)

    def fit(self, sample: Sample, seed: int) -> Any:
        options: dict[str, Any] = {}
        if sample.weights is not None:
            options["sample_weight"] = sample.weights
        if self._is_tree:
            member = copy.copy(self.classifier)
            member.random_state = seed
            # Only its checks tell a tree which columns have gaps.
            options["check_input"] = bool(np.isnan(sample.matrix).any())
        else:
            member = copy.deepcopy(self.classifier).set_params(**dict.fromkeys(self._seeds, seed))
        with sklearn.config_context(skip_parameter_validation=self._is_valid):
            member.fit(self.ready(sample.matrix), sample.codes, **options)
        self._is_valid = True
        return member

    def scores(self, member: Any, matrix: Floats) -> Floats:
        """A column for every class, with zeros for one that the member never saw."""
        if self._is_tree:
            own = member.predict_proba(matrix, check_input=False)
        else:
            own = scores_of(member, matrix)
        if len(member.classes_) == self.classes:
            return np.asarray(own)
        scores = np.zeros((len(matrix), self.classes))
        scores[:, member.classes_] = own
        return scores

    def votes(self, member: Any, matrix: Floats) -> Ints:
        """The class that the member calls each row."""
        if not self._is_tree:
            return np.asarray(member.predict(matrix))
        of_leaf = member.classes_[member.tree_.value[:, 0].argmax(axis=1)]
        return np.asarray(of_leaf[member.apply(matrix, check_input=False)])


class Voter(Protocol):
    """What boosting needs of a ``Learner``."""

    classes: int
    takes_weights: bool

    def ready(self, matrix: Floats) -> Floats: ...
    def fit(self, sample: Sample, seed: int) -> Any: ...
    def votes(self, member: Any, matrix: Floats) -> Ints: ...


class StumpLearner:
    """Makes stumps, sorting the rows again only when they change."""

    takes_weights = True

    def __init__(self, classes: int) -> None:
        self.classes = classes
        self._sorted: SortedRows | None = None

    def ready(self, matrix: Floats) -> Floats:
        return matrix

    def fit(self, sample: Sample, seed: int) -> Stump:
        assert sample.weights is not None, "boosting weights every row"
        if self._sorted is None or self._sorted.matrix is not sample.matrix:
            self._sorted = SortedRows(sample.matrix)
        return self._sorted.best(sample.codes, sample.weights, self.classes)

    def votes(self, member: Stump, matrix: Floats) -> Ints:
        return member.predict(matrix)


def next_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))
