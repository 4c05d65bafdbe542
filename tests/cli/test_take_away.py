import pickle

import pandas as pd
import pytest

from rarelab.study import forecast
from tests.tables import claims

OPTIONS = ("--method", "smote", "--k", 3, "--model", "logistic", "--threshold", "f1", "--seed", 2)


def test_an_exported_recipe_and_model_give_the_same_numbers(run, table, tmp_path):
    recipe, script, model = (tmp_path / f"out.{end}" for end in ("json", "py", "pkl"))
    run("export", table, *OPTIONS, "-o", recipe, "-o", script, "-o", model)
    direct = run("evaluate", table, *OPTIONS, "--json")["test"]
    assert run("evaluate", table, "--recipe", recipe, "--json")["test"] == direct
    assert pickle.loads(model.read_bytes()).threshold_ == direct["threshold"]
    assert "k=3" in script.read_text()


@pytest.mark.parametrize("name", ["out.json", "out.py"])
def test_targets_for_an_unknown_class_are_not_exported(refuse, table, tmp_path, name):
    words = "--method", "smote", "--targets", "maybe=90", "-o", tmp_path / name
    assert "no class “maybe”" in refuse("export", table, *words)
    assert not (tmp_path / name).exists()


def test_the_report_can_run_the_comparison(run, table, tmp_path):
    output = tmp_path / "report.html"
    verdict = run("report", table, *OPTIONS, "--compare", "-o", output).splitlines()[0]
    assert verdict in output.read_text(encoding="utf-8")


def test_new_rows_are_scored_in_their_own_order(run, refuse, table, tmp_path):
    new, output = tmp_path / "new.csv", tmp_path / "scored.parquet"
    rows = claims(30, 5, seed=1).drop(columns="fraud").iloc[::-1]
    rows.to_csv(new, index=False)
    assert "of 30 rows" in run("score", table, new, *OPTIONS, "-o", output)
    scored = pd.read_parquet(output)
    assert scored["claim_id"].tolist() == rows["claim_id"].tolist()
    assert scored["rarelab_probability"].between(0, 1).all()

    assert "would replace the input" in refuse("score", table, new, "-o", new)
    rows.drop(columns="age").to_csv(new, index=False)
    assert "“age”" in refuse("score", table, new, *OPTIONS, "-o", output)


@pytest.mark.parametrize("command", ["report", "export"])
def test_an_output_of_the_wrong_kind_is_refused(refuse, table, tmp_path, command):
    assert "must end in" in refuse(command, table, "-o", tmp_path / "out.pdf")


def test_work_that_memory_cannot_hold_is_refused_before_it_starts(refuse, tmp_path, monkeypatch):
    claims(25_000, 500).to_csv(tmp_path / "large.csv", index=False)
    monkeypatch.setattr(forecast, "free_memory", lambda: 1000)
    for command in ("evaluate", "compare"):
        assert "GB of memory" in refuse(command, tmp_path / "large.csv", "--model", "logistic")


def test_a_recipe_s_classes_give_way_to_another_target_or_range(run, table, tmp_path):
    recipe = tmp_path / "recipe.json"
    run("export", table, "--target", "age", "--rare-above", 60, "-o", recipe)

    def positive(*words):
        return run("inspect", table, "--recipe", recipe, *words, "--json")["positive"]

    assert positive("--target", "AGE") == "above 60"
    assert positive("--rare-above", 55) == "above 55"
    assert positive("--target", "fraud") == "yes"
    assert positive("--target", "fraud", "--positive", "no") == "no"


def test_an_exported_sample_is_not_passed_off_as_a_fair_test(run, table, tmp_path):
    sample, report = tmp_path / "sample.csv", tmp_path / "report.html"
    run("resample", table, "--method", "smote", "-o", sample)
    options = ("--target", "fraud", "--model", "logistic")
    assert "already resampled" in str(run("evaluate", sample, *options, "--json")["notes"])
    run("report", sample, *options, "-o", report)
    page = report.read_text(encoding="utf-8")
    assert page.index("already resampled") < page.index("In short")
    assert "before any resampling" not in page


@pytest.mark.parametrize(
    ("words", "message"),
    [(("-o", "."), "must end in"), (("--targets", "yes=90,yes=99", "-o", "x.csv"), "once")],
)
def test_resample_refuses_with_a_message(refuse, table, monkeypatch, words, message):
    monkeypatch.chdir(table.parent)
    assert message in refuse("resample", table, "--method", "smote", *words)
