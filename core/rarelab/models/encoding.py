"""From a table as it is to the matrix of numbers that a classifier takes."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from pandas.api.types import (
    infer_dtype,
    is_datetime64_any_dtype,
    is_numeric_dtype,
    is_object_dtype,
    is_timedelta64_dtype,
)
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, TransformerMixin

from rarelab.arrays import Floats
from rarelab.data.columns import as_floats, as_labels
from rarelab.errors import RarelabError
from rarelab.wording import listed, quoted

TREE_LEVELS = 254
"""Histogram boosting takes 255 levels, and one is for all the others."""
DUMMY_LEVELS = 50
_LARGEST = 1e37
"""Forests work in single precision, where a larger number overflows."""


@dataclass(frozen=True)
class _Number:
    name: Any

    def encode(self, column: pd.Series) -> list[Floats]:
        try:
            values = as_floats(column)
        except (TypeError, ValueError):
            raise RarelabError(
                f"The column {quoted(self.name)} held numbers in training, and now holds text."
            ) from None
        if np.isinf(values).any():
            raise RarelabError(f"The column {quoted(self.name)} holds infinite values.")
        return [values.clip(-_LARGEST, _LARGEST)]


@dataclass(frozen=True)
class _Date:
    name: Any
    start: float

    def encode(self, column: pd.Series) -> list[Floats]:
        """The trend, and the places in the year, week and day, which recur in later rows."""
        if column.isna().all():
            return [np.full(len(column), np.nan)] * 4
        if not is_datetime64_any_dtype(column):
            raise RarelabError(
                f"The column {quoted(self.name)} held dates in training, and now does not."
            )
        days = as_floats(column)
        parts = (column.dt.month, column.dt.day_of_week, column.dt.hour)
        return [days - self.start, *map(as_floats, parts)]


@dataclass(frozen=True)
class _Category:
    name: Any
    levels: pd.Index
    """Commonest first. Rarer and unseen levels share the next code."""

    def encode(self, column: pd.Series) -> list[Floats]:
        labels = as_labels(column).cat
        known = self.levels.get_indexer(labels.categories).astype(float)
        known[known < 0] = len(self.levels)
        return [np.append(known, np.nan)[labels.codes]]


class Encoder(TransformerMixin, BaseEstimator):
    """Numbers as they are, dates as their parts and categories as codes. Gaps stay NaN.

    Columns are found by name, so their order does not matter and others may be present.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        frame = _as_frame(X)
        self.columns_ = [_learn(name, column) for name, column in frame.items()]
        parts = [(kind, part) for kind in self.columns_ for part in kind.encode(frame[kind.name])]
        self.used_ = np.array([_varies(part) for _, part in parts], dtype=bool)
        if not self.used_.any():
            raise RarelabError("No input column varies in the training rows, so nothing is learnt.")
        self.categorical_ = np.array([isinstance(kind, _Category) for kind, _ in parts])[self.used_]
        return self._stack([part for _, part in parts])

    def transform(self, X: Any) -> Floats:
        frame = _as_frame(X)
        if absent := [kind.name for kind in self.columns_ if kind.name not in frame.columns]:
            raise RarelabError(f"The model needs {listed(map(quoted, absent))}, not in the table.")
        return self._stack([p for kind in self.columns_ for p in kind.encode(frame[kind.name])])

    def _stack(self, parts: list[Floats]) -> Floats:
        # Column by column, which is the order in which trees read it.
        return np.array([part for part, used in zip(parts, self.used_, strict=True) if used]).T


def _as_frame(X: Any) -> pd.DataFrame:
    """With durations as numbers, and numbers or dates that are held as objects in their types."""
    if issparse(X):
        raise RarelabError("X is a sparse matrix. Make it dense first, with X.toarray().")
    frame = pd.DataFrame(X)
    if frame.columns.has_duplicates:
        raise RarelabError("Every column needs a name of its own.")
    for name, dtype in frame.dtypes.items():
        if is_timedelta64_dtype(dtype):
            frame[name] = frame[name].dt.total_seconds()
        elif is_object_dtype(dtype):
            frame[name] = _typed(frame[name])
    return frame


