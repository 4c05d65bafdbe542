"""Models that predict a number, from a table encoded as it is for the classifiers."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin, clone, is_regressor
from sklearn.utils.validation import check_is_fitted

from rarelab.arrays import Bools, Floats
from rarelab.errors import RarelabError
from rarelab.models.classifiers import boosting_arguments
from rarelab.models.encoding import Binner, Encoder, Standardiser
from rarelab.models.estimators import no_weights, seeded, takes_weights

REGRESSORS = {
    "boosting": "Gradient boosting",
    "forest": "Random forest",
    "linear": "Linear regression",
}


def check_regressor(kind: Any) -> None:
    if not (kind in REGRESSORS if isinstance(kind, str) else _is_regressor(kind)):
        raise RarelabError(
            f"regressor must be one of {', '.join(REGRESSORS)} or a scikit-learn regressor, "
            f"not {kind!r}."
        )


def _is_regressor(kind: Any) -> bool:
    return isinstance(kind, BaseEstimator) and is_regressor(kind)


class Regressor(RegressorMixin, BaseEstimator):
    """One of ``REGRESSORS``, or any scikit-learn regressor given scaled and complete columns."""

    def __init__(self, kind: Any = "boosting", random_state: int | None = None) -> None:
        self.kind, self.random_state = kind, random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_regressor(self.kind)
        self.encoder_ = Encoder()
        matrix = self.encoder_.fit_transform(X)
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        self.preparation_, estimator = self._parts(self.encoder_.categorical_, bool(weights))
        if weights and not takes_weights(estimator):
            raise no_weights(type(estimator).__name__)
        if self.preparation_ is not None:
            matrix = self.preparation_.fit_transform(matrix)
        # An area or a loss is never negative, and predicting one would only weaken the baseline.
        self.lowest_ = 0 if np.min(y) >= 0 else -np.inf
        self.estimator_ = seeded(estimator, self.random_state).fit(matrix, y, **weights)
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self, "estimator_")
        matrix = self.encoder_.transform(X)
        if self.preparation_ is not None:
            matrix = self.preparation_.transform(matrix)
        return np.asarray(self.estimator_.predict(matrix), dtype=float).clip(self.lowest_)

    def _parts(self, categorical: Bools, weighted: bool) -> tuple[Any | None, Any]:
        """What prepares the encoded matrix, and what learns from it."""
        from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
        from sklearn.linear_model import Ridge

        if self.kind == "boosting":
            # Larger trees chase the few extreme values, which would weaken the baseline.
            trees = HistGradientBoostingRegressor(
                max_leaf_nodes=8, **boosting_arguments(categorical)
            )
            return Binner(categorical) if weighted else None, trees
        if self.kind == "forest":
            return None, RandomForestRegressor(100, min_samples_leaf=5, max_features=1 / 3)
        return Standardiser(categorical), Ridge() if self.kind == "linear" else clone(self.kind)
