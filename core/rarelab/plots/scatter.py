"""The training rows before and after a method, on the same axes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import plotly.graph_objects as go

from rarelab.arrays import Floats, Ints
from rarelab.plots.style import (
    AXIS_ROOM,
    COMMON,
    LEGEND,
    METHOD,
    RARE,
    Trace,
    axis,
    class_colours,
    faded,
    figure,
    named_ticks,
    plain,
)
from rarelab.samplers import Origin
from rarelab.study.plane import Axis, Plane
from rarelab.study.provenance import Change, Pick, Story
from rarelab.wording import count, listed, quoted

MOST_POINTS = 4500
"""Of one kind. Past it the largest class becomes a density, and other kinds are sampled."""
_BINS = 70
_HOVER = "<br>%{x:.4~g}, %{y:.4~g}<extra></extra>"
_MARKERS: dict[str, dict[str, Any]] = {
    "removed": {"symbol": "x-thin-open", "size": 5, "opacity": 0.35},
    "kept": {"symbol": "circle", "size": 5, "opacity": 0.6},
    "synthetic": {"symbol": "diamond-open", "size": 6, "opacity": 0.6},
    "copies": {"symbol": "circle-open", "size": 15, "opacity": 0.8},
}
_POSITIVE = {"opacity": 1, "line": {"color": "#5A2A00", "width": 1}}


@dataclass(frozen=True, eq=False)
class Scatter:
    """The traces of one side, and a sentence on anything left out of them."""

    traces: list[Trace]
    note: str


@dataclass(frozen=True, eq=False)
class _Layer:
    kind: str
    code: int
    positions: Ints
    """In the output; for removed rows, and before the method, in the input."""


def before(change: Change, plane: Plane) -> Scatter:
    codes = change.codes_before
    layers = [_Layer("kept", c, np.flatnonzero(codes == c)) for c in np.unique(codes).tolist()]
    return _scatter(change, plane, layers, is_after=False)


def after(change: Change, plane: Plane) -> Scatter:
    sample, codes = change.sample, change.codes_after
    removed_codes = change.codes_before[sample.removed]
    kinds = {Origin.ORIGINAL: "kept", Origin.SYNTHETIC: "synthetic", Origin.COPY: "copies"}
    layers = []
    for code in range(len(change.dataset.classes)):
        layers.append(_Layer("removed", code, sample.removed[removed_codes == code]))
        for origin, kind in kinds.items():
            made = np.flatnonzero((codes == code) & (sample.origin == origin))
            layers.append(_Layer(kind, code, made))
    return _scatter(change, plane, [layer for layer in layers if len(layer.positions)], True)


def draw(
    scatter: Scatter, plane: Plane, surface: Floats | None = None, marks: list[Trace] | None = None
) -> go.Figure:
    ground = [] if surface is None else [_surface(surface, plane)]
    return figure(
        [*ground, *scatter.traces, *(marks or [])],
        370,
        xaxis=_axis(plane.x),
        yaxis=_axis(plane.y),
        showlegend=True,
        # Room for the legend is fixed, so that both sides have the same plot area.
        margin=AXIS_ROOM | {"t": 50, "b": 64},
        legend=LEGEND | {"itemsizing": "constant", "maxheight": 49},
    )


def picked(point: Mapping[str, Any]) -> Pick | None:
    """The row behind a point that was selected in the figure after the method."""
    tag = point.get("customdata")
    if not isinstance(tag, int | float):
        return None
    return Pick(int(tag)) if tag >= 0 else Pick(~int(tag), removed=True)


def marks(story: Story, change: Change, plane: Plane) -> list[Trace]:
    """The picked row, joined to its parents, with the neighbours ringed."""
    pick, parents = story.pick, plane.points[story.parents]
    is_new = not pick.removed and change.sample.origin[pick.position] == Origin.SYNTHETIC
    point = _made_points(change, plane, np.array([pick.position])) if is_new else parents[:1]
    neighbours = plane.points[story.neighbours]
    spokes = np.full((3 * len(neighbours), 2), np.nan)
    spokes[0::3], spokes[1::3] = parents[0], neighbours
    path = np.vstack([parents[:1], point, parents[1:]])
    ring = {"color": METHOD, "symbol": "circle-open", "line": {"width": 2}}
    star = {"color": METHOD, "symbol": "star", "size": 17, "line": {"color": "white", "width": 1}}
    layers: list[tuple[Floats, Trace]] = [
        (spokes, {"mode": "lines", "line": {"color": METHOD, "width": 1, "dash": "dot"}}),
        (path, {"mode": "lines", "line": {"color": METHOD, "width": 3}}),
        (neighbours, {"marker": ring | {"size": 14}}),
        (parents, {"marker": ring | {"size": 19, "symbol": "square-open"}}),
        (point, {"marker": star}),
    ]
    return [_points(at) | look | {"showlegend": False, "hoverinfo": "skip"} for at, look in layers]


def _scatter(change: Change, plane: Plane, layers: list[_Layer], is_after: bool) -> Scatter:
    dataset, colours = change.dataset, class_colours(change.dataset)
    most = MOST_POINTS // max(1, len(dataset.classes) // 2)
    traces: list[Trace] = []
    notes, sampled = [], []
    # The real positive rows go on top, so that thousands of new rows cannot bury them.
    order = list(_MARKERS)
    layers.sort(
        key=lambda a: (a.kind == "kept" and a.code == dataset.positive_code, order.index(a.kind))
    )
    for layer in layers:
        label, total, positions = dataset.classes[layer.code], len(layer.positions), layer.positions
        kind = "" if layer.kind == "kept" else f", {layer.kind}"
        name = f"{plain(label, 18)}{kind} ({total:,})"
        is_dense = layer.kind == "kept" and layer.code == dataset.counts.argmax()
        if layer.kind == "copies":
            positions = positions[np.unique(change.sample.source[positions], return_index=True)[1]]
        if len(positions) > most and not is_dense:
            positions = np.random.default_rng(0).choice(positions, most // 2, replace=False)
            sampled.append(f"{len(positions):,} of the {total:,} {layer.kind} {quoted(label)}")
        in_input = layer.kind == "removed" or not is_after
        sources = positions if in_input else change.sample.source[positions]
        made = layer.kind == "synthetic"
        at = _made_points(change, plane, positions) if made else plane.points[sources]
        if len(positions) > most:
            traces.insert(0, _density(at, plane, colours[layer.code], name))
            notes.append(f"{quoted(label)} is drawn as a density.")
            continue
        marker = _MARKERS[layer.kind] | {"color": colours[layer.code]}
        if layer.kind == "kept" and layer.code == dataset.positive_code:
            marker |= (
                _POSITIVE | {"size": 8 if total <= 100 else 6} if total <= 500 else {"opacity": 0.8}
            )
        traces.append(
            _points(at)
            | {
                "name": name,
                # A long legend scrolls, and the positive class must stay in sight.
                "legendrank": 1 if layer.code == dataset.positive_code else 2,
                "marker": marker,
                "unselected": {"marker": {"opacity": marker["opacity"]}},
                "customdata": (~positions if layer.kind == "removed" else positions).tolist(),
                "hovertemplate": plain(label, 40) + kind + _HOVER,
            }
        )
    if sampled:
        notes.append(f"Shown at random: {listed(sampled, most=3)}.")
    return Scatter(traces, " ".join(notes if is_after else [*notes, *_unseen(plane)]))


def _unseen(plane: Plane) -> list[str]:
    low, high = np.array([plane.x.limits, plane.y.limits]).T
    beyond = int(((plane.points < low) | (plane.points > high)).any(axis=1).sum())
    gaps = int(np.isnan(plane.points).any(axis=1).sum())
    return [
        f"{reason}: {count(rows, 'row')}."
        for rows, reason in ((beyond, "Beyond the frame"), (gaps, "Not drawn for a missing value"))
        if rows
    ]


def _made_points(change: Change, plane: Plane, positions: Ints) -> Floats:
    return plane.place(change.sample.X.take(positions))


def _points(at: Floats) -> Trace:
    return {"type": "scattergl", "mode": "markers", "x": at[:, 0].copy(), "y": at[:, 1].copy()}


def _axis(along: Axis) -> dict[str, Any]:
    ticks = named_ticks(*zip(*along.ticks, strict=True)) if along.ticks else {}
    return axis(along.title, range=list(along.limits), showgrid=False, **ticks)


def _image(z: Floats, x: Floats, y: Floats, colours: list[list[Any]]) -> Trace:
    return {
        "type": "heatmap",
        "z": z.astype(np.float32),
        "x": x,
        "y": y,
        "zmin": 0,
        "zmax": 1,
        "colorscale": colours,
        "showscale": False,
        "hoverinfo": "skip",
    }


def _density(at: Floats, plane: Plane, colour: str, name: str) -> Trace:
    known = at[~np.isnan(at).any(axis=1)]
    counts, x, y = np.histogram2d(known[:, 0], known[:, 1], _BINS, [plane.x.limits, plane.y.limits])
    shade = np.log1p(counts.T) / np.log1p(max(1, counts.max()))
    colours = [[0, faded(colour, 0)], [0.02, faded(colour, 0.2)], [1, faded(colour, 0.95)]]
    return _image(shade, x, y, colours) | {"name": name, "showlegend": True}


def _surface(scores: Floats, plane: Plane) -> Trace:
    x, y = (np.linspace(*along.limits, len(scores)) for along in (plane.x, plane.y))
    colours = [[0, faded(COMMON, 0.04)], [0.15, faded(RARE, 0.08)], [1, faded(RARE, 0.42)]]
    return _image(scores, x, y, colours) | {"zsmooth": "fast"}
