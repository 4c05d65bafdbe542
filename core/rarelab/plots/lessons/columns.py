"""Lesson 5: the reach of a search, a distance column by column, and whole numbers."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from rarelab.arrays import Floats
from rarelab.plots.lessons.canvas import (
    chart,
    common_dots,
    dots,
    on_plane,
    path,
    rare_dots,
    rings,
    spokes,
)
from rarelab.plots.style import BASELINE, METHOD, OTHER_CLASSES, RARE, axis, faded, plain
from rarelab.study.lessons.columns import Pair, Reach, Rounding, Scaling

_BAR = 0.2


def reach(scaling: Scaling, found: Reach) -> go.Figure:
    """One row's neighbours, inside the outline of all points as near as the last of them."""
    flat = scaling.flat
    centre, near = flat.points[scaling.row], flat.points[found.neighbours]
    # Fine steps, because in lopsided units only a sliver of the outline is within the frame.
    angles = np.linspace(0, 2 * np.pi, 721)
    outline = centre + found.radii * np.column_stack([np.cos(angles), np.sin(angles)])
    traces = [
        common_dots(flat, opacity=0.2),
        path(outline, METHOD, width=1) | {"fill": "toself", "fillcolor": faded(METHOD, 0.13)},
        spokes(centre, near, width=1.5),
        rare_dots(flat),
        rings(near, "neighbours", 15),
        dots(centre, METHOD, "this row", symbol="square", size=11),
    ]
    return on_plane(flat, traces)


def terms(pair: Pair, values: Floats, title: str, most: float | None = None) -> go.Figure:
    """A bar for each column, under the two rows' values in it."""
    places = np.arange(len(values))
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": np.nan_to_num(values[rows]),
            "y": places[rows],
            "width": 0.62,
            "marker": {"color": colour},
            "text": ["skipped" if np.isnan(value) else f"{value:,.2f}" for value in values[rows]],
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
        for name, rows, colour in (
            ("number", ~pair.is_category, OTHER_CLASSES[0]),
            ("category", pair.is_category, METHOD),
        )
    ]
    labels = [
        f"<b>{plain(name, 22)}</b><br>{plain(one, 13)} · {plain(other, 13)}"
        for name, (one, other) in zip(pair.names, pair.values, strict=True)
    ]
    ticks: dict[str, Any] = {"tickvals": places, "ticktext": labels, "tickfont": {"size": 11}}
    return chart(
        traces,
        barmode="overlay",
        showlegend=True,
        xaxis=axis(title, range=[0, 1.2 * (most or float(np.nanmax(values)) or 1)]),
        yaxis=axis(range=[len(values) - 0.5, -0.5], showgrid=False, **ticks),
    )


def finished(rounding: Rounding, values: Floats) -> go.Figure:
    """The new rows' values, over those of the real rare rows."""
    low, high = rounding.real.min(), rounding.real.max()
    edges = np.arange(low - _BAR / 2, high + _BAR, _BAR)
    middles = (edges[:-1] + edges[1:]) / 2

    def shares(of: Floats) -> Floats:
        return np.asarray(np.histogram(of, edges)[0] / len(of))

    bar = {"type": "bar", "x": middles, "hovertemplate": "%{y:.1%}"}
    real, new = shares(rounding.real), shares(values)
    traces = [
        bar | {"name": "real", "y": real, "width": 0.7, "marker": {"color": faded(BASELINE, 0.3)}},
        bar | {"name": "new", "y": new, "width": _BAR, "marker": {"color": RARE}},
    ]
    tallest = max(shares(v).max() for v in (rounding.real, rounding.rounded, rounding.truncated))
    return chart(
        traces,
        barmode="overlay",
        xaxis=axis(rounding.name, dtick=1, range=[low - 0.5, high + 0.5], tickangle=0),
        yaxis=axis("Share of rows", tickformat=".0%", range=[0, 1.05 * tallest]),
    )
