"""How the lines of a text file divide into cells."""

import csv
import dataclasses
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from rarelab.data.reading.header import Row, kind_of
from rarelab.data.reading.options import SEPARATORS
from rarelab.errors import RarelabError

LONGEST_LINE = 2**22

_PRIORITY = ("tab", "semicolon", "pipe", "comma")
"""Commas come last, because they also stand inside numbers and sentences."""


@dataclasses.dataclass(frozen=True)
class Dialect:
    separator: str
    """A key of ``SEPARATORS``."""
    quote: str = '"'
    escape: str | None = None
    padded: bool = True
    """Whether spaces after a separator are padding, so that a run of spaces separates once."""

    @property
    def character(self) -> str:
        return SEPARATORS[self.separator]

    def rows(self, lines: Iterable[str], first_line: int = 1) -> Iterator[Row]:
        """Each row with the line that it starts on."""
        if self.separator == "space" and self.padded:
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        csv.field_size_limit(max(csv.field_size_limit(), LONGEST_LINE))
        reader = csv.reader(
            lines,
            delimiter=self.character,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=self.padded,
        )
        line = first_line
        try:
            for cells in reader:
                yield Row(line, cells)
                line = first_line + reader.line_num
        except csv.Error as error:
            raise RarelabError(
                f"Line {line:,} has a quote that is never closed, or a cell too long to read."
            ) from error


def find_dialect(lines: list[str], separator: str | None) -> Dialect:
    """The dialect that gives the most lines the same number of cells."""
    lines = [line for line in lines if not line.startswith("# ")] or lines
    text = "".join(lines)
    spaced = [Dialect("space"), Dialect("space", padded=False)]
    marked = [Dialect(name) for name in ([separator] if separator else _PRIORITY)]
    if re.search(r"(?m)(^|[,;\t|]) ?'[^'\n]*[,;|][^'\n]*'([,;\t|]|\r?$)", text):
        marked += [dataclasses.replace(dialect, quote="'") for dialect in marked]
    if '\\"' in text:
        marked += [dataclasses.replace(dialect, escape="\\") for dialect in marked]
    scores = {dialect: _regularity(dialect, lines) for dialect in marked + spaced}
    best, best_spaced = max(marked, key=scores.__getitem__), max(spaced, key=scores.__getitem__)
    if separator:
        return best_spaced if separator == "space" else best
    # Spaces stand in all kinds of cells, so they count only where nothing else explains the lines.
    only_decimal_commas = best.separator == "comma" and all(
        kind_of(word) == "number" for word in text.split() if "," in word
    )
    if scores[best_spaced] > 0.6 and (scores[best] < 0.5 or only_decimal_commas):
        return best_spaced
    return best if scores[best] else Dialect("comma")


def _regularity(dialect: Dialect, lines: list[str]) -> float:
    """The share of rows with the usual number of cells, or 0 if most are not divided at all."""
    rows = list(dialect.rows(lines))
    widths = Counter(len(row.cells) for row in rows if "".join(row.cells).strip())
    divided = [rows for width, rows in widths.items() if width > 1]
    # A long title block may outnumber a short table, but then the table is what comes last.
    ends_divided = any(len(row.cells) > 1 for row in rows[-3:])
    if not divided or (widths[1] > sum(divided) and not (ends_divided and max(divided) > 1)):
        return 0
    return max(divided) / widths.total()
