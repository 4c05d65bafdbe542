"""The contract of a model: a scikit-learn classifier that takes a table as it is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, has_fit_parameter

from rarelab.arrays import Bools, Floats
from rarelab.errors import RarelabError
from rarelab.models.encoding import Encoder
from rarelab.params import check_params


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

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_params(self)
        self.encoder_ = Encoder()
        matrix = self.encoder_.fit_transform(X)
        categorical = self.encoder_.categorical_
        self.estimator_ = self._estimator(categorical)
        weights = {} if sample_weight is None else {"sample_weight": sample_weight}
        if weights and not has_fit_parameter(self.estimator_, "sample_weight"):
            raise RarelabError(
                f"{type(self.estimator_).__name__} takes no weights, so it cannot be used with "
                "class weights or row weights. Choose another model or a resampling method."
            )
        self.preparation_ = self._preparation(categorical, bool(weights))
        if self.preparation_ is not None:
            matrix = self.preparation_.fit_transform(matrix)
        self.estimator_.fit(matrix, y, **weights)
        self.classes_ = self.estimator_.classes_
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Each class's score. After resampling or weighting these are not probabilities."""
        check_is_fitted(self)
        matrix = self.encoder_.transform(X)
        if self.preparation_ is not None:
            matrix = self.preparation_.transform(matrix)
        return self._scores(matrix)

    def predict(self, X: Any) -> Any:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _scores(self, matrix: Floats) -> Floats:
        return np.asarray(self.estimator_.predict_proba(matrix))
