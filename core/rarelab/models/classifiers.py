"""The plain classifiers. scikit-learn's are imported when fitted, to keep start-up short."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from rarelab.arrays import Bools, Floats
from rarelab.models.base import Model
from rarelab.models.encoding import Binner, Standardiser
from rarelab.models.estimators import seeded
from rarelab.params import Param, declare
from rarelab.samplers import Rows

TREES = Param("Trees", "How many trees the model has.", int, 1, 5000, slider=(10, 500, 10))
NODE_SIZE = Param(
    "Node size", "A node of this many rows or fewer is not split.", int, 1, slider=(1, 100, 1)
)
COLUMNS_PER_SPLIT = Param(
    "Columns per split",
    "Candidates at each split. Left empty: the square root of the columns, rounded up.",
    int,
    1,
)
DEPTH = Param("Depth", "The most questions that a tree asks of a row.", int, 1, 100, (1, 12, 1))
LEARNING_RATE = Param(
    "Learning rate", "How much each tree counts.", float, 0.001, 1, (0.01, 1, 0.01)
)


def tree_shape(node_size: int, columns_per_split: int | None, columns: int) -> dict[str, int]:
    """The arguments of a random forest's trees."""
    return {
        "max_features": min(columns, columns_per_split or int(np.ceil(np.sqrt(columns)))),
        # R's node size limits the node that is split. As a limit on leaves it would outvote
        # every rare row.
        "min_samples_split": node_size + 1,
    }


def boosting_arguments(categorical: Bools) -> dict[str, Any]:
    """What histogram boosting is always given."""
    return {
        "categorical_features": categorical if categorical.any() else None,
        # The built-in validation split would hold copies and synthetic rows.
        "early_stopping": False,
    }


def decision_tree(**arguments: Any) -> Any:
    from sklearn.tree import DecisionTreeClassifier

    return DecisionTreeClassifier(**arguments)


@dataclass(eq=False, repr=False, kw_only=True)
class Tree(Model):
    name = "tree"
    title = "Decision tree"
    summary = "One tree of yes-or-no questions. Easy to follow, and quick to memorise rare rows."

    depth: int | None = declare(None, DEPTH)
    node_size: int = declare(20, NODE_SIZE)

    def _estimator(self, categorical: Bools) -> Any:
        shape = tree_shape(self.node_size, len(categorical), len(categorical))
        return decision_tree(max_depth=self.depth, random_state=self.random_state, **shape)


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(Model):
    name = "boosting"
    title = "Gradient boosting"
    summary = "Small trees, each correcting those before it. Usually the strongest."

    trees: int = declare(100, TREES)
    learning_rate: float = declare(0.1, LEARNING_RATE)
    leaves: int = declare(31, Param("Leaves", "Leaves per tree.", int, 2, 1024, (2, 127, 1)))

    def _estimator(self, categorical: Bools) -> Any:
        from sklearn.ensemble import HistGradientBoostingClassifier

        return HistGradientBoostingClassifier(
            max_iter=self.trees,
            learning_rate=self.learning_rate,
            max_leaf_nodes=self.leaves,
            # Unpenalised leaves diverge on a very rare class, which would cripple the baseline
            # and so flatter every method.
            l2_regularization=1.0,
            random_state=self.random_state,
            **boosting_arguments(categorical),
        )

    def _preparation(self, categorical: Bools, weighted: bool) -> Any | None:
        # Given weights, scikit-learn sorts a column again for each of its 254 bin edges.
        return Binner(categorical) if weighted else None


@dataclass(eq=False, repr=False, kw_only=True)
class Measuring(Model):
    """A model that adds or compares columns, and so needs them complete and on one scale."""

    def _preparation(self, categorical: Bools, weighted: bool) -> Any | None:
        return Standardiser(categorical)


@dataclass(eq=False, repr=False, kw_only=True)
class Logistic(Measuring):
    name = "logistic"
    title = "Logistic regression"
    summary = "A weighted sum of the columns. Simple, quick and often hard to beat."

    penalty: float = declare(
        1.0, Param("Penalty", "How hard the weights are pulled to zero.", float, 1e-6, 1e6)
    )

    def _estimator(self, categorical: Bools) -> Any:
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression(C=1 / self.penalty, max_iter=1000)


@dataclass(eq=False, repr=False, kw_only=True)
class KNN(Measuring):
    name = "knn"
    title = "Nearest neighbours"
    summary = "A vote of the most similar training rows. Takes no weights."

    neighbours: int = declare(
        15, Param("Voting neighbours", "How many nearby rows vote.", int, 1, 1000, (1, 100, 1))
    )

    def _estimator(self, categorical: Bools) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        return KNeighborsClassifier()

    def _learner_name(self) -> str:
        return "The nearest-neighbours model"

    def _learn(self, rows: Rows, matrix: Floats) -> None:
        self.estimator_.set_params(n_neighbors=min(self.neighbours, len(matrix)))
        super()._learn(rows, matrix)


@dataclass(eq=False, repr=False, kw_only=True)
class Wrapped(Measuring):
    """Any scikit-learn classifier, given scaled and complete columns."""

    name = "custom"
    title = "Your classifier"
    summary = "A scikit-learn classifier passed to the library."

    classifier: Any

    def _estimator(self, categorical: Bools) -> Any:
        return seeded(clone(self.classifier), self.random_state)
