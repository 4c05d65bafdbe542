"""Parquet, whose columns come with their types."""

import re

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from rarelab.data import limits
from rarelab.data.reading.account import Account, Remark
from rarelab.data.reading.body import named
from rarelab.data.reading.cells import Cells, blank_where
from rarelab.data.reading.columns import Column
from rarelab.data.reading.dates import IN_UTC, TIMESTAMP
from rarelab.data.reading.header import NO_ROWS
from rarelab.data.reading.source import UNPACKED, refusing_damage
from rarelab.errors import RarelabError

_BATCH_ROWS = 8192
_AS_TEXT = Remark("Values that are not plain numbers or dates were read as text in {columns}.")


def read_parquet(content: bytes, max_bytes: int | None, account: Account) -> list[Column]:
    account.how["Format"] = "Parquet"
    with refusing_damage("The Parquet file"):
        table = _read(pq.ParquetFile(pa.BufferReader(content)), max_bytes)
        table.validate(full=True)
    columns, remarks = [], []
    for name, cells in zip(table.column_names, table.columns, strict=True):
        column, remark = _converted(name, cells)
        columns.append(column._replace(name=re.sub(r"^__index_level_\d+__$", "", name)))
        remarks += [(name, remark)] if remark else []
    account.add_remarks(remarks)
    return named(columns, account)


def _read(file: pq.ParquetFile, max_bytes: int | None) -> pa.Table:
    rows, width = file.metadata.num_rows, len(file.schema_arrow)
    limits.check_shape(rows, width)
    if not rows or not width:
        raise RarelabError(NO_ROWS)
    stored = sum(file.metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
    limits.check_size(max(stored, rows * width * 8), max_bytes, UNPACKED)
    # Repeated text is stored once, so its full size shows only on reading. Measure, then keep.
    texts = [field.name for field in file.schema_arrow if not pa.types.is_primitive(field.type)]
    if max_bytes is not None and texts:
        size = 0
        for batch in file.iter_batches(_BATCH_ROWS, columns=texts):
            size += sum(_plain(cells).nbytes for cells in batch.columns)
            limits.check_size(size, max_bytes, UNPACKED)
    return file.read()


def _plain(cells: Cells) -> Cells:
    return cells.cast(cells.type.value_type) if pa.types.is_dictionary(cells.type) else cells


def _converted(name: str, stored: Cells) -> tuple[Column, Remark | None]:
    cells = _plain(stored)
    kind = cells.type
    if pa.types.is_boolean(kind):
        return Column(name, cells), None
    if kind in (pa.string(), pa.large_string(), pa.string_view()):
        is_category = pa.types.is_dictionary(stored.type)
        return Column(
            name, cells.cast(pa.string()), "text" if is_category else "stored as text"
        ), None
    if pa.types.is_integer(kind) and (pc.max(cells).as_py() or 0) < 2**63:
        return Column(name, cells.cast(pa.int64())), None
    if pa.types.is_decimal(kind):
        return Column(name, cells.cast(pa.string()), "number"), None
    if pa.types.is_floating(kind) or pa.types.is_null(kind):
        numbers = cells.cast(pa.float64())
        return Column(name, blank_where(numbers, pc.is_nan(numbers))), None
    if pa.types.is_timestamp(kind) or pa.types.is_date(kind):
        zoned = getattr(kind, "tz", None) is not None
        return Column(name, cells.cast(TIMESTAMP, safe=False)), IN_UTC if zoned else None
    texts = [_as_text(value) for value in cells.to_pylist()]
    return Column(name, pa.chunked_array([texts], pa.string()), "text"), _AS_TEXT


def _as_text(value: object) -> str | None:
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return None if value is None else str(value)
