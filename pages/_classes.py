"""For three or more classes: the full confusion matrix, and each class against the rest."""

from collections.abc import Mapping

import pandas as pd
import streamlit as st

from pages import _widgets
from pages._text import caption, escape
from rarelab.plots import curves, matrices
from rarelab.study.by_class import class_reading, class_table
from rarelab.study.fitting import Scored
from rarelab.study.provenance import Change
from rarelab.wording import figure


def sizes(change: Change) -> None:
    """Each class's training rows, before and after the method."""
    table = pd.DataFrame([change.before, change.after], ["Before", "After"], change.dataset.classes)
    st.dataframe(table, alt="Training rows of each class, before and after")


def cards(scored_by_title: Mapping[str, Scored]) -> None:
    """The same rows under one or two settings, side by side."""
    places = st.columns(len(scored_by_title))
    for number, (title, scored) in enumerate(scored_by_title.items()):
        with places[number], st.card(escape(title), caption="Each row is called its top class"):
            drawn = matrices.class_confusion(scored.class_matrix, scored.dataset)
            _widgets.chart(drawn, f"classes_{number}", "Rows by true class and by call")
            caption(class_reading(scored))
    tabs = st.tabs(
        [escape(title) for title in scored_by_title], key="class_curves", on_change="rerun"
    )
    for number, (tab, scored) in enumerate(zip(tabs, scored_by_title.values(), strict=True)):
        if tab.open:
            with tab:
                _against_the_rest(scored, number)


def _against_the_rest(scored: Scored, number: int) -> None:
    lines, sweeps = curves.class_lines(scored), scored.class_sweeps
    left, right = st.columns(2)
    with left:
        _widgets.chart(curves.roc(lines, 380), f"class_roc_{number}", "ROC curve of each class")
        caption(f"Each class against the rest. Macro ROC AUC is {figure(sweeps.macro_roc_auc)}.")
    with right:
        drawn = curves.precision_recall(lines, 380)
        _widgets.chart(drawn, f"class_pr_{number}", "Precision-recall curve of each class")
        caption(f"Macro average precision is {figure(sweeps.macro_average_precision)}.")
    st.dataframe(class_table(scored), hide_index=True, alt="The figures of each class")
