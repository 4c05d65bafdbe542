"""Figures for a numeric target with a rare range."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Self

import numpy as np
import plotly.graph_objects as go

from rarelab.arrays import Floats
from rarelab.data.columns import as_floats
from rarelab.data.dataset import Dataset
from rarelab.data.target import RareRange
from rarelab.plots.style import BASELINE, COMMON, GUIDE, METHOD, RARE, axis, faded, figure, plain
from rarelab.study.regression import Predicted, RegressionTrial
from rarelab.study.regression.resampling import numbers_of
from rarelab.study.regression.sentences import amount

MOST_POINTS = 1500
"""Of the rare rows, and of the others."""
_LONG_TAIL = 20
"""An axis is compressed when the extreme is this many times the typical size."""
_HEIGHT = 300
_LOW = 220
_BINS = 40


@dataclass(frozen=True)
class Scale:
    """An axis for the target. With a ``knee`` it is linear near 0 and logarithmic beyond.

    A plain logarithm would lose the zeros and the negative predictions that long tails come with.
    """

    knee: float | None

    @classmethod
    def suiting(cls, numbers: Floats) -> Self:
        sizes = np.abs(numbers[numbers != 0])
        if not len(sizes):
            return cls(None)
        typical = float(np.median(sizes))
        return cls(
            10 ** np.floor(np.log10(typical)) if sizes.max() > _LONG_TAIL * typical else None
        )

    def place(self, numbers: Any) -> Floats:
        values = np.asarray(numbers, dtype=float)
        return values if self.knee is None else np.arcsinh(values / self.knee)

    def value(self, places: Floats) -> Floats:
        return places if self.knee is None else self.knee * np.sinh(places)

    def axis(self, title: str, low: float, high: float) -> dict[str, Any]:
        """An axis between two places."""
        margin = (high - low) * 0.03
        settings: dict[str, Any] = {"range": [low - margin, high + margin]}
        if self.knee is not None:
            decades = int(max(-low, high) / np.log(10)) + 1
            powers = self.knee * 10.0 ** np.arange(0, decades, 1 + decades // 7)
            ticks = np.concatenate([-powers[::-1], [0], powers])
            settings |= {"tickvals": self.place(ticks), "ticktext": list(map(_short, ticks))}
        return axis(title, **settings)


def predicted_against_actual(trial: RegressionTrial, shown: Predicted) -> go.Figure:
    """The method's or the baseline's test rows, on axes that suit both."""
    scale = Scale.suiting(numbers_of(trial.dataset))
    places = scale.place([shown.actual, trial.method.predicted, trial.baseline.predicted])
    ends = float(places.min()), float(places.max())
    traces = []
    for code, (colour, symbol) in enumerate(((faded(COMMON, 0.4), "circle"), (RARE, "diamond"))):
        rows = np.flatnonzero(shown.is_rare == code)
        rows = rows[:: -(-len(rows) // MOST_POINTS)]
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": plain(trial.dataset.classes[code], 30),
                "x": scale.place(shown.actual[rows]),
                "y": scale.place(shown.predicted[rows]),
                "text": [
                    f"Actual {amount(shown.actual[row])}, predicted {amount(shown.predicted[row])}"
                    for row in rows
                ],
                "hoverinfo": "text",
                "marker": {"color": colour, "symbol": symbol, "size": 5 + code},
            }
        )
    diagonal = dict(zip(("x0", "x1", "y0", "y1"), ends * 2, strict=True))
    return figure(
        traces,
        _HEIGHT,
        xaxis=scale.axis(f"Actual {trial.dataset.target}", *ends),
        yaxis=scale.axis("Predicted", *ends),
        shapes=[
            {"type": "line", "line": {"color": BASELINE, "width": 1.5, "dash": "dot"}, **diagonal},
            *_shading(shown.rare, scale, *ends),
        ],
    )


def trade_off(trial: RegressionTrial) -> go.Figure:
    """The two errors for every shift of the baseline, and where the method lies against them."""
    baseline = trial.baseline
    # Far enough to pass the method, and no further, so that the gap between them can be seen.
    reach = 2 * max(trial.shift, baseline.shift_costing(trial.method.errors.usual))
    reach = float(np.clip(reach, baseline.useful_shift / 4, baseline.useful_shift))
    errors = [baseline.shifted(shift).errors for shift in np.linspace(0, reach, 60)]
    if reach == baseline.useful_shift:
        # A further shift would harm both errors, so the line stays level at its best.
        beyond = 1.1 * max(errors[-1].usual, trial.method.errors.usual)
        errors.append(errors[-1]._replace(usual=beyond))
    hover = "%{y:,.4~g} in the rare range<br>%{x:,.4~g} elsewhere"
    traces: list[dict[str, Any]] = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": "The best shift at each cost",
            "x": [error.usual for error in errors],
            "y": [error.rare for error in errors],
            "line": {"color": GUIDE, "width": 2.5},
            "hovertemplate": hover,
        }
    ]

    def away_from_method(predicted: Predicted) -> str:
        return "bottom right" if trial.method.errors.rare > predicted.errors.rare else "top right"

    marks = [("No resampling", baseline, BASELINE, "circle")]
    if trial.shift:
        marks.append(("Shift alone", trial.shifted, BASELINE, "circle-open"))
    if not trial.plan.is_baseline:
        marks.append(("Method", trial.method, METHOD, "diamond"))
    traces += [
        {
            "type": "scatter",
            "mode": "markers+text",
            "name": name,
            "text": [name],
            "textposition": "middle right" if colour == METHOD else away_from_method(predicted),
            "cliponaxis": False,
            "showlegend": False,
            "x": [predicted.errors.usual],
            "y": [predicted.errors.rare],
            "marker": {"color": colour, "symbol": symbol, "size": 11},
            "hovertemplate": hover,
        }
        for name, predicted, colour, symbol in marks
    ]
    if not trial.plan.is_baseline and trial.rare_rows > 1:
        low, high = trial.method.rare_difference(trial.shifted)
        bar = {"color": faded(METHOD, 0.6), "thickness": 1.5, "width": 4}
        reach = (high - low) / 2
        down = min(reach, trial.method.errors.rare)  # No error is below zero.
        traces[-1]["error_y"] = {"array": [reach], "arrayminus": [down], **bar}
    return figure(
        traces,
        _HEIGHT,
        xaxis=axis("Error elsewhere"),
        yaxis=axis("Error when rare"),
        showlegend=True,
    )


def target_distribution(dataset: Dataset, rare: RareRange) -> go.Figure:
    """Rows by their target. A long tail compresses the values, and never the bars' heights."""
    numbers = as_floats(dataset.frame[dataset.target])
    is_finite = np.isfinite(numbers)
    numbers, codes = numbers[is_finite], dataset.codes[is_finite]
    scale = Scale.suiting(numbers)
    places = scale.place(numbers)
    edges = np.histogram_bin_edges(places, _BINS)
    bands = [f"{amount(low)} to {amount(high)}" for low, high in pairwise(scale.value(edges))]
    traces = [
        {
            "type": "bar",
            "name": f"{plain(dataset.classes[code], 30)} ({dataset.counts[code]:,})",
            "x": (edges[:-1] + edges[1:]) / 2,
            "y": np.histogram(places[codes == code], edges)[0],
            "customdata": bands,
            "marker": {"color": colour, "line": {"width": 0}},
            "hovertemplate": "%{y:,} rows from %{customdata}<extra></extra>",
        }
        for code, colour in enumerate((COMMON, RARE))
    ]
    return figure(
        traces,
        _LOW,
        barmode="stack",
        bargap=0.05,
        xaxis=scale.axis(dataset.target, edges[0], edges[-1]),
        yaxis=axis("Rows", rangemode="tozero"),
        shapes=_shading(rare, scale, edges[0], edges[-1]),
    )


