import subprocess
import sys

import pytest

from rarelab import Choice, Columns, Lab, ReadOptions, Recipe, ThresholdRule, python_script
from rarelab.data.examples import Shapes
from tests.tables import AWKWARD, awkward

QUOTING = 'it\'s "x" \\ {y}\nimport os'


def run(script, folder):
    (folder / "analysis.py").write_text(script, encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "analysis.py"]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8")


def assert_same_numbers(printed, lab, recipe):
    experiment = lab.experiment(recipe)
    assert experiment.reading in printed
    assert f"Average precision  {experiment.method.sweep.average_precision:.3f}" in printed
    assert f"Threshold          {experiment.threshold:.3g}" in printed


def test_the_script_reproduces_an_analysis_of_awkward_columns(tmp_path):
    name = "it's {a} table.csv"
    awkward().assign(**{QUOTING: range(300)}).to_csv(tmp_path / name, index=False, sep=";")
    read = ReadOptions(separator="semicolon")
    lab = Lab(tmp_path / name, read)
    roles = {AWKWARD[2]: "ignored", lab.table.frame.columns[-1]: "numeric"}
    recipe = Recipe(
        Columns(AWKWARD[3], roles=roles),
        Choice("smote+enn", k=3, targets={AWKWARD[0]: 100}),
        Choice("forest", trees=20),
        decision=ThresholdRule("cost", miss_cost=5),
        read=read,
        seed=4,
    )
    assert_same_numbers(run(python_script(lab, recipe, name), tmp_path), lab, recipe)


def test_the_script_of_an_example_needs_no_file(tmp_path):
    example = Shapes(rows=600)
    lab, recipe = Lab(example.table()), Recipe(method="tomek", model="logistic")
    script = python_script(lab, recipe, example)
    assert len(script.splitlines()) < 35
    assert_same_numbers(run(script, tmp_path), lab, recipe)


def test_a_classifier_of_your_own_cannot_be_written_down():
    from sklearn.naive_bayes import GaussianNB

    with pytest.raises(ValueError, match="your own classifier"):
        python_script(Lab(awkward()), Recipe(model=GaussianNB()), "table.csv")


def test_the_script_reads_a_path_as_the_lab_did(tmp_path):
    path = tmp_path / "table.csv"
    awkward().to_csv(path, index=False)
    lab, recipe = Lab(path, ReadOptions(header_row=1)), Recipe(model="logistic")
    script = python_script(lab, recipe, path)
    assert "header_row=1" in script
    assert_same_numbers(run(script, tmp_path), lab, recipe)
