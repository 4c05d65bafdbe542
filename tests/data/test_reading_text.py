"""Delimited text: its layout, its dialect and its faults."""

import io
import pickle

import pandas as pd
import pytest

from rarelab.data.reading import AmbiguousFile, ReadOptions, load_table, read_table
from rarelab.errors import RarelabError

HEADER = "name,amount,visits,churn\n"
BODY = "Ann,12.5,3,no\nBob,7.25,1,no\nEva,30.5,8,yes\nTom,1.75,2,no\n"
CLEAN = pd.DataFrame(
    {
        "name": ["Ann", "Bob", "Eva", "Tom"],
        "amount": [12.5, 7.25, 30.5, 1.75],
        "visits": [3, 1, 8, 2],
        "churn": ["no", "no", "yes", "no"],
    }
)


def load(text, **options):
    return load_table(text.encode(), ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "noted"),
    [
        ("Customers\n\n" + HEADER + BODY, "Customers"),
        ("Customers,,,\n" + HEADER + BODY, "Customers"),
        ("Exported,2024-01-31\nRows,4\n\n" + HEADER + BODY, "Exported"),
        ("Sales by town, year and more\n" + HEADER + BODY, "Sales"),
        ("# one, two\n# three\n" + HEADER + BODY, "three"),
        ("Who,,Outcome,\n" + HEADER + BODY, "Who"),
        ("X1,X2,X3,Y\n" + HEADER + BODY, "X1"),
        (HEADER + ",EUR,count,\n" + BODY, "EUR"),
        (HEADER + ",mg/dL,,\n" + BODY, "mg/dL"),
        (HEADER + ",-,-,\n" + BODY, "-, -"),
        (HEADER + ",[kg],,\n" + BODY, "kg"),
        (HEADER + "text,float,integer,text\n" + BODY, "float"),
        (HEADER + "----,------,------,-----\n" + BODY, "----"),
        (HEADER + BODY + "Total,52,14,\n", "Total"),
        (HEADER + BODY + "Total,52,14,1\n", "Total"),
        (HEADER + BODY + "Total,52\n", "Total"),
        (HEADER + BODY + "\nPrepared for the board\n", "Prepared"),
        (HEADER + BODY + ",,,\nPrepared for the board,,,\n", "Prepared"),
        (HEADER + BODY + "(4 rows affected)", "4 rows"),
        (HEADER + BODY.replace("Eva", "\n  \n,,,\nEva"), "3 blank rows"),
        (HEADER + BODY.replace("Eva", HEADER + "Eva"), "1 repeat"),
        (HEADER + BODY.replace("Eva", HEADER.upper() + "Eva"), "1 repeat"),
        (HEADER + BODY.replace("Eva", "----,------,-,-----\nEva"), "1 row of dashes"),
        (HEADER + "-----+----+---+---\n" + BODY + "(4 rows)\n", "-----+"),
        ("+---+---+\n".join(["", HEADER, BODY, "4 rows in set (0.00 sec)\n"]), "+---+"),
        (HEADER + BODY + "Total,52,14,\nMin,1.75,1,\nMax,30.5,8,\n", "Max"),
        (HEADER + BODY.replace("Eva", "# checked\nEva"), "checked"),
        ((HEADER + BODY).replace("\n", ",,\n"), "2 columns"),
        (HEADER + BODY.replace("\n", ",\n"), "1 column"),
    ],
)
def test_what_surrounds_the_table_is_left_out_and_noted(text, noted):
    table = load(text)
    pd.testing.assert_frame_equal(table.frame, CLEAN)
    assert noted in " ".join(table.notes)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + BODY,
        "sep=;\n" + (HEADER + BODY).replace(",", ";"),
        HEADER.replace("\n", ",\n") + BODY,
        HEADER + BODY.replace("yes", "yes,,"),
        HEADER + BODY + "\n\n,,,\n",
        (HEADER + BODY).replace(",", " , "),
        (HEADER + BODY).replace(",", "   "),
        "# " + (HEADER + BODY).replace(",", " "),
        (HEADER + BODY).replace(",", " ").replace(".", ","),
        "\ufeff" + HEADER + BODY + "\x1a",
    ],
)
def test_harmless_differences_change_nothing(text):
    pd.testing.assert_frame_equal(load(text).frame, CLEAN)


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["column_1", "column_2", "column_3", "column_4"], 4),
        ("A title\n" + BODY, ["column_1", "column_2", "column_3", "column_4"], 4),
        ("Kim,?,,no\n" + BODY, ["column_1", "column_2", "column_3", "column_4"], 5),
        (",4.5,,\n" + BODY, ["column_1", "column_2", "column_3", "column_4"], 5),
        ("a,x\nb,y\na,y\nb,x\n", ["column_1", "column_2"], 4),
        ("1,2,3\n4,1,0\n2,2,1\n", ["column_1", "column_2", "column_3"], 3),
        ("colour,size\nred,big\nblue,small\nred,small\n", ["colour", "size"], 3),
        (",colour,size\nr1,red,big\nr2,blue,small\n", ["column_1", "colour", "size"], 2),
        (",colour\n0,red\n1,blue\n", ["column_1", "colour"], 2),
        ("land,2019,2020\nPeru,1.5,2.5\nChad,3.5,4\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n0.5,1.5,0\n2.5,0.5,1\n", ["0", "1", "2"], 2),
        (
            "id,Size,,label\n,high,wide,\n1,2,3,a\n2,3,5,b\n3,1,1,a\n",
            ["id", "high", "wide", "label"],
            3,
        ),
        ("10,20,30,40,50,60,y\n" + "3,1,4,1,5,9,a\n" * 2, [*map(str, range(10, 70, 10)), "y"], 2),
        ("A,B,C\nhue,size,y\n" + "red,big,a\nblue,small,b\n" * 10, ["hue", "size", "y"], 20),
        ("about 6,148,7,35\n" + "1,85,66,29\n" * 3, [f"column_{n}" for n in (1, 2, 3, 4)], 4),
        ("id,2018,2020,2021\n1,5,6,7\n2,3,1,2\n", ["id", "2018", "2020", "2021"], 2),
        ("age,rating,y\n1,Good,0\n2,Good,1\n,Average,0\n", ["age", "rating", "y"], 3),
        ("0,1,target\n5,1,0\n2,7,1\n", ["0", "1", "target"], 2),
        ("a,a,a_2,\n1,2,3,4\n5,6,7,8\n", ["a", "a_3", "a_2", "column_4"], 2),
        ('"a" "b"\n"1" 5.5 x\n"2" 6.5 y\n', ["column_1", "a", "b"], 2),
        ("# of items,price\n1,2.5\n3,4.5\n", ["# of items", "price"], 2),
        ('"two\nlines",=1+1,<b>\n1,2,3\n', ["two lines", "=1+1", "<b>"], 1),
        ("name,age\nAnn,absent\nBob,30\nEva,41\nTom,52\n", ["name", "age"], 4),
        ("name,age,size\nAnn,n/a,-\nBob,30,1\nEva,41,2\n", ["name", "age", "size"], 3),
        (
            "firm,sales,town\nShell,5,Hague\nBP,6,London\nTotal,7,Paris\n",
            ["firm", "sales", "town"],
            3,
        ),
        ("y\n0\n1\n0\n", ["y"], 3),
    ],
)
def test_names_and_rows(text, names, rows):
    frame = load(text).frame
    assert (list(frame), len(frame)) == (names, rows)


