"""Every model that can be chosen by name."""

from collections.abc import Mapping
from typing import Any

from rarelab.errors import RarelabError
from rarelab.models.bagging import BalancedBagging, BalancedForest, EasyEnsemble
from rarelab.models.base import Model
from rarelab.models.boosting import AdaBoost, BalancedBoosting, RUSBoost, SMOTEBoost
from rarelab.models.classifiers import KNN, Boosting, Logistic, Tree
from rarelab.models.forest import Forest
from rarelab.params import Value, check_values, params_of
from rarelab.wording import quoted

_PLAIN = (Boosting, Forest, Logistic, Tree, KNN, AdaBoost)
_RESAMPLING = (
    BalancedForest,
    BalancedBagging,
    EasyEnsemble,
    RUSBoost,
    SMOTEBoost,
    BalancedBoosting,
)
MODELS: dict[str, type[Model]] = {model.name: model for model in (*_PLAIN, *_RESAMPLING)}


def model_named(name: str) -> type[Model]:
    if name not in MODELS:
        raise RarelabError(f"There is no model {quoted(name)}. Choose from {', '.join(MODELS)}.")
    return MODELS[name]


def build_model(name: str, values: Mapping[str, Value], seed: int) -> Model:
    model = model_named(name)
    check_values(model.title, params_of(model), values)
    arguments: dict[str, Any] = {**values, "random_state": seed}
    return model(**arguments)
