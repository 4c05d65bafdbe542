"""The presentation's stepper and type sizes, and the wait for its verdict."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages import _compare_run, _compare_state, _state
from rarelab.data.examples import Example
from rarelab.study.story import CHAPTERS

_LARGE_TYPE = """<style>
[data-testid="stSidebar"] { display: none; }
div:has(> .st-key-stage) { flex: none; height: max(540px, 100vh - 135px); }
[data-testid="stMainBlockContainer"] { padding-bottom: 0; }
.st-key-slide h1 { font-size: clamp(2rem, 3.1vw, 4rem); padding-top: 0; }
.st-key-answer p { font-size: clamp(1.3rem, 2vw, 2.6rem); line-height: 1.3; font-weight: 600; }
.st-key-detail p { font-size: clamp(1rem, 1.35vw, 1.7rem); line-height: 1.4; opacity: 0.75; }
[class*="st-key-figure_title"] p { font-size: clamp(1rem, 1.25vw, 1.6rem); font-weight: 600; }
</style>"""


def steps() -> str:
    """The step on screen. The arrow keys move it, and the URL holds it."""
    st.html(_LARGE_TYPE)
    keys = list(CHAPTERS)
    with st.container(horizontal=True, vertical_alignment="center"):
        step = st.segmented_control(
            "Step",
            keys,
            default=keys[0],
            required=True,
            format_func=CHAPTERS.__getitem__,
            key="step",
            bind="query-params",
            label_visibility="collapsed",
        )
        st.space("stretch")
        for label, arrow, move in (("Back", "Left", -1), ("Next", "Right", 1)):
            place = keys.index(step) + move
            st.button(
                label,
                shortcut=arrow,
                disabled=place not in range(len(keys)),
                on_click=st.session_state.__setitem__,
                args=("step", keys[place % len(keys)]),
            )
    return step


def stage() -> DeltaGenerator:
    """Room for one step. The style above makes it as high as the window allows."""
    return st.container(key="stage", height=600, border=False)


def await_verdict() -> None:
    """Offer the study, or follow it. On an example it starts unasked, so a link is enough."""
    study, desk = _compare_state.current_study(), _compare_state.desk()
    if desk.run is None and isinstance(_state.bench().source, Example):
        _compare_state.start()
    if desk.run is not None and desk.run.is_active:
        _compare_run.follow(desk.run, len(study.remaining()))
    elif _compare_state.latest() is not None:
        st.rerun()
    else:
        _compare_run.estimate(study, _compare_run.offer(study))
