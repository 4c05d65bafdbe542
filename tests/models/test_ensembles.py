import joblib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.ensemble import BalancedRandomForestClassifier, RUSBoostClassifier
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.datasets import make_classification
from sklearn.ensemble import AdaBoostClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from rarelab.errors import RarelabError
from rarelab.models import (
    AdaBoost,
    BalancedBagging,
    BalancedBoosting,
    BalancedForest,
    Logistic,
    RUSBoost,
    SMOTEBoost,
)
from rarelab.models.stump import SortedRows
from rarelab.neighbors import Space
from rarelab.samplers import METHODS, SMOTE, Chain, RandomUnderSampler
from rarelab.study.recipe import Recipe
from rarelab.study.settings import with_settings


@pytest.fixture(params=[(BalancedBagging, "bags"), (BalancedBoosting, "boosting_rounds")])
def wrapper(request):
    kind, size = request.param
    return lambda **values: kind(**{size: 3, "random_state": 0} | values)


class Witness(ClassifierMixin, BaseEstimator):
    """A classifier that keeps what it was given."""

    def fit(self, X, y, sample_weight=None):
        self.X_, self.y_, self.weights_ = X, y, sample_weight
        self.model_ = LogisticRegression().fit(X, y, sample_weight)
        self.classes_ = self.model_.classes_
        return self

    def predict(self, X):
        return self.model_.predict(X)


@pytest.mark.parametrize("method", [*METHODS, "smote+random-under"])
def test_any_method_works_inside(wrapper, method, mixed):
    X, y = mixed
    scores = wrapper(sampler=method).fit(X, y).predict_proba(X)
    assert roc_auc_score(y == "fraud", scores[:, 0]) > 0.75


@pytest.mark.parametrize("member", [LinearSVC(), KNeighborsClassifier(), Logistic()], ids=str)
def test_any_classifier_can_be_the_member(wrapper, member, mixed):
    X, y = mixed
    scores = wrapper(classifier=member).fit(X, y).predict_proba(X)
    assert roc_auc_score(y == "fraud", scores[:, 0]) > 0.85
    assert not hasattr(member, "classes_")


def test_the_sampler_sees_categories_and_never_blends_them(wrapper):
    rng = np.random.default_rng(0)
    # By frequency the codes are a, b, c, so a blend of the rare rows' a and c would be b.
    shop = ["a"] * 150 + ["b"] * 50 + ["a", "c"] * 3
    y = np.arange(len(shop)) >= 200
    X = pd.DataFrame({"size": rng.normal(4 * y), "shop": shop})
    for member in wrapper(sampler="smote", classifier=Witness()).fit(X, y).members_:
        dummies = member.X_[member.y_ == 1, 1:]
        assert len(dummies) > 30
        assert (dummies[:, 1] == 0).all()
        assert (dummies[:, 0] + dummies[:, 2] == 1).all()


def test_neighbours_are_searched_once_for_all_members(wrapper, numeric, monkeypatch):
    searches, nearest = [], Space.nearest
    monkeypatch.setattr(Space, "nearest", lambda *given: searches.append(1) or nearest(*given))
    assert len(wrapper(sampler="smote").fit(*numeric).members_) == 3
    assert len(searches) == 1


def test_a_seeded_sampler_still_draws_afresh_for_each_member(numeric):
    sampler = Chain(SMOTE(ratio=3, random_state=1), RandomUnderSampler(random_state=1))
    model = BalancedBoosting(sampler=sampler, classifier=Witness(), random_state=0).fit(*numeric)
    first, second = model.members_[:2]
    assert np.ptp(np.bincount(first.y_)) == 0
    assert not np.array_equal(first.X_, second.X_)
    assert sampler.first.random_state == 1


def test_each_bag_is_balanced_and_keeps_a_tiny_class():
    y = np.repeat([0, 1, 2], [200, 20, 1])
    X = np.random.default_rng(0).normal(size=(len(y), 2))
    model = BalancedBagging(classifier=Witness(), bags=10, random_state=0).fit(X, y)
    for member in model.members_:
        assert np.bincount(member.y_, member.weights_).tolist() == [20, 20, 1]
    assert "under 6 rows" in model.notes_[0]


def test_bagging_gives_the_same_on_any_number_of_threads(numeric):
    X, y = numeric
    alone = BalancedForest(trees=20, random_state=0).fit(X, y).predict_proba(X)
    with joblib.parallel_config("threading", n_jobs=3):
        shared = BalancedForest(trees=20, random_state=0).fit(X, y).predict_proba(X)
    np.testing.assert_array_equal(alone, shared)


