"""From a file to a table."""

import io
import os
from pathlib import Path
from typing import Any, BinaryIO

import pandas as pd

from rarelab.data.limits import check_size
from rarelab.data.reading.options import ReadOptions
from rarelab.data.reading.table import Table


def load_table(
    source: str | os.PathLike[str] | bytes,
    options: ReadOptions = ReadOptions(),  # noqa: B008
    *,
    name: str | None = None,
    max_bytes: int | None = None,
) -> Table:
    """Read a local file, or its bytes."""
    data = source if isinstance(source, bytes) else Path(source).read_bytes()
    check_size(len(data), max_bytes)
    first = data.split(b"\n", 1)[0].decode()
    separator = max(",;\t", key=first.count)
    headerless = pd.to_numeric(pd.Series(first.split(separator)), errors="coerce").notna().any()
    frame = pd.read_csv(
        io.BytesIO(data),
        sep=separator,
        header=None if headerless else 0,
        skipinitialspace=True,
        na_values=["?"],
    )
    if headerless:
        frame.columns = pd.Index([f"column_{i + 1}" for i in range(frame.shape[1])])
    for column in frame.select_dtypes("str"):
        frame[column] = frame[column].str.strip("'")
    name = name or ("table" if isinstance(source, bytes) else Path(source).name)
    return Table(frame, name, how=(("Format", "Text"),))


def read_table(source: str | os.PathLike[str] | bytes | BinaryIO, **options: Any) -> pd.DataFrame:
    """The table in a file, with every column kept."""
    content = source if isinstance(source, str | os.PathLike | bytes) else source.read()
    return load_table(content, ReadOptions(**options)).frame
