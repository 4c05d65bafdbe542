"""Numbers and names as they appear in sentences. All of it is plain text, never markup."""

import math
from collections.abc import Iterable

UNDEFINED = "undefined"


def count(number: float, noun: str, plural: str | None = None) -> str:
    """``1 row`` or ``1,250 rows``."""
    whole = round(number)
    return f"{whole:,} {noun if whole == 1 else plural or noun + 's'}"


def figure(value: float, digits: int = 3) -> str:
    """A statistic to fixed decimals. NaN, a zero denominator, reads as undefined."""
    return UNDEFINED if math.isnan(value) else f"{value:,.{digits}f}"


def percent(share: float) -> str:
    """A share, with enough digits that a rare one is not 0% and a near-complete one not 100%."""
    if math.isnan(share):
        return UNDEFINED
    margin = min(abs(share), abs(1 - share)) * 100
    digits = 0 if margin == 0 else min(6, max(0, 1 - math.floor(math.log10(margin))))
    text = f"{share * 100:,.{digits}f}"
    return (text.rstrip("0").rstrip(".") if digits else text) + "%"


def quoted(name: object) -> str:
    """A user's column name or label, set apart from the sentence around it."""
    return f"“{name}”"


def listed(items: Iterable[str], most: int = 6) -> str:
    """``a, b and c``, or ``a, b and 7 more`` past ``most`` items."""
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join([", ".join(words[:-1]), words[-1]]) if len(words) > 1 else "".join(words)
