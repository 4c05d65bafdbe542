"""The type and the values that a column's cells come out with."""

import math

import pandas as pd
import pytest

from rarelab.data.reading import AmbiguousFile, ReadOptions, load_table

MEASURES = [f"{number}.5" for number in range(600)]


def load(cells, beside="x", separator="\t", **options):
    lines = [f'"{cell}"{separator}{beside}' for cell in cells]
    text = "\n".join([f"value{separator}other", *lines])
    return load_table(text.encode(), ReadOptions(header_row=1, **options))


def values(table):
    return [None if pd.isna(value) else value for value in table.frame["value"]]


@pytest.mark.parametrize(
    ("cells", "expected", "dtype"),
    [
        (["1", "+2", " -3 "], [1, 2, -3], "int64"),
        (["1.0", "2.0", "1e3"], [1, 2, 1000], "int64"),
        (["9007199254740993", ""], [9007199254740993, None], "Int64"),
        (["1", "N/A", "-", "#DIV/0!", "None", "NaN"], [1, *[None] * 5], "Int64"),
        (["'-1'", "'1'"], [-1, 1], "int64"),
        (["1.5", "inf", "-Infinity"], [1.5, math.inf, -math.inf], "float64"),
        ([".5", "5.", "1e-300"], [0.5, 5, 1e-300], "float64"),
        (["1,5", "2", "1,234"], [1.5, 2, 1.234], "float64"),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567], "float64"),
        (["1.234,5", "1.234", "1.234.567"], [1234.5, 1234, 1234567], "float64"),
        (["1 234,5", "1\u00a0234", "1’234"], [1234.5, 1234, 1234], "float64"),
        (["1.5", "2,5"], [1.5, 2.5], "float64"),
        (["−1.5", "(2.5)", "3.5-", "\uff14.\uff15"], [-1.5, -2.5, -3.5, 4.5], "float64"),
        (["$1,200.50", "-$3", "($4)", "5"], [1200.5, -3, -4, 5], "float64"),
        (["12%", "0", "7.5 %"], [12, 0, 7.5], "float64"),
        (["Rs. 1,200.50", "Rs. 3"], [1200.5, 3], "float64"),
        (["SEK 12", "SEK 3"], [12, 3], "int64"),
        (["1", ".A", ".z", "[NULL]", "#¡VALOR!"], [1, *[None] * 4], "Int64"),
        (["36 months", "60 months"], [36, 60], "int64"),
        (["", "?"], [None, None], "float64"),
    ],
)
def test_numbers(cells, expected, dtype):
    table = load(cells)
    assert (values(table), table.frame["value"].dtype) == (expected, dtype)


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "12"],
        ["0x1F", "0x20"],
        ["038.9", "250.1"],
        [*map(str, range(600)), "01234"],
        ["12345678901234567890", "12345678901234567891"],
        ["2", "3", "4", "5more"] * 30,
        ["0", "1", "2"] * 50 + ["3+"],
        [*map(str, range(600)), "C536"],
        ["4G", "5G"],
        ["SEK12", "SEK13"],
        ["General 2020", "Outlet 2021"],
        ["01.02.21-01.03.21", "01.03.21-01.04.21"],
        ["$5", "€6"],
        ["5%", "0.05", "6%", "0.5"],
        ["1.2.10", "1.3.11"],
        ["10.0.0.1", "10.0.0.2"],
        ["1-5", "6-10"],
        ["10:30", "11:45"],
        ["None", "NA", "unknown", "Mild"],
        ["None", "None"],
        ["True", "False"],
        ["aB3", "Ab3", "xY9"],
        ["AA", "Aa", "aa"],
        list("abcdeABCDE"),
        ["![x](u)", "<b>", "$a$", "=1+1", "{columns}"],
    ],
)
def test_text_stays_as_it_is(cells):
    table = load(cells)
    assert (values(table), table.frame["value"].dtype) == (cells, "str")


def test_gaps_in_text():
    assert values(load(["a", "?", " ", "#N/A", "NULL"])) == ["a", None, None, None, None]


