"""Lesson 5: what units, categories and whole numbers do to neighbours."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from rarelab.arrays import Bools, Floats, Ints
from rarelab.data.columns import as_floats, label_of
from rarelab.data.target import holds_numbers
from rarelab.errors import RarelabError
from rarelab.neighbors import Distance, Neighbours
from rarelab.samplers import SMOTE, Origin
from rarelab.study.lessons.flat import Flat, euclidean, flat_of
from rarelab.study.lessons.material import Material, number_text
from rarelab.wording import count, percent, quoted

K = 5
_SHOWN_COLUMNS = 6
_MOST_LEVELS = 40
_WIDEST_COUNT = 12
_NEW_ROWS = 2000


class Reach(NamedTuple):
    """One row's nearest rare rows, and how far its search reached along each column."""

    neighbours: Ints
    radii: Floats


@dataclass(frozen=True, eq=False)
class Scaling:
    flat: Flat
    row: int
    raw: Reach
    scaled: Reach
    reading: str


def scaling(material: Material, factor: float, number: int) -> Scaling:
    """Neighbours once the second column is multiplied by ``factor``, as by a change of units."""
    flat, rare, units = flat_of(material), material.rare, np.array([1, factor])
    spaces = [euclidean(flat.points * units, material.rows.classes, s) for s in (False, True)]
    found = [space.nearest(rare, K, rare) for space in spaces]
    line = material.examples[(number - 1) % len(rare)]
    raw, scaled = (
        Reach(near.positions[line], near.distances[line, -1] / space.distance.weights / units)
        for space, near in zip(spaces, found, strict=True)
    )
    spreads = 1 / spaces[1].distance.weights
    narrow, wide = map(quoted, material.rows.X.columns[np.argsort(spreads)])
    shared = _shared(*found)
    reading = (
        f"In these units {wide} spreads {spreads.max() / spreads.min():,.1f} times as wide as "
        f"{narrow}. "
        f"Raw and standardised distances agree on {shared[line]} of this row’s {K} neighbours, "
        f"and on {percent(shared.mean() / K)} over all rare rows. Only the standardised "
        "ones stay the same in any units."
    )
    return Scaling(flat, int(rare[line]), raw, scaled, reading)


def _shared(one: Neighbours, other: Neighbours) -> Ints:
    """For each row asked about, how many neighbours the two searches have in common."""
    return np.asarray((one.positions[:, :, None] == other.positions[:, None]).sum(axis=(1, 2)))


