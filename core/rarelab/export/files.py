"""Writing a table as CSV, Parquet or Excel, so that its text stays text in a spreadsheet."""

import io
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from rarelab.errors import RarelabError
from rarelab.wording import quoted

FORMATS = {
    "csv": "text/csv",
    "parquet": "application/vnd.apache.parquet",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}
EXCEL_ROWS = 1_048_575
EXCEL_TEXT = 32_767

_FORMULA = r"^\s*[=+\-@]."
_NUMBER = r"^\s*[+\-]+[\d.,]*([eE][+\-]?\d+)?$"


def format_of(path: Path) -> str:
    suffix = path.suffix.lower().lstrip(".")
    if suffix not in FORMATS:
        endings = ", ".join(f".{name}" for name in FORMATS)
        raise RarelabError(f"The output {quoted(path.name)} must end in one of {endings}.")
    return suffix


def check_fits(frame: pd.DataFrame, rows: int, form: str) -> None:
    """Refuse this many rows with these cells, if the format would cut them."""
    if form != "xlsx":
        return
    if rows > EXCEL_ROWS:
        raise RarelabError(
            f"An Excel sheet holds {EXCEL_ROWS:,} rows, and this table has {rows:,}. "
            "Choose CSV or Parquet."
        )
    for name, column in frame.items():
        is_text = not (is_numeric_dtype(column) or is_datetime64_any_dtype(column))
        if is_text and (column.astype("str").str.len() > EXCEL_TEXT).any():
            raise RarelabError(
                f"An Excel cell holds {EXCEL_TEXT:,} characters, and {quoted(name)} has a "
                "longer one. Choose CSV or Parquet."
            )


def to_bytes(frame: pd.DataFrame, form: str = "csv") -> bytes:
    check_fits(frame, len(frame), form)
    buffer = io.BytesIO()
    if form == "parquet":
        frame.to_parquet(buffer, index=False)
    elif form == "xlsx":
        _write_excel(frame, buffer)
    else:
        _write_csv(frame, buffer)
    return buffer.getvalue()


def _write_csv(frame: pd.DataFrame, buffer: io.BytesIO) -> None:
    names = _defused(pd.Series(frame.columns, dtype="str")).tolist()
    columns = [_csv_column(column) for _, column in frame.items()]
    pyarrow.csv.write_csv(pa.table([pa.array(column) for column in columns], names=names), buffer)


def _csv_column(column: pd.Series) -> pd.Series:
    if is_numeric_dtype(column):
        return column
    text = column.astype("str")
    return text if is_datetime64_any_dtype(column) else _defused(text)


def _defused(text: pd.Series) -> pd.Series:
    """An apostrophe before whatever a spreadsheet would run as a formula."""
    runs = text.str.contains(_FORMULA) & ~text.str.match(_NUMBER)
    return text.mask(runs, "'" + text) if runs.any() else text


def _write_excel(frame: pd.DataFrame, buffer: io.BytesIO) -> None:
    cells = pd.DataFrame({name: _excel_column(column) for name, column in frame.items()})
    options = {"strings_to_formulas": False, "strings_to_urls": False}
    with pd.ExcelWriter(buffer, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        sheet = writer.book.add_worksheet("Rows")
        # Even with formulas off, text in the form {=...} would be written as an array formula.
        sheet.add_write_handler(str, _write_text)
        cells.to_excel(writer, sheet_name="Rows", index=False, freeze_panes=(1, 0))


def _write_text(sheet: Any, row: int, column: int, text: str, *style: object) -> int | None:
    return sheet.write_string(row, column, text, *style) if text else None


def _excel_column(column: pd.Series) -> pd.Series:
    if is_datetime64_any_dtype(column):
        return pd.Series(column.dt.tz_localize(None))
    if is_numeric_dtype(column):
        # Excel keeps 15 digits, so a longer whole number is kept as text.
        is_long = column.dtype.kind in "iu" and (column.abs() >= 10**15).any()
        return column.astype("str") if is_long else column
    return column
