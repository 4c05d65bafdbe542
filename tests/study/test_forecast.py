"""Forecasts are tested on a clock that the test controls, never on real timings."""

import itertools

import numpy as np
import pandas as pd
import pytest

from rarelab import Choice, Columns, Lab, RarelabError, Recipe, RegressionPlan, regression_trial
from rarelab.models import Logistic
from rarelab.study import forecast as module
from rarelab.study import rehearsal
from rarelab.study.comparison import ComparisonPlan, Study
from rarelab.study.comparison.estimate import study_forecast
from rarelab.study.forecast import Forecast, duration, forecast, sample_forecast
from rarelab.study.importance import SHUFFLES, importance_forecast, permutation_importance
from rarelab.study.regression.trial import regression_forecast
from rarelab.study.rehearsal import Pace
from tests.tables import claims

RECIPE = Recipe(model="logistic")


@pytest.fixture
def lab():
    rng = np.random.default_rng(0)
    return Lab(pd.DataFrame(rng.normal(size=(50_000, 3))).assign(label=rng.random(50_000) < 0.05))


@pytest.fixture
def fits_cost(monkeypatch):
    """Make a fit take this function of its rows, and everything else no time."""

    def install(cost):
        now, fit = [0.0], Logistic.fit

        def slow_fit(self, X, *rest):
            now[0] += cost(len(X))
            return fit(self, X, *rest)

        monkeypatch.setattr(Logistic, "fit", slow_fit)
        monkeypatch.setattr(rehearsal.time, "thread_time", lambda: now[0])

    return install


@pytest.mark.parametrize(
    "cost", [lambda n: 0.2 + n / 1000, lambda n: n**1.4 / 1e4, lambda n: n**2 / 1e7]
)
def test_the_time_of_a_fit_is_foretold_from_small_ones(lab, fits_cost, cost):
    fits_cost(cost)
    assert forecast(lab, RECIPE).seconds == pytest.approx(cost(40_000), rel=0.05)
    doubled = Recipe(method="random-over", model="logistic")
    assert forecast(lab, doubled).seconds == pytest.approx(cost(76_000), rel=0.05)


def test_only_work_still_to_do_is_counted(lab, fits_cost):
    fits_cost(lambda rows: rows / 100)
    assert forecast(lab, RECIPE).is_long
    lab.scored(RECIPE)
    assert forecast(lab, RECIPE) == sample_forecast(lab, RECIPE) == Forecast()
    folds = forecast(lab, RECIPE, probabilities=True).seconds
    assert folds * min(3, module.CORES) == pytest.approx(800, rel=0.05)


def test_a_studys_estimate_is_steady_and_covers_only_what_is_left(fits_cost):
    fits_cost(lambda rows: 1 + rows**1.5 / 1e4)
    lab = Lab(claims())
    small, large = (
        Study(lab, RECIPE, ComparisonPlan(["smote"], folds=3, repeats=n, references=False))
        for n in (1, 3)
    )
    whole = study_forecast(large, workers=1).seconds
    assert study_forecast(large, workers=1).seconds == whole > 0
    small.run(workers=1)
    assert study_forecast(small).seconds == 0
    assert study_forecast(large, workers=1).seconds == pytest.approx(whole * 2 / 3, rel=0.01)


def test_importance_is_foretold_from_scoring_a_few_rows(lab, monkeypatch):
    now, predict = [0.0], Logistic.predict_proba

    def slow_predict(self, X):
        now[0] += len(X) / 100
        return predict(self, X)

    monkeypatch.setattr(Logistic, "predict_proba", slow_predict)
    monkeypatch.setattr(rehearsal.time, "thread_time", lambda: now[0])
    expected = importance_forecast(lab, RECIPE)
    shuffled = 3 * SHUFFLES * permutation_importance(lab, RECIPE).rows
    assert expected.seconds * min(3, module.CORES) == pytest.approx(shuffled / 100, rel=0.01)
    assert importance_forecast(lab, RECIPE) == Forecast()


def test_a_duration_is_rounded():
    assert [duration(s) for s in (2, 41, 170, 7300)] == [
        "a few seconds",
        "about 40 seconds",
        "about 3 minutes",
        "about 2 hours",
    ]


def test_a_small_table_is_not_rehearsed():
    assert forecast(Lab(claims()), RECIPE) == Forecast()


def test_noise_cannot_flatten_the_line():
    assert Pace((500, 1500), (0.2, 0.19)).at(150_000) > 3


def test_a_sample_that_the_memory_cannot_hold_is_refused(lab, fits_cost, monkeypatch):
    fits_cost(lambda rows: 0)
    recipe = Recipe(method=Choice("random-over", perc_over=5000))
    expected = sample_forecast(lab, recipe)
    assert 1 < expected.memory / lab.resampled(recipe).X.memory_usage().sum() < 3
    expected.check_memory()
    monkeypatch.setattr(module, "free_memory", lambda: expected.memory / 2)
    with pytest.raises(RarelabError, match="GB of memory"):
        expected.check_memory()


def test_predicting_a_number_is_foretold_too(lab, monkeypatch):
    monkeypatch.setattr(rehearsal.time, "thread_time", itertools.count().__next__)
    recipe, plan = Recipe(Columns("0", rare_above=2)), RegressionPlan("random-under", "linear")
    assert regression_forecast(lab, recipe, plan).seconds > 0
    regression_trial(lab, recipe, plan)
    assert regression_forecast(lab, recipe, plan) == Forecast()
