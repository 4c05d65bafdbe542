"""Lesson 7: class weights, and boosting as weights that are set again every round."""

from dataclasses import dataclass

import numpy as np

from rarelab.arrays import Bools, Floats
from rarelab.metrics import ConfusionMatrix, Sweep
from rarelab.models import AdaBoost
from rarelab.samplers import NoResampling
from rarelab.study.experiment import Experiment, finds
from rarelab.study.fitting import Scored, train
from rarelab.study.lessons.flat import Flat, flat_of
from rarelab.study.lessons.material import THRESHOLD, Material, weighted
from rarelab.study.recipe import Choice, Recipe
from rarelab.wording import count, figure, percent

ROUNDS = 30
_DEPTH = 3


@dataclass(frozen=True, eq=False)
class Weighting:
    experiment: Experiment
    cost: float
    """How many common rows one rare row weighs as much as."""

    @property
    def scored(self) -> Scored:
        return self.experiment.method

    @property
    def scores_reading(self) -> str:
        scored = self.scored
        weighs = "the same as" if self.cost == 1 else f"{self.cost:,.3g} times"
        return (
            f"A rare row weighs {weighs} a common one. The mean score is "
            f"{percent(scored.scores.mean())}, where {percent(scored.sweep.prevalence)} of the "
            "rows are rare."
        )

    @property
    def curve_reading(self) -> str:
        ours, plain = self.scored.sweep, self.experiment.baseline.sweep
        area = f"Average precision, which no threshold affects, is {figure(ours.average_precision)}"
        if self.experiment.recipe.is_baseline:
            return f"{area}."
        return f"{area} with these weights and {figure(plain.average_precision)} without."

    @property
    def reading(self) -> str:
        outcomes = self.experiment.outcomes
        plain = f"Without weights the model {finds(outcomes.baseline)}."
        if self.experiment.recipe.is_baseline:
            return plain
        weighted = f"{plain} With them it {finds(outcomes.method)}."
        if not outcomes.method.flagged:
            return weighted
        return (
            f"{weighted} With no weights and the threshold moved to flag the same "
            f"{count(outcomes.method.flagged, 'row')}, it finds {round(outcomes.matched.tp):,}. "
            "Only a lead over that figure counts, and a small one may be luck."
        )


def weighting(material: Material, towards_balance: float) -> Weighting:
    weights = weighted(material.rows, towards_balance).weights
    recipe = Recipe() if weights is None else Recipe(method=Choice("class-weight"))
    sides = material.out_of_fold(), material.out_of_fold(towards_balance)
    cost = 1 if weights is None else float(weights.max() / weights.min())
    return Weighting(Experiment(recipe, *sides, THRESHOLD, THRESHOLD), cost)


@dataclass(frozen=True, eq=False)
class Round:
    weights: Floats
    """Of the training rows as the round began, with a mean of 1."""
    rare_weight: float
    """The rare rows' share of that."""
    flagged: Bools
    """The rows of the grid that the trees so far flag together."""
    training: Sweep
    test: Sweep

    @property
    def matrix(self) -> ConfusionMatrix:
        return self.test.at(THRESHOLD)


@dataclass(frozen=True, eq=False)
class Boosted:
    flat: Flat
    rounds: list[Round]
    """Fewer than asked for if one tree made no mistake."""

    def reached(self, number: int) -> int:
        return min(number, len(self.rounds))

    def weights_reading(self, number: int) -> str:
        flags = self.rounds[self.reached(number) - 1].flagged.any()
        ground = "the orange ground" if flags else "no ground yet"
        return f"Larger dots weigh more. The trees so far flag {ground}."

    def reading(self, number: int) -> str:
        last = self.reached(number)
        now, material = self.rounds[last - 1], self.flat.material
        ended = f"Boosting ended after {count(last, 'round')}. " if last < number else ""
        return (
            f"{ended}In round {last}, the rare rows are {percent(material.is_rare.mean())} of the "
            f"rows and carry {percent(now.rare_weight)} of the weight. The vote of "
            f"{count(last, 'tree')} {finds(now.training.at(THRESHOLD))}, on the rows it learnt "
            f"from. On the test rows it {finds(now.matrix)}."
        )


def boosted(material: Material) -> Boosted:
    def compute() -> Boosted:
        flat, dataset, test = flat_of(material), material.dataset, material.split.test
        sample = NoResampling().resample(material.rows)
        model = AdaBoost(boosting_rounds=ROUNDS, depth=_DEPTH, random_state=material.seed)
        train(model, sample)
        stages = zip(
            model.staged_weights(sample.X, material.rows.classes),
            *map(model.staged_predict_proba, (flat.grid, sample.X, dataset.X.take(test))),
            strict=True,
        )
        rare = dataset.positive_code
        rounds = [
            Round(
                weights,
                float(np.average(material.is_rare, weights=weights)),
                on_grid[:, rare] >= THRESHOLD,
                Sweep(material.is_rare, on_training[:, rare]),
                Sweep(dataset.is_positive[test], on_test[:, rare]),
            )
            for weights, on_grid, on_training, on_test in stages
        ]
        return Boosted(flat, rounds)

    return material.remember("boosted", None, compute)
