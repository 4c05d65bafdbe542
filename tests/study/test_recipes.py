import json
from pathlib import Path

import pytest

from rarelab import (
    Choice,
    Columns,
    Lab,
    RarelabError,
    ReadOptions,
    Recipe,
    SplitPlan,
    ThresholdRule,
    dump_recipe,
    load_recipe,
)
from rarelab.study.recipe_file import FORMAT
from rarelab.study.settings import settings_of, with_settings
from tests.tables import claims

RECIPE = Recipe(
    Columns("fraud", "yes", roles={"age": "ignored"}, drop_duplicates=True),
    Choice("smote+random-under", k=3, perc_over=200.0, then_ratio=2.0),
    Choice("forest", trees=20, engine="scikit-learn"),
    SplitPlan(0.3, group="customer_id"),
    ThresholdRule("cost", miss_cost=50.0),
    seed=7,
)


def test_a_saved_recipe_comes_back_whole():
    assert load_recipe(dump_recipe(Lab(claims()), RECIPE)).recipe == RECIPE


@pytest.mark.parametrize("number", range(1, FORMAT + 1))
def test_every_released_format_opens(number):
    saved = load_recipe((Path(__file__).parent / f"recipes/format-{number}.json").read_bytes())
    assert saved.recipe == RECIPE
    assert saved.columns == tuple(claims().columns)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": FORMAT + 1}, "newer Rarelab"),
        ({"format": "1"}, "not a Rarelab recipe"),
        ({"settings": {"colour": 1}}, "no setting “colour”"),
        ({"settings": {"method": "smote", "k": 0}}, "k must be"),
        ({"settings": {"target": ["a"]}}, "single value"),
        ({"roles": {"age": 3}}, "must be one of"),
    ],
)
def test_a_faulty_recipe_names_the_cause(change, message):
    content = json.loads(dump_recipe(Lab(claims()), RECIPE)) | change
    with pytest.raises(RarelabError, match=message):
        load_recipe(json.dumps(content).encode())


def test_a_recipe_for_other_columns_is_refused():
    saved = load_recipe(dump_recipe(Lab(claims()), RECIPE))
    saved.check_fits([*claims().columns[::-1], "rarelab_row"])
    with pytest.raises(RarelabError, match="lacks “amount”, and also has “total”"):
        saved.check_fits(list(claims().rename(columns={"amount": "total"}).columns))


def test_settings_rebuild_the_recipe():
    blank = Recipe(Columns(roles=RECIPE.columns.roles))
    assert with_settings(blank, settings_of(RECIPE)) == RECIPE


def test_one_way_of_sizing_replaces_the_other():
    recipe = with_settings(Recipe(method=Choice("smote", ratio=2.0, k=3)), {"perc_over": 300.0})
    assert recipe.method == Choice("smote", k=3, perc_over=300.0)


def test_a_parameter_of_another_method_is_refused():
    with pytest.raises(RarelabError, match="has no parameter perc_over"):
        with_settings(Recipe(), {"method": "tomek", "perc_over": 300.0})


def test_a_recipe_keeps_the_way_that_the_lab_read_its_file(tmp_path):
    claims().to_csv(tmp_path / "claims.csv", index=False)
    lab = Lab(tmp_path / "claims.csv", ReadOptions(header_row=1))
    assert load_recipe(dump_recipe(lab, Recipe())).recipe.read.header_row == 1
