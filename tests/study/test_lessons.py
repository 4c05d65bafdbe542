from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import average_precision_score

from rarelab.data.dataset import Columns
from rarelab.data.examples import CardFraud, Shapes, Spiral
from rarelab.study.lab import Lab
from rarelab.study.lessons import accuracy, columns, cost, leak, prevalence, smote, undersampling
from rarelab.study.lessons.flat import flattened
from rarelab.study.lessons.material import MOST_ROWS, THRESHOLD, material_for, weighted
from rarelab.study.lessons.undersampling import Rule, Step
from rarelab.study.recipe import Recipe
from rarelab.study.splits import SplitPlan
from tests.tables import claims


@pytest.fixture(scope="module")
def lab():
    return Lab(Spiral().table())


@pytest.fixture(scope="module")
def spiral(lab):
    return material_for(lab, Recipe(), flattened)


@pytest.fixture(scope="module")
def distances(spiral):
    points = spiral.rows.X / spiral.rows.X.std(ddof=0)
    return cdist(points, points)


def test_a_small_table_is_used_whole_and_split_as_the_recipe_splits_it(lab, spiral):
    assert spiral.split.train.tolist() == lab.split(Recipe()).train.tolist()
    assert spiral.note == "Spiral: 2,000 training rows, 40 of them “rare”."


@pytest.mark.parametrize(("imbalance", "richer"), [(10, False), (200, True)])
def test_a_large_table_is_sampled_within_each_side_and_says_so(imbalance, richer):
    large = Lab(Shapes(rows=20_000, imbalance=imbalance).table())
    material, split = material_for(large, Recipe()), large.split(Recipe())
    assert len(material.split.train) == MOST_ROWS
    assert set(material.split.train) < set(split.train)
    assert set(material.split.test) < set(split.test)
    assert material.note.startswith("A random sample of Shapes: 3,000 training rows")
    assert ("more than their share" in material.note) == richer


def test_folds_keep_groups_apart_and_never_hold_a_test_row():
    frame = claims()
    recipe = Recipe(Columns("fraud"), split=SplitPlan(group="customer_id"))
    material = material_for(Lab(frame), recipe)
    for fold in material.folds:
        assert not set(frame.customer_id[fold.train]) & set(frame.customer_id[fold.test])
    assert sorted(material.out_of_fold().rows) == material.split.train.tolist()


def test_two_columns_are_chosen_without_the_test_rows():
    frame, recipe = claims(), Recipe(Columns("fraud"))
    frame["decoy"] = np.random.default_rng(0).normal(size=len(frame))
    chosen = material_for(Lab(frame), recipe, flattened)
    test = Lab(frame).split(recipe).test
    frame.loc[test, "decoy"] += 100 * (frame.fraud[test] == "yes")
    again = material_for(Lab(frame), recipe, flattened)
    assert list(again.rows.X) == list(chosen.rows.X)
    assert "“amount”" in chosen.note
    assert not chosen.rows.X.isna().any(axis=None)


@pytest.mark.parametrize(
    ("frame", "positive", "reason"),
    [
        (claims()[["region", "fraud"]], None, "no two continuous columns"),
        (claims(rare=5), None, "too few rows"),
        (claims(), "no", "“no” is not rare"),
    ],
)
def test_an_example_stands_in_and_the_note_says_why(frame, positive, reason):
    material = material_for(Lab(frame), Recipe(Columns("fraud", positive)), flattened)
    assert material.stands_in
    assert reason in material.note
    assert "spiral example" in material.note


def test_several_classes_become_the_positive_one_and_the_rest():
    frame = claims().assign(fraud=np.repeat(["a", "b", "c"], [400, 150, 50]))
    material = material_for(Lab(frame), Recipe(Columns("fraud")))
    assert material.dataset.classes == ("not c", "c")
    assert len(material.rare) == 40


def test_the_three_classifiers_have_their_expected_tables(lab):
    sticks = accuracy.yardsticks(lab, Recipe())
    assert sticks.question == "Why is 98% accuracy worthless here?"
    assert sticks.never.among(2500) == (2450, 0, 50, 0)
    assert sticks.perfect.among(2500) == (2450, 0, 0, 50)
    assert sticks.random(0.2).among(2500) == pytest.approx((1960, 490, 40, 10))
    assert "90% accuracy" in accuracy.yardsticks(Lab(claims()), Recipe(Columns("fraud"))).question