def mixed(material: Material) -> Material:
    """A few columns, of which at least one holds categories."""
    X = material.rows.X
    varied = [name for name in X.columns if X[name][material.is_rare].nunique() > 1]
    numbers = [name for name in varied if holds_numbers(X[name])]
    categories = [
        name
        for name in varied
        if isinstance(X[name].dtype, pd.CategoricalDtype) and X[name].nunique() <= _MOST_LEVELS
    ]
    if not categories or len(categories) + len(numbers) < 2:
        raise RarelabError("This table has no categories to compare.")
    numbers = numbers[: max(_SHOWN_COLUMNS // 2, _SHOWN_COLUMNS - len(categories))]
    names = [*numbers, *categories][:_SHOWN_COLUMNS]
    detail = f"It uses {len(names)} of the {X.shape[1]:,} columns."
    return material.narrowed(material.dataset.X[names], "" if len(names) == X.shape[1] else detail)


@dataclass(frozen=True, eq=False)
class Pair:
    """Two rare rows, and what each column adds to the distance between them."""

    numbers: tuple[int, int]
    """Their places in the table."""
    names: list[str]
    values: list[tuple[str, str]]
    is_category: Bools
    one_hot: Floats
    """These add up to the squared Euclidean distance."""
    gower: Floats
    """Their mean is the Gower distance. NaN where a row has a gap."""
    agreement: float
    """The share of all rare rows' neighbours that both distances pick."""

    def leader(self, terms: Floats) -> str:
        if not np.nansum(terms):
            return "No column sets the two rows apart."
        top = int(np.nanargmax(terms))
        level = int(np.isclose(terms, terms[top], atol=0).sum())
        share = percent(terms[top] / np.nansum(terms))
        if level > 1:
            return f"{level} columns lead, with {share} of the total each."
        return f"{quoted(self.names[top])} leads, with {share} of the total."

    @property
    def reading(self) -> str:
        one_hot, gower = (
            percent(float(np.nansum(terms[self.is_category]) / (np.nansum(terms) or 1)))
            for terms in (self.one_hot, self.gower)
        )
        return (
            f"Between rows {self.numbers[0]:,} and {self.numbers[1]:,}, categories make up "
            f"{one_hot} of the total with one-hot columns and {gower} with Gower. Over all rare "
            f"rows the two agree on {percent(self.agreement)} of the {K} nearest "
            "neighbours. Neither knows which columns matter."
        )


def pair(material: Material, number: int, scale_dummies: bool) -> Pair:
    rows, rare = material.rows, material.rare
    encoded = rows.table.encoded
    places = [*encoded.numeric, *encoded.categorical]
    numbers, codes = encoded.numbers.astype(float), encoded.codes
    pairs = np.column_stack([rare[material.examples], np.roll(rare[material.examples], 1)])
    # Pairs that agree in every category have nothing to show, so they come last.
    alike = (codes[pairs[:, 0]] == codes[pairs[:, 1]]).all(axis=1)
    two = pairs[np.argsort(alike, kind="stable")[(number - 1) % len(pairs)]]

    def term(distance: Distance) -> float:
        known = distance.present(two).all()
        return float(distance.between(two[:1], two[None, 1:])[0, 0]) if known else np.nan

    alone = [Distance(column[:, None], codes[:, :0], "gower") for column in numbers.T]
    alone += [Distance(numbers[:, :0], column[:, None], "gower") for column in codes.T]
    # Euclidean distance has no way to skip a gap, so it is filled, or made a category of its own.
    filled = np.where(np.isnan(numbers), np.nanmedian(numbers, axis=0), numbers)
    blocks = [Distance(column[:, None], codes[:, :0]) for column in filled.T]
    for column in codes.T:
        dummies = (column[:, None] == np.unique(column)).astype(float)
        blocks.append(Distance(dummies, codes[:, :0], scale=scale_dummies))
    one_hot = euclidean(np.hstack([b.numbers * b.weights for b in blocks]), rows.classes, False)
    shared = _shared(one_hot.nearest(rare, K, rare), rows.space("gower").nearest(rare, K, rare))
    first, second = map(int, two)
    return Pair(
        (material.row_number(first), material.row_number(second)),
        [rows.X.columns[place] for place in places],
        [(_cell(rows.X.iat[first, p]), _cell(rows.X.iat[second, p])) for p in places],
        np.isin(places, encoded.categorical),
        np.array([term(block) ** 2 for block in blocks]),
        np.array([term(column) for column in alone]),
        float(shared.mean() / K),
    )


def _cell(value: object) -> str:
    if pd.Series([value]).hasnans:
        return "blank"
    return number_text(float(value)) if isinstance(value, float | np.floating) else label_of(value)


def counted(material: Material) -> Material:
    """The table as it is, provided that it has a column of small whole numbers."""
    _count_column(material)
    return material


def _count_column(material: Material) -> str:
    """Of the columns that count something, the one with most values among the rare rows."""
    sizes = {}
    for name, column in material.rows.X.items():
        if holds_numbers(column):
            values = as_floats(column)[material.is_rare]
            levels = np.unique(values[~np.isnan(values)])
            if len(levels) > 2 and np.ptp(levels) <= _WIDEST_COUNT and not (levels % 1).any():
                sizes[str(name)] = len(levels)
    if not sizes:
        raise RarelabError("This table has no column of small whole numbers.")
    return max(sizes, key=sizes.__getitem__)


@dataclass(frozen=True, eq=False)
class Rounding:
    """One column of SMOTE's new rows, finished in three ways."""

    name: str
    real: Floats
    exact: Floats
    rounded: Floats
    """What the sampler returns."""

    @property
    def truncated(self) -> Floats:
        return np.trunc(self.exact)

    @property
    def reading(self) -> str:
        fractions, mean = int((self.exact % 1 != 0).sum()), self.exact.mean()
        return (
            f"Of {count(len(self.exact), 'new row')}, {fractions:,} would hold a fraction in "
            f"{quoted(self.name)}, which no real rare row does. Their mean of {mean:.2f} becomes "
            f"{self.truncated.mean():.2f} with the decimals cut off, and {self.rounded.mean():.2f} "
            f"rounded. The real rare rows have a mean of {self.real.mean():.2f}."
        )


def rounding(material: Material, k: int) -> Rounding:
    def compute() -> Rounding:
        name, each = _count_column(material), max(1, _NEW_ROWS // len(material.rare))
        sampler = SMOTE(k=k, perc_over=100 * each, random_state=material.seed)
        sample, values = sampler.resample(material.rows), as_floats(material.rows.X[name])
        made = (sample.origin == Origin.SYNTHETIC) & ~np.isnan(values[sample.source])
        start, end = values[sample.source[made]], values[sample.partner[made]]
        exact = start + sample.gap[made] * np.nan_to_num(end - start)
        real = values[material.is_rare & ~np.isnan(values)]
        return Rounding(name, real, exact, as_floats(sample.X[name])[made])

    return material.remember("rounding", k, compute)
