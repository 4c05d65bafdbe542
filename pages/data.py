"""The Data page: how the table was read, what its columns are for, and what is wrong with it."""

from functools import partial

import streamlit as st

from pages import _columns, _findings, _source, _split, _state, _widgets
from pages._text import caption, escape, notes
from rarelab.data.dataset import Columns
from rarelab.errors import RarelabError
from rarelab.params import params_of
from rarelab.plots import data as plots
from rarelab.plots.regression import target_distribution
from rarelab.study.difficulty import difficulty
from rarelab.study.findings import findings
from rarelab.study.profile import by_class
from rarelab.wording import count, quoted

PREVIEW_ROWS = 200

here = _state.bench()
lab, recipe, kept = here.lab, here.recipe, here.kept
table, dataset = lab.table, lab.dataset(recipe)
others = [name for name in table.frame.columns if name != dataset.target]

with st.sidebar:
    st.subheader("Split", anchor=False)
    _split.controls()

with st.container(gap=None):
    st.title("What is in this table?", anchor=False)
    caption(
        f"{table.name}: {count(len(table.frame), 'row')} and",
        f"{count(table.frame.shape[1], 'column')}. The model sees {dataset.X.shape[1]:,} of them.",
    )

left, right = st.columns(2)
with left, st.card("How rare is it?"):
    rare = recipe.columns.rare_range
    is_range = rare != (None, None)
    sizes = target_distribution(dataset, rare) if is_range else plots.class_sizes(dataset)
    _widgets.chart(sizes, "classes", "Rows in each class")
    caption(
        f"{dataset.counts[dataset.positive_code]:,} of {count(len(dataset.y), 'row')} are",
        f"{quoted(dataset.positive)}. The imbalance ratio is {dataset.imbalance_ratio:,.2f}.",
        *dataset.notes,
    )
hardness = right.card("How hard are the rare rows?")

st.header("What needs attention?", anchor=False)
attention = st.container()

left, right = st.columns(2)
with left, st.card("What is each column for?"):
    _columns.editor(dataset)
    caption(
        "Double-click a role to change it.",
        "Identifiers, constants and ignored columns stay out of the model.",
    )
card = right.card("How do the classes differ?")
if others:
    inputs = [*dataset.X.columns, *(name for name in others if name not in dataset.X)]
    shown = kept["profiled"] if kept.get("profiled") in inputs else inputs[0]
    with card:
        _widgets.choose(
            "Column",
            "profiled",
            inputs,
            shown,
            partial(kept.__setitem__, "profiled"),
            label_visibility="collapsed",
        )
        profile = by_class(dataset, shown)
        _widgets.chart(plots.column_by_class(profile), "by_class", "One column's values by class")
        caption(profile.reading)

divided = st.card("How is it split?")

preview = st.card("How was it read?")
with preview.header_extras.popover("Options", icon=":material/tune:"):
    if isinstance(here.source, _state.File):
        _source.reading_options(recipe.read, None, _source.reread, "read")
    for name in ("drop_duplicates", "infinite_as_missing"):
        _widgets.setting(name, params_of(Columns)[name], getattr(recipe.columns, name))
with preview:
    if table.how:
        st.markdown(" ".join(f":gray-badge[{escape(f'{n}: {v}')}]" for n, v in table.how))
    notes(table.notes)
    first = table.frame.head(PREVIEW_ROWS)
    st.dataframe(first.set_axis(first.index + 1), height=280, alt="The first rows of the table")
    caption(f"The first {count(len(first), 'row')}.")

with attention, st.spinner("Checking for leaks, duplicates and weak columns"):
    found = _state.compute("findings", partial(findings, lab, recipe))
    _findings.show_all(found)
with divided:
    _split.describe()
with hardness, st.spinner("Finding each rare row's neighbours"):
    try:
        hard = _state.compute("findings", partial(difficulty, lab, recipe))
    except RarelabError as error:
        caption(str(error))
    else:
        _widgets.chart(plots.hardness(hard), "hardness", "Rare rows by their neighbours' class")
        caption(hard.reading)
