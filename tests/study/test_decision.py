from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import average_precision_score

from rarelab import Choice, Columns, Lab, RarelabError, Recipe, SplitPlan, ThresholdRule
from rarelab.metrics import RULES
from rarelab.study import cells, importance, pins
from rarelab.study import lab as lab_module

LOGISTIC = Recipe(Columns("label", "yes"), model="logistic")


def table(rows=3000, shift=-4.0, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["strong", "weak", "noise"])
    frame["shop"] = rng.choice(["north", "south", None], rows)
    frame["day"] = np.arange(rows) // 3
    chance = expit(shift + 1.6 * frame["strong"] + 0.8 * frame["weak"])
    return frame.assign(label=np.where(rng.random(rows) < chance, "yes", "no"))


def ruled(recipe, rule, **fields):
    return replace(recipe, decision=ThresholdRule(rule, **fields))


@pytest.fixture(scope="module")
def lab():
    return Lab(table())


@pytest.mark.parametrize("method", ["none", "smote"])
@pytest.mark.parametrize("prevalence", [None, 0.004])
def test_changing_test_labels_changes_no_threshold_or_probability(method, prevalence):
    recipe = replace(LOGISTIC, method=method, split=SplitPlan(time="day"))
    frame = table()
    honest = Lab(frame)
    test = honest.split(recipe).test
    flipped = frame["label"].iloc[test].map({"yes": "no", "no": "yes"})
    tampered = Lab(frame.assign(label=flipped.combine_first(frame["label"])))
    for rule in RULES:
        first, second = (
            each.decision(ruled(recipe, rule, prevalence=prevalence)) for each in (honest, tampered)
        )
        assert first.threshold == second.threshold
        np.testing.assert_array_equal(first.probabilities, second.probabilities)
        assert (first.matrix.tp, first.matrix.fn) == (second.matrix.fp, second.matrix.tn)


@pytest.mark.parametrize("seed", range(3))
def test_probabilities_after_smote_average_the_true_rate(seed):
    frame = table(15_000, shift=-5.3, seed=seed)
    rate = (frame["label"] == "yes").mean()
    assert rate == pytest.approx(0.02, abs=0.004)
    decision = Lab(frame).decision(replace(LOGISTIC, method="smote"))
    assert decision.test.scores.mean() > 8 * rate
    assert decision.probabilities.mean() == pytest.approx(rate, rel=0.25)


def test_a_rarer_population_raises_the_least_cost_threshold_and_lowers_probabilities(lab):
    sample, rarer = (lab.decision(ruled(LOGISTIC, "cost", prevalence=p)) for p in (None, 0.005))
    assert rarer.threshold > sample.threshold
    assert (rarer.probabilities < sample.probabilities).all()


def test_a_fixed_threshold_takes_one_fit_and_moving_it_none(monkeypatch):
    fits, train = [], lab_module.train
    monkeypatch.setattr(lab_module, "train", lambda *given: fits.append(1) or train(*given))
    fresh = Lab(table())
    flagged = [
        pins.decide(fresh, ruled(LOGISTIC, "fixed", threshold=threshold)).matrix.flagged
        for threshold in (0, 0.1, 1.001)
    ]
    assert len(fits) == 1
    assert flagged[0] == len(fresh.split(LOGISTIC).test) > flagged[1] > flagged[2] == 0


def test_too_few_rare_rows_for_a_rule_fall_back_on_the_fixed_threshold():
    tiny = Lab(table(200).assign(label=["yes"] * 2 + ["no"] * 198))
    decision, failure = pins.decide_or_fix(tiny, ruled(LOGISTIC, "f1", threshold=0.3))
    assert decision.threshold == 0.3
    assert "too few" in failure
    with pytest.raises(RarelabError, match="out-of-fold"):
        _ = decision.probabilities


def test_cells_hold_the_rows_that_the_matrix_counts(lab):
    on_a_score = float(np.sort(lab.scored(LOGISTIC).scores)[-40])
    decision = pins.decide(lab, ruled(LOGISTIC, "fixed", threshold=on_a_score))
    for cell in cells.CELLS:
        rows = cells.rows_in(decision, cell)
        scores = decision.test.scores[rows]
        assert len(rows) == getattr(decision.matrix, cell) > 0
        assert (decision.test.is_positive[rows] == (cell in ("tp", "fn"))).all()
        assert ((scores >= on_a_score) == (cell in ("tp", "fp"))).all()
        assert (np.diff(scores) <= 0).all()


