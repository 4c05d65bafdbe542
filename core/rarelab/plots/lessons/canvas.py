"""The marks that lessons draw with, and the plane that they draw them on."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from rarelab.arrays import Bools, Floats, Ints
from rarelab.plots.style import COMMON, LEGEND, METHOD, RARE, Trace, axis, faded, figure
from rarelab.study.lessons.flat import Flat

HEIGHT = 200
"""The least: the page stretches a figure to the room that it has."""
MARGIN = {"l": 4, "r": 8, "t": 28, "b": 4}
"""With room for one line of legend, so that figures side by side have the same plot area."""
RIMMED: Trace = {"line": {"color": "#5A2A00", "width": 1}}
HALO: Trace = {"line": {"color": "white", "width": 1.5}}
KEEP_RANGE = {"constrain": "domain"}
"""For axes to scale, whose ranges would otherwise widen each time that the figure is resized."""
_FEW_RARE = 150
_CLOSE_UP = np.array([1, 0.66])
"""Half the width and height of a close-up, as shares of the span of its points."""
_TAG_ROOM = np.array([0.14, 0.1])
"""The width and height of a distance's tag, as shares of the span of a close-up's points."""
_LEADER = {"showarrow": True, "arrowcolor": METHOD, "arrowwidth": 1, "standoff": 10}
_ALONG = np.array([[0.55], [0.42], [0.7], [0.3], [0.82]])
_BESIDE = 1.05 * np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])


def dots(at: ArrayLike, colour: str, name: str = "", **marker: Any) -> Trace:
    """Markers, which have a legend entry only if named. The name must be safe for Plotly."""
    return _trace(at, name) | {"mode": "markers", "marker": {"color": colour, **marker}}


def path(at: ArrayLike, colour: str, name: str = "", **line: Any) -> Trace:
    return _trace(at, name) | {"mode": "lines", "line": {"color": colour, "width": 2, **line}}


def _trace(at: ArrayLike, name: str) -> Trace:
    x, y = np.asarray(at, dtype=float).reshape(-1, 2).T.copy()
    shown = {"name": name, "showlegend": bool(name), "hoverinfo": "skip"}
    return {"type": "scatter", "x": x, "y": y, **shown}


def spokes(starts: Floats, ends: Floats, **line: Any) -> Trace:
    """A line to each of ``ends``, from one start or from a start each."""
    points = np.full((3 * len(ends), 2), np.nan)
    points[0::3], points[1::3] = starts, ends
    return path(points, METHOD, **line)


def rings(at: Floats, name: str = "", size: int = 18) -> Trace:
    return dots(at, METHOD, name, symbol="circle-open", size=size, line={"width": 2})


def tag(at: ArrayLike, text: str, colour: str = METHOD, **settings: Any) -> dict[str, Any]:
    """A label on its own ground, which reads over any points in light and in dark."""
    x, y = np.asarray(at, dtype=float).tolist()
    look = {"bgcolor": colour, "borderpad": 2, "font": {"color": "white", "size": 12}}
    return {"x": x, "y": y, "text": text, "showarrow": False, **look, **settings}


def length_tags(flat: Flat, start: Floats, ends: Floats) -> list[dict[str, Any]]:
    """Each line's length in a close-up: on the line, or by its end if that would hide anything."""
    weights, taken = flat.space.distance.weights, np.vstack([start, ends])
    room = _TAG_ROOM * ((np.ptp(taken, axis=0) * weights).max() or 1) / weights
    tags = []
    for end in ends:
        places = np.vstack([start + _ALONG * (end - start), end + _BESIDE * room])
        clearance = (np.abs(places[:, None] - taken) / room).max(axis=2).min(axis=1)
        best = np.minimum(clearance, 1).argmax()
        taken = np.vstack([taken, places[best]])
        text, (x, y) = f"{np.linalg.norm((end - start) * weights):.2f}", places[best].tolist()
        tied = {"ax": x, "ay": y, "axref": "x", "ayref": "y", **_LEADER}
        tags.append(tag((x, y), text) if best < len(_ALONG) else tag(end, text) | tied)
    return tags


def common_dots(flat: Flat, rows: Ints | None = None, **marker: Any) -> Trace:
    at = flat.points[flat.material.common if rows is None else rows]
    return dots(at, COMMON, "common", **{"size": 4, "opacity": 0.4, **marker})


def rare_dots(flat: Flat, **marker: Any) -> Trace:
    material = flat.material
    look = {"size": 8, **RIMMED} if len(material.rare) <= _FEW_RARE else {"size": 5, "opacity": 0.7}
    return dots(flat.points[material.rare], RARE, "rare", **{**look, **marker})


def region(flat: Flat, flagged: Bools) -> Trace:
    """Orange ground where a model flags a row."""
    x, y = flat.grid_lines
    return {
        "type": "heatmap",
        "x": x,
        "y": y,
        "z": flagged.reshape(len(y), len(x)).astype(np.uint8),
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, faded(RARE, 0)], [1, faded(RARE, 0.32)]],
        "showscale": False,
        "hoverinfo": "skip",
    }


def chart(traces: Sequence[Trace], **layout: Any) -> go.Figure:
    legend = LEGEND | {"itemsizing": "constant", "traceorder": "normal"}
    return figure(traces, HEIGHT, **{"margin": MARGIN, "legend": legend, **layout})


def on_plane(
    flat: Flat,
    traces: Sequence[Trace],
    around: Floats | None = None,
    to_scale: bool = True,
    **layout: Any,
) -> go.Figure:
    """The whole plane, or a close-up ``around`` some points.

    To scale, a standard deviation is as long on both axes, so that what looks nearest is nearest.
    """
    plane, weights = flat.plane, flat.space.distance.weights
    ranges = np.array([plane.x.limits, plane.y.limits])
    if around is not None:
        low, high = around.min(axis=0), around.max(axis=0)
        reach = _CLOSE_UP * (((high - low) * weights).max() or 0.15) / weights
        ranges = np.column_stack([(low + high) / 2 - reach, (low + high) / 2 + reach])
    x, y = (
        axis(along.title, range=limits.tolist(), showgrid=False)
        for along, limits in zip((plane.x, plane.y), ranges, strict=True)
    )
    if to_scale:
        x |= KEEP_RANGE
        y |= {"scaleanchor": "x", "scaleratio": float(weights[1] / weights[0]), **KEEP_RANGE}
    return chart(traces, xaxis=x, yaxis=y, **layout)
