"""Describing the columns of a table, alone and by class."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from rarelab.arrays import Ints
from rarelab.data.columns import as_floats, as_labels, label_of
from rarelab.data.dataset import Dataset
from rarelab.data.roles import discrete_levels
from rarelab.wording import percent, quoted

_BANDS = 10
_NAMED_LEVELS = 12
_TELLING_ROWS = 20
BLANK = "(blank)"


def values_of(column: pd.Series) -> str:
    """A glimpse of a column: its range, or its first few values."""
    if not column.count():
        return ""
    if is_datetime64_any_dtype(column):
        return f"{column.min():%Y-%m-%d} to {column.max():%Y-%m-%d}"
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        return " to ".join(dict.fromkeys(f"{end:,.7g}" for end in (column.min(), column.max())))
    first = column.dropna().iloc[:2000].unique()
    return ", ".join([*(label_of(value)[:24] for value in first[:4]), *["…"] * (len(first) > 4)])


def bands(column: pd.Series, most: int = _BANDS) -> tuple[Ints, list[str]]:
    """Each row's band, and their names: levels, or ranges of about equal numbers of rows."""
    is_date = is_datetime64_any_dtype(column)
    is_number = is_numeric_dtype(column) and not is_bool_dtype(column)
    if is_date or (is_number and discrete_levels(as_floats(column)) is None):
        codes, names = _ranges(column, most)
    else:
        labels = as_labels(column).cat
        codes, names = labels.codes.to_numpy().astype(np.intp), list(labels.categories)
        if len(names) > _NAMED_LEVELS:
            sizes = np.bincount(codes[codes >= 0], minlength=len(names))
            common = np.sort(np.argsort(-sizes, kind="stable")[: _NAMED_LEVELS - 1])
            recoded = np.full(len(names) + 1, len(common))
            recoded[common], recoded[-1] = np.arange(len(common)), -1
            codes, names = recoded[codes], [*(names[code] for code in common), "(all others)"]
    if (codes < 0).any():
        codes, names = np.where(codes < 0, len(names), codes), [*names, BLANK]
    return codes, names


def _ranges(column: pd.Series, most: int) -> tuple[Ints, list[str]]:
    values = as_floats(column)
    known = values[np.isfinite(values)]
    if not len(known):
        return np.full(len(values), -1), []
    cuts = np.quantile(known, np.linspace(0, 1, most + 1)[1:-1], method="higher")
    if is_datetime64_any_dtype(column):
        cuts = np.floor(cuts)
    elif spread := np.ptp(cuts):
        cuts = cuts.round(2 - int(np.floor(np.log10(spread))))
    cuts = np.unique(cuts[cuts > known.min()])
    if not len(cuts) and known.min() < known.max():
        cuts = known[known > known.min()].min(keepdims=True)
    if is_datetime64_any_dtype(column):
        edges = [str(np.datetime64(int(cut), "D")) for cut in cuts]
    else:
        edges = [f"{cut:,.10g}" for cut in cuts]
    between = [f"{low} to {high}" for low, high in pairwise(edges)]
    names = [f"under {edges[0]}", *between, f"{edges[-1]} and up"] if edges else ["all"]
    return np.where(np.isnan(values), -1, np.searchsorted(cuts, values, side="right")), names


@dataclass(frozen=True, eq=False)
class ByClass:
    """Rows of each class in each band of one column."""

    dataset: Dataset
    column: str
    names: list[str]
    counts: Ints
    """Classes by bands."""

    @property
    def reading(self) -> str:
        rows, hits = self.counts.sum(axis=0), self.counts[self.dataset.positive_code]
        large = np.flatnonzero(rows >= min(_TELLING_ROWS, rows.max()))
        order = large[np.argsort(hits[large] / rows[large], kind="stable")]
        low, high = (
            f"{hits[band]:,} of {rows[band]:,} rows ({percent(hits[band] / rows[band])}) "
            f"for {quoted(self.names[band])}"
            for band in (order[0], order[-1])
        )
        label = quoted(self.dataset.positive)
        return f"{label} makes up {high}" + (f", and {low}." if len(order) > 1 else ".")


def by_class(dataset: Dataset, name: str) -> ByClass:
    codes, names = bands(dataset.X[name] if name in dataset.X else dataset.frame[name])
    classes = len(dataset.classes)
    counts = np.bincount(codes * classes + dataset.codes, minlength=len(names) * classes)
    return ByClass(dataset, name, names, counts.reshape(len(names), classes).T)
