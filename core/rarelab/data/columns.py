"""Small operations on one column, shared by everything that looks at a table."""

import difflib
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from rarelab.arrays import Floats
from rarelab.errors import RarelabError
from rarelab.wording import listed, quoted


def as_floats(column: pd.Series) -> Floats:
    """Numbers, booleans or dates (as days since 1970) as floats, with NaN for a gap."""
    if is_datetime64_any_dtype(column):
        moments = column.dt.tz_localize(None).to_numpy()
        return np.asarray((moments - np.datetime64(0, "s")) / np.timedelta64(1, "D"), dtype=float)
    return column.to_numpy(dtype=float, na_value=np.nan)


def label_of(value: object) -> str:
    """A cell as text, so that 1, 1.0 and "1" are one label whichever way a file was saved."""
    if isinstance(value, float | np.floating) and float(value).is_integer():
        return str(int(value))
    return str(value)


def as_labels(column: pd.Series) -> pd.Series:
    """The column as categories of text, in the values' own order."""
    try:
        codes, values = pd.factorize(column, sort=True)
    except TypeError:  # Values of mixed types have no order.
        codes, values = pd.factorize(column)
    merged, labels = pd.factorize(pd.Index([label_of(value) for value in values], dtype="str"))
    categories = pd.Categorical.from_codes(np.append(merged, -1)[codes], categories=labels)
    return pd.Series(categories, index=column.index, name=column.name)


def words_of(name: str) -> list[str]:
    """The words of a name in lower case, be it ``order_date``, ``OrderDate`` or ``ORDER DATE``."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def find_name(wanted: object, names: Iterable[str], what: str = "column") -> str:
    """The name that the user means, forgiving letter case and surrounding space."""
    known, text = list(names), label_of(wanted)
    if text in known:
        return text
    alike = [name for name in known if name.strip().casefold() == text.strip().casefold()]
    if len(alike) == 1:
        return alike[0]
    close = alike or difflib.get_close_matches(text, known, n=1)
    hint = (
        f"Did you mean {' or '.join(map(quoted, close))}?"
        if close
        else f"The table has {listed(map(quoted, known), most=12)}."
    )
    raise RarelabError(f"There is no {what} {quoted(text)}. {hint}")
