"""A comparison's sweep: the metric against one parameter or two, and the curves behind it."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from rarelab.plots.comparison import VERDICT_COLOURS
from rarelab.plots.curves import Line
from rarelab.plots.style import BASELINE, GUIDE, METHOD, Trace, axis, faded, figure
from rarelab.study.comparison import Comparison, Grid, Row
from rarelab.study.comparison.measures import signed
from rarelab.study.comparison.plan import settings_text

MOST_CURVES = 6
_RAMP = ["#3FB8D6", METHOD, "#E0569B"]


def metric_against_parameter(comparison: Comparison, height: int = 340) -> go.Figure:
    """The metric with its band along the first parameter: a line for each value of the second."""
    (name, values), *rest = _grid(comparison).axes
    lines = [settings_text({n: value}) for n, others in rest for value in others]
    lines = lines or [comparison.sweep_rows[0].entry.method_title.partition(" (")[0]]
    traces = _banded("No resampling", values, [comparison.baseline] * len(values), BASELINE, 0.12)
    traces[-1] |= {"mode": "lines", "line": {"color": BASELINE, "width": 2, "dash": "dash"}}
    for place, (title, colour) in enumerate(zip(lines, _colours(len(lines)), strict=True)):
        rows = comparison.sweep_rows[place :: len(lines)]
        traces += _banded(title, values, rows, colour, 0.2 / len(lines))
    return figure(
        traces,
        height,
        xaxis=axis(name, tickvals=list(values)),
        yaxis=axis(comparison.measure.title),
    )


def heatmap(comparison: Comparison, height: int = 340) -> go.Figure:
    """For two parameters. Each cell gives the change from the baseline, and a clear verdict."""
    (across, xs), (up, ys) = _grid(comparison).axes
    rows = comparison.sweep_rows
    changes = np.array([r.judgement.difference.mean if r.judgement else np.nan for r in rows])
    gains = changes if comparison.measure.higher_is_better else -changes
    # Scaled to the noise too, so that differences which mean nothing stay pale.
    margins = [
        (r.judgement.interval.high - r.judgement.interval.low) / 2 for r in rows if r.judgement
    ]
    reach = float(np.nanmax([*np.abs(gains), *margins, 1e-12]))
    cells = {
        "type": "heatmap",
        "z": gains.reshape(len(xs), len(ys)).T,
        "zmin": -reach,
        "zmax": reach,
        "colorscale": [
            [0, faded(VERDICT_COLOURS["worse"], 0.6)],
            [0.5, faded(BASELINE, 0.08)],
            [1, faded(VERDICT_COLOURS["better"], 0.6)],
        ],
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "text": np.reshape([comparison.change(row) for row in rows], (len(xs), len(ys))).T.tolist(),
        "hovertemplate": "%{text}<extra></extra>",
    }
    labels = [
        {
            "x": place // len(ys),
            "y": place % len(ys),
            "text": (signed(changes[place], comparison.digits) if row.judgement else "")
            + ("" if row.verdict == "unclear" else f"<br>{row.verdict}"),
            "showarrow": False,
        }
        for place, row in enumerate(rows)
    ]

    def ticks(name: str, values: Sequence[float]) -> dict[str, object]:
        texts = [f"{value:g}" for value in values]
        places = list(range(len(values)))
        return axis(name, tickvals=places, ticktext=texts, showgrid=False, fixedrange=True)

    return figure([cells], height, annotations=labels, xaxis=ticks(across, xs), yaxis=ticks(up, ys))


def sweep_lines(comparison: Comparison) -> list[Line]:
    """The baseline and the sweep's best few points, for the ROC and precision-recall figures."""
    points = dict(zip(comparison.sweep_rows, _grid(comparison).points, strict=True))
    best = [row for row in comparison.leaderboard if row in points and row.is_finished]
    shown = [row for row in points if row in best[:MOST_CURVES]]
    named = [(comparison.baseline, "No resampling", BASELINE)] + [
        (row, settings_text(points[row]), colour)
        for row, colour in zip(shown, _colours(len(shown)), strict=True)
    ]
    return [Line(name, row.pooled(), colour) for row, name, colour in named if row.pooled]


def _grid(comparison: Comparison) -> Grid:
    assert comparison.plan.sweep is not None, "these figures are for a plan with a sweep"
    return comparison.plan.sweep


def _colours(number: int) -> list[str]:
    """In order along one ramp, since the values that they stand for are in order."""
    places = np.linspace(0, 1, number).tolist() if number > 1 else [0.5] * number
    shares = sample_colorscale(_RAMP, places, colortype="tuple")
    return ["#" + bytes(round(255 * share) for share in colour).hex() for colour in shares]


def _banded(
    name: str, values: Sequence[float], rows: Sequence[Row], colour: str, opacity: float
) -> list[Trace]:
    x = [value for value, row in zip(values, rows, strict=True) if row.is_finished]
    rows = [row for row in rows if row.is_finished]
    shared = {"type": "scatter", "legendgroup": name}
    band = {
        "mode": "lines",
        "x": x + x[::-1],
        "y": [row.band.high for row in rows] + [row.band.low for row in rows[::-1]],
        "fill": "toself",
        "fillcolor": faded(colour, opacity),
        "line": {"width": 0, "color": GUIDE},
        "showlegend": False,
        "hoverinfo": "skip",
    }
    line = {
        "mode": "lines+markers",
        "name": name,
        "x": x,
        "y": [row.value for row in rows],
        "text": [row.verdict for row in rows],
        "line": {"color": colour, "width": 2.5},
        "hovertemplate": "%{y:.3g}, %{text}",
    }
    return [shared | band, shared | line]
