"""The simplest reference: sort the rows by one column."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from rarelab.arrays import Bools, Floats, Ints
from rarelab.data.columns import as_floats, as_labels
from rarelab.metrics import Sweep

_PRIOR_ROWS = 10
"""A category's rate is pulled towards the overall rate by this many rows."""

_Ranking = Callable[[pd.Series], Floats]


class BestColumn:
    """Scores each class by the one column with the best average precision on the training rows."""

    def __init__(self, positive: int) -> None:
        self._positive = positive

    def fit(self, X: pd.DataFrame, y: Ints, sample_weight: Any = None) -> Self:
        self.classes_ = np.unique(y)
        wanted = self.classes_.tolist() if len(self.classes_) > 2 else [self._positive]
        self._best = {code: _best(X, y == code) for code in wanted}
        self.column_ = self._best[self._positive][0]
        return self

    def predict_proba(self, X: pd.DataFrame) -> Floats:
        scores = {code: rank(X[name]) for code, (name, rank) in self._best.items()}
        return np.column_stack(
            [scores.get(code, 1 - scores[self._positive]) for code in self.classes_.tolist()]
        )


def _best(X: pd.DataFrame, wanted: Bools) -> tuple[str, _Ranking]:
    candidates = (
        (merit, str(name), ranking)
        for name, column in X.items()
        for merit, ranking in (
            _by_order(column, wanted)
            if is_numeric_dtype(column) or is_datetime64_any_dtype(column)
            else _by_rate(column, wanted)
        )
    )
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _by_order(column: pd.Series, wanted: Bools) -> list[tuple[float, _Ranking]]:
    """Rising and falling, as shares of the training rows. A gap takes the middle place."""
    values = as_floats(column)
    levels, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
    if not len(levels):
        return []
    places = (np.cumsum(sizes) - sizes / 2) / sizes.sum()

    def rising(new: pd.Series) -> Floats:
        return np.asarray(np.nan_to_num(np.interp(as_floats(new), levels, places), nan=0.5))

    own = rising(column)
    return [
        (Sweep(wanted, own).average_precision, rising),
        (Sweep(wanted, 1 - own).average_precision, lambda new: 1 - rising(new)),
    ]


def _by_rate(column: pd.Series, wanted: Bools) -> list[tuple[float, _Ranking]]:
    codes, levels = pd.factorize(as_labels(column), use_na_sentinel=False)
    overall = wanted.mean()

    def rates(rows: Bools) -> Floats:
        hits = np.bincount(codes[rows & wanted], minlength=len(levels))
        sizes = np.bincount(codes[rows], minlength=len(levels))
        return np.asarray((hits + _PRIOR_ROWS * overall) / (sizes + _PRIOR_ROWS))

    # Judged on the rows that its rates came from, a column of many levels would always win.
    half = np.where(wanted, np.cumsum(wanted), np.cumsum(~wanted)) % 2 == 0
    unseen = np.where(half, rates(~half)[codes], rates(half)[codes])
    known, fitted = pd.Index(levels.astype(object)), np.append(rates(half | ~half), overall)

    def rank(new: pd.Series) -> Floats:
        return np.asarray(fitted[known.get_indexer(pd.Index(as_labels(new).astype(object)))])

    return [(Sweep(wanted, unseen).average_precision, rank)]
