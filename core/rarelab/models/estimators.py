"""Asking the same things of any scikit-learn classifier."""

from typing import Any

import numpy as np
from scipy.special import expit, softmax
from sklearn.utils.validation import has_fit_parameter

from rarelab.arrays import Floats


def takes_weights(estimator: Any) -> bool:
    return bool(has_fit_parameter(estimator, "sample_weight"))


def seeds_of(estimator: Any) -> dict[str, Any]:
    """Every ``random_state`` in it, however deep, under the name that ``set_params`` takes."""
    params = estimator.get_params()
    return {name: params[name] for name in params if name.split("__")[-1] == "random_state"}


def scores_of(classifier: Any, matrix: Floats) -> Floats:
    """A score for each of its classes, summing to 1, from the finest output that it has."""
    if hasattr(classifier, "predict_proba"):
        return np.asarray(classifier.predict_proba(matrix))
    if not hasattr(classifier, "decision_function"):
        return np.asarray(classifier.predict(matrix)[:, None] == classifier.classes_, float)
    margin = classifier.decision_function(matrix)
    return np.asarray(
        expit(np.outer(margin, [-1, 1])) if margin.ndim == 1 else softmax(margin, axis=1)
    )
