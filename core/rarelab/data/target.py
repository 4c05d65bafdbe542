"""Turning the target column into classes, including a number with a rare range."""

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype, is_string_dtype

from rarelab.arrays import Bools, Floats
from rarelab.data.columns import as_floats, as_labels
from rarelab.data.limits import MAX_CLASSES
from rarelab.errors import RarelabError
from rarelab.wording import quoted

RareRange = tuple[float | None, float | None]
"""Values below the first bound or above the second are rare. Either may be ``None``."""


_NO_LABEL = ("NA", "N/A", "n/a", "<NA>", ".")


class NumericTarget(RarelabError):
    """The target is a quantity, and no range of it has been marked as rare."""

    def __init__(self, message: str, suggestion: RareRange = (None, None)) -> None:
        super().__init__(message)
        self.suggestion = suggestion


def holds_numbers(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not is_bool_dtype(column)


def has_label(column: pd.Series, positive: str | None) -> pd.Series:
    """Which rows have a target. Beside two real classes, R's NA and SAS's dot are gaps."""
    if is_string_dtype(column):
        unknown = column.isin([word for word in _NO_LABEL if word != positive])
        if unknown.any() and column[~unknown].nunique() >= 2:
            return column.notna() & ~unknown
    return column.notna()


def is_quantity(column: pd.Series) -> bool:
    """Whether a target's values are measurements rather than the codes of classes."""
    if not holds_numbers(column):
        return False
    values = np.asarray(column.dropna().unique(), dtype=float)
    return len(values) > (MAX_CLASSES if (values == np.round(values)).all() else 20)


def suggest_range(column: pd.Series) -> RareRange:
    """About the last 5% of rows on the side of the longer tail, at a round number."""
    values = as_floats(column)
    values = values[np.isfinite(values)]
    low, middle, high = np.quantile(values, [0.05, 0.5, 0.95])
    upper = values.max() - middle >= middle - values.min()
    edge = float(high if upper else low)
    share = np.mean(values > edge if upper else values < edge)
    for digits in range(2, 16):
        bound = float(f"{edge:.{digits}g}")
        if abs(np.mean(values > bound if upper else values < bound) - share) <= share / 5:
            break
    return (None, bound) if upper else (bound, None)


def in_range(values: Floats, rare: RareRange) -> Bools:
    below, above = rare
    return (values < (-np.inf if below is None else below)) | (
        values > (np.inf if above is None else above)
    )


def range_labels(rare: RareRange) -> tuple[str, str]:
    """What the usual and the rare values are called."""
    below, above = (None if bound is None else f"{bound:,.10g}" for bound in rare)
    if below is None:
        return f"up to {above}", f"above {above}"
    if above is None:
        return f"{below} or more", f"below {below}"
    return f"{below} to {above}", f"below {below} or above {above}"


def classes_of(column: pd.Series, rare: RareRange) -> pd.Series:
    """The class of each row of a target without gaps."""
    name = quoted(column.name)
    if rare != (None, None):
        return _classes_by_range(column, rare)
    levels = column.nunique()
    if is_quantity(column):
        raise NumericTarget(
            f"The target {name} is a number with {levels:,} different values, not a set of "
            f"classes (the limit is {MAX_CLASSES}). Mark the range of it that is rare.",
            suggest_range(column),
        )
    if levels > MAX_CLASSES:
        raise RarelabError(
            f"The target {name} has {levels:,} different values, and the limit is "
            f"{MAX_CLASSES} classes. Choose the column that holds the class."
        )
    labels = as_labels(column)
    if len(labels.cat.categories) < 2:
        raise RarelabError(
            f"The target {name} has only one class, {quoted(labels.iloc[0])}. "
            "There must be at least two to tell apart."
        )
    return labels


def _classes_by_range(column: pd.Series, rare: RareRange) -> pd.Series:
    name = quoted(column.name)
    if not holds_numbers(column):
        raise RarelabError(f"A rare range needs a target of numbers, and {name} is not one.")
    is_rare = in_range(as_floats(column), rare)
    labels = range_labels(rare)
    if is_rare.all() or not is_rare.any():
        raise RarelabError(
            f"{'Every' if is_rare.any() else 'No'} value of {name} is {labels[1]}, which leaves "
            f"one class. Its values run from {column.min():,.10g} to {column.max():,.10g}."
        )
    classes = pd.Categorical.from_codes(is_rare.astype(np.int8), categories=pd.Index(labels))
    return pd.Series(classes, index=column.index, name=column.name)
