import numpy as np
import pytest

from rarelab.data.dataset import Columns, make_dataset
from rarelab.data.reading import load_table
from rarelab.samplers import ENN, METHODS, AllKNN, Origin, Rows, TomekLinks

TARGETS = {
    "mammography.csv": None,
    "pima-indians-diabetes.csv": None,
    "oil-spill.csv": None,
    "adult-train.csv": None,
    "bank-additional.csv": "y",
    "bank-additional-blanks.csv": "y",
    "Telco-Customer-Churn.csv": "Churn",
    "healthcare-dataset-stroke-data.csv": "stroke",
    "ai4i2020.csv": "Machine failure",
    "default of credit card clients.csv": None,
    "risk_factors_cervical_cancer.csv": "Biopsy",
    "yeast4.dat": "Class",
    "car-good.dat": "Class",
    "hypothyroid.arff": "Class",
    "E Commerce Dataset.xlsx": "Churn",
    "winequality-white.csv": "quality",
    "ecoli.data.txt": None,
}


def dataset(folder, name):
    return make_dataset(load_table(folder / name), Columns(target=TARGETS[name]))


@pytest.mark.parametrize("name", TARGETS)
def test_every_method_runs_on_every_table(shared_data, name):
    data = dataset(shared_data, name)
    # Some hundreds of rows hold each table's kinds of value, and keep this quick.
    part = data.y.sample(frac=1, random_state=0).groupby(data.y).head(250).index
    X, y = data.X.loc[part], data.y.loc[part]
    thinned = (y != data.positive) | (y.groupby(y).cumcount() < 50)
    rows = Rows(X[thinned], y[thinned])
    for method in METHODS.values():
        result = method.build({"trees": 30} if "trees" in method.params else {}, 0).resample(rows)
        assert result.X.dtypes.equals(X.dtypes)
        assert set(result.y) == set(y)
        assert np.count_nonzero(result.origin == Origin.ORIGINAL) + len(result.removed) == len(rows)


@pytest.mark.parametrize("sampler", [ENN(), ENN(vote="all"), TomekLinks(), AllKNN()], ids=repr)
def test_rare_rows_first_do_not_wipe_out_the_shared_point_of_mammography(shared_data, sampler):
    data = dataset(shared_data, "mammography.csv")
    order = np.argsort(~data.is_positive, kind="stable")
    X, y = sampler.fit_resample(data.X.iloc[order], data.y.iloc[order])
    assert X[y != data.positive].value_counts().max() > 3280
    assert len(y) == len(sampler.fit_resample(data.X, data.y)[1])
