"""CSV, TSV and other text with a separator."""

import statistics

import pyarrow as pa

from rarelab.data import limits
from rarelab.data.reading.account import Account
from rarelab.data.reading.body import tidy_body
from rarelab.data.reading.columns import Column
from rarelab.data.reading.dialect import LONGEST_LINE, find_dialect
from rarelab.data.reading.header import HEAD_ROWS, Row, find_layout
from rarelab.data.reading.numbers import plain_decimals
from rarelab.data.reading.options import DECIMALS, SEPARATORS, ReadOptions
from rarelab.data.reading.ragged import extent
from rarelab.data.reading.splitting import Body, Decimals, split_cells, text_lines

_HEAD_CHARACTERS = 2**19
_NAMED_SEPARATORS = {f"sep={character}": name for name, character in SEPARATORS.items()}


def read_delimited(content: bytes, options: ReadOptions, account: Account) -> list[Column]:
    lines = _head_lines(content, options.header_row or 0)
    announced = _NAMED_SEPARATORS.get("".join(lines[:1]).replace('"', "").lower()[:5])
    skipped = max(int(announced is not None), (options.header_row or 1) - 1)
    dialect = find_dialect(lines[skipped:], options.separator or announced)
    account.how["Separator"] = dialect.separator
    # Titles are split on their own, so that a stray quote in one cannot swallow the header.
    titles = [Row(n, [line]) for n, line in enumerate(lines[:skipped], 1) if n > 1 or not announced]
    head = list(dialect.rows(lines[skipped:], skipped + 1))
    limits.check_shape(columns=max((extent(row.cells) for row in head), default=0))
    names, first_line = find_layout(titles + head, options.header_row, account)

    rows = [row.cells for row in head if row.line >= first_line and extent(row.cells)]
    width = statistics.mode(map(len, rows))
    if names is not None:
        names, width = _align(names, rows, width, account)
    start = sum(len(line.encode()) for line in lines[: first_line - 1])
    decimals = _find_decimals(rows, width, options.decimal)
    example = next((row for row in rows if len(row) >= width), ())
    body = Body(content, start, first_line, dialect, width, example)
    names = [*(names or []), *[""] * width]
    columns = [
        Column(name, cells, decimal=None if cells.type == pa.string() else decimals.mark)
        for name, cells in zip(names, split_cells(body, account, decimals), strict=False)
    ]
    return tidy_body(columns, account)


def _head_lines(content: bytes, header_row: int) -> list[str]:
    lines: list[str] = []
    size = rows = 0
    for line in text_lines(content):
        lines.append(line)
        if len(lines) > header_row and line.strip():
            size += len(line)
            rows += not line.startswith("# ")
        if rows >= HEAD_ROWS or (size > _HEAD_CHARACTERS and rows > 5) or size > LONGEST_LINE:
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
