"""Checked training rows, which remember the work that samplers do on them."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from rarelab.arrays import Bools, Floats, Ints
from rarelab.data.classes import rarest, sizeable
from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.neighbors import Distance, Space
from rarelab.samplers.columns import as_codes
from rarelab.samplers.table import Table
from rarelab.samplers.values import Values
from rarelab.wording import count, quoted

T = TypeVar("T")


class Rows:
    """Training rows and their classes. Samplers given the same ``Rows`` share their searches.

    ``roles`` overrides how columns are treated: a discrete one snaps to the values seen, a
    numeric one does not, and a categorical one is never interpolated.
    """

    def __init__(
        self, X: Any, y: Any, *, weights: Any = None, roles: Mapping[str, Role] | None = None
    ) -> None:
        self.X, self.y, self._roles = X, y, roles
        self.table = Table(X, roles)
        self.names: Sequence[str] | None = None
        """What messages call the classes, if ``y`` holds positions in this list."""
        self._labels = _one_label_per_row(y, len(self.table))
        self.classes, self.counts = _classes(self._labels)
        """Each row's class as a number from 0, in the order of the labels, and the class sizes."""
        if len(self.counts) < 2:
            raise RarelabError(
                f"y has only one class, {self.name(0)}. Resampling needs at least two."
            )
        self.weights = None if weights is None else _checked_weights(weights, len(self))
        self.active: Bools = sizeable(self.counts)
        """The classes that samplers may change."""
        self.rare = rarest(self.counts)
        self.oversampled = False
        """Whether an earlier sampler of a chain added to these rows."""
        self.share = 1.0
        """Of the rows that class targets are meant for. A fold gets targets in proportion."""
        self._memory: dict[Hashable, Any] = {}

    def __len__(self) -> int:
        return len(self.table)

    def remember(self, key: Hashable, work: Callable[[], T]) -> T:
        """The result of ``work``, done only the first time that ``key`` is asked for."""
        if key not in self._memory:
            self._memory[key] = work()
        return cast(T, self._memory[key])

    def space(self, metric: str = "auto", scale: bool = True) -> Space:
        """The rows made searchable: ``rows.space().nearest(positions, k)``."""
        numbers, codes, *_ = self.table.encoded
        return self.remember(
            ("space", metric, scale),
            lambda: Space(Distance(numbers, codes, metric, scale), self.classes),
        )

    @cached_property
    def values(self) -> Values:
        """The values that each numeric column may take."""
        return Values(self.table)

    def members(self, label: int) -> Ints:
        """The positions of one class's rows."""
        return self.remember(("members", label), lambda: np.flatnonzero(self.classes == label))

    def name(self, label: int) -> str:
        """A class as it is written in a sentence."""
        given = self.label(label)
        return quoted(given if self.names is None else self.names[given])

    def label(self, label: int) -> Any:
        """A class as it is in ``y``."""
        return np.asarray(self._labels[[int(np.argmax(self.classes == label))]])[0]

    def labels_at(self, positions: Ints) -> Any:
        """The labels of these rows, in the type that ``y`` came in."""
        if isinstance(self.y, pd.Series | pd.DataFrame):
            return self.y.take(positions).reset_index(drop=True)
        if isinstance(self.y, list | tuple):
            return [self.y[position] for position in positions.tolist()]
        is_pandas = isinstance(self.y, pd.Index | pd.api.extensions.ExtensionArray)
        return (self.y if is_pandas else np.asarray(self.y))[positions]

    def after(self, X: Any, y: Any, weights: Floats | None, oversampled: bool) -> "Rows":
        """The output of one sampler as the input of the next."""
        following = Rows(X, y, weights=weights, roles=self._roles)
        following.active, following.share, following.names = self.active, self.share, self.names
        following.oversampled = oversampled or self.oversampled
        # Balancing leaves a tie, which must not change which class counts as the rare one.
        sizes = np.where(self.active, following.counts, np.inf)
        following.rare = self.rare if sizes[self.rare] == sizes.min() else int(sizes.argmin())
        return following


def _one_label_per_row(y: Any, rows: int) -> Any:
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        y = y.iloc[:, 0]
    if isinstance(y, pd.Series | pd.Index):
        labels = y.to_numpy() if isinstance(y.dtype, np.dtype) else y.array
    elif isinstance(y, pd.api.extensions.ExtensionArray):
        labels = y
    else:
        labels = np.asarray(y, dtype=object if isinstance(y, list | tuple) else None)
        labels = labels[:, 0] if labels.ndim == 2 and labels.size == len(labels) else labels
    if labels.ndim != 1:
        raise RarelabError(f"y must be one column of labels, but its shape is {labels.shape}.")
    if len(labels) != rows:
        raise RarelabError(
            f"X and y differ in length: {count(rows, 'row')} and {count(len(labels), 'label')}."
        )
    return labels


def _classes(labels: Any) -> tuple[Ints, Ints]:
    small = isinstance(labels, np.ndarray) and labels.dtype.kind in "biu"
    if small and 0 <= labels.min() <= labels.max() < 1024:
        codes = labels.astype(np.intp, copy=False)
    else:
        try:
            codes = as_codes(pd.Series(labels).infer_objects())
        except TypeError:
            raise RarelabError("y must hold one label for each row, such as text.") from None
    if missing := int(np.count_nonzero(codes < 0)):
        raise RarelabError(f"y has {count(missing, 'missing label')}. Leave those rows out.")
    counts = np.bincount(codes)
    seen = counts > 0
    if labels.dtype.kind == "f":
        values = np.asarray(labels, dtype=float)
        if np.isinf(values).any():
            raise RarelabError("y has infinite values, which are not class labels.")
        if seen.sum() > max(2, len(codes) / 2) and (values != np.rint(values)).any():
            raise RarelabError("y holds continuous numbers, not classes. Group them first.")
    return (codes if seen.all() else (np.cumsum(seen) - 1)[codes]), counts[seen]


def _checked_weights(weights: Any, rows: int) -> Floats:
    try:
        values = np.array(weights, dtype=float)
    except (TypeError, ValueError):
        raise RarelabError("The row weights must be numbers.") from None
    if values.shape != (rows,):
        raise RarelabError(
            f"There must be a weight for each of {count(rows, 'row')}, "
            f"but their shape is {values.shape}."
        )
    if not (np.isfinite(values) & (values >= 0)).all():
        raise RarelabError("The row weights must not be negative, infinite or missing.")
    return values
