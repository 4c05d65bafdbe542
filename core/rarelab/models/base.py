"""The contract of a model: a scikit-learn classifier that takes a table as it is."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from rarelab.arrays import Bools, Floats
from rarelab.errors import RarelabError
from rarelab.models.encoding import Encoder
from rarelab.models.estimators import no_weights, scores_of, takes_weights
from rarelab.params import check_params
from rarelab.samplers import Rows


@dataclass(eq=False, repr=False, kw_only=True)
class Model(ClassifierMixin, BaseEstimator, ABC):
    """A subclass declares its parameters as fields and says which estimator does the learning."""

    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]

    random_state: int | None = None

    @abstractmethod
    def _estimator(self, categorical: Bools) -> Any:
        """The unfitted classifier, for an encoded matrix with these categorical columns."""

    def _preparation(self, categorical: Bools, weighted: bool) -> Any | None:
        """A transformer that the encoded matrix passes through first, if one is needed."""
        return None

    def fit(
        self, X: Any, y: Any, sample_weight: Any = None, class_names: Sequence[str] | None = None
    ) -> Self:
        """If ``y`` holds positions in ``class_names``, messages use those names."""
        self.check()
        self.encoder_ = Encoder()
        matrix = self.encoder_.fit_transform(X)
        rows = Rows(X, y, weights=sample_weight)
        rows.names = class_names
        if rows.weights is not None and not rows.weights.any():
            raise RarelabError("Every row has a weight of 0, so nothing is learnt.")
        categorical = self.encoder_.categorical_
        self.estimator_ = self._estimator(categorical)
        weighted = sample_weight is not None
        if weighted and not self._takes_weights():
            raise no_weights(self._learner_name())
        self.preparation_ = self._preparation(categorical, weighted)
        if self.preparation_ is not None:
            matrix = self.preparation_.fit_transform(matrix)
        self.width_ = matrix.shape[1]
        self._learn(rows, matrix)
        return self

    def check(self) -> None:
        """Refuse parameters that are out of range."""
        check_params(self)

    def predict_proba(self, X: Any) -> Floats:
        """Each class's score. After resampling or weighting these are not probabilities."""
        check_is_fitted(self, "classes_")
        return self._scores(self._matrix(X))

    def predict(self, X: Any) -> Any:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def _takes_weights(self) -> bool:
        return takes_weights(self.estimator_)

    def _learner_name(self) -> str:
        return type(self.estimator_).__name__

    def _learn(self, rows: Rows, matrix: Floats) -> None:
        """Fit on ``matrix``, which is these rows encoded, and set ``classes_``."""
        weights = {} if rows.weights is None else {"sample_weight": rows.weights}
        self.estimator_.fit(matrix, np.ravel(rows.y), **weights)
        self.classes_ = self.estimator_.classes_

    def _matrix(self, X: Any) -> Floats:
        matrix = self.encoder_.transform(X)
        return matrix if self.preparation_ is None else self.preparation_.transform(matrix)

    def _scores(self, matrix: Floats) -> Floats:
        return scores_of(self.estimator_, matrix)
