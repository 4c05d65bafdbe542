"""From columns of cells to columns of numbers, dates or text."""

import dataclasses
import os
import re
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rarelab.data.reading.account import Account, Remark, excerpt
from rarelab.data.reading.cells import (
    MISSING,
    NEVER_VALUES,
    Cells,
    Parsed,
    Undecided,
    any_of,
    blank_where,
    count_of,
    filled,
    matches,
    sample,
    trimmed,
)
from rarelab.data.reading.dates import DATE, LIKE_DATE, dates_or_numbers, parse_dates
from rarelab.data.reading.header import kind_of
from rarelab.data.reading.numbers import as_whole, parse_plain, parse_written
from rarelab.data.reading.options import AmbiguousFile, ReadOptions
from rarelab.data.reading.text import tidy_text
from rarelab.data.roles import DISCRETE_LEVELS
from rarelab.wording import count

Declared = Literal["number", "text", "bool", "stored as text"] | None
"""What the format says of a column. Cells stored as text may still prove to be numbers or dates."""

_STRAY_SHARE = 0.02
"""Up to this share of unreadable cells are slips. More, and they are part of what is recorded."""
_MOSTLY = 0.8
_WRAPPED = r"'.*'|=\".*\""
_MAY_BE_VALUE = re.compile(rf"\W*(\d|(?i:inf))|([A-Z]{{1,3}}|Rs|kr)\.?[ $]+\d|{DATE}")
_LABELS = {"decimal": "Decimal mark", "date_order": "Date order"}
_MISSING = "Read as missing in {columns}: {examples}."
_THREADS = 4
_LONGEST_DATE = 50


class Column(NamedTuple):
    name: str
    cells: Cells
    declared: Declared = None
    decimal: str | None = None
    """The decimal mark, if the parser has already turned the cells into floats."""


def type_columns(columns: list[Column], options: ReadOptions, account: Account) -> pd.DataFrame:
    """Type each column, letting those that prove a convention settle those that do not."""

    def attempt(column: Column) -> Parsed | Undecided:
        try:
            return _read(column, options)
        except Undecided as doubt:
            return doubt

    with ThreadPoolExecutor(min(_THREADS, os.cpu_count() or 1)) as pool:
        attempts = list(pool.map(attempt, columns))
    shown = {
        option: {a.proves[option] for a in attempts if isinstance(a, Parsed) and option in a.proves}
        for option in _LABELS
    }
    results = {
        column.name: _settle(column, found, shown[found.option], options)
        if isinstance(found, Undecided)
        else found
        for column, found in zip(columns, attempts, strict=True)
    }
    for option, label in _LABELS.items():
        used = {getattr(options, option), *(r.proves.get(option) for r in results.values())}
        if words := sorted(filter(None, used)):
            account.how[label] = " and ".join(words)
    account.add_remarks((name, remark) for name in results for remark in results[name].remarks)
    return pd.DataFrame({name: _to_pandas(results[name].values) for name in results}, copy=False)


def _settle(column: Column, doubt: Undecided, shown: set[str], options: ReadOptions) -> Parsed:
    choice = next(iter(shown)) if len(shown) == 1 else doubt.usual
    if choice is None:
        raise AmbiguousFile(f"In {excerpt(column.name)}, {doubt}", doubt.option, doubt.choices)
    setting: dict[str, Any] = {doubt.option: choice}
    result = _read(column, dataclasses.replace(options, **setting))
    result.proves = setting
    return result


def _read(column: Column, options: ReadOptions) -> Parsed:
    if column.declared == "bool":
        result = Parsed(column.cells.cast(pa.bool_()))
    elif pa.types.is_string(column.cells.type):
        result = _infer(column, options)
    elif column.decimal:
        result = Parsed(column.cells, proves={"decimal": column.decimal})
        if any_of(gaps := pc.is_nan(column.cells)):
            result.values = blank_where(column.cells, gaps)
            result.remarks.append(Remark(_MISSING, [excerpt("NaN")]))
        result = _as_dates_or_whole(column.name, result)
    else:
        result = Parsed(column.cells)
    if pa.types.is_floating(result.values.type) and any_of(pc.is_inf(result.values)):
        result.remarks.append(Remark("Infinite values were kept in {columns}."))
    return result


def _infer(column: Column, options: ReadOptions) -> Parsed:
    name, cells, declared, _ = column
    if declared == "number":
        options = dataclasses.replace(options, decimal="point")
    result = None
    if declared != "text" and filled(cells):
        result = parse_plain(cells, options.decimal)
    if result is None:
        result = _read_untidy(cells, declared, options)
    if pa.types.is_string(result.values.type) or not filled(result.values):
        return result
    if not pa.types.is_timestamp(result.values.type):
        result = _as_dates_or_whole(name, result)
    if declared == "stored as text":
        result.remarks.append(Remark("Text in {columns} was read as numbers or dates."))
    return result


def _as_dates_or_whole(name: str, numbers: Parsed) -> Parsed:
    numbers.values = as_whole(numbers.values)
    return dates_or_numbers(name, numbers)


