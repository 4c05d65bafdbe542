"""The values that each numeric column may take, so that new rows look like real ones."""

from functools import cached_property

import numpy as np

from rarelab.arrays import Bools, Floats
from rarelab.data.roles import DISCRETE_LEVELS, Role, discrete_levels
from rarelab.neighbors.distance import column_limits
from rarelab.samplers.table import Table


class Values:
    """Which columns hold whole numbers, and which only a few levels."""

    def __init__(self, table: Table) -> None:
        encoded = table.encoded
        self._numbers = numbers = encoded.numbers
        self.whole: list[int] = []
        self.levels: dict[int, Floats] = {}
        self.two_valued: Bools = np.zeros(numbers.shape[1], dtype=bool)
        """Booleans and dummies, which must move together to stay one-hot."""
        # The first rows show most columns to be continuous, without a pass over any of them.
        head = np.sort(numbers[:64].astype(float), axis=0)
        fractional = (np.abs(head - np.rint(head)) > 0).any(axis=0)
        varied = (np.diff(head, axis=0) > 0).sum(axis=0) >= DISCRETE_LEVELS
        for column, place in enumerate(encoded.numeric):
            role = table.roles[place]
            if fractional[column] and varied[column] and role != Role.DISCRETE:
                continue
            values = numbers[:, column].astype(float)
            seen = values[~np.isnan(values)]
            if not len(seen):
                continue
            self.two_valued[column] = ((seen == seen.min()) | (seen == seen.max())).all()
            if role == Role.DISCRETE:
                self.levels[column] = np.unique(seen)
            elif (
                role != Role.NUMERIC
                and place not in encoded.dates
                and (levels := discrete_levels(seen)) is not None
            ):
                self.levels[column] = levels
            elif (seen == np.rint(seen)).all():
                self.whole.append(column)

    @cached_property
    def _limits(self) -> tuple[Floats, Floats]:
        return column_limits(self._numbers)

    def confine(self, new: Floats) -> None:
        """Pull values back within each column's range, in place."""
        np.clip(new, *self._limits, out=new)

    def conform(self, new: Floats) -> None:
        """Round whole-number columns and snap discrete ones, in place."""
        if self.whole:
            # Adding zero turns the -0.0 that rounding can give into 0.0.
            new[:, self.whole] = np.rint(new[:, self.whole]) + 0.0
        for column, levels in self.levels.items():
            values = new[:, column]
            nearest = levels[np.searchsorted((levels[:-1] + levels[1:]) / 2, values)]
            np.copyto(values, nearest, where=~np.isnan(values))
