"""Resampled and test rows as tables to take away, with where each row came from."""

import numpy as np
import pandas as pd
from pandas.api.types import (
    is_bool_dtype,
    is_datetime64_any_dtype,
    is_integer_dtype,
    is_numeric_dtype,
)

from rarelab.arrays import Bools, Ints
from rarelab.data.dataset import Dataset
from rarelab.data.roles import PROVENANCE_PREFIX, Role
from rarelab.samplers import Origin
from rarelab.study.provenance import Change


def resampled_table(change: Change) -> pd.DataFrame:
    """Every column of the table, in its order, and then the provenance columns.

    A synthetic row is nobody's record, so its identifiers and ignored columns are blank.
    """
    dataset, sample = change.dataset, change.sample
    sources = _own_columns(dataset).take(change.rows[sample.source]).reset_index(drop=True)
    is_new = sample.origin == Origin.SYNTHETIC
    columns = {name: _column(sources[name], change, is_new) for name in sources.columns}
    names = np.array([origin.name.lower() for origin in Origin])
    partners = pd.Series(change.row_numbers(sample.partner), dtype="Int64")
    provenance = {
        "origin": pd.Series(names[sample.origin], dtype="str"),
        "row": change.row_numbers(sample.source),
        "partner": partners.mask(sample.partner < 0),
        "gap": sample.gap,
        **({} if sample.weights is None else {"weight": sample.weights}),
    }
    added = {PROVENANCE_PREFIX + name: values for name, values in provenance.items()}
    return pd.DataFrame(columns | added, copy=False)


def real_rows(dataset: Dataset, rows: Ints) -> pd.DataFrame:
    """Rows as they were read, with their numbers in the table."""
    frame = _own_columns(dataset).take(rows)
    numbers = {PROVENANCE_PREFIX + "row": frame.index.to_numpy() + 1}
    return frame.assign(**numbers).reset_index(drop=True)


def _own_columns(dataset: Dataset) -> pd.DataFrame:
    """Without the provenance of an earlier export, which would be mistaken for this one's."""
    frame = dataset.frame
    earlier = [
        name
        for name, role in dataset.roles.items()
        if name.startswith(PROVENANCE_PREFIX) and role is Role.IGNORED
    ]
    return frame.drop(columns=earlier)


def _column(read: pd.Series, change: Change, is_new: Bools) -> pd.Series:
    """Real rows keep their cells as read. Synthetic rows get the sampler's values."""
    name = str(read.name)
    role = change.dataset.roles[name]
    if not is_new.any() or role in (Role.TARGET, Role.CONSTANT):
        return read
    if name not in change.sample.X:
        has_no_blank = is_integer_dtype(read) or is_bool_dtype(read)
        return (read.convert_dtypes() if has_no_blank else read).mask(is_new)
    made = change.sample.X[name].reset_index(drop=True)
    if role is Role.CATEGORICAL:
        # Categories are labels to a sampler: each goes back to a cell that it was read from.
        codes = change.dataset.X[name].cat.codes.to_numpy()
        seen, first = np.unique(codes, return_index=True)
        cells = first[np.searchsorted(seen, made.cat.codes)]
        made = change.dataset.frame[name].take(cells).reset_index(drop=True)
    elif role is Role.DATE and not is_datetime64_any_dtype(read):
        made = pd.to_numeric(made.dt.strftime("%Y%m%d")) if is_numeric_dtype(read) else made
    return read.mask(is_new, made if made.dtype == read.dtype else made.astype(read.dtype))
