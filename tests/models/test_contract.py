"""What every model promises."""

import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.metrics import roc_auc_score

from rarelab.errors import RarelabError
from rarelab.models import MODELS, build_model
from rarelab.params import params_of
from rarelab.study import settings
from rarelab.study.recipe import Recipe

SMALL = {"trees": 15, "bags": 5, "boosting_rounds": 8}


@pytest.fixture(params=MODELS)
def model(request):
    takes = params_of(MODELS[request.param])
    return build_model(request.param, {n: v for n, v in SMALL.items() if n in takes}, seed=0)


def test_learns_from_a_mixed_table_and_leaves_it_alone(model, mixed):
    X, y = mixed
    before = X.copy()
    scores = model.fit(X[:300], y[:300]).predict_proba(X[300:])
    assert list(model.classes_) == ["fraud", "genuine"]
    assert roc_auc_score(y[300:] == "fraud", scores[:, 0]) > 0.85
    np.testing.assert_allclose(scores.sum(axis=1), 1)
    assert (model.predict(X[300:]) == model.classes_[scores.argmax(axis=1)]).all()
    pd.testing.assert_frame_equal(X, before)


def test_a_score_depends_only_on_the_named_cells_of_its_row(model, mixed):
    X, y = mixed
    scores = model.fit(X, y).predict_proba(X)
    shuffled = X[X.columns[::-1]].assign(extra=1).astype({"shop": "category"})
    np.testing.assert_array_equal(model.predict_proba(shuffled), scores)
    np.testing.assert_allclose(model.predict_proba(X[7:8]), scores[7:8])
    with pytest.raises(RarelabError, match="amount"):
        model.predict_proba(X.drop(columns="amount"))


def test_scores_unseen_categories_and_new_gaps(model, mixed):
    X, y = mixed
    later = X[:5].assign(shop="new", day=None, member=None, amount=np.nan, blank=1.0)
    assert np.isfinite(model.fit(X, y).predict_proba(later)).all()


def test_clones_pickles_and_repeats_itself(model, mixed):
    X, y = mixed
    assert is_classifier(model)
    with pytest.raises(NotFittedError):
        model.predict(X)
    scores = model.fit(X, y).predict_proba(X)
    for same in (pickle.loads(pickle.dumps(model)), clone(model).fit(X, y), model.fit(X, y)):
        np.testing.assert_array_equal(same.predict_proba(X), scores)


def test_several_classes_with_tiny_ones(model):
    y = np.repeat([3, 10, 20, 30, 40], [150, 40, 20, 2, 1])
    X = np.random.default_rng(0).normal(y[:, None] / 2, 1, (len(y), 2))
    assert model.fit(X, y).predict_proba(X).shape == (len(y), 5)
    assert np.mean(model.predict(X) == y) > 0.85


def test_row_weights_are_honoured_or_refused(model, numeric):
    X, y = numeric
    # Every row also appears with the opposite label, and only the weights say which is true.
    twice, labels = np.vstack([X, X]), np.r_[y, 1 - y]
    weights = np.repeat([1, 0.001], len(y))
    if model.name == "knn":
        with pytest.raises(RarelabError, match="nearest-neighbours model takes no weights"):
            model.fit(twice, labels, weights)
    else:
        assert roc_auc_score(y, model.fit(twice, labels, weights).predict_proba(X)[:, 1]) > 0.85


def test_bad_input_is_named(model, numeric):
    X, y = numeric
    for arguments, cause in (
        ((X, y[1:]), "differ in length"),
        ((X, y * 0), "only one class"),
        ((X, np.where(y, np.nan, 0)), "missing label"),
        ((X * 0, y), "No input column varies"),
        ((X * np.inf, y), "infinite"),
        ((X, y, -np.ones(len(y))), "weights"),
        ((X, y, np.zeros(len(y))), "weight"),
    ):
        with pytest.raises(RarelabError, match=cause):
            model.fit(*arguments)
    name = next(iter(params_of(model)))
    with pytest.raises(RarelabError, match=name):
        model.set_params(**{name: -1}).fit(X, y)


def test_no_model_parameter_has_the_name_of_another_setting():
    recipe = Recipe()
    sections = (recipe, recipe.columns, recipe.split, recipe.decision, recipe.read)
    others = {*settings.method_params(), *(name for part in sections for name in vars(part))}
    assert not others & set(settings.model_params())