@pytest.mark.parametrize("share", [0.001, 0.2])
def test_prevalence_moves_precision_and_leaves_roc(spiral, share):
    rarity, scored = prevalence.rarity(spiral, share, 0.7), spiral.out_of_fold()
    weights = np.where(scored.is_positive, share / 40, (1 - share) / 1960)
    expected = average_precision_score(scored.is_positive, scored.scores, sample_weight=weights)
    assert rarity.sweep.average_precision == pytest.approx(expected)
    assert rarity.sweep.roc_auc == rarity.even.roc_auc
    assert rarity.matrix.recall >= 0.7 > rarity.sweep.at(rarity.threshold + 1e-12).recall


@pytest.mark.parametrize("rule", [Rule.NEARMISS_1, Rule.NEARMISS_2, Rule.NEARMISS_3])
def test_the_scores_shown_are_those_that_nearmiss_cut_by(spiral, distances, rule):
    thinning = undersampling.thinning(spiral, rule)
    to_rare = np.sort(distances[np.ix_(thinning.pool, spiral.rare)], axis=1)
    three = to_rare[:, -3:] if rule is Rule.NEARMISS_2 else to_rare[:, :3]
    assert thinning.scores == pytest.approx(three.mean(axis=1))
    merit = thinning.scores * (1 if rule is Rule.NEARMISS_3 else -1)
    assert merit[thinning.is_kept].min() > merit[~thinning.is_kept].max()
    assert thinning.is_kept.sum() == len(spiral.common) - len(thinning.sample.removed) == 40


def scores_reading(frame, rule):
    material = material_for(Lab(frame), Recipe(Columns("class")), flattened)
    return undersampling.thinning(material, rule).reading(Step.SCORE, 0)


def two_clouds(apart):
    is_rare = np.arange(2000) < 400
    points = np.random.default_rng(0).normal(apart * is_rare[:, None] * [1, 0], size=(2000, 2))
    return pd.DataFrame(points, columns=["a", "b"]).assign(**{"class": is_rare})


def test_nearmiss_says_when_the_scores_alone_did_not_decide():
    assert "looks at nothing else" in scores_reading(two_clouds(1), Rule.NEARMISS_1)
    assert "all of it is kept" in scores_reading(two_clouds(20), Rule.NEARMISS_3)
    on_a_grid = two_clouds(0)
    on_a_grid[["a", "b"]] = (4 * on_a_grid[["a", "b"]]).round()
    assert "tie at the cut" in scores_reading(on_a_grid, Rule.NEARMISS_1)


def test_large_values_are_written_out(spiral):
    birth = smote.birth(spiral.narrowed(spiral.dataset.X * 100_000, ""), 1)
    assert "e+" not in birth.reading(smote.Step.NEW)


def test_enn_removes_exactly_the_rows_shown_as_outvoted(spiral):
    thinning = undersampling.thinning(spiral, Rule.ENN)
    assert len(thinning.sample.removed)
    assert thinning.pool[thinning.scores >= 2].tolist() == thinning.sample.removed.tolist()


@pytest.mark.parametrize("rule", Rule)
def test_examples_alternate_and_quote_the_samplers_reason(spiral, rule):
    thinning = undersampling.thinning(spiral, rule)
    removed, kept = thinning.example(1), thinning.example(2)
    removal = thinning.sample.why_removed(thinning.pool[removed])
    assert removal.reason in thinning.reading(Step.MEASURE, removed)
    assert removal.neighbours.tolist() == thinning.neighbours.positions[removed].tolist()
    assert thinning.reading(Step.MEASURE, kept).endswith("it is kept.")


@pytest.mark.parametrize("number", [1, 7, 20])
def test_a_new_row_lies_its_gap_along_the_way_to_a_near_neighbour(spiral, distances, number):
    birth = smote.birth(spiral, number)
    nearest = spiral.rare[np.argsort(distances[birth.source, spiral.rare])[1:6]]
    assert birth.neighbours.tolist() == nearest.tolist()
    assert birth.partner in nearest
    start, end = birth.flat.points[[birth.source, birth.partner]]
    assert birth.point == pytest.approx(start + birth.gap * (end - start))


def test_boxes_leave_the_segment_of_the_same_parents(spiral):
    segment, box = smote.brood(spiral), smote.brood(spiral, gap="box")
    assert segment.siblings.tolist() == box.siblings.tolist()
    first = box.siblings[0]
    start, end = box.flat.points[[box.sample.source[first], box.sample.partner[first]]]
    on_line, in_box = ((b.points[b.siblings] - start) / (end - start) for b in (segment, box))
    assert on_line[:, 0] == pytest.approx(on_line[:, 1])
    assert in_box[:, 0] != pytest.approx(in_box[:, 1])
    assert 0 <= in_box.min() <= in_box.max() <= 1
    scale = spiral.rows.X.std(ddof=0).to_numpy()
    nearest = cdist(box.points[box.made] / scale, box.flat.points / scale).argmin(axis=1)
    assert box.strays == (~spiral.is_rare[nearest]).sum()


