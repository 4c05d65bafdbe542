"""Lesson 3: each step as the whole plane, beside a close-up or the scores."""

import numpy as np
import plotly.graph_objects as go

from rarelab.plots.lessons.canvas import (
    HALO,
    chart,
    common_dots,
    dots,
    length_tags,
    on_plane,
    rare_dots,
    rings,
    spokes,
    tag,
)
from rarelab.plots.style import BASELINE, COMMON, METHOD, Trace, axis, faded
from rarelab.study.lessons.undersampling import K, Rule, Step, Thinning

_BINS = 40


def overview(thinning: Thinning, step: Step, place: int) -> go.Figure:
    flat = thinning.flat
    if step is Step.MEASURE:
        traces = [common_dots(flat), rare_dots(flat), *_measuring(thinning, place, 12)]
    else:
        draw = {Step.SHORTLIST: _shortlisting, Step.SCORE: _scoring, Step.CUT: _cutting}[step]
        traces = draw(thinning)
    return on_plane(flat, traces)


def close_up(thinning: Thinning, step: Step, place: int) -> go.Figure:
    """The rows behind one score, or one rare row's candidates, with each distance written in."""
    flat = thinning.flat
    row, others = thinning.pool[place], thinning.neighbours.positions[place]
    marks = _measuring(thinning, place, 20)
    if step is Step.SHORTLIST:
        line = int((thinning.shortlist == row).any(axis=1).argmax())
        row, others = flat.material.rare[line], thinning.shortlist[line]
        ends = flat.points[others]
        marks = [spokes(flat.points[row], ends), rings(ends, "shortlisted", 20)]
    start, ends = flat.points[row], flat.points[others]
    tags = length_tags(flat, start, ends)
    traces = [common_dots(flat, size=8), rare_dots(flat, size=11), *marks]
    return on_plane(flat, traces, np.vstack([start, ends]), annotations=tags)


def scores(thinning: Thinning) -> go.Figure:
    """How many rows have each score, and which of them stay."""
    values, kept, is_vote = thinning.scores, thinning.is_kept, thinning.rule is Rule.ENN
    edges = np.arange(K + 2) - 0.5 if is_vote else np.histogram_bin_edges(values, _BINS)
    traces = []
    gone = "removed from the shortlist" if thinning.rule is Rule.NEARMISS_3 else "removed"
    for name, rows, colour in (("kept", kept, COMMON), (gone, ~kept, faded(BASELINE, 0.5))):
        counts = np.histogram(values[rows], edges)[0]
        bar: Trace = {
            "type": "bar",
            "name": f"{name} ({int(rows.sum()):,})",
            "x": (edges[:-1] + edges[1:]) / 2,
            "y": counts,
            "marker": {"color": colour},
            "hovertemplate": "%{y:,} rows",
        }
        if is_vote:
            text = [f"{number:,}" if number else "" for number in counts]
            bar |= {"text": text, "textposition": "outside", "cliponaxis": False}
        traces.append(bar)
    cut = thinning.cut
    line = {"type": "line", "x0": cut, "x1": cut, "y0": 0, "y1": 1, "yref": "paper"}
    return chart(
        traces,
        barmode="stack",
        bargap=0.08,
        shapes=[line | {"line": {"color": METHOD, "width": 2}}],
        annotations=[tag((cut, 1), "cut", yref="paper", xanchor="left", yanchor="top")],
        xaxis=axis(thinning.score_title, **({"dtick": 1} if is_vote else {})),
        yaxis=axis("Shortlisted rows" if thinning.rule is Rule.NEARMISS_3 else "Common rows"),
    )


def _measuring(thinning: Thinning, place: int, size: int) -> list[Trace]:
    points = thinning.flat.points
    start, ends = points[thinning.pool[place]], points[thinning.neighbours.positions[place]]
    row = dots(start, COMMON, "this row", symbol="square", size=0.7 * size + 2, **HALO)
    return [spokes(start, ends), rings(ends, size=size), row]


def _shortlisting(thinning: Thinning) -> list[Trace]:
    flat, shortlist = thinning.flat, thinning.shortlist
    starts = np.repeat(flat.points[flat.material.rare], shortlist.shape[1], axis=0)
    return [
        common_dots(flat, opacity=0.2),
        spokes(starts, flat.points[shortlist.ravel()], width=1.2),
        dots(flat.points[thinning.pool], METHOD, "shortlisted", size=5),
        rare_dots(flat),
    ]


def _scoring(thinning: Thinning) -> list[Trace]:
    flat, values = thinning.flat, thinning.scores
    is_high = thinning.rule in (Rule.NEARMISS_3, Rule.ENN)
    order = np.argsort(values if is_high else -values)
    # Distances go by rank, since a few far rows would leave all the rest in one shade.
    shade = values[order] / K if thinning.rule is Rule.ENN else np.linspace(0, 1, len(order)) ** 3
    name = f"larger: {'higher' if is_high else 'lower'} score"
    if thinning.rule is Rule.NEARMISS_3:
        shade = 0.25 + 0.75 * shade  # A shortlist is too sparse to show as a faint cloud.
    marker = {"size": 3 + 6 * shade, "opacity": 0.2 + 0.8 * shade, "line": {"width": 0}}
    return [dots(flat.points[thinning.pool[order]], COMMON, name, **marker), rare_dots(flat)]


def _cutting(thinning: Thinning) -> list[Trace]:
    flat, kept = thinning.flat, thinning.pool[thinning.is_kept]
    gone = flat.points[thinning.sample.removed]
    if len(gone) < len(kept):
        removed = dots(gone, METHOD, "removed", symbol="x", size=10)
        return [common_dots(flat, kept), rare_dots(flat), removed]
    removed = dots(gone, BASELINE, "removed", symbol="x-thin-open", size=4, opacity=0.45)
    size = 8 if len(kept) < 200 else 5
    return [
        removed,
        rare_dots(flat),
        common_dots(flat, kept, size=size, opacity=1) | {"name": "kept"},
    ]
