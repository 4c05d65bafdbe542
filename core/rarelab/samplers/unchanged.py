"""Methods that keep every row."""

from dataclasses import dataclass

import numpy as np

from rarelab.samplers.base import Plan, Sampler
from rarelab.samplers.method import Family, offered
from rarelab.samplers.rows import Rows


@offered(
    "none",
    "No resampling",
    Family.UNCHANGED,
    "Trains on the rows as they are: the baseline that any other method has to beat.",
    peer="FunctionSampler()",
)
@dataclass(eq=False, repr=False, kw_only=True)
class NoResampling(Sampler):
    """Returns the rows as they are."""

    def _plan(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        plan.notes.clear()  # Small classes are treated like any other.


@offered(
    "class-weight",
    "Class weights",
    Family.UNCHANGED,
    "Makes errors on rare rows cost more, so it balances without inventing or losing a row.",
)
@dataclass(eq=False, repr=False, kw_only=True)
class ClassWeight(NoResampling):
    """Weights each row by 1 / (its class's share × the number of classes)."""

    def _plan(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        super()._plan(rows, plan, rng)
        weights = (len(rows) / (rows.counts * len(rows.counts)))[rows.classes]
        plan.weights = weights if rows.weights is None else weights * rows.weights
