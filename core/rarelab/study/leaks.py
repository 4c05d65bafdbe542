"""Columns that seem to give the answer away. Other leaks escape any rule."""

import numpy as np
import pandas as pd

from rarelab.arrays import Bools, Floats, Ints
from rarelab.data.columns import as_floats, label_of
from rarelab.metrics import Sweep
from rarelab.wording import count, figure, quoted

_FEW_VALUES = 10
_COVERED_ROWS = 20
_PURITY = 0.99
_NEAR_PERFECT = 0.995
_FEWEST_RARE = 10
"""With fewer rare rows, some column of a wide table ranks them perfectly by luck."""
_GLANCE = 2000


def gives_away(column: pd.Series, is_positive: Bools, positive: str) -> str | None:
    """Why this input is suspect, or ``None``."""
    is_category = isinstance(column.dtype, pd.CategoricalDtype)
    area = 0.5
    if is_category or column.iloc[:_GLANCE].nunique() <= _FEW_VALUES:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        rows, hits = np.bincount(codes), np.bincount(codes, weights=is_positive)
        telling = np.flatnonzero((rows >= _COVERED_ROWS) & (hits >= _PURITY * rows))
        if len(telling) and len(values.dropna()) <= _FEW_VALUES:
            best = telling[rows[telling].argmax()]
            value = "blank" if pd.isna(values[best]) else quoted(label_of(values[best]))
            return (
                f"Of the {count(rows[best], 'row')} where it is {value}, "
                f"{int(hits[best]):,} are {quoted(positive)}."
            )
        area = Sweep(is_positive, _held_out_rates(codes, is_positive)).roc_auc
    if not is_category:
        area = max(area, _ranking(as_floats(column), is_positive))
    if area >= _NEAR_PERFECT and is_positive.sum() >= _FEWEST_RARE:
        return f"Alone, it ranks {quoted(positive)} almost perfectly (ROC AUC {figure(area)})."
    return None


def _held_out_rates(codes: Ints, is_positive: Bools) -> Floats:
    """Each row's share of positives among the other rows with its value."""
    rows, hits = np.bincount(codes), np.bincount(codes, weights=is_positive)
    return np.asarray((hits[codes] - is_positive + is_positive.mean()) / rows[codes])


def _ranking(values: Floats, is_positive: Bools) -> float:
    """The best ROC AUC of the column, either way up, with its gaps at either end."""
    step = len(values) // _GLANCE
    if step > 1:
        # A thinned column rules out nearly every input without sorting all of it.
        glance = np.r_[
            np.flatnonzero(is_positive)[:: max(1, int(is_positive.sum()) // _GLANCE)],
            np.flatnonzero(~is_positive)[::step],
        ]
        if (area := _area(values[glance], is_positive[glance])) < 0.95:
            return area
    return _area(values, is_positive)


def _area(values: Floats, is_positive: Bools) -> float:
    largest = np.finfo(float).max
    ends = (-largest, largest) if np.isnan(values).any() else (0,)
    areas = [Sweep(is_positive, np.nan_to_num(values, nan=end)).roc_auc for end in ends]
    return max(max(area, 1 - area) for area in areas)
