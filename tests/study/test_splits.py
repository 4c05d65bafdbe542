import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rarelab import Columns, Lab, RarelabError, Recipe, SplitPlan, resampled_table
from tests.tables import claims

seeds = st.integers(0, 1000)


def all_splits(lab, recipe):
    holdout = lab.split(recipe)
    return [holdout, *lab.splitter(recipe).folds(holdout.train, 3, recipe.seed)]


def shared(values, split):
    return set(values.iloc[split.train]) & set(values.iloc[split.test])


@given(seeds, st.sampled_from([0.1, 0.2, 0.25, 0.5]))
def test_each_class_is_split_in_the_test_share(seed, share):
    lab, recipe = Lab(claims()), Recipe(split=SplitPlan(share), seed=seed)
    split, dataset = lab.split(recipe), lab.dataset(recipe)
    assert sorted([*split.train, *split.test]) == list(range(600))
    assert np.bincount(dataset.codes[split.test]).tolist() == [540 * share, 60 * share]


@given(seeds)
def test_folds_test_every_row_once(seed):
    lab = Lab(claims())
    folds = lab.splitter(Recipe()).folds(np.arange(600), 5, seed)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(600))
    assert [lab.dataset(Recipe()).is_positive[fold.test].sum() for fold in folds] == [12] * 5


@given(seeds)
def test_no_group_is_on_both_sides(seed):
    frame = claims()
    recipe = Recipe(split=SplitPlan(group="customer_id"), seed=seed)
    for split in all_splits(Lab(frame), recipe):
        assert not shared(frame["customer_id"], split)
        assert 0.1 < len(split.test) / (len(split.train) + len(split.test)) < 0.45


def test_the_group_column_is_no_input():
    assert "region" not in Lab(claims()).dataset(Recipe(split=SplitPlan(group="Region"))).X


@pytest.mark.parametrize("group", [None, "customer_id"])
def test_by_time_every_test_row_is_later(group):
    frame = claims(3000, 400).sample(frac=1, random_state=0).reset_index(drop=True)
    frame["filed"] = frame["filed"].dt.to_period("M").dt.start_time.mask(frame.index < 7)
    lab, recipe = Lab(frame), Recipe(split=SplitPlan(time="filed", group=group))
    for split in all_splits(lab, recipe):
        assert frame["filed"].iloc[split.train].max() < frame["filed"].iloc[split.test].min()
        assert min(split.train) >= 7
        assert not (group and shared(frame[group], split))
    assert "Set aside" in lab.split_notes(recipe)[-1]


@given(seeds, st.sampled_from([None, "customer_id"]))
def test_copies_stay_on_one_side(seed, group):
    frame = claims(300, 40)
    twins = frame[:60].assign(claim_id=lambda f: f["claim_id"] + "b", customer_id=range(60))
    frame = pd.concat([frame, twins], ignore_index=True)
    lab, recipe = Lab(frame), Recipe(split=SplitPlan(group=group), seed=seed)
    assert not any(shared(frame["filed"], split) for split in all_splits(lab, recipe))
    assert "Exact copies (60 rows)" in lab.split_notes(recipe)[0]


def test_repeats_among_few_possible_rows_are_natural():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(0, 3, (1000, 4))).assign(y=np.arange(1000) < 100)
    lab = Lab(frame)
    assert len(lab.split(Recipe()).test) == 200
    assert "few different rows" in lab.split_notes(Recipe())[0]


def test_a_point_that_outnumbers_the_rare_class_is_split_but_other_copies_are_not():
    values = np.random.default_rng(0).random((1000, 5))
    values[600:], values[100:150] = 0, values[150:200]
    frame = pd.DataFrame(values).assign(y=np.arange(1000) < 50)
    lab = Lab(frame)
    assert shared(frame[0], lab.split(Recipe())) == {0}
    assert "outnumbers the rare class" in lab.split_notes(Recipe())[0]


def test_folds_shrink_to_the_rare_rows():
    lab = Lab(claims(rare=3))
    assert len(lab.splitter(Recipe()).folds(np.arange(600), 5, 0)) == 3


@pytest.mark.parametrize(
    ("frame", "plan", "message"),
    [
        (claims(rare=1), SplitPlan(), "That class has 1 row"),
        (claims().assign(fraud=np.arange(600) < 30), SplitPlan(time="filed"), "test rows hold no"),
        (claims(), SplitPlan(time="region"), "must hold dates or numbers"),
        (claims(), SplitPlan(group="fraud"), "target cannot"),
    ],
)
def test_an_impossible_split_names_the_cause(frame, plan, message):
    with pytest.raises(RarelabError, match=message):
        Lab(frame).split(Recipe(split=plan))


def test_rows_that_an_earlier_resampling_made_are_on_neither_side():
    recipe = Recipe(method="smote")
    sample = resampled_table(Lab(claims()).change(recipe, whole_table=True))
    lab = Lab(sample)
    real = np.flatnonzero(sample["rarelab_origin"] == "original")
    recipe = Recipe(Columns("fraud", "yes"))
    folds = lab.splitter(recipe).folds(np.arange(len(sample)), 3, 0)
    for split in (lab.split(recipe), *folds):
        assert sorted([*split.train, *split.test]) == real.tolist()
    assert "leaves out its 480 synthetic" in lab.dataset(recipe).notes[0]
