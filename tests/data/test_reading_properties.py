"""A random table, written in each form, reads back equal."""

import bz2
import contextlib
import csv
import datetime
import gzip
import io
import lzma

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab.data.reading import load_table, read_table
from rarelab.errors import RarelabError

WORDS = ["red", "None", "Köln", "Lee, Kim", 'the "best"', "a;b", "two\nlines", "it's", "<b>", "x|y"]
# Each kind's last row holds a value that settles its type, its decimal mark and its date order.
KINDS = {
    "whole": (st.integers(-(10**12), 10**12), 7, "Int64"),
    "amount": (st.integers(-(10**9), 10**9).map(lambda number: number / 1000), 0.25, "float64"),
    "word": (st.sampled_from(WORDS), "red", "str"),
    "day": (
        st.dates(datetime.date(1950, 1, 1), datetime.date(2049, 12, 31)),
        datetime.date(2024, 1, 31),
        "datetime64[us]",
    ),
}


@st.composite
def tables(draw):
    rows = draw(st.integers(3, 12))
    columns = {"score": [row + 0.5 for row in range(rows + 1)]}
    for place, kind in enumerate(draw(st.lists(st.sampled_from(list(KINDS)), max_size=5))):
        values, last, dtype = KINDS[kind]
        cells = draw(st.lists(values | st.none(), min_size=rows, max_size=rows))
        column = pd.Series([*cells, last], dtype=dtype)
        columns[f"{kind} {place}"] = column.astype(dtype if column.hasnans else dtype.lower())
    labels = draw(st.lists(st.sampled_from(["yes", "no"]), min_size=rows + 1, max_size=rows + 1))
    return pd.DataFrame({**columns, "label": labels})


def spelt(value, decimal=".", thousands="", dates="%Y-%m-%d", gap=""):
    if pd.isna(value):
        return gap
    if isinstance(value, pd.Timestamp):
        return value.strftime(dates)
    if isinstance(value, str):
        return value
    return f"{value:,}".translate({ord(","): thousands, ord("."): decimal})


def spelt_rows(frame, gap="", **style):
    columns = (
        [
            spelt(value, gap="" if column.dtype == "str" else gap, **style)
            for value in column.tolist()
        ]
        for _, column in frame.items()
    )
    return [list(row) for row in zip(*columns, strict=True)]


@given(
    frame=tables(),
    separator=st.sampled_from(",;\t|"),
    marks=st.sampled_from([(".", ""), (".", ","), (",", ""), (",", "."), (",", "\u00a0")]),
    dates=st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d.%m.%Y", "%d %b %Y"]),
    gap=st.sampled_from(["", "NA", "n/a", "?", "-", "#N/A", "null"]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    pack=st.sampled_from([bytes, gzip.compress, bz2.compress, lzma.compress]),
    extras=st.sets(st.sampled_from(["title", "no header", "blank row", "blank column", "padding"])),
)
def test_text(frame, separator, marks, dates, gap, line_end, quoting, encoding, pack, extras):
    rows = spelt_rows(frame, gap, decimal=marks[0], thousands=marks[1], dates=dates)
    if "no header" in extras:
        frame.columns = [f"column_{place + 1}" for place in range(frame.shape[1])]
    else:
        rows.insert(0, list(frame))
    if "padding" in extras:
        rows = [[f" {cell} " for cell in row] for row in rows]
    if "blank column" in extras:
        rows = [[row[0], "", *row[1:]] for row in rows]
    if "blank row" in extras:
        rows.insert(2, [])
    if "title" in extras:
        rows[:0] = [["Monthly report"], []]
    lines = []
    for row in rows:
        line = io.StringIO()
        csv.writer(line, delimiter=separator, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + line_end)
    pd.testing.assert_frame_equal(read_table(pack("".join(lines).encode(encoding))), frame)


@given(frame=tables())
def test_space_separated(frame):
    frame = frame.replace(["x|y", "a;b"], "plain")
    pd.testing.assert_frame_equal(read_table(frame.to_csv(sep=" ", index=False).encode()), frame)


@pytest.mark.parametrize("method", ["to_excel", "to_parquet"])
@given(frame=tables())
def test_typed_formats(method, frame):
    buffer = io.BytesIO()
    getattr(frame, method)(buffer, index=False)
    pd.testing.assert_frame_equal(read_table(buffer.getvalue()), frame)


@given(frame=tables())
def test_arff(frame):
    frame = frame.replace("two\nlines", "one line")
    kinds = {"str": "string", "datetime64[us]": "date yyyy-MM-dd"}
    lines = ["@relation random"]
    lines += [f"@attribute '{c}' {kinds.get(str(frame[c].dtype), 'numeric')}" for c in frame]
    lines.append("@data")
    for row in spelt_rows(frame):
        escaped = (cell.replace("'", "\\'") for cell in row)
        lines.append(",".join(f"'{c}'" if set(c) & set(" ,\\") else c or "?" for c in escaped))
    frame_read = read_table("\n".join(lines).encode())
    pd.testing.assert_frame_equal(frame_read, frame)


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), max_size=20))
def test_floats_keep_every_digit(numbers):
    numbers = [*numbers, 0.5]
    assert read_table("\n".join(["x", *map(repr, numbers)]).encode())["x"].tolist() == numbers


PIECES = [*",;\t \n\r\"'#%-.(0179aé?", "\n", ",", "1,234", "01/02/24", "Total", "NaN", "1e999", "$"]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary())
def test_any_content_gives_a_table_or_a_message(content):
    with contextlib.suppress(RarelabError):
        frame = load_table(content).frame
        assert frame.size
        assert frame.columns.is_unique
