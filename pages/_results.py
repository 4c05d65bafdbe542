"""The Playground's figures: the method beside no resampling, at one threshold."""

import math
from functools import partial

import streamlit as st

from pages import _state, _widgets
from pages._text import caption, escape, paragraph
from rarelab.metrics import RULES, ConfusionMatrix, ThresholdRule
from rarelab.params import params_of
from rarelab.plots import curves, matrices
from rarelab.study.experiment import Experiment, finds
from rarelab.study.score_scale import score_text
from rarelab.wording import count, figure, percent

_STOPS = (0, 0.0001, 0.0003, 0.001, 0.002, 0.005, *(step / 100 for step in range(1, 101)))


def threshold_control(rule: ThresholdRule) -> None:
    """The slider or, while a rule of the Threshold page sets the threshold, a way back to it."""
    if rule.rule == "fixed":
        # The Threshold page sets values between the usual stops, which must still be shown.
        st.select_slider(
            "Threshold",
            sorted({*_STOPS, rule.threshold}),
            format_func=score_text,
            help=escape(params_of(ThresholdRule)["threshold"].help),
            **_widgets.bound(
                "set_threshold", rule.threshold, lambda new: _state.update(threshold=new)
            ),
        )
        return
    caption(f"Each side’s threshold follows your rule: {RULES[rule.rule].title}.")
    st.button("Set it by hand", on_click=partial(_state.update, rule="fixed"))


def headline(experiment: Experiment) -> None:
    outcomes = experiment.outcomes
    method, baseline = outcomes.method, outcomes.baseline
    ours, theirs = experiment.method.sweep, experiment.baseline.sweep
    compared = not experiment.recipe.is_baseline

    def tile(label: str, value: str, change: float, digits: int, meaning: str) -> None:
        shown = compared and not math.isnan(change)
        st.metric(
            label,
            value,
            f"{change:+,.{digits}f}" if shown else None,
            # Grey, since one split cannot say whether a change is a gain.
            delta_color="off",
            delta_arrow="auto" if shown and round(change, digits) else "off",
            help=meaning + (" The change is from no resampling." if compared else ""),
            border=True,
            height="stretch",
        )

    with st.grid(6 if compared else 5, min_column_width=130, gap="xsmall"):
        found = f"{method.tp:,} of {method.positives:,}"
        tile("Found", found, method.tp - baseline.tp, 0, "Positive rows that were flagged.")
        if compared:
            st.metric(
                "Threshold alone",
                f"{round(outcomes.matched.tp):,} of {method.positives:,}",
                f"same {method.flagged:,} flagged",
                delta_color="off",
                delta_arrow="off",
                help="What no resampling finds when it flags as many rows as the method does.",
                border=True,
                height="stretch",
            )
        tile("False alarms", f"{method.fp:,}", method.fp - baseline.fp, 0, "Flagged in error.")
        tile("F1", figure(method.f1), method.f1 - baseline.f1, 3, "Recall and precision in one.")
        for label, mine, rival, meaning in (
            (
                "Avg. precision",
                ours.average_precision,
                theirs.average_precision,
                "precision-recall",
            ),
            ("ROC AUC", ours.roc_auc, theirs.roc_auc, "ROC"),
        ):
            area = f"The area under the {meaning} curve, whatever the threshold."
            tile(label, figure(mine), mine - rival, 3, area)
    paragraph(experiment.reading)


def curve_cards(experiment: Experiment) -> None:
    recipe, ours, theirs = experiment.recipe, experiment.method.sweep, experiment.baseline.sweep
    lines = curves.experiment_lines(experiment)

    def area(name: str, mine: float, rival: float, interval: tuple[float, float]) -> str:
        span = f"(95% interval {figure(interval[0], 2)} to {figure(interval[1], 2)})"
        if recipe.is_baseline:
            return f"{name} is {figure(mine)} {span}."
        return f"{name} is {figure(mine)} {span} with the method and {figure(rival)} without."

    left, right = st.columns(2)
    with left, st.card("ROC curve"):
        _widgets.chart(curves.roc(lines), "roc", "Recall against the false-alarm rate")
        caption(
            area("ROC AUC", ours.roc_auc, theirs.roc_auc, ours.roc_auc_interval),
            "Dots mark the threshold.",
        )
    with right, st.card("Precision-recall curve"):
        _widgets.chart(curves.precision_recall(lines), "pr", "Precision against recall")
        caption(
            area(
                "Average precision",
                ours.average_precision,
                theirs.average_precision,
                ours.average_precision_interval,
            ),
            f"Guessing gets {figure(ours.prevalence)}.",
        )


def matrix_cards(experiment: Experiment) -> None:
    shown = experiment.titled_outcomes
    for key, (place, (title, matrix)) in enumerate(
        zip(st.columns(len(shown)), shown.items(), strict=True)
    ):
        with place, st.card(escape(title)):
            drawn = matrices.confusion(matrix, experiment.method.dataset)
            _widgets.chart(drawn, f"matrix_{key}", "Rows by true class and by call")
            caption(_matrix_sentence(matrix))


def _matrix_sentence(matrix: ConfusionMatrix) -> str:
    shared = "" if float(matrix.tp).is_integer() else " Tied scores are shared out."
    return (
        f"Flags {count(matrix.flagged, 'row')} and {finds(matrix)}. "
        f"Recall {percent(matrix.recall)}, precision {percent(matrix.precision)}.{shared}"
    )
