"""The Data page's choice of split, and what it comes to."""

from functools import partial

import streamlit as st
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from pages import _controls, _state, _widgets
from pages._text import caption, escape
from rarelab.data.columns import find_name
from rarelab.errors import RarelabError
from rarelab.study.recipe import Recipe
from rarelab.study.settings import all_settings, with_settings
from rarelab.wording import count, quoted


def controls() -> None:
    lab, recipe = _state.current()
    frame = lab.table.frame
    names = [name for name in frame.columns if name != lab.target(recipe.columns)]
    ordered = [n for n in names if is_datetime64_any_dtype(frame[n]) or is_numeric_dtype(frame[n])]
    for name, options in (("group", names), ("time", ordered)):
        param, chosen = all_settings()[name], getattr(recipe.split, name)
        chosen = chosen and find_name(chosen, frame.columns)
        _widgets.optional_choice(
            param.label,
            name,
            list(dict.fromkeys([*options, *filter(None, [chosen])])),
            chosen,
            partial(_choose, name),
            "None",
            help=escape(param.help),
        )
    _controls.split()


def _choose(name: str, column: str | None) -> None:
    def change(recipe: Recipe) -> Recipe:
        changed = with_settings(recipe, {name: column})
        if column is not None:
            _state.bench().lab.split(changed)
        return changed

    _state.apply(change)


def describe() -> None:
    lab, recipe = _state.current()
    try:
        splitter, split = lab.splitter(recipe), lab.split(recipe)
    except RarelabError as error:
        caption(str(error))
        return
    dataset = lab.dataset(recipe)
    train, test = (int(dataset.is_positive[rows].sum()) for rows in (split.train, split.test))
    st.markdown(
        escape(
            f"Split {splitter.description}: {count(len(split.train), 'training row')} with "
            f"{train:,} {quoted(dataset.positive)}, and {count(len(split.test), 'test row')} with "
            f"{test:,}."
        )
    )
    caption(*lab.split_notes(recipe))
