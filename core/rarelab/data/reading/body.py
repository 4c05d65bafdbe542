"""The rows and columns that are part of the table, and a unique name for each column."""

import itertools
import math
import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rarelab.arrays import Bools, Ints
from rarelab.data import limits
from rarelab.data.reading.account import Account, excerpt
from rarelab.data.reading.cells import (
    PADDING,
    Cells,
    Undecided,
    any_of,
    filled,
    matches,
    sample,
    trimmed,
)
from rarelab.data.reading.columns import Column
from rarelab.data.reading.header import NO_ROWS, RULE, kind_of
from rarelab.data.reading.numbers import parse_written
from rarelab.data.reading.text import compose
from rarelab.errors import RarelabError
from rarelab.wording import count, listed

FOOTER_ROWS = 20
_TOTAL = (
    r"((grand|sub)[ -]?)?totals?|totale|totaal|suma|summe|gesamt(summe|ergebnis)?|итого|合[計计]"
)
SUMMARY = re.compile(rf"({_TOTAL})( \w+)?:?|(sum|average|mean|count):?", re.I)
_STATISTIC = re.compile(r"(min(imum)?|max(imum)?|median|avg|std?\.? ?(dev)?)\.?:?", re.I)
_FEWEST_TERMS = 5
_SUMS_TRIED = 5
FOOTNOTE = re.compile(r"[#*©]|```|(source|notes?|generated|exported|end of)\b|\(?\d+ rows?\b", re.I)


def tidy_body(columns: list[Column], account: Account) -> list[Column]:
    """Leave out what surrounds the data of a text file or sheet, and name the columns."""
    kept = [column for column in columns if column.name or not _is_empty(column.cells)]
    if len(kept) < len(columns):
        account.notes.append(
            f"Left out {count(len(columns) - len(kept), 'column')} with no name and no values."
        )
    if not kept:
        raise RarelabError(NO_ROWS)
    table = pa.table([column.cells for column in kept], names=[column.name for column in kept])
    blank = _rows_where(table, lambda _, cells: pc.is_null(cells))
    repeats = _rows_where(table, lambda name, cells: _equals(cells, name))
    repeats = np.setdiff1d(repeats, blank) if len(kept) > 1 else blank[:0]
    rules = _rules(table)
    keep = np.ones(len(table), bool)
    keep[blank] = keep[repeats] = keep[rules] = False
    if not keep.any():
        raise RarelabError(NO_ROWS)
    last = len(keep) - 1 - int(keep[::-1].argmax())
    if gaps := np.count_nonzero(blank < last):
        account.notes.append(f"Left out {count(int(gaps), 'blank row')}.")
    if len(repeats):
        account.notes.append(f"Left out {count(len(repeats), 'repeat')} of the header row.")
    if rules:
        account.notes.append(f"Left out {count(len(rules), 'row')} of dashes.")

    footer = _footer(table[: last + 1], keep)
    account.left_out("below the table", [_row(table, place) for place in footer])
    keep[footer] = False
    subtotals = _subtotals(table, keep, footer)
    account.left_out("as totals of the other rows", [_row(table, place) for place in subtotals])
    keep[subtotals] = False
    limits.check_shape(rows=int(keep.sum()))
    table = table if keep.all() else table.filter(keep)
    return named(
        [c._replace(cells=new) for c, new in zip(kept, table.columns, strict=True)], account
    )


def named(columns: Sequence[Column], account: Account) -> list[Column]:
    """The columns with tidy, unique names."""
    given = [re.sub(r"\s*[\r\n]\s*", " ", compose(c.name).strip(PADDING)) for c in columns]
    given = [name[1:-1] for name in given] if all(map(_in_quotes, given)) else given
    taken, used, changes = set(given), set(), []
    names = []
    for place, old in enumerate(given, 1):
        name = old
        if not old or old in used:
            stem = old or f"column_{place}"
            numbered = (f"{stem}_{number}" for number in itertools.count(2))
            name = next(n for n in itertools.chain([stem], numbered) if n not in taken)
            was = f"a repeated {excerpt(old)}" if old else f"unnamed column {place}"
            changes.append(f"{was} to {excerpt(name)}")
        taken.add(name)
        used.add(name)
        names.append(name)
    if changes and any(given):
        account.notes.append(f"Renamed {listed(changes)}.")
    return [column._replace(name=name) for column, name in zip(columns, names, strict=True)]


def _in_quotes(name: str) -> bool:
    return len(name) > 2 and name[0] == name[-1] == "'"


def _is_empty(cells: Cells) -> bool:
    return not filled(trimmed(sample(cells))) and not filled(trimmed(cells))


def _equals(cells: Cells, text: str) -> Cells:
    if cells.type != pa.string():
        return pc.and_(pc.is_null(cells), not text)
    return pc.equal(pc.ascii_lower(cells.fill_null("")), pc.ascii_lower(text))


def _like(cells: Cells, pattern: str) -> Cells:
    if cells.type != pa.string():
        return pc.and_(pc.is_null(cells), False)
    return matches(cells, pattern).fill_null(False)


def _row(table: pa.Table, place: int) -> list[str]:
    return [
        (cells[place].cast(pa.string()).as_py() or "").strip(PADDING) for cells in table.columns
    ]


