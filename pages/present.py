"""The story of the current analysis, a step at a time, in large type and with no controls."""

from functools import partial

import streamlit as st

from pages import _compare_state, _findings, _patience, _present, _scatters, _state, _widgets
from pages._text import escape
from rarelab.plots.story import chapter_figures, enlarged
from rarelab.study.story import chapter, chapter_forecast

CHART_HEIGHT, CHART_TEXT = 400, 17

lab, recipe = _state.current()
step = _present.steps()
stage = _present.stage()
with stage:
    _findings.leak_warning()
comparison, axes = _compare_state.latest(), _scatters.chosen_axes(lab, recipe)

with stage:
    told = _patience.compute(
        "fit",
        partial(chapter, step, lab, recipe, comparison),
        partial(chapter_forecast, step, lab, recipe),
        "Computing",
    )
with stage.container(key="slide", gap="xsmall"):
    st.title(escape(told.question), anchor=False)
    st.container(key="answer").markdown(escape(told.answer))
    st.container(key="detail").markdown(escape(told.detail))

with stage.container(height="stretch"):
    if step == "verdict" and comparison is None:
        _present.await_verdict()
    elif figures := _state.compute(
        "fit", partial(chapter_figures, step, lab, recipe, comparison, axes)
    ):
        row = st.container(horizontal=True, height="stretch", gap="medium")
        for number, (title, figure) in enumerate(figures.items()):
            with row.container(height="stretch", gap=None):
                st.container(key=f"figure_title_{number}").markdown(escape(title))
                large = enlarged(figure, CHART_HEIGHT, CHART_TEXT)
                _widgets.chart(
                    large,
                    f"slide_{step}_{number}",
                    f"{told.question} Figure {number + 1}",
                    # A long list of methods scrolls, since its names cannot be squeezed.
                    height="content" if large.layout.height > CHART_HEIGHT else "stretch",
                )