@pytest.mark.parametrize("place", [1000, 2000])
@pytest.mark.parametrize(
    ("line", "added", "noted"),
    [
        ("Kim,2.5,4\n", 1, "line {}"),
        ("Kim,n/a,4,no\n", 1, "n/a"),
        ("# checked\n", 0, "checked"),
        ('"Lee\nKim",2.5,4,no\n', 1, ""),
    ],
)
def test_an_odd_line_far_down_a_long_file(place, line, added, noted):
    table = load(HEADER + BODY * place + line + BODY * (2000 - place))
    assert table.frame.shape == (8000 + added, 4)
    assert table.frame["amount"].dtype == "float64"
    assert noted.format(f"{4 * place + 2:,}") in " ".join(table.notes)


@pytest.mark.parametrize("place", [1000, 2000])
@pytest.mark.parametrize("line", ['Kim,2.5,4,"no\n', "Lee, Kim,2.5,4,no\n"])
def test_a_fault_far_down_a_long_file_is_placed(place, line):
    with pytest.raises(RarelabError, match=f"Line {4 * place + 2:,} "):
        load(HEADER + BODY * place + line + BODY * (2000 - place))


@pytest.mark.parametrize("total", ["Total,104000,28000,", "Total,104000"])
def test_a_total_below_a_long_file(total):
    assert len(load(HEADER + BODY * 2000 + total).frame) == 8000


@pytest.mark.parametrize(
    "lines",
    [
        *(
            [BODY * 2, f"{label},104,28,\n"]
            for label in ("", "Overall", "Gesamtergebnis", "Razem", "TOTAL (8 customers)")
        ),
        [BODY * 2, ",,,\n,104,,\n"],
        ["Total,104,28,\n", BODY * 2],
        [BODY, "North Total,52,14,\n", BODY, "South Total,52,14,\n", "Grand Total,104,28,\n"],
    ],
)
def test_totals_are_known_by_their_sums(lines):
    table = load(HEADER + "".join(lines))
    pd.testing.assert_frame_equal(table.frame, load(HEADER + BODY * 2).frame)
    assert "104" in " ".join(table.notes)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + BODY * 2 + "Kim,900,3,\n",
        HEADER + BODY * 2 + "Max,2.5,3,\n",
        HEADER + BODY + "Total,2.5,3,\n" + BODY,
        "name,size,y\n" + "a,5,0\n" * 8 + "b,5,1\nc,,1\n",
        "first,second\n" + "+,-\n-,-\n--,--\n+,+\n" * 3,
    ],
)
def test_rows_that_only_resemble_totals_or_rules_are_kept(text):
    assert len(load(text, header_row=1).frame) == text.count("\n") - 1


