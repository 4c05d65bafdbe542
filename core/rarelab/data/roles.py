"""What each column is for, and the guesses made when the user has not said."""

from enum import StrEnum

import numpy as np

from rarelab.arrays import Floats

DISCRETE_LEVELS = 10
"""A column of numbers is discrete with at most this many values, if they repeat."""


class Role(StrEnum):
    NUMERIC = "numeric"
    DISCRETE = "discrete"
    CATEGORICAL = "categorical"
    DATE = "date"
    IDENTIFIER = "identifier"
    CONSTANT = "constant"
    IGNORED = "ignored"
    TARGET = "target"


def discrete_levels(values: Floats) -> Floats | None:
    """The sorted values of a column of few, repeated numbers; ``None`` for any other column."""
    # The first rows settle nearly every continuous column without a pass over all of it.
    for part in (values[:256], values):
        seen = part[~np.isnan(part)]
        levels = np.unique(seen)
        if len(levels) > DISCRETE_LEVELS:
            return None
    return levels if len(seen) >= 2 * len(levels) > 0 else None
