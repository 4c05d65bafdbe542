"""The user's columns as matrices to compute with, and new rows back in the user's types."""

import sys
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rarelab.arrays import Ints
from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.samplers.columns import Numeric, as_codes, as_numeric, is_vast
from rarelab.wording import listed, quoted

LARGEST = 1e150
"""The square of a larger number would overflow."""

Writer = Callable[[NDArray[Any], Ints], None]
"""Fills in the numbers and the category codes of new rows."""


class Encoded(NamedTuple):
    numbers: NDArray[Any]
    """The numeric columns, with NaN where missing. It may be the user's own array."""
    codes: Ints
    """The categorical columns, with -1 where missing."""
    numeric: list[int]
    categorical: list[int]
    """Where the columns of each matrix stand in the table."""
    dates: list[int]


class Table:
    """A checked table of any type, encoded only when a sampler needs distances or new values."""

    def __init__(self, X: Any, roles: Mapping[Any, Role] | None = None) -> None:
        self._as_lists = isinstance(X, list | tuple)
        self._data = _two_dimensional(X)
        names = self._data.columns if self._is_frame else range(self._data.shape[1])
        self.roles = [(roles or {}).get(name) for name in names]
        if unknown := [quoted(name) for name in roles or {} if name not in names]:
            raise RarelabError(f"A role was given for {listed(unknown)}, which X does not have.")
        self._names = list(names)
        self._check_values()

    def __len__(self) -> int:
        return len(self._data)

    def __getstate__(self) -> dict[str, Any]:
        # The columns' ways back from numbers are closures, which are cheap to make again.
        return {name: value for name, value in vars(self).items() if name != "_numeric"}

    @property
    def _is_frame(self) -> bool:
        return isinstance(self._data, pd.DataFrame)

    @cached_property
    def _is_matrix(self) -> bool:
        """Whether the input is an array that can be computed with as it stands."""
        if self._is_frame or Role.CATEGORICAL in self.roles:
            return False
        kind = self._data.dtype.kind
        return kind == "f" or (kind in "iu" and not is_vast(self._data))

    @cached_property
    def _columns(self) -> list[pd.Series]:
        if self._is_frame:
            return [column for _, column in self._data.items()]
        kind = object if self._data.dtype.kind in "OSU" else None
        return [pd.Series(column, dtype=kind, copy=False) for column in self._data.T]

    @cached_property
    def _numeric(self) -> dict[int, Numeric]:
        return {
            place: numeric
            for place, (column, role) in enumerate(zip(self._columns, self.roles, strict=True))
            if role != Role.CATEGORICAL and (numeric := as_numeric(column)) is not None
        }

    @cached_property
    def encoded(self) -> Encoded:
        places = list(range(len(self.roles)))
        if self._is_matrix:
            return Encoded(self._data, np.empty((len(self), 0), dtype=np.int8), places, [], [])
        categorical = [place for place in places if place not in self._numeric]
        numbers = [numeric.values for numeric in self._numeric.values()]
        codes = [self._codes(place) for place in categorical]
        code_type = np.min_scalar_type(-2 - max((int(column.max()) for column in codes), default=0))
        number_type = np.result_type(np.uint8, *{column.dtype for column in numbers})
        return Encoded(
            _side_by_side(numbers, len(self), number_type),
            _side_by_side(codes, len(self), code_type),
            list(self._numeric),
            categorical,
            [place for place, numeric in self._numeric.items() if numeric.is_date],
        )

    def take(self, rows: Ints) -> Any:
        """A copy of ``rows``, in the input's type."""
        taken = self._data.take(rows, axis=0)
        return self._as_given(taken.reset_index(drop=True) if self._is_frame else taken)

    def extend(self, kept: Ints, added: int, write: Writer) -> Any:
        """The ``kept`` rows and then ``added`` new ones, in the input's type."""
        encoded = self.encoded
        codes = np.empty((added, len(encoded.categorical)), dtype=encoded.codes.dtype, order="F")
        if self._is_matrix:
            matrix = np.empty((len(kept) + added, len(self.roles)), dtype=self._data.dtype)
            matrix[: len(kept)] = self._data if len(kept) == len(self) else self._data[kept]
            write(matrix[len(kept) :], codes)
            return matrix
        numbers = np.empty((added, len(encoded.numeric)), dtype=encoded.numbers.dtype, order="F")
        write(numbers, codes)
        columns: dict[int, Any] = {}
        for place, values in zip(encoded.numeric, numbers.T, strict=True):
            columns[place] = _joined(self._columns[place], kept, self._numeric[place], values)
        for place, old, new in zip(encoded.categorical, encoded.codes.T, codes.T, strict=True):
            # Taking each value from a row that has it keeps any type of column as it was.
            holder = np.empty(int(old.max()) + 2, dtype=np.intp)
            holder[old] = np.arange(len(old))
            column = self._columns[place]
            values = column.array.take(np.append(kept, holder[new]))
            columns[place] = pd.Series(values, dtype=column.dtype, copy=False)
        frame = pd.DataFrame(dict(sorted(columns.items())), copy=False)
        if not self._is_frame:
            return frame.to_numpy(dtype=self._data.dtype, copy=True)
        frame.columns = self._data.columns
        return self._as_given(frame)

    def _as_given(self, rows: Any) -> Any:
        return rows.to_numpy(dtype=object).tolist() if self._as_lists else rows

    def _codes(self, place: int) -> Ints:
        try:
            return as_codes(self._columns[place])
        except TypeError:
            raise RarelabError(
                f"Column {quoted(self._names[place])} holds lists or other values that cannot be "
                "compared. Each cell must be a number, text, a date or missing."
            ) from None

    def _check_values(self) -> None:
        if self._is_matrix and _is_moderate(self._data):
            return
        for name, column in zip(self._names, self._columns, strict=True):
            if isinstance(column.dtype, pd.SparseDtype) or column.dtype.kind == "c":
                kind = "complex" if column.dtype.kind == "c" else "sparse"
                raise RarelabError(f"Column {quoted(name)} is {kind}, which is not supported.")
            may_overflow = column.dtype.kind == "f" or column.dtype == object
            numeric = as_numeric(column) if may_overflow else None
            if numeric is not None and not _is_moderate(numeric.values):
                infinite = np.isinf(numeric.values).any()
                cause = "infinite values" if infinite else f"values beyond {LARGEST:g}"
                raise RarelabError(
                    f"Column {quoted(name)} has {cause}, so distances cannot be measured. "
                    "Replace them, or leave those cells empty."
                )


