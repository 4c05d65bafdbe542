"""Excel workbooks, old and new."""

import datetime
import io
import itertools
import re
import zipfile
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

import pyarrow as pa
from python_calamine import (
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from rarelab.data import limits
from rarelab.data.reading.account import Account, excerpt
from rarelab.data.reading.body import tidy_body
from rarelab.data.reading.cells import NEVER_VALUES
from rarelab.data.reading.columns import Column
from rarelab.data.reading.header import HEAD_ROWS, Row, find_layout
from rarelab.data.reading.options import ReadOptions
from rarelab.data.reading.source import UNPACKED, ZIP, refusing_damage
from rarelab.errors import RarelabError
from rarelab.wording import listed

_DIMENSION = re.compile(rb'dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'c r="([A-Z]+)(\d+)"[^>/]*>')
_DECIMAL_COMMA = re.compile(r"[^,]*\d,(\d\d?|\d{4,})(\D[^,]*)?")
_BYTES_PER_CELL = 32
_MOST_CELLS = 200_000_000


def read_workbook(
    content: bytes, options: ReadOptions, max_bytes: int | None, account: Account
) -> tuple[list[Column], tuple[str, ...], str]:
    """The columns of the chosen sheet, the names of all sheets, and the name of the chosen one."""
    account.how["Format"] = "Excel workbook"
    with refusing_damage("The workbook"):
        if content.startswith(ZIP):
            _check_limits(zipfile.ZipFile(io.BytesIO(content)), options.sheet, max_bytes)
        try:
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        except PasswordError:
            raise RarelabError("The workbook has a password. Save a copy without one.") from None
        sheets, sheet = _choose(book, options.sheet)
    account.how["Sheet"] = sheet.name
    if sheet.start is None:
        raise RarelabError(f"The sheet {excerpt(sheet.name)} is empty.")
    limits.check_shape(columns=sheet.width)

    top = sheet.start[0] + 1
    rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
    numbered = ((n, row) for n, row in enumerate(rows, top) if row.count(None) < len(row))
    head = itertools.islice(numbered, HEAD_ROWS + min(options.header_row or 0, len(rows)))
    names, first_line = find_layout(
        [Row(n, [_text(cell) or "" for cell in row]) for n, row in head],
        options.header_row,
        account,
    )
    body = zip(*rows[first_line - top :], strict=True)
    columns = [
        _column(name, cells, options.decimal)
        for name, cells in zip(names or [""] * sheet.width, body, strict=True)
    ]
    return tidy_body(columns, account), sheets, sheet.name


def _choose(book: CalamineWorkbook, wanted: str | None) -> tuple[tuple[str, ...], CalamineSheet]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)
    if not names:
        raise RarelabError("The workbook has no sheet of cells.")
    if wanted is not None and wanted not in names:
        has = listed(map(excerpt, names))
        raise RarelabError(f"The workbook has no sheet {excerpt(wanted)}. It has {has}.")
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    loaded = (
        book.get_sheet_by_name(name, load_merged_cells=False)
        for name in ([wanted] if wanted else visible or names)
    )
    return names, max(loaded, key=_amount_of_data)


def _amount_of_data(sheet: CalamineSheet) -> float:
    """Roughly the filled cells, with less weight on words, which is all that notes consist of."""
    head = sheet.to_python(nrows=HEAD_ROWS, empty_as_none=True)
    cells = (cell for row in head for cell in row if cell is not None)
    weight = sum(1 / (4 + cell.count(" ")) if isinstance(cell, str) else 1 for cell in cells)
    return weight * sheet.height / max(1, len(head))


def _text(cell: Any) -> str | None:
    if cell is None or isinstance(cell, str):
        return cell or None
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ")
    return str(cell).removesuffix(".0")


def _column(name: str, cells: Sequence[Any], decimal: str | None) -> Column:
    """A column as text, like one from a CSV file, with what the cells' own types declare."""
    kinds = set(map(type, cells)) - {type(None)}
    texts = [_text(cell) for cell in cells]
    if kinds == {bool}:
        return Column(name, pa.array(texts, pa.string()), "bool")
    typed = [cell for cell in cells if isinstance(cell, str)] if str in kinds else []
    if not any(re.search(r"\d", cell) for cell in set(typed).difference(NEVER_VALUES)):
        return Column(
            name, pa.array(texts, pa.string()), "number" if kinds & {int, float} else None
        )
    # True numbers must share the decimal mark of those that were typed in as text.
    if decimal == "comma" or (decimal is None and any(map(_DECIMAL_COMMA.fullmatch, typed))):
        texts = [
            text.replace(".", ",") if text and isinstance(cell, float) else text
            for cell, text in zip(cells, texts, strict=True)
        ]
    return Column(name, pa.array(texts, pa.string()), "stored as text")


def _check_limits(archive: zipfile.ZipFile, wanted: str | None, max_bytes: int | None) -> None:
    """Refuse a workbook before its sheets are laid out in memory, empty cells and all."""
    limits.check_size(sum(part.file_size for part in archive.infolist()), max_bytes, UNPACKED)
    for name, part in _sheet_parts(archive).items():
        if wanted not in (None, name):
            continue
        rows, columns = _reach(archive, part)
        limits.check_shape(columns=columns)
        if rows * columns > (_MOST_CELLS if max_bytes is None else max_bytes / _BYTES_PER_CELL):
            raise RarelabError(
                f"The sheet {excerpt(name)} spreads over {rows:,} rows and {columns:,} columns, "
                "which is too large to read. Delete any stray cells, or save it as CSV."
            )


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The part of an .xlsx archive that holds each sheet."""
    if "xl/workbook.xml" not in archive.namelist():
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    return {
        sheet.attrib["name"]: "xl/" + targets[link].removeprefix("/xl/")
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, link in sheet.attrib.items()
        if key.endswith("}id") and link
    }


def _reach(archive: zipfile.ZipFile, part: str) -> tuple[int, int]:
    """The last row and column that hold a value."""
    with archive.open(part) as xml:
        block = xml.read(2**20)
        if stated := _DIMENSION.search(block):
            rows, columns = int(stated[2]), _column_number(stated[1])
            # The stated range includes cells that are only formatted, so it can only clear a sheet.
            if (
                columns <= limits.MAX_COLUMNS
                and rows * columns * 8 < archive.getinfo(part).file_size
            ):
                return rows, columns
        rows = columns = 0
        while block and columns <= limits.MAX_COLUMNS:
            if cells := _FILLED_CELL.findall(block):
                rows = max(rows, int(cells[-1][1]))
                columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
            following = xml.read(2**20)
            block = following and block[-100:] + following
    return rows, columns


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * 26**power for power, letter in enumerate(reversed(letters)))