def test_cells_of_many_lines_in_a_long_file():
    cell = "a, b\n" * 40_000
    assert load(f'a,b\n1,x\n2,y\n3,"{cell}c"\n4,z\n').frame["b"][2] == cell + "c"


def test_a_long_preamble():
    preamble = "".join(f"Remark {number}\n" for number in range(60))
    assert load(preamble + HEADER + BODY * 50).frame.shape == (200, 4)


def test_header_row_overrides_the_guess():
    text = "A title\nX1,X2,X3,Y\n" + HEADER + BODY
    pd.testing.assert_frame_equal(load(text, header_row=3).frame, CLEAN)
    assert list(load(text, header_row=2).frame) == ["X1", "X2", "X3", "Y"]
    assert len(load(HEADER + BODY, header_row=0).frame) == 5
    with pytest.raises(RarelabError, match="Line 40 is empty"):
        load(text, header_row=40)


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ('a,b\n"x, ""y""\nz",1\nw,2\n', 'x, "y"\nz'),
        ('b, a\n1, "Lee, Kim"\n2, "Fry"\n', "Lee, Kim"),
        ("a,b\n'Lee, Kim',1\n'Fry',2\n", "Lee, Kim"),
        ('a,b\n5" nail,1\nscrew,2\n', '5" nail'),
        ('a,b\n"say \\"x\\", y",1\nw,2\n', 'say "x", y'),
        ("a,b\n#1,1\n#2,2\n", "#1"),
        ("a,b\nx;y;z,1\nu;v;w,2\n", "x;y;z"),
    ],
)
def test_awkward_cells(text, cell):
    assert load(text).frame["a"][0] == cell


def test_a_short_row_keeps_only_the_values_that_are_surely_in_place():
    table = load(HEADER + BODY + "Kim,2.5,4\nLou,4,no\n" + BODY)
    assert table.frame.loc[4].dropna().tolist() == ["Kim", 2.5, 4]
    assert table.frame.loc[5].dropna().tolist() == ["Lou"]
    assert "lines 6 and 7" in table.notes[0]
    assert load(HEADER + "Lou,4,no\n" + BODY).frame.loc[0].dropna().tolist() == ["Lou"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n\n,,\n", "empty"),
        (HEADER.encode(), "no rows"),
        ((HEADER + BODY + "Kim,2.").encode(), "Line 6 .* cut short"),
        ((HEADER + BODY + "Ki").encode(), "Line 6 .* cut short"),
        ((HEADER + BODY + "Lee, Kim,2.5,4,no\n" + BODY).encode(), "Line 6 has 5 cells"),
        ((HEADER + BODY + 'Kim,2.5,4,"no\n' + BODY).encode(), "Line 6 .* quote"),
        ((HEADER + BODY + 'Kim,2.5,4,"n').encode(), "Line 6 .* quote"),
        ((HEADER + (BODY + 'Kim,2.5,4,"no\n') * 2).encode(), "Line 6 .* quote"),
        (bytes(range(256)) * 20, "binary"),
        (bytes(5000), "binary"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06\0\0\0\x1f\x15\xc4", "binary"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b"%PDF-1.7\n", "PDF"),
    ],
)
def test_faults_are_named(content, cause):
    with pytest.raises(RarelabError, match=cause):
        load_table(content)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("word", ["Café", "Größe", "niño", "København", "très", "£", "it’s", "°C"])
def test_encodings(encoding, word):
    frame = read_table(f"town;price\n{word};12,50 €\nParis;7,25 €\n".encode(encoding))
    assert frame.to_dict("list") == {"town": [word, "Paris"], "price": [12.5, 7.25]}


def test_other_code_pages_ask_for_the_encoding():
    content = ("город;цена\n" + "Челябинск;12\n" * 9).encode("cp1251")
    with pytest.raises(AmbiguousFile) as caught:
        load_table(content)
    assert pickle.loads(pickle.dumps(caught.value)).option == "encoding"
    assert read_table(content, encoding="windows-1251")["город"][0] == "Челябинск"


def test_sources(tmp_path):
    path = tmp_path / "a [b].CSV"
    path.write_text(HEADER + BODY)
    assert load_table(path).name == "a [b].CSV"
    for source in (path, str(path), io.BytesIO(path.read_bytes())):
        pd.testing.assert_frame_equal(read_table(source), CLEAN)
    for source, cause in [
        (tmp_path / "absent.csv", "no such file"),
        (tmp_path, "Cannot open"),
        ("https://example.invalid/a.csv", "web address"),
        (io.StringIO(BODY), "binary mode"),
    ]:
        with pytest.raises(RarelabError, match=cause):
            read_table(source)


@pytest.mark.parametrize("options", [{"sep": ","}, {"encoding": "zlib"}, {"header_row": -1}])
def test_bad_options_are_refused(options):
    with pytest.raises(RarelabError, match=next(iter(options))):
        read_table(BODY.encode(), **options)


def test_the_frame_can_be_edited():
    frame = read_table((HEADER + BODY + "Kim,2.5,,no\n").encode())
    frame.loc[0] = ["Lou", 1.5, 9, "yes"]
    assert frame.loc[0].tolist() == ["Lou", 1.5, 9, "yes"]
