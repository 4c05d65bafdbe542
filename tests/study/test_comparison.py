import dataclasses

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import verdicts
from rarelab.errors import RarelabError
from rarelab.metrics import ThresholdRule, holm
from rarelab.models import Model
from rarelab.plots import comparison as plots
from rarelab.plots import curves, sweeps
from rarelab.samplers import Sampler
from rarelab.study.comparison import ComparisonPlan, Grid, Study, compare
from rarelab.study.comparison.advice import half_reading, sweep_reading
from rarelab.study.comparison.column import BestColumn
from rarelab.study.comparison.table import leaderboard_table
from rarelab.study.lab import Lab
from rarelab.study.recipe import Choice, Recipe
from rarelab.study.splits import SplitPlan
from tests.tables import AWKWARD, awkward, claims

LOGISTIC = Recipe(model=Choice("logistic"))


def plan(*methods, **settings):
    return ComparisonPlan(methods, **{"folds": 4, "repeats": 1, "references": False} | settings)


def run(table, planned, recipe=LOGISTIC):
    return compare(table if isinstance(table, Lab) else Lab(table), recipe, planned, workers=1)


def parts(lab, planned, recipe=LOGISTIC):
    """Before a study runs, its baseline still needs every part."""
    study = Study(lab, recipe, planned)
    return study.remaining()[study.entries[0]]


def simple(rare=50, rows=400):
    frame = verdicts.noise(0, rows, rare)
    return frame.assign(a=frame["a"] + 1.5 * (frame["label"] == "rare"))


@pytest.fixture
def fits(monkeypatch):
    """The inputs of every model that is fitted."""
    seen, fit = [], Model.fit
    monkeypatch.setattr(Model, "fit", lambda self, X, *rest: seen.append(X) or fit(self, X, *rest))
    return seen


def scores_by_hand(frame, split):
    model = LOGISTIC.make_model().fit(
        frame.iloc[split.train, :-1], frame["label"].iloc[split.train] == "rare"
    )
    truth = (frame["label"].iloc[split.test] == "rare").to_numpy()
    return truth, model.predict_proba(frame.iloc[split.test, :-1])[:, 1]


def test_the_figures_are_scikit_learns_on_the_same_folds():
    frame, planned = simple(), plan("smote", repeats=2)
    lab = Lab(frame)
    scored = [scores_by_hand(frame, part.split) for part in parts(lab, planned)]
    baseline = run(lab, planned).baseline
    for name, reference in (
        ("average_precision", metrics.average_precision_score),
        ("roc_auc", metrics.roc_auc_score),
    ):
        assert baseline.per_fold[name] == pytest.approx([reference(*each) for each in scored])
    assert baseline.at_half.positives == 50
    assert baseline.at_half.tp == sum((truth & (s >= 0.5)).sum() for truth, s in scored) / 2


@pytest.mark.parametrize(
    ("metric", "reference"),
    [
        ("f1", metrics.f1_score),
        ("balanced_accuracy", metrics.balanced_accuracy_score),
        ("cost", lambda truth, flags: -np.mean(7 * (truth & ~flags) + 2 * (~truth & flags))),
    ],
)
def test_a_threshold_is_tuned_on_inner_folds_alone(metric, reference):
    frame = simple(rare=30, rows=120)
    lab = Lab(frame)
    recipe = dataclasses.replace(LOGISTIC, decision=ThresholdRule(miss_cost=7, false_alarm_cost=2))
    fold = parts(lab, plan())[0]
    assert len(fold.inner) == 3
    tested = np.concatenate([part.split.test for part in fold.inner])
    assert sorted(tested) == list(fold.split.train)
    truth, scores = np.hstack([scores_by_hand(frame, part.split) for part in fold.inner])
    ranked = np.sort(scores)[::-1]
    cuts = (ranked[:-1] + ranked[1:]) / 2
    best = cuts[np.argmax([round(reference(truth == 1, scores >= cut), 12) for cut in cuts])]
    truth, scores = scores_by_hand(frame, fold.split)
    found = run(lab, plan(metric=metric), recipe).baseline.per_fold[metric][0]
    assert found == pytest.approx(abs(reference(truth, scores >= best)))