def training_distribution(trial: RegressionTrial) -> go.Figure:
    """Each band's share of the training rows' weight, before and after the method."""
    change, numbers = trial.sample.change, numbers_of(trial.dataset)
    scale = Scale.suiting(numbers)
    before = scale.place(numbers[change.rows])
    edges = np.histogram_bin_edges(before, _BINS)
    sides: dict[str, tuple[Floats, Floats | None, str]] = {"As they are": (before, None, BASELINE)}
    if not trial.plan.is_baseline:
        after = scale.place(trial.sample.numbers)
        sides[trial.plan.method_title] = after, change.sample.weights, METHOD
    traces = []
    for name, (places, weights, colour) in sides.items():
        totals = np.histogram(places, edges, weights=weights)[0]
        traces.append(
            {
                "type": "scatter",
                "mode": "lines",
                "name": name,
                "x": edges,
                "y": np.append(totals, totals[-1]) / totals.sum(),
                "line": {"color": colour, "shape": "hv", "width": 1.5},
                "fill": "tozeroy",
                "fillcolor": faded(colour, 0.25),
                "hovertemplate": "%{y:.1%}",
            }
        )
    return figure(
        traces,
        _LOW,
        xaxis=scale.axis(trial.dataset.target, edges[0], edges[-1]),
        yaxis=axis("Share", tickformat=".0%", rangemode="tozero"),
        shapes=_shading(trial.baseline.rare, scale, edges[0], edges[-1]),
        showlegend=True,
    )


def _shading(rare: RareRange, scale: Scale, low: float, high: float) -> list[dict[str, Any]]:
    """A band behind each rare end of the horizontal axis."""
    band = {"type": "rect", "yref": "paper", "y0": 0, "y1": 1, "layer": "below"}
    look = {"fillcolor": faded(RARE, 0.1), "line": {"width": 0}}
    beyond = (2 * low - high, 2 * high - low)
    return [
        {**band, **look, "x0": float(scale.place(bound)), "x1": float(end)}
        for bound, end in zip(rare, beyond, strict=True)
        if bound is not None
    ]


def _short(number: float) -> str:
    for size, suffix in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if size <= abs(number) < 1e12:
            return f"{number / size:g}{suffix}"
    return f"{number:g}"
