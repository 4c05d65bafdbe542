"""ROC and precision-recall curves."""

from collections.abc import Sequence
from dataclasses import dataclass

import plotly.graph_objects as go

from rarelab.metrics import Curve, Sweep
from rarelab.plots.style import (
    AXIS_ROOM,
    BASELINE,
    GUIDE,
    METHOD,
    SHOWN_CLASSES,
    Trace,
    class_colours,
    figure,
    plain,
    share_axis,
)
from rarelab.study.experiment import Experiment
from rarelab.study.fitting import Scored
from rarelab.wording import figure as decimals

_POINTS = 600


@dataclass(frozen=True)
class Line:
    name: str
    sweep: Sweep
    colour: str
    threshold: float | None = None
    """Marked on the curve."""
    dash: str = "solid"


def roc(lines: Sequence[Line], height: int = 320) -> go.Figure:
    traces = [guide([0, 1], [0, 1], "Guessing")]
    for line in lines:
        curve = line.sweep.roc_curve(_POINTS)
        traces.append(_trace(line, curve, line.sweep.roc_auc, "False-alarm rate", "Recall"))
        if line.threshold is not None:
            matrix = line.sweep.at(line.threshold)
            traces.append(_mark(line, 1 - matrix.specificity, matrix.recall))
    return _figure(traces, height, "False-alarm rate", "Recall")


def precision_recall(lines: Sequence[Line], height: int = 320) -> go.Figure:
    prevalences = dict.fromkeys(line.sweep.prevalence for line in lines)
    traces = [guide([0, 1], [share, share], "Guessing") for share in prevalences]
    for line in lines:
        curve = line.sweep.precision_recall_curve(_POINTS)
        traces.append(_trace(line, curve, line.sweep.average_precision, "Recall", "Precision"))
        # Steps, because a straight line between two points claims a precision that neither has.
        traces[-1]["line"]["shape"] = "vh"
        if line.threshold is not None:
            matrix = line.sweep.at(line.threshold)
            traces.append(_mark(line, matrix.recall, matrix.precision))
    return _figure(traces, height, "Recall", "Precision")


def _figure(traces: list[Trace], height: int, across: str, up: str) -> go.Figure:
    return figure(traces, height, xaxis=share_axis(across), yaxis=share_axis(up), margin=AXIS_ROOM)


def guide(x: Sequence[float], y: Sequence[float], name: str) -> Trace:
    """A faint reference line."""
    return {
        "type": "scatter",
        "mode": "lines",
        "x": list(x),
        "y": list(y),
        "name": name,
        "line": {"color": GUIDE, "width": 1, "dash": "dot"},
        "showlegend": False,
        "hoverinfo": "name",
    }


def _trace(line: Line, curve: Curve, area: float, x: str, y: str) -> Trace:
    return {
        "type": "scatter",
        "mode": "lines",
        "x": curve.x,
        "y": curve.y,
        "customdata": curve.thresholds,
        "name": f"{plain(line.name, 40)} ({decimals(area)})",
        "legendgroup": plain(line.name),
        "showlegend": True,
        "line": {"color": line.colour, "width": 2.5, "dash": line.dash},
        "hovertemplate": f"{x} %{{x:.1%}}<br>{y} %{{y:.1%}}<br>Threshold %{{customdata:.3g}}",
    }


def _mark(line: Line, x: float, y: float) -> Trace:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": [x],
        "y": [y],
        "marker": {"color": line.colour, "size": 12, "line": {"color": "white", "width": 1.5}},
        "legendgroup": plain(line.name),
        "showlegend": False,
        "hovertemplate": f"Threshold {line.threshold:.3g}<extra></extra>",
    }


def experiment_lines(experiment: Experiment) -> list[Line]:
    """No resampling in grey, and the method, if there is one, in violet."""
    looks = (BASELINE, experiment.baseline_threshold), (METHOD, experiment.threshold)
    sides = zip(experiment.sides.items(), looks, strict=False)
    return [Line(title, scored.sweep, *look) for (title, scored), look in sides]


def class_lines(scored: Scored) -> list[Line]:
    """Each class against the rest: the positive one, and the largest others that have rows."""
    dataset, sweeps = scored.dataset, scored.class_sweeps.sweeps
    colours = class_colours(dataset)
    order = sorted(sweeps, key=lambda code: (code != dataset.positive_code, -dataset.counts[code]))
    return [Line(dataset.classes[c], sweeps[c], colours[c]) for c in sorted(order[:SHOWN_CLASSES])]
