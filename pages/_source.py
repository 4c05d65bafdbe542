"""Taking in a file or a saved recipe, and saying why one did not load."""

import sys
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from pages import _state, _url, _widgets
from pages._state import Bench, File, Visit, bench, visit
from pages._text import escape
from rarelab.data.dataset import Columns
from rarelab.data.limits import DASHBOARD_BYTES, check_size
from rarelab.data.reading import AmbiguousFile, ReadOptions, load_table
from rarelab.data.target import NumericTarget
from rarelab.errors import RarelabError
from rarelab.params import params_of
from rarelab.study.lab import Lab
from rarelab.study.recipe import Recipe
from rarelab.study.recipe_file import SavedRecipe


@dataclass
class Attempt:
    """A file on its way in. Until it loads, the table and settings on screen stay."""

    file: File
    recipe: Recipe
    lab: Lab | None = None
    error: RarelabError | None = None


def receive() -> None:
    """Open the visit, and take in any file or setting that is waiting."""
    if "visit" not in st.session_state:
        st.session_state.visit = Visit(_url.read())
        if sys.argv[1:] and not st.query_params:
            _open_launch_file()
    # A fixed slot, so that a message coming or going does not rebuild the page below it.
    with st.container():
        _load_attempt()
        if refusal := visit().refusal:
            visit().refusal = None
            st.error(escape(refusal), title="That change was not made", icon=":material/error:")


def reread(**options: Any) -> None:
    """Read the current file again with other options."""
    here = bench()
    if isinstance(here.source, File):
        _retry(Attempt(here.source, here.recipe), **options)


def open_recipe(saved: SavedRecipe) -> None:
    """Take over a saved recipe, reading the file again if the recipe reads it differently."""
    here, recipe = bench(), saved.recipe
    lab = here.lab
    if isinstance(here.source, File) and recipe.read != here.recipe.read:
        lab = _read(here.source, recipe.read)
    saved.check_fits(list(lab.table.frame.columns))
    lab.dataset(recipe)
    if lab is not here.lab:
        visit().bench = visit().upload = Bench(here.source, lab, recipe)
    bench().recipe = recipe


def _read(file: File, options: ReadOptions) -> Lab:
    return Lab(load_table(file.content, options, name=file.name, max_bytes=DASHBOARD_BYTES))


def _open_launch_file() -> None:
    """The file given to ``rarelab FILE``, with the options after it."""
    from rarelab.cli import dashboard, options

    arguments = dashboard.table_parser().parse_args(sys.argv[1:])
    check_size(arguments.file.stat().st_size, DASHBOARD_BYTES)
    file = File(arguments.file.name, arguments.file.read_bytes())
    if "method" not in arguments and arguments.recipe is None:
        arguments.method = _state.FIRST_METHOD
    try:
        lab, recipe = options.open_lab(arguments)
    except RarelabError as error:
        st.session_state.attempt = Attempt(file, _first_recipe(), error=error)
    else:
        st.session_state.attempt = Attempt(file, recipe, lab)


def uploaded() -> None:
    upload = st.session_state.uploader
    if upload is None:
        st.session_state.attempt = None
    # After a button opens another page, the same file is reported again as if it were new.
    elif upload.file_id != st.session_state.get("last_upload"):
        st.session_state.last_upload = upload.file_id
        st.session_state.attempt = Attempt(File(upload.name, upload.getvalue()), _first_recipe())


def _first_recipe() -> Recipe:
    return Recipe(method=bench().recipe.method.without_targets(), seed=bench().recipe.seed)


def _retry(attempt: Attempt, **options: Any) -> None:
    try:
        read = replace(attempt.recipe.read, **options)
    except RarelabError as error:
        visit().refusal = str(error)
    else:
        st.session_state.attempt = Attempt(attempt.file, replace(attempt.recipe, read=read))


def _load_attempt() -> None:
    attempt: Attempt | None = st.session_state.get("attempt")
    if attempt is None:
        return
    if attempt.error is None:
        try:
            with st.spinner(escape(f"Reading {attempt.file.name}")):
                loaded = _state.compute("read", partial(_load, attempt))
        except RarelabError as error:
            attempt.error = error
        else:
            visit().bench = visit().upload = loaded
            st.session_state.attempt = None
            return
    _explain(attempt, attempt.error)


def _load(attempt: Attempt) -> Bench:
    file, recipe = attempt.file, attempt.recipe
    lab = attempt.lab = attempt.lab or _read(file, recipe.read)
    recipe = _fitted_to(recipe, set(lab.table.frame.columns))
    try:
        lab.dataset(recipe)
    except NumericTarget:
        recipe = _state.with_target(lab, lab.target(recipe.columns), recipe)
        lab.dataset(recipe)
    return Bench(file, lab, recipe)


def _fitted_to(recipe: Recipe, names: set[str]) -> Recipe:
    """Without the settings on columns that another sheet or header has taken away."""
    folded = {name.casefold() for name in names}

    def kept(name: str | None) -> str | None:
        return name if name is not None and name.casefold() in folded else None

    roles = tuple((name, role) for name, role in recipe.columns.roles if kept(name))
    lost_target = recipe.columns.target is not None and not kept(recipe.columns.target)
    columns = replace(Columns() if lost_target else recipe.columns, roles=roles)
    split = replace(recipe.split, group=kept(recipe.split.group), time=kept(recipe.split.time))
    return replace(recipe, columns=columns, split=split)


def _explain(attempt: Attempt, error: RarelabError) -> None:
    """Why a file did not load, with the settings that could settle it."""
    title = escape(f"{attempt.file.name} was not loaded")
    st.error(escape(error), title=title, icon=":material/error:")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        settle_buttons(error, partial(_retry, attempt))
        if (lab := attempt.lab) is not None:

            def retarget(name: str) -> None:
                attempt.recipe, attempt.error = _state.with_target(lab, name, attempt.recipe), None

            names = list(lab.table.frame.columns)
            _widgets.optional_choice(
                "Try another target",
                "retarget",
                names,
                None,
                retarget,
                "Choose a column",
                width=260,
            )
        with st.popover("Reading options"):
            reading_options(attempt.recipe.read, attempt.lab, partial(_retry, attempt), "retry")
        st.button("Dismiss", on_click=lambda: st.session_state.pop("attempt"), type="tertiary")


def settle_buttons(error: RarelabError, change: Any) -> None:
    """If the file is ambiguous, a button for each way to read it."""
    if isinstance(error, AmbiguousFile):
        for choice in error.choices:
            param = params_of(ReadOptions)[error.option]
            settle = partial(change, **{error.option: param.kind(choice)})
            st.button(escape(f"{param.label}: {choice}"), on_click=settle, type="primary")


def reading_options(read: ReadOptions, lab: Lab | None, change: Any, prefix: str) -> None:
    """Widgets for each way of reading a file. ``change`` takes the option by name."""
    for name, param in params_of(ReadOptions).items():

        def changed(value: Any, name: str = name) -> None:
            change(**{name: value})

        if name != "sheet":
            _widgets.parameter(param, getattr(read, name), changed, f"{prefix}_{name}")
        elif lab is not None and len(lab.table.sheets) > 1:
            _widgets.choose("Sheet", f"{prefix}_sheet", lab.table.sheets, lab.table.sheet, changed)
