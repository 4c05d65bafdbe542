"""The settings that override what the reader works out, and the error that asks for one."""

import codecs
import dataclasses

from rarelab.errors import RarelabError
from rarelab.params import Param, check_params, declare

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
DATE_ORDERS = ("day-first", "month-first", "year-first")


@dataclasses.dataclass(frozen=True)
class ReadOptions:
    """How to read a file. ``None`` leaves a setting to be worked out from the content."""

    sheet: str | None = declare(None, Param("Sheet", "The workbook sheet to read.", str))
    separator: str | None = declare(
        None,
        Param("Separator", "What stands between the cells.", str, choices=tuple(SEPARATORS)),
    )
    decimal: str | None = declare(
        None,
        Param("Decimal mark", "A point as in 3.5, or a comma.", str, choices=tuple(DECIMALS)),
    )
    header_row: int | None = declare(
        None,
        Param("Header row", "The line that holds the column names, or 0 for none.", int, low=0),
    )
    date_order: str | None = declare(
        None,
        Param("Date order", "What 01/02/24 starts with.", str, choices=DATE_ORDERS),
    )
    encoding: str | None = declare(
        None,
        Param("Encoding", "The character set, such as utf-8 or windows-1252.", str, advanced=True),
    )

    def __post_init__(self) -> None:
        check_params(self)
        if self.encoding is not None:
            try:
                codecs.lookup(self.encoding)
                "".encode(self.encoding)  # Codecs such as zlib exist, but are not for text.
            except (LookupError, ValueError):
                raise RarelabError(
                    f"encoding must be a character set such as utf-8, not {self.encoding!r}."
                ) from None


class AmbiguousFile(RarelabError):
    """The file can be read in several ways, and only its owner knows which is right."""

    def __init__(self, message: str, option: str, choices: tuple[str, ...]) -> None:
        super().__init__(message)
        self.option = option
        """The field of ``ReadOptions`` that settles it."""
        self.choices = choices

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return type(self), (str(self), self.option, self.choices)
