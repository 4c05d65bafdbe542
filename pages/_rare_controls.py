"""The Rare values page's own settings, and what it says when the target is not a number."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages import _controls, _state, _widgets
from pages._text import caption, paragraph
from rarelab.data.examples import Example, InsuranceLosses
from rarelab.data.roles import Role
from rarelab.data.target import is_quantity
from rarelab.errors import RarelabError
from rarelab.models import REGRESSORS
from rarelab.params import params_of
from rarelab.study.regression import RANGE_METHODS, RegressionPlan
from rarelab.study.settings import parse_value
from rarelab.wording import listed, quoted

_KEPT = "regression_plan"
_PREFIX = "range_"
"""Sets these apart from the recipe's method, ratio and k, on screen and in the address bar."""
_PARAMS = params_of(RegressionPlan)


def sidebar() -> RegressionPlan:
    kept = _state.bench().kept
    if _KEPT not in kept:
        kept[_KEPT] = _from_url()
    plan: RegressionPlan = kept[_KEPT]

    def change(name: str, value: Any) -> None:
        kept[_KEPT] = replace(kept[_KEPT], **{name: value})

    def choose(name: str, titles: dict[str, str]) -> None:
        label, value = _PARAMS[name].label, getattr(plan, name)
        _widgets.choose(label, _PREFIX + name, titles, value, partial(change, name))

    with st.sidebar:
        choose("method", {name: method.title for name, method in RANGE_METHODS.items()})
        caption(RANGE_METHODS[plan.method].summary)
        with st.container():
            for name, value in plan.values.items():
                _widgets.parameter(_PARAMS[name], value, partial(change, name), _PREFIX + name)
        choose("regressor", REGRESSORS)
        with st.expander("Test share and seed"):
            _controls.split()
    _to_url(plan)
    return plan


def invitation() -> None:
    """In place of the results, for a target of classes."""
    lab, recipe = _state.current()
    st.title("Can a model predict rare values?", anchor=False)
    with st.container(width=720):
        paragraph(
            "This page is for a target that is a quantity, such as the size of an insurance claim",
            "or the area of a fire, where the values that matter most are the rarest. It tries",
            "resampling and weighting, and shows what they gain in the rare range and cost",
            "everywhere else.",
        )
        quantities = [
            name
            for name, role in lab.guessed_roles.items()
            if role is Role.NUMERIC and is_quantity(lab.table.frame[name])
        ]
        paragraph(
            f"The target now is {quoted(lab.target(recipe.columns))}, which holds classes.",
            f"To use this table, choose a quantity as the target in the sidebar: it has "
            f"{listed(map(quoted, quantities), most=4)}."
            if quantities
            else "This table has no quantity to choose instead.",
        )
        st.button("Open the insurance losses example", type="primary", on_click=_open_example)


def _open_example() -> None:
    _state.visit().bench = _state.example_bench(InsuranceLosses(), _state.bench().recipe.method)


def _from_url() -> RegressionPlan:
    plan = RegressionPlan()
    for name, param in _PARAMS.items():
        with suppress(KeyError, RarelabError):
            value: Any = parse_value(name, param, st.query_params[_PREFIX + name])
            plan = replace(plan, **{name: value})
    return plan


def _to_url(plan: RegressionPlan) -> None:
    is_shared = isinstance(_state.bench().source, Example)
    for name, param in _PARAMS.items():
        key, value = _PREFIX + name, getattr(plan, name)
        if not is_shared or value == param.default:
            st.query_params.pop(key, None)
        elif st.query_params.get(key) != str(value):
            st.query_params[key] = str(value)
