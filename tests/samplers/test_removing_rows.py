import tracemalloc

import numpy as np
import pytest
from imblearn import under_sampling as peer
from scipy.spatial.distance import cdist

from rarelab.samplers import (
    ENN,
    SMOTE,
    SMOTEENN,
    AllKNN,
    Chain,
    CondensedNN,
    InstanceHardness,
    NearMiss,
    NeighbourhoodCleaning,
    OneSidedSelection,
    RandomUnderSampler,
    RepeatedENN,
    Rows,
    SMOTETomek,
    TomekLinks,
)

RAW = {"metric": "euclidean", "scale": False}
PAIRS = [
    *((NearMiss(version=v, **RAW), peer.NearMiss(version=v)) for v in (1, 2, 3)),
    (ENN(**RAW), peer.EditedNearestNeighbours(kind_sel="mode")),
    (ENN(k=4, vote="all", **RAW), peer.EditedNearestNeighbours(n_neighbors=4)),
    (TomekLinks(**RAW), peer.TomekLinks()),
    (RepeatedENN(vote="all", **RAW), peer.RepeatedEditedNearestNeighbours()),
    (AllKNN(vote="all", **RAW), peer.AllKNN()),
]


@pytest.mark.filterwarnings("ignore:The number of the samples")
@pytest.mark.parametrize(("ours", "theirs"), PAIRS, ids=repr)
@pytest.mark.parametrize(
    ("sizes", "columns", "apart"),
    [((400, 40), 2, 1), ((30, 300, 150), 3, 1), ((1500, 40), 12, 0.3)],
)
def test_the_same_rows_as_imbalanced_learn(ours, theirs, sizes, columns, apart, blobs, monkeypatch):
    monkeypatch.setattr("rarelab.samplers.cleaning.SHORTCUT_PAIRS", 0)
    X, y = blobs(*sizes, columns=columns, apart=apart)
    if len(sizes) > 2 and getattr(theirs, "kind_sel", "") == "mode":
        y = np.minimum(y, 1)  # With more classes, its mode is a plurality and not a majority.
    theirs.fit_resample(X, y)
    assert ours.resample(Rows(X, y)).source.tolist() == sorted(theirs.sample_indices_)