def test_tuning_takes_away_the_gain_that_shows_at_a_half():
    lab = Lab(simple(rare=60, rows=1200))
    comparison = run(lab, plan("random-over", metric="balanced_accuracy"))
    baseline, method = comparison.rows
    assert method.at_half.balanced_accuracy > baseline.at_half.balanced_accuracy + 0.1
    assert method.verdict == "unclear"
    assert method.matched_found == pytest.approx(method.at_half.tp, abs=4)
    assert "Flagging as many rows without resampling finds" in half_reading(comparison)
    baseline, method = run(lab, plan("random-over", metric="brier")).rows
    assert method.value == pytest.approx(baseline.value, rel=0.05)


def test_verdicts_are_corrected_and_adjusted_over_every_row_shown():
    planned = plan("nearmiss-1", sweep=Grid("smote", k=None), references=True)
    baseline, *others = run(simple(), planned, Recipe(model=Choice("logistic", penalty=99))).rows
    assert len(others) == 1 + 4 + 2
    raw = []
    for row in others:
        change = row.per_fold["average_precision"] - baseline.per_fold["average_precision"]
        error = np.sqrt((1 / 4 + 1 / 3) * change.var(ddof=1))
        raw.append(2 * stats.t.sf(abs(change.mean()) / error, 3))
    assert [row.judgement.p_value for row in others] == pytest.approx(holm(raw))


def test_on_pure_noise_hardly_any_study_calls_a_method_better():
    planned = plan("smote", "random-under", "class-weight", folds=3, repeats=2)
    claims_made = [verdicts.claims_on_noise(seed, LOGISTIC.model, planned) for seed in range(20)]
    assert np.mean(claims_made) <= verdicts.MOST_FALSE_CLAIMS


def test_a_planted_gain_is_found_and_recommended():
    with verdicts.offering("repair", verdicts.Repair):
        comparison = run(verdicts.flipped(0), plan("repair", "random-under", folds=5, repeats=3))
        assert comparison.recipe_of(comparison.recommended).method == Choice("repair")
    assert comparison.headline == "Yes: Repair beats no resampling."
    assert comparison.recommendation.startswith("Use Repair with logistic regression. It raises")
    assert "allowing for all 2 comparisons" in comparison.recommendation


def test_for_a_cost_lower_is_better():
    with verdicts.offering("repair", verdicts.Repair):
        comparison = run(verdicts.flipped(1), plan("repair", metric="brier", folds=5, repeats=2))
    assert [row.verdict for row in comparison.leaderboard] == ["better", "baseline"]
    assert comparison.leaderboard[0].value < comparison.baseline.value
    assert "It lowers the Brier score" in comparison.recommendation


def test_the_baseline_is_recommended_when_a_method_only_leads():
    comparison = run(verdicts.noise(3), plan("smote", "random-under", "nearmiss-1", "enn"))
    assert comparison.leaderboard[0] is not comparison.baseline
    assert comparison.recommended is comparison.baseline
    assert "without resampling" in comparison.recommendation
    assert "chance could explain" in comparison.recommendation


def test_a_model_that_does_no_better_than_one_column_is_told_so():
    recipe = Recipe(model=Choice("boosting", trees=10))
    comparison = run(simple(), plan(references=True), recipe)
    assert [row.title for row in comparison.rows[1:]] == [
        "Logistic regression (reference)",
        "Best single column: a (reference)",
    ]
    assert "sorting by “a” alone" in comparison.recommendation
    assert comparison.recommended is comparison.baseline
    assert not comparison.rows[2].can_open


def test_the_single_column_may_fall_or_be_a_category_but_not_a_memorised_one():
    rng = np.random.default_rng(0)
    y = (rng.random(600) < 0.15).astype(int)
    X = pd.DataFrame({"many": pd.Categorical(rng.integers(300, size=600).astype(str))})
    X["falling"] = pd.Series(rng.normal(-y)).mask(rng.random(600) < 0.1)
    model = BestColumn(1).fit(X, y)
    assert model.column_ == "falling"
    assert metrics.roc_auc_score(y, model.predict_proba(X)[:, 1]) > 0.7
    X["kind"] = pd.Categorical(np.where(y & (rng.random(600) < 0.9), None, "usual"))
    model = BestColumn(1).fit(X, y)
    new = pd.DataFrame({"kind": pd.Categorical([None, "unseen", "usual"])})
    assert list(np.argsort(model.predict_proba(new)[:, 1])) == [2, 1, 0]


def test_each_model_has_its_own_baseline():
    comparison = run(simple(), plan("smote", models=["logistic", Choice("boosting", trees=5)]))
    assert [row.verdict == "baseline" for row in comparison.rows] == [True, False, True, False]
    method, baseline = comparison.rows[3], comparison.rows[2]
    assert method.title == "SMOTE · Gradient boosting (trees = 5)"
    assert method.judgement.difference.mean == pytest.approx(method.value - baseline.value)


