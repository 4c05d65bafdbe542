"""Workbooks, Parquet, ARFF, KEEL and archives, and the limits on all of them."""

import datetime
import decimal
import gzip
import io
import tracemalloc
import zipfile

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
import xlwt

from rarelab.data import limits
from rarelab.data.reading import ReadOptions, load_table, read_table
from rarelab.errors import RarelabError

DAY = datetime.datetime(2024, 1, 31)
DATA = [
    ["id", "day", "rate", "paid", "code"],
    [1, DAY, 1.234, True, "007"],
    [2, DAY, None, False, "012"],
    [3, DAY, 2.125, None, "120"],
]
NOTES = [["Column", "Meaning"], *[[name, "What this column holds"] for name in "abcdefghij"]]


def xlsx(sheets):
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"default_date_format": "yyyy-mm-dd"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for place, row in enumerate(rows):
                sheet.write_row(place, 0, row)
    return buffer.getvalue()


def xls(sheets):
    book, buffer = xlwt.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for place, row in enumerate(rows):
            for column, cell in enumerate(row):
                style = xlwt.easyxf(num_format_str="yyyy-mm-dd" if cell is DAY else "General")
                sheet.write(place, column, cell, style)
    book.save(buffer)
    return buffer.getvalue()


def parquet(columns):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer)
    return buffer.getvalue()


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def dtypes(frame):
    return [str(dtype) for dtype in frame.dtypes]


@pytest.mark.parametrize("write", [xlsx, xls])
def test_a_workbook_opens_on_its_data(write):
    offset = [
        [],
        [None, "Payments"],
        [],
        *([None, *row] for row in DATA),
        [None, "Total", None, 3.3],
    ]
    content = write({"About": NOTES, "Empty": [], "Data": offset})
    table = load_table(content)
    assert (table.sheet, table.sheets) == ("Data", ("About", "Empty", "Data"))
    assert dict(table.how)["Header"] == "line 4"
    assert dtypes(table.frame) == ["int64", "datetime64[us]", "float64", "boolean", "str"]
    assert table.frame.loc[0].tolist() == DATA[1]
    assert list(read_table(content, sheet="About")) == NOTES[0]
    assert read_table(content, header_row=4).equals(table.frame)
    for sheet, cause in [("Empty", "is empty"), ("Other", "It has “About”")]:
        with pytest.raises(RarelabError, match=cause):
            read_table(content, sheet=sheet)


def test_typed_text_among_true_numbers():
    rows = [["a", "b"], [1.234, 1.234], ["2,5", "n/a"], [3, "#DIV/0!"]]
    frame = read_table(xlsx({"Data": rows}))
    assert frame["a"].tolist() == [1.234, 2.5, 3]
    assert frame["b"].dropna().tolist() == [1.234]


def test_parquet_types():
    content = parquet(
        {
            "small": pa.array([1, None], pa.int8()),
            "huge": pa.array([2**64 - 1, 0], pa.uint64()),
            "float": pa.array([1.0, float("nan")], pa.float32()),
            "money": [decimal.Decimal("1.250"), decimal.Decimal("2.000")],
            "flag": [True, False],
            "day": [DAY.date(), None],
            "zoned": pa.array([0, 1], pa.timestamp("ns", "Asia/Tokyo")),
            "level": pa.array(["1", "2"]).dictionary_encode(),
            "typed": ["1.5", " "],
            "list": [[1], None],
            "nothing": [None, None],
        }
    )
    frame = read_table(content)
    assert dtypes(frame) == [
        *("Int64", "str", "float64", "float64", "bool", "datetime64[us]", "datetime64[us]"),
        *("str", "float64", "str", "float64"),
    ]
    assert frame.loc[0, ["money", "zoned", "list"]].tolist() == [1.25, pd.Timestamp(0), "[1]"]


ARFF = """% A comment, with a ' in it
@RELATION test
@ATTRIBUTE 'the size' NUMERIC
@attribute Class{0, 1}
@attribute note string
@DATA
"""


def test_arff():
    table = load_table((ARFF + "1.234, 0, 'it\\'s, ok'\n% skip\n?,1,?\n").encode())
    assert table.declared_target == "Class"
    assert table.frame.loc[0].to_dict() == {"the size": 1.234, "Class": "0", "note": "it's, ok"}
    assert table.frame.loc[1].dropna().tolist() == ["1"]


def test_sparse_arff():
    frame = read_table((ARFF + "{0 2.5, 2 'a, b'}\n{1 1, 2 c}\n").encode())
    assert frame.to_numpy().tolist() == [[2.5, "0", "a, b"], [0, "1", "c"]]


def test_keel_names_its_output():
    text = "@relation r\n@attribute y {a,b}\n@attribute x real[0,9]\n@inputs x\n@outputs y\n@data\n"
    table = load_table((text + "a, 1.5\nb, <null>\n").encode())
    assert (table.declared_target, dict(table.how)["Format"]) == ("y", "KEEL")
    assert table.frame["x"].dropna().tolist() == [1.5]


