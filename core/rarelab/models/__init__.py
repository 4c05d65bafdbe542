"""Classifiers that take tables as they are."""

from rarelab.models.bagging import BalancedBagging, BalancedForest, EasyEnsemble
from rarelab.models.base import Model
from rarelab.models.boosting import AdaBoost, BalancedBoosting, RUSBoost, SMOTEBoost
from rarelab.models.classifiers import KNN, Boosting, Forest, Logistic, Tree, Wrapped
from rarelab.models.registry import MODELS, build_model, model_named

__all__ = [
    "KNN",
    "MODELS",
    "AdaBoost",
    "BalancedBagging",
    "BalancedBoosting",
    "BalancedForest",
    "Boosting",
    "EasyEnsemble",
    "Forest",
    "Logistic",
    "Model",
    "RUSBoost",
    "SMOTEBoost",
    "Tree",
    "Wrapped",
    "build_model",
    "model_named",
]
