"""The Rare values page's figures: a method's gain in the rare range, its cost, and its rivals."""

import numpy as np
import streamlit as st

from pages import _widgets
from pages._text import caption, escape, paragraph
from rarelab.plots import regression
from rarelab.study.regression import Predicted, RegressionTrial, sentences
from rarelab.study.regression.resampling import numbers_of
from rarelab.study.regression.sentences import amount
from rarelab.wording import count, percent

_COLUMNS = {
    "rare": "Error when rare",
    "usual": "Error elsewhere",
    "overall": "Error overall",
    "rmse": "RMSE overall",
    "found": "Rare rows called rare",
    "false_alarms": "False alarms",
}


def headline(trial: RegressionTrial) -> None:
    ours, plain = trial.method.errors, trial.baseline.errors
    compared = not trial.plan.is_baseline

    def tile(label: str, value: str, beneath: str | None, meaning: str) -> None:
        # Grey, since a fall in one error is bought with a rise in the other.
        st.metric(
            label,
            value,
            beneath,
            help=meaning,
            border=True,
            height="stretch",
            delta_color="off",
            delta_arrow="off",
        )

    def error(name: str, rows: str) -> None:
        without = f"{amount(getattr(plain, name))} without" if compared else None
        meaning = f"The mean absolute error on {rows}, in the target’s units."
        tile(_COLUMNS[name], amount(getattr(ours, name)), without, meaning)

    with st.grid(5 if compared else 4, min_column_width=150, gap="xsmall"):
        tile(
            "Rare test rows",
            f"{trial.rare_rows:,}",
            f"of {len(trial.method.actual):,}",
            "Everything said here about the rare range rests on these rows.",
        )
        error("rare", "test rows whose true value is rare")
        if compared:
            tile(
                "Shift alone",
                amount(trial.shifted.errors.rare),
                f"{amount(trial.shifted.errors.usual)} elsewhere",
                "The error in the rare range with no resampling, when every prediction is moved "
                "towards it by one constant. The constant is learnt on training rows, to cost "
                "as much elsewhere as the method does.",
            )
        error("usual", "the other test rows")
        error("overall", "all test rows")
    paragraph(sentences.reading(trial))


def prediction_cards(trial: RegressionTrial) -> None:
    shown = {"baseline": (trial.plan.baseline.method_title, trial.baseline)}
    if not trial.plan.is_baseline:
        shown["method"] = trial.plan.method_title, trial.method
    *places, last = st.columns(len(shown) + 1)
    for place, (key, (title, predicted)) in zip(places, shown.items(), strict=True):
        with place, st.card(escape(title), height="stretch"):
            drawn = regression.predicted_against_actual(trial, predicted)
            _widgets.chart(drawn, f"predicted_{key}", "Predicted against actual values")
            caption(_calls(predicted), "Exact predictions lie on the dotted line.")
    with last, st.card("Is it more than a shift?", height="stretch"):
        alt = "Error in the rare range against error elsewhere"
        _widgets.chart(regression.trade_off(trial), "trade_off", alt)
        caption(_place_against_shifts(trial))


def error_table(trial: RegressionTrial) -> None:
    with st.card("How does it compare with trivial rivals?"):
        table = trial.table()
        shown = table.map(amount).assign(
            found=[f"{found:,} of {trial.rare_rows:,}" for found in table["found"]],
            false_alarms=[f"{alarms:,}" for alarms in table["false_alarms"]],
        )
        st.table(shown.rename(columns=_COLUMNS), border="horizontal")
        caption(
            sentences.against_constants(trial),
            "Errors are mean absolute errors. A row is called rare when its prediction is in",
            "the rare range.",
        )


def distribution_cards(trial: RegressionTrial) -> None:
    dataset, numbers = trial.dataset, numbers_of(trial.dataset)
    left, right = st.columns(2)
    with left, st.card("How rare is the range?", height="stretch"):
        drawn = regression.target_distribution(dataset, trial.baseline.rare)
        _widgets.chart(drawn, "distribution", "Rows by target value")
        caption(
            f"{dataset.counts[1]:,} of {count(len(numbers), 'row')}",
            f"({percent(dataset.counts[1] / len(numbers))}) are {dataset.classes[1]}. The median",
            f"is {amount(float(np.median(numbers)))}, and values run from {amount(numbers.min())}",
            f"to {amount(numbers.max())}. Set the range in the sidebar.",
        )
    with right, st.card("What does the model learn from?", height="stretch"):
        alt = "Share of the training rows by target value"
        _widgets.chart(regression.training_distribution(trial), "training", alt)
        caption(sentences.training_change(trial))


def _calls(predicted: Predicted) -> str:
    errors, rare = predicted.errors, int(predicted.is_rare.sum())
    most = max(rare, len(predicted.actual) - rare)
    return (
        f"Puts {errors.found:,} of {count(rare, 'rare row')} in the rare range, with "
        f"{count(errors.false_alarms, 'false alarm')}."
        + (" A sample is drawn." if most > regression.MOST_POINTS else "")
    )


def _place_against_shifts(trial: RegressionTrial) -> str:
    line = "A useful method lies below the line"
    if trial.plan.is_baseline:
        return f"{line}, which is what moving every prediction by a constant achieves."
    place = {"better": "does", "worse": "lies above", "unclear": "is not clearly below"}
    return f"{line}. This one {place[trial.verdict]}. The bar is the gap’s 95% interval."
