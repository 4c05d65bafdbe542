"""Confusion matrices, each true class shaded in its own colour by its share of the row."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from rarelab.arrays import Floats
from rarelab.data.dataset import Dataset
from rarelab.metrics import ClassMatrix, ConfusionMatrix
from rarelab.plots.style import COMMON, RARE, axis, class_colours, faded, figure, named_ticks

_NUMBERED_CLASSES = 15


def confusion(matrix: ConfusionMatrix, dataset: Dataset, height: int = 190) -> go.Figure:
    counts = np.array([[matrix.tp, matrix.fn], [matrix.fp, matrix.tn]], dtype=float)
    meanings = [["found", "missed"], ["false alarms", "left alone"]]
    text = [
        [f"<b>{round(cell, 1):,.10g}</b><br>{meaning}" for cell, meaning in zip(*row, strict=True)]
        for row in zip(counts, meanings, strict=True)
    ]
    truth = [dataset.positive, dataset.negative]
    return _grid(counts, text, truth, ["Flagged", "Not flagged"], [RARE, COMMON], "", height)


def class_confusion(matrix: ClassMatrix, dataset: Dataset) -> go.Figure:
    names = dataset.classes
    numbered = len(names) <= _NUMBERED_CLASSES
    text = [[f"{cell:,}" if cell and numbered else "" for cell in row] for row in matrix.counts]
    height = min(560, 130 + 34 * len(names))
    counts = matrix.counts.astype(float)
    return _grid(counts, text, names, names, class_colours(dataset), "Called", height)


def _grid(
    counts: Floats,
    text: list[list[str]],
    truth: Sequence[str],
    calls: Sequence[str],
    colours: Sequence[str],
    title: str,
    height: int,
) -> go.Figure:
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    places = range(len(truth))
    traces = [
        {
            "type": "heatmap",
            "z": [shares[row].tolist()],
            "y0": row,
            "dy": 1,
            "customdata": [counts[row].tolist()],
            "zmin": 0,
            "zmax": 1,
            "colorscale": [[0, faded(colours[row], 0.07)], [1, faded(colours[row], 0.55)]],
            "showscale": False,
            "xgap": 3,
            "ygap": 3,
            "hovertemplate": "%{customdata:,.4~r} rows, %{z:.1%} of this class<extra></extra>",
        }
        for row in places
    ]
    size = 14 if len(truth) == 2 else 12
    labels = [
        {"x": x, "y": y, "text": text[y][x], "showarrow": False, "font": {"size": size}}
        for y in places
        for x in places
        if text[y][x]
    ]
    fixed = {"showgrid": False, "fixedrange": True}
    return figure(
        traces,
        height,
        annotations=labels,
        margin={"l": 76, "r": 12, "t": 48, "b": 8},
        xaxis=axis(title, side="top", **named_ticks(places, calls), **fixed),
        yaxis=axis(
            "" if len(truth) == 2 else "Truly",
            range=[len(truth) - 0.5, -0.5],
            **named_ticks(places, truth),
            **fixed,
        ),
    )
