"""The rows and columns that are part of the table, and a unique name for each column."""

import itertools
import math
import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from rarelab.arrays import Ints
from rarelab.data import limits
from rarelab.data.reading.account import Account, excerpt
from rarelab.data.reading.cells import PADDING, Cells, Undecided, any_of, filled, sample, trimmed
from rarelab.data.reading.columns import Column
from rarelab.data.reading.header import NO_ROWS, kind_of
from rarelab.data.reading.numbers import parse_written
from rarelab.data.reading.text import compose
from rarelab.errors import RarelabError
from rarelab.wording import count, listed

FOOTER_ROWS = 20
SUMMARY = re.compile(
    r"((grand|sub) ?)?totals?( \w+)?:?|(sum|summe|gesamt|totale|totaal|average|mean|count):?", re.I
)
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
    keep = np.ones(len(table), bool)
    keep[blank] = keep[repeats] = False
    if not keep.any():
        raise RarelabError(NO_ROWS)
    last = len(keep) - 1 - int(keep[::-1].argmax())
    if gaps := np.count_nonzero(blank < last):
        account.notes.append(f"Left out {count(int(gaps), 'blank row')}.")
    if len(repeats):
        account.notes.append(f"Left out {count(len(repeats), 'repeat')} of the header row.")

    footer = _footer(table[: last + 1], keep)
    account.left_out("below the table", [_row(table, place) for place in footer])
    keep[footer] = False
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
    return pc.equal(cells.fill_null(""), text)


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


def _footer(table: pa.Table, is_data: np.ndarray) -> list[int]:
    """The last rows, as far as they are totals or footnotes."""
    tail = [
        place for place in range(max(1, len(table) - FOOTER_ROWS), len(table)) if is_data[place]
    ]
    footer: list[int] = []
    lone: list[int] = []
    for place in reversed(tail if table.num_columns > 1 else []):
        cells = _row(table, place)
        if _is_summary(table[:place], cells):
            footer, lone = [place, *lone, *footer], []
        elif not any(cells[1:]) and kind_of(cells[0]) == "word":
            # One cell alone may be a row with gaps, unless a blank row or its wording sets it off.
            lone.insert(0, place)
            if not is_data[place - 1] or FOOTNOTE.match(cells[0]):
                footer, lone = lone + footer, []
        else:
            break
    return footer


def _is_summary(above: pa.Table, cells: list[str]) -> bool:
    words = [place for place, cell in enumerate(cells) if kind_of(cell) == "word"]
    if len(words) != 1 or not SUMMARY.fullmatch(label := cells[words[0]]):
        return False
    labels = above.column(words[0])
    if (words[0] and "total" not in label.lower()) or any_of(_equals(labels, label)):
        return False
    among_values = any(
        kind_of(cell) in ("number", "date") for cell in sample(labels)[:1].to_pylist()
    )
    return among_values or "" in cells or any(map(_adds_up, above.columns, cells))


def _adds_up(above: Cells, total: str) -> bool:
    cells = trimmed(pa.chunked_array([*above.cast(pa.string()).chunks, pa.array([total])]))
    try:
        parsed = parse_written(cells, None, None)
    except Undecided:
        parsed = parse_written(cells, "point", None)
    if parsed is None or not (stated := parsed.values[-1].as_py()):
        return False
    return math.isclose(pc.sum(parsed.values[:-1], min_count=0).as_py(), stated, rel_tol=1e-3)
