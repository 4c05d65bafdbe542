import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.multiclass import OutputCodeClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from rarelab.errors import RarelabError
from rarelab.models import KNN, Wrapped
from rarelab.models.encoding import DUMMY_LEVELS, TREE_LEVELS, Binner, Encoder, Standardiser

NAN = np.nan


def test_categories_are_coded_by_frequency_with_one_code_for_the_unseen():
    encoder = Encoder().fit(pd.DataFrame({"shop": ["a", "b", "b", None]}))
    later = pd.DataFrame({"shop": ["b", "a", "new", "newer", None]})
    np.testing.assert_array_equal(encoder.transform(later)[:, 0], [0, 1, 2, 2, NAN])


def test_a_date_is_its_trend_month_weekday_and_hour():
    X = pd.DataFrame({"at": pd.to_datetime(["2024-01-01 00:00", "2024-02-02 12:00", None])})
    np.testing.assert_array_equal(
        Encoder().fit_transform(X), [[0, 1, 0, 0], [32.5, 2, 4, 12], [NAN] * 4]
    )


def test_only_columns_that_vary_are_used_and_a_gap_is_variation():
    X = pd.DataFrame({"same": 1, "empty": NAN, "gappy": [1, NAN], "text": "a"})
    np.testing.assert_array_equal(Encoder().fit_transform(X), [[1], [NAN]])


def test_numbers_held_as_objects_are_numbers():
    X = np.array([[1.5, "a"], [None, "b"], [30, "b"]], dtype=object)
    encoder = Encoder()
    np.testing.assert_array_equal(encoder.fit_transform(X), [[1.5, 1], [NAN, 0], [30, 0]])
    assert encoder.categorical_.tolist() == [False, True]


def test_a_level_for_every_row_keeps_the_matrix_narrow():
    encoder = Encoder()
    matrix = encoder.fit_transform(pd.DataFrame({"name": [f"n{row}" for row in range(1000)]}))
    assert matrix.max() == TREE_LEVELS
    assert Standardiser(encoder.categorical_).fit_transform(matrix).shape[1] == DUMMY_LEVELS


def test_a_table_of_another_kind_is_refused():
    X = pd.DataFrame({"size": [1, 2], "at": pd.to_datetime(["2024-01-01", "2024-01-02"])})
    encoder = Encoder().fit(X)
    for wrong, cause in (
        (X.assign(size="big"), "held numbers"),
        (X.assign(at="soon"), "held dates"),
        (X.set_axis(["a", "a"], axis=1), "name of its own"),
        (csr_array(np.eye(2)), "sparse"),
    ):
        with pytest.raises(RarelabError, match=cause):
            encoder.transform(wrong)


def test_standardising_uses_the_training_rows_alone():
    scaler = Standardiser(np.array([False, True])).fit(np.array([[0, 0], [4, 1], [NAN, 1]]))
    np.testing.assert_array_equal(
        scaler.transform(np.array([[10, 1], [NAN, 2]])), [[4, 0, 0, 1], [0, 1, 0, 0]]
    )


def test_bins_keep_order_and_gaps():
    values = np.append(np.sort(np.random.default_rng(0).normal(size=2000)), NAN)[:, None]
    binned = Binner(np.array([False])).fit_transform(values)[:, 0]
    assert np.isnan(binned[-1])
    assert set(np.diff(binned[:-1])) == {0, 1}
    assert binned[-2] == TREE_LEVELS


@pytest.mark.parametrize(
    "classifier",
    [KNeighborsClassifier(), RidgeClassifier(), OutputCodeClassifier(GaussianNB(), code_size=4)],
    ids=["probabilities", "margins", "labels"],
)
@pytest.mark.parametrize("classes", [2, 3])
def test_any_classifier_gives_scores(classifier, classes, mixed):
    X, y = mixed
    y = y.mask((classes == 3) & (X["shop"] == "d"), "other")
    scores = Wrapped(classifier=classifier, random_state=0).fit(X, y).predict_proba(X)
    assert scores.shape == (len(y), classes)
    np.testing.assert_allclose(scores.sum(axis=1), 1)
    assert roc_auc_score(y == "fraud", scores[:, 0]) > 0.75
    assert not hasattr(classifier, "classes_")


def test_a_wrapped_classifier_is_seeded_unless_it_has_its_own_seed(numeric):
    def seed(own):
        steps = make_pipeline(ExtraTreesClassifier(2, random_state=own))
        return Wrapped(classifier=steps, random_state=5).fit(*numeric).estimator_[0].random_state

    assert (seed(None), seed(0)) == (5, 0)


def test_a_wrapped_classifier_without_weights_refuses_them(numeric):
    X, y = numeric
    with pytest.raises(RarelabError, match="KNeighborsClassifier takes no weights"):
        Wrapped(classifier=KNeighborsClassifier()).fit(X, y, np.ones(len(y)))


def test_neighbours_are_limited_to_the_rows_there_are():
    X = np.arange(4)[:, None]
    assert KNN().fit(X, [0, 0, 0, 1]).predict_proba(X)[0].tolist() == [0.75, 0.25]
