"""What a model relies on: how far its ranking of test rows falls when a column is shuffled."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.errors import RarelabError
from rarelab.metrics import Sweep
from rarelab.study.fitting import Scored, class_scores
from rarelab.study.forecast import Forecast
from rarelab.study.lab import Lab, fit_key
from rarelab.study.recipe import Recipe
from rarelab.study.rehearsal import IDLE, Cost, Rehearsal
from rarelab.study.threads import together
from rarelab.wording import count, figure, listed, quoted

SHUFFLES = 5
MOST_COLUMNS = 500
MOST_ROWS_PER_SIDE = 4000


@dataclass(frozen=True, eq=False)
class Importance:
    columns: tuple[str, ...]
    """The one relied on most comes first."""
    drops: Floats
    """The fall in average precision, columns by shuffles."""
    average_precision: float
    rows: int

    @property
    def reading(self) -> str:
        steady = np.flatnonzero(self.drops.min(axis=1) > 0)
        if not len(steady):
            return "No column lowers average precision every time that it is shuffled."
        first, *others = (quoted(self.columns[column]) for column in steady[:3])
        fallen = self.average_precision - self.drops[steady[0]].mean()
        return (
            f"Shuffling {first} takes average precision from {figure(self.average_precision)} to "
            f"{figure(fallen)} on {count(self.rows, 'test row')}."
        ) + (f" After it, the model relies most on {listed(others)}." if others else "")


def permutation_importance(lab: Lab, recipe: Recipe) -> Importance:
    """Nothing is refitted, and the threshold plays no part."""
    return lab.remember("importance", _key(recipe), partial(_measure, lab, recipe))


def importance_forecast(lab: Lab, recipe: Recipe) -> Forecast:
    """For the shuffles. A small table has one too: a slow model scores many rows for each input."""
    if lab.has("importance", _key(recipe)):
        return Forecast()
    dataset, inputs = lab.dataset(recipe), len(_inputs(lab, recipe))
    rows = SHUFFLES * len(_sample(lab.scored(recipe), np.random.default_rng(0)))
    model, rehearsal = lab.model(recipe), Rehearsal(lab, recipe, lab.split(recipe).train)

    def prepare(size: int) -> tuple[int, Callable[[], object]]:
        X = dataset.X.take(rehearsal.positions(size))
        return len(X), partial(class_scores, model, X, len(dataset.classes))

    pace = rehearsal.once(("scoring", fit_key(recipe)), lambda: rehearsal.pace(prepare, rows), IDLE)
    return Forecast.of([Cost(pace.at(rows), 0)] * inputs)


def _key(recipe: Recipe) -> Hashable:
    return fit_key(recipe), recipe.decision.prevalence


def _inputs(lab: Lab, recipe: Recipe) -> list[str]:
    names = list(lab.dataset(recipe).X.columns)
    if len(names) > MOST_COLUMNS:
        raise RarelabError(
            f"Importance is measured for up to {MOST_COLUMNS:,} inputs, and this table has "
            f"{len(names):,}."
        )
    return names


def _measure(lab: Lab, recipe: Recipe) -> Importance:
    dataset, names = lab.dataset(recipe), _inputs(lab, recipe)
    model, test = lab.model(recipe), lab.scored(recipe)
    rng = np.random.default_rng(recipe.seed)
    picked = _sample(test, rng)
    rows, is_positive = test.rows[picked], test.is_positive[picked]
    # The sample may hold more than its share of positives, so the weights put that right, and
    # shuffled values are drawn from all the test rows.
    prevalence = recipe.decision.prevalence or test.sweep.prevalence
    donors = np.concatenate([rng.permutation(test.rows)[picked] for _ in range(SHUFFLES)])
    stacked = dataset.X.take(np.tile(rows, SHUFFLES)).reset_index(drop=True)

    def area(scores: Floats) -> float:
        return Sweep(is_positive, scores, prevalence).average_precision

    def shuffled_areas(name: str) -> list[float]:
        X = stacked.copy(deep=False)
        X[name] = dataset.X[name].take(donors).reset_index(drop=True)
        scores = class_scores(model, X, len(dataset.classes))[:, dataset.positive_code]
        return list(map(area, scores.reshape(SHUFFLES, -1)))

    intact = area(test.scores[picked])
    drops = intact - np.array(together([partial(shuffled_areas, name) for name in names]))
    order = np.argsort(-drops.mean(axis=1), kind="stable")
    return Importance(tuple(names[column] for column in order), drops[order], intact, len(rows))


def _sample(test: Scored, rng: np.random.Generator) -> Ints:
    """Positions among the test rows: all, or a random draw of a side that has too many."""
    sides = (np.flatnonzero(side) for side in (test.is_positive, ~test.is_positive))
    return np.concatenate([rng.permutation(side)[:MOST_ROWS_PER_SIDE] for side in sides])
