"""A table made ready for modelling: a target, its classes, and a role for every column."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_float_dtype, is_numeric_dtype

from rarelab.arrays import Bools, Ints
from rarelab.data.classes import imbalance_ratio, rarest
from rarelab.data.columns import as_floats, as_labels, find_name, label_of
from rarelab.data.copies import first_copy
from rarelab.data.guess import guess_role, guess_target
from rarelab.data.reading import Table
from rarelab.data.roles import INPUT_ROLES, PROVENANCE_PREFIX, Role
from rarelab.data.target import RareRange, classes_of, has_label
from rarelab.errors import RarelabError
from rarelab.params import Param, check_params, declare
from rarelab.wording import count, listed, quoted

EDITABLE_ROLES = (*INPUT_ROLES, Role.IDENTIFIER, Role.IGNORED)
_ORIGIN = PROVENANCE_PREFIX + "origin"


@dataclass(frozen=True)
class Columns:
    """What the user has said about a table. Whatever is left out is guessed."""

    target: str | None = None
    positive: str | None = None
    roles: tuple[tuple[str, Role], ...] = ()
    rare_below: float | None = declare(
        None, Param("Rare below", "For a numeric target: values below this are rare.", float)
    )
    rare_above: float | None = declare(
        None, Param("Rare above", "For a numeric target: values above this are rare.", float)
    )
    drop_duplicates: bool = declare(
        False, Param("Drop duplicates", "Keep one of each set of identical rows.", bool)
    )
    infinite_as_missing: bool = declare(
        False, Param("Infinite as missing", "Treat infinite inputs as gaps.", bool)
    )

    def __post_init__(self) -> None:
        check_params(self)
        roles = dict(self.roles)
        for name, role in roles.items():
            if role not in EDITABLE_ROLES:
                raise RarelabError(
                    f"The role of {quoted(name)} must be one of {', '.join(EDITABLE_ROLES)}, "
                    f"not {quoted(role)}."
                )
        # One order, so that equal settings are one cache key.
        object.__setattr__(self, "roles", tuple(sorted((n, Role(r)) for n, r in roles.items())))

    @property
    def rare_range(self) -> RareRange:
        return self.rare_below, self.rare_above

    def with_roles(self, roles: Mapping[str, Role]) -> Self:
        return replace(self, roles=(*self.roles, *roles.items()))


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that have a target. Their index is their position in the table."""

    table: Table
    frame: pd.DataFrame
    """Every column, as it was read."""
    X: pd.DataFrame
    """The model's inputs, each in the type of its role."""
    y: pd.Series
    """The classes, as categories of text."""
    target: str
    positive: str
    roles: Mapping[str, Role]
    edited_roles: Mapping[str, Role]
    without_target: int
    notes: tuple[str, ...]

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return tuple(self.y.cat.categories)

    @cached_property
    def codes(self) -> Ints:
        """Each row's class, as a position in ``classes``."""
        return self.y.cat.codes.to_numpy()

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.classes))

    @property
    def positive_code(self) -> int:
        return self.classes.index(self.positive)

    @cached_property
    def is_positive(self) -> Bools:
        return np.asarray(self.codes == self.positive_code)

    @property
    def negative(self) -> str:
        """What the rows that are not positive are called."""
        return self.classes[1 - self.positive_code] if len(self.classes) == 2 else "the rest"

    @property
    def imbalance_ratio(self) -> float:
        return imbalance_ratio(self.counts)

    @cached_property
    def first_copy(self) -> Ints:
        """For each row, the position of the first row with the same inputs."""
        return first_copy(self.X)

    @cached_property
    def infinite_columns(self) -> tuple[str, ...]:
        return tuple(
            name
            for name in self.X.columns
            if is_float_dtype(self.X[name]) and np.isinf(as_floats(self.X[name])).any()
        )


def guess_roles(table: Table) -> dict[str, Role]:
    return {name: guess_role(name, table.frame[name]) for name in table.frame.columns}


def target_of(table: Table, columns: Columns, guessed: Mapping[str, Role]) -> str:
    if columns.target is not None:
        return find_name(columns.target, guessed)
    return table.declared_target or guess_target(table.frame, guessed)