def test_spellings_merge_into_the_commonest():
    table = load(["Yes", "yes", " Yes", "YES ", "No", "Café", "Cafe\u0301"])
    assert values(table) == ["Yes"] * 4 + ["No", "Café", "Café"]
    assert "“yes” into “Yes”" in " ".join(table.notes)
    assert values(load([">50K", ">50K", ">50k", "<=50K"] * 9))[2] == ">50K"
    assert values(load(["Y", "Y", "y", "N", "N", "n"])) == list("YYYNNN")


@pytest.mark.parametrize(
    ("usual", "typed"),
    [("south", "South."), (">50K", ">50K."), ("south", "\uff53\uff4futh"), ("ガス", "ｶﾞｽ")],
)
def test_a_final_full_stop_or_another_width_is_the_same_word(usual, typed):
    table = load([usual, usual, typed, "other"] * 9)
    assert set(values(table)) == {usual, "other"}
    assert f"“{typed}” into “{usual}”" in " ".join(table.notes)


def test_other_marks_keep_words_apart():
    words = ["m²", "m2", "A+", "A", "wait..", "wait"] * 9
    assert values(load(words)) == words


def test_a_stray_word_among_measurements_is_missing_and_named():
    table = load([*MEASURES, "about 3"])
    assert values(table) == [*map(float, MEASURES), None]
    assert "“about 3” in row 601" in table.notes[0]


def test_many_words_keep_a_column_as_text_and_are_named():
    table = load([*MEASURES[:50], *["<0.1"] * 25])
    assert table.frame["value"].dtype == "str"
    assert "“<0.1” in row 51 and 24 other cells" in table.notes[0]


@pytest.mark.parametrize("late", ["NaN", "n/a"])
def test_a_gap_far_down_a_column_is_noted(late):
    table = load([*MEASURES, late])
    assert values(table)[-1] is None
    assert late in table.notes[0]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[
            (spelling, "2024-01-31")
            for spelling in (
                *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/2024", "31.01.24", "31-01-2024"),
                *(
                    "31 Jan 2024",
                    "31-JAN-24",
                    "January 31st, 2024",
                    "Wed, 31 Jan 2024",
                    "31JAN2024",
                ),
            )
        ],
        *[
            (spelling, "2021-03-03")
            for spelling in (
                *("3. März 2021", "03-Mrz-21", "3 mars 2021", "3 de março de 2021", "3 mrt 2021"),
                *("3. 3. 2021", "2021. 03. 03.", "2021年3月3日", "3rd March 2021"),
            )
        ],
        ("1er févr. 2021", "2021-02-01"),
        ("3 AOÛT 2021", "2021-08-03"),
        ("3 juil. 2021", "2021-07-03"),
        ("31JAN2024:10:20:30", "2024-01-31 10:20:30"),
        ("31-JAN-24 01.20.30.000000 PM", "2024-01-31 13:20:30"),
        ("Jan  5 2024  1:20PM", "2024-01-05 13:20"),
        ("January 5, 2024 at 1:20 p.m.", "2024-01-05 13:20"),
        ("31.01.2024 10:20 Uhr", "2024-01-31 10:20"),
        ("2024-01-31 10:20:30,25", "2024-01-31 10:20:30.25"),
        ("2024-01-31 10:20:30 +0000 UTC", "2024-01-31 10:20:30"),
        ("2024-01", "2024-01-01"),
        ("Sept 2024", "2024-09-01"),
        ("12/31/99", "1999-12-31"),
        ("2024-01-31T10:20:30.25", "2024-01-31 10:20:30.25"),
        ("2024-01-31 10:20:30.123456789", "2024-01-31 10:20:30.123457"),
        ("1/31/2024 12:05 AM", "2024-01-31 00:05"),
        ("1/31/2024 1:05:09 pm", "2024-01-31 13:05:09"),
        ("2024-01-31T10:20:00Z", "2024-01-31 10:20"),
        ("2024-01-31T10:20:00-03:30", "2024-01-31 13:50"),
    ],
)
def test_dates(cell, expected):
    assert values(load([cell, "n/a"])) == [pd.Timestamp(expected), None]


