"""A numeric target with a rare range, predicted as a number."""

from functools import partial

import streamlit as st

from pages import _findings, _patience, _rare_controls, _rare_results, _state
from pages._text import caption, escape, notes
from rarelab.export.files import FORMATS, to_bytes
from rarelab.export.tables import resampled_table
from rarelab.study.regression import regression_trial
from rarelab.study.regression.trial import regression_forecast
from rarelab.wording import quoted

lab, recipe = _state.current()
if recipe.columns.rare_range == (None, None):
    _rare_controls.invitation()
    st.stop()

plan = _rare_controls.sidebar()
dataset = lab.dataset(recipe)
with st.container(gap=None):
    question = f"How well is {quoted(dataset.target)} predicted when it is {dataset.classes[1]}?"
    st.title(escape(question), anchor=False)
    caption(
        f"{lab.table.name}: {plan.regressor_title.lower()} predicts the number itself.",
        f"The test rows were split off {lab.splitter(recipe).description}, before any resampling.",
    )
_findings.leak_warning()

foresee = partial(regression_forecast, lab, recipe, plan)
trial = _patience.compute("fit", partial(regression_trial, lab, recipe, plan), foresee, "Fitting")
with st.container():
    _rare_results.headline(trial)
    with st.container():
        notes(trial.notes)
    _rare_results.prediction_cards(trial)
    _rare_results.distribution_cards(trial)
    _rare_results.error_table(trial)

with st.container(horizontal=True, vertical_alignment="center"):
    st.download_button(
        "Download the resampled training rows",
        lambda: to_bytes(trial.sample.with_numbers(resampled_table(trial.sample.change))),
        f"resampled-{plan.method}.csv",
        FORMATS["csv"],
        icon=":material/download:",
        on_click="ignore",
    )
    caption("Each row is marked original, copy or synthetic. The test rows are not included.")
