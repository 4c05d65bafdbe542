"""Time each ensemble beside imbalanced-learn's or scikit-learn's, with the same members.

    python -m benchmarks.models [--data FOLDER] [--tables a,b] [--models a,b]

A run is a fit on 80% of the rows and a prediction of the rest, on one thread. Average precision
and the members kept show that both sides did the same work: a boosting peer may stop early.
FOLDER holds mammography.csv and adult-train.csv; without it only the generated tables run.
"""

import argparse
import statistics
import time
from pathlib import Path
from typing import Any

import numpy as np
from imblearn import ensemble
from imblearn.over_sampling import SMOTE
from sklearn.ensemble import AdaBoostClassifier
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split
from threadpoolctl import threadpool_limits

from benchmarks.samplers import tables
from rarelab import models


def pairs(columns: int) -> dict[str, tuple[Any, Any]]:
    per_split = int(np.ceil(np.sqrt(columns)))
    return {
        "balanced-forest": (
            models.BalancedForest(columns_per_split=per_split),
            ensemble.BalancedRandomForestClassifier(200, max_features=per_split),
        ),
        "balanced-bagging": (
            models.BalancedBagging(),
            ensemble.BalancedBaggingClassifier(n_estimators=50),
        ),
        "smote-bagging": (
            models.BalancedBagging(sampler="smote", bags=5),
            ensemble.BalancedBaggingClassifier(n_estimators=5, sampler=SMOTE()),
        ),
        "easy-ensemble": (models.EasyEnsemble(), ensemble.EasyEnsembleClassifier()),
        "rusboost": (models.RUSBoost(), ensemble.RUSBoostClassifier()),
        # At this rate the peer lasts longer, so the two sides are nearer in members fitted.
        "rusboost-rate-0.02": (
            models.RUSBoost(learning_rate=0.02),
            ensemble.RUSBoostClassifier(learning_rate=0.02),
        ),
        "adaboost": (models.AdaBoost(), AdaBoostClassifier()),
    }


def run(model: Any, X: Any, y: Any) -> tuple[float, float]:
    """The fastest of up to five runs, stopping after two seconds, and the average precision."""
    train, test, known, truth = train_test_split(X, y, test_size=0.2, stratify=y, random_state=0)
    model.set_params(random_state=0)
    times: list[float] = []
    while len(times) < 5 and sum(times) < 2:
        start = time.process_time()
        scores = model.fit(train, known).predict_proba(test)[:, 1]
        times.append(time.process_time() - start)
    return min(times), average_precision_score(truth, scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--tables", type=lambda text: text.split(","))
    parser.add_argument("--models", type=lambda text: text.split(","), default=list(pairs(1)))
    options = parser.parse_args()
    print("| Table | Model | Rarelab ms | Peer ms | Times faster | Members | Average precision |")
    print("|---|---|--:|--:|--:|--:|--:|")
    gains = []
    for name, table in tables(options.data).items():
        for model in options.models if name in (options.tables or [name]) else ():
            ours, peer = pairs(table.X.shape[1])[model]
            seconds, precision = run(ours, table.X, table.y)
            peer_seconds, peer_precision = run(peer, table.one_hot, table.y)
            gains.append(peer_seconds / seconds)
            print(
                f"| {name} | {model} | {seconds * 1000:,.0f} | {peer_seconds * 1000:,.0f} "
                f"| {gains[-1]:.1f} | {len(ours.members_)} / {len(peer.estimators_)} "
                f"| {precision:.2f} / {peer_precision:.2f} |",
                flush=True,
            )
    print(f"\nGeometric mean: {statistics.geometric_mean(gains):.1f} times faster")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
