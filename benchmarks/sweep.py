"""One sweep with all its figures, against the separate scikit-learn calls.

Run with ``python -m benchmarks.sweep``. It fails if the figures differ, or if the sweep takes half
of scikit-learn's time or more. Rarelab's side also computes intervals, the gains and cost curves
and a best-F1 threshold, which scikit-learn is not asked for.
"""

import sys
import time

import numpy as np
from scipy.special import expit
from sklearn import metrics

from rarelab.arrays import Bools, Floats
from rarelab.metrics import Sweep, ThresholdRule, choose_threshold

ROWS = 1_000_000
REPEATS = 5


def with_rarelab(labels: Bools, scores: Floats) -> list[float]:
    sweep = Sweep(labels, scores)
    sweep.roc_curve()
    sweep.precision_recall_curve()
    sweep.gains_curve()
    sweep.cost_curve(10, 1)
    _ = sweep.roc_auc_interval, sweep.average_precision_interval
    choose_threshold(ThresholdRule("f1"), sweep, cases=ROWS)
    matrix = sweep.at(0.5)
    figures = matrix.statistics()
    return [sweep.roc_auc, sweep.average_precision, matrix.tp, figures["f1"], figures["mcc"]]


def with_scikit_learn(labels: Bools, scores: Floats) -> list[float]:
    metrics.roc_curve(labels, scores)
    metrics.precision_recall_curve(labels, scores)
    flagged = scores >= 0.5
    return [
        metrics.roc_auc_score(labels, scores),
        metrics.average_precision_score(labels, scores),
        metrics.confusion_matrix(labels, flagged)[1, 1],
        metrics.f1_score(labels, flagged),
        metrics.matthews_corrcoef(labels, flagged),
    ]


def race(labels: Bools, scores: Floats) -> Floats:
    """Each side's best time in seconds, taking turns so that both meet the same load."""
    seconds = np.empty((REPEATS, 2))
    for repeat in range(REPEATS):
        figures = []
        for side, compute in enumerate((with_rarelab, with_scikit_learn)):
            start = time.perf_counter()
            figures.append(compute(labels, scores))
            seconds[repeat, side] = time.perf_counter() - start
        np.testing.assert_allclose(*figures, rtol=1e-9)
    return seconds.min(axis=0)


def main() -> int:
    rng = np.random.default_rng(0)
    print(f"{ROWS:,} scores, best of {REPEATS}")
    print(f"{'':28}{'Rarelab':>10}{'scikit-learn':>14}{'Speed-up':>10}")
    speed_ups = []
    for share, tied in [(0.001, False), (0.02, False), (0.3, False), (0.02, True)]:
        labels = rng.random(ROWS) < share
        scores = expit(rng.normal(size=ROWS) + 2 * labels - 2)
        ours, theirs = race(labels, scores.round(2) if tied else scores)
        speed_ups.append(theirs / ours)
        name = f"{share:.1%} rare, {'tied' if tied else 'distinct'} scores"
        print(f"{name:28}{ours:9.3f}s{theirs:13.3f}s{theirs / ours:9.1f}×")
    return int(min(speed_ups) <= 2)


if __name__ == "__main__":
    sys.exit(main())