def _typed(column: pd.Series) -> pd.Series:
    kind = infer_dtype(column, skipna=True)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal"):
        return column.astype("Float64")
    if kind in ("date", "datetime"):
        with suppress(ValueError):  # Times in several zones stay labels.
            return pd.to_datetime(column)
    return column


def _learn(name: Any, column: pd.Series) -> _Number | _Date | _Category:
    if is_datetime64_any_dtype(column):
        return _Date(name, float(np.fmin.reduce(as_floats(column))))
    if is_numeric_dtype(column):
        return _Number(name)
    sizes = as_labels(column).value_counts(sort=False)
    sizes = sizes[sizes > 0].sort_values(ascending=False, kind="stable")
    return _Category(name, pd.Index(sizes.index[:TREE_LEVELS].tolist(), dtype="str"))


def _varies(values: Floats) -> bool:
    gaps = np.isnan(values)
    return not gaps.all() if gaps.any() else bool(values.min() < values.max())


class Standardiser(TransformerMixin, BaseEstimator):
    """For models that measure: scaled numbers, gaps filled and flagged, categories as dummies."""

    def __init__(self, categorical: Any) -> None:
        self.categorical = categorical

    def fit(self, X: Floats, y: Any = None) -> Self:
        numbers = X[:, ~self.categorical]
        self.centre_ = np.nanmean(numbers, axis=0)
        spread = np.nanstd(numbers, axis=0)
        self.spread_ = np.where(spread > 0, spread, 1)
        self.has_gaps_ = np.isnan(X).any(axis=0)
        levels = np.nanmax(X[:, self.categorical], axis=0, initial=0) + 1
        self.levels_ = np.minimum(levels, DUMMY_LEVELS)
        return self

    def transform(self, X: Floats) -> Floats:
        scaled = np.nan_to_num((X[:, ~self.categorical] - self.centre_) / self.spread_, copy=False)
        dummies = [
            codes[:, None] == np.arange(levels)
            for codes, levels in zip(X[:, self.categorical].T, self.levels_, strict=True)
        ]
        return np.hstack([scaled, np.isnan(X[:, self.has_gaps_]), *dummies])


class GapFiller(TransformerMixin, BaseEstimator):
    """For trees that take no gaps: the median, and a flag for each column that had gaps.

    A value beyond the others would need no flag, but sends every gap to one side of each split.
    """

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.fill_ = np.array([np.nanmedian(column) for column in X.T])
        self.has_gaps_ = np.isnan(X).any(axis=0)
        return self

    def transform(self, X: Floats) -> Floats:
        gaps = np.isnan(X)
        if not (gaps.any() or self.has_gaps_.any()):
            return X
        return np.hstack([np.where(gaps, self.fill_, X), gaps[:, self.has_gaps_]])


class Binner(TransformerMixin, BaseEstimator):
    """Numbers as their quantile bins, the form in which histogram boosting uses them anyway."""

    def __init__(self, categorical: Any) -> None:
        self.categorical = categorical

    def fit(self, X: Floats, y: Any = None) -> Self:
        self.edges_ = {}
        for position in np.flatnonzero(~self.categorical):
            values = np.sort(X[:, position])
            values = values[~np.isnan(values)]
            if len(np.unique(values)) > TREE_LEVELS + 1:
                cuts = np.linspace(0, len(values), TREE_LEVELS + 2).astype(int)[1:-1]
                self.edges_[position] = np.unique((values[cuts - 1] + values[cuts]) / 2)
        return self

    def transform(self, X: Floats) -> Floats:
        binned = X.copy(order="F")
        for position, edges in self.edges_.items():
            values = X[:, position]
            binned[:, position] = np.where(np.isnan(values), np.nan, np.searchsorted(edges, values))
        return binned
