"""The Export page's downloads. A file is built only when its button is pressed."""

from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages import _compare_state, _patience, _source, _state, _widgets
from pages._text import caption, escape, paragraph
from rarelab.data.examples import Example
from rarelab.errors import RarelabError
from rarelab.export.files import FORMATS, check_fits, to_bytes
from rarelab.export.report import html_report, prepare_report
from rarelab.export.script import python_script
from rarelab.export.tables import real_rows, resampled_table
from rarelab.study.forecast import forecast, sample_forecast
from rarelab.study.recipe_file import dump_recipe, load_recipe
from rarelab.wording import count

_FORMAT_TITLES = {"csv": "CSV", "parquet": "Parquet", "xlsx": "Excel"}


def download(label: str, make: Callable[[], bytes], ending: str, mime: str, **look: Any) -> None:
    """The file is named after the table, as in ``claims-report.html``."""
    source = _state.bench().source
    stem = source.name if isinstance(source, Example) else PurePath(source.name).stem
    st.download_button(
        label, make, f"{stem}-{ending}", mime, icon=":material/download:", on_click="ignore", **look
    )


def table_format(key: str) -> str:
    kept = _state.bench().kept
    form: str = kept.get("format", "csv")
    st.segmented_control(
        "Format",
        list(FORMATS),
        format_func=_FORMAT_TITLES.__getitem__,
        required=True,
        label_visibility="collapsed",
        **_widgets.bound(key, form, partial(kept.__setitem__, "format")),
    )
    return form


def table(label: str, make: Callable[[], pd.DataFrame], name: str, form: str, **look: Any) -> None:
    download(label, lambda: to_bytes(make(), form), f"{name}.{form}", FORMATS[form], **look)


def fits(frame: pd.DataFrame, rows: int, form: str) -> bool:
    """Said now, because a download that fails cannot give its reason."""
    try:
        check_fits(frame, rows, form)
    except RarelabError as error:
        st.warning(escape(error), icon=":material/warning:")
        return False
    return True


def report(card: DeltaGenerator, progress: DeltaGenerator) -> None:
    lab, settings = _state.current()
    comparison = _compare_state.latest()
    with card:
        paragraph(
            "One HTML file that opens offline and prints: a summary in plain words, the findings,",
            "interactive charts and the settings.",
        )
        if comparison is None:
            caption("It has no verdict yet on whether resampling helps.")
            st.page_link(
                "pages/compare.py", label="Run a comparison", icon=":material/leaderboard:"
            )
        else:
            caption("It includes the comparison’s verdict:", comparison.headline)
    with progress:
        foresee = partial(forecast, lab, settings, settings.baseline, probabilities=True)
        _patience.compute("fit", partial(prepare_report, lab, settings), foresee, "Fitting")
    with card:
        download(
            "Download the report",
            lambda: html_report(lab, settings, comparison).encode(),
            "report.html",
            "text/html",
            type="primary",
        )


def rows(card: DeltaGenerator, progress: DeltaGenerator) -> None:
    lab, settings = _state.current()
    with progress:
        foresee = partial(sample_forecast, lab, settings)
        change = _patience.compute("sample", partial(lab.change, settings), foresee, "Resampling")
    dataset, test, made = change.dataset, lab.split(settings).test, len(change.sample.y)
    with card:
        paragraph(
            f"{count(made, 'training row')}, each marked original, copy or synthetic, and",
            f"{count(len(test), 'untouched test row')}. Fit on the first and judge on the second.",
        )
        form = table_format("rows_format")
        if not fits(dataset.frame, max(made, len(test)), form):
            return
        with st.container(horizontal=True):
            table("Training rows", partial(resampled_table, change), "training", form)
            table("Test rows", partial(real_rows, dataset, test), "test", form)
        with st.expander("Resample the whole table instead", type="compact"):
            caption(
                "Only for fitting a final model. No part of this file is a fair test: split it",
                "later, and the results will look far better than they are.",
            )
            if fits(dataset.frame, made * len(dataset.y) // len(change.rows), form):
                table(
                    "Whole table, not for testing",
                    lambda: resampled_table(lab.change(settings, whole_table=True)),
                    "whole-table-not-for-testing",
                    form,
                )


def recipe() -> None:
    lab, settings = _state.current()
    paragraph(
        "Every setting in a small JSON file. With the same table it gives the same numbers, here",
        "or with --recipe on the command line.",
    )
    download(
        "Download the recipe",
        partial(dump_recipe, lab, settings),
        "recipe.json",
        "application/json",
    )
    st.file_uploader("Open a saved recipe", key="recipe_file", on_change=_open, max_upload_size=5)
    if name := st.session_state.pop("opened_recipe", None):
        st.toast(escape(f"The settings are now those of {name}."), icon=":material/check:")


def _open() -> None:
    if (upload := st.session_state.recipe_file) is None:
        return
    try:
        _source.open_recipe(load_recipe(upload.getvalue()))
    except RarelabError as error:
        _state.visit().refusal = f"{upload.name}: {error}"
    else:
        st.session_state.opened_recipe = upload.name


def script() -> None:
    here = _state.bench()
    source = here.source if isinstance(here.source, Example) else here.source.name
    text = python_script(here.lab, here.recipe, source)
    beside = "" if isinstance(source, Example) else f" Run it beside {source}."
    paragraph(f"A few lines that reproduce this analysis with the library.{beside}")
    with st.container(horizontal=True):
        download("Download the script", text.encode, "analysis.py", "text/x-python")
        st.popover("Read it", type="tertiary").code(text)
    caption("It prints the Playground’s figures, and shows how to score new rows.")
