"""The figures of each step of the story."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from rarelab.data.dataset import Dataset
from rarelab.plots import comparison as compared
from rarelab.plots import curves, matrices, scatter, threshold
from rarelab.plots.style import COMMON, LEGEND, RARE, axis, class_colours, faded, figure, plain
from rarelab.study.comparison import Comparison
from rarelab.study.decision_text import amount
from rarelab.study.experiment import Experiment
from rarelab.study.lab import Lab
from rarelab.study.pins import decide_or_fix
from rarelab.study.plane import plane_of, surface_of
from rarelab.study.recipe import Recipe
from rarelab.wording import count

_ACROSS, _DOWN = 50, 20


def chapter_figures(
    key: str,
    lab: Lab,
    recipe: Recipe,
    comparison: Comparison | None = None,
    axes: tuple[str, str] | None = None,
) -> dict[str, go.Figure]:
    """By title, which is plain text. ``axes`` are the columns of the scatter plots."""
    if key == "imbalance":
        dataset = lab.dataset(recipe)
        dots = min(len(dataset.y), _ACROSS * _DOWN)
        title = f"Of every {count(dots, 'row')}" if dots < len(dataset.y) else "Every row"
        return {title: _crowd(dataset, dots)}
    if key == "method":
        change, plane = lab.change(recipe), plane_of(lab, recipe, axes)
        before = scatter.before(change, plane), recipe.baseline
        sides = {"The training rows": before}
        if not recipe.is_baseline:
            sides = {"Before": before, "After": (scatter.after(change, plane), recipe)}
        return {
            f"{title}. {drawn.note}".rstrip(". "): scatter.draw(
                drawn, plane, surface_of(lab, side, plane)
            )
            for title, (drawn, side) in sides.items()
        }
    if key == "verdict":
        judged = comparison and any(row.is_finished for row in comparison.rows)
        title = "Each method’s difference from no resampling"
        return {title: compared.differences(comparison)} if comparison and judged else {}
    decision, _ = decide_or_fix(lab, recipe)
    if key == "decision":
        return {
            "The test rows": matrices.confusion(decision.matrix, decision.test.dataset, 320),
            "What reviewing more would catch": threshold.gains(decision),
        }
    experiment = lab.experiment(replace(recipe, decision=decision.rule))
    return {
        "Rows flagged": _flagged(experiment),
        "Precision against recall": curves.precision_recall(curves.experiment_lines(experiment)),
    }


def enlarged(drawn: go.Figure, height: int, text: int) -> go.Figure:
    """The same figure for a projector, at least this high."""
    font = {"size": text}
    labelled = {"tickfont": font, "title": {"font": font}}
    layout = drawn.to_dict()["layout"]
    for name, change in (("xaxis", labelled), ("yaxis", labelled), ("legend", {"font": font})):
        part = layout.setdefault(name, {})
        part |= {n: part.get(n, {}) | value for n, value in change.items()}
    if "maxheight" in layout["legend"]:
        layout["legend"]["maxheight"] = two_lines = 4 * text - 6
        layout["margin"]["t"] = two_lines + 2
    for label in layout.get("annotations", []):
        label["font"] = label.get("font", {}) | {"size": text + 2}
    height = max(height, layout["height"])
    return figure(drawn.to_dict()["data"], **layout | {"height": height, "font": font})


def _crowd(dataset: Dataset, dots: int) -> go.Figure:
    """A dot for each case. The positive class gets one even if it rounds to none."""
    sizes = np.diff(np.round(np.cumsum(dataset.counts) * dots / len(dataset.y)), prepend=0)
    sizes[dataset.positive_code] = max(1, sizes[dataset.positive_code])
    sizes[sizes.argmax()] += dots - sizes.sum()
    codes = np.random.default_rng(0).permutation(
        np.repeat(np.arange(len(sizes)), sizes.astype(int))
    )
    down, across = np.divmod(np.arange(dots), round(np.sqrt(dots * _ACROSS / _DOWN)))
    traces = []
    for code, colour in enumerate(class_colours(dataset)):
        is_positive, share = code == dataset.positive_code, dataset.counts[code] / len(dataset.y)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "x": across[codes == code],
                "y": down[codes == code],
                "name": f"{plain(dataset.classes[code], 30)} ({amount(share * dots)})",
                "marker": {
                    "color": colour if is_positive else faded(colour, 0.4),
                    "size": 14 if is_positive else 10,
                },
                "hoverinfo": "name",
            }
        )
    hidden = axis(visible=False, fixedrange=True)
    # Fixed room, since a legend that rewraps as the chart is stretched would cover the top dots.
    legend = LEGEND | {"maxheight": 49}
    margin = {"l": 8, "r": 12, "t": 50, "b": 8}
    return figure(traces, 360, xaxis=hidden, yaxis=hidden, legend=legend, margin=margin)


def _flagged(experiment: Experiment) -> go.Figure:
    outcomes = experiment.titled_outcomes
    places = list(range(len(outcomes)))
    parts = {
        "Found": ([matrix.tp for matrix in outcomes.values()], RARE),
        "False alarms": ([matrix.fp for matrix in outcomes.values()], faded(COMMON, 0.7)),
    }
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name,
            "x": rows,
            "y": places,
            "text": [f"{number:,.0f}" for number in rows],
            "textposition": "outside",
            "cliponaxis": False,
            "marker": {"color": colour},
            "hoverinfo": "skip",
        }
        for name, (rows, colour) in parts.items()
    ]
    names = [plain(title).replace(", ", ",<br>") for title in outcomes]
    most = max(1, *(number for rows, _ in parts.values() for number in rows))
    return figure(
        traces,
        xaxis=axis(visible=False, range=[0, 1.15 * most], fixedrange=True),
        yaxis=axis(autorange="reversed", showgrid=False, tickvals=places, ticktext=names),
    )
