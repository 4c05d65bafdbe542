"""The Compare page's sidebar: what to compare, and on what."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages import _compare_state, _controls, _state, _widgets
from pages._text import caption, escape
from rarelab.errors import RarelabError
from rarelab.metrics import ThresholdRule
from rarelab.models import MODELS, model_named
from rarelab.params import params_of
from rarelab.samplers import METHODS, method_named
from rarelab.study.comparison import MEASURES, ComparisonPlan, Grid
from rarelab.study.comparison.plan import (
    USUAL_METHODS,
    USUAL_VALUES,
    entries_of,
    sweepable,
    titled,
    usual_methods,
)
from rarelab.study.recipe import BASELINE, Choice, Recipe
from rarelab.study.settings import parse_value


def sidebar() -> None:
    plan, recipe = _compare_state.desk().plan, _state.bench().recipe
    with st.sidebar:
        with st.container():
            _metric(plan, recipe)
        with st.container():
            _methods_and_models(recipe)
        with st.expander("Sweep a parameter"):
            _sweep(plan.sweep)
        with st.expander("Folds, references and seed"):
            for name in ("folds", "repeats", "references"):
                _widgets.parameter(
                    params_of(ComparisonPlan)[name],
                    getattr(plan, name),
                    partial(_set, name),
                    f"compare_{name}",
                )
            _widgets.setting("seed", params_of(Recipe)["seed"], recipe.seed)


def _set(name: str, value: Any) -> None:
    _change(lambda: {name: value})


def _change(changes: Callable[[], Mapping[str, Any]]) -> None:
    """A change that makes no plan is refused, and the plan stays as it was."""
    desk = _compare_state.desk()
    try:
        plan = replace(desk.plan, **changes())
        entries_of(plan, _compare_state.study_recipe())
    except RarelabError as error:
        _state.visit().refusal = str(error)
    else:
        desk.plan = plan


def _metric(plan: ComparisonPlan, recipe: Recipe) -> None:
    many_classes = len(_state.bench().lab.dataset(recipe).classes) > 2
    if plan.measure.is_macro and not many_classes:
        plan = _compare_state.desk().plan = replace(plan, metric=ComparisonPlan.metric)
    titles = {name: m.title for name, m in MEASURES.items() if many_classes or not m.is_macro}
    hint = escape(plan.measure.summary)
    _widgets.choose(
        "Judge on", "compare_metric", titles, plan.metric, partial(_set, "metric"), help=hint
    )
    if plan.metric == "cost":
        for name in ("miss_cost", "false_alarm_cost"):
            _widgets.setting(name, params_of(ThresholdRule)[name], getattr(recipe.decision, name))


def _methods() -> list[Choice]:
    plan, own = _compare_state.desk().plan, _compare_state.study_recipe()
    names = usual_methods(own) if plan.methods is None else plan.methods
    return _as_choices(names, own.method)


def _as_choices(given: Sequence[str | Choice], own: Choice) -> list[Choice]:
    return [c if isinstance(c, Choice) else own if c == own.name else Choice(c) for c in given]


def _method_title(choice: Choice) -> str:
    return titled(method_named(choice.name).title, choice.values)


def _model_title(choice: Choice) -> str:
    return titled(model_named(choice.name).title, choice.values)


def _methods_and_models(recipe: Recipe) -> None:
    own_model, current_model = _compare_state.study_recipe().model, recipe.model
    assert isinstance(own_model, Choice), "the dashboard only offers models by name"
    assert isinstance(current_model, Choice), "the dashboard only offers models by name"
    methods = _methods()
    models = _as_choices(_compare_state.desk().plan.models, own_model) or [own_model]
    usual = _as_choices(USUAL_METHODS, _compare_state.study_recipe().method)
    hint = "Each is judged against no resampling. A method’s parameters are set in the Playground."
    _pick(st.pills, "methods", methods, usual, _method_title, help=hint, selection_mode="multi")
    titles = {n: title for n, title in _controls.method_titles().items() if n != BASELINE}
    _widgets.optional_choice(
        "Add a method",
        "compare_add",
        [name for name in titles if Choice(name) not in methods],
        None,
        lambda name: _set("methods", [*methods, Choice(name)]) if name else None,
        "Add a method",
        format_func=titles.__getitem__,
        label_visibility="collapsed",
    )
    hint = "Every method is tried with each. A sweep and the references use the first."
    offered = [current_model, *map(Choice, MODELS)]
    _pick(st.multiselect, "models", models, offered, _model_title, help=hint, select_all=False)

    entries = entries_of(_compare_state.desk().plan, _compare_state.study_recipe())
    if not any((e.method, e.model) == (recipe.method, current_model) for e in entries):
        wider = {
            "methods": list(dict.fromkeys(methods + [recipe.method] * (not recipe.is_baseline))),
            "models": list(dict.fromkeys([*models, current_model])),
        }
        st.button(
            "Add the Playground’s choice",
            icon=":material/add:",
            help=escape(f"{_method_title(recipe.method)} with {_model_title(current_model)}"),
            on_click=partial(_change, lambda: wider),
        )


def _pick(
    widget: Callable[..., object],
    name: str,
    chosen: list[Choice],
    offered: list[Choice],
    title: Callable[[Choice], str],
    **settings: Any,
) -> None:
    by_title = {title(choice): choice for choice in (*offered, *chosen)}
    changed = _widgets.bound(
        f"compare_{name}",
        [title(choice) for choice in chosen],
        lambda titles: _set(name, [by_title[each] for each in titles]),
    )
    widget(name.capitalize(), list(by_title), wrap=True, **changed, **settings)


def _sweep(grid: Grid | None) -> None:
    titles = {name: method.title for name, method in METHODS.items() if sweepable(name)}
    _widgets.optional_choice(
        "Method to sweep",
        "compare_swept",
        list(titles),
        grid and grid.method,
        lambda name: _set_sweep(name, dict.fromkeys(sweepable(name)[:1] if name else [])),
        "No sweep",
        format_func=titles.__getitem__,
    )
    if grid is None:
        return
    axes = dict(grid.axes)
    st.pills(
        "Parameters, one or two",
        sweepable(grid.method),
        selection_mode="multi",
        format_func=escape,
        **_widgets.bound(
            "compare_axes",
            list(axes),
            lambda names: _set_sweep(grid.method, {name: axes.get(name) for name in names}),
        ),
    )
    for name, values in axes.items():
        st.text_input(
            escape(f"Values of {name}"),
            placeholder=_as_text(USUAL_VALUES[name]),
            **_widgets.bound(
                f"compare_values_{name}", _as_text(values), partial(_set_values, grid, name)
            ),
        )
    caption("Each setting is a row of the study, and counts as a comparison.")


def _as_text(values: Sequence[float]) -> str:
    return ", ".join(f"{value:g}" for value in values)


def _set_sweep(method: str, axes: Mapping[str, Any]) -> None:
    # The methods are written out, because a plan with a sweep would otherwise drop them.
    _change(lambda: {"methods": _methods(), "sweep": Grid(method, **axes) if axes else None})


def _set_values(grid: Grid, name: str, text: str) -> None:
    def changes() -> dict[str, Grid]:
        param = method_named(grid.method).params[name]
        values: Any = [parse_value(name, param, word) for word in text.replace(",", " ").split()]
        return {"sweep": Grid(grid.method, **dict(grid.axes) | {name: values or None})}

    _change(changes)