@pytest.mark.parametrize(
    ("combined", "theirs"),
    [
        (SMOTETomek, peer.TomekLinks(sampling_strategy="all")),
        (SMOTEENN, peer.EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode")),
    ],
)
@pytest.mark.parametrize(("sizes", "columns"), [((300, 40), 3), ((900, 30), 14)])
def test_after_over_sampling_every_class_is_cleaned(combined, theirs, sizes, columns, blobs):
    X, y = blobs(*sizes, columns=columns, apart=0.3)
    grown = SMOTE(random_state=0, **RAW).fit_resample(X, y)
    theirs.fit_resample(*grown)
    result, _ = combined(random_state=0, **RAW).fit_resample(X, y)
    np.testing.assert_array_equal(result, grown[0][np.sort(theirs.sample_indices_)])


def test_a_chain_is_one_sampler_and_then_the_other(blobs):
    X, y = blobs(300, 30)
    first, second = SMOTE(perc_over=200, random_state=1), RandomUnderSampler(random_state=2)
    result = Chain(first, second).resample(Rows(X, y))
    np.testing.assert_array_equal(result.X, second.fit_resample(*first.fit_resample(X, y))[0])
    assert np.bincount(result.y).tolist() == [90, 90]


def test_a_chain_tells_positions_in_the_original_input(blobs):
    X, y = blobs(300, 30)
    result = Chain(ENN(vote="all"), Chain(SMOTE(), TomekLinks())).resample(Rows(X, y))
    new = result.partner >= 0
    start, end = X[result.source[new]], X[result.partner[new]]
    np.testing.assert_allclose(result.X[new], start + result.gap[new, None] * (end - start))
    for position in result.removed:
        assert (y[result.why_removed(position).neighbours] != y[position]).any()


def test_nearmiss_can_keep_the_farthest_and_explains_its_scores(blobs):
    X, y = blobs(200, 20)
    result = NearMiss(keep="farthest", **RAW).resample(Rows(X, y))
    scores = np.sort(cdist(X, X[y == 1]), axis=1)[:, :3].mean(axis=1)
    assert set(result.source[result.y == 0]) == set(np.argsort(-scores * (y == 0))[:20])
    removal = result.why_removed(result.removed[0])
    assert f"{scores[result.removed[0]]:.4g}" in removal.reason
    assert y[removal.neighbours].tolist() == [1, 1, 1]


def test_nearmiss_3_reports_a_short_list(blobs):
    result = NearMiss(version=3, candidates=1).resample(Rows(*blobs(200, 20, apart=9)))
    assert f"only {np.count_nonzero(result.y == 0)} row" in result.notes[0]


def test_nearmiss_2_never_holds_all_pairs(blobs):
    rows = Rows(*blobs(8000, 4000))
    tracemalloc.start()
    NearMiss(version=2).resample(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8000 * 4000


def test_a_tied_vote_keeps_the_row():
    X, y = [[0.0], [1.0], [2.1], [9.0], [9.5], [9.9], [-1.5]], [0, 0, 1, 0, 0, 0, 1]
    assert not len(ENN(k=2).resample(Rows(X, y)).removed)
    result = ENN(k=3).resample(Rows(X, y))
    assert result.removed.tolist() == [0, 1]
    assert result.why_removed(0).reason == "Other classes held 2 of its 3 nearest neighbours."


def test_identical_rows_with_opposite_labels_are_a_link():
    result = TomekLinks().resample(Rows([[5.0], [0.0], [0.0], [6.0], [7.5]], list("aabaa")))
    assert result.removed.tolist() == [1]
    assert result.why_removed(1).neighbours.tolist() == [2]


@pytest.mark.parametrize("seed", range(5))
def test_cleaning_noise_empties_no_class(seed, blobs):
    X, y = blobs(200, 40, columns=100, apart=0, seed=seed)
    for vote in ("majority", "all"):
        result = SMOTEENN(vote=vote, random_state=seed).resample(Rows(X, y))
        assert np.bincount(result.y).min() >= 100
        assert any("held back" in note for note in result.notes)


@pytest.mark.parametrize("sampler", [ENN(), ENN(vote="all"), TomekLinks(), AllKNN(), NearMiss()])
def test_file_order_decides_no_tie(sampler, blobs):
    X, y = blobs(2000, 60)
    X = np.round(X)
    X[np.flatnonzero(y == 0)[:700]] = X[np.flatnonzero(y == 1)[:7]] = -9
    outcomes = []
    for order in (np.argsort(y), np.argsort(-y), np.arange(len(y))):
        outcomes.append(sorted(np.column_stack(sampler.fit_resample(X[order], y[order])).tolist()))
    assert outcomes[0] == outcomes[1] == outcomes[2]
    if not isinstance(sampler, NearMiss):
        assert outcomes[0].count([-9, -9, -9, 0]) > 650


def test_neighbourhood_cleaning_follows_its_definition(blobs):
    X, y = blobs(300, 40)
    neighbours = np.argsort(cdist(X, X), axis=1)[:, 1:4]
    wrong = (y[neighbours] != y[:, None]).sum(axis=1) >= 2
    blamed = np.union1d(np.flatnonzero(wrong), neighbours[wrong & (y == 1)])
    result = NeighbourhoodCleaning(**RAW).resample(Rows(X, y))
    np.testing.assert_array_equal(result.removed, blamed[y[blamed] == 0])


def test_condensing_is_harts_rule(blobs):
    X, y = blobs(900, 60)
    store = list(np.flatnonzero(y))
    for row in np.random.default_rng(5).permutation(np.flatnonzero(y == 0)):
        if y[store[cdist(X[[row]], X[store]).argmin()]] == 1:
            store.append(row)
    result = CondensedNN(random_state=5, **RAW).resample(Rows(X, y))
    assert result.source.tolist() == sorted(store)
    assert (result.y[cdist(X, result.X).argmin(axis=1)] == y).all()


def test_one_sided_selection_drops_only_redundant_rows_and_links(blobs):
    X, y = blobs(300, 40)
    result = OneSidedSelection(random_state=0, **RAW).resample(Rows(X, y))
    assert not y[result.removed].any()
    kinds = set()
    for position in result.removed:
        first, *rest = result.why_removed(position).neighbours
        kinds.add(len(rest))
        assert (
            np.linalg.norm(X[position] - X[first]) <= cdist(X[[position]], X[y == 1]).min() + 1e-12
        )
    assert kinds == {0, 1}


def test_instance_hardness_drops_the_rows_among_the_rare_ones(blobs):
    X, y = blobs(200, 50, apart=8)
    strays = np.flatnonzero(y == 0)[:10]
    X[strays] += 8
    assert set(strays) <= set(
        InstanceHardness(ratio=3.6, random_state=0).resample(Rows(X, y)).removed
    )