def test_the_recipes_method_keeps_its_parameters():
    recipe = dataclasses.replace(LOGISTIC, method=Choice("adasyn", k=3))
    for planned in (ComparisonPlan(), plan("ADASYN")):
        assert recipe.method in [e.method for e in Study(Lab(simple()), recipe, planned).entries]
    swept = Study(Lab(simple()), recipe, plan(sweep=Grid("adasyn", ratio=(2, 3)))).entries
    assert swept[-1].method == Choice("adasyn", k=3, ratio=3)


def test_a_setting_that_is_also_a_listed_method_is_one_row():
    study = Study(Lab(simple()), LOGISTIC, plan("smote", sweep=Grid("smote", k=None, ratio=None)))
    assert len(study.entries) == 1 + 16
    assert study.entries[1].method_title == "SMOTE (k = 5, ratio = 1)"


def test_a_longer_plan_fits_only_what_is_new(fits):
    lab = Lab(simple())
    first = run(lab, plan("smote"))
    assert len(fits) == 8
    assert run(lab, plan("smote", metric="roc_auc")).is_finished
    wider = run(lab, plan("smote", "random-under"))
    assert len(fits) == 12
    assert wider.rows[1].value == first.rows[1].value
    run(lab, plan("smote", "random-under", repeats=2))
    assert len(fits) == 24


def test_identical_samples_are_fitted_once(fits):
    comparison = run(simple(), plan(Choice("random-under", ratio=50), Choice("smote", ratio=50)))
    assert len(fits) == 4
    assert [row.judgement.difference.mean for row in comparison.rows[1:]] == [0, 0]


def test_a_method_scores_the_same_alone_as_beside_those_it_shares_searches_with():
    methods = ["tomek", "enn", "nearmiss-1", "nearmiss-3", Choice("smote", k=9), "smote"]
    together = run(claims(), plan(*methods, folds=2))
    for method, row in zip(methods, together.rows[1:], strict=True):
        assert run(claims(), plan(method, folds=2)).rows[1].value == row.value


def test_a_stopped_study_keeps_its_fits_and_claims_no_more_than_the_whole(fits):
    planned = plan("class-weight", "nearmiss-1", "smote")
    study = Study(Lab(simple()), LOGISTIC, planned)
    partial = study.run(workers=1, stop=lambda: len(fits) >= 9)
    assert study.progress() == (9, 16)
    assert [row.verdict == "pending" for row in partial.rows] == [False, False, True, True]
    assert partial.recommended is None
    whole = study.run(workers=1)
    assert len(fits) == 16
    assert partial.rows[1].judgement.p_value >= whole.rows[1].judgement.p_value
    assert leaderboard_table(whole).equals(leaderboard_table(run(simple(), planned)))


def test_a_failure_stays_in_its_row():
    class Broken(Sampler):
        def resample(self, rows):
            raise ZeroDivisionError("no luck")

    recipe = Recipe(model=KNeighborsClassifier())
    with verdicts.offering("broken", Broken):
        comparison = run(simple(), plan("class-weight", "broken", "smote"), recipe)
    _, weights, broken, smote = comparison.rows
    assert "takes no weights" in weights.failure
    assert (broken.verdict, broken.failure) == ("failed", "ZeroDivisionError: no luck")
    assert smote.judgement.p_value == pytest.approx(smote.judgement.difference.p_value)
    assert "Class weights and Broken could not be run" in comparison.recommendation


def test_nothing_is_recommended_when_the_baseline_fails():
    recipe = Recipe(model=KNeighborsClassifier(100_000))
    comparison = run(simple(), plan("smote", references=True), recipe)
    assert {row.verdict for row in comparison.rows} == {"failed"}
    assert comparison.recommendation.startswith("The baseline could not be fitted. ValueError")


def test_folds_shrink_to_the_rare_class():
    comparison = run(simple(rare=3), plan("smote", folds=5, repeats=2))
    assert comparison.folds == 6
    assert "cut from 5 to 3" in comparison.notes[0]
    assert "k was lowered" in comparison.rows[1].notes[0]


