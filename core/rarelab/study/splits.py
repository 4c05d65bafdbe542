"""Dividing rows into training and test rows, once or into folds, without leaks."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from rarelab.arrays import Bools, Floats, Ints
from rarelab.data.columns import as_floats, find_name
from rarelab.data.dataset import Dataset, made_rows
from rarelab.errors import RarelabError
from rarelab.params import Param, check_params, declare
from rarelab.wording import count, quoted


@dataclass(frozen=True)
class SplitPlan:
    """Stratified, unless a group column or a time column is named. Both may be."""

    test_share: float = declare(
        0.2,
        Param(
            "Test share",
            "Rows held back from every fitted step, to judge on.",
            float,
            0.01,
            0.9,
            slider=(0.1, 0.5, 0.05),
        ),
    )
    group: str | None = None
    time: str | None = None

    def __post_init__(self) -> None:
        check_params(self)


@dataclass(frozen=True, eq=False)
class Split:
    """Positions in the dataset, in ascending order."""

    train: Ints
    test: Ints


class Splitter:
    """Splits a dataset so that each unit, a group or a set of copies, stays on one side."""

    def __init__(self, dataset: Dataset, plan: SplitPlan) -> None:
        self._dataset, self._share = dataset, plan.test_share
        self._made = made_rows(dataset.frame)
        self._unit, copies_note = _copy_units(dataset)
        self.notes = [copies_note] if copies_note else []
        self.description = "at random within each class"
        self._time: Floats | None = None
        if plan.group is not None:
            groups = _column(dataset, plan.group, "group")
            self._unit = _join(self._unit, pd.factorize(groups)[0])
            self.description = f"with each {quoted(groups.name)} on one side only"
        if plan.time is not None:
            times = _column(dataset, plan.time, "time")
            self._time = _as_times(times)
            by_time = f"by {quoted(times.name)}, the latest rows last"
            self.description = f"{by_time}, {self.description}" if plan.group else by_time

    @property
    def by_time(self) -> bool:
        """Splits by time involve no chance, so repeating one gives nothing new."""
        return self._time is not None

    def holdout(self, seed: int) -> Split:
        """The training and test rows."""
        rows = self._usable(np.arange(len(self._unit)))
        if self.by_time:
            late = self._places(rows, seed) >= 1 - self._share
            split = self._split(rows, ~late, late)
        else:
            places = self._places(rows, seed)
            test = places < self._share
            # A class of few units could round to no test rows, and then nothing could be judged.
            for side in (self._dataset.is_positive[rows], ~self._dataset.is_positive[rows]):
                if side.any() and not test[side].any():
                    test |= self._unit[rows] == self._unit[rows[side][places[side].argmin()]]
            split = self._split(rows, ~test, test)
        if fault := self._fault(split):
            raise RarelabError(f"Split {self.description}, {fault}")
        return split

    def folds(self, rows: Ints, wanted: int, seed: int) -> list[Split]:
        """Folds of these rows: as many as wanted, or the most in which every side has both classes.

        By time, each fold tests on the next stretch after its training rows.
        """
        rows = self._usable(rows)
        places = self._places(rows, seed)
        for number in range(wanted, 0 if self.by_time else 1, -1):
            part = (places * (number + self.by_time)).astype(int) - self.by_time
            folds = [
                self._split(rows, part < fold if self.by_time else part != fold, part == fold)
                for fold in range(number)
            ]
            fault = next(filter(None, map(self._fault, folds)), None)
            if fault is None:
                return folds
        raise RarelabError(f"Even in the fewest folds split {self.description}, {fault}")

    def _usable(self, rows: Ints) -> Ints:
        rows = rows[~self._made[rows]]
        if not len(rows):
            raise RarelabError("Every row is synthetic or a copy, so none can be a fair test.")
        return rows if self._time is None else rows[~np.isnan(self._time[rows])]

    def _places(self, rows: Ints, seed: int) -> Floats:
        """Each row's place in [0, 1), such that any stretch of it makes a fair part."""
        if self._time is not None:
            _, moment, sizes = np.unique(self._time[rows], return_inverse=True, return_counts=True)
            return _midpoints(sizes)[moment]
        unit = pd.factorize(self._unit[rows])[0]
        # A unit is dealt with the rarest class in it, so that every part gets its share of that.
        by_size = self._dataset.counts.argsort(kind="stable").argsort()
        rank = np.where(self._dataset.is_positive[rows], -1, by_size[self._dataset.codes[rows]])
        stratum = np.full(unit.max() + 1, len(by_size))
        np.minimum.at(stratum, unit, rank)
        weight = np.bincount(unit, weights=rank == stratum[unit])
        shuffled = np.random.default_rng(seed).permutation(len(stratum))
        places = np.empty(len(stratum))
        for value in np.unique(stratum):
            members = shuffled[stratum[shuffled] == value]
            places[members] = _midpoints(weight[members])
        return places[unit]

    def _split(self, rows: Ints, train: Bools, test: Bools) -> Split:
        if self.by_time:
            # A unit that straddles the cut has been seen, so its later rows are no fair test.
            test = test & ~np.isin(self._unit[rows], self._unit[rows[train]])
        return Split(rows[train], rows[test])

    def _fault(self, split: Split) -> str | None:
        dataset = self._dataset
        for side, rows in (("training", split.train), ("test", split.test)):
            positives = int(dataset.is_positive[rows].sum())
            if positives in (0, len(rows)):
                lacking = dataset.negative if positives else dataset.positive
                held = int((dataset.is_positive[~self._made] == (not positives)).sum())
                return (
                    f"the {side} rows hold no row of {quoted(lacking)}. That class has "
                    f"{count(held, 'row')}, too few or too bunched to divide this way."
                )
        return None


