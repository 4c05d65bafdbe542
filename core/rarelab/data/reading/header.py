"""Where the table starts: titles, the row of names, and the rows between it and the data."""

import itertools
import re
import statistics
import unicodedata
from collections import Counter
from typing import NamedTuple

from rarelab.data.reading.account import Account
from rarelab.data.reading.cells import MISSING, PADDING
from rarelab.data.reading.dates import DATE
from rarelab.data.reading.numbers import NUMBER, UNIT
from rarelab.errors import RarelabError

HEAD_ROWS = 200
"""How many rows are looked at to find the layout."""
NO_ROWS = "The file has no rows of data."
RULE = r"[:+]*[-=][-=:+]*"
"""A cell of the lines that SQL clients and Markdown draw around names and rows."""

_KINDS = {"date": re.compile(DATE), "number": re.compile(NUMBER)}
_UNIT = re.compile(rf"[(\[{{].*[)\]}}]|{UNIT}|[KsN]|rpm|units?|count|years?|days?|[-=:]+")
_ENOUGH_ROWS = 20
_YEAR = re.compile(r"(19|20)\d\d")


class Row(NamedTuple):
    line: int
    cells: list[str]


class Layout(NamedTuple):
    names: list[str] | None
    first_line: int
    """The line on which the data starts."""


def kind_of(cell: str) -> str | None:
    """``number``, ``date`` or ``word``, or ``None`` for a cell that may be a gap."""
    if cell.lower() in MISSING:
        return None
    plain = unicodedata.normalize("NFKC", cell.strip("'"))
    return next((kind for kind in _KINDS if _KINDS[kind].fullmatch(plain)), "word")


def find_layout(head: list[Row], header_row: int | None, account: Account) -> Layout:
    """Find the names and the first row of data among a file's first rows."""
    stripped = (Row(line, [cell.strip(PADDING) for cell in cells]) for line, cells in head)
    rows = [row for row in stripped if any(row.cells)]
    if not rows:
        raise RarelabError("The file is empty.")
    header: int | None
    if header_row is None:
        header, start = _Head(rows).guess()
        if header is not None:
            _complete_names(rows[:start], header, account)
    elif header_row == 0:
        header, start = None, 0
    else:
        header = next((i for i, row in enumerate(rows) if row.line == header_row), None)
        if header is None:
            raise RarelabError(f"Line {header_row:,} is empty, so it cannot be the header row.")
        start = header + 1 + _Head(rows[header:]).is_units(1)
    if start >= len(rows):
        raise RarelabError(f"{NO_ROWS} Its last line, {rows[-1].line:,}, was read as the names.")

    above = start if header is None else header
    account.left_out("above the table", [row.cells for row in rows[:above]])
    account.left_out("between the names and the data", [r.cells for r in rows[above + 1 : start]])
    account.how["Header"] = "none" if header is None else f"line {rows[header].line:,}"
    return Layout(None if header is None else rows[header].cells, rows[start].line)


def _complete_names(rows: list[Row], header: int, account: Account) -> None:
    """Join a header that is spread over two rows, as merged cells leave it."""
    top = min(header, len(rows) - 2)
    if top < 0 or rows[top + 1].line != rows[top].line + 1:
        return
    upper, lower = rows[top].cells, rows[top + 1].cells
    joined = [below or above for above, below in zip(upper, lower, strict=False)]
    if len(upper) == len(lower) and all(joined) and not all(upper) and not all(lower):
        rows[header].cells[:] = joined
        account.notes.append("The names were put together from two header rows.")


