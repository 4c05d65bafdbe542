"""Classifiers and regressors that take tables as they are."""

from rarelab.models.bagging import BalancedBagging, BalancedForest, EasyEnsemble
from rarelab.models.base import Model
from rarelab.models.boosting import AdaBoost, BalancedBoosting, RUSBoost, SMOTEBoost
from rarelab.models.classifiers import KNN, Boosting, Logistic, Tree, Wrapped
from rarelab.models.forest import Forest
from rarelab.models.registry import MODELS, build_model, model_named
from rarelab.models.regressors import REGRESSORS, Regressor

__all__ = [
    "KNN",
    "MODELS",
    "REGRESSORS",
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
    "Regressor",
    "SMOTEBoost",
    "Tree",
    "Wrapped",
    "build_model",
    "model_named",
]
