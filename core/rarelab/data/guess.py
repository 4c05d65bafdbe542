"""First guesses at each column's role and at the target. The user can overrule all of them."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from rarelab.arrays import Floats
from rarelab.data.columns import as_floats, words_of
from rarelab.data.roles import PROVENANCE_PREFIX, Role, discrete_levels
from rarelab.data.target import has_label

_KEY_WORDS = {"id", "uid", "uuid", "guid", "udi", "identifier", "rownumber", "rowid"}
_COUNTER_NAMES = re.compile(
    r"index|unnamed 0|(row|record|case|serial|account|customer|patient|policy|employee|invoice"
    r"|order|claim|phone|card|cc|cust|client|member|user|acct|loan|ticket|transaction)"
    r" ?(id|no|nr|num|number|key)"
)
_TARGET_NAMES = {"target", "label", "class", "outcome"}
_EVENT_WORDS = {
    *("target", "label", "outcome", "churn", "churned", "attrition", "exited", "fraud"),
    *("fraudulent", "isfraud", "failure", "failed", "anomaly", "bankrupt", "survived"),
}
_WEAK_EVENT_WORDS = {"y", "default", "defaulted", "diagnosis", "death", "died", "stroke", "status"}
_AMOUNT_WORDS = {"y", "target", "loss", "losses", "damage", "payout", "charges", "price", "cost"}
_EARLIER_WORDS = {"previous", "prior", "past", "history", "flagged"}

_FEW_LEVELS = 50
_CLASS_LIKE = 20


def guess_role(name: str, column: pd.Series) -> Role:
    if name.startswith(PROVENANCE_PREFIX):
        return Role.IGNORED
    if is_datetime64_any_dtype(column):
        return Role.DATE if column.min() < column.max() else Role.CONSTANT
    if is_numeric_dtype(column) or is_bool_dtype(column):
        return _number_role(name, as_floats(column))
    return _text_role(name, column)


def guess_target(frame: pd.DataFrame, roles: Mapping[str, Role]) -> str:
    """The column most likely to be the one to predict: by its name, then by its place."""
    # Constants stay in: a file of one class must be told so, not given another target.
    passed_over = (Role.IDENTIFIER, Role.IGNORED, Role.DATE)
    usable = [
        name for name, role in roles.items() if role not in passed_over and frame[name].count()
    ] or list(roles)
    varying = [name for name in usable if roles[name] is not Role.CONSTANT] or usable

    def merit(name: str) -> float:
        words = set(words_of(name))
        named = len(words) == 1 and words <= _TARGET_NAMES
        if roles[name] is Role.NUMERIC:
            is_outcome = name == varying[-1] and bool(words & _AMOUNT_WORDS)
            return 5 if named else 2.5 if is_outcome else 1 if name == varying[-1] else 0
        levels = frame[name][has_label(frame[name], None)].nunique()
        event = levels <= 2 and not words & _EARLIER_WORDS
        if named or (event and words & _EVENT_WORDS):
            return 6 if levels > 1 else 5.5
        hinted = event and bool(words & _WEAK_EVENT_WORDS)
        if levels == 1:
            return 0 if name != usable[-1] else 4.5 if hinted else 1.5
        if name == varying[-1] and levels <= _CLASS_LIKE:
            return 4
        return 3 if hinted else 2 if event else 0

    return max(reversed(usable), key=merit)


def named_like_a_key(name: str) -> bool:
    words = words_of(name)
    at_an_end = bool(_KEY_WORDS.intersection(words[:1] + words[-1:]))
    return at_an_end or bool(_COUNTER_NAMES.fullmatch(" ".join(words)))


def _number_role(name: str, values: Floats) -> Role:
    gaps = np.isnan(values)
    seen = values[~gaps] if gaps.any() else values
    if not len(seen):
        return Role.CONSTANT
    if seen.min() == seen.max():
        # A tick box is often saved as 1 or blank, and then the blanks carry the information.
        return Role.DISCRETE if gaps.any() and seen[0] == 1 else Role.CONSTANT
    if discrete_levels(seen) is not None:
        return Role.DISCRETE
    if not all((part == np.round(part)).all() for part in (seen[:256], seen)):
        return Role.NUMERIC
    if named_like_a_key(name):
        levels = len(pd.unique(seen))
        is_code = levels <= _FEW_LEVELS and 2 * levels <= len(seen)
        return Role.CATEGORICAL if is_code else Role.IDENTIFIER
    return Role.IDENTIFIER if _is_serial(seen) else Role.NUMERIC


def _is_serial(whole: Floats) -> bool:
    """Numbers that hardly repeat, and either count rows or are as long as an account number."""
    low, high = whole.min(), whole.max()
    counts_rows = high - low < 1.5 * len(whole)
    is_long = low >= 1e7 and high < 10 * low
    if len(whole) < 30 or not (counts_rows or is_long):
        return False
    return all(len(pd.unique(part)) >= 0.98 * len(part) for part in (whole[:256], whole))


def _text_role(name: str, column: pd.Series) -> Role:
    filled = int(column.count())
    levels = column.dropna().unique()
    if len(levels) == 0 or (len(levels) == 1 and filled == len(column)):
        return Role.CONSTANT
    if len(levels) == filled >= 5 or len(levels) > max(filled / 2, _CLASS_LIKE):
        return Role.IDENTIFIER
    if len(levels) > _FEW_LEVELS:
        is_prose = np.mean([str(level).count(" ") for level in levels[:200]]) >= 6
        if is_prose or named_like_a_key(name):
            return Role.IDENTIFIER
    return Role.CATEGORICAL
