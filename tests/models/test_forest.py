import json

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.metrics import average_precision_score
from sklearn.utils.class_weight import compute_sample_weight

import rarelab
from rarelab import Choice, Forest, Lab, RarelabError, Recipe
from rarelab.models import forest
from tests.tables import claims

needs_extra = pytest.mark.skipif(forest.best_engine() != "intel", reason="needs the fast extra")


@needs_extra
@pytest.mark.parametrize("case", ["plain", "gaps", "scattered gaps", "weights"])
def test_the_engines_agree_and_the_fast_one_never_falls_back(case):
    X, y = make_classification(6000, 8, n_informative=5, weights=[0.9], random_state=0)
    if case == "gaps":
        X[(np.arange(len(y)) % 3 == 0) & (y == 1), 0] = np.nan
    if case == "scattered gaps":
        X[np.random.default_rng(0).random(X.shape) < 0.3] = np.nan
    weights = compute_sample_weight("balanced", y[:2000]) if case == "weights" else None
    plain, fast = (
        Forest(trees=60, engine=engine, random_state=0).fit(X[:2000], y[:2000], weights)
        for engine in ("scikit-learn", "intel")
    )
    assert hasattr(fast.estimator_, "_onedal_estimator")
    theirs, ours = (model.predict_proba(X[2000:])[:, 1] for model in (plain, fast))
    # Weights double the mean score, and the engines count a node's repeated rows differently.
    assert ours.mean() == pytest.approx(theirs.mean(), rel=0.2 if case == "weights" else 0.06)
    precision, reference = (average_precision_score(y[2000:], each) for each in (ours, theirs))
    assert precision == pytest.approx(reference, abs=0.05 if case == "weights" else 0.03)


@needs_extra
def test_the_fast_engine_gives_one_result_at_any_worker_count():
    lab, recipe = claims(), Recipe(model=Choice("forest", trees=20, engine="intel"))
    plan = rarelab.ComparisonPlan(["smote"], folds=2, repeats=1, references=False)
    one, two = (rarelab.compare(Lab(lab), recipe, plan, workers=n).rows for n in (1, 2))
    assert [row.value for row in one] == [row.value for row in two]


def test_a_recipe_and_a_script_record_the_engine_that_was_used():
    lab, recipe = Lab(claims()), Recipe(model="forest")
    assert (
        json.loads(rarelab.dump_recipe(lab, recipe))["settings"]["engine"] == forest.best_engine()
    )
    assert f'engine="{forest.best_engine()}"' in rarelab.python_script(lab, recipe, "claims.csv")


def test_without_the_extra_the_default_works_and_the_fast_engine_is_refused(monkeypatch, numeric):
    monkeypatch.setattr(forest, "best_engine", lambda: "scikit-learn")
    assert type(Forest(trees=5).fit(*numeric).estimator_).__module__.startswith("sklearn.")
    with pytest.raises(RarelabError, match="needs the fast extra"):
        Forest(engine="intel").fit(*numeric)
