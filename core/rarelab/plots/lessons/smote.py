"""Lesson 4: one row being made, segments and boxes, and a tree's fences."""

import numpy as np
import plotly.graph_objects as go

from rarelab.plots.lessons.canvas import (
    HALO,
    common_dots,
    dots,
    length_tags,
    on_plane,
    path,
    rare_dots,
    region,
    rings,
    spokes,
    tag,
)
from rarelab.plots.style import METHOD, RARE, Trace, faded
from rarelab.study.lessons.smote import Birth, Brood, Fences, Step


def birth_overview(birth: Birth, step: Step) -> go.Figure:
    flat = birth.flat
    return on_plane(flat, [common_dots(flat), rare_dots(flat), *_marks(birth, step, 13)])


def birth_close_up(birth: Birth, step: Step) -> go.Figure:
    flat = birth.flat
    start, end, near = (flat.points[r] for r in (birth.source, birth.partner, birth.neighbours))
    if step is Step.NEIGHBOURS:
        tags = length_tags(flat, start, near)
    elif step is Step.ROW:
        tags = [tag(start, "start here", yshift=26)]
    elif step is Step.DRAW:
        tags = [tag(end, "drawn", yshift=26)]
    else:
        text = f"gap {birth.gap:.2f}" if step is Step.GAP else "new row"
        tags = [tag(birth.point, text, yshift=26)]
    traces = [common_dots(flat, size=6, opacity=0.3), rare_dots(flat, size=11)]
    around = np.vstack([start, near])
    return on_plane(flat, [*traces, *_marks(birth, step, 22)], around, annotations=tags)


def _marks(birth: Birth, step: Step, size: int) -> list[Trace]:
    points = birth.flat.points
    start, end, near = (points[r] for r in (birth.source, birth.partner, birth.neighbours))
    marks = [dots(start, METHOD, symbol="square-open", size=size, line={"width": 2.5})]
    if step.has_reached(Step.NEIGHBOURS):
        strength = {"opacity": 1 if step is Step.NEIGHBOURS else 0.35}
        lines = spokes(start, near, width=1.5, dash="dot")
        marks += [lines | strength, rings(near, "neighbours", size) | strength]
    if step.has_reached(Step.DRAW):
        marks += [path([start, end], METHOD), rings(end, size=size)]
    if step.has_reached(Step.GAP):
        marks.append(path([start, start + birth.gap * (end - start)], METHOD, width=size / 3))
    if step is Step.NEW:
        marks.append(dots(birth.point, RARE, "new", symbol="diamond", size=0.8 * size, **HALO))
    return marks


def brood(made: Brood, as_box: bool) -> go.Figure:
    """Every new row, and one pair of parents picked out with all that they could have made."""
    flat, sample, first = made.flat, made.sample, made.siblings[0]
    (x0, y0), (x1, y1) = parents = flat.points[[sample.source[first], sample.partner[first]]]
    outline = path(parents, METHOD)
    if as_box:
        outline = path([(x0, y0), (x1, y0), (x1, y1), (x0, y1), (x0, y0)], METHOD)
        outline |= {"fill": "toself", "fillcolor": faded(METHOD, 0.12)}
    traces = [
        common_dots(flat, opacity=0.25),
        dots(made.points[made.made], RARE, "new", symbol="diamond", size=4, opacity=0.55),
        outline,
        rare_dots(flat),
        dots(made.points[made.siblings], METHOD, "from one pair", symbol="diamond", size=6),
    ]
    return on_plane(flat, traces)


def fences(tree: Fences) -> go.Figure:
    flat = tree.flat
    dataset, test = flat.material.dataset, tree.test
    unseen = np.asarray(dataset.X.take(test.rows[test.is_positive]), dtype=float)
    traces = [
        region(flat, tree.flagged),
        common_dots(flat, size=3, opacity=0.3),
        rare_dots(flat, size=6),
        dots(unseen, METHOD, "unseen rare", symbol="star", size=11 if len(unseen) < 50 else 6),
    ]
    return on_plane(flat, traces, to_scale=False)