def _midpoints(sizes: Floats | Ints) -> Floats:
    return np.asarray((np.cumsum(sizes) - sizes / 2) / sizes.sum())


def _column(dataset: Dataset, name: str, use: str) -> pd.Series:
    column = dataset.frame[find_name(name, dataset.frame.columns)]
    if column.name == dataset.target:
        raise RarelabError(f"The target cannot also be the {use} column.")
    if column.nunique() < 2:
        raise RarelabError(f"The {use} column {quoted(column.name)} needs two values or more.")
    return column


def _as_times(column: pd.Series) -> Floats:
    if not (is_numeric_dtype(column) or is_datetime64_any_dtype(column)):
        raise RarelabError(
            f"The time column {quoted(column.name)} must hold dates or numbers, and it holds "
            f"text such as {quoted(column.dropna().iloc[0])}."
        )
    return as_floats(column)


def _join(unit: Ints, group: Ints) -> Ints:
    """Units in which rows that share either a unit or a group are together."""
    rows = len(unit)
    named = np.flatnonzero(group >= 0)
    ends = (np.r_[np.arange(rows), named], np.r_[unit, rows + group[named]])
    links = coo_array((np.ones(len(ends[0]), dtype=bool), ends), shape=(2 * rows, 2 * rows))
    return connected_components(links, directed=False)[1][:rows]


def _copy_units(dataset: Dataset) -> tuple[Ints, str | None]:
    """Copies as units, unless they are natural repeats, and a sentence on which applied."""
    own, first = np.arange(len(dataset.y)), dataset.first_copy
    copies = int((first != own).sum())
    if not copies:
        return own, None
    crowded = np.bincount(first)[first] > max(1, dataset.is_positive.sum())
    # The chance that two unrelated rows agree in every column, which a crowded point would inflate.
    shares = (c.value_counts(normalize=True, dropna=False) for _, c in dataset.X[~crowded].items())
    if crowded.all() or np.prod([(share**2).sum() for share in shares]) * len(own) >= 0.1:
        return own, (
            f"The inputs allow few different rows, so the {count(copies, 'repeat')} are natural "
            "and are split like any other row."
        )
    unit = np.where(crowded, own, first)
    sentences = []
    if together := int((unit != own).sum()):
        sentences.append(
            f"Exact copies ({count(together, 'row')}) stay on the same side as their original."
        )
    if crowded.any():
        points = len(np.unique(first[crowded]))
        sentences.append(
            f"{count(int(crowded.sum()), 'row')} share {count(points, 'point')} that "
            f"{'outnumbers' if points == 1 else 'each outnumber'} the rare class. These are "
            "natural repeats, and are split like any other row."
        )
    return unit, " ".join(sentences)
