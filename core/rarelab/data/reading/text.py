"""Columns of words: one spelling for each value."""

import unicodedata

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from rarelab.arrays import Ints
from rarelab.data.limits import MAX_CLASSES
from rarelab.data.reading.account import Remark, excerpt
from rarelab.data.reading.cells import Cells, Parsed, count_of, filled, matches, trimmed

_EXAMPLES = 7
_CODE = r"\S*(\d\S*\pL|\pL\S*\d|\p{Ll}\p{Lu})\S*"
"""One word that mixes letters with digits, or small letters with capitals."""


def tidy_text(raw: Cells, counts: Ints) -> Parsed:
    """For each distinct value, the commonest that differs only in padding, Unicode form or case."""
    spellings = _composed(trimmed(raw))
    remarks = []
    if not spellings.equals(raw) and pc.count_distinct(spellings).as_py() < filled(spellings):
        sentence = "Values that differ only in spaces or in how accents are stored were merged"
        remarks.append(Remark(sentence + " in {columns}."))
    keys = pc.utf8_lower(spellings)
    if pc.count_distinct(keys).as_py() < pc.count_distinct(spellings).as_py():
        commonest = _commonest(spellings, keys, counts)
        changed = pc.not_equal(spellings, commonest)
        old, new = (part.filter(changed)[:_EXAMPLES].to_pylist() for part in (spellings, commonest))
        if _case_matters(spellings, keys, int(counts.sum())):
            sentence = "Codes that differ only in case were kept apart in {columns}: {examples}."
            pairs = [f"{excerpt(a)} from {excerpt(b)}" for a, b in zip(old, new, strict=True)]
        else:
            sentence = "Values that differ only in case were merged in {columns}: {examples}."
            pairs = [f"{excerpt(a)} into {excerpt(b)}" for a, b in zip(old, new, strict=True)]
            spellings = commonest
        remarks.append(Remark(sentence, pairs))
    return Parsed(spellings, remarks)


def compose(text: str) -> str:
    """Text in the one form, of several that look the same, that keyboards produce."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def _composed(spellings: Cells) -> Cells:
    if pc.all(pc.string_is_ascii(spellings)).as_py():
        return spellings
    affected = pc.match_substring_regex(spellings, r"[\pM\x{a0}\x{1100}-\x{11ff}]").fill_null(False)
    composed = [compose(text) for text in spellings.filter(affected).to_pylist()]
    return pc.replace_with_mask(spellings, affected, pa.array(composed, spellings.type))


def _commonest(spellings: Cells, keys: Cells, counts: Ints) -> Cells:
    """For each spelling, the commonest with its key. Ties do not depend on the order of rows."""
    frame: pd.DataFrame = pa.table({"key": keys, "text": spellings, "rows": counts}).to_pandas()
    totals = frame.groupby(["key", "text"])["rows"].sum().reset_index()
    best = totals.sort_values("rows", kind="stable").drop_duplicates("key", keep="last")
    texts, known = (pa.array(best[name].tolist(), keys.type) for name in ("text", "key"))
    return texts.take(pc.index_in(keys, known))


def _case_matters(spellings: Cells, keys: Cells, rows: int) -> bool:
    """Whether the values are identifiers or codes, in which aB3 and Ab3 are different things."""
    distinct = pc.unique(keys).drop_null()
    if count_of(matches(spellings, _CODE)) > len(spellings) / 2:
        return len(distinct) > MAX_CLASSES or len(spellings) > rows / 2
    if pc.max(pc.utf8_length(distinct)).as_py() == 1:
        # Y, y, N and n are two answers, but a longer alphabet in both cases is a code.
        return bool(pc.count_distinct(spellings).as_py() - len(distinct) > 3)
    is_genotype = (len(key) == 2 and key[0] == key[1] for key in distinct[:MAX_CLASSES].to_pylist())
    return all(is_genotype)
