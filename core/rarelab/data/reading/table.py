"""A table, with the account of how it was read."""

import dataclasses

import pandas as pd

from rarelab.data.reading.options import ReadOptions


@dataclasses.dataclass(frozen=True, eq=False)
class Table:
    """What a file holds."""

    frame: pd.DataFrame
    name: str
    how: tuple[tuple[str, str], ...] = ()
    """Labels and values that say how the file was read: its format, separator and so on."""
    notes: tuple[str, ...] = ()
    """Everything that was dropped, renamed, merged or retyped, in plain words."""
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    declared_target: str | None = None
    """The column that an ARFF or KEEL file offers as its class."""
    options: ReadOptions | None = None
    """The settings that were asked for, if the table came from a file."""
