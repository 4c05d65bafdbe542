import io
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import gaussian_kde, ttest_rel
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import mean_absolute_error, root_mean_squared_error
from sklearn.neighbors import KNeighborsRegressor

from rarelab.data.dataset import Columns
from rarelab.data.examples import InsuranceLosses
from rarelab.data.target import in_range, suggest_range
from rarelab.errors import RarelabError
from rarelab.export.files import to_bytes
from rarelab.export.tables import resampled_table
from rarelab.models import REGRESSORS, Regressor
from rarelab.plots import regression as plots
from rarelab.study.lab import Lab
from rarelab.study.recipe import Recipe
from rarelab.study.regression import (
    RANGE_METHODS,
    Predicted,
    RegressionPlan,
    density_weights,
    regression_trial,
    sentences,
)

LOSSES = InsuranceLosses().table().frame[::4].reset_index(drop=True)
LARGE = Recipe(Columns("loss", rare_above=16_000))


def try_out(method="smote", frame=LOSSES, recipe=LARGE, regressor="linear", **values):
    return regression_trial(Lab(frame), recipe, RegressionPlan(method, regressor, **values))


def exported(trial):
    return trial.sample.with_numbers(resampled_table(trial.sample.change))


def line(rows=500):
    x = np.random.default_rng(0).normal(size=rows)
    return pd.DataFrame({"x": x, "y": 3 * x + 1})


@pytest.mark.parametrize("method", ["smote", "random-over", "random-under"])
@pytest.mark.parametrize("ratio", [1, 4])
def test_resampling_reaches_the_ratio_by_range(method, ratio):
    numbers = try_out(method, ratio=ratio).sample.numbers
    assert (numbers <= 16_000).sum() / (numbers > 16_000).sum() == pytest.approx(ratio, rel=0.01)


@pytest.mark.parametrize("rare", [(None, 6), (-4, None), (-5, 7)])
def test_smote_moves_the_number_with_the_inputs_and_stays_in_its_tail(rare):
    recipe = Recipe(Columns("y", rare_below=rare[0], rare_above=rare[1]))
    table = exported(try_out(frame=line(), recipe=recipe, k=25))
    made = table[table["rarelab_origin"] == "synthetic"]
    assert made["y"].nunique() > 200
    np.testing.assert_allclose(made["y"], 3 * made["x"] + 1)
    assert in_range(made["y"].to_numpy(), rare).all()


def test_the_download_traces_each_number_to_training_rows():
    trial = try_out()
    table = pd.read_csv(io.BytesIO(to_bytes(exported(trial))))
    assert table["loss"].dtype == LOSSES["loss"].dtype
    assert table["loss"].tolist() == trial.sample.numbers.tolist()
    made = table[table["rarelab_origin"] == "synthetic"]
    rows = [made[name].astype(int) - 1 for name in ("rarelab_row", "rarelab_partner")]
    first, second = (LOSSES["loss"][row].to_numpy() for row in rows)
    np.testing.assert_allclose(
        made["loss"], first + made["rarelab_gap"] * (second - first), atol=0.5
    )
    assert made["claim_id"].isna().all()
    assert np.isin(rows, trial.sample.change.rows).all()


@pytest.mark.parametrize("method", RANGE_METHODS)
def test_nothing_is_learnt_from_the_numbers_of_test_rows(method):
    test = Lab(LOSSES).split(LARGE).test
    changed = LOSSES.copy()
    changed.loc[test, "loss"] = np.where(LOSSES["loss"][test] > 16_000, 9_000_000, 1)
    honest, tampered = try_out(method), try_out(method, changed)
    assert honest.method.actual.tolist() == LOSSES["loss"][test].tolist()
    for name, predicted in honest.contenders.items():
        np.testing.assert_array_equal(predicted.predicted, tampered.contenders[name].predicted)


@pytest.mark.parametrize("strength", [0, 0.5, 1])
def test_density_weights_invert_a_kernel_estimate(strength):
    numbers = np.random.default_rng(0).lognormal(size=800)
    expected = gaussian_kde(numbers, "silverman")(numbers) ** -strength
    weights = density_weights(numbers, strength)
    np.testing.assert_allclose(weights, expected / expected.mean(), rtol=0.06)
    assert weights.mean() == pytest.approx(1)


@pytest.mark.parametrize("regressor", REGRESSORS)
def test_every_regressor_learns_and_heeds_the_weights(regressor):
    trial = try_out("density-weight", regressor=regressor)
    assert trial.baseline.errors.rmse < trial.contenders["Always the mean"].errors.rmse
    assert trial.baseline.predicted.min() >= 0
    assert trial.method.predicted.mean() > trial.baseline.predicted.mean()
    assert exported(trial)["rarelab_weight"].mean() == pytest.approx(1)


def test_errors_follow_their_definitions():
    trial = try_out()
    actual, predicted = trial.method.actual, trial.method.predicted
    rare, called = actual > 16_000, predicted > 16_000
    assert trial.table().loc["SMOTE for regression"].tolist() == pytest.approx(
        [
            mean_absolute_error(actual[rare], predicted[rare]),
            mean_absolute_error(actual[~rare], predicted[~rare]),
            mean_absolute_error(actual, predicted),
            root_mean_squared_error(actual, predicted),
            (rare & called).sum(),
            (~rare & called).sum(),
        ]
    )
    paired = ttest_rel(trial.method.misses[rare], trial.baseline.misses[rare])
    assert trial.method.rare_difference(trial.baseline) == pytest.approx(
        tuple(paired.confidence_interval())
    )