def make_dataset(
    table: Table, columns: Columns, guessed: Mapping[str, Role] | None = None
) -> Dataset:
    """Apply the user's settings to a table. ``guessed`` saves guessing the roles again."""
    if table.frame.shape[1] == 1:
        raise RarelabError(
            f"The table has only one column, {quoted(table.frame.columns[0])}. If that should be "
            "several, set the separator, or save the file with commas, semicolons, tabs or pipes "
            "between the cells and no quotes around whole lines."
        )
    guessed = guess_roles(table) if guessed is None else guessed
    target = target_of(table, columns, guessed)
    edited = {find_name(name, guessed): role for name, role in columns.roles}
    edited.pop(target, None)
    roles = {**guessed, **edited, target: Role.TARGET}
    notes = []

    has_target = has_label(table.frame[target], columns.positive)
    without_target = int((~has_target).sum())
    if not has_target.any():
        raise RarelabError(f"The target {quoted(target)} is empty in every row.")
    frame = table.frame[has_target] if without_target else table.frame
    if without_target:
        spelt = table.frame[target][~has_target].dropna().unique()
        how = f" (blank or {listed(map(quoted, spelt))})" if len(spelt) else ""
        notes.append(f"Set aside {count(without_target, 'row')} without a target{how}.")
    y = classes_of(frame[target], columns.rare_range)

    inputs = {}
    for name in (name for name, role in roles.items() if role in INPUT_ROLES):
        column = inputs[name] = as_role(frame[name], roles[name])
        if columns.infinite_as_missing and is_float_dtype(column):
            column = inputs[name] = column.replace([np.inf, -np.inf], np.nan)
        if (name in edited or columns.infinite_as_missing) and (
            lost := int(frame[name].count() - column.count())
        ):
            example = frame[name][column.isna()].dropna().iloc[0]
            notes.append(
                f"As a {roles[name]} column, {quoted(name)} has {count(lost, 'cell')} treated "
                f"as missing, such as {quoted(label_of(example))}."
            )
    X = pd.DataFrame(inputs, index=frame.index, copy=False)

    if columns.drop_duplicates:
        same = pd.DataFrame({"inputs": first_copy(X), "target": frame[target]}, index=frame.index)
        keep = ~same.duplicated()
        frame, X, y = frame[keep], X[keep], y[keep]
        notes.append(f"Dropped {count(int((~keep).sum()), 'duplicate row')}.")

    notes.extend(filter(None, [resampled_note(frame)]))
    positive = _positive(y, columns)
    return Dataset(
        table, frame, X, y, target, positive, roles, edited, without_target, tuple(notes)
    )


def made_rows(frame: pd.DataFrame) -> Bools:
    """Which rows an earlier resampling made, if the table is an exported sample."""
    if _ORIGIN not in frame:
        return np.zeros(len(frame), dtype=bool)
    return frame[_ORIGIN].isin(["synthetic", "copy"]).to_numpy()


def resampled_note(frame: pd.DataFrame) -> str:
    if _ORIGIN not in frame:
        return ""
    made = count(made_rows(frame).sum(), "synthetic or copied row")
    return (
        f"This table was already resampled. Every split leaves out its {made}, but cannot bring "
        "back any that were removed. Judge on the original table."
    )


def as_role(column: pd.Series, role: Role) -> pd.Series:
    """A column in the type of its role. Cells that do not fit become gaps, unless none fits."""
    if role is Role.CATEGORICAL:
        return as_labels(column)
    is_date = is_datetime64_any_dtype(column)
    if is_date if role is Role.DATE else is_numeric_dtype(column):
        return column
    if role is Role.DATE:
        typed = pd.to_datetime(as_labels(column).astype("str"), format="ISO8601", errors="coerce")
    else:
        typed = pd.to_numeric(column.astype("str"), errors="coerce")
    if column.count() and not typed.count():
        wanted = "a date such as 2024-01-31 or 20240131" if role is Role.DATE else "a number"
        raise RarelabError(
            f"{quoted(column.name)} cannot be {role}: none of its values, such as "
            f"{quoted(label_of(column.dropna().iloc[0]))}, is {wanted}."
        )
    return typed


def _positive(y: pd.Series, columns: Columns) -> str:
    classes = list(y.cat.categories)
    if columns.positive is not None:
        return find_name(columns.positive, classes, "class")
    if columns.rare_range != (None, None):
        return str(classes[1])
    return str(classes[rarest(np.bincount(y.cat.codes))])
