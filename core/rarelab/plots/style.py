"""The look of every figure, and the one place where users' text is made safe for Plotly."""

import html
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go

from rarelab.data.dataset import Dataset

Trace: TypeAlias = dict[str, Any]

# Mid-tones after Okabe and Ito: apart for colour-blind readers, and legible on white and on black.
RARE = "#E8710A"
COMMON = "#3A8FD0"
OTHER_CLASSES = ("#009E73", "#CC79A7", "#B8A000", "#7F7FD5", "#A0693C", "#4DB6C4", "#8C9A5B")
SHOWN_CLASSES = 2 + len(OTHER_CLASSES)
"""The most that share one chart, so that each has a colour of its own."""
METHOD = "#8B5CF6"
BASELINE = "#858B96"
GUIDE = "rgba(133,139,150,0.55)"

AXIS_ROOM = {"l": 66, "r": 18, "t": 42, "b": 56}
"""Margins that hold usual labels and a legend. Plotly draws a chart again for each that grows."""

LEGEND = {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"}
"""In a row above the plot."""

CONFIG = {
    "displaylogo": False,
    "showSendToCloud": False,
    "modeBarButtons": [["zoom2d", "pan2d", "resetScale2d", "toImage"]],
}


def plain(text: object, longest: int | None = None) -> str:
    """Users' text, so that Plotly shows it as typed: no tags, formulas or template fields."""
    words = str(text)
    if longest and len(words) > longest:
        words = words[: longest - 1] + "…"
    return html.escape(words, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def class_colours(dataset: Dataset) -> list[str]:
    """By class code: the positive class is orange everywhere, and the largest other blue."""
    colours = [RARE] * len(dataset.classes)
    rest = [c for c in np.argsort(-dataset.counts, kind="stable") if c != dataset.positive_code]
    for rank, code in enumerate(rest):
        colours[code] = OTHER_CLASSES[(rank - 1) % len(OTHER_CLASSES)] if rank else COMMON
    return colours


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    """An axis whose title is plain text."""
    heading = {"text": plain(title, 48), "standoff": 10 if title else 0}
    return {"title": heading, "zeroline": False, "automargin": True, **settings}


def share_axis(title: str, **settings: Any) -> dict[str, Any]:
    return axis(title, **{"range": [-0.02, 1.03], "tickformat": ".0%", **settings})


def named_ticks(places: Sequence[float], names: Sequence[object]) -> dict[str, Any]:
    """Axis settings for categories. Placing them by number keeps "1" and "01" apart."""
    return {"tickvals": list(places), "ticktext": [plain(name, 22) for name in names]}


def figure(traces: Sequence[Trace], height: int = 320, **layout: Any) -> go.Figure:
    """A figure that takes its fonts and background from the page around it."""
    base = {
        "height": height,
        "template": {"layout": {}},
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "legend": dict(LEGEND),
        "hovermode": "closest",
        "hoverlabel": {"namelength": -1},
    }
    # Checking every property costs more than computing the figure. The tests check them instead.
    return go.Figure({"data": list(traces), "layout": base | layout}, _validate=False)
