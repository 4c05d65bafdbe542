"""What a sampler returns: the rows, and where each came from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

from rarelab.arrays import Floats, Ints
from rarelab.errors import RarelabError


class Origin(IntEnum):
    ORIGINAL = 0
    COPY = 1
    SYNTHETIC = 2


def no_rows() -> Ints:
    return np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Removal:
    """Why a row was removed."""

    reason: str
    """A plain sentence, with the row's score or vote."""
    neighbours: Ints = field(default_factory=no_rows)
    """The input positions of the rows behind that score or vote."""


Explainer = Callable[[int], Removal]
"""Results are pickled with fitted pipelines, so this is a method or a partial, never a closure."""


@dataclass(frozen=True, eq=False, repr=False)
class Resampled:
    """Resampled rows: those kept, in input order, and then the new ones.

    ``origin``, ``source``, ``partner`` and ``gap`` have an entry for each output row. Positions
    count the rows of the input from 0, whatever its index.
    """

    X: Any
    y: Any
    weights: Floats | None
    origin: Ints
    """An ``Origin``."""
    source: Ints
    """The input row that it is, or was made from."""
    partner: Ints
    """Its second parent, or -1."""
    gap: Floats
    """How far it lies from its source towards its partner, or NaN."""
    removed: Ints
    """The input rows that were not kept, in order."""
    notes: tuple[str, ...]
    _explain: Explainer | None = None
    _neighbours: Callable[[int], Ints] | None = None

    def why_removed(self, input_position: int) -> Removal:
        """The reason that one of ``removed`` went."""
        if self._explain is None or input_position not in self.removed:
            raise RarelabError(f"The row at position {input_position} was not removed.")
        return self._explain(int(input_position))

    def neighbours_of(self, output_position: int) -> Ints:
        """The input rows that a row's partner was drawn from; none if it has no partner."""
        if not 0 <= output_position < len(self.source):
            raise RarelabError(f"The result has no row at position {output_position}.")
        if self._neighbours is None or self.partner[output_position] < 0:
            return no_rows()
        return self._neighbours(int(output_position))

    def __repr__(self) -> str:
        kept, copies, synthetic = np.bincount(self.origin, minlength=len(Origin))
        return (
            f"Resampled(kept={kept}, copies={copies}, synthetic={synthetic}, "
            f"removed={len(self.removed)})"
        )