@pytest.mark.parametrize("gap", ["0000-00-00", "00/01/1900", "(null)"])
def test_empty_dates_are_gaps(gap):
    assert values(load(["2024-01-31", gap] * 9))[:2] == [pd.Timestamp("2024-01-31"), None]


@pytest.mark.parametrize(
    "cell", ["3 paź 2021", "Fri Aug 19 10:00:00 2022", "2022-08-19 10:00 CET", "8-19-22", "Aug-22"]
)
def test_dates_in_an_unknown_spelling_stay_text_and_are_named(cell):
    table = load([cell] * 3)
    assert values(table) == [cell] * 3
    assert "look like dates" in table.notes[0]
    assert cell in table.notes[0]


def test_a_short_year_that_may_come_first_is_asked_about():
    days = pd.date_range("2021-01-01", periods=400)
    with pytest.raises(AmbiguousFile, match=r"21/01/01.*year") as caught:
        load(days.strftime("%y/%m/%d"))
    assert "year-first" in caught.value.choices
    assert values(load(days.strftime("%y/%m/%d"), date_order="year-first")) == list(days)
    assert values(load(days.strftime("%d/%m/%y"))) == list(days)


@pytest.mark.parametrize("name", ["date2", "OrderDate", "created_at", "Kaufdatum", "ORDER_DT"])
@pytest.mark.parametrize("number", [45322, 20240131, 1706659200])
def test_numbers_under_the_name_of_a_date(name, number):
    table = load_table(f"{name},sales_at,update\n{number},{number},{number}\n".encode())
    assert table.frame.loc[0].tolist() == [pd.Timestamp("2024-01-31"), number, number]
    assert name in table.notes[0]


def test_day_numbers_that_other_programs_write_are_not_taken_for_the_1960s():
    table = load_table(b"visit_date,y\n23406,a\n23407,b\n")
    assert table.frame["visit_date"].tolist() == [23406, 23407]
    assert "SAS" in table.notes[0]


def test_spreadsheet_day_numbers_are_dates_only_under_a_name_that_says_so():
    frame = load_table(b"order_date,pay,paid_to_date\n45322,45322,45322\n45323,45323,45323").frame
    assert frame.loc[0].tolist() == [pd.Timestamp("2024-01-31"), 45322, 45322]


@pytest.mark.parametrize(
    ("cells", "option", "readings"),
    [
        (["1,234", "5"], "decimal", {"point": 1234, "comma": 1.234}),
        (
            ["01/02/2024", "03/04/2024"],
            "date_order",
            {"day-first": pd.Timestamp("2024-02-01"), "month-first": pd.Timestamp("2024-01-02")},
        ),
    ],
)
def test_ambiguity_names_the_cell_and_the_option_that_settles_it(cells, option, readings):
    with pytest.raises(AmbiguousFile, match=f"“value”.*{cells[0]}") as caught:
        load(cells)
    assert (caught.value.option, caught.value.choices) == (option, tuple(readings))
    for choice, expected in readings.items():
        assert values(load(cells, **{option: choice}))[0] == expected


@pytest.mark.parametrize(
    ("cell", "beside", "separator", "expected"),
    [
        ("1,234", "2.5", "\t", 1234),
        ("1,234", "2,5", "\t", 1.234),
        ("1.234", "2,5", ";", 1234),
        ("1.234", "x", "\t", 1.234),
        ("1,234", "x", ",", 1234),
        ("01/02/2024", "12/31/2024", ",", pd.Timestamp("2024-01-02")),
        ("01.02.2024", "x", ",", pd.Timestamp("2024-02-01")),
    ],
)
def test_other_columns_or_custom_settle_a_doubt(cell, beside, separator, expected):
    assert values(load([cell, cell], beside, separator))[0] == expected


def test_columns_with_the_same_remark_share_a_note():
    assert load_table(b"a,b,c\n1,2,3\n?,NA,4\n5,6,7\n").notes == (
        "Read as missing in “a” and “b”: “?” and “NA”.",
    )
