"""A ten-method study, against imbalanced-learn's Pipeline under cross_validate(n_jobs=2).

Run with ``python -m benchmarks.compare [--data FOLDER]``. Both sides have the same folds,
boosting settings and metric, and two warm workers. The peer's samplers need complete numbers, so
it imputes, scales and one-hot encodes first. It fails unless the geometric mean of the speed-ups
is 2 or more, with none under 1.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import pandas as pd
from imblearn import combine, over_sampling, under_sampling
from imblearn.pipeline import Pipeline
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from rarelab import read_table
from rarelab.study.comparison import ComparisonPlan, Study, compare
from rarelab.study.lab import Lab
from rarelab.study.recipe import Recipe
from tests.tables import claims

FILES = ("mammography.csv", "bank-additional.csv", "adult-train.csv")
WORKERS = 2
PEERS = {
    "none": "passthrough",
    "random-under": under_sampling.RandomUnderSampler(random_state=0),
    "random-over": over_sampling.RandomOverSampler(random_state=0),
    "smote": over_sampling.SMOTE(random_state=0),
    "nearmiss-1": under_sampling.NearMiss(version=1),
    "nearmiss-2": under_sampling.NearMiss(version=2),
    "nearmiss-3": under_sampling.NearMiss(version=3),
    "enn": under_sampling.EditedNearestNeighbours(kind_sel="mode"),
    "tomek": under_sampling.TomekLinks(),
    "smote-enn": combine.SMOTEENN(
        enn=under_sampling.EditedNearestNeighbours(sampling_strategy="all", kind_sel="mode"),
        random_state=0,
    ),
}
PLAN = ComparisonPlan(methods=list(PEERS), folds=5, repeats=1, references=False)


def with_rarelab(frame: pd.DataFrame, plan: ComparisonPlan) -> tuple[float, dict[str, float]]:
    """Timed from the bare table, so guessing roles and drawing folds are included."""
    start = time.perf_counter()
    comparison = compare(Lab(frame), Recipe(), plan, workers=WORKERS)
    assert not any(row.failure for row in comparison.rows)
    return time.perf_counter() - start, {r.entry.method.name: r.value for r in comparison.rows}


def with_peer(frame: pd.DataFrame, plan: ComparisonPlan) -> tuple[float, dict[str, float]]:
    study = Study(Lab(frame), Recipe(), plan)
    folds = [(part.split.train, part.split.test) for part in study.remaining()[study.entries[0]]]
    X, y = study.dataset.X, study.dataset.is_positive.astype(int)
    prepare = make_column_transformer(
        (
            make_pipeline(SimpleImputer(), StandardScaler()),
            make_column_selector(dtype_include="number"),
        ),
        remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
    )
    model = HistGradientBoostingClassifier(
        l2_regularization=1.0, early_stopping=False, random_state=0
    )
    start, means = time.perf_counter(), {}
    for name in plan.methods:
        steps = Pipeline([("prepare", prepare), ("sample", PEERS[name]), ("model", model)])
        scores = cross_validate(
            steps, X, y, cv=folds, scoring="average_precision", n_jobs=WORKERS, error_score="raise"
        )
        means[name] = scores["test_score"].mean()
    return time.perf_counter() - start, means


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help=f"The folder that holds {', '.join(FILES)}.")
    data, speed_ups = parser.parse_args().data, []
    for name in FILES if data else ["generated"]:
        frame = read_table(data / name) if data else claims(10_000, 300).iloc[:, 3:]
        for side in (with_rarelab, with_peer):
            side(frame, ComparisonPlan(["random-under"], folds=4, repeats=1, references=False))
        (ours, our_means), (theirs, their_means) = with_rarelab(frame, PLAN), with_peer(frame, PLAN)
        speed_ups.append(theirs / ours)
        print(
            f"{name}, {len(frame):,} rows: Rarelab {ours:.1f} s, imbalanced-learn {theirs:.1f} s, "
            f"{theirs / ours:.2f}×. Average precision:"
        )
        for method in PEERS:
            print(f"  {method:14}{our_means[method]:8.3f}{their_means[method]:8.3f}", flush=True)
    mean = statistics.geometric_mean(speed_ups)
    print(f"Geometric mean of the speed-ups: {mean:.2f}×")
    return int(mean < 2 or min(speed_ups) < 1)


if __name__ == "__main__":
    sys.exit(main())
