"""Two columns of a table, so that the distances a lesson draws are the distances it uses."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from rarelab.arrays import Floats, Ints
from rarelab.data.columns import as_floats
from rarelab.errors import RarelabError
from rarelab.metrics import Sweep
from rarelab.neighbors import Distance, Space
from rarelab.study.lessons.material import FEWEST_RARE, Material, check_rare
from rarelab.study.plane import Plane, two_columns
from rarelab.study.splits import Split
from rarelab.wording import quoted

_FEWEST_VALUES = 20
_MOST_GAPS = 0.2
_MOST_ALIKE = 0.9
_GRID = 220


def flattened(material: Material) -> Material:
    """The two continuous columns that best tell the training rows' classes apart."""
    X = material.rows.X
    numbers = pd.DataFrame({n: as_floats(c) for n, c in X.items() if is_numeric_dtype(c)})
    strength = {n: _strength(c, material) for n, c in numbers.items() if _spreads(c, material)}
    ranked = sorted(strength, key=strength.__getitem__, reverse=True)
    unlike = (n for n in ranked[1:] if not abs(numbers[n].corr(numbers[ranked[0]])) > _MOST_ALIKE)
    second = next(unlike, None)
    if second is None:
        raise RarelabError("This table has no two continuous columns to draw.")
    names = [name for name in X.columns if name in (ranked[0], second)]
    every = material.dataset.X
    pair = pd.DataFrame({name: as_floats(every[name]) for name in names}, index=every.index)
    complete = pair.notna().all(axis=1).to_numpy()
    before = material.split
    split = Split(before.train[complete[before.train]], before.test[complete[before.test]])
    check_rare(material.dataset, split)
    gaps = "" if len(split.train) == len(before.train) else ", where both are filled in"
    detail = f"Only {quoted(names[0])} and {quoted(names[1])} are used{gaps}."
    is_whole = X.shape[1] == 2 and not gaps
    return replace(material.narrowed(pair, "" if is_whole else detail), split=split)


def _spreads(column: pd.Series, material: Material) -> bool:
    return bool(
        column.nunique() >= _FEWEST_VALUES
        and column[material.is_rare].nunique() >= FEWEST_RARE
        and column[~material.is_rare].notna().any()
        and column.isna().mean() <= _MOST_GAPS
        and column.value_counts(normalize=True).iloc[0] < 0.5
    )


def _strength(column: pd.Series, material: Material) -> float:
    known = column.notna().to_numpy()
    return abs(Sweep(material.is_rare[known], column[known]).roc_auc - 0.5)


@dataclass(frozen=True, eq=False)
class Flat:
    """A material of two complete columns, as points."""

    material: Material

    @cached_property
    def points(self) -> Floats:
        return np.asarray(self.material.rows.X, dtype=float)

    @cached_property
    def plane(self) -> Plane:
        return two_columns(self.material.rows, *self.material.rows.X.columns)

    @property
    def space(self) -> Space:
        """The one that the samplers search."""
        return self.material.rows.space()

    @cached_property
    def grid_lines(self) -> tuple[Floats, Floats]:
        """Fine enough to show the thin fences that a tree draws round single rows."""
        return np.linspace(*self.plane.x.limits, _GRID), np.linspace(*self.plane.y.limits, _GRID)

    @cached_property
    def grid(self) -> pd.DataFrame:
        """A row for each crossing of the grid lines, from the bottom up."""
        crossings = np.column_stack([part.ravel() for part in np.meshgrid(*self.grid_lines)])
        return pd.DataFrame(crossings, columns=self.material.rows.X.columns)


def flat_of(material: Material) -> Flat:
    return material.remember("flat", None, lambda: Flat(material))


def euclidean(points: Floats, classes: Ints, scale: bool) -> Space:
    """Any complete numbers, made searchable."""
    no_codes = np.empty((len(points), 0), dtype=np.int8)
    return Space(Distance(points, no_codes, "euclidean", scale), classes)


def spread(positions: Ints, most: int) -> Ints:
    """Evenly spaced examples, first and last included."""
    places = np.linspace(0, len(positions) - 1, min(most, len(positions)))
    return positions.take(places.round().astype(int))
