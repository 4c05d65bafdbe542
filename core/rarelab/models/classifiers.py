"""The plain classifiers. scikit-learn's are imported when fitted, to keep start-up short."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import clone

from rarelab.arrays import Bools, Floats
from rarelab.models.base import Model
from rarelab.models.encoding import Binner, Standardiser
from rarelab.params import Param, declare

TREES = Param("Trees", "How many trees the model has.", int, 1, 5000, slider=(10, 500, 10))
NODE_SIZE = Param(
    "Node size", "A node of this many rows or fewer is not split.", int, 1, slider=(1, 100, 1)
)


@dataclass(eq=False, repr=False, kw_only=True)
class Forest(Model):
    name = "forest"
    title = "Random forest"
    summary = "Many trees on random draws of the rows, voting."

    trees: int = declare(200, TREES)
    columns_per_split: int | None = declare(
        None,
        Param(
            "Columns per split",
            "Candidates at each split. Left empty: the square root of the columns, rounded up.",
            int,
            1,
        ),
    )
    node_size: int = declare(20, NODE_SIZE)

    def _estimator(self, categorical: Bools) -> Any:
        from sklearn.ensemble import RandomForestClassifier

        columns = len(categorical)
        return RandomForestClassifier(
            self.trees,
            max_features=min(columns, self.columns_per_split or int(np.ceil(np.sqrt(columns)))),
            # R's node size limits the node that is split. As a limit on leaves it would outvote
            # every rare row.
            min_samples_split=self.node_size + 1,
            random_state=self.random_state,
        )


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(Model):
    name = "boosting"
    title = "Gradient boosting"
    summary = "Small trees, each correcting those before it. Usually the strongest."

    trees: int = declare(100, TREES)
    learning_rate: float = declare(
        0.1,
        Param("Learning rate", "How much each tree counts.", float, 0.001, 1, (0.01, 0.5, 0.01)),
    )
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
            categorical_features=categorical if categorical.any() else None,
            # The built-in validation split would hold copies and synthetic rows.
            early_stopping=False,
            random_state=self.random_state,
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
class Wrapped(Measuring):
    """Any scikit-learn classifier, given scaled and complete columns."""

    name = "custom"
    title = "Your classifier"
    summary = "A scikit-learn classifier passed to the library."

    classifier: Any

    def _estimator(self, categorical: Bools) -> Any:
        estimator = clone(self.classifier)
        unseeded = {
            name: self.random_state
            for name, value in estimator.get_params().items()
            if name.split("__")[-1] == "random_state" and value is None
        }
        return estimator.set_params(**unseeded)

    def _scores(self, matrix: Floats) -> Floats:
        if hasattr(self.estimator_, "predict_proba"):
            return super()._scores(matrix)
        if not hasattr(self.estimator_, "decision_function"):
            return np.asarray(self.estimator_.predict(matrix)[:, None] == self.classes_, float)
        margin = self.estimator_.decision_function(matrix)
        return np.asarray(
            expit(np.outer(margin, [-1, 1])) if margin.ndim == 1 else softmax(margin, axis=1)
        )
