"""Figures that describe a table before any model."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from rarelab.data.dataset import Dataset
from rarelab.plots.style import (
    RARE,
    SHOWN_CLASSES,
    axis,
    class_colours,
    faded,
    figure,
    named_ticks,
    plain,
)
from rarelab.study.difficulty import KINDS, Difficulty
from rarelab.study.profile import ByClass
from rarelab.wording import percent


def class_sizes(dataset: Dataset) -> go.Figure:
    order, colours = np.argsort(-dataset.counts, kind="stable"), class_colours(dataset)
    names = [dataset.classes[code] for code in order]
    return _bars(names, dataset.counts[order].tolist(), [colours[code] for code in order])


def hardness(difficulty: Difficulty) -> go.Figure:
    names = [f"{kind} ({'–'.join(map(str, alike))} of 5)" for kind, alike in KINDS.items()]
    colours = [faded(RARE, opacity) for opacity in (1, 0.75, 0.5, 0.3)]
    return _bars(names, list(difficulty.counts.values()), colours)


def _bars(names: Sequence[str], counts: Sequence[int], colours: Sequence[str]) -> go.Figure:
    places = list(range(len(names)))
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": list(counts),
        "y": places,
        "marker": {"color": list(colours)},
        "text": [f"{rows:,} ({percent(rows / sum(counts))})" for rows in counts],
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return figure(
        [bars],
        max(170, 22 * len(names)),
        xaxis=axis(visible=False, range=[0, 1.35 * max(counts)], fixedrange=True),
        yaxis=axis(
            autorange="reversed", showgrid=False, fixedrange=True, **named_ticks(places, names)
        ),
        bargap=0.3,
    )


def column_by_class(profile: ByClass) -> go.Figure:
    """Shares of each class, because in counts the rare one would be invisible."""
    dataset, colours = profile.dataset, class_colours(profile.dataset)
    largest = np.argsort(-dataset.counts, kind="stable")[: SHOWN_CLASSES - 1].tolist()
    places = list(range(len(profile.names)))
    traces = [
        {
            "type": "bar",
            "name": plain(dataset.classes[code], 24),
            "x": places,
            "y": profile.counts[code] / dataset.counts[code],
            "customdata": profile.counts[code].tolist(),
            "marker": {"color": colours[code]},
            "hovertemplate": "%{customdata:,} rows, %{y:.1%} of the class",
        }
        for code in dict.fromkeys([*largest, dataset.positive_code])
    ]
    return figure(
        traces,
        300,
        xaxis=axis(profile.column, **named_ticks(places, profile.names)),
        yaxis=axis("Share of the class", tickformat=".0%"),
        showlegend=True,
    )
