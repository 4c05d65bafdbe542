"""Classifiers that take tables as they are."""

from rarelab.models.base import Model
from rarelab.models.classifiers import Boosting, Forest, Logistic, Wrapped
from rarelab.models.registry import MODELS, build_model, model_named

__all__ = [
    "MODELS",
    "Boosting",
    "Forest",
    "Logistic",
    "Model",
    "Wrapped",
    "build_model",
    "model_named",
]