@pytest.mark.parametrize("column", ["strong", "shop", "day", "label"])
def test_a_breakdown_adds_up_to_the_matrix(lab, column):
    decision = lab.decision(ruled(LOGISTIC, "f1"))
    parts = cells.break_down(decision, column)
    for cell in cells.CELLS:
        assert sum(getattr(part, cell) for part in parts.matrices) == getattr(decision.matrix, cell)
    assert column in parts.reading


def test_a_breakdown_agrees_with_grouping_by_hand(lab):
    decision = lab.decision(ruled(LOGISTIC, "f1"))
    rows = table().iloc[decision.test.rows].fillna("(blank)")
    missed = rows[(rows["label"] == "yes") & (decision.test.scores < decision.threshold)]
    parts = cells.break_down(decision, "shop")
    counted = {name: part.fn for name, part in zip(parts.names, parts.matrices, strict=True)}
    assert counted == missed["shop"].value_counts().to_dict()


def test_the_stroke_model_misses_the_young(shared_data):
    stroke = Lab(shared_data / "healthcare-dataset-stroke-data.csv")
    recipe = Recipe(model="logistic", split=SplitPlan(0.5), decision=ThresholdRule("recall"))
    parts = cells.break_down(stroke.decision(recipe), "age", 3)
    assert parts.matrices[1].recall < 0.3 < 0.85 < parts.matrices[2].recall
    assert parts.names[1] in parts.reading
    assert "luck" not in parts.reading


def test_importance_ranks_the_columns_as_the_table_was_made():
    big = Lab(table(10_000))
    measured, test = importance.permutation_importance(big, LOGISTIC), big.scored(LOGISTIC)
    assert measured.columns[:2] == ("strong", "weak")
    assert np.abs(measured.drops[2:]).max() < 0.03
    assert measured.average_precision == pytest.approx(
        average_precision_score(test.is_positive, test.scores)
    )
    assert measured.reading.startswith("Shuffling “strong”")
    pd.testing.assert_series_equal(big.dataset(LOGISTIC).X["strong"], table(10_000)["strong"])


def test_importance_on_a_sample_of_the_rows_estimates_that_on_all(monkeypatch):
    whole = importance.permutation_importance(Lab(table(15_000)), LOGISTIC)
    monkeypatch.setattr(importance, "MOST_ROWS_PER_SIDE", 1000)
    sampled = importance.permutation_importance(Lab(table(15_000)), LOGISTIC)
    assert sampled.rows < whole.rows / 2
    assert sampled.drops[0].mean() == pytest.approx(whole.drops[0].mean(), rel=0.2)


def test_importance_refuses_a_very_wide_table(monkeypatch):
    monkeypatch.setattr(importance, "MOST_COLUMNS", 2)
    with pytest.raises(RarelabError, match="up to 2 inputs"):
        importance.permutation_importance(Lab(table()), LOGISTIC)


def pair(lab, *recipes):
    return pins.Pair(recipes, tuple(pins.decide(lab, recipe) for recipe in recipes))


def test_the_threshold_against_smote_is_read_at_the_same_workload(lab):
    both = pair(lab, *pins.threshold_against_smote(ruled(LOGISTIC, "fixed", threshold=0.2)))
    plain, smote = both.decisions
    assert (plain.rule.rule, smote.threshold) == ("f1", 0.5)
    assert ("Method", "No resampling", "SMOTE") in both.table
    top = np.argsort(-plain.test.scores)[: smote.matrix.flagged]
    assert f"as B, A finds {plain.test.is_positive[top].sum()}." in both.reading


def test_two_forests_list_only_the_setting_that_differs(lab):
    both = pair(lab, *(replace(LOGISTIC, model=Choice("forest", trees=n)) for n in (5, 10)))
    assert both.obstacle is None
    assert both.table[0][1:] == ("5", "10")
    assert both.table[1][0] == "Threshold"


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (replace(LOGISTIC, seed=1), "different test rows"),
        (replace(LOGISTIC, split=SplitPlan(0.3)), "different test rows"),
        (replace(LOGISTIC, columns=Columns("label", "no")), "different classes"),
        (replace(LOGISTIC, columns=Columns("shop")), "different classes"),
        (ruled(LOGISTIC, "fixed", prevalence=0.01), "different prevalences"),
    ],
)
def test_pins_on_other_rows_are_not_compared(lab, other, cause):
    assert cause in pair(lab, LOGISTIC, other).reading
    assert pair(lab, LOGISTIC, pins.on_rows_of(other, LOGISTIC)).obstacle is None


def test_pins_with_and_without_a_column_share_their_rows(lab):
    without = replace(LOGISTIC, columns=LOGISTIC.columns.with_roles({"weak": "ignored"}))
    both = pair(lab, LOGISTIC, without)
    assert both.obstacle is None
    assert ("Column roles", "As guessed", "weak ignored") in both.table
