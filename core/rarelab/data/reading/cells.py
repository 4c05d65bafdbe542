"""What the readers of numbers, dates and text have in common."""

import dataclasses
import string
from typing import Any, TypeAlias

import pyarrow as pa
import pyarrow.compute as pc

from rarelab.data.reading.account import Remark
from rarelab.data.reading.options import AmbiguousFile

Cells: TypeAlias = Any
"""An Arrow array, whole or in chunks."""

PADDING = " \t\r\n\0\u00a0\u2007\u2009\u200b\u202f\u3000\ufeff"
SAMPLE_ROWS = 500

NEVER_VALUES = (
    *("?", "NaN", "nan", "NaT", "NULL", "null", "<NA>", "<null>", "\\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"),
    *("(null)", "[NULL]", "<NULL>", "<missing>", "0000-00-00", "0000-00-00 00:00:00"),
    *("#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOMBRE!", "#N/D", "#¡VALOR!"),
    *("#¡DIV/0!", "#VALOR!", "#VALORE!", "#N/B", "#WAARDE!", "#DEEL/0!"),
)
"""Written by programs for a gap, so missing in every kind of column."""
MISSING = frozenset(
    [
        *(word.lower() for word in NEVER_VALUES),
        *("", "na", "n/a", "n.a.", "n.a", "nd", "n/d", "n.d.", "k.a.", "none", "nil"),
        *("missing", "unknown", "not available", "not applicable", "undefined", "(blank)", "-nan"),
        *("-", "--", "---", "–", "—", ".", "..", "...", "??", "*", "#na"),
        *(f".{letter}" for letter in string.ascii_lowercase),  # SAS's and Stata's kinds of gap.
        *("1900-01-00", "00/01/1900", "1/0/1900", "00.01.1900"),  # A spreadsheet's empty date.
    ]
)
"""In lower case. Missing among numbers or dates, but among words they may be real categories."""


@dataclasses.dataclass
class Parsed:
    """A column's values, with null for each cell that could not be read."""

    values: Cells
    remarks: list[Remark] = dataclasses.field(default_factory=list)
    proves: dict[str, str] = dataclasses.field(default_factory=dict)
    """The options that these cells allow only one value for."""


class Undecided(AmbiguousFile):
    """A column that reads in two ways, unless the file's other columns or custom settle it."""

    usual: str | None = None


def blank_where(cells: Cells, mask: Cells) -> Cells:
    return pc.if_else(mask, pa.scalar(None, cells.type), cells) if any_of(mask) else cells


def trimmed(cells: Cells) -> Cells:
    """The cells without their padding, and null where nothing else is left."""
    if cells.type != pa.string():
        return cells
    cells = pc.utf8_trim(cells, PADDING)
    return blank_where(cells, pc.equal(cells, ""))


def matches(cells: Cells, pattern: str) -> Cells:
    return pc.match_substring_regex(cells, f"^(?:{pattern})$")


def any_of(mask: Cells) -> bool:
    return bool(pc.any(mask).as_py())


def count_of(mask: Cells) -> int:
    return int(pc.sum(mask, min_count=0).as_py())


def filled(cells: Cells) -> int:
    return int(len(cells) - cells.null_count)


def first(cells: Cells, mask: Cells) -> str:
    return str(cells[pc.index(mask, True).as_py()].as_py())


def sample(cells: Cells) -> Cells:
    """The first filled cells, which usually rule out a type without a pass over the column."""
    head = cells[:SAMPLE_ROWS]
    return cells.drop_null()[:SAMPLE_ROWS] if head.null_count > len(head) / 2 else head.drop_null()
