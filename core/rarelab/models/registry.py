"""Every model that can be chosen by name."""

from collections.abc import Mapping
from typing import Any

from rarelab.errors import RarelabError
from rarelab.models.base import Model
from rarelab.models.classifiers import Boosting, Forest, Logistic
from rarelab.params import Value, check_values, params_of
from rarelab.wording import quoted

MODELS: dict[str, type[Model]] = {model.name: model for model in (Boosting, Forest, Logistic)}


def model_named(name: str) -> type[Model]:
    if name not in MODELS:
        raise RarelabError(f"There is no model {quoted(name)}. Choose from {', '.join(MODELS)}.")
    return MODELS[name]


def build_model(name: str, values: Mapping[str, Value], seed: int) -> Model:
    model = model_named(name)
    check_values(model.title, params_of(model), values)
    arguments: dict[str, Any] = {**values, "random_state": seed}
    return model(**arguments)
