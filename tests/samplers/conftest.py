import numpy as np
import pandas as pd
import pytest

from rarelab.samplers import METHODS, Rows, method_named

CHAINS = ["smote+random-under", "enn+adasyn", "random-over+smote", "cluster-centroids+tomek"]


@pytest.fixture(params=[*METHODS, *CHAINS])
def method(request):
    """Each method of the registry in turn, and some chains."""
    return method_named(request.param)


@pytest.fixture
def sampler(method):
    return method.build({"voters": 30} if "voters" in method.params else {}, seed=0)


@pytest.fixture
def run(sampler):
    return lambda X, y, **options: sampler.resample(Rows(X, y, **options))


@pytest.fixture(scope="session")
def blobs():
    """Makes overlapping classes of the given sizes, in shuffled order and free of ties."""

    def make(*sizes, columns=3, apart=1.0, seed=0):
        rng = np.random.default_rng(seed)
        y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        return rng.normal(size=(len(y), columns)) + apart * y[:, None], y

    return make


@pytest.fixture
def mixed():
    """A table with every kind of column, some with gaps, under an index that is no position."""
    rng, rows = np.random.default_rng(0), 120
    days = pd.to_timedelta(rng.integers(0, 900, rows), "D")
    X = pd.DataFrame(
        {
            "amount": rng.normal(size=rows),
            "single": rng.normal(size=rows).astype("float32"),
            "age": rng.integers(18, 90, rows),
            "pixel": rng.integers(100, 120, rows).astype("uint8"),
            "visits": pd.array(rng.integers(0, 40, rows), dtype="Int32"),
            "share": pd.array(rng.random(rows), dtype="Float64"),
            "arrow": pd.array(rng.integers(0, 40, rows), dtype="int64[pyarrow]"),
            "serial": 2**62 + rng.integers(0, 50, rows),
            "dose": rng.choice([0, 2.5, 5], rows),
            "member": rng.random(rows) < 0.5,
            "agreed": pd.array(rng.random(rows) < 0.5, dtype="boolean"),
            "day": pd.Timestamp("2020-01-01") + days,
            "moment": pd.Timestamp("2020-01-01", tz="Europe/London").as_unit("ns") + days * 1.0001,
            "birthday": (pd.Timestamp("1980-01-01") + days).date,
            "wait": days,
            "town": rng.choice(["Ayr", "Bath", "Cork"], rows),
            "size": pd.Categorical(rng.choice(["s", "l"], rows), ["s", "m", "l"], ordered=True),
            "doors": pd.Series([2, 4, "more"] * (rows // 3), dtype=object),
            "boxed": pd.Series(rng.integers(0, 99, rows), dtype=object),
            "constant": 0.1,
            "empty": np.nan,
            "never": pd.NaT,
        }
    )
    for name in ("amount", "visits", "arrow", "agreed", "day", "town", "size", "doors", "boxed"):
        X.loc[rng.random(rows) < 0.1, name] = None
    y = pd.Series(pd.Categorical(rng.permutation(["no"] * 100 + ["fraud"] * 20)), name="label")
    X.index = y.index = rng.permutation(rows) // 2 + 1000
    return X, y
