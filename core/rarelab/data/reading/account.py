"""The record of how a file was read, and of all that reading changed."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rarelab.wording import listed, quoted

EXCERPT_LENGTH = 60


class Remark(NamedTuple):
    """Something done to a column. Columns that share a sentence share a note."""

    sentence: str
    """With ``{columns}`` and perhaps ``{examples}`` to fill in."""
    examples: Sequence[str] = ()


@dataclasses.dataclass
class Account:
    how: dict[str, str] = dataclasses.field(default_factory=dict)
    notes: list[str] = dataclasses.field(default_factory=list)

    def add_remarks(self, remarks: Iterable[tuple[str, Remark]]) -> None:
        """Write one note for each kind of remark, naming all the columns that it is about."""
        columns, examples = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        for name, remark in remarks:
            columns[remark.sentence].append(excerpt(name))
            examples[remark.sentence].extend(remark.examples)
        self.notes += [
            sentence.format(
                columns=listed(names), examples=listed(dict.fromkeys(examples[sentence]))
            )
            for sentence, names in columns.items()
        ]

    def left_out(self, where: str, rows: Sequence[Sequence[str]]) -> None:
        """Note rows of the file that are no part of the table."""
        if rows:
            texts = (excerpt(", ".join(filter(None, row))) for row in rows)
            self.notes.append(f"Left out {where}: {listed(texts, most=4)}.")


def excerpt(text: str) -> str:
    """A user's text in quotes, cut to a length that suits a sentence."""
    return quoted(text if len(text) <= EXCERPT_LENGTH else text[: EXCERPT_LENGTH - 1] + "…")
