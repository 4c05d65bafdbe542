"""From the lines of a text file's data to columns, quickly where the lines are regular."""

import contextlib
import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pyarrow as pa
from pyarrow import csv as arrow_csv

from rarelab.data.limits import MAX_COLUMNS
from rarelab.data.reading.account import Account
from rarelab.data.reading.cells import Cells
from rarelab.data.reading.dialect import LONGEST_LINE, Dialect
from rarelab.data.reading.header import NO_ROWS
from rarelab.data.reading.options import DECIMALS
from rarelab.data.reading.ragged import fit_rows
from rarelab.data.reading.source import count_line_ends
from rarelab.errors import RarelabError

_TAIL_BYTES = 2**14
_MENDED = Dialect("comma")


class Decimals(NamedTuple):
    """Columns that start as bare decimals. Parsing them as they are split halves the time."""

    mark: str
    places: frozenset[int]


_ALL_TEXT = Decimals("point", frozenset())


class Body(NamedTuple):
    """Where a file's data starts, and how it is written."""

    content: bytes
    start: int
    first_line: int
    dialect: Dialect
    width: int
    example: Sequence[str] = ()
    """A complete row, to judge short ones by."""


def split_cells(body: Body, account: Account, decimals: Decimals = _ALL_TEXT) -> list[Cells]:
    """The columns of the data, as text unless they are ``decimals`` throughout.

    Arrow is quick but takes only regular lines. Python's reader can mend a line or say which is at
    fault, so it gets the end of the file, where totals and cuts are, and all of it if need be.
    """
    content, start, first_line, dialect, width, _ = body
    line_end = b"\n" if b"\n" in content else b"\r"
    cut = content.rfind(line_end, start, max(0, len(content) - _TAIL_BYTES)) + 1
    if cut and content.count(dialect.quote.encode(), cut) % 2 == 0 and not _is_padded(body):
        lines = count_line_ends(content) - count_line_ends(content[cut:])
        tail_account = Account()
        tail = _mended(body._replace(start=cut, first_line=lines + 1), tail_account)
        for attempt in dict.fromkeys([decimals, _ALL_TEXT]):
            with contextlib.suppress(pa.ArrowInvalid):
                last = [_parse(tail, 0, len(tail), _MENDED, width, attempt)] if tail else []
                front = _parse(content, start, cut, dialect, width, attempt)
                if first_line - 1 + len(front) != lines:
                    _check_quotes(body)
                account.notes += tail_account.notes
                return list(pa.concat_tables([front, *last]).columns)
    if not (whole := _mended(body, account)):
        raise RarelabError(NO_ROWS)
    return list(_parse(whole, 0, len(whole), _MENDED, width, _ALL_TEXT).columns)


def text_lines(content: bytes, start: int = 0) -> Iterator[str]:
    buffer = io.BytesIO(content)
    buffer.seek(start)
    reader = io.TextIOWrapper(buffer, "utf-8", newline="")
    while line := reader.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise RarelabError(
                f"A line is over {LONGEST_LINE:,} characters long. That is too long for a row, "
                f"which may have up to {MAX_COLUMNS:,} columns."
            )
        yield line


def _mended(body: Body, account: Account) -> bytes:
    """The data as regular CSV."""
    _check_quotes(body)
    rows = body.dialect.rows(text_lines(body.content, body.start), body.first_line)
    ends_whole = body.content.endswith((b"\n", b"\r"))
    buffer = io.BytesIO()
    text = io.TextIOWrapper(buffer, "utf-8", newline="", write_through=True)
    csv.writer(text).writerows(fit_rows(rows, body.width, body.example, ends_whole, account))
    return buffer.getvalue()


def _is_padded(body: Body) -> bool:
    """Whether the text has padding that Arrow's parser would misread without complaint."""
    content, start, dialect = body.content, body.start, body.dialect
    if dialect.separator == "space":
        signs = (b"  ", b"\t", b"\n ", b" \n", b" \r") if dialect.padded else ()
        return content.startswith(b" ", start) or any(content.find(s, start) >= 0 for s in signs)
    quote = dialect.quote.encode()
    padded_quote = rb"%b +%b" % (re.escape(dialect.character).encode(), quote)
    return content.find(quote, start) >= 0 and bool(re.compile(padded_quote).search(content, start))


def _parse(
    content: bytes, start: int, end: int, dialect: Dialect, width: int, decimals: Decimals
) -> pa.Table:
    names = [str(place) for place in range(width)]
    return arrow_csv.read_csv(
        pa.BufferReader(pa.py_buffer(content).slice(start, end - start)),
        arrow_csv.ReadOptions(column_names=names, block_size=max(LONGEST_LINE, width * 2**12)),
        arrow_csv.ParseOptions(
            delimiter=dialect.character,
            quote_char=dialect.quote,
            escape_char=dialect.escape or False,
            newlines_in_values=content.find(dialect.quote.encode(), start, end) >= 0,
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


def _check_quotes(body: Body) -> None:
    """Refuse an unclosed quote, which parsers let swallow the rows after it."""
    content, start, dialect = body.content, body.start, body.dialect
    if dialect.escape or content.find(dialect.quote.encode(), start) < 0:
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
