"""The error of predicted numbers inside and outside the rare range, and what a shift does to it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from scipy.special import stdtrit

from rarelab.arrays import Bools, Floats
from rarelab.data.target import RareRange, in_range


class Errors(NamedTuple):
    """Absolute errors are in the target's units."""

    rare: float
    """The mean absolute error of the rows whose true number is in the rare range."""
    usual: float
    overall: float
    rmse: float
    found: int
    """Rare rows that were predicted to be in the rare range."""
    false_alarms: int


@dataclass(frozen=True, eq=False)
class Predicted:
    """Predictions for real rows, some of them in the rare range and some not."""

    actual: Floats
    predicted: Floats
    rare: RareRange

    @cached_property
    def is_rare(self) -> Bools:
        return in_range(self.actual, self.rare)

    @cached_property
    def misses(self) -> Floats:
        return np.abs(self.predicted - self.actual)

    @cached_property
    def errors(self) -> Errors:
        called = in_range(self.predicted, self.rare)
        return Errors(
            rare=float(self.misses[self.is_rare].mean()),
            usual=float(self.misses[~self.is_rare].mean()),
            overall=float(self.misses.mean()),
            rmse=float(np.sqrt(np.mean(self.misses**2))),
            found=int((called & self.is_rare).sum()),
            false_alarms=int((called & ~self.is_rare).sum()),
        )

    def constant(self, value: float) -> Self:
        return replace(self, predicted=np.full(len(self.actual), value))

    def shifted(self, shift: float) -> Self:
        """Every prediction moved this far towards the rare range or, of two, the nearer."""
        return replace(self, predicted=self.predicted + shift * self._directions)

    @cached_property
    def useful_shift(self) -> float:
        """The shift at which the error in the rare range is least."""
        shortfall = (self.actual - self.predicted) * self._directions
        return max(0.0, float(np.median(shortfall[self.is_rare])))

    def shift_costing(self, usual_error: float) -> float:
        """The shift that helps the rare range most without passing this error outside it."""
        from scipy.optimize import brentq

        def excess(shift: float) -> float:
            return self.shifted(shift).errors.usual - usual_error

        if excess(self.useful_shift) <= 0:
            return self.useful_shift
        # The error is convex in the shift, so it crosses the limit once beyond its lowest point.
        shortfall = (self.actual - self.predicted) * self._directions
        lowest = float(np.clip(np.median(shortfall[~self.is_rare]), 0, self.useful_shift))
        if excess(lowest) >= 0:
            return lowest
        return float(brentq(excess, lowest, self.useful_shift, xtol=self.useful_shift * 1e-9))

    def rare_difference(self, other: "Predicted") -> tuple[float, float]:
        """A 95% interval of this one's error in the rare range less the other's, row by row."""
        paired = (self.misses - other.misses)[self.is_rare]
        if len(paired) < 2:
            return -np.inf, np.inf
        margin = stdtrit(len(paired) - 1, 0.975) * paired.std(ddof=1) / np.sqrt(len(paired))
        return float(paired.mean() - margin), float(paired.mean() + margin)

    @cached_property
    def _directions(self) -> Floats | float:
        below, above = self.rare
        if below is None or above is None:
            return 1.0 if below is None else -1.0
        return np.where(self.predicted < (below + above) / 2, -1.0, 1.0)
