"""Widgets that show a value held elsewhere and report changes to it, and the chart element."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import plotly.graph_objects as go
import streamlit as st

from pages import _state
from pages._text import escape
from rarelab.params import Param, Value
from rarelab.plots.style import CONFIG

T = TypeVar("T")


def bound(key: str, value: T, on_change: Callable[[T], object]) -> dict[str, Any]:
    """Widget arguments that make it show ``value`` and hand each change to ``on_change``."""
    # Setting an equal value would still be sent, and would pull back a slider that is mid-drag.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def choose(
    label: str,
    key: str,
    options: Mapping[T, str] | Sequence[T],
    value: T,
    on_change: Callable[[T], object],
    **settings: Any,
) -> None:
    """A select box. Given a mapping, it shows the values and reports the keys."""
    titles = options if isinstance(options, Mapping) else {item: str(item) for item in options}
    st.selectbox(
        label,
        list(titles),
        format_func=titles.__getitem__,
        **bound(key, value, on_change),
        **settings,
    )


def optional_choice(
    label: str,
    key: str,
    options: Sequence[Any],
    value: Any,
    on_change: Callable[[Any], object],
    empty: str,
    **settings: Any,
) -> None:
    """A select box that can be cleared, and then shows ``empty``."""
    arguments = bound(key, value, on_change)
    st.selectbox(label, options, index=None, placeholder=empty, **arguments, **settings)


def parameter(
    param: Param,
    value: Value,
    on_change: Callable[[Any], object],
    key: str,
    empty: str = "Automatic",
) -> None:
    """The widget that suits a declared parameter."""
    label, hint = escape(param.label), escape(param.help)
    if param.kind is bool:
        st.toggle(label, help=hint, **bound(key, value, on_change))
    elif param.choices and param.default is None:
        optional_choice(label, key, param.choices, value, on_change, empty, help=hint)
    elif param.choices:
        choose(label, key, param.choices, value, on_change, help=hint)
    elif param.kind is str:
        changed = bound(key, value or "", lambda text: on_change(text or None))
        st.text_input(label, help=hint, placeholder=empty, **changed)
    elif param.slider and value is not None:
        low, high, step = map(param.kind, param.slider)
        value = param.kind(value)
        # A link or a recipe may hold a valid value beyond the slider's usual ends.
        ends = min(low, value), max(high, value)
        st.slider(
            label,
            *ends,
            step=step,
            format=_format(param),
            help=hint,
            **bound(key, value, on_change),
        )
    else:
        low, high = (None if end is None else param.kind(end) for end in (param.low, param.high))
        st.number_input(
            label,
            low,
            high,
            value=None if param.default is None else "min",
            step=param.kind(1),
            format=_format(param),
            placeholder=empty,
            help=hint,
            **bound(key, None if value is None else param.kind(value), on_change),
        )


def _format(param: Param) -> str:
    return "%d" if param.kind is int else "%g"


def setting(name: str, param: Param, value: Value, empty: str = "Automatic") -> None:
    """A widget for one named setting of the recipe."""
    parameter(param, value, lambda new: _state.update(**{name: new}), f"set_{name}", empty)


def chart(figure: go.Figure, key: str, alt: str, **settings: Any) -> None:
    st.plotly_chart(figure, key=key, alt=alt, config=CONFIG, **settings)
