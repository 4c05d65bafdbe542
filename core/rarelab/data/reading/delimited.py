"""CSV, TSV and other text with a separator."""

import contextlib
import csv
import io
import itertools
import re
import statistics
from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa
from pyarrow import csv as arrow_csv

from rarelab.data import limits
from rarelab.data.reading.account import Account
from rarelab.data.reading.body import tidy_body
from rarelab.data.reading.cells import Cells
from rarelab.data.reading.columns import Column
from rarelab.data.reading.dialect import Dialect, find_dialect
from rarelab.data.reading.header import HEAD_ROWS, NO_ROWS, Row, find_layout
from rarelab.data.reading.numbers import plain_decimals
from rarelab.data.reading.options import DECIMALS, SEPARATORS, ReadOptions
from rarelab.data.reading.ragged import extent, fit_rows
from rarelab.data.reading.source import count_line_ends
from rarelab.errors import RarelabError

_HEAD_CHARACTERS = 2**19
_LONGEST_LINE = 2**22
_NAMED_SEPARATORS = {f"sep={character}": name for name, character in SEPARATORS.items()}


class Decimals(NamedTuple):
    """Columns that start as bare decimals. Parsing them as they are split halves the time."""

    mark: str
    places: frozenset[int]


_ALL_TEXT = Decimals("point", frozenset())


def read_delimited(content: bytes, options: ReadOptions, account: Account) -> list[Column]:
    lines = _head_lines(content, options.header_row or 0)
    announced = _NAMED_SEPARATORS.get("".join(lines[:1]).replace('"', "").lower()[:5])
    skipped = max(int(announced is not None), (options.header_row or 1) - 1)
    dialect = find_dialect(lines[skipped:], options.separator or announced)
    account.how["Separator"] = dialect.separator
    # Titles are split on their own, so that a stray quote in one cannot swallow the header.
    titles = [Row(n, [line]) for n, line in enumerate(lines[:skipped], 1) if n > 1 or not announced]
    head = dialect.head(lines[skipped:], skipped + 1)
    if not head and len(lines) > skipped:
        head = list(dialect.rows(lines[skipped:], skipped + 1))  # Raises the reason.
    limits.check_shape(columns=max((extent(row.cells) for row in head), default=0))
    names, first_line = find_layout(titles + head, options.header_row, account)

    rows = [row.cells for row in head if row.line >= first_line and extent(row.cells)]
    width = statistics.mode(map(len, rows))
    if names is not None:
        names, width = _align(names, rows, width, account)
    start = sum(len(line.encode()) for line in lines[: first_line - 1])
    decimals = _find_decimals(rows, width, options.decimal)
    cells = split_cells(content, start, first_line, dialect, width, account, decimals)
    columns = [
        Column(name, column, decimal=None if column.type == pa.string() else decimals.mark)
        for name, column in itertools.zip_longest((names or [])[:width], cells, fillvalue="")
    ]
    return tidy_body(columns, account)


def split_cells(
    content: bytes,
    start: int,
    first_line: int,
    dialect: Dialect,
    width: int,
    account: Account,
    decimals: Decimals = _ALL_TEXT,
) -> list[Cells]:
    """The columns from byte ``start`` on, which is where ``first_line`` begins."""
    if not _needs_rewriting(content, start, dialect):
        for attempt in dict.fromkeys([decimals, _ALL_TEXT]):
            with contextlib.suppress(pa.ArrowInvalid):
                table = _parse(content, start, dialect, width, attempt)
                _check_quotes(content, start, dialect, expected_lines=first_line - 1 + len(table))
                return list(table.columns)
    # Some line does not fit. The slower reader can mend it, or say which it is.
    _check_quotes(content, start, dialect)
    rewritten = io.TextIOWrapper(io.BytesIO(), "utf-8", newline="")
    rows = dialect.rows(text_lines(content, start), first_line)
    csv.writer(rewritten).writerows(
        fit_rows(rows, width, content.endswith((b"\n", b"\r")), account)
    )
    with rewritten.detach() as buffer:
        if not buffer.tell():
            raise RarelabError(NO_ROWS)
        buffer.seek(0)
        return list(_parse(buffer.read(), 0, Dialect("comma"), width, _ALL_TEXT).columns)


