import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification


@pytest.fixture
def mixed():
    """A table with every kind of column, in which the amount and the shop tell the class."""
    rng, rows = np.random.default_rng(0), 400
    rare = rng.permutation(rows) < 50
    X = pd.DataFrame(
        {
            "amount": pd.Series(rng.normal(3 * rare, 1)).mask(rng.random(rows) < 0.1),
            "shop": np.where(rare, rng.choice(["a", "c"], rows), rng.choice(list("abbd"), rows)),
            "visits": pd.Series(rng.poisson(3, rows), dtype="Int64").mask(rng.random(rows) < 0.1),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(0, 400, rows), "D"),
            "wait": pd.to_timedelta(rng.integers(0, 5000, rows), "s"),
            "member": rng.random(rows) < 0.5,
            "note": pd.Series(rng.choice(np.array([1, "x", None], dtype=object), rows)),
            "blank": np.nan,
        }
    ).set_axis(rng.permutation(rows) + 1000)
    return X, pd.Series(np.where(rare, "fraud", "genuine"), index=X.index)


@pytest.fixture
def numeric():
    return make_classification(400, 5, n_redundant=0, weights=[0.85], flip_y=0.05, random_state=0)