def test_copies_are_memorised(spiral):
    trees = smote.memorising(spiral, 20)
    assert trees.copied.training.recall == 1 > trees.plain.training.recall
    assert trees.copied.matrix.recall < 0.8
    assert "memorising" in trees.reading
    assert "memorising" not in replace(trees, copied=trees.plain).reading
    assert trees.copied.test.rows.tolist() == spiral.split.test.tolist()


def test_units_change_raw_neighbours_only(spiral):
    plain, stretched = (columns.scaling(spiral, factor, 1) for factor in (1, 1000))
    assert plain.scaled.neighbours.tolist() == stretched.scaled.neighbours.tolist()
    points = plain.flat.points
    by_height = spiral.rare[np.argsort(np.abs(points[spiral.rare, 1] - points[plain.row, 1]))]
    assert set(stretched.raw.neighbours) == set(by_height[1:6])
    for reach in (stretched.raw, stretched.scaled):
        last = points[reach.neighbours[-1]] - points[plain.row]
        assert np.linalg.norm(last / reach.radii) == pytest.approx(1)


@pytest.mark.parametrize("scaled", [True, False])
def test_the_columns_add_up_to_each_distance(lab, scaled):
    material = material_for(lab, Recipe(), columns.mixed, CardFraud)
    X = material.rows.X
    numbers, dummies = X.select_dtypes("number").astype(float), X.select_dtypes("category")
    numbers, dummies = numbers.fillna(numbers.median()), pd.get_dummies(dummies, dtype=float)
    matrix = (numbers / numbers.std(ddof=0)).join(dummies / (dummies.std(ddof=0) if scaled else 1))
    skipped = 0
    for number in range(1, 13):
        pair = columns.pair(material, number, scaled)
        one, other = X.index.get_indexer(np.array(pair.numbers) - 1)
        gower = material.rows.space().distance.between(np.array([one]), np.array([[other]]))
        assert np.nanmean(pair.gower) == pytest.approx(gower.item())
        assert pair.one_hot.sum() == pytest.approx(
            ((matrix.iloc[one] - matrix.iloc[other]) ** 2).sum()
        )
        skipped += np.isnan(pair.gower).sum()
    assert skipped


def test_rounding_keeps_the_mean_and_truncating_lowers_it(lab):
    rounding = columns.rounding(material_for(lab, Recipe(), columns.counted, CardFraud), 5)
    assert np.mean(rounding.rounded == np.rint(rounding.exact)) > 0.98
    assert not (rounding.rounded % 1).any()
    assert rounding.rounded.mean() == pytest.approx(rounding.exact.mean(), abs=0.03)
    assert rounding.truncated.mean() < rounding.exact.mean() - 0.2


def test_the_leak_finds_a_signal_in_noise():
    noise = leak.noise(0.1, 1)
    assert noise.honest.roc_auc == pytest.approx(0.5, abs=0.06)
    assert noise.leaked.roc_auc > 0.9
    assert noise.honest.prevalence == pytest.approx(0.1)
    assert noise.leaked.positives > noise.synthetic >= noise.related > noise.synthetic / 2


def test_copied_test_rows_raise_precision_and_nothing_real(spiral):
    padding = leak.padding(spiral, 1)
    honest, leaked = padding.honest.at(THRESHOLD), padding.leaked.at(THRESHOLD)
    assert leaked == replace(honest, tp=49 * honest.tp, fn=49 * honest.fn)
    assert leaked.precision > honest.precision
    assert leak.padding(spiral, 0).leaked.at(THRESHOLD) == honest


def test_weights_run_from_none_to_balance_and_meet_a_fair_rival(spiral):
    assert weighted(spiral.rows, 0).weights is None
    assert np.average(spiral.is_rare, weights=weighted(spiral.rows, 1).weights) == pytest.approx(
        0.5
    )
    assert "weights" not in cost.weighting(spiral, 0).curve_reading
    assert cost.weighting(spiral, 0.5).cost == pytest.approx(7)
    weighting = cost.weighting(spiral, 1)
    outcomes = weighting.experiment.outcomes
    assert outcomes.method.flagged > outcomes.baseline.flagged
    assert f"it finds {round(outcomes.matched.tp)}. Only a lead" in weighting.reading


def test_boosting_gives_half_the_weight_to_the_first_trees_mistakes(spiral):
    first, second, *_ = cost.boosted(spiral).rounds
    assert (first.weights == 1).all()
    matrix, heavy = first.training.at(THRESHOLD), second.weights > 1
    assert heavy.sum() == matrix.fp + matrix.fn
    assert second.weights[heavy].sum() == pytest.approx(len(heavy) / 2)
    assert second.rare_weight > first.rare_weight == pytest.approx(0.02)
