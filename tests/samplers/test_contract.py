"""What holds for every method."""

import pickle

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from pandas.testing import assert_frame_equal, assert_series_equal
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from rarelab.errors import RarelabError
from rarelab.samplers import Origin, Rows

pytestmark = pytest.mark.filterwarnings("error")


def test_every_kind_of_column_comes_back_as_it_went_in(run, mixed):
    X, y = mixed
    before = X.copy(deep=True)
    result = run(X, y)
    assert_frame_equal(X, before)
    assert_series_equal(result.X.dtypes, X.dtypes)
    assert_series_equal(result.y, y.iloc[result.source].reset_index(drop=True))
    real = result.origin != Origin.SYNTHETIC
    expected = X.iloc[result.source].reset_index(drop=True)
    assert_frame_equal(result.X[real], expected[real], check_exact=True)
    for name in ("dose", "town", "size", "doors", "constant"):
        assert result.X[name].dropna().isin(X[name]).all()
    assert result.X[["empty", "never"]].isna().all(axis=None)
    for name in ("amount", "pixel", "visits", "serial", "day", "moment", "birthday", "wait"):
        assert result.X[name].dropna().between(X[name].min(), X[name].max()).all()
    assert {type(cell) for cell in result.X["boxed"].dropna()} == {int}


def test_every_row_is_accounted_for(run, mixed):
    X, y = mixed
    result = pickle.loads(pickle.dumps(run(X, y)))
    kept = np.count_nonzero(result.origin == Origin.ORIGINAL)
    assert not result.origin[:kept].any()
    assert result.source[:kept].tolist() == sorted(set(range(len(X))) - set(result.removed))
    assert ((result.partner < 0) == np.isnan(result.gap)).all()
    assert (result.partner[result.origin != Origin.SYNTHETIC] == -1).all()
    for position in np.flatnonzero(result.partner >= 0)[::7]:
        assert result.partner[position] in result.neighbours_of(position)
    for position in result.removed[::7]:
        removal = result.why_removed(position)
        assert removal.reason.endswith(".")
        assert set(removal.neighbours) <= set(range(len(X)))
    if kept:
        assert not len(result.neighbours_of(0))
        with pytest.raises(RarelabError, match="not removed"):
            result.why_removed(result.source[0])


def test_a_seed_gives_one_result_whatever_the_container_or_shared_work(sampler, blobs):
    X, y = blobs(60, 15)
    rows = Rows(X, y)
    first, again = sampler.resample(rows), clone(sampler).resample(rows)
    frame, labels = sampler.fit_resample(pd.DataFrame(X), pd.Series(y))
    lists, listed_labels = sampler.fit_resample(X.tolist(), y.tolist())
    assert (type(first.X), type(frame), type(lists)) == (np.ndarray, pd.DataFrame, list)
    assert (type(first.y), type(labels), type(listed_labels)) == (np.ndarray, pd.Series, list)
    for other in (again.X, frame, lists, sampler.result_.X):
        np.testing.assert_array_equal(other, first.X)
    assert not np.shares_memory(first.X, X)


@pytest.mark.parametrize("kind", ["uint8", "float32", "bool", "str", "object"])
def test_an_array_keeps_its_type(run, kind):
    rng = np.random.default_rng(0)
    numbers = rng.integers(100, 120, (70, 3))
    X = numbers % 2 == 0 if kind == "bool" else numbers.astype(kind)
    result = run(X, np.array(["a"] * 55 + ["b"] * 15))
    assert result.X.dtype == X.dtype
    assert result.y.dtype == np.dtype("U1")
    assert set(result.X.ravel()) <= set(X.ravel())


def test_it_is_a_step_of_an_imbalanced_learn_pipeline(sampler, blobs):
    X, y = blobs(80, 20, apart=3)
    pipeline = pickle.loads(pickle.dumps(make_pipeline(sampler, LogisticRegression()).fit(X, y)))
    assert pipeline.score(X, y) > 0.9


def test_weights_travel_with_their_rows(method, sampler, blobs):
    X, y = blobs(60, 15)
    weights = 1 + np.arange(75.0)
    _, _, new = sampler.fit_resample(X, y, sample_weight=weights)
    result = sampler.result_
    if method.name == "class-weight":
        weights = weights * np.where(y, 75 / 30, 75 / 120)
    real = result.origin != Origin.SYNTHETIC
    np.testing.assert_allclose(new[real], weights[result.source[real]])
    assert ((weights.min() <= new) & (new <= weights.max())).all()


def test_tiny_classes_pass_through_and_set_no_size(method, run, blobs):
    X, y = blobs(70, 20, 2, 1)
    result = run(X, y)
    np.testing.assert_array_equal(result.X[result.y >= 2], X[y >= 2])
    assert np.bincount(result.y)[:2].min() > 5
    if method.name not in ("none", "class-weight"):
        assert any("“2” and “3” have under 6 rows" in note for note in result.notes)


@pytest.mark.parametrize("sizes", [(40, 5), (3, 2), (20, 20)])
def test_few_rows_empty_no_class(run, blobs, sizes):
    assert set(run(*blobs(*sizes)).y) == {0, 1}


@pytest.mark.parametrize(
    "X",
    [
        np.zeros((60, 2)),
        np.full((60, 2), np.nan),
        pd.DataFrame({"id": [f"row {n}" for n in range(60)]}),
        pd.DataFrame(np.arange(120).reshape(60, 2) * 1e100, columns=["same", "same"]),
    ],
    ids=["constant", "missing", "one level per row", "vast"],
)
def test_degenerate_tables_work(run, X):
    result = run(X, np.arange(60) < 12)
    assert set(result.y) == {False, True}
    assert result.X.shape == (len(result.y), X.shape[1])


def test_bad_input_is_refused_by_its_cause(sampler, blobs):
    X, y = blobs(30, 10)
    infinite = np.where(X > 1, np.inf, X)
    for bad_X, bad_y, cause in [
        (sparse.csr_array(X), y, "sparse"),
        (infinite, y, "infinite"),
        (pd.DataFrame(-infinite).add_prefix("c").astype(object), y, "“c0” has infinite"),
        (X, np.ones(40), "one class"),
        (X, y[1:], "differ in length"),
        (X, np.where(y, np.nan, 0), "10 missing labels"),
        (X, X[:, 0], "continuous"),
        (X, X, "one column of labels"),
        (X[:, 0], y, "rows and columns"),
        (X[:0], y[:0], "no rows"),
        (X[:, :0], y, "no columns"),
        ([[1, 2], [3]], [0, 1], "different lengths"),
    ]:
        with pytest.raises(RarelabError, match=cause):
            sampler.fit_resample(bad_X, bad_y)
    for weights in (-np.ones(40), np.ones(39), ["heavy"] * 40):
        with pytest.raises(RarelabError, match="weight"):
            sampler.fit_resample(X, y, sample_weight=weights)