def test_groups_and_time_hold_in_outer_and_inner_folds():
    frame, planned = claims(), plan(metric="f1", repeats=2)
    grouped = dataclasses.replace(LOGISTIC, split=SplitPlan(group="customer_id"))
    for part in parts(Lab(frame), planned, grouped):
        sides = (set(frame["customer_id"].iloc[s]) for s in (part.split.train, part.split.test))
        assert not set.intersection(*sides)
    timed = dataclasses.replace(LOGISTIC, split=SplitPlan(time="filed"))
    for part in parts(Lab(frame), planned, timed):
        assert part.split.train.max() < part.split.test.min()
    comparison = run(frame, planned, timed)
    assert comparison.folds == 4
    assert "not repeated" in comparison.notes[0]


def test_three_classes_are_judged_one_against_the_rest_or_by_macro_means():
    frame = simple().assign(label=lambda f: f["label"].mask(f["b"] > 0.7, "third"))
    lab = Lab(frame)
    splits = [part.split for part in parts(lab, plan())]
    assert "“rare” against the rest" in run(lab, plan()).notes[0]
    comparison = run(lab, plan("smote", metric="macro_roc_auc", references=True))
    X, y = frame.iloc[:, :-1], frame["label"]
    expected = [
        metrics.roc_auc_score(
            y.iloc[s.test],
            LOGISTIC.make_model()
            .fit(X.iloc[s.train], y.iloc[s.train])
            .predict_proba(X.iloc[s.test]),
            multi_class="ovr",
        )
        for s in splits
    ]
    assert comparison.baseline.per_fold["macro_roc_auc"] == pytest.approx(expected)
    assert comparison.rows[-1].title == "Best single column for each class (reference)"


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: ComparisonPlan(folds=1), "folds must be"),
        (lambda: ComparisonPlan(metric="accuracy"), "metric must be one of"),
        (lambda: Grid("tomek", k=None), "nothing to sweep"),
        (lambda: Grid("smote", k=[5, 5]), "two different values"),
        (lambda: Grid("smote", k=[0, 5]), "k must be"),
        (lambda: Grid("smote", ratio=None, perc_over=None), "sweep only one"),
        (lambda: run(simple(), plan("smoke")), "Did you mean smote"),
        (lambda: run(simple(), plan(sweep=Grid("smote", k=range(1, 999)))), "at most 200 rows"),
        (lambda: run(simple(), plan(metric="macro_roc_auc")), "three or more classes"),
        (lambda: run(simple(rare=1), plan()), "has 1 row"),
        (lambda: run(simple(rare=2), plan(metric="f1")), "inner folds"),
        (lambda: run(simple().assign(a=[np.inf, *np.arange(399) / 7]), plan()), "infinite"),
    ],
)
def test_what_cannot_be_compared_is_refused(attempt, message):
    with pytest.raises(RarelabError, match=message):
        attempt()


def test_a_grid_is_drawn_with_each_setting_in_its_place():
    comparison = run(simple(), plan("smote", sweep=Grid("smote", k=(3, 5, 9), ratio=(2, 4))))
    by_method = {row.entry.method: row for row in comparison.rows}
    corner = by_method[Choice("smote", k=9, ratio=2)]
    heat, lines = sweeps.heatmap(comparison), sweeps.metric_against_parameter(comparison)
    assert heat.data[0].z[0][2] == corner.judgement.difference.mean
    [line] = [trace for trace in lines.data if trace.name == "ratio = 2"]
    assert (line.x[2], line.y[2]) == (9, corner.value)
    assert "The best of the 6 settings" in sweep_reading(comparison)
    overlay = curves.precision_recall(sweeps.sweep_lines(comparison))
    assert sum(bool(trace.showlegend) for trace in overlay.data) == 7
    for drawn in (heat, lines, overlay):
        go.Figure(drawn.to_dict())


def test_the_figures_draw_the_verdicts_intervals_and_keep_names_as_text():
    frame = awkward().drop(columns=AWKWARD[2]).rename(columns={AWKWARD[0]: "<a>x</a>"})
    comparison = run(frame, plan("smote", references=True))
    drawn = go.Figure(plots.differences(comparison).to_dict())
    for trace in drawn.data:
        for x, place, reach in zip(trace.x, trace.y, trace.error_x.array, strict=True):
            row = comparison.leaderboard[place]
            assert trace.name.lower() == row.verdict
            assert x + reach == pytest.approx(row.judgement.interval.high if row.judgement else 0)
    assert "&lt;a&gt;x" in " ".join(drawn.layout.yaxis.ticktext)
    assert "<a>" not in str(go.Figure(plots.leaderboard(comparison).to_dict()))