def _two_dimensional(X: Any) -> Any:
    """A DataFrame or an array with at least one row and one column."""
    if (sparse := sys.modules.get("scipy.sparse")) and sparse.issparse(X):
        raise RarelabError("X is a sparse matrix. Make it dense first, with X.toarray().")
    if (
        isinstance(X, list | tuple)
        and X
        and all(np.iterable(row) and not isinstance(row, str) for row in X)
    ):
        if len({len(row) for row in X}) > 1:
            raise RarelabError("The rows of X have different lengths.")
        X = pd.DataFrame(list(X))
    if isinstance(X, np.ma.MaskedArray):
        X = np.ma.filled(X.astype(float), np.nan)
    data = X.copy(deep=False) if isinstance(X, pd.DataFrame) else np.asarray(X)
    if data.ndim != 2:
        raise RarelabError(
            f"X must be a table of rows and columns, but its shape is {data.shape}. "
            "Give a single column as X.reshape(-1, 1) or X.to_frame()."
        )
    if 0 in data.shape:
        raise RarelabError(f"X has no {'columns' if len(data) else 'rows'}.")
    return data


def _is_moderate(values: NDArray[Any]) -> bool:
    cells = values.ravel(order="K")
    with np.errstate(all="ignore"):
        if values.dtype.kind != "f" or float(cells @ cells) < LARGEST**2:
            return True  # One fast pass settles any table that has no gaps.
    low, high = (float(extreme.reduce(values, axis=None)) for extreme in (np.fmin, np.fmax))
    return not (low < -LARGEST or high > LARGEST)


def _side_by_side(columns: list[NDArray[Any]], rows: int, kind: np.dtype[Any]) -> NDArray[Any]:
    """A matrix stored row by row, since searches and new rows read whole rows."""
    matrix = np.empty((rows, len(columns)), dtype=kind)
    for start in range(0, rows, 4096):
        for place, column in enumerate(columns):
            matrix[start : start + 4096, place] = column[start : start + 4096]
    return matrix


def _joined(column: pd.Series, kept: Ints, numeric: Numeric, values: NDArray[Any]) -> Any:
    """The kept cells of a numeric column, followed by new values."""
    old = column if len(kept) == len(column) else column.take(kept)
    if numeric.restore is np.asarray:
        return np.concatenate(
            [old.to_numpy(), values], dtype=old.to_numpy().dtype, casting="unsafe"
        )
    new = pd.Series(numeric.restore(values)).astype(column.dtype)
    return pd.concat([old, new], ignore_index=True)
