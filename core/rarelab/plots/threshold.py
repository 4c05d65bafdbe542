"""Figures on which a threshold is marked. The mark is always the last trace, so it can be moved."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from rarelab.metrics import Points
from rarelab.plots import curves
from rarelab.plots.style import (
    BASELINE,
    COMMON,
    LEGEND,
    METHOD,
    RARE,
    Trace,
    axis,
    faded,
    figure,
    named_ticks,
    plain,
    share_axis,
)
from rarelab.study.decision import Decision
from rarelab.study.decision_text import amount, batch_cost, batch_size
from rarelab.study.score_scale import BEYOND, ScoreScale, roundest, score_text, stops

_BARS = 36
_POINTS = 600
_EDGE = BEYOND + 0.02
_PEAK = 1.08


def marks(decision: Decision, thresholds: Sequence[float]) -> list[dict[str, Trace]]:
    """For each threshold, the ``x`` and ``y`` of the last trace of each figure, by its name."""
    sweep, rule = decision.sweep, decision.rule
    points = Points(np.asarray(thresholds), *sweep.counts(thresholds), sweep)
    cuts = ScoreScale(sweep).cuts(thresholds)
    costs = points.cost_per_case(rule.miss_cost, rule.false_alarm_cost)
    dots = {
        "roc": (points.false_alarm_rate, points.recall),
        "precision_recall": (points.recall, points.precision),
        "gains": (points.flagged_share, points.recall),
        "cost": (cuts, costs * batch_size(sweep.prevalence)),
    }
    columns = {name: list(map(_dot, x.tolist(), y.tolist())) for name, (x, y) in dots.items()}
    # The other three sides of the shaded box lie outside the axes.
    columns["distributions"] = [
        {"x": [2, cut, cut, 2], "y": [-2, -2, 2, 2]} for cut in cuts.tolist()
    ]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def roc(decision: Decision, height: int = 320) -> go.Figure:
    return _alone(curves.roc([_line(decision)], height))


def precision_recall(decision: Decision, height: int = 320) -> go.Figure:
    return _alone(curves.precision_recall([_line(decision)], height))


def distributions(decision: Decision, height: int = 320) -> go.Figure:
    """Positives above and the rest below.

    Each side has its own square-root scale, or one tall bar would flatten all the others.
    """
    test, scale = decision.test, ScoreScale(decision.sweep)
    bar = np.rint(scale.places(test.scores) * _BARS).astype(np.intp)
    traces: list[Trace] = []
    ticks = {0.0: "0"}
    for name, side, colour, sign in (
        (test.dataset.positive, test.is_positive, RARE, 1),
        (test.dataset.negative, ~test.is_positive, COMMON, -1),
    ):
        rows = np.pad(np.bincount(bar[side], minlength=_BARS + 1), 1)
        peak = int(rows.max())
        for tick in (peak, roundest(peak / 6, peak / 3)):
            if float(tick).is_integer():
                ticks[sign * math.sqrt(tick / peak)] = f"{tick:,.0f}"
        traces.append(
            {
                # Filled steps, because Plotly's quick way of moving the mark erases real bars.
                "type": "scatter",
                "mode": "lines",
                "fill": "tozeroy",
                "fillcolor": faded(colour, 0.75),
                "line": {"color": colour, "width": 0, "shape": "hvh"},
                "name": f"{plain(name, 14)} ({rows.sum():,})",
                "x": np.arange(-1, _BARS + 2) / _BARS,
                # A lone row among thousands is still drawn.
                "y": sign * np.maximum(np.sqrt(rows / peak), 0.02 * (rows > 0)),
                "customdata": rows.tolist(),
                "hovertemplate": "Rows: %{customdata:,}<extra></extra>",
            }
        )
    flagged = {
        "type": "scatter",
        "mode": "lines",
        "fill": "toself",
        "fillcolor": faded(METHOD, 0.12),
        "line": {"color": METHOD, "width": 2},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    return figure(
        [*traces, flagged | _mark_of(decision, "distributions")],
        height,
        legend=LEGEND | {"traceorder": "normal"},
        xaxis=_score_axis("Score", scale),
        yaxis=axis(
            "Rows",
            range=[-_PEAK, _PEAK],
            fixedrange=True,
            **named_ticks(list(ticks), list(ticks.values())),
        ),
    )


def cost(decision: Decision, height: int = 320) -> go.Figure:
    sweep, scale = decision.sweep, ScoreScale(decision.sweep)
    thresholds = sorted({*stops(sweep), decision.threshold})
    dots = [mark["cost"] for mark in marks(decision, thresholds)]
    costs = [dot["y"][0] for dot in dots]
    curve = _curve([dot["x"][0] for dot in dots], costs) | {
        "customdata": list(map(score_text, thresholds)),
        "hovertemplate": "Threshold %{customdata}<br>Cost %{y:,.4~r}<extra></extra>",
    }
    ends = {"nobody": costs[-1], "everybody": costs[0]}
    levels = [
        curves.guide([-_EDGE, 1 + _EDGE], [level, level], f"Flagging {name} ({amount(level)})")
        | {"line": {"color": BASELINE, "width": 1.5, "dash": dash}, "showlegend": True}
        for (name, level), dash in zip(ends.items(), ("dash", "dot"), strict=True)
    ]
    # Flagging everybody can cost a thousand times the rest, and would flatten the dip.
    cheaper, dearer = sorted(ends.values())
    wanted = max(min(dearer, 6 * cheaper) or dearer, batch_cost(decision, decision.threshold))
    top = 1.08 * wanted or 1
    return figure(
        [*levels, curve, _marker(decision, "cost")],
        height,
        xaxis=_score_axis("Threshold", scale),
        yaxis=axis(f"Cost per {batch_size(sweep.prevalence):,} cases", range=[-0.03 * top, top]),
    )


def gains(decision: Decision, height: int = 320) -> go.Figure:
    sweep = decision.sweep
    x, y, _ = sweep.gains_curve(_POINTS)
    hover = "Reviewing %{x:.1%} finds %{y:.1%}<extra></extra>"
    traces = [
        curves.guide([0, 1], [0, 1], "At random") | {"showlegend": True},
        curves.guide([0, sweep.prevalence, 1], [0, 1, 1], "A perfect model")
        | {"line": {"color": BASELINE, "width": 1, "dash": "dash"}, "showlegend": True},
        _curve(x, y) | {"hovertemplate": hover},
        _marker(decision, "gains"),
    ]
    return figure(
        traces, height, xaxis=share_axis("Cases reviewed"), yaxis=share_axis("Positives found")
    )


def _line(decision: Decision) -> curves.Line:
    return curves.Line("Test rows", decision.sweep, METHOD, decision.threshold)


def _alone(drawn: go.Figure) -> go.Figure:
    """One curve needs no legend."""
    drawn.layout.showlegend = False
    drawn.layout.margin.t = 10
    return drawn


def _dot(x: float, y: float) -> Trace:
    return {"x": [x], "y": [None if math.isnan(y) else y]}


def _mark_of(decision: Decision, name: str) -> Trace:
    return marks(decision, [decision.threshold])[0][name]


def _marker(decision: Decision, name: str) -> Trace:
    return _mark_of(decision, name) | {
        "type": "scatter",
        "mode": "markers",
        "marker": {"color": METHOD, "size": 12, "line": {"color": "white", "width": 1.5}},
        "showlegend": False,
        "hoverinfo": "skip",
    }


def _curve(x: Any, y: Any) -> Trace:
    line = {"color": METHOD, "width": 2.5}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "showlegend": False}


def _score_axis(title: str, scale: ScoreScale) -> dict[str, Any]:
    ticks = scale.ticks()
    labels = named_ticks(list(ticks), list(ticks.values()))
    return axis(title, range=[-_EDGE, 1 + _EDGE], tickangle=0, **labels)
