from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import kstest
from sklearn.svm import SVC

from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.samplers import (
    ADASYN,
    ROSE,
    SMOTE,
    SVMSMOTE,
    BorderlineSMOTE,
    ClusterCentroids,
    KMeansSMOTE,
    Origin,
    Rows,
)


def made(sampler, X, y, **options):
    """The result, and which of its rows are synthetic."""
    result = sampler.set_params(random_state=0).resample(Rows(X, y, **options))
    return result, np.flatnonzero(result.origin == Origin.SYNTHETIC)


def nearest(X, k):
    return np.argsort(cdist(X, X, "seuclidean", V=X.var(axis=0)), axis=1)[:, 1 : k + 1]


def rival_share(X, y, k):
    return (y[nearest(X, k)] != y[:, None]).mean(axis=1)


@pytest.mark.parametrize(
    "sampler", [SMOTE(), ADASYN(), BorderlineSMOTE(), BorderlineSMOTE(version=2), KMeansSMOTE()]
)
def test_a_new_row_is_where_its_parents_and_gap_say(sampler, blobs):
    X, y = blobs(200, 40)
    weights = np.arange(240.0)
    result, new = made(sampler, X, y, weights=weights)
    source, partner, gap = result.source[new], result.partner[new], result.gap[new]
    np.testing.assert_allclose(result.X[new], X[source] + gap[:, None] * (X[partner] - X[source]))
    np.testing.assert_allclose(result.weights[new], source + gap * (partner - source))
    assert ((gap >= 0) & (gap <= np.where(y[partner] == 1, 1, 0.5))).all()
    assert (y[partner] == 0).any() == (getattr(sampler, "version", 1) == 2)


def test_partners_are_the_k_nearest_of_the_class_on_standardised_columns(blobs):
    X, y = blobs(300, 30)
    X *= [1, 1000, 0.001]
    result, new = made(SMOTE(k=4), X, y)
    rare = np.flatnonzero(y)
    order = np.argsort(cdist(X, X[rare], "seuclidean", V=X.var(axis=0)), axis=1)
    for position in new:
        expected = rare[order[result.source[position], 1:5]]
        np.testing.assert_array_equal(result.neighbours_of(position), expected)
    assert result.gap[new].mean() == pytest.approx(0.5, abs=0.06)


def test_box_draws_a_gap_for_each_column(blobs):
    X, y = blobs(300, 30)
    result, new = made(SMOTE(gap="box"), X, y)
    start = X[result.source[new]]
    gaps = (result.X[new] - start) / (X[result.partner[new]] - start)
    assert ((gaps >= 0) & (gaps <= 1)).all()
    assert abs(np.corrcoef(gaps.T)[0, 1]) < 0.2
    np.testing.assert_allclose(result.gap[new], gaps.mean(axis=1))


def test_k_drops_with_a_note_and_one_rare_row_is_an_error(blobs):
    result, new = made(SMOTE(k=5), *blobs(30, 5))
    assert result.notes == ("k was lowered from 5 to 4, because class “1” has only 5 rows.",)
    assert len(result.neighbours_of(new[0])) == 4
    with pytest.raises(RarelabError, match="only 1 row"):
        made(SMOTE(), *blobs(30, 1))


def test_rounding_leaves_the_means_where_they_were():
    rng, y = np.random.default_rng(0), np.arange(3000) < 40
    X = pd.DataFrame(rng.normal(size=(3000, 20))).assign(
        one_two=1 + np.arange(3000) % 2,
        flag=np.arange(3000) % 4 < 2,
        whole=np.arange(3000.0) % 40,
    )
    result, new = made(SMOTE(k=39), X, y)
    means = result.X.iloc[new].mean()
    assert means[["one_two", "flag"]].tolist() == pytest.approx([1.5, 0.5], abs=0.04)
    assert means["whole"] == pytest.approx(19.5, abs=0.3)
    assert (result.X["whole"] % 1 == 0).all()


@pytest.mark.parametrize(
    "sampler", [SMOTE(), SMOTE(gap="box"), SVMSMOTE(), ROSE(), ClusterCentroids()]
)
@pytest.mark.parametrize("kind", [bool, float])
def test_dummies_stay_one_hot(sampler, kind, blobs):
    X, y = blobs(200, 20, columns=12)
    dummies = pd.get_dummies(np.arange(220) % 4, prefix="is", dtype=kind)
    result, new = made(sampler, pd.DataFrame(X).join(dummies), y)
    assert (result.X[dummies.columns].iloc[new].sum(axis=1) == 1).all()


def test_a_category_is_the_commonest_among_the_neighbours(mixed):
    X, y = mixed
    result, new = made(SMOTE(), X, y)
    for position in new:
        own, other = X.iloc[[result.source[position], result.partner[position]]]["town"]
        town = result.X["town"][position]
        if pd.isna(own) or pd.isna(other):
            assert town == own or (pd.isna(town) and pd.isna(own))
        else:
            assert town in X["town"].iloc[result.neighbours_of(position)].mode().tolist()


def test_tied_categories_are_drawn_at_random():
    X = pd.DataFrame({"constant": 1.0, "kind": ["x"] * 400 + ["y", "z"] * 10})
    result, new = made(SMOTE(), X, np.arange(420) >= 400)
    assert set(result.X["kind"][new]) == {"y", "z"}
    X = pd.DataFrame({"kind": ["x"] * 400 + ["a", "b", "c"]})
    result, new = made(SMOTE(), X, np.arange(403) >= 400)
    assert set(result.X["kind"][result.source == 400][1:]) == {"b", "c"}


