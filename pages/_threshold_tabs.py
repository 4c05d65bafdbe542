"""What lies under the Threshold page's slider. Only the open tab is computed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import pandas as pd
import streamlit as st

from pages import _classes, _patience, _state, _threshold_pins, _threshold_rule, _widgets
from pages._text import caption, escape, paragraph
from pages._threshold_control import TABS, chart
from rarelab.data.roles import PROVENANCE_PREFIX
from rarelab.errors import RarelabError
from rarelab.export.files import FORMATS, to_bytes
from rarelab.export.tables import real_rows
from rarelab.metrics import RULES
from rarelab.plots import diagnosis, threshold
from rarelab.study import cells
from rarelab.study import decision_text as text
from rarelab.study.decision import Decision
from rarelab.study.forecast import forecast
from rarelab.study.importance import SHUFFLES, importance_forecast, permutation_importance
from rarelab.study.lab import Lab, fit_key
from rarelab.study.recipe import Recipe
from rarelab.study.score_scale import score_text
from rarelab.wording import count, percent, quoted

T = TypeVar("T")

_ROWS = "Rows"
_LISTED_ROWS = 1000
_MOST_BANDS = 10


def show(decision: Decision) -> None:
    bodies: dict[str, Callable[[Decision], None]] = {
        "Costs and gains": _costs,
        "Statistics": _statistics,
        "Probabilities": _probabilities,
        "Groups": _groups,
        _ROWS: _rows,
        "Importance": _importance,
        _threshold_pins.TITLE: lambda _: _threshold_pins.show(),
    }
    if len(decision.test.dataset.classes) > 2:
        bodies["All classes"] = _all_classes
    tabs = st.tabs(list(bodies), key=TABS, on_change="rerun")
    for tab, body in zip(tabs, bodies.values(), strict=True):
        if tab.open:
            with tab:
                body(decision)


def open_cell(cell: str) -> None:
    _state.bench().kept["cell"] = cell
    st.session_state[TABS] = _ROWS


def _keep(name: str) -> Callable[[object], None]:
    return partial(_state.bench().kept.__setitem__, name)


def _calibrating(job: Callable[[], T]) -> T:
    foresee = partial(forecast, *_state.current(), probabilities=True)
    return _patience.compute("calibration", job, foresee, "Calibrating")


def _costs(decision: Decision) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if decision.rule.rule != "cost":  # Otherwise they stand beside the rule.
            for name in RULES["cost"].fields:
                _threshold_rule.number(name, "costs")
            st.button(
                "Choose the least cost",
                on_click=partial(_state.update, rule="cost"),
                help="Chosen on training rows, so it may not be the lowest point on these rows.",
            )
    left, right = st.columns(2)
    with left, st.card("What do the errors cost?", height="stretch"):
        chart(threshold.cost, decision, 300, "Cost against the threshold")
        caption(text.cost_reading(decision))
    with right, st.card("What does more reviewing gain?", height="stretch"):
        chart(threshold.gains, decision, 300, "Positives found against cases reviewed")
        caption(text.gains_reading(decision))


def _statistics(decision: Decision) -> None:
    columns = ["Statistic", "Value", "95% interval", "Meaning"]
    table = pd.DataFrame(text.statistics_table(decision), columns=columns)
    st.table(table.map(escape), border="horizontal", hide_index=True, alt="Confusion statistics")
    caption("An interval covers the luck of the test rows, for this one fitted model.")


def _probabilities(_: Decision) -> None:
    lab, recipe = _state.current()
    decision, baseline = _calibrating(lambda: (lab.decision(recipe), lab.scored(recipe.baseline)))
    left, right = st.columns(2)
    with left, st.card("Can the scores be read as chances?", height="stretch"):
        drawn = diagnosis.score_reliability(decision, None if recipe.is_baseline else baseline)
        _widgets.chart(drawn, "score_reliability", "Reliability diagram of the scores")
        caption(
            text.mean_reading(decision, "scores", decision.test.scores),
            "Points under the dotted line claim more than happened. Bars are 95% intervals.",
        )
    with right, st.card("Does calibration put them right?", height="stretch"):
        drawn = diagnosis.probability_reliability(decision)
        _widgets.chart(drawn, "probability_reliability", "Reliability diagram after calibration")
        caption(text.mean_reading(decision, "probabilities", decision.probabilities))
    paragraph(text.brier_reading(decision))
    caption(text.calibration_reading(decision))


def _groups(decision: Decision) -> None:
    dataset, kept = decision.test.dataset, _state.bench().kept
    names = list(dict.fromkeys([*dataset.X.columns, *dataset.frame.columns]))
    column = kept["groups_by"] if kept.get("groups_by") in names else names[0]
    parts = cells.break_down(decision, column, kept.get("bands", cells.BANDS))
    with st.container(horizontal=True, gap="medium"):
        _widgets.choose("Break down by", "groups_by", names, column, _keep("groups_by"), width=300)
        st.slider(
            "Ranges",
            2,
            _MOST_BANDS,
            help="For numbers and dates: how many ranges of about equal numbers of test rows.",
            width=200,
            **_widgets.bound("bands", kept.get("bands", cells.BANDS), _keep("bands")),
        )
    with st.card("Who is missed?"):
        _widgets.chart(diagnosis.breakdown(parts), "groups", "Positives found and missed by group")
        caption(parts.reading)
        rows = [
            {
                "Group": name,
                **{title: getattr(matrix, cell) for cell, title in cells.CELLS.items()},
                "Recall": text.share_with_interval(matrix.recall, matrix.recall_interval),
                "False-alarm rate": percent(1 - matrix.specificity),
            }
            for name, matrix in zip(parts.names, parts.matrices, strict=True)
        ]
        st.dataframe(pd.DataFrame(rows), hide_index=True, alt="The test rows' counts in each group")


def _rows(decision: Decision) -> None:
    here = _state.bench()
    lab, recipe, matrix = here.lab, here.recipe, decision.matrix
    cell = here.kept.get("cell", "fn")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.segmented_control(
            "Cell",
            list(cells.CELLS),
            format_func=cells.CELLS.__getitem__,
            required=True,
            label_visibility="collapsed",
            **_widgets.bound("cell", cell, _keep("cell")),
        )
        st.space("stretch")
        download = st.container(width="content")
    table = _calibrating(partial(_cell_table, lab, recipe, decision, cell))
    download.download_button(
        f"Download {count(getattr(matrix, cell), 'row')}",
        lambda: to_bytes(table),
        f"{cells.CELLS[cell].lower().replace(' ', '-')}.csv",
        FORMATS["csv"],
        icon=":material/download:",
        on_click="ignore",
        disabled=table.empty,
    )
    if table.empty:
        caption(f"This cell holds no test row at a threshold of {score_text(decision.threshold)}.")
        return
    st.dataframe(
        table.head(_LISTED_ROWS),
        hide_index=True,
        column_config={
            PROVENANCE_PREFIX + name: st.column_config.NumberColumn(name.title(), format=form)
            for name, form in (("row", "%d"), ("score", "%.4g"), ("probability", "%.3g"))
        },
        alt="The test rows of one cell",
    )
    caption(
        f"The {_LISTED_ROWS:,} highest scores are listed, and the download has all."
        if len(table) > _LISTED_ROWS
        else "The highest score comes first.",
        "The probability is calibrated."
        if PROVENANCE_PREFIX + "probability" in table
        else "There are no probabilities: the Probabilities tab says why.",
    )


def _cell_table(lab: Lab, recipe: Recipe, decision: Decision, cell: str) -> pd.DataFrame:
    test, picked = decision.test, cells.rows_in(decision, cell)
    table = real_rows(test.dataset, test.rows[picked])
    added = {"row": table.pop(PROVENANCE_PREFIX + "row"), "score": test.scores[picked]}
    # With too few rare rows to calibrate on, the rows are still worth having.
    with suppress(RarelabError):
        added["probability"] = lab.decision(recipe).probabilities[picked]
    return pd.concat([pd.DataFrame(added).add_prefix(PROVENANCE_PREFIX), table], axis=1)


def _importance(decision: Decision) -> None:
    here, dataset = _state.bench(), decision.test.dataset
    key, columns = fit_key(here.recipe), dataset.X.shape[1]
    with st.card("What does the model rely on?"):
        caption(
            f"Each of the {count(columns, 'input')} is shuffled {SHUFFLES} times among the test",
            f"rows, to see how much worse the model then finds {quoted(dataset.positive)}.",
            "Inputs that carry the same information cover for each other, and relying on one does",
            "not make it a cause.",
        )
        if here.kept.get("importance") != key:
            st.button(
                "Measure importance", on_click=_keep("importance"), args=(key,), type="primary"
            )
            return
        job = partial(permutation_importance, here.lab, here.recipe)
        foresee = partial(importance_forecast, here.lab, here.recipe)
        measured = _patience.compute("importance", job, foresee, "Shuffling")
        _widgets.chart(diagnosis.importance(measured), "importance", "Importance of each input")
        cut = f"The top {diagnosis.SHOWN_COLUMNS} are drawn." * (columns > diagnosis.SHOWN_COLUMNS)
        caption(measured.reading, "Lines span the shuffles.", cut)


def _all_classes(decision: Decision) -> None:
    _classes.cards({_state.bench().recipe.method_title: decision.test})
