"""Columns of words: one spelling for each value."""

import re
import unicodedata
from collections.abc import Callable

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
_DECOMPOSED = r"[\pM\x{a0}\x{1100}-\x{11ff}]"
_WIDE_OR_STOPPED = r"[\x{ff01}-\x{ff9f}]|^.{0,40}\pL\.$"
"""Sentences are left out, since they would all be rewritten, one by one."""


def tidy_text(raw: Cells, counts: Ints) -> Parsed:
    """For each distinct value, the commonest that differs only in how it was typed."""
    spellings = _rewritten(trimmed(raw), _DECOMPOSED, compose)
    remarks = []
    if not spellings.equals(raw) and pc.count_distinct(spellings).as_py() < filled(spellings):
        sentence = "Values that differ only in spaces or in how accents are stored were merged"
        remarks.append(Remark(sentence + " in {columns}."))
    bare = _rewritten(spellings, _WIDE_OR_STOPPED, bare_word)
    keys = pc.utf8_lower(bare)
    if pc.count_distinct(keys).as_py() < pc.count_distinct(spellings).as_py():
        commonest = _commonest(spellings, keys, counts)
        changed = pc.not_equal(spellings, commonest)
        old, new = (part.filter(changed)[:_EXAMPLES].to_pylist() for part in (spellings, commonest))
        how = "case" if bare.equals(spellings) else "case, width or a final full stop"
        if _case_matters(spellings, keys, int(counts.sum())):
            sentence = f"Codes that differ only in {how} were kept apart"
            pairs = [f"{excerpt(a)} from {excerpt(b)}" for a, b in zip(old, new, strict=True)]
        else:
            sentence = f"Values that differ only in {how} were merged"
            pairs = [f"{excerpt(a)} into {excerpt(b)}" for a, b in zip(old, new, strict=True)]
            spellings = commonest
        remarks.append(Remark(sentence + " in {columns}: {examples}.", pairs))
    return Parsed(spellings, remarks)


def compose(text: str) -> str:
    """Text in the one form, of several that look the same, that keyboards produce."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def bare_word(text: str) -> str:
    """Text in characters of the usual width, less a full stop after its last letter."""
    narrow = re.sub("[\uff01-\uff9f]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    return re.sub(r"(?<=[^\W\d])\.$", "", narrow)


def _rewritten(spellings: Cells, pattern: str, rewrite: Callable[[str], str]) -> Cells:
    """``pattern`` is only tried where there is more than ASCII, or a final full stop."""
    is_plain = pc.and_not(pc.string_is_ascii(spellings), pc.ends_with(spellings, "."))
    if pc.all(is_plain).as_py():
        return spellings
    affected = pc.match_substring_regex(spellings, pattern).fill_null(False)
    texts = [rewrite(text) for text in spellings.filter(affected).to_pylist()]
    return pc.replace_with_mask(spellings, affected, pa.array(texts, spellings.type))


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
