"""A recipe as flat named settings: the form that options, widgets and URLs all give."""

import dataclasses
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from rarelab.errors import RarelabError
from rarelab.models import MODELS, model_named
from rarelab.params import Param, Value, params_of
from rarelab.samplers import METHODS, method_named
from rarelab.samplers.registry import THEN
from rarelab.samplers.sizing import SIZES
from rarelab.study.recipe import Choice, Recipe
from rarelab.wording import quoted

_SECTIONS = ("columns", "split", "decision", "read")
_NAMES = {
    "target": Param("Target", "The column to predict.", str),
    "positive": Param("Positive class", "The class to find. By default, the rarest.", str),
    "group": Param("Group column", "Rows that share its value stay on one side of a split.", str),
    "time": Param("Time column", "Train on the earlier rows and test on the later.", str),
    "method": Param("Method", "How the training rows are resampled.", str),
    "model": Param("Model", "The classifier.", str),
}


def _merged(declarations: Iterable[Mapping[str, Param]]) -> dict[str, Param]:
    merged: dict[str, Param] = {}
    for params in declarations:
        merged |= {name: param for name, param in params.items() if name not in merged}
    return merged


@cache
def method_params() -> dict[str, Param]:
    """The parameters of any method."""
    return _merged(method.params for method in METHODS.values())


@cache
def model_params() -> dict[str, Param]:
    """The parameters of any model."""
    return _merged(map(params_of, MODELS.values()))


@cache
def all_settings() -> dict[str, Param]:
    blank = Recipe()
    then = {THEN + name: param for name, param in method_params().items()}
    sections = [params_of(getattr(blank, section)) for section in _SECTIONS]
    return _merged([_NAMES, params_of(Recipe), *sections, method_params(), then, model_params()])


def option_of(name: str) -> str:
    return "--" + name.replace("_", "-")


def settings_of(recipe: Recipe, defaults: bool = False) -> dict[str, Value]:
    """The method, the model and every setting that was changed, or with ``defaults`` all."""
    if not isinstance(recipe.model, Choice):
        raise RarelabError("A recipe with your own classifier cannot be written down as settings.")
    settings: dict[str, Value] = {}
    for name, choice, params in (
        ("method", recipe.method, method_named(recipe.method.name).params),
        ("model", recipe.model, params_of(model_named(recipe.model.name))),
    ):
        unset = {n: param.saved_default for n, param in params.items()} if defaults else {}
        settings |= {name: choice.name, **unset, **choice.values}
    values = {"seed": recipe.seed}
    for section in _SECTIONS:
        values |= vars(getattr(recipe, section))
    del values["roles"]
    known = all_settings()
    return settings | {n: v for n, v in values.items() if defaults or v != known[n].default}


def with_settings(recipe: Recipe, settings: Mapping[str, Value]) -> Recipe:
    """The recipe with these changed. Another method or model starts from its own defaults."""
    if unknown := [name for name in settings if name not in all_settings()]:
        raise RarelabError(f"There is no setting {quoted(unknown[0])}.")
    rest = dict(settings)

    def take(names: Iterable[str]) -> dict[str, Any]:
        return {name: rest.pop(name) for name in names if name in rest}

    changes = take(["seed"])
    for section in _SECTIONS:
        current = getattr(recipe, section)
        changes[section] = dataclasses.replace(current, **take(vars(current)))
    model = take(["model", *model_params()])
    if model:
        changes["model"] = _changed(recipe.model, model.pop("model", None), model)
    changes["method"] = _changed(recipe.method, rest.pop("method", None), rest)
    return dataclasses.replace(recipe, **changes)


def _changed(choice: Any, name: Value, values: Mapping[str, Value]) -> Choice:
    name = str(name or choice.name)
    kept = choice.values if isinstance(choice, Choice) and name == choice.name else {}
    # The ways to size a resampling exclude each other, so a new one replaces the old.
    for prefix in ("", THEN):
        sizes = {prefix + size for size in SIZES}
        if any(values.get(size) is not None for size in sizes):
            kept = {key: value for key, value in kept.items() if key not in sizes}
    return Choice(name, **{**kept, **values})


def parse_value(name: str, param: Param, text: str) -> Value:
    """A setting from the text of a URL or an option."""
    try:
        if param.kind is bool:
            return {"true": True, "false": False}[text.lower()]
        value: Value = param.kind(text)
    except (KeyError, ValueError):
        raise RarelabError(f"{name} must be {param.allowed}, not {quoted(text)}.") from None
    return value
