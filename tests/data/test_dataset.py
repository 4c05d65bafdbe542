import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab import Columns, RarelabError, Role
from rarelab.data.copies import first_copy
from rarelab.data.dataset import make_dataset
from rarelab.data.guess import guess_role
from rarelab.data.reading import Table
from rarelab.data.target import NumericTarget
from tests.tables import claims

RNG = np.random.default_rng(0)


def dataset(frame, **columns):
    return make_dataset(Table(frame, "table"), Columns(**columns))


@pytest.mark.parametrize(
    ("name", "values", "role"),
    [
        ("price", RNG.random(200), Role.NUMERIC),
        ("income", RNG.choice(900_000, 200, replace=False), Role.NUMERIC),
        ("paid", RNG.integers(0, 500, 200), Role.NUMERIC),
        ("rating", RNG.choice([0, 2.5, 5], 200), Role.DISCRETE),
        ("n", RNG.permutation(200), Role.IDENTIFIER),
        ("CustomerID", RNG.integers(0, 10**5, 200), Role.IDENTIFIER),
        ("account", 10**9 + RNG.choice(10**8, 200, replace=False), Role.IDENTIFIER),
        ("custid", np.arange(200) * 997, Role.IDENTIFIER),
        ("store_id", RNG.integers(100, 120, 200), Role.CATEGORICAL),
        ("code", [f"A{n}" for n in range(200)], Role.IDENTIFIER),
        (
            "remark",
            [f"the client rang us again about item {n % 60}" for n in range(200)],
            "identifier",
        ),
        ("city", [f"city {n % 60}" for n in range(200)], Role.CATEGORICAL),
        ("day", pd.date_range("2024-01-01", periods=200), Role.DATE),
        ("same", [3.0] * 200, Role.CONSTANT),
        ("empty", [np.nan] * 200, Role.CONSTANT),
        ("ticked", [1.0, np.nan] * 100, Role.DISCRETE),
        ("marked", ["x", None] * 100, Role.CATEGORICAL),
        ("rarelab_origin", ["original", "synthetic"] * 100, Role.IGNORED),
    ],
)
def test_roles_are_guessed(name, values, role):
    assert guess_role(name, pd.Series(values)) == role


def test_identifiers_stay_out_of_the_model():
    made = dataset(claims())
    assert list(made.X.columns) == ["filed", "amount", "age", "region"]
    assert (made.target, made.positive, made.imbalance_ratio) == ("fraud", "yes", 9)


def test_a_named_target_is_found_wherever_it_stands():
    frame = claims()
    assert dataset(frame[frame.columns[::-1]]).target == "fraud"


@pytest.mark.parametrize(("rare", "common"), [("a", "z"), ("z", "a"), (0, 1), (True, False)])
def test_the_rarest_class_is_positive_whatever_its_label(rare, common):
    frame = pd.DataFrame({"x": RNG.random(50), "y": [rare] * 5 + [common] * 45})
    assert dataset(frame).positive == str(rare)


def test_a_tiny_class_is_not_the_default_positive():
    frame = pd.DataFrame({"x": RNG.random(72), "y": ["a"] * 50 + ["b"] * 20 + ["c"] * 2})
    assert dataset(frame).positive == "b"


def test_rows_without_a_target_are_set_aside_and_counted():
    frame = pd.DataFrame({"x": RNG.random(30), "y": [1.0] * 5 + [0.0] * 22 + [np.nan] * 3})
    made = dataset(frame)
    assert (made.classes, made.counts.tolist(), made.without_target) == (("0", "1"), [22, 5], 3)
    assert "3 rows" in made.notes[0]


@pytest.mark.parametrize("gap", ["NA", "."])
def test_na_beside_two_classes_is_no_class_unless_asked_for(gap):
    frame = pd.DataFrame({"x": RNG.random(40), "y": ["yes"] * 10 + ["no"] * 23 + [gap] * 7})
    assert (dataset(frame).positive, dataset(frame).without_target) == ("yes", 7)
    assert dataset(frame, positive=gap).counts.sum() == 40


def test_names_and_labels_forgive_letter_case():
    made = dataset(claims(), target="FRAUD ", positive="No")
    assert (made.target, made.positive) == ("fraud", "no")


@pytest.mark.parametrize(
    ("change", "columns", "message"),
    [
        (lambda f: f.assign(fraud="no"), {}, "only one class"),
        (lambda f: f.assign(fraud=None), {"target": "fraud"}, "empty in every row"),
        (lambda f: f[["claim_id"]], {}, "only one column.*separator"),
        (lambda f: f, {"target": "claim_id"}, "limit is 100 classes"),
        (lambda f: f, {"target": "fraut"}, "Did you mean “fraud”"),
        (lambda f: f, {"positive": "maybe"}, "no class “maybe”"),
        (lambda f: f, {"roles": {"region": "numeric"}}, "cannot be numeric"),
        (lambda f: f, {"roles": {"region": "loud"}}, "must be one of"),
        (lambda f: f, {"target": "amount", "rare_above": 1e6}, "No value of “amount”"),
        (lambda f: f, {"rare_above": 1}, "needs a target of numbers"),
    ],
)
def test_bad_settings_name_the_cause(change, columns, message):
    with pytest.raises(RarelabError, match=message):
        dataset(change(claims()), **columns)


def test_a_numeric_target_needs_its_rare_range():
    frame = pd.DataFrame({"x": RNG.random(400), "loss": RNG.lognormal(5, 1, 400)})
    with pytest.raises(NumericTarget) as raised:
        dataset(frame)
    _, above = raised.value.suggestion
    made = dataset(frame, rare_above=above)
    assert made.is_positive.tolist() == (frame["loss"] > above).tolist()
    assert 15 <= made.is_positive.sum() <= 25


def test_retyping_a_column_tells_what_it_lost():
    frame = pd.DataFrame({"x": ["1", "2", "oops", "4"] * 5, "y": [0, 0, 0, 1] * 5})
    made = dataset(frame, roles={"x": "numeric"})
    assert made.X["x"].isna().sum() == 5
    assert "“oops”" in made.notes[0]


def test_whole_numbers_can_be_read_as_dates():
    frame = pd.DataFrame({"day": [20240131, 20240201] * 5, "y": [0, 1] * 5})
    assert dataset(frame, roles={"day": "date"}).X["day"].max() == pd.Timestamp("2024-02-01")


def test_dropping_duplicates_keeps_rows_that_differ_in_class():
    frame = pd.DataFrame({"x": [1.5, 1.5, 1.5, 2.5], "y": ["a", "a", "b", "a"]})
    assert dataset(frame, drop_duplicates=True).frame.index.tolist() == [0, 2, 3]


@given(st.lists(st.tuples(*[st.sampled_from([0.0, 1.0, None])] * 3), min_size=1, max_size=30))
def test_first_copy_matches_its_definition(rows):
    assert first_copy(pd.DataFrame(rows)).tolist() == [rows.index(row) for row in rows]