def test_a_zip_gives_its_one_table():
    members = {"d/": "", "d/t.xlsx": xlsx({"Data": DATA}), "__MACOSX/._t": "", "README.txt": "Hi"}
    assert read_table(zipped(members)).shape == (3, 5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xlsx({"Data": DATA})[:-200], "cut short"),
        (xls({"Data": DATA})[:2000], "cut short"),
        (xlsx({"Data": DATA[:1]}), "no rows"),
        (parquet({"a": [1, 2]})[:-9], "cut short"),
        (parquet({"a": pa.array([], pa.int8())}), "no rows"),
        (gzip.compress(b"a,b\n1,2\n" * 99)[:-12], "cut short"),
        (zipped({"a.csv": "a\n1", "b.csv": "b\n2"}), "“a.csv” and “b.csv”"),
        (zipped({}), "no table"),
        (ARFF[:-6].encode(), "no @data"),
        (ARFF.encode(), "no rows"),
        ((ARFF + "1,0,a\n2,1").encode(), "Line 8 .* cut short"),
        (ARFF.replace("string", "relational").encode(), "Line 5"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_are_named(content, cause):
    with pytest.raises(RarelabError, match=cause):
        load_table(content)


@pytest.mark.parametrize("write", [xlsx, xls])
def test_a_workbook_cut_anywhere_is_refused(write):
    content = write({"Data": DATA * 50})
    for length in range(8, len(content) - 600, 301):
        with pytest.raises(RarelabError, match="cut short"):
            load_table(content[:length])


LONG_TEXT = "x" * 30_000


@pytest.mark.parametrize(
    "write",
    [
        lambda: b"a,b\n" * 2**19,
        lambda: gzip.compress(b"a,b\n" * 2**23, 1),
        lambda: zipped({"a.csv": b"a,b\n" * 2**23}),
        lambda: xlsx({"Data": [[f"{n}{LONG_TEXT}"] for n in range(99)]}),
        lambda: parquet({"a": [0] * 500_000}),
        lambda: parquet({"a": [LONG_TEXT] * 99}),
    ],
)
def test_the_size_limit_covers_unpacked_content_without_holding_it(write):
    content = write()
    tracemalloc.start()
    try:
        with pytest.raises(RarelabError, match="limit of 1 MB"):
            load_table(content, max_bytes=2**20)
        assert tracemalloc.get_traced_memory()[1] < 2**23
    finally:
        tracemalloc.stop()


WIDE = [list(range(limits.MAX_COLUMNS + 1))] * 2


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda: gzip.compress(b"1,0\n" * (limits.MAX_ROWS + 200), 1), "10,000,000 rows"),
        (lambda: parquet({"a": pa.nulls(limits.MAX_ROWS + 1)}), "10,000,000 rows"),
        (lambda: b"1," * 10**6, "5,000 columns"),
        (lambda: xlsx({"Data": WIDE}), "5,000 columns"),
        (lambda: xlsx({"Data": [[1]] + [[]] * 900_000 + [[None] * 4000 + [1]]}), "spreads over"),
    ],
)
def test_too_large_a_shape_is_refused(write, cause):
    with pytest.raises(RarelabError, match=cause):
        load_table(write())


def test_the_row_limit_counts_rows_and_not_lines(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 300)
    row = b'1,"two\nlines"\n\n'
    assert len(load_table(b"a,b\n" + row * 300, ReadOptions()).frame) == 300
    with pytest.raises(RarelabError, match="more than 300 rows"):
        load_table(b"a,b\n" + row * 301)


@pytest.mark.parametrize(
    ("name", "shape", "target", "commonest"),
    [
        ("mammography.csv", (11183, 7), "column_7", [10923, 260]),
        ("pima-indians-diabetes.csv", (768, 9), "column_9", [500, 268]),
        ("oil-spill.csv", (937, 50), "column_50", [896, 41]),
        ("adult-train.csv", (32561, 15), "column_15", [24720, 7841]),
        ("bank-additional.csv", (4119, 21), "y", [3668, 451]),
        ("bank-additional-blanks.csv", (4119, 21), "y", [3667, 451]),
        ("Telco-Customer-Churn.csv", (7043, 21), "Churn", [5174, 1869]),
        ("healthcare-dataset-stroke-data.csv", (5110, 12), "stroke", [4861, 249]),
        ("ai4i2020.csv", (10000, 14), "Machine failure", [9661, 339]),
        ("default of credit card clients.csv", (30000, 25), "default payment next month", [23364]),
        ("risk_factors_cervical_cancer.csv", (858, 36), "Biopsy", [803, 55]),
        ("yeast4.dat", (1484, 9), "Class", [1433, 51]),
        ("car-good.dat", (1728, 7), "Class", [1659, 69]),
        ("hypothyroid.arff", (3772, 30), "Class", [3481, 194, 95, 2]),
        ("E Commerce Dataset.xlsx", (5630, 20), "Churn", [4682, 948]),
        ("winequality-white.csv", (4898, 12), "quality", [2198]),
        ("ecoli.data.txt", (336, 9), "column_9", [143]),
        ("forestfires.csv", (517, 13), "area", [247]),
    ],
)
def test_real_tables(shared_data, name, shape, target, commonest):
    frame = read_table(shared_data / name)
    assert frame.shape == shape
    assert frame[target].value_counts().tolist()[: len(commonest)] == commonest
