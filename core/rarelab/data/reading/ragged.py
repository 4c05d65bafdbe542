"""Lines with more or fewer cells than the table has columns."""

from collections.abc import Iterator

from rarelab.data.reading.account import Account, excerpt
from rarelab.data.reading.body import FOOTER_ROWS, FOOTNOTE, SUMMARY
from rarelab.data.reading.cells import PADDING
from rarelab.data.reading.header import Row, kind_of
from rarelab.errors import RarelabError
from rarelab.wording import count, listed


def extent(cells: list[str]) -> int:
    """The number of cells up to the last that is filled."""
    return next((n for n in range(len(cells), 0, -1) if cells[n - 1].strip(PADDING)), 0)


def fit_rows(
    rows: Iterator[Row], width: int, ends_whole: bool, account: Account
) -> Iterator[list[str]]:
    """Rows of equal width. A line that cannot be fitted without guessing is refused."""
    comments: list[list[str]] = []
    footer: list[Row] = []
    short: list[int] = []
    complete: list[str] = []
    after_blank = False
    for row in rows:
        cells = row.cells
        filled = extent(cells)
        if not filled:
            yield [""] * width
        elif filled <= width <= len(cells) and not footer:
            complete = cells
            yield cells[:width]
        elif cells[0].startswith("#"):
            comments.append(cells)
        elif footer or _starts_footer(cells, width, after_blank):
            footer.append(row)
            if len(footer) > FOOTER_ROWS or len(cells) >= width:
                raise _ragged(footer[0], width)
        elif width / 2 <= len(cells) < width and _lines_up(cells, complete):
            short.append(row.line)
            yield cells + [""] * (width - len(cells))
        else:
            raise _ragged(row, width, is_cut=not ends_whole and next(rows, None) is None)
        after_blank = not filled
    if short and short[-1] == row.line and not ends_whole:
        raise _ragged(row, width, is_cut=True)
    if short:
        lines = ("line " if len(short) == 1 else "lines ") + listed(f"{n:,}" for n in short)
        account.notes.append(f"The cells left off the end of {lines} were read as missing.")
    account.left_out("as comments", comments)
    account.left_out("below the table", [row.cells for row in footer])


def _lines_up(cells: list[str], complete: list[str]) -> bool:
    """Whether a short row lacks its last cells, and not one that would shift the others."""
    pairs = zip(cells, complete, strict=False)
    return all(len({kind_of(cell.strip(PADDING)) for cell in pair} - {None}) < 2 for pair in pairs)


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
