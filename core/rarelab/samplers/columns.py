"""One column as numbers or category codes, and numbers back in the column's own type."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarelab.arrays import Bools, Floats, Ints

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
    if column.dtype.kind != "b" and not pd.api.types.is_numeric_dtype(column.dtype):
        return None
    if column.dtype.kind in "iu" and column.notna().any() and is_vast(column):
        return _from_large_integers(column)
    if isinstance(column.dtype, np.dtype):
        values = column.to_numpy()
        return Numeric(values.view(np.uint8) if values.dtype == bool else values, np.asarray)
    return Numeric(column.to_numpy(dtype=float, na_value=np.nan), _nullable)


def is_vast(integers: Any) -> bool:
    """Whether some are so large that a float cannot tell them from the next."""
    return max(-int(integers.min()), int(integers.max())) > 2**53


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

    blank = column[column.isna()].iloc[0] if column.hasnans else None

    def restore(values: NDArray[Any]) -> Any:
        restored = pd.Series(numeric.restore(values)).astype(typed.dtype)
        objects = restored.dt.date if kind == "date" else restored.astype(object)
        if kind == "decimal":
            objects = objects.map(lambda number: Decimal(str(number)), na_action="ignore")
        return objects.where(restored.notna(), blank)

    return Numeric(numeric.values, restore, numeric.is_date)


def _from_times(column: pd.Series) -> Numeric:
    """Counts of days or seconds if all are whole ones apart, so that new values are too."""
    times = pd.DatetimeIndex(column) if column.dtype.kind == "M" else pd.TimedeltaIndex(column)
    zone = getattr(times, "tz", None)
    ticks = times.to_numpy(dtype=f"{times.dtype.kind}8[{times.unit}]")
    tick = np.timedelta64(1, times.unit)
    units = [int(np.timedelta64(1, "D") // tick), int(np.timedelta64(1, "s") // tick)]
    steps, integers = _as_steps(ticks.view(np.int64), np.isnat(ticks), units)

    def restore(values: NDArray[Any]) -> Any:
        new = pd.Series(integers(values).view(ticks.dtype)).mask(np.isnan(values))
        return new if zone is None else new.dt.tz_localize("UTC").dt.tz_convert(zone)

    return Numeric(steps, restore, is_date=True)


def _from_large_integers(column: pd.Series) -> Numeric:
    kind = np.uint64 if column.dtype.kind == "u" else np.int64
    steps, integers = _as_steps(column.to_numpy(kind, na_value=0), column.isna().to_numpy(), [])
    return Numeric(steps, lambda values: pd.arrays.IntegerArray(integers(values), np.isnan(values)))


def _as_steps(
    integers: Ints, missing: Bools, units: list[int]
) -> tuple[Floats, Callable[[Floats], NDArray[Any]]]:
    """Steps up from the lowest value, which a float holds better, and the way back.

    A step is the first of ``units`` that fits every value, or else 1. Unsigned arithmetic
    spans any two 64-bit integers without overflow.
    """
    lowest = np.array(0 if missing.all() else integers[~missing].min(), dtype=integers.dtype)
    start = lowest.view(np.uint64)
    offsets = np.where(missing, 0, integers.view(np.uint64) - start)
    unit = next((unit for unit in units if not (offsets % unit).any()), 1)
    top = offsets.max()

    def back(steps: Floats) -> NDArray[Any]:
        whole = np.minimum(np.nan_to_num(steps), np.nextafter(2.0**64, 0)).astype(np.uint64)
        return np.asarray(np.minimum(whole * unit, top) + start).view(integers.dtype)

    return np.where(missing, np.nan, offsets // unit), back
