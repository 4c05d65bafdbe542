"""Lessons 1, 2 and 6: places on the two curves, and what moves them."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from rarelab.data.dataset import Dataset
from rarelab.metrics import ConfusionMatrix
from rarelab.plots import curves, matrices
from rarelab.plots.curves import Line
from rarelab.plots.lessons.canvas import HALO, HEIGHT, KEEP_RANGE, MARGIN, chart, dots, path, tag
from rarelab.plots.style import (
    BASELINE,
    COMMON,
    METHOD,
    OTHER_CLASSES,
    RARE,
    faded,
    figure,
    named_ticks,
    share_axis,
)
from rarelab.study.lessons.accuracy import Yardsticks
from rarelab.study.lessons.leak import Noise, Padding
from rarelab.study.lessons.material import THRESHOLD
from rarelab.study.lessons.prevalence import EVEN, Rarity
from rarelab.wording import percent

LEAK = "#D92D43"
_PERFECT = OTHER_CLASSES[0]
_ROOMY = {"range": [-0.07, 1.08], "tickvals": [0, 0.5, 1]}


def confusion(matrix: ConfusionMatrix, dataset: Dataset) -> go.Figure:
    """With the lessons' own words for the classes, since long labels would crush the cells."""
    parts = matrices.confusion(matrix, dataset, HEIGHT).to_dict()
    parts["layout"]["yaxis"] |= {"tickangle": -90, **named_ticks([0, 1], ["rare", "common"])}
    parts["layout"]["margin"] = MARGIN
    return figure(parts["data"], **parts["layout"])


def yardsticks_roc(sticks: Yardsticks, share: float) -> go.Figure:
    never, random, perfect = (
        (1 - matrix.specificity, matrix.recall)
        for matrix in (sticks.never, sticks.random(share), sticks.perfect)
    )
    traces = [
        path([never, (1, 1)], METHOD, dash="dot"),
        path([never, perfect, (1, 1)], _PERFECT),
        dots(never, BASELINE, size=14, **HALO),
        dots(random, METHOD, size=14, **HALO),
        dots(perfect, _PERFECT, size=14, **HALO),
    ]
    tags = [
        _beside(never, "Always negative", BASELINE),
        tag(random, "Random", yshift=20),
        _beside(perfect, "Perfect", _PERFECT),
    ]
    return _places(traces, tags, "False-alarm rate", "Recall")


def yardsticks_precision(sticks: Yardsticks, share: float) -> go.Figure:
    random, perfect = ((m.recall, m.precision) for m in (sticks.random(share), sticks.perfect))
    floor = sticks.never.prevalence
    traces = [
        # With no row flagged there is no precision, so this one has a line and no point.
        path([(0, 0), (0, 1)], BASELINE, dash="dash"),
        path([(0, floor), (1, floor)], METHOD, dash="dot"),
        path([(0, 1), perfect, (1, floor)], _PERFECT),
        dots(random, METHOD, size=14, **HALO),
        dots(perfect, _PERFECT, size=14, **HALO),
    ]
    tags = [
        _beside((0, 0.78), "Always negative: precision undefined", BASELINE),
        tag(random, f"Random: {percent(floor)}", yshift=20),
        tag(perfect, "Perfect", _PERFECT, xanchor="right", xshift=-12),
    ]
    return _places(traces, tags, "Recall", "Precision")


def _beside(at: tuple[float, float], text: str, colour: str) -> dict[str, Any]:
    return tag(at, text, colour, xanchor="left", xshift=12)


def _places(traces: list[Any], tags: list[Any], across: str, up: str) -> go.Figure:
    x, y = share_axis(across, range=[-0.03, 1.03]), share_axis(up, **_ROOMY)
    return figure(traces, HEIGHT, xaxis=x, yaxis=y, annotations=tags)


def rarity_roc(rarity: Rarity) -> go.Figure:
    return curves.roc([Line("Any prevalence", rarity.sweep, METHOD, rarity.threshold)], HEIGHT)


def rarity_precision(rarity: Rarity) -> go.Figure:
    share = rarity.sweep.prevalence
    even = [] if share == EVEN else [Line("50%", rarity.even, BASELINE, rarity.threshold, "dot")]
    chosen = Line(percent(share), rarity.sweep, METHOD, rarity.threshold)
    return curves.precision_recall([*even, chosen], HEIGHT)


