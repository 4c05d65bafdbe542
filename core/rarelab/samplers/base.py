"""The contract that every sampler keeps: it makes a plan, and the base class carries it out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator

from rarelab.arrays import Bools, Floats, Ints
from rarelab.data.classes import SMALL_CLASS
from rarelab.errors import RarelabError
from rarelab.neighbors import Space
from rarelab.params import Param, check_params, declare
from rarelab.samplers.result import Explainer, Origin, Resampled, no_rows
from rarelab.samplers.rows import Rows
from rarelab.samplers.synthesis import Parents
from rarelab.samplers.table import Writer
from rarelab.wording import listed

NEIGHBOURS = Param(
    "Neighbours (k)", "How many nearby rows are consulted.", int, low=1, slider=(1, 25, 1)
)
METRIC = Param(
    "Distance",
    "Auto is Euclidean if every column is numeric and complete, and Gower otherwise.",
    str,
    choices=("auto", "euclidean", "gower"),
    advanced=True,
)
SCALE = Param(
    "Standardise columns",
    "Stops columns in large units from deciding the Euclidean distance. The output is unscaled.",
    bool,
    advanced=True,
)


@dataclass(frozen=True, eq=False)
class NewRows:
    """Rows to add, each of the same class as its source."""

    source: Ints
    write: Writer | None = None
    """``None`` for copies."""
    parents: Parents | None = None
    gap: Floats | None = None
    weights: Floats | None = None
    """Needed only if they are not to follow from the parents'."""


@dataclass(eq=False)
class Plan:
    """What a sampler has decided. It starts as no change."""

    keep: Bools
    notes: list[str]
    new: list[NewRows] = field(default_factory=list)
    explain: Explainer | None = None
    weights: Floats | None = None


@dataclass(eq=False, repr=False, kw_only=True)
class Sampler(BaseEstimator):
    """A scikit-learn estimator that changes the training rows. A subclass fills in ``_plan``."""

    random_state: Any = None

    def fit_resample(self, X: Any, y: Any, sample_weight: Any = None) -> tuple[Any, ...]:
        """``X`` and ``y`` resampled, in their own types, and then the weights if any were given.

        The full result, with the origin of every row, is left in ``result_``.
        """
        self.result_ = result = self.resample(Rows(X, y, weights=sample_weight))
        if sample_weight is None:
            return result.X, result.y
        return result.X, result.y, result.weights

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Resample, leaving the outcome in ``result_``."""
        self.fit_resample(X, y, sample_weight)
        return self

    def resample(self, rows: Rows) -> Resampled:
        """Resample without changing the sampler."""
        self.check()
        return self._resample(rows, _generator(self.random_state))

    def check(self) -> None:
        """Refuse parameters that are out of range or contradict each other."""
        check_params(self)

    def _oversamples(self) -> bool:
        """Whether a cleaning method that follows this one should clean every class."""
        return False

    def _resample(self, rows: Rows, rng: np.random.Generator) -> Resampled:
        plan = Plan(np.ones(len(rows), dtype=bool), _small_class_notes(rows), weights=rows.weights)
        self._plan(rows, plan, rng)
        return _carry_out(plan, rows)

    def _plan(self, rows: Rows, plan: Plan, rng: np.random.Generator) -> None:
        raise NotImplementedError


@dataclass(eq=False, repr=False, kw_only=True)
class NeighbourSampler(Sampler):
    """A sampler that measures distances."""

    metric: str = declare("auto", METRIC)
    scale: bool = declare(True, SCALE)

    def _space(self, rows: Rows) -> Space:
        return rows.space(self.metric, self.scale)


def fewer_neighbours(k: int, available: int, cause: str, notes: list[str], name: str = "k") -> int:
    """``k``, or as many neighbours as there are, with a note that gives the ``cause``."""
    if available < k:
        notes.append(f"{name} was lowered from {k:,} to {available:,}, because {cause}.")
    return min(k, available)


def _generator(random_state: Any) -> np.random.Generator:
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        raise RarelabError(
            "random_state must be a whole number of 0 or more, a NumPy generator or None, "
            f"not {random_state!r}."
        ) from None


def _small_class_notes(rows: Rows) -> list[str]:
    small = np.flatnonzero(~rows.active).tolist()
    if not len(small):
        return []
    # Only the first few are named, and finding a name takes a pass over the rows.
    names = listed([rows.name(label) for label in small[:6]] + [""] * (len(small) - 6))
    subject = f"Class {names} has" if len(small) == 1 else f"Classes {names} have"
    return [f"{subject} under {SMALL_CLASS} rows, which were left as they are."]


def _carry_out(plan: Plan, rows: Rows) -> Resampled:
    kept = np.flatnonzero(plan.keep)
    source = np.concatenate([kept, *(new.source for new in plan.new)])
    origin = np.full(len(source), Origin.ORIGINAL, dtype=np.int8)
    partner, gap = np.full(len(source), -1), np.full(len(source), np.nan)
    weights = None if plan.weights is None else plan.weights[source]
    starts = np.cumsum([len(kept), *(len(new.source) for new in plan.new)])
    for new, start, stop in zip(plan.new, starts, starts[1:], strict=False):
        part = slice(start, stop)
        origin[part] = Origin.COPY if new.write is None else Origin.SYNTHETIC
        if weights is not None and new.weights is not None:
            weights[part] = new.weights
        if new.parents is not None:
            partner[part], gap[part] = new.parents.partner, new.gap
            if weights is not None and plan.weights is not None:
                weights[part] += np.maximum(gap[part], 0) * (
                    plan.weights[partner[part]] - weights[part]
                )

    def write(numbers: NDArray[Any], codes: Ints) -> None:
        for new, stop in zip(plan.new, starts[1:] - len(kept), strict=True):
            part = slice(stop - len(new.source), stop)
            if new.write is None:
                numbers[part] = rows.table.encoded.numbers[new.source]
                codes[part] = rows.table.encoded.codes[new.source]
            else:
                new.write(numbers[part], codes[part])

    if any(new.write for new in plan.new):
        X = rows.table.extend(kept, len(source) - len(kept), write)
    else:
        X = rows.table.take(source)
    return Resampled(
        X=X,
        y=rows.labels_at(source),
        weights=weights,
        origin=origin,
        source=source,
        partner=partner,
        gap=gap,
        removed=np.flatnonzero(~plan.keep),
        notes=tuple(dict.fromkeys(plan.notes)),
        _explain=plan.explain,
        _neighbours=partial(_neighbours_of, starts, [new.parents for new in plan.new]),
    )


def _neighbours_of(starts: Ints, families: Sequence[Parents | None], position: int) -> Ints:
    batch = int(np.searchsorted(starts, position, side="right")) - 1
    parents = families[batch]
    if parents is None:
        return no_rows()
    return np.array(parents.neighbours[parents.seed[position - starts[batch]]])
