import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from rarelab.errors import RarelabError
from rarelab.neighbors import Distance, Space


def space_of(numbers, codes=None, classes=None, **options):
    numbers = np.asarray(numbers)
    codes = np.empty((len(numbers), 0), dtype=int) if codes is None else np.asarray(codes)
    classes = np.zeros(len(numbers), dtype=int) if classes is None else classes
    return Space(Distance(numbers, codes, **options), classes)


def all_pairs(space, rows=None):
    everyone = np.arange(len(space.distance))
    rows = everyone if rows is None else rows
    return space.distance.between(rows, np.tile(everyone, (len(rows), 1)))


def assert_exact(space, rows, k, among, sign=1):
    """The search must give what sorting every distance, and then the tie order, gives."""
    found = (space.nearest if sign > 0 else space.farthest)(rows, k, among)
    distances = all_pairs(space, rows)[:, among]
    apart = space.ranks[among] - space.ranks[rows, None]
    order = np.lexsort((apart, np.abs(apart), sign * distances, apart == 0))
    order = order[:, : min(k, len(among) - np.isin(rows, among).any())]
    np.testing.assert_array_equal(found.positions, among[order])
    np.testing.assert_array_equal(found.distances, np.take_along_axis(distances, order, axis=1))


def make_table(rng, rows, numeric, categorical, kind):
    numbers = rng.normal(size=(rows, numeric))
    codes = rng.integers(0, rng.integers(1, 7, categorical), (rows, categorical))
    if kind == "grid":
        numbers = np.round(numbers)
    elif kind == "copies":
        source = np.where(rng.random(rows) < 0.4, 0, rng.integers(0, rows, rows))
        numbers, codes = numbers[source], codes[source]
    elif kind == "outlier":
        numbers[0] *= 1e9
    elif kind == "islands":
        numbers = numbers * 1e-4 + 1e5 * rng.integers(0, 3, (rows, 1))
    elif kind == "gaps":
        numbers[rng.random(numbers.shape) < 0.3 * rng.random(numeric)] = np.nan
        codes[rng.random(codes.shape) < 0.3 * rng.random(categorical)] = -1
        numbers[:2], codes[:2] = np.nan, -1
    elif kind in ("huge", "tiny"):
        numbers *= 1e60 if kind == "huge" else 1e-30
    return numbers, codes


KINDS = ["plain", "grid", "copies", "outlier", "islands", "gaps", "huge", "tiny"]


def test_gower_of_the_worked_example():
    space = space_of([[0.1], [0.2], [0.0], [1.0]], [[0], [1], [0], [0]])
    assert all_pairs(space)[0, 1] == pytest.approx(0.55)


def test_gower_averages_over_the_columns_that_both_rows_have():
    numbers = [[0, np.nan, 7], [4, 1, 7], [np.nan, 3, np.nan], [1, 2, 7]]
    distances = all_pairs(space_of(numbers, [[0], [1], [-1], [0]]))
    assert distances[0, 1] == pytest.approx((1 + 0 + 1) / 3)
    assert distances[1, 3] == pytest.approx((0.75 + 0.5 + 0 + 1) / 4)
    assert distances[2, 3] == pytest.approx(0.5)
    assert distances[0, 2] == 1


def test_euclidean_is_standardised_unless_asked_otherwise():
    X = np.random.default_rng(0).normal(size=(40, 3)) * [1, 1e3, 1e-3] + 1e3
    constant = np.column_stack([X, np.full(40, 0.1)])
    np.testing.assert_allclose(all_pairs(space_of(constant)), cdist(X, X, "seuclidean", V=X.var(0)))
    np.testing.assert_allclose(all_pairs(space_of(X, scale=False)), cdist(X, X))


def test_euclidean_is_refused_where_it_is_undefined():
    with pytest.raises(RarelabError, match="missing values"):
        space_of([[1.0], [np.nan]], metric="euclidean")
    with pytest.raises(RarelabError, match="categorical"):
        space_of([[1.0], [2.0]], [[0], [1]], metric="euclidean")


@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(2, 150),
    shape=st.sampled_from([(1, 0), (3, 0), (12, 0), (0, 1), (0, 4), (2, 3)]),
    kind=st.sampled_from(KINDS),
    k=st.integers(1, 25),
    sign=st.sampled_from([1, -1]),
)
def test_any_small_search_is_exact(seed, rows, shape, kind, k, sign):
    rng = np.random.default_rng(seed)
    space = space_of(*make_table(rng, rows, *shape, kind))
    among = rng.permutation(rows)[: rng.integers(1, rows + 1)]
    assert_exact(space, rng.integers(0, rows, rows), k, among, sign)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("numeric", "categorical", "options"),
    [(2, 0, {}), (2, 0, {"metric": "gower"}), (14, 0, {"scale": False}), (3, 5, {}), (0, 6, {})],
)
def test_each_way_of_searching_is_exact(numeric, categorical, options, kind):
    rng = np.random.default_rng(1)
    space = space_of(*make_table(rng, 900, numeric, categorical, kind), **options)
    assert_exact(space, np.arange(450), 4, np.arange(900))
    assert_exact(space, np.arange(60), 3, np.arange(60, 900), sign=-1)


@pytest.mark.parametrize(("categorical", "k"), [(0, 3), (0, 20), (2, 3), (2, 20)])
def test_a_search_across_several_tiles_is_exact(categorical, k):
    space = space_of(*make_table(np.random.default_rng(2), 8200, 9, categorical, "plain"))
    assert_exact(space, np.arange(40), k, np.arange(8200))


def test_a_search_among_tight_groups_in_many_columns_is_exact(monkeypatch):
    monkeypatch.setattr("rarelab.neighbors.space.MANY_ROWS", 100)
    rng = np.random.default_rng(5)
    numbers = rng.normal(size=(700, 16))
    numbers[200:] = numbers[rng.integers(0, 80, 500)] + rng.normal(0, 0.08, (500, 16))
    assert_exact(space_of(numbers), np.arange(700), 3, np.arange(700))


def test_a_row_is_left_out_by_position_and_not_by_distance():
    found = space_of([[1.0], [5.0], [1.0]]).nearest(np.array([0, 2]), 1)
    assert found.positions.tolist() == [[2], [0]]
    assert not found.distances.any()


def test_copies_of_a_point_each_see_a_fair_sample_of_it():
    classes = (np.arange(2000) < 200).astype(int)
    found = space_of(np.zeros((2000, 2)), classes=classes).nearest(np.arange(2000), 5)
    assert classes[found.positions].mean() == pytest.approx(0.1, abs=0.02)


@pytest.mark.parametrize("categorical", [0, 3])
def test_neighbours_do_not_depend_on_row_order_or_threads(categorical):
    rng = np.random.default_rng(3)
    numbers, codes = make_table(rng, 1500, 7, categorical, "grid")
    classes = rng.integers(0, 2, 1500)

    def summary(order, threads):
        table = np.column_stack([numbers, codes, classes])[order]
        with threadpool_limits(threads):
            space = space_of(numbers[order], codes[order], classes[order])
            found = space.nearest(np.arange(1500), 3).positions
        return sorted(np.hstack([table, table[found].reshape(1500, -1)]).tolist())

    assert summary(np.arange(1500), 1) == summary(np.argsort(-classes, kind="stable"), 2)


def test_memory_stays_linear_when_every_row_has_its_own_category():
    rows = 6000
    space = space_of(np.random.default_rng(4).random((rows, 1)), np.arange(rows)[:, None])
    tracemalloc.start()
    space.nearest(np.arange(rows), 3)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows * rows / 3
