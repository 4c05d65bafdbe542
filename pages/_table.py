"""The sidebar's table, target and positive class."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from pages import _source, _state, _widgets
from pages._state import Bench, bench, visit
from rarelab.data.dataset import Columns
from rarelab.data.examples import EXAMPLES, Example
from rarelab.data.target import is_quantity
from rarelab.params import params_of
from rarelab.study.lab import Lab

_UPLOAD = "upload"


def controls() -> None:
    with st.sidebar, st.container():
        _table_controls()
        _target_controls()


def _table_controls() -> None:
    here, upload = bench(), visit().upload
    titles = {name: f"{example.title} (example)" for name, example in EXAMPLES.items()}
    if upload is not None:
        titles = {_UPLOAD: upload.lab.table.name, **titles}
    chosen = here.source.name if isinstance(here.source, Example) else _UPLOAD
    # The box keeps showing an option's old title, so each file gets a box of its own.
    _widgets.choose("Table", f"table_{id(upload)}", titles, chosen, _switch)
    st.file_uploader(
        "Upload your own",
        key="uploader",
        on_change=_source.uploaded,
        label_visibility="collapsed",
        help="CSV, TSV, Excel, Parquet, ARFF or KEEL, also zipped.",
    )
    with st.container():
        if isinstance(example := here.source, Example):
            for name, param in params_of(example).items():
                reshape = partial(_reshape, example, name)
                _widgets.parameter(param, getattr(example, name), reshape, f"example_{name}")
        elif len(here.lab.table.sheets) > 1:
            table = here.lab.table
            _widgets.choose(
                "Sheet", "sheet", table.sheets, table.sheet, lambda s: _source.reread(sheet=s)
            )


def _switch(name: str) -> None:
    upload = visit().upload
    if name == _UPLOAD and upload is not None:
        visit().bench = upload
    else:
        visit().bench = _state.example_bench(
            EXAMPLES[name](), bench().recipe.method.without_targets()
        )


def _reshape(example: Example, name: str, value: Any) -> None:
    changed = replace(example, **{name: value})
    visit().bench = Bench(changed, Lab(changed.table()), bench().recipe)


def _target_controls() -> None:
    lab, recipe = _state.current()
    left, right = st.columns(2, gap="xsmall")
    with left:
        _widgets.choose(
            "Target",
            "target",
            list(lab.table.frame.columns),
            lab.target(recipe.columns),
            lambda name: _state.apply(partial(_state.with_target, lab, name)),
        )
    target = lab.table.frame[lab.target(recipe.columns)]
    if recipe.columns.rare_range != (None, None) or is_quantity(target):
        with st.container():
            for name in ("rare_above", "rare_below"):
                param = params_of(Columns)[name]
                _widgets.setting(name, param, getattr(recipe.columns, name), "No limit")
    dataset = lab.dataset(recipe)
    with right:
        _widgets.choose(
            "Positive class",
            "positive",
            dataset.classes,
            dataset.positive,
            lambda label: _state.update(positive=label),
        )
