"""Figures that question a decision: its probabilities, whom it misses and what it relies on."""

import numpy as np
import plotly.graph_objects as go

from rarelab.arrays import Floats
from rarelab.metrics import Reliability, reliability
from rarelab.plots.curves import guide
from rarelab.plots.style import (
    BASELINE,
    LEGEND,
    METHOD,
    RARE,
    Trace,
    axis,
    faded,
    figure,
    named_ticks,
)
from rarelab.study.cells import Breakdown
from rarelab.study.decision import Decision
from rarelab.study.fitting import Scored
from rarelab.study.importance import Importance
from rarelab.study.score_scale import roundest
from rarelab.wording import percent

SHOWN_COLUMNS = 15
_TICKS = np.array([0.15, 0.32, 0.5, 0.72, 1])
"""About where labels go, along an axis."""
_BAR_HEIGHT = 30


def score_reliability(
    decision: Decision, baseline: Scored | None = None, height: int = 320
) -> go.Figure:
    """The raw scores against what happened, beside those of no resampling if given."""
    sides = [("Scores", decision.test, METHOD)]
    if baseline is not None:
        sides.insert(0, ("Scores without resampling", baseline, BASELINE))
    traces = [
        _bins(name, reliability(test.is_positive, test.scores, decision.rule.prevalence), colour)
        for name, test, colour in sides
    ]
    return _diagram(traces, "Mean score", height)


def probability_reliability(decision: Decision, height: int = 320) -> go.Figure:
    bins = reliability(decision.test.is_positive, decision.probabilities, decision.rule.prevalence)
    return _diagram([_bins("Calibrated probabilities", bins, METHOD)], "Mean probability", height)


def breakdown(parts: Breakdown) -> go.Figure:
    """Positive rows found and missed in each band."""
    places = list(range(len(parts.names)))
    traces: list[Trace] = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": [getattr(matrix, cell) for matrix in parts.matrices],
            "y": places,
            "marker": {"color": colour},
            "hovertemplate": "%{x:,}",
        }
        for name, cell, colour in (("Found", "tp", RARE), ("Missed", "fn", faded(RARE, 0.28)))
    ]
    traces[-1] |= {
        "text": [f"{m.tp:,} of {m.positives:,}" if m.positives else "" for m in parts.matrices],
        "textposition": "outside",
        "cliponaxis": False,
    }
    most = max(matrix.positives for matrix in parts.matrices)
    return figure(
        traces,
        max(200, 60 + _BAR_HEIGHT * len(places)),
        barmode="stack",
        bargap=0.3,
        legend=LEGEND | {"traceorder": "normal"},
        xaxis=axis(visible=False, range=[0, 1.3 * most], fixedrange=True),
        yaxis=_names_axis(parts.names),
    )


def importance(measured: Importance) -> go.Figure:
    """The mean fall for the columns that matter most, with the range over the shuffles."""
    names, drops = measured.columns[:SHOWN_COLUMNS], measured.drops[:SHOWN_COLUMNS]
    mean = drops.mean(axis=1)
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": mean,
        "y": list(range(len(names))),
        "error_x": _whiskers(mean, drops.min(axis=1), drops.max(axis=1), BASELINE),
        "marker": {"color": METHOD},
        "hovertemplate": "%{x:.3f}<extra></extra>",
    }
    return figure(
        [bars],
        max(170, 70 + _BAR_HEIGHT * len(names)),
        bargap=0.3,
        xaxis=axis("Fall in average precision when shuffled"),
        yaxis=_names_axis(names),
    )


def _names_axis(names: tuple[str, ...]) -> dict[str, object]:
    ticks = named_ticks(range(len(names)), names)
    return axis(range=[len(names) - 0.5, -0.5], showgrid=False, fixedrange=True, **ticks)


def _whiskers(middle: Floats, low: Floats, high: Floats, colour: str) -> Trace:
    spans = {"array": high - middle, "arrayminus": middle - low}
    return spans | {"type": "data", "color": colour, "thickness": 1.5, "width": 0}


def _bins(name: str, bins: Reliability, colour: str) -> Trace:
    observed, low, high = np.sqrt([bins.observed, bins.low, bins.high])
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "x": np.sqrt(bins.predicted),
        "y": observed,
        "error_y": _whiskers(observed, low, high, faded(colour, 0.45)),
        "text": [
            f"Said {percent(said)}<br>{positives:,} of {rows:,} rows were positive"
            for said, positives, rows in zip(bins.predicted, bins.positives, bins.rows, strict=True)
        ],
        "hovertemplate": "%{text}<extra></extra>",
        "line": {"color": colour, "width": 2},
        "marker": {"size": 8},
        "showlegend": True,
    }


def _diagram(traces: list[Trace], title: str, height: int) -> go.Figure:
    """On square-root axes: small shares get room, and unlike on logarithms 0 has a place."""
    top = max(max(*trace["x"], *(trace["y"] + trace["error_y"]["array"])) for trace in traces)
    edges = np.square(top * (_TICKS[:, None] + [-0.06, 0.06])).clip(0, 1)
    shares = [0, *(roundest(low, high) for low, high in edges.tolist())]
    ticks = named_ticks(np.sqrt(shares).tolist(), list(map(percent, shares)))
    scale = {"range": [-0.03 * top, 1.07 * top], "tickangle": 0, **ticks}
    return figure(
        [guide([0, 1], [0, 1], "As often as claimed"), *traces],
        height,
        xaxis=axis(title, **scale),
        yaxis=axis("Share that were positive", **scale),
    )
