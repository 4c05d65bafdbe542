"""The Data page's editor of column roles."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from pages import _state
from rarelab.data.dataset import EDITABLE_ROLES, Dataset
from rarelab.data.roles import Role
from rarelab.study.profile import values_of
from rarelab.study.recipe import Recipe


def editor(dataset: Dataset) -> None:
    here = _state.bench()
    frame = here.lab.table.frame
    names = [name for name in frame.columns if name != dataset.target]
    glimpses = here.lab.remember(
        "glimpses",
        None,
        lambda: {
            n: (len(frame) - int(frame[n].count()), values_of(frame[n])) for n in frame.columns
        },
    )
    table = pd.DataFrame(
        [(name, dataset.roles[name].value, *glimpses[name]) for name in names],
        columns=["Column", "Role", "Missing", "Values"],
    )
    # An editor remembers its edits, which would hide a refusal or a change made elsewhere.
    key = f"roles_{id(dataset)}_{here.kept.get('edits', 0)}"
    offered = [role.value for role in Role if role in (*EDITABLE_ROLES, Role.CONSTANT)]
    st.data_editor(
        table,
        key=key,
        on_change=partial(_edited, key, names),
        hide_index=True,
        disabled=["Column", "Missing", "Values"],
        height=min(388, 36 + 35 * len(table)),
        column_config={
            "Role": st.column_config.SelectboxColumn(options=offered, required=True),
            "Missing": st.column_config.NumberColumn(format="localized"),
        },
        alt="Each column and its role",
    )


def _edited(key: str, names: list[str]) -> None:
    here = _state.bench()
    here.kept["edits"] = here.kept.get("edits", 0) + 1
    edits = {
        names[row]: cells["Role"] for row, cells in st.session_state[key]["edited_rows"].items()
    }

    def change(recipe: Recipe) -> Recipe:
        # A column set back to its guess is no longer an edit.
        roles = dict(recipe.columns.roles) | edits
        edited = tuple((n, role) for n, role in roles.items() if role != here.lab.guessed_roles[n])
        changed = replace(recipe, columns=replace(recipe.columns, roles=edited))
        here.lab.dataset(changed)
        return changed

    _state.apply(change)
