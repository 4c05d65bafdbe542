"""Can the verdicts be trusted? Studies of tables on which the right answer is known.

Run with ``python -m benchmarks.verdicts [--studies 200]``. It fails if some method is called better
in more than 5% of the studies of pure noise, or if a planted gain is found in under 80%.
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import joblib
import numpy as np
import pandas as pd
from scipy.stats import binomtest

from rarelab.samplers import METHODS, Family, Resampled, Rows, Sampler
from rarelab.samplers.method import Method
from rarelab.samplers.unchanged import NoResampling
from rarelab.study.comparison import MEASURES, ComparisonPlan, compare
from rarelab.study.lab import Lab
from rarelab.study.recipe import Choice, Recipe

MOST_FALSE_CLAIMS = 0.05
FEWEST_FINDS = 0.8
MODELS = {"logistic": Choice("logistic"), "boosting": Choice("boosting", trees=20)}
_BOUNDARY = 1.8


def noise(seed: int, rows: int = 500, rare: int = 50) -> pd.DataFrame:
    """The class has nothing to do with the inputs, so no method can help."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 5)), columns=list("abcde"))
    return frame.assign(label=np.where(rng.permutation(rows) < rare, "rare", "common"))


def flipped(seed: int, rows: int = 1000) -> pd.DataFrame:
    """A rule sets the class, and then a tenth of the labels are flipped."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 40))).add_prefix("x")
    is_rare = _truth(frame) ^ (rng.random(rows) < 0.1)
    return frame.assign(label=np.where(is_rare, "rare", "common"))


def _truth(frame: pd.DataFrame) -> np.ndarray:
    return (frame["x0"] + frame["x1"] > _BOUNDARY).to_numpy()


@dataclass(eq=False, repr=False, kw_only=True)
class Repair(Sampler):
    """Knows the rule, and puts the training labels right. The test labels stay flipped."""

    def resample(self, rows: Rows) -> Resampled:
        labels = pd.Series(np.where(_truth(rows.X), "rare", "common"), dtype=rows.y.dtype)
        return replace(NoResampling().resample(rows), y=labels)


@contextmanager
def offering(name: str, sampler: type[Sampler]) -> Iterator[None]:
    """Make a sampler a method for a while."""
    METHODS[name] = Method(name, name.capitalize(), Family.CLEANING, "", {}, sampler)
    try:
        yield
    finally:
        del METHODS[name]


def called_better(frame: pd.DataFrame, model: Choice, plan: ComparisonPlan) -> list[str]:
    comparison = compare(Lab(frame), Recipe(model=model), plan, workers=1)
    assert not any(row.failure for row in comparison.rows)
    return [row.entry.method.name for row in comparison.rows if row.verdict == "better"]


def claims_on_noise(seed: int, model: Choice, plan: ComparisonPlan) -> bool:
    return bool(called_better(noise(seed), model, plan))


def finds_planted_gain(seed: int, model: Choice, plan: ComparisonPlan) -> bool:
    methods = ["repair", *(plan.methods or ["smote", "random-over", "random-under"])]
    with offering("repair", Repair):
        return "repair" in called_better(flipped(seed), model, replace(plan, methods=methods))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--studies", type=int, default=200, help="Of noise; a quarter as many else."
    )
    parser.add_argument("--model", choices=MODELS, default="logistic")
    metrics = [name for name, measure in MEASURES.items() if not measure.is_macro]
    parser.add_argument("--metric", choices=metrics, default=ComparisonPlan.metric)
    arguments = parser.parse_args()
    model, plan = MODELS[arguments.model], ComparisonPlan(metric=arguments.metric)
    shares = []
    for title, study, studies in (
        ("Pure noise, anything called better", claims_on_noise, arguments.studies),
        ("Planted gain found", finds_planted_gain, max(1, arguments.studies // 4)),
    ):
        calls = (joblib.delayed(study)(seed, model, plan) for seed in range(studies))
        hits = sum(joblib.Parallel(n_jobs=-1)(calls))
        low, high = binomtest(hits, studies).proportion_ci()
        print(f"{title}: {hits} of {studies} studies (95% interval {low:.1%} to {high:.1%})")
        shares.append(hits / studies)
    return int(shares[0] > MOST_FALSE_CLAIMS or shares[1] < FEWEST_FINDS)


if __name__ == "__main__":
    # Functions of __main__ would reach the workers with a copy of the registry, not the real one.
    from benchmarks import verdicts

    sys.exit(verdicts.main())
