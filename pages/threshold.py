"""From scores to a decision: one threshold, what it costs, and whom it misses."""

from functools import partial

import streamlit as st

from pages import (
    _controls,
    _findings,
    _patience,
    _state,
    _threshold_control,
    _threshold_pins,
    _threshold_rule,
    _threshold_tabs,
)
from pages._text import caption, escape
from rarelab.plots import threshold
from rarelab.study import decision_text as text
from rarelab.study.forecast import forecast
from rarelab.study.pins import decide_or_fix

CHART_HEIGHT = 235

_controls.sidebar()
lab, recipe = _state.current()

with st.container(horizontal=True, vertical_alignment="center"):
    with st.container(gap=None):
        st.title("Where should the line be drawn?", anchor=False)
        subject = st.empty()
    _threshold_pins.buttons()
_findings.leak_warning()
_threshold_rule.controls()

decision, failure = _patience.compute(
    "fit", partial(decide_or_fix, lab, recipe), partial(forecast, lab, recipe), "Fitting"
)
with subject:
    caption(f"{recipe.method_title} · {recipe.model_title}.", text.subject(decision))

with st.container(border=True, gap="xsmall"):
    _threshold_control.control(decision, _threshold_tabs.open_cell)
    origin = text.origin(decision)
    if failure or not decision.is_met:
        st.warning(escape(failure or origin), icon=":material/warning:")
    else:
        caption(origin)
    if cautions := " ".join([text.evidence(decision), text.population(decision)]).strip():
        st.markdown(f":orange[:material/info:] :small[{escape(cautions)}]")

charts = (
    ("Scores by class", threshold.distributions, text.scores_reading),
    ("ROC curve", threshold.roc, text.roc_reading),
    ("Precision-recall curve", threshold.precision_recall, text.precision_reading),
)
with st.grid(len(charts), min_column_width=250):
    for title, draw, reading in charts:
        with st.card(title, height="stretch"):
            _threshold_control.chart(draw, decision, CHART_HEIGHT, f"{title}, with the threshold")
            caption(reading(decision))

_threshold_tabs.show(decision)
