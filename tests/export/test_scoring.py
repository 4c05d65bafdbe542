import io
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.model_selection import cross_val_score

from rarelab import Columns, Lab, Predictor, RarelabError, Recipe, ThresholdRule
from tests.tables import claims

RECIPE = Recipe(method="smote", model="logistic", decision=ThresholdRule("f1"))


def fitted(frame, folder, recipe=RECIPE):
    """The predictor of a file, and its decision on the test rows."""
    frame.to_csv(folder / "table.csv", index=False)
    lab = Lab(folder / "table.csv")
    return Predictor.from_lab(lab, recipe), lab.decision(recipe)


@pytest.fixture(scope="module")
def case(tmp_path_factory):
    predictor, decision = fitted(claims(), tmp_path_factory.mktemp("claims"))
    return predictor, decision, claims().iloc[decision.test.rows].drop(columns="fraud")


FORMS = {
    "clean": lambda rows: rows.to_csv(index=False).encode(),
    "reordered": lambda rows: rows.iloc[:, ::-1].assign(more=1).to_csv(index=False).encode(),
    "european": lambda rows: rows.to_csv(
        index=False, sep=";", decimal=",", date_format="%d.%m.%Y"
    ).encode("utf-16"),
    "shouted": lambda rows: b"Title\n\n" + rows.to_csv(index=False).upper().encode(),
    "stopped": lambda rows: rows.assign(region=rows["region"] + ".").to_csv(index=False).encode(),
    "parquet": lambda rows: rows.to_parquet(),
    "frame": lambda rows: rows,
}


@pytest.mark.parametrize("form", FORMS)
def test_the_test_rows_get_the_probabilities_and_decisions_that_were_judged(case, form):
    predictor, decision, rows = case
    scored = predictor.score_table(FORMS[form](rows))
    np.testing.assert_allclose(scored.frame["rarelab_probability"], decision.probabilities)
    assert (scored.frame["rarelab_decision"] == "yes").sum() == decision.matrix.flagged
    assert len(scored.frame.columns) >= len(rows.columns) + 3


def test_one_row_scores_as_it_does_among_many(case):
    predictor, decision, rows = case
    for place in range(0, 40, 3):
        alone = predictor.score_table(FORMS["clean"](rows.iloc[[place]])).frame
        assert alone["rarelab_probability"][0] == pytest.approx(decision.probabilities[place])


def test_categories_that_look_like_numbers_in_the_new_file_stay_categories(tmp_path):
    frame = claims().assign(
        doors=lambda f: np.where(f.fraud == "yes", "2", f.index.astype(str).str[-1])
    )
    frame.loc[::7, "doors"] = "five or more"
    frame.loc[1::7, "doors"] = "many"
    predictor, decision = fitted(frame, tmp_path)
    rows = frame.iloc[decision.test.rows]
    plain = rows["doors"].str.isdigit().to_numpy()
    scored = predictor.score_table(rows[plain].to_csv(index=False).encode())
    np.testing.assert_allclose(scored.frame["rarelab_probability"], decision.probabilities[plain])


def test_unseen_and_unreadable_cells_are_scored_counted_and_kept(case):
    predictor, _, rows = case
    odd = rows.head(3).assign(region="moon", amount=["12.5", "lots", "80"])
    scored = predictor.score_table(FORMS["clean"](odd))
    assert scored.frame["rarelab_probability"].between(0, 1).all()
    assert scored.frame["amount"].tolist() == ["12.5", "lots", "80"]
    assert "3 in “region” (such as “moon”)" in scored.notes[0]
    assert "1 in “amount” (such as “lots”)" in scored.notes[1]


def test_a_missing_input_is_named_and_an_identifier_is_not_needed(case):
    predictor, _, rows = case
    assert len(predictor.predict(rows.drop(columns="claim_id"))) == len(rows)
    with pytest.raises(RarelabError, match=r"lack 2 columns .* “amount” and “age”"):
        predictor.score_table(FORMS["clean"](rows.drop(columns=["age", "amount"])))


def test_the_pickle_works_in_a_new_process_and_holds_no_record(case, tmp_path):
    predictor, decision, rows = case
    content = pickle.dumps(predictor)
    assert b"C00007" not in content
    (tmp_path / "model.pkl").write_bytes(content)
    rows.to_csv(tmp_path / "new.csv", index=False)
    code = (
        "import pickle, pandas; model = pickle.load(open('model.pkl', 'rb'));"
        "print((model.predict(pandas.read_csv('new.csv')) == 'yes').sum())"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    assert int(printed) == decision.matrix.flagged


def test_it_is_a_scikit_learn_classifier(case):
    frame = claims()
    X, y = frame.drop(columns="fraud"), (frame["fraud"] == "yes").astype(int)
    assert is_classifier(case[0])
    assert cross_val_score(clone(case[0]), X, y, cv=2, scoring="roc_auc").min() > 0.75
    assert set(clone(case[0]).fit(X, y).predict(X)) == {0, 1}


def test_several_classes_get_probabilities_that_sum_to_one():
    frame = claims()
    recipe = Recipe(Columns("region"), model="logistic")
    scored = Predictor.from_lab(Lab(frame), recipe).score_table(frame.drop(columns="region")).frame
    shares = scored.filter(like="rarelab_probability_")
    assert shares.shape[1] == 3
    pd.testing.assert_series_equal(shares.sum(axis=1), pd.Series(1.0, index=frame.index))


def test_one_row_under_the_training_file_s_two_header_rows():
    lines = [f"{n * 7 % 31},{n * 5 % 17},{int(n % 6 == 0)}" for n in range(120)]
    lab = Lab("\n".join(["X1,X2,Y", "size,age,late", *lines]).encode())
    predictor = Predictor.from_lab(lab, Recipe(model="logistic"))
    scored = predictor.score_table(b"X1,X2\nsize,age\n7,5\n").frame
    assert scored[["size", "age"]].to_numpy().tolist() == [[7, 5]]


def test_an_open_file_is_scored_and_what_is_no_table_is_refused(case):
    predictor, _, rows = case
    assert len(predictor.score_table(io.BytesIO(FORMS["clean"](rows))).frame) == len(rows)
    for call in (predictor.score_table, predictor.predict):
        with pytest.raises(RarelabError, match="dict"):
            call({"age": 40})


def test_fit_learns_neither_from_the_target_nor_from_a_missing_label():
    frame, predictor = claims(), Predictor(Recipe(model="logistic"))
    assert "fraud" not in predictor.fit(frame, frame["fraud"]).feature_names_in_
    predictor.fit(frame.drop(columns="fraud"), [np.nan, *frame["fraud"][1:]])
    assert predictor.classes_.tolist() == ["no", "yes"]
