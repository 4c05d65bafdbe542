"""Everything that can leave the browser."""

import streamlit as st

from pages import _controls, _findings, _new_rows, _state, _take_away
from pages._text import caption, escape
from rarelab.errors import RarelabError
from rarelab.study.pins import title_of

_controls.sidebar()
lab, recipe = _state.current()

with st.container(gap=None):
    st.title("What do you want to take away?", anchor=False)
    caption(f"{lab.table.name}: {title_of(recipe)}.", "Every file follows these settings.")
_findings.leak_warning()

# All are laid out first and filled from the quickest, so that none waits for a fit needlessly.
progress = st.container()
with st.grid(2, min_column_width=380):
    report = st.card("Report", height="stretch")
    rows = st.card("Resampled rows", height="stretch")
    saved = st.card("Recipe", height="stretch")
    code = st.card("Python script", height="stretch")
scoring = st.card("Score new rows")

with saved:
    _take_away.recipe()
with code:
    _take_away.script()
place = progress
try:
    _take_away.rows(rows, progress)
    _take_away.report(report, progress)
    with (place := scoring):
        _new_rows.show()
except RarelabError as error:
    place.error(escape(error), icon=":material/error:")
