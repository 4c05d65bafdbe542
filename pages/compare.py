"""Does resampling help on this table? Methods and models on the same repeated folds."""

import streamlit as st

from pages import _compare_controls, _compare_results, _compare_run, _compare_state, _findings
from pages._text import caption, notes
from rarelab.wording import count, quoted

_compare_results.follow_click()
_compare_controls.sidebar()
study, run = _compare_state.current_study(), _compare_state.desk().run
dataset = study.dataset

with st.container(gap=None):
    st.title("Does resampling help on this table?", anchor=False)
    caption(
        f"{study.lab.table.name}: finding the {dataset.is_positive.sum():,}",
        f"{quoted(dataset.positive)} among {count(len(dataset.y), 'row')}.",
        "One split proves nothing, so every method is tried on the same repeated folds.",
    )
_findings.leak_warning()

# Read before the rows are, so that whatever finishes in between prompts another look.
is_running, unfinished_rows = run is not None and run.is_active, len(study.remaining())
comparison = study.result()
_compare_state.note_shown(comparison)
estimate_slot = None
with st.container():
    if comparison.is_finished:
        _compare_results.answer(comparison)
    elif run is not None and is_running:
        _compare_run.follow(run, unfinished_rows)
    else:
        estimate_slot = _compare_run.offer(study)
        if run is not None and run.outcome.done():
            run.outcome.result()  # Shows the error that ended it, if one did.
with st.container():
    notes(comparison.notes)

with st.container():
    _compare_results.sweep(comparison)
with st.container():
    if any(row.is_finished for row in comparison.rows):
        _compare_results.differences(comparison)
with st.container():
    _compare_results.leaderboard(comparison)
with st.container():
    _compare_results.at_half(comparison)
if comparison.is_finished:
    _compare_results.ending(comparison)
if estimate_slot is not None:
    _compare_run.estimate(study, estimate_slot)