@pytest.mark.parametrize("name", ["amount", "visits", "day"])
def test_a_missing_parent_value_gives_the_source_value(name, mixed):
    X, y = mixed
    result, new = made(SMOTE(perc_over=2000), X, y)
    own, other = (
        X[name].iloc[rows[new]].reset_index(drop=True) for rows in (result.source, result.partner)
    )
    values = result.X[name][new].reset_index(drop=True)
    lacking = own.isna() | other.isna()
    assert lacking.any()
    pd.testing.assert_series_equal(values[lacking], own[lacking])
    exact = own + (other - own) * result.gap[new]
    half = pd.Timedelta(hours=12) if name == "day" else 0.5 if name == "visits" else 1e-12
    assert (abs(values - exact)[~lacking] <= half).all()


def test_roles_override_the_guess():
    X = pd.DataFrame({"few": np.arange(200) % 3 * 2.5, "many": np.arange(200) % 23 * 1.5})
    y = np.arange(200) < 20
    for roles, snapped in [
        (None, [True, False]),
        ({"few": Role.NUMERIC, "many": Role.DISCRETE}, [False, True]),
        ({"many": Role.CATEGORICAL}, [True, True]),
    ]:
        result, _ = made(SMOTE(k=12), X, y, roles=roles)
        assert [result.X[name].isin(X[name]).all() for name in X] == snapped


def test_borderline_starts_only_from_the_border(blobs):
    X, y = blobs(300, 60)
    result, new = made(BorderlineSMOTE(), X, y)
    share = rival_share(X, y, 10)
    assert set(result.source[new]) == set(np.flatnonzero((y == 1) & (share >= 0.5) & (share < 1)))


def test_adasyn_follows_the_share_of_rivals(blobs):
    X, y = blobs(300, 60)
    result, new = made(ADASYN(), X, y)
    share = rival_share(X, y, 5) * y
    uses = np.bincount(result.source[new], minlength=360)
    assert (abs(uses - 240 * share / share.sum()) < 1).all()


@pytest.mark.parametrize("sampler", [ADASYN(), BorderlineSMOTE()])
def test_classes_far_apart_get_their_rows_evenly_with_a_note(sampler, blobs):
    X, y = blobs(100, 20, apart=100)
    result, new = made(sampler, X, y)
    assert (np.bincount(result.source[new], minlength=120) == 4 * y).all()
    assert "evenly" in result.notes[0]


def test_svm_smote_starts_from_support_vectors_and_steps_out_from_safe_ones(blobs):
    X, y = blobs(300, 60, apart=1.5)
    result, new = made(SVMSMOTE(), X, y)
    support = SVC().fit((X - X.mean(axis=0)) / X.std(axis=0), y).support_
    share = rival_share(X, y, 10)
    assert set(result.source[new]) == {row for row in support if y[row] and share[row] < 1}
    assert ((result.gap[new] < 0) == (share[result.source[new]] < 0.5)).all()
    assert -0.5 <= result.gap[new].min() < 0


def test_kmeans_smote_does_not_bridge_separate_groups():
    rng = np.random.default_rng(0)
    X = np.concatenate(
        [rng.normal(centre, 1, (size, 2)) for centre, size in [(0, 200), (-30, 8), (30, 4)]]
    )
    y = np.arange(212) >= 200
    plain, new = made(SMOTE(), X, y)
    assert (abs(plain.X[new, 0]) < 20).any()
    clustered, new = made(KMeansSMOTE(), X, y)
    assert not clustered.notes
    assert (abs(clustered.X[new, 0]) > 20).all()


def test_rose_adds_noise_of_silvermans_width(blobs):
    X, y = blobs(5000, 50, apart=0)
    result, new = made(ROSE(shrinkage=0.5), X, y)
    width = 0.5 * (4 / (5 * 50)) ** (1 / 7) * X[y == 1].std(axis=0)
    noise = (result.X[new] - X[result.source[new]]) / width
    np.testing.assert_allclose(np.cov(noise.T), np.eye(3), atol=0.06)
    assert kstest(noise.ravel(), "norm").pvalue > 0.001


def test_a_centroid_is_the_mean_of_the_rows_that_it_replaces(blobs):
    X, y = blobs(200, 10)
    result, new = made(ClusterCentroids(), X, y, weights=np.arange(210))
    for position in new:
        source = result.source[position]
        cluster = np.append(result.why_removed(source).neighbours, source)
        np.testing.assert_allclose(result.X[position], X[cluster].mean(axis=0))
        assert result.weights[position] == pytest.approx(cluster.mean())


@pytest.mark.parametrize(
    "column",
    [
        pd.Series(pd.date_range("1700", "2250", periods=60, unit="s")).dt.as_unit("ns"),
        pd.Series(np.linspace(-9e18, 9e18, 60).astype("int64")),
        pd.Series(np.arange(60, dtype="uint64") * 7 + (2**64 - 500)),
        pd.Series([Decimal(f"{pounds}.25") for pounds in range(60)]),
    ],
    ids=["centuries of nanoseconds", "int64", "uint64", "decimals"],
)
def test_values_that_a_float_cannot_hold_still_interpolate(column):
    result, new = made(SMOTE(), column.to_frame("value"), np.arange(60) % 5 == 0)
    values = result.X["value"][new]
    assert values.between(column.min(), column.max()).all()
    assert not values.isin(column).all()
    assert {type(value) for value in values} == {type(value) for value in column}
