"""One method on held-out rows, beside no resampling and the rivals that need no method at all."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property, partial

import joblib
import numpy as np
import pandas as pd

from rarelab.data.dataset import Dataset
from rarelab.errors import RarelabError
from rarelab.models import Regressor
from rarelab.study.forecast import Forecast, is_large
from rarelab.study.lab import Lab, split_key
from rarelab.study.recipe import Recipe
from rarelab.study.regression.errors import Errors, Predicted
from rarelab.study.regression.plan import RegressionPlan
from rarelab.study.regression.resampling import RangeSample, numbers_of, resample_by_range
from rarelab.study.rehearsal import IDLE, Cost, Rehearsal
from rarelab.study.splits import Split
from rarelab.study.threads import fair_share
from rarelab.wording import quoted

FEWEST_RARE = 10
"""With fewer rare test rows there is no verdict: tail errors are too skewed for an interval."""
_FOLDS = 3


@dataclass(frozen=True, eq=False)
class RegressionTrial:
    plan: RegressionPlan
    sample: RangeSample
    method: Predicted
    baseline: Predicted
    shift: float
    """What moves the baseline as far towards the rare range as the method's cost outside it
    allows. It is learnt on training rows."""
    notes: tuple[str, ...]

    @property
    def dataset(self) -> Dataset:
        return self.sample.change.dataset

    @property
    def rare_rows(self) -> int:
        """How many of the test rows are in the rare range."""
        return int(self.baseline.is_rare.sum())

    @cached_property
    def shifted(self) -> Predicted:
        return self.baseline.shifted(self.shift)

    @cached_property
    def contenders(self) -> dict[str, Predicted]:
        """The method, the baseline and the trivial rivals, by title."""
        known = numbers_of(self.dataset)[self.sample.change.rows]
        baseline = self.plan.baseline.method_title
        shifted = {} if self.plan.is_baseline else {f"{baseline}, shifted": self.shifted}
        return {
            self.plan.method_title: self.method,
            baseline: self.baseline,
            **shifted,
            "Always the mean": self.baseline.constant(float(known.mean())),
            "Always the median": self.baseline.constant(float(np.median(known))),
        }

    def table(self) -> pd.DataFrame:
        """The ``Errors`` of each contender."""
        errors = [predicted.errors for predicted in self.contenders.values()]
        return pd.DataFrame(errors, index=list(self.contenders), columns=Errors._fields)

    @cached_property
    def verdict(self) -> str:
        """Better, worse or unclear than a shift, in the rare range; or baseline."""
        if self.plan.is_baseline:
            return "baseline"
        if self.rare_rows < FEWEST_RARE:
            return "unclear"
        # The learnt shift may cost less on the test rows than the method does, and so gain less.
        # A verdict must therefore also hold against the shift of the same cost on these rows.
        matched = self.baseline.shifted(self.baseline.shift_costing(self.method.errors.usual))
        ends = np.array([self.method.rare_difference(rival) for rival in (self.shifted, matched)])
        return "better" if (ends < 0).all() else "worse" if (ends > 0).all() else "unclear"


def regression_trial(
    lab: Lab, recipe: Recipe, plan: RegressionPlan | None = None
) -> RegressionTrial:
    """Try a plan on the recipe's target, rare range, split and seed."""
    plan = plan or RegressionPlan()
    if recipe.columns.rare_range == (None, None):
        raise RarelabError(
            f"No range of the target {quoted(lab.dataset(recipe).target)} is marked as rare. "
            "Choose a target of numbers, and set rare_above or rare_below."
        )
    stages, sides = _Stages(lab, recipe), (plan.baseline, plan)
    sample = stages.sample(plan)
    baseline, method = lab.together([partial(stages.tested, side) for side in sides])
    shift, notes = 0.0, sample.change.sample.notes
    if not plan.is_baseline:
        try:
            plain, treated = lab.together([partial(stages.out_of_fold, side) for side in sides])
        except RarelabError:
            plain, treated = lab.together([partial(stages.refitted, side) for side in sides])
            notes += (
                "The training rows are too few to divide into folds, so the shift was learnt on "
                "rows that the models had seen.",
            )
        shift = plain.shift_costing(treated.errors.usual)
    return RegressionTrial(plan, sample, method, baseline, shift, notes)


