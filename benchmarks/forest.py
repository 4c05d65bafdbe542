"""A 200-tree forest on 30,000 × 30 with the fast extra, beside scikit-learn's.

Run with ``python -m benchmarks.forest``. Both sides use every core, and are judged on 30,000
other rows.
"""

import os
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import average_precision_score
from sklearn.model_selection import train_test_split
from sklearn.utils.class_weight import compute_sample_weight

from benchmarks.common import seconds
from benchmarks.samplers import generated
from rarelab import Forest


def main() -> None:
    X, y, _ = generated(60_000, 30, 0.02)
    gappy = np.where(np.random.default_rng(0).random(X.shape) < 0.05, np.nan, X)
    for title, table, weighted in (("complete", X, 0), ("5% gaps", gappy, 0), ("weighted", X, 1)):
        train, test, known, truth = train_test_split(
            table, y, test_size=0.5, stratify=y, random_state=0
        )
        weights = compute_sample_weight("balanced", known) if weighted else None
        shape = {"max_features": 6, "min_samples_split": 21, "n_jobs": os.cpu_count()}
        sides = (
            Forest(engine="intel", random_state=0),
            RandomForestClassifier(200, random_state=0, **shape),
        )
        ours, theirs = (seconds(partial(side.fit, train, known, weights)) for side in sides)
        areas = [average_precision_score(truth, side.predict_proba(test)[:, 1]) for side in sides]
        print(
            f"{title:<9} Rarelab {ours:.2f} s, scikit-learn {theirs:.2f} s, {theirs / ours:.1f}× "
            f"faster; average precision {areas[0]:.3f} and {areas[1]:.3f}"
        )


if __name__ == "__main__":
    main()
