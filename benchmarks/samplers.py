"""Time each sampler beside imbalanced-learn's, and measure its peak memory.

    python -m benchmarks.samplers [--data FOLDER] [--tables a,b] [--methods a,b] [--limit 30]

FOLDER holds mammography.csv and adult-train.csv; without it only the generated tables run.
Each side gets one thread and is timed in processor seconds, which other work disturbs less.
A peer that passes the limit, and three times our time, is stopped: its time is a lower bound.
"""

import argparse
import contextlib
import multiprocessing
import signal
import statistics
import time
import tracemalloc
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from imblearn import combine, over_sampling, under_sampling
from sklearn.datasets import make_classification
from threadpoolctl import threadpool_limits

from rarelab.samplers import METHODS


class Table(NamedTuple):
    X: Any
    y: Any
    one_hot: Any
    """What a peer that takes only numbers is given. Encoding it is not timed."""


def generated(rows: int, columns: int, rare: float) -> Table:
    X, y = make_classification(
        rows,
        columns,
        n_informative=min(columns, 10),
        n_redundant=0,
        weights=[1 - rare],
        flip_y=0,
        random_state=0,
    )
    return Table(X, y, X)


def real(path: Path) -> Table:
    frame = pd.read_csv(path, header=None, skipinitialspace=True, na_values="?").add_prefix("c")
    X, y = frame.iloc[:, :-1], pd.factorize(frame.iloc[:, -1])[0]
    numeric = X.select_dtypes("number")
    if numeric.shape == X.shape:
        matrix = np.ascontiguousarray(X)
        return Table(matrix, y, matrix)
    X = X.astype(dict.fromkeys(X.columns.difference(numeric.columns), "category"))
    scaled = X.assign(**((numeric - numeric.min()) / (numeric.max() - numeric.min())))
    return Table(X, y, np.ascontiguousarray(pd.get_dummies(scaled, dtype=float)))


def tables(folder: Path | None) -> dict[str, Table]:
    found = {"2000x2": generated(2000, 2, 0.02), "100000x30": generated(100_000, 30, 0.005)}
    if folder is None:
        return found | {"11000x6": generated(11_000, 6, 0.023)}
    return found | {
        "mammography": real(folder / "mammography.csv"),
        "adult": real(folder / "adult-train.csv"),
    }


def peers() -> dict[str, Any]:
    """imbalanced-learn's samplers, set to follow the same rules as our defaults."""
    over, under, seeded, mode = over_sampling, under_sampling, {"random_state": 0}, "mode"
    every_class = under.EditedNearestNeighbours(sampling_strategy="all", kind_sel=mode)
    return {
        "smote": over.SMOTE(**seeded),
        "random-over": over.RandomOverSampler(**seeded),
        "random-under": under.RandomUnderSampler(**seeded),
        **{f"nearmiss-{version}": under.NearMiss(version=version) for version in (1, 2, 3)},
        "enn": under.EditedNearestNeighbours(kind_sel=mode),
        "tomek": under.TomekLinks(),
        "adasyn": over.ADASYN(**seeded),
        "borderline-smote": over.BorderlineSMOTE(**seeded),
        "kmeans-smote": over.KMeansSMOTE(cluster_balance_threshold=0.005, **seeded),
        "rose": over.RandomOverSampler(shrinkage=1, **seeded),
        "svm-smote": over.SVMSMOTE(**seeded),
        "cluster-centroids": under.ClusterCentroids(**seeded),
        "cnn": under.CondensedNearestNeighbour(**seeded),
        "instance-hardness": under.InstanceHardnessThreshold(**seeded),
        "oss": under.OneSidedSelection(**seeded),
        "all-knn": under.AllKNN(kind_sel=mode),
        "ncr": under.NeighbourhoodCleaningRule(),
        "repeated-enn": under.RepeatedEditedNearestNeighbours(kind_sel=mode),
        "smote-enn": combine.SMOTEENN(enn=every_class, **seeded),
        "smote-tomek": combine.SMOTETomek(**seeded),
    }


def best_time(sampler: Any, X: Any, y: Any) -> float:
    """The fastest of up to nine runs, stopping once they have taken a second."""
    times: list[float] = []
    while len(times) < 9 and sum(times) < 1:
        start = time.thread_time()
        sampler.fit_resample(X, y)
        times.append(time.thread_time() - start)
    return min(times)


def peer_time(method: str, table: Table, limit: float) -> float:
    """Seconds; infinite past the limit, and NaN if the peer refuses the table."""
    sampler, X = peers()[method], table.one_hot
    if isinstance(table.X, pd.DataFrame) and method in ("smote", "random-over", "random-under"):
        X = table.X
        if method == "smote":
            sampler = over_sampling.SMOTENC("auto", random_state=0)
    context = multiprocessing.get_context("fork")
    seconds = context.Value("d", np.nan)

    def run() -> None:
        warnings.simplefilter("ignore")
        signal.setitimer(signal.ITIMER_PROF, limit)
        with contextlib.suppress(RuntimeError, ValueError):
            seconds.value = best_time(sampler, X, table.y)

    process = context.Process(target=run)
    process.start()
    process.join()
    return np.inf if process.exitcode == -signal.SIGPROF else seconds.value


def memory(method: str, table: Table) -> tuple[float, float]:
    """The peak allocated during one run, and the size of its input plus its output, in MB."""
    tracemalloc.start()
    X, y = METHODS[method].build({}, 0).fit_resample(table.X, table.y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    parts = (table.X, table.y, X, y)
    return peak / 1e6, sum(pd.DataFrame(part).memory_usage().sum() for part in parts) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--tables", type=lambda text: text.split(","))
    parser.add_argument("--methods", type=lambda text: text.split(","), default=list(peers()))
    parser.add_argument("--limit", type=float, default=30, help="seconds for each peer")
    options = parser.parse_args()
    print("| Table | Method | Rarelab ms | Peer ms | Times faster | Peak MB | Data MB |")
    print("|---|---|--:|--:|--:|--:|--:|")
    gains = []
    for name, table in tables(options.data).items():
        for method in options.methods if name in (options.tables or [name]) else ():
            ours = best_time(METHODS[method].build({}, 0), table.X, table.y)
            limit = max(options.limit, 3 * ours)
            theirs = peer_time(method, table, limit)
            peer, gain = "fails", ""
            if not np.isnan(theirs):
                bound, theirs = "> " if np.isinf(theirs) else "", min(theirs, limit)
                gains.append(theirs / ours)
                peer, gain = f"{bound}{theirs * 1000:,.1f}", f"{bound}{gains[-1]:,.1f}"
            peak, data = memory(method, table)
            cells = name, method, f"{ours * 1000:,.1f}", peer, gain, f"{peak:,.0f}", f"{data:,.0f}"
            print("| " + " | ".join(cells) + " |", flush=True)
    print(f"\nGeometric mean, one thread each: {statistics.geometric_mean(gains):.1f} times faster")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
