"""Lesson 7: what class weights do to scores, and boosting's weights round by round."""

import numpy as np
import plotly.graph_objects as go

from rarelab.metrics import ConfusionMatrix
from rarelab.plots.lessons.canvas import (
    HALO,
    RIMMED,
    chart,
    common_dots,
    dots,
    on_plane,
    path,
    rare_dots,
    region,
    tag,
)
from rarelab.plots.style import BASELINE, COMMON, GUIDE, METHOD, RARE, axis, named_ticks, share_axis
from rarelab.study.lessons.cost import Boosted, Weighting
from rarelab.study.lessons.material import THRESHOLD


def scores(weighting: Weighting) -> go.Figure:
    """Every row at its score, a strip for each class."""
    scored = weighting.scored
    is_rare = scored.is_positive
    heights = is_rare + np.random.default_rng(0).uniform(-0.36, 0.36, len(is_rare))
    at = np.column_stack([scored.scores, heights])
    size = 4 * min(weighting.cost**0.25, 2.6) + 1
    traces = [
        dots(at[~is_rare], COMMON, size=4, opacity=0.45),
        dots(at[is_rare], RARE, size=size, opacity=0.85, **RIMMED),
        path([(THRESHOLD, -0.5), (THRESHOLD, 1.65)], METHOD),
    ]
    classes = named_ticks([0, 1], ["common", "rare"])
    return chart(
        traces,
        annotations=[tag((THRESHOLD, 1.57), "flagged →", xanchor="left")],
        xaxis=axis("Score, from a model that never saw the row", range=[-0.03, 1.03]),
        yaxis=axis(range=[-0.5, 1.65], showgrid=False, tickangle=-90, **classes),
    )


def trade(weighting: Weighting) -> go.Figure:
    """Rows found against false alarms: what weights buy, beside what a threshold buys."""
    experiment = weighting.experiment
    outcomes = experiment.outcomes
    sides = [("No weights", experiment.baseline, BASELINE, outcomes.baseline)]
    if not experiment.recipe.is_baseline:
        sides.append(("Weights", experiment.method, METHOD, outcomes.method))
    traces = []
    for name, scored, colour, matrix in sides:
        points = scored.sweep.points()
        traces.append(path(np.column_stack([points.fp, points.tp]), colour, name, width=2.5))
        traces.append(dots(_place(matrix), colour, size=14, **HALO))
    if len(sides) > 1:
        # Open and wide, because it often falls on the weights' own dot.
        look = {"symbol": "diamond-open", "size": 20, "line": {"width": 2}}
        traces.append(dots(_place(outcomes.matched), BASELINE, "Threshold alone", **look))
    positives = outcomes.method.positives
    widest = max(2 * outcomes.method.fp, 2 * outcomes.matched.fp, 2 * positives)
    return chart(
        traces,
        xaxis=axis("False alarms", range=[-0.03 * widest, widest]),
        yaxis=axis("Rare rows found", range=[-0.04 * positives, 1.04 * positives]),
    )


def _place(matrix: ConfusionMatrix) -> tuple[float, float]:
    return matrix.fp, matrix.tp


def round_weights(boosted: Boosted, number: int) -> go.Figure:
    flat, now = boosted.flat, boosted.rounds[boosted.reached(number) - 1]
    sizes = np.clip(3.5 * np.sqrt(now.weights), 2, 30)
    is_rare = flat.material.is_rare
    traces = [
        region(flat, now.flagged),
        common_dots(flat, size=sizes[~is_rare], opacity=0.5, line={"width": 0}),
        rare_dots(flat, size=np.maximum(sizes[is_rare], 4), opacity=0.85),
    ]
    return on_plane(flat, traces, to_scale=False)


def progress(boosted: Boosted, number: int) -> go.Figure:
    rounds, last = boosted.rounds, boosted.reached(number)
    series = (
        ("Rare rows’ weight", RARE, "solid", [r.rare_weight for r in rounds]),
        ("Training", BASELINE, "dot", [r.training.average_precision for r in rounds]),
        ("Test", METHOD, "solid", [r.test.average_precision for r in rounds]),
    )
    traces = [path([(last, 0), (last, 1)], GUIDE, width=1)]
    for name, colour, dash, values in series:
        at = np.column_stack([np.arange(1, len(rounds) + 1), values])
        traces += [
            path(at, colour, dash=dash) | {"opacity": 0.25},
            path(at[:last], colour, name, dash=dash, width=2.5),
            dots(at[last - 1], colour, size=11, **HALO),
        ]
    x = axis("Round", range=[0, len(rounds) + 1], tickformat="d")
    return chart(traces, xaxis=x, yaxis=share_axis(""))
