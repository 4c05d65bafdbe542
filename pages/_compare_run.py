"""Starting, following and cancelling a study."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages import _compare_state, _state
from pages._compare_state import Run
from pages._text import caption, escape, paragraph
from rarelab.errors import RarelabError
from rarelab.study.comparison import Study
from rarelab.study.comparison.estimate import study_forecast
from rarelab.study.comparison.workers import warm_up
from rarelab.study.forecast import duration
from rarelab.study.recipe import BASELINE
from rarelab.wording import count, listed

_REFRESH_SECONDS = 0.6


@st.fragment(run_every=_REFRESH_SECONDS)
def follow(run: Run, unfinished_rows: int) -> None:
    """Only the bar is redrawn, until there is a new row to show."""
    if not run.is_active or len(run.study.remaining()) != unfinished_rows:
        st.rerun()
    done, total = run.study.progress()
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        st.progress(
            done / total, f"{done:,} of {total:,} fits. You can visit other pages meanwhile."
        )
        st.button("Cancel", icon=":material/stop:", on_click=run.cancel)


def offer(study: Study) -> DeltaGenerator:
    """The button, and the place for its estimate, which takes a moment to make."""
    done, total = study.progress()
    waiting = study.remaining()
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(gap="xxsmall"):
            if done:
                titles = [row.title for row in study.result().rows if row.entry in waiting]
                paragraph(f"{done:,} of {total:,} fits are kept. Still to come: {listed(titles)}.")
            else:
                models = dict.fromkeys(e.model_title for e in study.entries if e.is_baseline)
                tried = {e.method for e in study.entries if e.method.name != BASELINE}
                methods = count(len(tried), "method")
                references = ", beside simple references" if study.plan.references else ""
                paragraph(
                    f"{listed(models)}, with no resampling and with {methods}{references}:",
                    f"{count(total, 'fit')} in all.",
                )
            slot = st.empty()
        st.button(
            "Resume" if done else "Run the study",
            type="primary",
            icon=":material/play_arrow:",
            on_click=_compare_state.start,
        )
    return slot


def estimate(study: Study, slot: DeltaGenerator) -> None:
    with slot:
        caption("Estimating the time…")
    warm_up()
    expected = _state.compute("estimate", partial(study_forecast, study))
    with slot:
        try:
            expected.check_memory()
        except RarelabError as error:
            st.warning(escape(error), icon=":material/warning:")
        else:
            caption(f"It should take {duration(expected.seconds)}.")
