"""What a column can be for."""

from enum import StrEnum

import numpy as np

from rarelab.arrays import Floats

DISCRETE_LEVELS = 10
"""A column of numbers is discrete with at most this many values, if they repeat."""

PROVENANCE_PREFIX = "rarelab_"
"""Columns that Rarelab adds to its output. They reveal the label, so they load as ignored."""


class Role(StrEnum):
    NUMERIC = "numeric"
    DISCRETE = "discrete"
    CATEGORICAL = "categorical"
    DATE = "date"
    IDENTIFIER = "identifier"
    CONSTANT = "constant"
    IGNORED = "ignored"
    TARGET = "target"


INPUT_ROLES = (Role.NUMERIC, Role.DISCRETE, Role.CATEGORICAL, Role.DATE)
"""The roles of the columns that samplers and models see."""


def discrete_levels(values: Floats) -> Floats | None:
    """The sorted values of a column of few, repeated numbers; ``None`` for any other column."""
    # The first rows settle nearly every continuous column without a pass over all of it.
    for part in (values[:256], values):
        seen = part[~np.isnan(part)]
        levels = np.unique(seen)
        if len(levels) > DISCRETE_LEVELS:
            return None
    return levels if len(seen) >= 2 * len(levels) > 0 else None
