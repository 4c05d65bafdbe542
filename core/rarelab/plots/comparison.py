"""A comparison's rows: how good each is, and how it differs from the baseline."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from rarelab.metrics import Interval
from rarelab.plots.style import BASELINE, GUIDE, METHOD, Trace, axis, figure, plain
from rarelab.study.comparison import Comparison, Row

VERDICT_COLOURS = {"better": "#009E73", "worse": "#D6455D", "unclear": METHOD, "baseline": BASELINE}
_SYMBOLS = {"better": "triangle-up", "worse": "triangle-down", "unclear": "circle"}
ROW_HEIGHT = 30


def leaderboard(comparison: Comparison, height: int | None = None) -> go.Figure:
    """Each row's mean with its band, best at the top."""
    rows = [row for row in comparison.leaderboard if row.is_finished]
    marks = [(row.value, row.band, comparison.figure(row.value)) for row in rows]
    return _forest(
        comparison, rows, marks, comparison.measure.title, comparison.baseline.value, height
    )


def differences(comparison: Comparison, height: int | None = None) -> go.Figure:
    """Each row's paired difference from its baseline, with the interval behind its verdict."""
    rows = [row for row in comparison.leaderboard if row.is_finished]
    marks = [
        (row.judgement.difference.mean, row.judgement.interval, comparison.change(row))
        if row.judgement
        else (0.0, Interval(0.0, 0.0), "The baseline")
        for row in rows
    ]
    return _forest(comparison, rows, marks, f"Change in {comparison.measure.noun}", 0.0, height)


def _forest(
    comparison: Comparison,
    rows: Sequence[Row],
    marks: Sequence[tuple[float, Interval, str]],
    title: str,
    rule_at: float,
    height: int | None,
) -> go.Figure:
    traces: list[Trace] = []
    for verdict, colour in VERDICT_COLOURS.items():
        places = [place for place, row in enumerate(rows) if row.verdict == verdict]
        if not places:
            continue
        # The legend shows a trace's first mark, which should not be a reference's hollow one.
        places.sort(key=lambda place: rows[place].entry.is_reference)
        own = [marks[place] for place in places]
        symbol = _SYMBOLS.get(verdict, "diamond")
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": verdict.capitalize(),
                "x": [value for value, _, _ in own],
                "y": places,
                "error_x": {
                    "array": [interval.high - value for value, interval, _ in own],
                    "arrayminus": [value - interval.low for value, interval, _ in own],
                    "color": colour,
                    "thickness": 2,
                    "width": 0,
                },
                "marker": {
                    "color": colour,
                    "size": 12,
                    "symbol": [symbol + "-open" * rows[p].entry.is_reference for p in places],
                },
                "text": [f"{plain(rows[p].title)}<br>{marks[p][2]}" for p in places],
                "hovertemplate": "%{text}",
                "showlegend": True,
            }
        )
    line = {"color": GUIDE, "width": 1.5}
    rule: dict[str, Any] = {"type": "line", "x0": rule_at, "x1": rule_at, "line": line}
    direction = "higher" if comparison.measure.higher_is_better else "lower"
    return figure(
        traces,
        height or 90 + ROW_HEIGHT * len(rows),
        xaxis=axis(showgrid=True) | {"title": {"text": f"{title} ({direction} is better)"}},
        yaxis=axis(
            tickvals=list(range(len(rows))),
            ticktext=[plain(row.title, 44) for row in rows],
            range=[len(rows) - 0.5, -0.5],
            fixedrange=True,
        ),
        shapes=[rule | {"yref": "paper", "y0": 0, "y1": 1, "layer": "below"}] if rows else [],
    )
