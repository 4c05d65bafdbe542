"""The sidebar's method, model and split controls, built from the declared parameters."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import streamlit as st

from pages import _state, _widgets
from pages._text import caption, escape
from rarelab.models import MODELS, model_named
from rarelab.params import Param, Value, params_of
from rarelab.samplers import METHODS, Family, method_named
from rarelab.samplers.registry import THEN
from rarelab.samplers.sizing import SIZES
from rarelab.samplers.targets import parse_targets, targets_text
from rarelab.study.recipe import Choice, Recipe
from rarelab.study.splits import SplitPlan

FAMILY_HELP = "\n\n".join(f"**{family}.** {escape(family.help)}" for family in Family)
_FIRST_PERC_OVER = 300
_SIZE_TITLES = {"ratio": "Imbalance ratio", "perc_over": "perc\\_over", "targets": "Per class"}


def method_titles() -> dict[str, str]:
    """Family by family, the common methods first in each."""
    return {
        name: f"{method.title} · {family.lower()}"
        for family in Family
        for name, method in METHODS.items()
        if method.family is family
    }


def method() -> None:
    choice = _state.bench().recipe.method
    first, _, second = choice.name.partition("+")
    params = method_named(choice.name).params
    titles = method_titles()
    _widgets.choose("Method", "method", titles, first, _set_method, help=FAMILY_HELP)
    caption(METHODS[first].summary)
    with st.container():
        _parameters({n: p for n, p in params.items() if not p.advanced}, choice.values)
    if METHODS[first].family is Family.UNCHANGED:
        return
    with st.expander("More method settings"):
        _parameters({n: p for n, p in params.items() if p.advanced}, choice.values)
        _widgets.optional_choice(
            "Then apply",
            "then",
            list(titles)[1:],
            second or None,
            lambda name: _set_method(f"{first}+{name}" if name else first),
            "Nothing more",
            format_func=titles.__getitem__,
            help="A second method, run on the first one's result.",
        )


def model() -> None:
    choice = _state.bench().recipe.model
    assert isinstance(choice, Choice), "the dashboard only offers models by name"
    kind = model_named(choice.name)
    titles = {name: model.title for name, model in MODELS.items()}
    _widgets.choose(
        "Model",
        "model",
        titles,
        choice.name,
        lambda name: _state.update(model=name),
        help=escape(kind.summary),
    )
    with st.expander("Model, test share and seed"):
        with st.container():
            _parameters(params_of(kind), choice.values)
        split()


def split() -> None:
    recipe = _state.bench().recipe
    _widgets.setting("test_share", params_of(SplitPlan)["test_share"], recipe.split.test_share)
    _widgets.setting("seed", params_of(Recipe)["seed"], recipe.seed)


def sidebar() -> None:
    """The method and the model, for a page that shows one recipe."""
    with st.sidebar:
        with st.container():
            method()
        with st.container():
            model()


def _set_method(name: str) -> None:
    """A method comes back with the settings that it was left with."""
    here = _state.bench()
    left: dict[str, Choice] = here.kept.setdefault("methods", {})
    left[here.recipe.method.name] = here.recipe.method
    first = left.get(name.partition("+")[0], Choice(name))
    _state.apply(
        lambda recipe: replace(recipe, method=left.get(name, Choice(name, **first.values)))
    )


def _parameters(params: Mapping[str, Param], values: Mapping[str, Value]) -> None:
    for name, param in params.items():
        if name.removeprefix(THEN) == "ratio":
            _size(name.removesuffix("ratio"), params, values)
        elif name == "sampler":
            _widgets.choose(
                param.label,
                name,
                method_titles(),
                str(values.get(name, param.default)),
                lambda inside: _state.update(sampler=inside),
                help=param.help,
            )
        elif name.removeprefix(THEN) not in SIZES:
            _widgets.setting(name, param, values.get(name, param.default))


def _size(prefix: str, params: Mapping[str, Param], values: Mapping[str, Value]) -> None:
    """The imbalance ratio or, on request, perc_over or a number of rows for each class."""
    lab, recipe = _state.current()
    chosen = next((way for way in SIZES if values.get(prefix + way) is not None), "ratio")
    ways = [way for way in SIZES if prefix + way in params]
    if len(lab.dataset(recipe).classes) == 2 and chosen != "targets":
        ways.remove("targets")

    def switch(way: str) -> None:
        """Each way comes back with the value that it was left with."""
        counts = _sizes()
        balance = (max if "perc_over" in ways else min)(counts.values())
        sizes = targets_text(dict.fromkeys(counts, balance))
        first: dict[str, Value] = {"ratio": None, "perc_over": _FIRST_PERC_OVER, "targets": sizes}
        owner = recipe.method.name, prefix, sizes
        left = _state.bench().kept.setdefault("sizes", {}).setdefault(owner, first)
        left[chosen] = values.get(prefix + chosen)
        _state.update(**{prefix + each: left[way] if each == way else None for each in ways})

    if len(ways) > 1:
        titles = _SIZE_TITLES | ({"ratio": "Ratio"} if len(ways) > 2 else {})
        st.segmented_control(
            "Size by",
            ways,
            format_func=titles.__getitem__,
            required=True,
            label_visibility="collapsed",
            width="stretch",
            **_widgets.bound(f"{prefix}size_by", chosen, switch),
        )
    name = prefix + chosen
    if chosen == "targets":
        _targets(name, str(values[name]))
    else:
        _widgets.setting(name, params[name], values.get(name, 1))


def _sizes() -> dict[str, int]:
    """The training rows of each class that a method may change."""
    lab, recipe = _state.current()
    rows = lab.training(recipe)
    return {
        rows.label(label): int(size) for label, size in enumerate(rows.counts) if rows.active[label]
    }


def _targets(name: str, text: str) -> None:
    sizes = _sizes()
    targets = {label: parse_targets(text).get(label, size) for label, size in sizes.items()}

    def change(label: str, rows: int) -> None:
        _state.update(**{name: targets_text(targets | {label: rows})})

    columns = 2 if max(map(len, sizes)) <= 8 else 1
    with st.grid(columns, min_column_width=100, gap="xsmall"):
        for label, size in sizes.items():
            param = Param(f"{label} ({size:,})", "Its rows afterwards.", int, 1, default=size)
            _widgets.parameter(param, targets[label], partial(change, label), f"{name}_{label}")