def text_lines(content: bytes, start: int = 0) -> Iterator[str]:
    buffer = io.BytesIO(content)
    buffer.seek(start)
    reader = io.TextIOWrapper(buffer, "utf-8", newline="")
    return iter(lambda: reader.readline(_LONGEST_LINE), "")


def _head_lines(content: bytes, header_row: int) -> list[str]:
    lines: list[str] = []
    size = rows = 0
    for line in text_lines(content):
        lines.append(line)
        if len(lines) > header_row and line.strip():
            size += len(line)
            rows += not line.startswith("# ")
        if rows >= HEAD_ROWS or (size > _HEAD_CHARACTERS and rows > 5) or size > _LONGEST_LINE:
            break
    return lines


def _find_decimals(rows: list[list[str]], width: int, decimal: str | None) -> Decimals:
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    found = (
        Decimals(mark, frozenset(i for i, c in enumerate(columns) if plain_decimals(c, mark)))
        for mark in ([decimal] if decimal else DECIMALS)
    )
    return max(found, key=lambda decimals: len(decimals.places))


def _align(
    names: list[str], rows: list[list[str]], width: int, account: Account
) -> tuple[list[str], int]:
    """The names over their columns, and the number of cells that a row must have."""
    if names[0] == "#" and len(names) == width + 1:
        return names[1:], width
    if len(names) < width and any(extent(row) <= len(names) for row in rows):
        return names, len(names) if any(len(row) == len(names) for row in rows) else width
    if len(names) == width - 1 and len({row[0] for row in rows}) == len(rows) > 1:
        account.notes.append("The header is one name short, so the first column is row labels.")
        return ["", *names], width
    return names, max(width, extent(names))


def _needs_rewriting(content: bytes, start: int, dialect: Dialect) -> bool:
    """Whether the text has padding that Arrow's parser would misread without complaint."""
    if dialect.separator == "space":
        signs = (b"  ", b"\t", b"\n ", b" \n", b" \r") if dialect.padded else ()
        return content.startswith(b" ", start) or any(content.find(s, start) >= 0 for s in signs)
    quote = dialect.quote.encode()
    padded_quote = rb"%b +%b" % (re.escape(dialect.character).encode(), quote)
    return content.find(quote, start) >= 0 and bool(re.compile(padded_quote).search(content, start))


def _parse(
    content: bytes, start: int, dialect: Dialect, width: int, decimals: Decimals
) -> pa.Table:
    names = [str(place) for place in range(width)]
    return arrow_csv.read_csv(
        pa.BufferReader(pa.py_buffer(content).slice(start)),
        arrow_csv.ReadOptions(column_names=names, block_size=max(_LONGEST_LINE, width * 2**12)),
        arrow_csv.ParseOptions(
            delimiter=dialect.character,
            quote_char=dialect.quote,
            escape_char=dialect.escape or False,
            newlines_in_values=content.find(dialect.quote.encode(), start) >= 0,
            ignore_empty_lines=False,
        ),
        arrow_csv.ConvertOptions(
            column_types={
                name: pa.float64() if place in decimals.places else pa.string()
                for place, name in enumerate(names)
            },
            decimal_point=DECIMALS[decimals.mark],
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=False,
        ),
    )


def _check_quotes(content: bytes, start: int, dialect: Dialect, expected_lines: int = 0) -> None:
    """Refuse an unclosed quote, which parsers let swallow the rows after it."""
    quote = dialect.quote.encode()
    if dialect.escape or content.find(quote, start) < 0:
        return
    lines = count_line_ends(content) + (not content.endswith((b"\n", b"\r")))
    last_line = content[-_HEAD_CHARACTERS:].splitlines()[-1]
    if lines == expected_lines and last_line.count(quote) % 2 == 0:
        return
    sound = (
        r'(?:[^"]++'
        r'|(?<![,\r\n])(?<!, )(?<!\A)"'  # Within a cell, a quote is only a character.
        r'|"(?:[^"]++|"")*+"(?= *(?:[,\r\n]|\Z))'
        r'|"[^"\r\n]*+")*+'
    )
    pattern = sound.replace('"', dialect.quote).replace(",", re.escape(dialect.character))
    match = re.compile(pattern.encode()).match(content, start)
    if match and match.end() < len(content):
        raise RarelabError(
            f"Line {count_line_ends(content[: match.end()]) + 1:,} opens a quote that is never "
            "closed. The file may be cut short, or that quote may be a slip."
        )
