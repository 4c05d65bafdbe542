"""The threshold slider, with the sentence, the matrix and the charts that follow it mid-drag."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from pages import _state, _widgets
from rarelab.metrics import ConfusionMatrix, Interval
from rarelab.plots.style import COMMON, RARE
from rarelab.plots.threshold import marks
from rarelab.study.cells import CELLS
from rarelab.study.decision import Decision
from rarelab.study.decision_text import share_with_interval, stakeholder_sentence
from rarelab.study.lab import fit_key
from rarelab.study.score_scale import score_text, stops

TABS = "threshold_tabs"
_KEY = "threshold_control"
_CHART_PREFIX = "moving_"
_SOURCES = {
    kind: Path(__file__).with_suffix(f".{kind}").read_text("utf-8")
    for kind in ("html", "css", "js")
}


def control(decision: Decision, on_cell: Callable[[str], None]) -> None:
    """Releasing the slider, or typing a threshold, fixes the recipe's rule at that value."""
    lab, recipe = _state.current()
    dataset = decision.test.dataset
    key = fit_key(recipe), replace(decision.rule, rule="fixed", threshold=0)
    data = {
        "stops": lab.remember("stops", key, lambda: _described(decision, stops(decision.sweep))),
        "current": _described(decision, [decision.threshold])[0],
        "classes": [dataset.positive, dataset.negative],
        "colours": [RARE, COMMON],
        "chartPrefix": _CHART_PREFIX,
        "tabs": TABS,
    }

    def moved() -> None:
        _state.update(rule="fixed", threshold=float(st.session_state[_KEY]["moved"]))

    st.components.v2.component(_KEY, html=_SOURCES["html"], css=_SOURCES["css"], js=_SOURCES["js"])(
        key=_KEY,
        data=data,
        on_moved_change=moved,
        on_cell_change=lambda: on_cell(st.session_state[_KEY]["cell"]),
    )


def chart(
    draw: Callable[[Decision, int], go.Figure], decision: Decision, height: int, alt: str
) -> None:
    """One of the figures of `rarelab.plots.threshold`, keyed so that the slider finds it."""
    _widgets.chart(draw(decision, height), _CHART_PREFIX + draw.__name__, alt)


def _described(decision: Decision, thresholds: Sequence[float]) -> list[dict[str, Any]]:
    return [
        {"threshold": threshold, "label": score_text(threshold), "marks": mark}
        | _outcome(decision.sweep.at(threshold))
        for threshold, mark in zip(thresholds, marks(decision, thresholds), strict=True)
    ]


def _outcome(matrix: ConfusionMatrix) -> dict[str, Any]:
    sizes = 2 * [matrix.positives] + 2 * [matrix.negatives]
    counts = [getattr(matrix, cell) for cell in CELLS]
    return {
        "sentence": stakeholder_sentence(matrix),
        "cells": {
            cell: [f"{rows:,}", round(rows / size, 3)]
            for cell, rows, size in zip(CELLS, counts, sizes, strict=True)
        },
        "recall": _rate(matrix.recall, matrix.recall_interval),
        "precision": _rate(matrix.precision, matrix.precision_interval),
    }


def _rate(share: float, interval: Interval) -> tuple[str, list[float] | None]:
    ends = [round(end, 3) for end in (interval.low, share, interval.high)]
    return share_with_interval(share, interval), None if math.isnan(share) else ends
