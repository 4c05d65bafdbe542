"""One column as numbers or category codes, and numbers back in the column's own type."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarelab.arrays import Ints

EXACT = 2**53
"""Whole numbers beyond this do not all fit in a float."""

_OBJECT_TYPES = {
    "integer": "Int64",
    "floating": "Float64",
    "mixed-integer-float": "Float64",
    "decimal": "Float64",
    "boolean": "boolean",
}


class Numeric(NamedTuple):
    values: NDArray[Any]
    """NaN where missing."""
    restore: Callable[[NDArray[Any]], Any]
    """Turns such values into an array that can be cast to the column's type."""
    is_date: bool = False


def as_numeric(column: pd.Series) -> Numeric | None:
    """A column of numbers, booleans, dates or durations; ``None`` for any other."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return None
    if column.dtype == object:
        return _from_objects(column)
    if column.dtype.kind in "mM":
        return _from_times(column)
    if column.dtype.kind not in "biuf":
        return None
    if column.dtype.kind in "iu" and column.notna().any():
        low, high = int(column.min()), int(column.max())
        if max(-low, high) > EXACT:
            return _from_large_integers(column, low)
    if isinstance(column.dtype, np.dtype):
        values = column.to_numpy()
        return Numeric(values.view(np.uint8) if values.dtype == bool else values, np.asarray)
    return Numeric(column.to_numpy(dtype=float, na_value=np.nan), _nullable)


def as_codes(column: pd.Series) -> Ints:
    """A code for each category that does not depend on the order of the rows; -1 if missing."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.codes.to_numpy()
    codes, levels = pd.factorize(column)
    # Text and numbers in one column have no order but that of their spelling.
    order = (levels.map(repr) if levels.dtype == object else levels).argsort()
    return np.append(np.argsort(order), -1)[codes]


def _nullable(values: NDArray[Any]) -> Any:
    return pd.array(values, dtype="Float64")


def _from_objects(column: pd.Series) -> Numeric | None:
    kind = pd.api.types.infer_dtype(column, skipna=True)
    try:
        if kind in _OBJECT_TYPES:
            typed = column.astype(pd.api.types.pandas_dtype(_OBJECT_TYPES[kind]))
        elif kind in ("date", "datetime"):
            typed = pd.to_datetime(column)
        else:
            return None
    except (ValueError, TypeError, OverflowError):
        return None  # Such as times in several zones, which are then compared as labels.
    numeric = as_numeric(typed)
    assert numeric is not None

    def restore(values: NDArray[Any]) -> Any:
        restored = pd.Series(numeric.restore(values)).astype(typed.dtype)
        objects = restored.dt.date if kind == "date" else restored.astype(object)
        return objects.where(
            restored.notna(), column[column.isna()].iloc[0] if column.hasnans else None
        )

    return Numeric(numeric.values, restore, numeric.is_date)


def _from_times(column: pd.Series) -> Numeric:
    """Counts of days or seconds if every value is a whole one, so that new values are too."""
    times = pd.DatetimeIndex(column) if column.dtype.kind == "M" else pd.TimedeltaIndex(column)
    start = times.min()
    if pd.isna(start):
        return Numeric(np.full(len(times), np.nan), lambda values: times[:1].repeat(len(values)))
    elapsed: NDArray[Any] = (times - start).to_numpy()
    units = (np.timedelta64(1, unit) for unit in ("D", "s", times.unit))
    unit = next(unit for unit in units if not (elapsed[~np.isnat(elapsed)] % unit).any())

    def restore(values: NDArray[Any]) -> Any:
        steps = pd.TimedeltaIndex(np.nan_to_num(values).astype(np.int64) * unit)
        return (steps.as_unit(times.unit) + start).where(~np.isnan(values))

    return Numeric(elapsed / unit, restore, is_date=True)


def _from_large_integers(column: pd.Series, low: int) -> Numeric:
    """Offsets from the lowest value, which a float holds exactly unless they too are vast."""
    kind = np.uint64 if column.dtype.kind == "u" else np.int64
    start = np.array(low, dtype=kind).view(np.uint64)
    offsets = column.to_numpy(dtype=kind, na_value=low).view(np.uint64) - start
    top = offsets.max()

    def restore(values: NDArray[Any]) -> Any:
        steps = np.minimum(np.nan_to_num(values), np.nextafter(2.0**64, 0)).astype(np.uint64)
        return pd.arrays.IntegerArray((np.minimum(steps, top) + start).view(kind), np.isnan(values))

    return Numeric(np.where(column.isna(), np.nan, offsets), restore)