def _rows_where(table: pa.Table, test: Callable[[str, Cells], Cells]) -> Ints:
    """The rows whose every cell passes a test. The first column rules out nearly all of them."""
    columns = zip(table.column_names, table.columns, strict=True)
    name, cells = next(columns)
    rows = np.flatnonzero(test(name, trimmed(cells)).to_numpy())
    for name, cells in columns:
        if not len(rows):
            break
        rows = rows[test(name, trimmed(cells.take(rows))).to_numpy()]
    return rows


def _rules(table: pa.Table) -> list[int]:
    """Lines drawn across the table. A row of - or -- alone may be test results or ratings."""
    if table.column(0).type != pa.string():
        return []
    rows = np.flatnonzero(pc.starts_with(table.column(0), "---").fill_null(False).to_numpy())
    if not len(rows):
        return []
    return list(rows[_rows_where(table.take(rows), lambda _, cells: _like(cells, RULE))])


def _footer(table: pa.Table, is_data: Bools) -> list[int]:
    """The last rows, as far as they are totals or footnotes."""
    tail = [
        place for place in range(max(1, len(table) - FOOTER_ROWS), len(table)) if is_data[place]
    ]
    footer: list[int] = []
    lone: list[int] = []
    for place in reversed(tail if table.num_columns > 1 else []):
        cells = _row(table, place)
        if _is_summary(table[: place + 1], cells, is_data[: place + 1]):
            footer, lone = [place, *lone, *footer], []
        elif _STATISTIC.fullmatch(cells[0]):
            lone.insert(0, place)  # Max is a name too, so it counts only beneath a total.
        elif not any(cells[1:]) and kind_of(cells[0]) == "word":
            # One cell alone may be a row with gaps, unless a blank row or its wording sets it off.
            lone.insert(0, place)
            if not is_data[place - 1] or FOOTNOTE.match(cells[0]):
                footer, lone = lone + footer, []
        else:
            break
    return footer


def _is_summary(table: pa.Table, cells: list[str], is_data: Bools) -> bool:
    """Whether the last row, whose cells are given, sums up those above it."""
    words = [place for place, cell in enumerate(cells) if kind_of(cell) == "word"]
    if len(words) > 1:
        return False
    above, is_last = table[:-1], np.arange(len(table)) == len(table) - 1
    labels, label = (above.column(words[0]), cells[words[0]]) if words else (pa.nulls(0), "")
    among_values = any(
        kind_of(str(cell)) in ("number", "date") for cell in sample(labels)[:1].to_pylist()
    )
    if not SUMMARY.fullmatch(label) or (words[0] and "total" not in label.lower()):
        # Under any other label, or none, it must stand out before its sums are worth the time.
        blanks = np.count_nonzero(~is_data)
        has_odd_gap = any(
            not cell and column.null_count <= blanks
            for cell, column in zip(cells, above.columns, strict=True)
        )
        return (among_values or has_odd_gap) and _are_totals(table, is_last, is_data)
    if any_of(_equals(labels, label)):
        return False
    return among_values or "" in cells or any(_adds_up(c, is_last, is_data) for c in table.columns)


def _subtotals(table: pa.Table, is_data: Bools, footer: list[int]) -> list[int]:
    """Totals above or among the rows, labelled in the first column or where the last total is."""
    if not any(cells.null_count for cells in table.columns):
        return []
    last = [_row(table, place) for place in footer]
    places = {0, *(i for row in last for i, cell in enumerate(row) if SUMMARY.fullmatch(cell))}
    pattern = rf"(?i) *(.+ )?({_TOTAL})([ :].*)?"
    found = is_data & np.any([_like(table.column(i), pattern).to_numpy() for i in places], axis=0)
    rows = np.flatnonzero(found).tolist()
    is_few = 0 < len(rows) < is_data.sum() / 3
    return (
        rows if is_few and "" in _row(table, rows[0]) and _are_totals(table, found, is_data) else []
    )


def _are_totals(table: pa.Table, totals: Bools, is_data: Bools) -> bool:
    """Whether, in at least half of their first columns of numbers, some rows sum up the rest."""
    cells = _row(table, int(totals.argmax()))
    places = [place for place, cell in enumerate(cells) if kind_of(cell) == "number"][:_SUMS_TRIED]
    sums = sum(_adds_up(table.column(place), totals, is_data, _FEWEST_TERMS) for place in places)
    return sums >= len(places) / 2 > 0


def _adds_up(cells: Cells, totals: Bools, is_data: Bools, fewest: int = 0) -> bool:
    if cells.type == pa.string():
        encoded = pc.dictionary_encode(cells).combine_chunks()
        distinct = trimmed(encoded.dictionary)
        try:
            parsed = parse_written(distinct, None, None)
        except Undecided:
            parsed = parse_written(distinct, "point", None)
        if parsed is None:
            return False
        cells = parsed.values.take(encoded.indices)
    values = np.nan_to_num(cells.to_numpy(zero_copy_only=False), posinf=0, neginf=0)
    terms, stated = values[is_data & ~totals], values[totals].sum()
    # A few terms, or terms that cancel out, match an ordinary value by chance.
    if fewest and (np.count_nonzero(terms) < fewest or abs(stated) <= np.abs(terms).max()):
        return False
    return bool(stated) and math.isclose(terms.sum(), stated, rel_tol=1e-3)