class _Head:
    """A file's first rows, each judged against the rows below it."""

    def __init__(self, rows: list[Row]) -> None:
        self.lines = [row.line for row in rows]
        self.rows = [row.cells for row in rows]
        lower = self.rows[len(rows) // 2 :]
        self.usual_fill = statistics.median_high(map(_fill, lower))
        self.usual_length = statistics.median_high(map(len, lower))
        self.kinds: dict[int, str] = {}
        """The columns that hold numbers or dates."""
        for place, column in enumerate(itertools.zip_longest(*lower, fillvalue="")):
            kinds = Counter(filter(None, map(kind_of, column)))
            for kind in _KINDS:
                if kinds[kind] > kinds.total() / 2:
                    self.kinds[place] = kind

    def guess(self) -> tuple[int | None, int]:
        """The places of the header, if there is one, and of the first row of data."""
        candidates: list[int] = []
        start = 0
        for start in range(len(self.rows)):
            is_title = self._is_title(start)
            if is_title and not (candidates and self._tally(start)[1] > 1):
                continue
            if self._holds_names(start, candidates):
                candidates.append(start)
            elif not is_title:
                break
        if candidates:
            # Units repeat and group names leave gaps. Of equals, the nearest to the data wins.
            named = [i for i in candidates if not self.is_units(i)] or candidates
            header = max(named, key=lambda i: (len(set(self.rows[i]) - {""}), i))
            start = candidates[-1] + 1
            return header, start + self.is_units(start)
        while start and self._tally(start - 1)[0] > self._tally(start - 1)[1]:
            start -= 1  # Sparse, but data all the same.
        return None, start

    def is_units(self, index: int) -> bool:
        """Whether the row gives the units of the columns, or only underlines their names."""
        if not 0 < index < len(self.rows) - 1:
            return False
        values, words = self._tally(index)
        cells = [cell for cell in self.rows[index] if cell]
        if not words or values:
            return all(re.fullmatch(RULE, cell) for cell in cells)
        only_over_numbers = words == len(cells) < self.usual_fill
        return only_over_numbers or sum(map(bool, map(_UNIT.fullmatch, cells))) >= len(cells) / 2

    def _is_title(self, index: int) -> bool:
        cells = self.rows[index]
        as_header = (self.usual_length, self.usual_length + (cells[0] == "#"))
        if cells[0].startswith("#") and len(cells) not in as_header:
            return True
        unnamed_index = cells[0] == "" and all(cells[1:])
        return _fill(cells) <= self.usual_fill / 2 and not unnamed_index

    def _holds_names(self, index: int, earlier: list[int]) -> bool:
        cells = self.rows[index]
        values, words = self._tally(index)
        if self._recurs(index) and words <= values:
            return False
        if earlier and not self._follows_details(index, earlier[-1]):
            fuller = _fill(cells) > _fill(self.rows[earlier[-1]])
            if words and not values:
                return self.is_units(index) or (
                    (words > 1 or fuller) and not self._recurs(index) and len(earlier) < 10
                )
            return (fuller and words > values) or self._names_categories(index)
        if values > 2 * words > 0:
            # Numbers that serve as names are in order. Otherwise this is data with a slip in it.
            numbers = [float(cell) for cell in cells if re.fullmatch(r"-?\d+(\.\d+)?", cell)]
            return sorted(set(numbers)) in (numbers, numbers[::-1])
        return bool(words) or not values or self._counts_up(index)

    def _follows_details(self, index: int, previous: int) -> bool:
        """Whether the row before is set apart as details are: ``Exported by:,Ann``."""
        before = self.rows[previous]
        gap = self.lines[index] > self.lines[index - 1] + 1
        narrower = len(before) < self.usual_length or not before[-1]
        return before[0].endswith(":") or (gap and narrower and _fill(before) < self.usual_fill)

    def _tally(self, index: int) -> tuple[int, int]:
        """How many of a row's cells in number and date columns fit there, and how many do not."""
        found = [
            kind == self.kinds[place]
            for place, cell in enumerate(self.rows[index])
            if place in self.kinds and (kind := kind_of(cell))
        ]
        return sum(found), len(found) - sum(found)

    def _seen_again(self, index: int) -> list[bool]:
        """For each of the row's cells in a column of categories, whether it comes again below."""
        cells = self.rows[index]
        below = [row for row in self.rows[index + 1 :] if row != cells]
        columns = itertools.zip_longest(*below, fillvalue="")
        return [
            cell in column
            for place, (cell, column) in enumerate(zip(cells, columns, strict=False))
            if cell
            and place not in self.kinds
            and (cell in column or len(set(column)) <= len(column) / 2)
        ]

    def _recurs(self, index: int) -> bool:
        """Whether most of the row's words come again, as categories do and names do not."""
        again = self._seen_again(index)
        return sum(again) > len(again) / 2

    def _names_categories(self, index: int) -> bool:
        """Whether, in a table of words alone, the row is a second header."""
        cells = self.rows[index]
        if self.kinds or len(self.rows) < _ENOUGH_ROWS or self.rows.count(cells) > 1:
            return False
        again = self._seen_again(index)
        return len(again) > 2 and not any(again) and len(set(cells)) == len(cells)

    def _counts_up(self, index: int) -> bool:
        """Whether the row's numbers are names: years, wavelengths, or 0, 1, 2 as programs write."""
        own, *below = (
            [row[place] for place in self.kinds if place < len(row) and row[place]]
            for row in self.rows[index:]
        )
        if not below or not _evenly_rising(own) or _evenly_rising(below[0]):
            return False
        if all(map(_YEAR.fullmatch, own)):
            return not any(map(_YEAR.fullmatch, below[0]))
        over_decimals = all("." in cell for cell in below[0][:2])
        return len(own) >= 6 or (own[:2] == ["0", "1"] and over_decimals)


def _evenly_rising(cells: list[str]) -> bool:
    if not all(re.fullmatch("[0-9]{1,6}", cell) for cell in cells):
        return False
    steps = {int(after) - int(before) for before, after in itertools.pairwise(cells)}
    return len(steps) == 1 and steps.pop() > 0


def _fill(cells: list[str]) -> int:
    return len(cells) - cells.count("")
