import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from rarelab import Choice, Lab, Recipe, dump_recipe
from rarelab.cli import COMMANDS, main
from tests.tables import claims


def test_inspect_describes_the_table(run, table):
    result = run("inspect", table, "--json")
    assert (result["rows"], result["target"], result["positive"]) == (600, "fraud", "yes")
    assert result["class_counts"] == {"no": 540, "yes": 60}
    assert [column["role"] for column in result["columns"]] == [
        *("identifier", "identifier", "date", "numeric", "numeric", "categorical", "target")
    ]
    assert {finding["kind"] for finding in result["findings"]} == {
        "few_rare",
        "repeated_identifier",
    }
    assert "Fix: --group customer_id" in run("inspect", table)


def test_inspect_marks_a_range_of_a_numeric_target_and_says_so(run, refuse, table):
    result = run("inspect", table, "--target", "amount", "--json")
    assert result["positive"].startswith(("above", "below"))
    assert "--rare-" in result["notes"][0]
    assert "--rare-" in refuse("evaluate", table, "--target", "amount")


def test_resample_keeps_the_test_rows_apart(run, table, tmp_path):
    run("resample", table, "--method", "smote", "--perc-over", 300, "-o", tmp_path / "out.csv")
    train, test = pd.read_csv(tmp_path / "out.csv"), pd.read_csv(tmp_path / "out-test.csv")
    assert train["rarelab_origin"].value_counts().to_dict() == {"original": 480, "synthetic": 144}
    assert sorted([*train["claim_id"].dropna(), *test["claim_id"]]) == list(claims()["claim_id"])


def test_resample_can_take_the_whole_table(run, table, tmp_path):
    output = tmp_path / "all.parquet"
    run("resample", table, "--method", "random-under", "--ratio", 2, "--whole-table", "-o", output)
    assert pd.read_parquet(output)["fraud"].value_counts().to_dict() == {"no": 120, "yes": 60}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["all.parquet", "claims.csv"]


def test_resample_never_replaces_its_input(refuse, table, tmp_path):
    source = table.rename(tmp_path / "claims-test.csv")
    before = source.read_bytes()
    for output in (source, table):
        assert "replace the input" in refuse("resample", source, "--method", "smote", "-o", output)
    assert source.read_bytes() == before


def test_evaluate_gives_the_figures_of_the_library(run, table):
    options = ["--method", "smote", "--k", 3, "--model", "logistic", "--seed", 4]
    test = run("evaluate", table, *options, "--json")["test"]
    scored = Lab(table).scored(Recipe(method=Choice("smote", k=3), model="logistic", seed=4))
    assert test["roc_auc"] == pytest.approx(roc_auc_score(scored.is_positive, scored.scores))
    assert test["average_precision"] == pytest.approx(
        average_precision_score(scored.is_positive, scored.scores)
    )
    assert test["threshold"] == 0.5
    assert test["tp"] == np.sum((scored.scores >= 0.5) & scored.is_positive)
    assert 0 < test["brier"] < 0.1
    assert "Flagging as many rows" in run("evaluate", table, *options)


def test_an_undefined_figure_is_null(run, table):
    test = run("evaluate", table, "--model", "logistic", "--threshold", 1, "--json")["test"]
    assert (test["tp"], test["fp"], test["precision"]) == (0, 0, None)


def test_a_rule_chooses_the_threshold(run, table):
    options = ["--model", "logistic", "--threshold", "recall", "--min-recall", 0.9, "--json"]
    test = run("evaluate", table, *options)["test"]
    assert test["threshold"] < 0.2
    assert test["sensitivity"] > 0.7


def test_evaluate_reports_every_class(run, table):
    options = ["--target", "region", "--model", "logistic"]
    test = run("evaluate", table, *options, "--json")["test"]
    assert [row["class"] for row in test["classes"]] == ["east", "north", "south"]
    assert [row["found"] for row in test["classes"]] == np.diag(test["class_matrix"]).tolist()
    assert test["macro"]["recall"] == pytest.approx(np.mean([r["recall"] for r in test["classes"]]))
    assert "Macro mean" in run("evaluate", table, *options)


@pytest.mark.parametrize(
    "words", [["age", "region"], ["AGE,region"], ["age", "--ignore", "region"]]
)
def test_columns_are_ignored_however_they_are_listed(run, table, words):
    result = run("evaluate", table, "--ignore", *words, "--model", "logistic", "--json")
    assert result["inputs"] == ["filed", "amount"]


def test_a_recipe_gives_the_same_numbers_and_options_override_it(run, table, tmp_path):
    recipe = Recipe(method=Choice("random-over", ratio=3.0), model="logistic", seed=2)
    saved = tmp_path / "recipe.json"
    saved.write_bytes(dump_recipe(Lab(table), recipe))
    result = run("evaluate", table, "--recipe", saved, "--json")
    assert result["test"]["roc_auc"] == Lab(table).scored(recipe).sweep.roc_auc
    assert (
        run("evaluate", table, "--recipe", saved, "--ratio", 1, "--json")["resampled_rows"] == 864
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--target", "nope"], "no column “nope”"),
        (["--method", "smoat"], "Did you mean smote"),
        (["--model", "oracle"], "no model “oracle”"),
        (["--method", "smote", "--k", "many"], "k must be a whole number"),
        (["--method", "smote", "--ratio", 0.5], "ratio must be a number of 1 or more"),
        (["--method", "smote", "--ratio", 2, "--perc-over", 100], "only one"),
        (["--method", "tomek", "--k", 3], "has no parameter k"),
        (["--threshold", "best"], "--threshold takes"),
        (["--threshold", 2], "threshold must be"),
        (["--role", "age"], "COLUMN=ROLE"),
        (["--role", "fraud=numeric"], "is the target"),
        (["--ignore", "fraud"], "is the target"),
        (["--threshold", ""], "--threshold takes"),
        (["--method", ""], "--method is empty"),
        (["--recipe", "absent.json"], "absent.json"),
        (["--colour"], "unrecognized"),
    ],
)
def test_bad_options_get_one_message(refuse, table, words, message):
    assert message in refuse("evaluate", table, *words)


def test_a_missing_file_is_named(refuse, tmp_path):
    assert "gone.csv" in refuse("inspect", tmp_path / "gone.csv")
    assert "neither a file nor a command" in refuse("evalute", tmp_path / "gone.csv")


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_every_command_has_help(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([*command, "--help"])
    assert "FILE" in capsys.readouterr().out
