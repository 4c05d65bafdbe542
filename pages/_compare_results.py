"""What the Compare page shows of a comparison, finished or not."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from pages import _state, _widgets
from pages._text import caption, escape, paragraph
from rarelab.export.files import FORMATS, to_bytes
from rarelab.plots import comparison as plots
from rarelab.plots import curves, sweeps
from rarelab.study.comparison import Comparison, Row
from rarelab.study.comparison.advice import half_reading, spread_reading, sweep_reading
from rarelab.study.comparison.table import leaderboard_table

_PAGES = {"playground": "Playground", "threshold": "Threshold"}
_VERDICT_COLOURS = {
    "Better": "green",
    "Worse": "red",
    "Unclear": "violet",
    "Baseline": "gray",
    "Failed": "orange",
    "Pending": "gray",
}
_DESTINATION = "compare_destination"
_WIDEST_TITLE = 350


def follow_click() -> None:
    if page := st.session_state.pop(_DESTINATION, None):
        st.switch_page(f"pages/{page}.py")


def answer(comparison: Comparison) -> None:
    with st.container(border=True, gap="xsmall"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(escape(comparison.headline), anchor=False)
            if best := comparison.recommended:
                st.button(
                    "Choose its threshold",
                    icon=":material/tune:",
                    on_click=partial(_open, comparison, best, "threshold"),
                )
        paragraph(comparison.recommendation)


def differences(comparison: Comparison) -> None:
    with st.card("How far is each from no resampling?"):
        _widgets.chart(
            plots.differences(comparison),
            "differences",
            "Each method's change from no resampling, with its interval",
        )
        caption(spread_reading(comparison))


def leaderboard(comparison: Comparison) -> None:
    rows, measure = comparison.leaderboard, comparison.measure
    st.header("How do they rank?", anchor=False)
    table = {
        "Method": [row.title for row in rows],
        "Verdict": [[row.verdict.capitalize()] for row in rows],
        measure.title: [row.value for row in rows],
        "Change (corrected interval)": [comparison.change(row) for row in rows],
    }
    config: dict[str, Any] = {
        "Verdict": st.column_config.MultiselectColumn(
            options=list(_VERDICT_COLOURS), color=list(_VERDICT_COLOURS.values()), width=95
        ),
        measure.title: st.column_config.NumberColumn(format=f"%.{comparison.digits}f"),
        "Change (corrected interval)": st.column_config.TextColumn(width=190),
    }
    for page, title in _PAGES.items():
        table[page] = [title if row.can_open else None for row in rows]
        config[page] = st.column_config.ButtonColumn(
            "Open in" if page == "playground" else "",
            key=f"compare_open_{page}",
            on_click=partial(_open_clicked, comparison, rows, page),
            width=100,
        )
    _table(table, config, "leaderboard", "Methods from best to worst")
    for row in rows:
        if row.failure:
            st.warning(escape(f"{row.title} failed. {row.failure}"), icon=":material/warning:")
    caption(comparison.design)


def at_half(comparison: Comparison) -> None:
    counted = [(row, row.at_half) for row in comparison.leaderboard if row.at_half is not None]
    if not (reading := half_reading(comparison)):
        return
    st.header("Why does resampling seem to help?", anchor=False)
    table = {
        "Method": [row.title for row, _ in counted],
        "Found at 0.5": [round(matrix.tp) for _, matrix in counted],
        "Threshold alone": [round(row.matched_found) for row, _ in counted],
        "False alarms": [round(matrix.fp) for _, matrix in counted],
        "F1 at 0.5": [matrix.f1 for _, matrix in counted],
        "Average precision": [row.mean("average_precision") for row, _ in counted],
        "ROC AUC": [row.mean("roc_auc") for row, _ in counted],
    }
    number = st.column_config.NumberColumn
    config = {name: number(format="%.3f") for name in list(table)[4:]}
    config |= {name: number(format="localized") for name in list(table)[1:4]}
    config["Threshold alone"] = number(
        format="localized", help="What no resampling finds when it flags as many rows."
    )
    _table(table, config, "at_half", "What each method finds at a score of 0.5")
    caption(reading)


def sweep(comparison: Comparison) -> None:
    grid = comparison.plan.sweep
    if grid is None or not (reading := sweep_reading(comparison)):
        return
    names = " and ".join(name for name, _ in grid.axes)
    st.header(escape(f"{'Does' if len(grid.axes) == 1 else 'Do'} {names} matter?"), anchor=False)
    paragraph(reading)
    places = st.columns(len(grid.axes))
    with places[0], st.card(escape(comparison.measure.title)):
        drawn = sweeps.metric_against_parameter(comparison)
        _widgets.chart(drawn, "sweep_metric", "The metric against the parameter")
        caption(
            "Each band is the 95% interval of a mean. The verdicts pair the folds, so they can",
            "tell apart settings whose bands overlap.",
        )
    if len(places) == 2:
        with places[1], st.card("Change from no resampling"):
            _widgets.chart(
                sweeps.heatmap(comparison), "sweep_heatmap", "The change at each setting"
            )
            clear = sum(row.verdict in ("better", "worse") for row in comparison.sweep_rows)
            caption(f"Clearly better or worse: {clear or 'none'} of the {len(grid.points)}.")
    lines = sweeps.sweep_lines(comparison)
    for place, key, title, draw in zip(
        st.columns(2),
        ("sweep_pr", "sweep_roc"),
        ("Precision-recall curves", "ROC curves"),
        (curves.precision_recall, curves.roc),
        strict=True,
    ):
        with place, st.card(title):
            _widgets.chart(draw(lines, 440), key, title)
    cut = len(grid.points) > sweeps.MOST_CURVES
    caption(
        f"The best {sweeps.MOST_CURVES} settings are drawn." if cut else "",
        "The closer the curves, the less the setting matters. They pool the test rows of every",
        "fold, so their areas, in brackets, differ a little from the means over folds.",
    )


def ending(comparison: Comparison) -> None:
    if noted := [row for row in comparison.rows if row.notes]:
        with st.expander("What the methods reported"):
            for row in noted:
                caption(f"{row.title}:", *row.notes)
    st.download_button(
        "Download the leaderboard",
        lambda: to_bytes(leaderboard_table(comparison)),
        "comparison.csv",
        FORMATS["csv"],
        icon=":material/download:",
        on_click="ignore",
    )


def _table(columns: dict[str, Any], config: dict[str, Any], key: str, alt: str) -> None:
    # Left to itself, the column would keep the width of the titles that it first showed.
    width = min(_WIDEST_TITLE, 24 + round(6.3 * max(map(len, columns["Method"]))))
    st.dataframe(
        pd.DataFrame(columns),
        column_config=config | {"Method": st.column_config.TextColumn(width=width)},
        hide_index=True,
        height="content",
        placeholder="",
        key=key,
        alt=alt,
    )


def _open_clicked(comparison: Comparison, rows: Sequence[Row], page: str) -> None:
    _open(comparison, rows[st.session_state[f"compare_open_{page}"].row], page)


def _open(comparison: Comparison, row: Row, page: str) -> None:
    _state.apply(lambda _: comparison.recipe_of(row))
    st.session_state[_DESTINATION] = page
