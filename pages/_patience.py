"""Long work: its cost is said before it starts, and its progress is shown."""

import time
from collections.abc import Callable
from concurrent import futures
from functools import partial
from typing import TypeVar

import streamlit as st

from pages import _state
from rarelab.study.forecast import Forecast, duration

T = TypeVar("T")

_LEEWAY = 1.5
"""A visitor who has agreed to one wait is not asked again about one up to this much longer."""


def compute(lane: str, job: Callable[[], T], foresee: Callable[[], Forecast], doing: str) -> T:
    """As `_state.compute`. If the job would take minutes, the page ends here until it is wanted."""
    with st.container():
        expected = _agreed(foresee, doing)
        future = _state.start(lane, job)
        if not expected.is_noticeable:
            with st.spinner(doing):
                return _state.finish(future)
        _follow(future, expected, doing)
        return _state.finish(future)


def _agreed(foresee: Callable[[], Forecast], doing: str) -> Forecast:
    with st.spinner(doing):
        expected = _state.compute("forecast", foresee)
    expected.check_memory()
    kept = _state.bench().kept
    if expected.is_long and expected.seconds > _LEEWAY * kept.get("patience", 0):
        with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
            st.markdown(
                f":orange[:material/hourglass_top:] **{doing} would take "
                f"{duration(expected.seconds)} on this table.** Random under-sampling, a higher "
                "imbalance ratio or a simpler model is quicker."
            )
            agree = partial(kept.__setitem__, "patience", expected.seconds)
            st.button("Start anyway", type="primary", on_click=agree)
        st.stop()
    return expected


def _follow(future: futures.Future[T], expected: Forecast, doing: str) -> None:
    bar, start, shown = st.empty(), time.monotonic(), 0
    while not _state.is_ready(future):
        _state.visit()  # Lets a superseded run end.
        if (spent := int(time.monotonic() - start)) > shown:
            shown = spent
            bar.progress(min(0.95, spent / expected.seconds), expected.progress(doing, spent))
    bar.empty()
