import json
import subprocess
import sys

import pytest

from rarelab.cli import main
from rarelab.study.comparison.plan import USUAL_METHODS

QUICK = ("--target", "fraud", "--model", "logistic", "--folds", 3, "--repeats", 1, "--workers", 1)


def test_json_has_each_method_with_its_verdict(run, table):
    result = run("compare", table, *QUICK, "--json")
    assert [row["method"] for row in result["methods"]] == ["none", *USUAL_METHODS]
    baseline, *others = result["methods"]
    assert baseline["verdict"] == "baseline"
    assert 0.7 < baseline["roc_auc"] < 1
    for row in others:
        assert row["verdict"] in ("better", "worse", "unclear")
        gain = row["average_precision"] - baseline["average_precision"]
        assert row["difference_low"] <= row["difference"] == pytest.approx(gain)
    assert result["references"][0]["column"] == "amount"
    assert result["recommended"]["method"] == "none"


def test_the_table_ends_in_a_recommendation(run, table):
    printed = run("compare", table, *QUICK, "--methods", "smote", "--metric", "Balanced-Accuracy")
    assert "Balanced accuracy" in printed
    assert "Flagging as many rows without resampling" in printed
    assert "Use logistic regression without resampling" in printed.splitlines()[-1]


@pytest.mark.parametrize(
    ("words", "titles"),
    [
        ("--methods smote,tomek,none --k 3", ["SMOTE (k = 3)", "Tomek links"]),
        ("--method smote --distance gower", ["SMOTE (metric = gower)"]),
        ("--sweep k", [f"SMOTE (k = {k})" for k in (5, 10, 15, 20)]),
        (
            "--method adasyn --k 3 --sweep ratio=2,4",
            ["ADASYN (k = 3, ratio = 2)", "ADASYN (k = 3, ratio = 4)"],
        ),
    ],
)
def test_parameters_go_to_the_methods_that_take_them(run, table, words, titles):
    result = run("compare", table, *QUICK, *words.split(), "--json")
    assert [row["title"] for row in result["methods"][1:]] == titles


def test_several_models_and_the_users_costs(run, table):
    words = "--methods none --models boosting --trees 3 --metric cost --miss-cost 4 --no-references"
    result = run("compare", table, *QUICK, *words.split(), "--json")
    assert [(row["model"], row["settings"]) for row in result["methods"]] == [
        ("logistic", {}),
        ("boosting", {"trees": 3}),
    ]
    assert "A miss costs 4 and a false alarm 1." in result["notes"]
    assert result["references"] == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--methods smoke", "Did you mean smote"),
        ("--methods ,", "at least one name"),
        ("--methods tomek --k 3", "takes --k"),
        ("--methods smote --ratio 2 --perc-over 100", "perc_over"),
        ("--metric accuracy", "metric must be one of"),
        ("--folds many", "folds must be a whole number"),
        ("--workers 0", "workers must be"),
        ("--sweep trees", "--sweep takes k, ratio, perc_over"),
        ("--sweep k=3,x", "k must be"),
        ("--metric cost --miss-cost 0 --false-alarm-cost 0", "a cost above 0"),
    ],
)
def test_bad_options_get_one_message(refuse, table, words, message):
    assert message in refuse("compare", table, *QUICK, *words.split())


def test_progress_shows_on_a_terminal_only(table, capsys, monkeypatch):
    words = ["compare", str(table), *map(str, QUICK), "--methods", "smote", "--json"]
    main(words)
    quiet = capsys.readouterr()
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(words)
    shown = capsys.readouterr()
    assert (quiet.err, shown.out) == ("", quiet.out)
    assert "9 of 9 fits" in shown.err


def test_the_command_starts_workers_and_ends_cleanly(run, table):
    words = ["compare", str(table), *map(str, QUICK), "--methods", "smote", "--json"]
    command = [sys.executable, "-m", "rarelab.cli", *words, "--workers", "2"]
    finished = subprocess.run(command, capture_output=True, check=True, timeout=120)
    assert (json.loads(finished.stdout), finished.stderr) == (run(*words), b"")