def regression_forecast(lab: Lab, recipe: Recipe, plan: RegressionPlan) -> Forecast:
    """For the fits of `regression_trial` that are not made yet."""
    if not is_large(lab, recipe):
        return Forecast()
    stages, train = _Stages(lab, recipe), lab.split(recipe).train
    rehearsal, costs = Rehearsal(lab, recipe, train), []
    for side in dict.fromkeys((plan.baseline, plan)):

        def prepare(size: int, side: RegressionPlan = side) -> tuple[int, Callable[[], object]]:
            rows = rehearsal.positions(size)
            part = Split(rows, rows[::4])
            return len(rows), lambda: stages.predict(side, stages.resample(side, part), part)

        key = stages.key(side), side.regressor
        sizes = [] if lab.has("range test", key) else [len(train)]
        if not (plan.is_baseline or lab.has("range folds", key)):
            sizes += [len(train) * (_FOLDS - 1) // _FOLDS] * _FOLDS
        for rows in sizes:
            pace = rehearsal.once(key, partial(rehearsal.pace, prepare, len(train)), IDLE)
            costs.append(Cost(pace.at(rows), 4 * 8 * rows * lab.dataset(recipe).X.shape[1]))
    return Forecast.of(costs)


@dataclass(frozen=True)
class _Stages:
    """Cached in the lab, so that a new method refits no baseline."""

    lab: Lab
    recipe: Recipe

    def sample(self, plan: RegressionPlan) -> RangeSample:
        resample = partial(self.resample, plan, self.lab.split(self.recipe))
        return self.lab.remember("range sample", self.key(plan), resample)

    def tested(self, plan: RegressionPlan) -> Predicted:
        def compute() -> Predicted:
            return self.predict(plan, self.sample(plan), self.lab.split(self.recipe))

        return self.lab.remember("range test", (self.key(plan), plan.regressor), compute)

    def refitted(self, plan: RegressionPlan) -> Predicted:
        rows = self.lab.split(self.recipe).train
        return self.predict(plan, self.sample(plan), Split(rows, rows))

    def out_of_fold(self, plan: RegressionPlan) -> Predicted:
        def compute() -> Predicted:
            rows = self.lab.split(self.recipe).train
            folds = self.lab.splitter(self.recipe).folds(rows, _FOLDS, self.recipe.seed)
            parts = [self.predict(plan, self.resample(plan, fold), fold) for fold in folds]
            actual, predicted = np.hstack([(part.actual, part.predicted) for part in parts])
            return Predicted(actual, predicted, parts[0].rare)

        return self.lab.remember("range folds", (self.key(plan), plan.regressor), compute)

    def key(self, plan: RegressionPlan) -> Hashable:
        return split_key(self.recipe), plan.method, *plan.values.items()

    def resample(self, plan: RegressionPlan, split: Split) -> RangeSample:
        dataset, rare = self.lab.dataset(self.recipe), self.recipe.columns.rare_range
        return resample_by_range(dataset, split.train, rare, plan, self.recipe.seed)

    def predict(self, plan: RegressionPlan, sample: RangeSample, split: Split) -> Predicted:
        dataset, rows = sample.change.dataset, sample.change.sample
        model = Regressor(plan.regressor, self.recipe.seed)
        with fair_share(rows.X.size):
            model.fit(rows.X, sample.numbers, rows.weights)
            # Trees summed in whichever order threads finish would differ in the last digits.
            with joblib.parallel_config("sequential", n_jobs=1):
                predicted = model.predict(dataset.X.take(split.test))
        return Predicted(numbers_of(dataset)[split.test], predicted, self.recipe.columns.rare_range)
