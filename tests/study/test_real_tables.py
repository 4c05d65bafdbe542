"""The public tables, as their publishers saved them."""

import numpy as np
import pytest

from rarelab import METHODS, Lab, Recipe, Role, findings

TABLES = {
    "mammography.csv": ("column_7", [10923, 260], []),
    "pima-indians-diabetes.csv": ("column_9", [500, 268], []),
    "oil-spill.csv": ("column_50", [896, 41], []),
    "adult-train.csv": ("column_15", [24720, 7841], []),
    "bank-additional.csv": ("y", [3668, 451], []),
    "bank-additional-blanks.csv": ("y", [3667, 451], []),
    "Telco-Customer-Churn.csv": ("Churn", [5174, 1869], ["customerID"]),
    "healthcare-dataset-stroke-data.csv": ("stroke", [4861, 249], ["id"]),
    "ai4i2020.csv": ("Machine failure", [9661, 339], ["UDI", "Product ID"]),
    "default of credit card clients.csv": ("default payment next month", [23364, 6636], ["ID"]),
    "risk_factors_cervical_cancer.csv": ("Biopsy", [803, 55], []),
    "yeast4.dat": ("Class", [1433, 51], []),
    "car-good.dat": ("Class", [1659, 69], []),
    "hypothyroid.arff": ("Class", [3481, 194, 95, 2], []),
    "E Commerce Dataset.xlsx": ("Churn", [4682, 948], ["CustomerID"]),
    "winequality-white.csv": ("quality", [2198, 1457, 880, 175, 163, 20, 5], []),
    "ecoli.data.txt": ("column_9", [143, 77, 52, 35, 20, 5, 2, 2], ["column_1"]),
}
LEAKS = {"ai4i2020.csv": ["TWF", "HDF", "PWF", "OSF"]}


@pytest.mark.parametrize("name", TABLES)
def test_a_table_needs_no_option(shared_data, name):
    lab = Lab(shared_data / name)
    dataset = lab.dataset(Recipe())
    identifiers = [column for column, role in dataset.roles.items() if role is Role.IDENTIFIER]
    assert (dataset.target, sorted(dataset.counts, reverse=True), identifiers) == TABLES[name]
    leaks = [finding.column for finding in findings(lab, Recipe()) if finding.kind == "leak"]
    assert leaks == LEAKS.get(name, [])


@pytest.mark.parametrize(
    "name", ["mammography.csv", "healthcare-dataset-stroke-data.csv", "ecoli.data.txt"]
)
def test_every_method_leads_to_scores(shared_data, name):
    lab = Lab(shared_data / name)
    for method in METHODS:
        scored = lab.scored(Recipe(method=method, model="logistic"))
        assert np.allclose(scored.class_scores.sum(axis=1), 1), method


def test_the_crowded_point_of_mammography_is_a_natural_repeat(shared_data):
    (note,) = Lab(shared_data / "mammography.csv").split_notes(Recipe())
    assert "3,329 rows share 1 point" in note
