"""The home page: one method on one table, before and after."""

from functools import partial

import streamlit as st

from pages import _classes, _controls, _findings, _patience, _results, _scatters, _state, _widgets
from pages._text import caption, escape, notes
from rarelab.data.examples import Example
from rarelab.export.files import FORMATS, to_bytes
from rarelab.export.tables import resampled_table
from rarelab.study.forecast import sample_forecast
from rarelab.wording import count, quoted

_controls.sidebar()
here = _state.bench()
lab, recipe, kept = here.lab, here.recipe, here.kept
dataset = lab.dataset(recipe)

with st.container(horizontal=True, vertical_alignment="bottom"):
    with st.container(gap=None):
        subject = "resampling" if recipe.is_baseline else recipe.method_title
        st.title(escape(f"What changes with {subject}?"), anchor=False)
        about = f"{count(len(dataset.y), 'row')} and {count(dataset.X.shape[1], 'input')}."
        caption(
            f"{lab.table.name}:",
            here.source.summary if isinstance(here.source, Example) else about,
            f"The imbalance ratio is {dataset.imbalance_ratio:,.4g}.",
        )
    _scatters.axes_control(lab, recipe)
_findings.leak_warning()

foresee = partial(sample_forecast, lab, recipe)
change = _patience.compute("sample", partial(lab.change, recipe), foresee, "Resampling")
view = _scatters.lay_out(lab, recipe, change)
with st.container():
    if len(dataset.classes) > 2:
        _classes.sizes(change)
    notes(change.sample.notes)

on_training = kept.get("on_training", False)
with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
    st.header("Did it help?", anchor=False, width="content")
    _results.threshold_control(recipe.decision)
    st.toggle(
        "Training rows",
        help="Score the rows that the model learnt from, to see how much it overfits.",
        **_widgets.bound("on_training", on_training, partial(kept.__setitem__, "on_training")),
    )

experiment = _scatters.fit(lab, recipe, view, on_training)
scored = experiment.method
with st.container():
    _results.headline(experiment)
    judged = f"{len(scored.rows):,} {'training' if on_training else 'test'} rows"
    caption(
        f"{recipe.model_title} on {judged}, {scored.sweep.positives:,} of them",
        quoted(dataset.positive) + (", against the rest." if len(dataset.classes) > 2 else "."),
        "The model learnt from these rows, so the figures flatter it."
        if on_training
        else f"They were split off {lab.splitter(recipe).description}, before any resampling.",
    )
    with st.container():
        notes(scored.notes)
    _results.curve_cards(experiment)
    _results.matrix_cards(experiment)
    if len(dataset.classes) > 2:
        st.header("What about the other classes?", anchor=False)
        _classes.cards(experiment.sides)

with st.container(horizontal=True, vertical_alignment="center"):
    st.download_button(
        "Download the resampled training rows",
        lambda: to_bytes(resampled_table(change)),
        f"resampled-{recipe.method.name}.csv",
        FORMATS["csv"],
        icon=":material/download:",
        on_click="ignore",
    )
    caption("Each row is marked original, copy or synthetic. The test rows are not included.")
