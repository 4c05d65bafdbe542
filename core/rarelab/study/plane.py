"""Two coordinates for each row, so that a table of any width can be drawn."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from rarelab.arrays import Floats, Ints
from rarelab.data.columns import as_floats, as_labels
from rarelab.data.roles import discrete_levels
from rarelab.models import Model
from rarelab.models.encoding import Encoder, Standardiser
from rarelab.samplers import Rows
from rarelab.study.fitting import class_scores
from rarelab.study.lab import Lab, fit_key, split_key
from rarelab.study.recipe import Recipe
from rarelab.wording import percent, quoted

_FITTED_ROWS = 20_000
_BLOCK_CELLS = 4_000_000
_NAMED_LEVELS = 20
_GRID = 64


@dataclass(frozen=True)
class Axis:
    title: str
    ticks: tuple[tuple[float, str], ...] = ()
    """Places and labels, for an axis that is not a plain number."""
    limits: tuple[float, float] = (0, 1)


@dataclass(frozen=True, eq=False)
class Plane:
    x: Axis
    y: Axis
    place: Callable[[pd.DataFrame], Floats]
    """The coordinates of any rows, NaN where a shown number is missing."""
    points: Floats
    """Those of the training rows."""
    note: str


def projection(rows: Rows) -> Plane:
    """The first two principal components of the original training rows."""
    sample = rows.X.iloc[:: -(-len(rows.X) // _FITTED_ROWS)]
    encoder = Encoder()
    encoded = encoder.fit_transform(sample)
    standardiser = Standardiser(encoder.categorical_).fit(encoded)
    matrix = standardiser.transform(encoded)
    centre = matrix.mean(axis=0)
    directions, shares = _components(matrix - centre)
    step = max(1, _BLOCK_CELLS // len(centre))

    def place(frame: pd.DataFrame) -> Floats:
        blocks = (frame.iloc[start : start + step] for start in range(0, len(frame), step))
        placed = [standardiser.transform(encoder.transform(block)) @ directions for block in blocks]
        return np.asarray(np.vstack([np.empty((0, 2)), *placed]) - centre @ directions)

    x, y = (Axis(f"Component {n + 1} ({percent(round(shares[n], 2))})") for n in range(2))
    note = (
        f"A projection of {len(rows.X.columns):,} columns that keeps "
        f"{percent(round(shares.sum(), 2))} of their spread, so rows that look close may not be."
    )
    return _framed(x, y, place, rows, note)


def _components(centred: Floats) -> tuple[Floats, Floats]:
    from sklearn.utils.extmath import randomized_svd

    _, sizes, directions = randomized_svd(centred, 2, random_state=0)
    missing = 2 - len(sizes)
    shares = np.pad(sizes**2, (0, missing)) / np.square(centred).sum()
    return np.pad(directions.T, ((0, 0), (0, missing))), shares


def two_columns(rows: Rows, across: str, up: str) -> Plane:
    """Two columns as they are. Categories and few-valued numbers are spread out a little."""
    (x, read_x, spread_x), (y, read_y, spread_y) = (_axis(rows.X[n]) for n in (across, up))

    def place(frame: pd.DataFrame) -> Floats:
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, (len(frame), 2))
        exact = np.column_stack([read_x(frame[across]), read_y(frame[up])])
        return exact + jitter * [spread_x, spread_y]

    spread = {quoted(name): 0 for name, size in ((across, spread_x), (up, spread_y)) if size}
    note = f"Points are spread out along {' and '.join(spread)} to show them." if spread else ""
    return _framed(x, y, place, rows, note)


def _axis(column: pd.Series) -> tuple[Axis, Callable[[pd.Series], Floats], float]:
    """The axis, how to read a column onto it, and the distance between its repeated values."""
    title = str(column.name)
    if is_datetime64_any_dtype(column):
        moments = pd.Series(pd.date_range(column.min(), column.max(), 5)).dropna()
        form = "%Y-%m-%d" if np.ptp(as_floats(moments)) > 4 else "%m-%d %H:%M"
        ticks = zip(as_floats(moments).tolist(), moments.dt.strftime(form), strict=True)
        return Axis(title, tuple(ticks)), as_floats, 0
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        levels = discrete_levels(as_floats(column))
        step = 0 if levels is None or len(levels) < 2 else np.diff(levels).min()
        return Axis(title), as_floats, float(step)
    sizes = as_labels(column).value_counts()
    named = pd.Index(sizes.index[sizes > 0][:_NAMED_LEVELS].tolist())

    def read(values: pd.Series) -> Floats:
        codes = named.get_indexer(pd.Index(as_labels(values)))
        return np.where(codes < 0, len(named), codes).astype(float)

    rest = ["(other or blank)"] if (read(column) == len(named)).any() else []
    return Axis(title, tuple(enumerate([*named, *rest]))), read, 1


def _framed(
    x: Axis, y: Axis, place: Callable[[pd.DataFrame], Floats], rows: Rows, note: str
) -> Plane:
    points, codes = place(rows.X), rows.y.cat.codes.to_numpy()
    x, y = (replace(axis, limits=_limits(points[:, n], codes)) for n, axis in enumerate((x, y)))
    return Plane(x, y, place, points, note)


def _limits(values: Floats, codes: Ints) -> tuple[float, float]:
    """All the values, unless a few far ones would squeeze the rest into a corner."""
    known = ~np.isnan(values)
    if not known.any():
        return 0, 1
    values, codes = values[known], codes[known]
    low, high = values.min(), values.max()
    bulks = np.array([np.quantile(values[codes == c], [0.005, 0.995]) for c in np.unique(codes)])
    if 0 < np.ptp(bulks) < 0.6 * (high - low):
        low, high = bulks.min(), bulks.max()
    margin = 0.05 * (high - low) or 0.5
    return float(low - margin), float(high + margin)


def plane_of(lab: Lab, recipe: Recipe, axes: tuple[str, str] | None = None) -> Plane:
    """Of the recipe's training rows: the given columns, the only two, or else a projection."""
    rows = lab.training(recipe)
    names = rows.X.columns
    shown = (names[0], names[-1]) if len(names) <= 2 else axes
    return lab.remember(
        "plane",
        (split_key(recipe), shown),
        lambda: two_columns(rows, *shown) if shown else projection(rows),
    )


def has_surface(rows: Rows) -> bool:
    """Whether the table is two columns of numbers, so that the model can be drawn under it."""
    return len(rows.X.columns) == 2 and all(map(is_numeric_dtype, rows.X.dtypes))


def surface_of(lab: Lab, recipe: Recipe, plane: Plane) -> Floats | None:
    """The recipe's model under its plane, if it can be drawn."""
    if not has_surface(lab.training(recipe)):
        return None
    dataset = lab.dataset(recipe)
    return lab.remember(
        "surface",
        fit_key(recipe),
        lambda: surface(lab.model(recipe), plane, len(dataset.classes), dataset.positive_code),
    )


def known_surface(lab: Lab, recipe: Recipe, plane: Plane) -> Floats | None:
    """As `surface_of`, but only if that needs no fit."""
    return surface_of(lab, recipe, plane) if lab.has("surface", fit_key(recipe)) else None


def surface(model: Model, plane: Plane, classes: int, positive_code: int) -> Floats:
    """The model's score over a plane of its own two columns, in rows from the bottom up."""
    across, up = np.meshgrid(*(np.linspace(*axis.limits, _GRID) for axis in (plane.x, plane.y)))
    grid = pd.DataFrame({plane.x.title: across.ravel(), plane.y.title: up.ravel()})
    return class_scores(model, grid, classes)[:, positive_code].reshape(_GRID, _GRID)
