"""Scoring an uploaded table with the fitted model, and the model itself as a download."""

import pickle
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages import _source, _state, _take_away
from pages._text import caption, escape, notes, paragraph
from rarelab.data.limits import DASHBOARD_BYTES
from rarelab.data.reading import ReadOptions
from rarelab.data.roles import PROVENANCE_PREFIX
from rarelab.errors import RarelabError
from rarelab.export.scoring import Predictor, ScoredRows

_SHOWN_ROWS = 200


def show() -> None:
    lab, recipe = _state.current()
    kept = _state.bench().kept
    build = partial(Predictor.from_lab, lab, recipe)
    predictor = _state.compute("fit", partial(lab.remember, "predictor", recipe, build))
    left, right = st.columns([3, 2], gap="large")
    with left:
        paragraph(
            "Upload rows with the same inputs, in any order and without the target. Each gets a",
            "calibrated probability and a decision.",
        )
        upload = st.file_uploader(
            "New rows",
            key="new_rows",
            label_visibility="collapsed",
            on_change=partial(kept.pop, "new_read", None),
        )
    with right:
        paragraph(
            "Or score them in your own code: a pickled scikit-learn classifier, with its",
            "preprocessing and threshold inside.",
        )
        dump = partial(pickle.dumps, predictor)
        _take_away.download("Download the model", dump, "model.pkl", "application/octet-stream")
    if upload is None:
        return
    read: ReadOptions = kept.get("new_read", ReadOptions())
    key = upload.file_id, read, recipe
    score = partial(predictor.score_table, upload.getvalue(), read, DASHBOARD_BYTES)
    try:
        with st.spinner("Scoring"):
            scored = _state.compute("score", partial(lab.remember, "new rows", key, score))
    except RarelabError as error:
        st.error(
            escape(error), title=escape(f"{upload.name} was not scored"), icon=":material/error:"
        )
        with st.container(horizontal=True):
            _source.settle_buttons(error, _reread)
            with st.popover("Reading options"):
                _source.reading_options(read, None, _reread, "new")
    else:
        _results(scored)


def _reread(**options: Any) -> None:
    kept = _state.bench().kept
    try:
        kept["new_read"] = replace(kept.get("new_read", ReadOptions()), **options)
    except RarelabError as error:
        _state.visit().refusal = str(error)


def _results(scored: ScoredRows) -> None:
    frame = scored.frame
    st.markdown(f"**{escape(scored.summary)}**")
    notes(scored.notes)
    ours = [PROVENANCE_PREFIX + name for name in ("decision", "probability")]
    st.dataframe(
        frame.head(_SHOWN_ROWS),
        hide_index=True,
        height=250,
        column_order=[*ours, *frame.columns.drop(ours)],
        alt="The first new rows, with their decisions",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        form = _take_away.table_format("scored_format")
        if _take_away.fits(frame, len(frame), form):
            _take_away.table(
                "Download the scored rows", lambda: frame, "scored", form, type="primary"
            )
        if len(frame) > _SHOWN_ROWS:
            caption(f"The first {_SHOWN_ROWS} are shown.")
