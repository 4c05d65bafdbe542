"""A file of new rows: its cells as they were written, and the model's inputs from them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import pandas as pd
import pyarrow as pa

from rarelab.data.reading import AmbiguousFile, ReadOptions, Table, load_table
from rarelab.data.reading.account import Account
from rarelab.data.reading.cells import PADDING
from rarelab.data.reading.columns import Column, type_columns
from rarelab.data.reading.load import Source, rereadable
from rarelab.errors import RarelabError
from rarelab.export.inputs import Inputs


class NewRows(NamedTuple):
    frame: pd.DataFrame
    """Every column and row of the file, in its order."""
    X: pd.DataFrame
    notes: list[str]


class _Untyped(NamedTuple):
    table: Table
    columns: list[Column]
    options: ReadOptions


def read_new_rows(
    source: Source,
    inputs: Inputs,
    training: ReadOptions,
    options: ReadOptions,
    max_bytes: int | None,
) -> NewRows:
    """``training`` is how the training file was read, which is tried where a guess fails."""
    reader = _Reader(rereadable(source), inputs, max_bytes)
    table, columns, _ = reader.best(options, training)
    frame, found = table.frame, inputs.find(list(table.frame.columns))
    marks = {column.decimal for column in columns if column.decimal}
    settled = {"decimal": marks.pop()} if len(marks) == 1 else {}
    settled |= {name: way for name in ("decimal", "date_order") if (way := getattr(options, name))}
    X, read, notes = inputs.conform(frame, settled)

    ours = {theirs: name for name, theirs in found.items()}
    kept = {}
    for column in columns:
        written, name = frame[column.name], ours.get(column.name, "")
        typed = read.get(name, written)
        if name not in read and inputs.columns.get(name) != "text":
            with suppress(AmbiguousFile):
                typed = type_columns([column], options, Account())[column.name]
        kept[column.name] = typed if _keeps_every_cell(typed, written) else written
    return NewRows(pd.DataFrame(kept, copy=False), X, [*table.notes, *notes])


def _keeps_every_cell(typed: pd.Series, written: pd.Series) -> bool:
    """Text is left as it was typed, and so is a column with a word among its numbers."""
    lost = written[typed.isna()].dropna().astype("str").str.strip(PADDING)
    return typed.dtype != "str" and not lost.str.len().any()


class _Reader:
    def __init__(self, source: Source, inputs: Inputs, max_bytes: int | None) -> None:
        self._source, self._inputs, self._max_bytes = source, inputs, max_bytes

    def best(self, options: ReadOptions, training: ReadOptions) -> _Untyped:
        first = self._decoded(options, training.encoding)
        if not self._has_inputs(first):
            others = self._other_layouts(first, training)
            first = next(filter(self._has_inputs, others), first)
        found = self._inputs.find([column.name for column in first.columns])
        texts = {found[name] for name in found if self._inputs.columns[name] == "text"}
        for column in first.columns:
            if column.decimal and column.name in texts:
                # The parser took the category 1.10 for 1.1. Under the other mark it stays text.
                other = "comma" if column.decimal == "point" else "point"
                return self._read(replace(first.options, decimal=other))
        return first

    def _decoded(self, options: ReadOptions, encoding: str | None) -> _Untyped:
        """A file that is not Unicode is more likely in the training file's code page than any."""
        if options.encoding or not encoding or encoding.lower().startswith("utf"):
            return self._read(options)
        with suppress(AmbiguousFile):
            guessed = self._read(options)
            if dict(guessed.table.how).get("Encoding", "utf").startswith("utf"):
                return guessed
        return self._read(replace(options, encoding=encoding))

    def _other_layouts(self, first: _Untyped, training: ReadOptions) -> Iterator[_Untyped]:
        """A few rows give too little to tell names from data, or one sheet from another."""
        given = first.options
        layouts = [
            replace(given, sheet=sheet) for sheet in first.table.sheets if given.sheet is None
        ]
        if given.header_row is None:
            separator = given.separator or training.separator
            lines = (training.header_row, min(self._inputs.header_row, 1), self._inputs.header_row)
            layouts += [replace(given, separator=separator, header_row=line) for line in lines]
        for layout in dict.fromkeys(layouts):
            with suppress(RarelabError):
                yield self._read(layout)

    def _has_inputs(self, cells: _Untyped) -> bool:
        found = self._inputs.find([column.name for column in cells.columns])
        return any(name in found for name in self._inputs.names)

    def _read(self, options: ReadOptions) -> _Untyped:
        columns: list[Column] = []

        def as_written(given: list[Column], _: ReadOptions, account: Account) -> pd.DataFrame:
            columns.extend(self._placed(given) if account.how.get("Header") == "none" else given)
            return pd.DataFrame({column.name: _written(column) for column in columns}, copy=False)

        table = load_table(self._source, options, max_bytes=self._max_bytes, typing=as_written)
        return _Untyped(table, columns, options)

    def _placed(self, columns: list[Column]) -> list[Column]:
        """Columns without names are known by their places, which shift once the target is gone."""
        inputs = self._inputs
        if inputs.header_row:
            return columns
        others = [name for name in inputs.columns if name != inputs.target]
        for names in (list(inputs.columns), others, inputs.names):
            if len(names) == len(columns):
                return [c._replace(name=name) for c, name in zip(columns, names, strict=True)]
        raise RarelabError(
            f"Without a header, columns are known by their places. The new rows have "
            f"{len(columns):,}, and the training table has {len(others):,} beside its target."
        )


def _written(column: Column) -> pd.Series:
    """Text, unless the format itself gives the cells a type."""
    cells = column.cells
    if column.declared == "bool":
        cells = cells.cast(pa.bool_())
    elif column.declared == "number":
        options = ReadOptions(decimal="point")
        typed = type_columns([column._replace(name="")], options, Account())[""]
        if _keeps_every_cell(typed, cells.to_pandas()):
            return typed
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    series: pd.Series = cells.to_pandas(types_mapper=nullable.get)
    return series