def test_trees_learn_from_gaps():
    y = np.arange(200) < 30
    X = np.column_stack([np.where(y, np.nan, np.linspace(-1, 1, 200)), np.ones(200)])
    for model in (BalancedForest(trees=5), RUSBoost(), RUSBoost(depth=2)):
        assert (model.set_params(random_state=0).fit(X, y).predict(X) == y).all()


@pytest.mark.parametrize(("classes", "depth"), [(2, 1), (3, 1), (3, 2)])
def test_adaboost_is_scikit_learns_round_by_round(classes, depth):
    X, y = make_classification(300, 6, n_informative=4, n_classes=classes, random_state=1)
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y))
    ours = AdaBoost(boosting_rounds=12, depth=depth, learning_rate=0.7).fit(X, y, weights)
    theirs = AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=depth), n_estimators=12, learning_rate=0.7
    ).fit(X, y, weights)
    np.testing.assert_allclose(ours.errors_, theirs.estimator_errors_)
    np.testing.assert_allclose(ours.says_, theirs.estimator_weights_)
    stages = list(ours.staged_predict_proba(X))
    np.testing.assert_allclose(stages, list(theirs.staged_predict_proba(X)))
    np.testing.assert_array_equal(stages[-1], ours.predict_proba(X))


def test_staged_weights_are_those_that_the_members_were_given(numeric):
    X, y = numeric
    weights = 1 + y
    model = BalancedBoosting(sampler="none", classifier=Witness(), boosting_rounds=4)
    staged = list(model.fit(X, y, weights).staged_weights(X, y, weights))
    assert len(staged) > 1
    np.testing.assert_allclose(staged, [member.weights_ for member in model.members_])


@given(st.integers(0, 10_000), st.integers(2, 4), st.sampled_from([0, 0.3]))
def test_a_stump_is_as_pure_as_scikit_learns(seed, classes, gaps):
    rng = np.random.default_rng(seed)
    X = np.where(rng.random((40, 3)) < gaps, np.nan, rng.integers(0, 8, (40, 3)))
    y, weights = rng.integers(0, classes, 40), rng.random(40)

    def purity(side):
        totals = [np.bincount(y[part], weights[part]) for part in (side, ~side) if part.any()]
        return sum((total**2).sum() / total.sum() for total in totals)

    tree = DecisionTreeClassifier(max_depth=1, random_state=0).fit(X, y, weights)
    stump = SortedRows(X).best(y, weights, classes)
    low = stump.is_low(X)
    assert purity(low) == pytest.approx(purity(tree.apply(X) == 1))
    assert stump.low == np.bincount(y[low], weights[low]).argmax()
    assert stump.high == np.bincount(y[~low], weights[~low]).argmax()


def test_boosting_stops_at_a_perfect_member_and_claims_nothing_without_one():
    X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 5)
    assert len(AdaBoost().fit(X, X[:, 0]).members_) == 1
    assert (AdaBoost().fit(X, X[:, 0] ^ X[:, 1]).predict_proba(X) == 0.5).all()


def test_ensembles_rank_as_well_as_imbalanced_learns():
    X, y = make_classification(3000, 8, n_informative=5, weights=[0.95], random_state=0)

    def area(model):
        scores = model.set_params(random_state=0).fit(X[:1500], y[:1500]).predict_proba(X[1500:])
        return roc_auc_score(y[1500:], scores[:, 1])

    assert area(BalancedForest(trees=60)) > area(BalancedRandomForestClassifier(60)) - 0.02
    for model in (RUSBoost(), SMOTEBoost()):
        assert area(model) > area(RUSBoostClassifier()) - 0.02
        assert len(model.members_) >= 15


def test_the_method_inside_is_a_setting_apart_from_the_method_before():
    settings = {"model": "balanced-bagging", "sampler": "smote", "bags": 7, "method": "enn"}
    recipe = with_settings(Recipe(), settings)
    model = recipe.make_model()
    assert (model.sampler, model.bags, recipe.method.name) == ("smote", 7, "enn")


def test_wrong_parts_are_refused(wrapper, numeric):
    for values, cause in (
        ({"sampler": "smoet"}, "Did you mean smote"),
        ({"sampler": SMOTE}, "Rarelab sampler"),
        ({"sampler": SMOTE(k=0)}, "k must be"),
        ({"classifier": LinearRegression()}, "scikit-learn classifier"),
        ({"classifier": "tree"}, "scikit-learn classifier"),
    ):
        with pytest.raises(RarelabError, match=cause):
            wrapper(**values).fit(*numeric)
    with pytest.raises(RarelabError, match="KNeighborsClassifier takes no weights"):
        BalancedBagging(sampler="class-weight", classifier=KNeighborsClassifier()).fit(*numeric)
