"""Asking the same things of any scikit-learn estimator."""

from typing import Any

import numpy as np
from scipy.special import expit, softmax
from sklearn.utils.validation import has_fit_parameter

from rarelab.arrays import Floats
from rarelab.errors import RarelabError


def takes_weights(estimator: Any) -> bool:
    return bool(has_fit_parameter(estimator, "sample_weight"))


def no_weights(name: str) -> RarelabError:
    return RarelabError(
        f"{name} takes no weights, so it cannot be used with class weights or row weights. "
        "Choose another model or a resampling method."
    )


def seeded(estimator: Any, seed: int | None) -> Any:
    """The estimator, with this seed wherever it has none of its own."""
    unseeded = [name for name, own in seeds_of(estimator).items() if own is None]
    return estimator.set_params(**dict.fromkeys(unseeded, seed))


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