@given(st.integers(0, 1000), st.sampled_from([(None, 1), (-1, None), (-1, 1)]), st.floats(1, 3))
def test_the_shift_is_the_best_that_its_cost_allows(seed, rare, allowance):
    rng = np.random.default_rng(seed)
    actual = np.append(rng.normal(size=100), [-3, 3])
    plain = Predicted(actual, 0.4 * actual + rng.normal(rng.normal(0, 0.3), 0.3, 102), rare)
    limit = plain.errors.usual * allowance
    chosen = plain.shifted(plain.shift_costing(limit)).errors
    others = [plain.shifted(shift).errors for shift in np.linspace(0, 4, 50)]
    assert chosen.usual <= limit + 1e-6
    assert chosen.rare <= min(other.rare for other in others if other.usual <= limit) + 1e-6


def test_predicting_higher_everywhere_earns_no_verdict_but_knowledge_does():
    trial = try_out()
    plain = trial.baseline

    def verdict(predicted):
        return replace(trial, method=replace(plain, predicted=predicted)).verdict

    assert trial.rare_rows >= 10
    for extra in (500, 3000, 10_000):
        assert verdict(plain.predicted + extra) != "better"
    assert verdict(np.where(plain.is_rare, plain.actual, plain.predicted)) == "better"
    assert verdict(np.where(plain.is_rare, -plain.actual, plain.predicted)) == "worse"


def test_on_noise_the_gain_in_the_rare_range_is_seldom_credited():
    credited = 0
    for seed in range(20):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(rng.random((2000, 3))).assign(y=rng.lognormal(size=2000))
        trial = try_out(frame=frame, recipe=Recipe(Columns("y", rare_above=5)))
        assert trial.method.errors.rare < trial.baseline.errors.rare
        assert f"adding {sentences.amount(trial.shift)} to every" in sentences.reading(trial)
        credited += trial.verdict == "better"
    assert credited <= 2  # A 95% interval allows one in 40.


def test_two_rare_rows_give_a_result_that_says_how_little_it_rests_on():
    frame = line()
    recipe = Recipe(Columns("y", rare_above=frame["y"].nlargest(3).iloc[-1]))
    trial = try_out("random-over", frame, recipe)
    assert trial.verdict == "unclear"
    assert "only 1 rare row to test on" in sentences.reading(trial)
    assert "too few to divide" in trial.notes[-1]


def test_a_new_method_refits_no_baseline(monkeypatch):
    lab, fits, fit = Lab(LOSSES), [], Regressor.fit
    monkeypatch.setattr(Regressor, "fit", lambda *given: fits.append(1) or fit(*given))
    regression_trial(lab, LARGE, RegressionPlan("smote", "linear"))
    both = len(fits)
    for k in (5, 9):  # Random over-sampling has no use for k.
        regression_trial(lab, LARGE, RegressionPlan("random-over", "linear", k=k))
    assert len(fits) == both * 1.5


def test_any_regressor_is_accepted_and_bad_input_is_named():
    assert try_out(regressor=KNeighborsRegressor()).plan.regressor_title == "KNeighborsRegressor"
    infinite = LOSSES.assign(loss=LOSSES["loss"].where(LOSSES.index > 0, np.inf))
    for arguments, cause in (
        ({"method": "density-weight", "regressor": KNeighborsRegressor()}, "takes no weights"),
        ({"regressor": LogisticRegression()}, "scikit-learn regressor"),
        ({"method": "enn"}, "method must be one of"),
        ({"ratio": 0.5}, "ratio must be"),
        ({"recipe": Recipe(Columns("cause"))}, "No range of the target “cause”"),
        ({"recipe": Recipe(Columns("loss"))}, "Mark the range"),
        ({"frame": infinite}, "1 infinite value"),
    ):
        with pytest.raises(RarelabError, match=cause):
            try_out(**arguments)


@pytest.mark.parametrize("method", RANGE_METHODS)
@pytest.mark.parametrize("long_tail", [False, True])
def test_figures_are_valid_and_keep_names_as_text(method, long_tail):
    frame = line().assign(y=lambda f: np.sinh(f["y"]) if long_tail else f["y"])
    recipe = Recipe(Columns("<b>", rare_below=-4, rare_above=6))
    trial = try_out(method, frame.rename(columns={"y": "<b>"}), recipe)
    scatter = plots.predicted_against_actual(trial, trial.method)
    assert sum(len(trace["x"]) for trace in scatter.data) == len(trial.method.actual)
    sizes = plots.target_distribution(trial.dataset, trial.baseline.rare)
    assert [sum(bars["y"]) for bars in sizes.data] == trial.dataset.counts.tolist()
    assert go.Figure(sizes.to_dict()).layout.yaxis.type != "log"
    for drawn in (scatter, sizes, plots.trade_off(trial), plots.training_distribution(trial)):
        assert "<b>" not in str(go.Figure(drawn.to_dict()).layout)
    assert f"{trial.sample.change.before[1]} of 400" in sentences.training_change(trial)


@pytest.mark.parametrize("method", RANGE_METHODS)
def test_forest_fires_are_not_flattered(method, shared_data):
    lab = Lab(shared_data / "forestfires.csv")
    recipe = Recipe(Columns("area", rare_above=suggest_range(lab.table.frame["area"])[1]))
    trial = regression_trial(lab, recipe, RegressionPlan(method, "linear"))
    assert trial.rare_rows == 5
    assert trial.verdict in ("baseline", "unclear")
    assert trial.table()["overall"].idxmin() == "Always the median"
