"""Lines with more or fewer cells than the table has columns."""

import re
from collections.abc import Iterator, Sequence

from rarelab.data.reading.account import Account, excerpt
from rarelab.data.reading.body import FOOTER_ROWS, FOOTNOTE, SUMMARY
from rarelab.data.reading.cells import PADDING
from rarelab.data.reading.header import RULE, Row, kind_of
from rarelab.errors import RarelabError
from rarelab.wording import count, listed


def extent(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip(PADDING)), 0)


def fit_rows(
    rows: Iterator[Row], width: int, complete: Sequence[str], ends_whole: bool, account: Account
) -> Iterator[list[str]]:
    """Rows of equal width. A line that cannot be fitted without guessing is refused."""
    comments: list[list[str]] = []
    footer: list[Row] = []
    short: list[int] = []
    after_blank = False
    for row in rows:
        cells = row.cells
        filled = extent(cells)
        if not filled:
            yield [""] * width
        elif filled <= width <= len(cells) and not footer:
            complete = cells
            yield cells[:width]
        elif cells[0].startswith("#") or (len(cells) == 1 and re.fullmatch(RULE, cells[0])):
            comments.append(cells)
        elif footer or _starts_footer(cells, width, after_blank):
            footer.append(row)
            if len(footer) > FOOTER_ROWS or len(cells) >= width:
                raise _ragged(footer[0], width)
        elif width / 2 <= len(cells) < width:
            short.append(row.line)
            placed = _in_place(cells, complete)
            yield placed + [""] * (width - len(placed))
        else:
            raise _ragged(row, width, is_cut=not ends_whole and next(rows, None) is None)
        after_blank = not filled
    if short and short[-1] == row.line and not ends_whole:
        raise _ragged(row, width, is_cut=True)
    if short:
        lines = ("line " if len(short) == 1 else "lines ") + listed(f"{n:,}" for n in short)
        account.notes.append(
            f"Too few cells stand on {lines}. The last columns were read as missing there, as "
            "were any values that may have slipped into the wrong column."
        )
    account.left_out("as comments or rules", comments)
    account.left_out("below the table", [row.cells for row in footer])


def _in_place(cells: list[str], complete: Sequence[str]) -> list[str]:
    """The cells of a short row that stand in their own columns, judged by a complete row."""
    usual = [kind_of(cell.strip(PADDING)) for cell in complete]
    sure = 1
    for place, (cell, kind, next_kind) in enumerate(zip(cells, usual, usual[1:], strict=False)):
        found = kind_of(cell.strip(PADDING))
        if found and kind and found != kind:
            return cells[:sure]
        if found and next_kind and found != next_kind:
            sure = place + 1  # Had a cell before it been lost, this one would be of the next kind.
    return cells


def _starts_footer(cells: list[str], width: int, after_blank: bool) -> bool:
    label = cells[0].strip()
    is_sentence = after_blank and len(cells) <= width / 2 and label[:1].isalpha()
    return len(cells) < width and bool(
        is_sentence or FOOTNOTE.match(label) or SUMMARY.fullmatch(label)
    )


def _ragged(row: Row, width: int, is_cut: bool = False) -> RarelabError:
    if len(row.cells) > width:
        advice = "A cell that holds the separator needs quotes around it."
    elif is_cut:
        advice = "The file seems to be cut short: save or download it again."
    else:
        advice = "Complete that line or delete it."
    return RarelabError(
        f"Line {row.line:,} has {count(len(row.cells), 'cell')} where the table has "
        f"{count(width, 'column')}: {excerpt(', '.join(row.cells))}. {advice}"
    )
