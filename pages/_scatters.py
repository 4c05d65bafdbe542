"""The Playground's two scatter plots, and the story of a selected point."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages import _patience, _state, _widgets
from pages._text import caption, escape, paragraph
from rarelab.arrays import Floats
from rarelab.data.roles import Role
from rarelab.plots import scatter
from rarelab.plots.style import Trace
from rarelab.study.experiment import Experiment
from rarelab.study.forecast import forecast, is_large
from rarelab.study.lab import Lab, sample_key
from rarelab.study.plane import Plane, has_surface, known_surface, plane_of, surface_of
from rarelab.study.provenance import Change, Pick
from rarelab.study.recipe import Recipe

_PROJECTION = "Projection"
_COLUMNS = "Two columns"


@dataclass
class View:
    """Both plots on screen, waiting for the model's surface if they are to have one."""

    plane: Plane
    sides: list[scatter.Scatter]
    slots: list[DeltaGenerator]
    marks: list[Trace]
    _drawn: set[str] = field(default_factory=set)

    def draw(self, surfaces: Sequence[Floats | None]) -> None:
        """Only what is new is drawn: the browser builds a chart afresh when it is sent again."""
        for side, (name, surface) in enumerate(zip(("before", "after"), surfaces, strict=True)):
            key = f"{name}_{'plain' if surface is None else 'shaded'}"
            if key in self._drawn:
                continue
            self._drawn.add(key)
            figure = scatter.draw(self.sides[side], self.plane, surface, self.marks * side)
            clicks = {"on_select": partial(_selected, key), "selection_mode": "points"}
            with self.slots[side]:
                alt = f"The training rows {name} resampling"
                _widgets.chart(figure, key, alt, **(clicks if side else {}))


def chosen_axes(lab: Lab, recipe: Recipe) -> tuple[str, str] | None:
    """The two columns that the visitor chose to draw, if they are still inputs."""
    axes: tuple[str, str] | None = _state.bench().kept.get("axes")
    return axes if axes and set(axes) <= set(lab.dataset(recipe).X.columns) else None


def axes_control(lab: Lab, recipe: Recipe) -> None:
    names, axes = list(lab.dataset(recipe).X.columns), chosen_axes(lab, recipe)
    if len(names) <= 2:
        return
    keep = partial(_state.bench().kept.__setitem__, "axes")
    if axes is not None:
        across, up = axes
        look: dict[str, Any] = {"width": 150, "label_visibility": "collapsed"}
        _widgets.choose("Across", "across", names, across, lambda name: keep((name, up)), **look)
        _widgets.choose("Up", "up", names, up, lambda name: keep((across, name)), **look)
    # Columns of many values make the more telling first picture.
    first = tuple(sorted(names, key=lambda n: lab.dataset(recipe).roles[n] is not Role.NUMERIC)[:2])
    view = _PROJECTION if axes is None else _COLUMNS
    st.segmented_control(
        "View",
        [_PROJECTION, _COLUMNS],
        required=True,
        label_visibility="collapsed",
        **_widgets.bound("view", view, lambda new: keep(first if new == _COLUMNS else None)),
    )


def lay_out(lab: Lab, recipe: Recipe, change: Change) -> View:
    rows, plane = lab.training(recipe), plane_of(lab, recipe, chosen_axes(lab, recipe))
    sides = [
        lab.remember("before", plane, lambda: scatter.before(change, plane)),
        lab.remember("after", (plane, recipe.method), lambda: scatter.after(change, plane)),
    ]
    shaded = has_surface(rows)
    owner, pick = _state.bench().kept.get("pick", (None, None))
    story = change.story(pick) if pick and owner == sample_key(recipe) else None
    left, right = st.columns(2)
    after = escape(f"After {recipe.method_title}") if not recipe.is_baseline else "After"
    plain, card = left.card("Before"), right.card(after)
    for each in (plain, card):  # As tall as a button, so that the plots line up.
        each.header_extras.container(height=28, width=1, border=False).space(1)
    with plain:
        slots = [st.container(height=372, border=False).empty()]
        shading = "Orange ground is where the model scores high." if shaded else ""
        caption(
            f"Training rows: {change.sizes(change.before)}.", shading, plane.note, sides[0].note
        )
    with card:
        slots.append(st.container(height=372, border=False).empty())
        deed = f"{recipe.method_title} {change.summary}, leaving {change.sizes(change.after)}."
        picks = change.picks()
        caption(deed, sides[1].note, "Click a point to see where it came from." if picks else "")
    if picks:
        card.header_extras.button(
            "Explain a row",
            icon=":material/search:",
            on_click=lambda: _pick(random.choice(picks)),
            type="tertiary",
        )
    with st.container():
        if story is not None:
            told = st.card(
                "Why was this row removed?" if pick.removed else "Where is this row from?"
            )
            told.header_extras.button(
                "Close", icon=":material/close:", on_click=partial(_pick, None), type="tertiary"
            )
            with told:
                paragraph(story.text)
                st.dataframe(story.table, alt="The selected row and the rows behind it")
    marks = [] if story is None else scatter.marks(story, change, plane)
    return View(plane, sides, slots, marks)


def fit(lab: Lab, recipe: Recipe, view: View, on_training: bool) -> Experiment:
    """Both models' results. The plots are drawn at once, and get the models' scores afterwards."""
    sides = recipe.baseline, recipe

    def job() -> tuple[Experiment, list[Floats | None]]:
        experiment = lab.experiment(recipe, on_training)
        return experiment, [surface_of(lab, side, view.plane) for side in sides]

    # Drawn first, because a fit would take the processor from them.
    view.draw([known_surface(lab, side, view.plane) for side in sides])
    with st.container():
        if is_large(lab, recipe):
            foresee = partial(forecast, lab, recipe, recipe.baseline)
            experiment, surfaces = _patience.compute("fit", job, foresee, "Fitting")
        else:  # With no spinner, whose animation slows the charts down.
            experiment, surfaces = _state.compute("fit", job)
    view.draw(surfaces)
    return experiment


def _selected(key: str) -> None:
    points = st.session_state[key].selection.points
    if points:
        _pick(scatter.picked(points[-1]))


def _pick(pick: Pick | None) -> None:
    here = _state.bench()
    here.kept["pick"] = sample_key(here.recipe), pick
