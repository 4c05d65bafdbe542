from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import rarelab
from rarelab import METHODS, Choice, Columns, Lab, RarelabError, Recipe, SplitPlan, ThresholdRule
from rarelab.data.examples import Spiral
from rarelab.models.forest import best_engine
from rarelab.study import lab as lab_module
from rarelab.study.plane import projection
from tests.tables import claims

QUICK = {"boosting": Choice("boosting", trees=10), "forest": Choice("forest", trees=10)}


def with_other_test_rows(frame, test):
    """Every cell of the test rows changed, but for the date that decides the split."""
    other = frame.copy()
    other.loc[test, "amount"] = other.loc[test, "amount"] * 1e4 + 0.123
    other.loc[test, "age"] = pd.NA
    other.loc[test, "region"] = "aardvark"
    other.loc[test, "fraud"] = other.loc[test, "fraud"].to_numpy()[::-1]
    return other


@pytest.mark.parametrize(
    ("method", "model"),
    [*((method, "logistic") for method in METHODS), ("smote", "forest"), ("smote", "boosting")],
)
def test_no_test_row_influences_any_fitted_step(method, model):
    recipe = Recipe(
        method=method,
        model=QUICK.get(model, model),
        split=SplitPlan(time="filed"),
        decision=ThresholdRule("f1"),
    )
    first = Lab(claims(300, 45))
    second = Lab(with_other_test_rows(claims(300, 45), first.split(recipe).test))
    probe = claims(50, 5, seed=1)

    def fitted(lab):
        decision = lab.decision(recipe)
        return [
            lab.resampled(recipe).X.astype(str).fillna(""),
            lab.model(recipe).predict_proba(probe),
            projection(lab.training(recipe)).place(probe),
            decision.threshold,
            decision.calibration(np.linspace(0, 1, 9)),
        ]

    assert not np.array_equal(first.scored(recipe).scores, second.scored(recipe).scores)
    for one, other in zip(fitted(first), fitted(second), strict=True):
        np.testing.assert_array_equal(one, other)


def test_only_real_rows_are_scored():
    lab, recipe = Lab(claims()), Recipe(method="smote", model="logistic")
    split = lab.split(recipe)
    assert lab.scored(recipe).rows.tolist() == split.test.tolist()
    assert lab.scored(recipe, on_training=True).rows.tolist() == split.train.tolist()
    assert sorted(lab.out_of_fold(recipe).rows) == split.train.tolist()


def test_stages_are_cached_separately(monkeypatch):
    fits, train = [], lab_module.train
    monkeypatch.setattr(lab_module, "train", lambda *given: fits.append(1) or train(*given))
    lab, recipe = Lab(claims()), Recipe(method="smote", model="logistic")
    lab.experiment(recipe)
    assert len(fits) == 2
    lab.experiment(replace(recipe, decision=ThresholdRule(threshold=0.2)))
    lab.experiment(replace(recipe, method=Choice("smote", k=5)))
    assert len(fits) == 2
    lab.experiment(replace(recipe, method=Choice("smote", k=3)))
    assert len(fits) == 3


def test_a_seed_repeats_a_result_and_another_changes_it():
    def scores(seed):
        recipe = Recipe(method="smote", model=QUICK["forest"], seed=seed)
        return Lab(claims()).scored(recipe).scores.tolist()

    assert scores(1) == scores(1) != scores(2)


@pytest.mark.parametrize("engine", dict.fromkeys(["scikit-learn", best_engine()]))
def test_the_spiral_triples_recall_without_a_better_ranking(engine):
    forest = Recipe(model=Choice("forest", engine=engine))
    smote = Recipe(method="smote", model=Choice("forest", node_size=5, engine=engine))

    def figures(recipe, seed):
        sweep = Lab(Spiral().table(seed)).scored(replace(recipe, seed=seed)).sweep
        matrix = sweep.at(0.5)
        return matrix.accuracy, matrix.recall, sweep.roc_auc, sweep.average_precision

    plain, resampled = (np.mean([figures(r, s) for s in range(12)], 0) for r in (forest, smote))
    # Two or three standard errors of the difference between two means over 12 seeds.
    assert (np.abs(plain - [0.984, 0.26, 0.94, 0.55]) < [0.004, 0.12, 0.06, 0.12]).all()
    assert (np.abs(resampled[1:] - [0.76, 0.95, 0.53]) < [0.12, 0.06, 0.12]).all()


def test_smote_learns_nothing_from_noise_unless_it_comes_before_the_split():
    rng = np.random.default_rng(0)
    X, y = pd.DataFrame(rng.random((10_000, 5))), rng.random(10_000) < 0.1
    honest = Lab(X.assign(y=y)).scored(Recipe(method="smote", model=Choice("forest", trees=30)))
    assert honest.sweep.roc_auc == pytest.approx(0.5, abs=0.05)

    leaky = rarelab.SMOTE(random_state=0).fit_resample(X, y)
    train, test, train_y, test_y = train_test_split(*leaky, test_size=0.2, random_state=0)
    forest = RandomForestClassifier(30, random_state=0).fit(train, train_y)
    assert roc_auc_score(test_y, forest.predict_proba(test)[:, 1]) > 0.9


def test_the_rival_flags_exactly_as_many_rows():
    experiment = Lab(claims()).experiment(Recipe(method="random-under", model="logistic"))
    outcomes = experiment.outcomes
    top = np.argsort(-experiment.baseline.scores)[: outcomes.method.flagged]
    assert outcomes.matched.flagged == outcomes.method.flagged > outcomes.baseline.flagged
    assert outcomes.matched.tp == experiment.baseline.is_positive[top].sum()
    assert f"without resampling finds {outcomes.matched.tp}" in experiment.reading


def test_any_scikit_learn_classifier_is_a_model():
    lab = Lab(claims())
    assert lab.scored(Recipe(method="smote", model=LinearSVC())).sweep.roc_auc > 0.7
    with pytest.raises(RarelabError, match="takes no weights"):
        lab.scored(Recipe(method="class-weight", model=KNeighborsClassifier()))


def test_infinite_values_are_refused_until_treated_as_missing():
    frame = claims()
    frame.loc[3, "amount"] = np.inf
    with pytest.raises(RarelabError, match="infinite values in “amount”"):
        Lab(frame).scored(Recipe())
    mended = Recipe(Columns(infinite_as_missing=True), model="logistic")
    assert np.isfinite(Lab(frame).scored(mended).scores).all()


def test_a_table_of_identifiers_says_that_nothing_is_left():
    with pytest.raises(RarelabError, match="No column is left"):
        Lab(claims()[["claim_id", "fraud"]]).scored(Recipe())


def test_a_method_inside_a_model_is_heard_and_names_the_classes():
    recipe = Recipe(model=Choice("balanced-bagging", sampler="smote", bags=2))
    [note] = Lab(claims(200, 6)).method_notes(recipe)
    assert note.startswith("Inside the model: ")
    assert "“yes”" in note


def test_a_large_table_keeps_few_samples_and_going_back_refits_nothing(monkeypatch):
    monkeypatch.setattr(lab_module, "_BULKY_CELLS", 1)
    lab = Lab(claims())
    recipes = [Recipe(method=Choice("smote", k=k), model="logistic") for k in range(1, 6)]
    first, *_ = map(lab.scored, recipes)
    held = [lab.has("resampled", lab_module.sample_key(recipe)) for recipe in recipes]
    assert held == [False, False, True, True, True]
    assert lab.scored(recipes[0]) is first
