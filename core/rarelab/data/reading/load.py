"""From a file of any format to a table."""

import dataclasses
import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

import pandas as pd

from rarelab.data.reading.account import Account, excerpt
from rarelab.data.reading.arff import is_arff, read_arff
from rarelab.data.reading.columns import Column, type_columns
from rarelab.data.reading.decoding import as_utf8
from rarelab.data.reading.delimited import read_delimited
from rarelab.data.reading.options import ReadOptions
from rarelab.data.reading.source import OLD_EXCEL, PARQUET, ZIP, read_content
from rarelab.data.reading.table import Table
from rarelab.errors import RarelabError
from rarelab.params import check_values, params_of

Source = str | os.PathLike[str] | bytes | IO[bytes]

_WORK_IT_OUT = ReadOptions()


def load_table(
    source: Source,
    options: ReadOptions = _WORK_IT_OUT,
    *,
    name: str | None = None,
    max_bytes: int | None = None,
    typing: Callable[[list[Column], ReadOptions, Account], pd.DataFrame] = type_columns,
) -> Table:
    """Read a local file, or its bytes. The format is told from the content, not the name.

    ``max_bytes`` limits the size of the file both as it is and unpacked. ``typing`` turns the
    columns as read into a frame, by default going by what their cells look like.
    """
    source = rereadable(source)
    account = Account(how={"Format": "Delimited text"})
    with _opened(source) as file:
        content = read_content(file, max_bytes, account)
    sheets: tuple[str, ...] = ()
    sheet = target = None
    # The readers of binary formats are imported on first use, to keep start-up quick.
    if content.startswith((ZIP, OLD_EXCEL)):
        from rarelab.data.reading.workbook import read_workbook

        columns, sheets, sheet = read_workbook(content, options, max_bytes, account)
    elif content.startswith(PARQUET):
        from rarelab.data.reading.parquet import read_parquet

        columns = read_parquet(content, max_bytes, account)
    elif is_arff(content := as_utf8(content, options.encoding, account)):
        columns, target = read_arff(content, max_bytes, account)
    else:
        columns = read_delimited(content, options, account)
    del content  # Typing needs the memory more.

    settled = dataclasses.replace(options, separator=account.how.get("Separator"))
    return Table(
        frame=typing(columns, settled, account),
        name=name or ("table" if isinstance(source, bytes) else Path(source).name),
        how=tuple(account.how.items()),
        notes=tuple(account.notes),
        sheets=sheets,
        sheet=sheet,
        declared_target=target,
        options=options,
    )


def read_table(source: Source, **options: Any) -> pd.DataFrame:
    """The table in a file, with every column kept. The options are those of ``ReadOptions``.

    Notes on anything that reading changed are in the frame's ``attrs["notes"]``.
    """
    check_values("read_table", params_of(ReadOptions), options)
    table = load_table(source, ReadOptions(**options))
    table.frame.attrs["notes"] = table.notes
    return table.frame


def rereadable(source: Source) -> str | os.PathLike[str] | bytes:
    """A path or bytes as they are, and the content of an open file."""
    if isinstance(source, str | os.PathLike | bytes):
        return source
    if not hasattr(source, "read"):
        raise RarelabError(f"A table cannot be read from a value of type {type(source).__name__}.")
    if not isinstance(content := source.read(), bytes):
        raise RarelabError('An open file must be in binary mode, as with open(path, "rb").')
    return content


def _opened(source: str | os.PathLike[str] | bytes) -> IO[bytes]:
    if isinstance(source, bytes):
        return io.BytesIO(source)
    path = os.fspath(source)
    if "://" in path:
        raise RarelabError(f"{excerpt(path)} is a web address. Download the file first.")
    try:
        file = Path(path).expanduser().open("rb")
    except OSError as error:
        raise RarelabError(f"Cannot open {path}: {str(error.strerror).lower()}.") from None
    if file.seekable():
        return file
    with file:
        return io.BytesIO(file.read())
