"""New rows typed as the training table was.

The reader types a column by what its cells look like, and a few new rows can look like anything:
the categories 2, 4 and "more" are numbers in a file that happens to lack the last.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from rarelab.data.columns import as_floats, as_labels
from rarelab.data.dataset import Dataset, as_role
from rarelab.data.reading import AmbiguousFile, ReadOptions
from rarelab.data.reading.account import excerpt
from rarelab.data.reading.cells import (
    MISSING,
    NEVER_VALUES,
    PADDING,
    Cells,
    Parsed,
    Undecided,
    blank_where,
    filled,
    trimmed,
)
from rarelab.data.reading.dates import from_serials, parse_dates
from rarelab.data.reading.numbers import as_whole, parse_plain, parse_written
from rarelab.data.reading.text import bare_word, compose
from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.params import params_of
from rarelab.wording import count, listed, quoted

Kind = Literal["text", "number", "bool", "date"]

_CONVENTIONS = ("decimal", "date_order")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WRAPPER = r"^(?:'(.*)'|=\"(.*)\"|'([=+\-@].*))$"
"""Quotes that a program put around a value, or the apostrophe that defuses a formula."""
_PLAIN_NUMBER = re.compile(r"[+-]?\d{1,15}([.,]\d+)?")


class Conformed(NamedTuple):
    X: pd.DataFrame
    """What the model takes."""
    read: dict[str, pd.Series]
    """Each input in the type that it was read in for training, before its role was applied."""
    notes: list[str]


@dataclass(frozen=True)
class Input:
    name: str
    kind: Kind
    role: Role
    zone: Any = None
    levels: frozenset[str] = frozenset()
    """The categories that the model learnt from."""
    spellings: Mapping[str, str] | None = None
    """Those of them that no other category could be taken for, by their loose spelling."""


@dataclass(frozen=True)
class Inputs:
    """All that is kept of the training table: names, types, categories and conventions."""

    fields: tuple[Input, ...]
    columns: Mapping[str, Kind]
    """Every column, inputs or not."""
    target: str
    header_row: int
    """The line of the training file that held the names, or 0 for none."""
    conventions: Mapping[str, str]
    """The decimal mark and the date order, where the training file showed one."""

    @classmethod
    def of(cls, dataset: Dataset, learnt_from: pd.DataFrame) -> Self:
        how, options = dict(dataset.table.how), params_of(ReadOptions)
        shown = {name: how.get(options[name].label, "") for name in _CONVENTIONS}
        return cls(
            tuple(_input(dataset, column) for _, column in learnt_from.items()),
            {str(name): _kind(column) for name, column in dataset.frame.items()},
            dataset.target,
            int(re.sub(r"\D", "", how.get("Header", "line 1")) or 0),
            {name: way for name, way in shown.items() if way in options[name].choices},
        )

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def find(self, given: Sequence[str]) -> dict[str, str]:
        """For each training column that is among the given ones, its name there."""
        ours, theirs = _by_spelling(self.columns), _by_spelling(given)
        alike = {name: theirs[key] for key, name in ours.items() if key in theirs}
        return alike | {name: name for name in self.columns.keys() & set(given)}

    def require(self, given: Sequence[str]) -> dict[str, str]:
        """As `find`, refusing a table that lacks an input."""
        found = self.find(given)
        if absent := [name for name in self.names if name not in found]:
            raise RarelabError(
                f"The new rows lack {count(len(absent), 'column')} that the model needs: "
                f"{listed(map(quoted, absent), most=20)}."
            )
        return found

    def conform(self, frame: pd.DataFrame, settled: Mapping[str, str]) -> Conformed:
        """``settled`` holds the conventions that are known of these rows."""
        found = self.require(list(frame.columns))
        given = {name: frame[found[name]].rename(name) for name in self.names}
        read = self._read(given, settled)
        columns, unseen, unreadable = {}, {}, {}
        for field in self.fields:
            name, column = field.name, _in_role(read[field.name], field)
            if field.role is Role.CATEGORICAL:
                unseen[name] = given[name][column.notna() & ~column.isin(field.levels)]
            lost = given[name][column.isna()].dropna().astype("str")
            unreadable[name] = lost[~lost.str.strip(PADDING).str.lower().isin(MISSING)]
            columns[name] = column
        blank = [name for name, column in columns.items() if not column.count()]
        notes = [
            _tally(unseen, "a category that the model never saw", "scored as a rare one"),
            _tally(unreadable, "a value that could not be read", "treated as missing"),
            f"No row has a value in {listed(map(quoted, blank))}." if blank else "",
        ]
        return Conformed(pd.DataFrame(columns, copy=False), read, list(filter(None, notes)))

    def _read(
        self, given: Mapping[str, pd.Series], settled: Mapping[str, str]
    ) -> dict[str, pd.Series]:
        """A doubt is settled by the other new columns, the training file or custom, in turn."""
        read, doubts = {}, {}
        proofs: set[tuple[str, str]] = set()
        for field in self.fields:
            try:
                read[field.name], proves = _as_kind(given[field.name], field, settled)
                proofs.update(proves.items())
            except Undecided as doubt:
                doubts[field.name] = field, doubt
        for name, (field, question) in doubts.items():
            shown = [way for option, way in proofs if option == question.option]
            usual = self.conventions.get(question.option, question.usual)
            if (way := shown[0] if len(shown) == 1 else usual) is None:
                message = f"In {excerpt(name)}, {question}"
                raise AmbiguousFile(message, question.option, question.choices)
            read[name], _ = _as_kind(given[name], field, {question.option: way})
        return read


def _kind(column: pd.Series) -> Kind:
    if is_datetime64_any_dtype(column):
        return "date"
    return "bool" if is_bool_dtype(column) else "number" if is_numeric_dtype(column) else "text"


def _input(dataset: Dataset, column: pd.Series) -> Input:
    name = str(column.name)
    read, role = dataset.frame[name], dataset.roles[name]
    zone = getattr(read.dtype, "tz", None)
    if role is not Role.CATEGORICAL:
        return Input(name, _kind(read), role, zone)
    levels = frozenset(column.dropna().unique())
    distinct = _by_spelling(dataset.X[name].cat.categories)
    spellings = {key: level for key, level in distinct.items() if level in levels}
    return Input(name, _kind(read), role, zone, levels, spellings)


def _loosely(text: str) -> str:
    """What is left of a name or label however it was typed or saved."""
    bare = re.sub(_WRAPPER, r"\1\2\3", bare_word(compose(text).strip(PADDING)))
    if _PLAIN_NUMBER.fullmatch(bare):
        return repr(float(bare.replace(",", ".")))
    return " ".join(bare.casefold().split()).removesuffix(" 00:00:00")


def _by_spelling(texts: Iterable[str]) -> dict[str, str]:
    """Each text by its loose spelling, unless two share one."""
    keys = {text: _loosely(text) for text in texts}
    uses = Counter(keys.values())
    return {key: text for text, key in keys.items() if uses[key] == 1}


def _as_kind(
    column: pd.Series, field: Input, settled: Mapping[str, str]
) -> tuple[pd.Series, dict[str, str]]:
    """The column in the type that it was read in for training, and the conventions it proves."""
    kind = _kind(column)
    if field.kind == "date" and kind == "date":
        if column.dt.tz is None:
            return column, {}
        return column.dt.tz_convert(field.zone), {}
    # A date can stand for an edited role's 20240131, and true or false for 1 or 0.
    is_typed = (kind, field.role) == ("date", Role.DATE) or (kind, field.kind) == ("bool", "number")
    if field.kind in ("text", kind) or is_typed:
        return column, {}
    labels = as_labels(column).cat
    if field.kind == "bool":
        truths = [_TRUTHS.get(label.strip(PADDING).lower()) for label in labels.categories]
        values, proves = pd.array(truths, "boolean"), {}
    else:
        parsed = _parse(pa.array(labels.categories.tolist(), pa.string()), field, settled)
        nullable = {pa.int64(): pd.Int64Dtype()}
        values, proves = parsed.values.to_pandas(types_mapper=nullable.get).array, parsed.proves
    cells = values.take(labels.codes.to_numpy(), allow_fill=True)
    return pd.Series(cells, index=column.index, name=column.name), proves


def _parse(cells: Cells, field: Input, settled: Mapping[str, str]) -> Parsed:
    """Numbers or dates for the distinct cells, however few of them hold one."""
    bare = trimmed(pc.replace_substring_regex(trimmed(cells), _WRAPPER, r"\1\2\3"))
    bare = blank_where(bare, pc.is_in(pc.utf8_lower(bare), pa.array(MISSING)))
    if field.kind == "number":
        return _numbers(bare, settled.get("decimal"))
    dates = parse_dates(bare, settled.get("date_order"))
    if filled(dates.values) or not filled(numbers := _numbers(bare, "point").values):
        return dates
    return from_serials("date", numbers) or dates


def _numbers(cells: Cells, decimal: str | None) -> Parsed:
    # The reader keeps 007 as a code, but here the column is known to hold numbers.
    cells = pc.replace_substring_regex(cells, r"^0+(\d)", r"\1")
    parsed = None
    if filled(cells):
        parsed = parse_plain(cells, decimal) or parse_written(cells, decimal, None)
    if parsed is None:
        return Parsed(pa.array(pd.to_numeric(cells.to_pandas(), errors="coerce"), pa.float64()))
    return Parsed(as_whole(parsed.values), proves=parsed.proves)


def _in_role(column: pd.Series, field: Input) -> pd.Series:
    if field.role is Role.CATEGORICAL:
        labels = as_labels(column).cat
        known = pd.array([_level(label, field) for label in labels.categories], "str")
        return pd.Series(known.take(labels.codes.to_numpy(), allow_fill=True), index=column.index)
    with suppress(RarelabError):  # No cell fits the role, so all of them are gaps.
        typed = as_role(column, field.role)
        return typed if field.role is Role.DATE else typed.mask(np.isinf(as_floats(typed)))
    return pd.Series(np.nan, index=column.index)


def _level(label: str, field: Input) -> str | None:
    if label in field.levels:
        return label
    if label.strip(PADDING) in ("", *NEVER_VALUES):
        return None
    return (field.spellings or {}).get(_loosely(label), label)


def _tally(cells: Mapping[str, pd.Series], what: str, fate: str) -> str:
    """``3 cells hold a value that …: 2 in “age”, such as “old”, and 1 in …``."""
    parts = [
        f"{len(found):,} in {quoted(name)} (such as {excerpt(str(found.iloc[0]))})"
        for name, found in cells.items()
        if len(found)
    ]
    total = sum(map(len, cells.values()))
    verb = "holds" if total == 1 else "hold"
    return f"{count(total, 'cell')} {verb} {what}, {fate}: {listed(parts)}." if parts else ""
