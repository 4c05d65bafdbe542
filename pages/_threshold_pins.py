"""Pinning two recipes, and showing them side by side."""

from functools import partial

import pandas as pd
import streamlit as st

from pages import _state, _widgets
from pages._text import caption, escape, paragraph
from pages._threshold_control import TABS
from rarelab.errors import RarelabError
from rarelab.plots import curves, matrices
from rarelab.plots.style import BASELINE, METHOD
from rarelab.study import pins
from rarelab.study.decision import Decision
from rarelab.study.decision_text import stakeholder_sentence
from rarelab.study.recipe import Recipe
from rarelab.study.score_scale import score_text

TITLE = "Side by side"


def _pinned() -> dict[str, Recipe]:
    pinned: dict[str, Recipe] = _state.bench().kept.setdefault("pins", {})
    return pinned


def buttons() -> None:
    """One for each place. Pinning again replaces what was there."""
    recipe = _state.bench().recipe
    for letter in pins.LETTERS:
        is_here = _pinned().get(letter) == recipe
        st.button(
            f"Pinned as {letter}" if is_here else f"Pin as {letter}",
            key=f"pin_{letter}",
            icon=":material/keep:",
            disabled=is_here,
            on_click=partial(_pin, letter, recipe),
            help=f"Keep these settings under {TITLE}, to compare with others.",
        )


def _pin(letter: str, recipe: Recipe) -> None:
    _pinned()[letter] = recipe
    st.session_state[TABS] = TITLE


def _unpin(letter: str) -> None:
    _pinned().pop(letter, None)


def show() -> None:
    recipe, pinned = _state.bench().recipe, _pinned()
    with st.container(horizontal=True, vertical_alignment="center"):
        lesson = dict(zip(pins.LETTERS, pins.threshold_against_smote(recipe), strict=True))
        st.button(
            "No resampling at its best threshold against SMOTE at 0.5",
            on_click=partial(pinned.update, lesson),
            help="Pins both. The best is by the rule above or, for a fixed threshold, by F1.",
        )
        caption("Or pin any settings as A, change the model, method or rule, and pin those as B.")
    decisions = []
    for place, letter in zip(st.columns(2), pins.LETTERS, strict=True):
        with place:
            decisions.append(_card(letter) if letter in pinned else None)
    first, second = decisions
    if first and second:
        _compare(pins.Pair((pinned["A"], pinned["B"]), (first, second)))


def _card(letter: str) -> Decision | None:
    lab, pin = _state.bench().lab, _pinned()[letter]
    decision = None
    with st.card(escape(f"{letter}: {pins.title_of(pin)}"), height="stretch"):
        try:
            with st.container(), st.spinner("Fitting"):
                decision = _state.compute(f"pin {letter}", partial(pins.decide, lab, pin))
        except RarelabError as error:
            st.warning(escape(error), icon=":material/warning:")
        else:
            drawn = matrices.confusion(decision.matrix, decision.test.dataset)
            _widgets.chart(drawn, f"pin_matrix_{letter}", "Rows by true class and by call")
            caption(
                f"Threshold {score_text(decision.threshold)}.",
                stakeholder_sentence(decision.matrix),
            )
        with st.container(horizontal=True):
            restore = partial(_state.apply, lambda _: pin)
            st.button("Use these settings", key=f"use_{letter}", on_click=restore)
            remove = partial(_unpin, letter)
            st.button("Unpin", key=f"unpin_{letter}", on_click=remove, type="tertiary")
    return decision


def _compare(pair: pins.Pair) -> None:
    if pair.obstacle:
        recipe = _state.bench().recipe
        moved = {letter: pins.on_rows_of(pin, recipe) for letter, pin in _pinned().items()}
        st.warning(escape(pair.obstacle), icon=":material/warning:")
        st.button("Judge both on the current test rows", on_click=partial(_pinned().update, moved))
        return
    paragraph(pair.reading)
    left, right = st.columns([3, 2])
    table = pd.DataFrame(pair.table, columns=[" ", *pins.LETTERS]).map(escape)
    left.table(
        table, border="horizontal", hide_index=True, alt="The two pins' settings and figures"
    )
    lines = [
        curves.Line(letter, decision.sweep, colour, decision.threshold)
        for letter, decision, colour in zip(
            pins.LETTERS, pair.decisions, (BASELINE, METHOD), strict=True
        )
    ]
    with right:
        _widgets.chart(curves.precision_recall(lines, 270), "pin_pr", "Precision against recall")
        _widgets.chart(curves.roc(lines, 270), "pin_roc", "Recall against the false-alarm rate")
        caption("Dots mark the two thresholds. The legends give the areas.")