def hundred_flagged(rarity: Rarity) -> go.Figure:
    """Precision as a picture: a dot for each of 100 flagged cases."""
    found = round(100 * rarity.matrix.precision)
    places = np.column_stack([np.arange(100) % 10, -(np.arange(100) // 10)])
    hollow: dict[str, Any] = {"symbol": "circle-open", "line": {"width": 2}}
    hidden = {"visible": False, "fixedrange": True, **KEEP_RANGE}
    traces = [
        dots(places[:found], RARE, f"{found} rare", size=14),
        dots(places[found:], COMMON, f"{100 - found} false", size=11, **hollow),
    ]
    x, y = {"range": [-0.6, 9.6]}, {"range": [-9.6, 0.6], "scaleanchor": "x"}
    return chart(traces, xaxis=hidden | x, yaxis=hidden | y)


def noise_rows(noise: Noise) -> go.Figure:
    """What the test rows are made of, in either order of working."""
    honest, leaked = noise.honest, noise.leaked
    kinds = (
        ("common", [honest.negatives, leaked.negatives], {"color": faded(COMMON, 0.75)}),
        ("rare, real", [honest.positives, leaked.positives - noise.synthetic], {"color": RARE}),
        (
            "rare, synthetic",
            [0, noise.synthetic],
            {"color": faded(RARE, 0.3), "line": {"color": RARE, "width": 1.5}},
        ),
    )
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": rows,
            "y": [1, 0],
            "width": 0.45,
            "marker": marker,
            "hovertemplate": "%{x:,}",
        }
        for name, rows, marker in kinds
    ]
    tags = [
        tag((0, 1.37), "Honest: split, then SMOTE on the training rows", xanchor="left"),
        tag((0, 0.37), "<b>LEAK</b>: SMOTE on every row, then split", LEAK, xanchor="left"),
    ]
    # Under the bars, in the page's own ink: inside, Plotly's choice is lost on a dark page.
    for place, sizes in zip((1, 0), np.array([rows for _, rows, _ in kinds]).T, strict=True):
        tags += [
            {"x": float(middle), "y": place - 0.32, "text": f"{size:,}", "showarrow": False}
            for middle, size in zip(sizes.cumsum() - sizes / 2, sizes, strict=True)
            if size
        ]
    return chart(
        traces,
        barmode="stack",
        annotations=tags,
        xaxis={"visible": False, "rangemode": "tozero"},
        yaxis={"visible": False, "range": [-0.45, 1.55]},
    )


def noise_roc(noise: Noise) -> go.Figure:
    lines = [Line("Honest", noise.honest, METHOD), Line("LEAK", noise.leaked, LEAK, dash="dash")]
    return _stamped(curves.roc(lines, HEIGHT), 0.98, 0.06)


def padded_matrices(padding: Padding) -> tuple[go.Figure, go.Figure]:
    honest, leaked = (
        confusion(sweep.at(THRESHOLD), padding.dataset)
        for sweep in (padding.honest, padding.leaked)
    )
    return honest, _stamped(leaked, 0.5, 0.5, "<b>LEAK</b>", xanchor="center", yanchor="middle")


def padded_precision(padding: Padding) -> go.Figure:
    lines = [
        Line("Real", padding.honest, METHOD, THRESHOLD),
        Line("LEAK", padding.leaked, LEAK, THRESHOLD, "dash"),
    ]
    return _stamped(curves.precision_recall(lines, HEIGHT), 0.05, 0.08, "<b>LEAK</b> in red")


def _stamped(
    drawn: go.Figure,
    x: float,
    y: float,
    text: str = "<b>LEAK</b>: the red curve is not a real result",
    **settings: Any,
) -> go.Figure:
    """The label is part of the figure, so that a saved picture carries it too."""
    parts = drawn.to_dict()
    stamp = tag((x, y), text, LEAK, xref="paper", yref="paper", **settings)
    parts["layout"]["annotations"] = [*parts["layout"].get("annotations", []), stamp]
    return figure(parts["data"], **parts["layout"])