def _read_untidy(cells: Cells, declared: Declared, options: ReadOptions) -> Parsed:
    # Such columns mostly repeat a few values, so the work is done once for each distinct one.
    encoded = pc.dictionary_encode(cells).combine_chunks()
    raw, places = encoded.dictionary, encoded.indices
    uses = np.bincount(places.drop_null().to_numpy(), minlength=len(raw))
    remarks: list[Remark] = []
    bare = trimmed(raw)
    if _is_wrapped(sample(bare)) and _is_wrapped(bare):
        raw = pc.replace_substring_regex(bare, r"^(?:'|=\")(.*).$", r"\1")
        bare = trimmed(raw)
        remarks.append(Remark("The quotes around the values in {columns} were removed."))
    missing = pc.is_in(pc.utf8_lower(bare), pa.array(MISSING))
    present = blank_where(bare, missing)
    result = None
    if declared != "text" and filled(present):
        result = _read_values(present, places, options, remarks)
        if result is None and not remarks:
            remarks += _unread_dates(present)
    if result is None and (filled(present) or declared != "number"):
        missing = pc.is_in(bare, pa.array(NEVER_VALUES))
        result = tidy_text(blank_where(raw, missing), uses)
    if result is None or not filled(result.values):
        result = Parsed(pa.nulls(len(raw), pa.float64()))
    if spellings := bare.filter(missing).to_pylist():
        remarks.append(Remark(_MISSING, list(map(excerpt, spellings))))
    return Parsed(result.values.take(places), result.remarks + remarks, result.proves)


def _unread_dates(cells: Cells) -> list[Remark]:
    head = sample(cells).to_pylist()
    alike = [cell for cell in head if len(cell) <= _LONGEST_DATE and LIKE_DATE.match(cell)]
    sentence = (
        "What look like dates in {columns} were kept as text, as their spelling is unknown: "
        "{examples}. Save them as 2024-01-31 to use them as dates."
    )
    return [Remark(sentence, [excerpt(alike[0])])] if len(alike) > len(head) / 2 else []


def _is_wrapped(cells: Cells) -> bool:
    wrapped = matches(cells, _WRAPPED)
    others = pc.utf8_lower(cells.filter(pc.invert(wrapped)))
    return any_of(wrapped) and count_of(pc.is_in(others, pa.array(MISSING))) == len(others)


def _read_values(
    cells: Cells, places: Cells, options: ReadOptions, remarks: list[Remark]
) -> Parsed | None:
    """Numbers or dates for the distinct cells, if nearly all the rows hold one.

    ``places`` gives each row's cell. A near miss is added to ``remarks``.
    """
    head = cells.take(sample(places.filter(pc.is_valid(cells).take(places)))).to_pylist()
    if sum(map(bool, map(_MAY_BE_VALUE.match, head))) <= len(head) / 4:
        return None
    result: Parsed | None
    if sum(kind_of(cell) == "date" for cell in head[:50]) > len(head[:50]) / 2:
        kind, result = "dates", parse_dates(cells, options.date_order)
    else:
        kind, result = "numbers", parse_plain(cells, options.decimal)
        result = result or parse_written(cells, options.decimal, options.separator)
    if result is None:
        sentence = "Codes with leading zeros or very many digits were kept as text in {columns}."
        remarks.append(Remark(sentence))
    if result is None or filled(result.values) == filled(cells):
        return result

    cells, values = cells.take(places), result.values.take(places)
    unread = pc.and_(pc.is_valid(cells), pc.is_null(values))
    strays, row = cells.filter(unread), pc.index(unread, True).as_py()
    example = f"{excerpt(cells[row].as_py())} in row {row + 1:,}"
    if len(strays) > 1:
        example += f" and {count(len(strays) - 1, 'other cell')}"
    if _are_slips(strays, values):
        sentence = f"Read as missing among the {kind} in {{columns}}: {{examples}}."
        result.remarks.append(Remark(sentence, [example]))
        return result
    if filled(values) > filled(cells) / 2:
        sentence = f"Mostly {kind}, but kept as text: {{columns}}, because of {{examples}}."
        remarks.append(Remark(sentence, [example]))
    return None


def _are_slips(strays: Cells, values: Cells) -> bool:
    """Whether unreadable cells are slips among measurements, and not levels or codes."""
    if len(strays) > max(1, _STRAY_SHARE * len(values)):
        return False
    if pa.types.is_timestamp(values.type):
        return filled(values) >= 4
    if pa.types.is_integer(values.type) and any_of(matches(strays, r"[A-Z]+-?\d+|\d+-?[A-Z]+")):
        return False
    levels = int(pc.count_distinct(values).as_py())
    return levels > DISCRETE_LEVELS or levels >= max(4, _MOSTLY * filled(values))


def _to_pandas(values: Cells) -> "pd.Series[Any]":
    nullable = {pa.int64(): pd.Int64Dtype(), pa.bool_(): pd.BooleanDtype()}
    series: pd.Series[Any] = values.to_pandas(
        types_mapper=nullable.get if values.null_count else None
    )
    # Arrow may lend its memory read-only, and users expect to edit their frames.
    is_lent = isinstance(series.dtype, np.dtype) and getattr(values, "num_chunks", 1) == 1
    return series.copy() if is_lent else series
