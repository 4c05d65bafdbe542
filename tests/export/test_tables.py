import csv
import io
import zipfile

import numpy as np
import pandas as pd
import pytest

from rarelab import METHODS, Choice, Columns, Lab, Recipe, read_table
from rarelab.export.files import FORMATS, to_bytes
from rarelab.export.tables import real_rows, resampled_table
from tests.tables import AWKWARD, awkward, claims


@pytest.mark.parametrize("method", METHODS)
def test_real_rows_are_as_read_and_synthetic_ones_have_no_identifier(method):
    frame, recipe = claims(300, 40), Recipe(method=method)
    lab = Lab(frame)
    table = resampled_table(lab.change(recipe))
    real = table[table["rarelab_origin"] != "synthetic"]
    expected = frame.iloc[real["rarelab_row"] - 1].set_axis(real.index)
    pd.testing.assert_frame_equal(real[frame.columns], expected, check_dtype=False)
    assert table.drop(real.index)[["claim_id", "customer_id"]].isna().all(axis=None)
    assert not set(table["rarelab_row"] - 1) & set(lab.split(recipe).test)


def test_a_synthetic_row_follows_from_its_provenance():
    frame = claims()
    table = resampled_table(Lab(frame).change(Recipe(method=Choice("smote", perc_over=300))))
    new = table[table["rarelab_origin"] == "synthetic"]
    first, second = (
        frame["amount"].to_numpy()[new[f"rarelab_{n}"] - 1] for n in ("row", "partner")
    )
    assert len(new) == 3 * 48
    np.testing.assert_allclose(new["amount"], first + new["rarelab_gap"] * (second - first))


def test_edited_roles_come_back_in_the_type_that_was_read():
    frame = claims().assign(
        code=lambda f: f["age"].fillna(0) // 4, text=lambda f: f["amount"].astype(str)
    )
    frame["day"] = frame["filed"].dt.strftime("%Y%m%d").astype(int)
    roles = {"code": "categorical", "text": "numeric", "day": "date"}
    table = resampled_table(Lab(frame).change(Recipe(Columns("fraud", roles=roles), "smote")))
    assert set(table["code"]) <= set(frame["code"])
    assert table["text"].astype(float).between(0, 300).all()
    assert (
        pd.to_datetime(table["day"].astype(str)).between(*frame["filed"].agg(["min", "max"])).all()
    )


def test_a_numeric_target_stays_a_number_in_its_range():
    recipe = Recipe(Columns("amount", rare_above=135.0), "smote")
    table = resampled_table(Lab(claims()).change(recipe))
    assert (table["amount"][table["rarelab_origin"] == "synthetic"] > 135).all()


@pytest.mark.parametrize("form", FORMATS)
def test_an_export_loads_again_with_its_provenance_ignored(form):
    table = resampled_table(Lab(claims()).change(Recipe(method="smote")))
    again = Lab(read_table(to_bytes(table, form))).dataset(Recipe())
    assert list(again.X.columns) == ["filed", "amount", "age", "region"]
    assert (again.target, again.counts.tolist()) == ("fraud", [432, 432])
    np.testing.assert_allclose(again.X["amount"], table["amount"])


def test_no_cell_of_a_csv_is_a_formula():
    dataset = Lab(awkward().assign(signed="-1", sly="-2+3", at="@SUM(A1)")).dataset(
        Recipe(Columns("=1+1"))
    )
    rows = list(csv.reader(io.StringIO(to_bytes(real_rows(dataset, np.arange(300))).decode())))
    cells = {cell for row in rows for cell in row}
    assert {"'=1+1", "-1", "'-2+3", "'@SUM(A1)", AWKWARD[0]} <= cells
    assert not any(cell.startswith(("=", "@", "+")) for cell in cells)


def test_no_cell_of_a_workbook_is_a_formula_or_a_link():
    frame = awkward().assign(array="{=1+1}", link="http://127.0.0.1/")
    content = to_bytes(frame, "xlsx")
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet
    assert "hyperlink" not in sheet
    pd.testing.assert_frame_equal(read_table(content), frame)
