"""Numbers as people write them: either decimal mark, thousands marks, signs and units."""

import re
from collections.abc import Iterable

import pyarrow as pa
import pyarrow.compute as pc

from rarelab.data.reading.account import Remark, excerpt
from rarelab.data.reading.cells import (
    Cells,
    Parsed,
    Undecided,
    any_of,
    blank_where,
    count_of,
    filled,
    first,
    matches,
    sample,
)
from rarelab.data.reading.options import DECIMALS

_EXACT_WHOLE = 2**53
"""Beyond this, a float cannot tell one whole number from the next."""
_CURRENCY = (
    r"(?:US|[ACR])?[$€£¥₹₩₽₺]|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD"
    r"|(?:SEK|NOK|DKK|PLN|CZK|BRL|MXN|ZAR|CNY|NZD|SGD|HKD|Rs\.?|kr\.?) "  # With no space, a code.
)
UNIT = rf"{_CURRENCY}|%|‰|°[CF]?|[kmµ]?g|[kcmµ]?m[²³]?|m[lLs]|lbs?|min|hrs?|k?Wh?|km/h|mph|[kKMG]B"
_WORD = r"[^\x00-@]{1,12}"
_FIGURE = r"[.,]?\d(?:[\d.,' ]*\d)?\.?(?:[eE][+-]?\d+)?"
_PARTS = (
    rf"(?P<sign>[(+-]?) ?(?P<before>{_CURRENCY})? ?(?P<inner>[(-]?)(?P<figure>{_FIGURE})"
    rf"(?P<close>\)?)(?P<after> ?(?:{UNIT})| {_WORD})?(?P<end>[)-]?)"
)
NUMBER = rf"[(+−-]?(?:{_CURRENCY})? ?[(-]?{_FIGURE}\)? ?(?:{UNIT})?[)-]?|[+-]?(?:inf|Inf|INF)"
"""A cell that may be a number, whichever marks it uses."""
_INFINITE = r"(?i)[+-]?inf(inity)?"
_TWO_WAYS = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_PLAIN = {
    name: re.compile(rf"-?(0|[1-9]\d*)([{mark}]\d+)?([eE][+-]?\d+)?")
    for name, mark in DECIMALS.items()
}
_TYPOGRAPHY = {"−": "-", "–": "-", "’": "'"}


def _figure(decimal: str, thousands: str) -> str:
    groups = rf"[1-9]\d{{0,2}}(?:[{thousands}' ]\d{{3}})+"
    if thousands == ",":
        groups += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # Lakhs and crores.
    return rf"(?:(?:\d+|{groups})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?"


_FIGURES = {"point": _figure(".", ","), "comma": _figure(",", ".")}


def plain_decimals(cells: Iterable[str], mark: str) -> bool:
    """Whether the cells are bare numbers, some with a fraction that only this mark explains."""
    texts = [cell for cell in cells if cell]
    return all(map(_PLAIN[mark].fullmatch, texts)) and any(
        DECIMALS[mark] in text and not re.fullmatch(_TWO_WAYS, text) for text in texts
    )


def parse_plain(cells: Cells, decimal: str | None) -> Parsed | None:
    """The quick way, for a column of bare numbers whose decimal mark is beyond doubt."""
    head = sample(cells)
    mark = "comma" if any_of(pc.match_substring(head, ",")) else "point"
    if mark == "comma" and any_of(pc.match_substring(cells, ".")):
        return None
    plain = pc.replace_substring(cells, ",", ".") if mark == "comma" else cells
    values = _cast(plain)
    if values is None or _are_codes(plain, values):
        return None
    if pa.types.is_integer(values.type):
        return Parsed(values)
    if decimal is not None:
        return Parsed(values) if decimal == mark else None
    marked = head.filter(pc.match_substring(head, DECIMALS[mark]))
    if count_of(matches(marked, _TWO_WAYS)) == len(marked):
        return None
    return Parsed(values, proves={"decimal": mark})


def parse_written(cells: Cells, decimal: str | None, separator: str | None) -> Parsed | None:
    """The thorough way. ``None`` if the cells are codes that would not survive as numbers."""
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.utf8_normalize(cells, "NFKC")
        for typed, plain in _TYPOGRAPHY.items():
            cells = pc.replace_substring(cells, typed, plain)
    parts = pc.extract_regex(cells, f"^{_PARTS}$")

    def joined(*names: str) -> Cells:
        return pc.binary_join_element_wise(*(pc.struct_field(parts, name) for name in names), "")

    signs = joined("sign", "inner", "close", "end")
    units = pc.utf8_trim_whitespace(joined("before", "after"))
    figures = blank_where(joined("figure"), pc.invert(matches(signs, r"[+-]?|\(\)")))
    figures, remarks = _without_unit(figures, units)
    digits, proves = _with_decimal_point(figures, decimal, separator)
    if any_of(pc.less(pc.binary_length(digits), pc.binary_length(figures))):
        remarks.append(Remark("Thousands marks were removed from the numbers in {columns}."))
    minus = pc.if_else(matches(signs, r"-|\(\)"), "-", "")
    digits = pc.binary_join_element_wise(minus, digits, "")
    digits = pc.if_else(matches(cells, _INFINITE), cells, digits)
    values = _cast(digits)
    return None if values is None or _are_codes(digits, values) else Parsed(values, remarks, proves)


def as_whole(values: Cells) -> Cells:
    """Integers where nothing is lost, so that 12.0 in one file and 12 in another are the same."""
    if pa.types.is_floating(values.type) and filled(values):
        for part in (sample(values), values):
            if any_of(pc.not_equal(pc.floor(part), part)):
                return values
        if pc.max(pc.abs(values)).as_py() <= _EXACT_WHOLE:
            return values.cast(pa.int64())
    return values


def _cast(cells: Cells) -> Cells | None:
    for kind in (pa.int64(), pa.float64()):
        try:
            sample(cells).cast(kind)  # Each cell that fails is slow, so try a few first.
            values = cells.cast(kind)
        except pa.ArrowInvalid:
            continue
        return None if any_of(pc.is_nan(values)) else values
    return None


def _are_codes(cells: Cells, values: Cells) -> bool:
    """Whether the cells have leading zeros, or more digits than a number keeps."""
    zero_first = cells.filter(pc.and_(pc.greater(cells, "0/"), pc.less(cells, "1")))  # Not 0.5.
    if any_of(matches(zero_first, r"0[\dxX].*")):
        return True
    return (
        pa.types.is_floating(values.type)
        and not any_of(pc.match_substring(sample(cells), "."))
        and (pc.max(pc.abs(values)).as_py() or 0) > _EXACT_WHOLE
        and count_of(matches(cells, r"[+-]?\d+")) == filled(cells)
    )


def _without_unit(figures: Cells, units: Cells) -> tuple[Cells, list[Remark]]:
    """The figures that share the column's commonest unit, or that can be taken to."""
    written = units.filter(pc.not_equal(units, ""))
    if not len(written):
        return figures, []
    spellings, counts = pc.value_counts(written).flatten()
    uses = pc.max(counts).as_py()
    unit = first(spellings, pc.equal(counts, uses))
    bare = pc.equal(units, "")
    # 5% beside 0.05, or "5 more" beside 4, is not the same thing with the unit left off.
    optional = unit != "%" and any_of(matches(pa.array([unit]), UNIT))
    if not optional and uses < count_of(bare):
        return blank_where(figures, pc.invert(bare)), []
    accepted = pc.or_(pc.equal(units, unit), bare if optional else matches(figures, "0"))
    sentence = "The numbers in {columns} were read as written, without their unit: {examples}."
    return blank_where(figures, pc.invert(accepted)), [Remark(sentence, [excerpt(unit)])]


def _with_decimal_point(
    figures: Cells, decimal: str | None, separator: str | None
) -> tuple[Cells, dict[str, str]]:
    """The figures with a decimal point and no thousands marks, and the mark that they prove."""
    fits = {mark: matches(figures, pattern) for mark, pattern in _FIGURES.items()}
    only = {
        "point": pc.and_not(fits["point"], fits["comma"]),
        "comma": pc.and_not(fits["comma"], fits["point"]),
    }
    proven = [mark for mark in only if any_of(only[mark])]
    two_ways = matches(figures, _TWO_WAYS)
    if decimal is None and len(proven) != 1 and any_of(two_ways):
        raise _undecided(figures, two_ways, separator, mixed=bool(proven))
    mark = decimal or (proven[0] if len(proven) == 1 else "point")
    readable = fits[decimal] if decimal else pc.or_(*fits.values())
    has_comma = fits["comma"] if mark == "comma" else only["comma"]
    digits = pc.if_else(
        has_comma,
        pc.replace_substring(pc.replace_substring(figures, ".", ""), ",", "."),
        pc.replace_substring(figures, ",", ""),
    )
    digits = blank_where(pc.replace_substring_regex(digits, "[' ]", ""), pc.invert(readable))
    return digits, {"decimal": mark} if proven == [mark] else {}


def _undecided(figures: Cells, two_ways: Cells, separator: str | None, mixed: bool) -> Undecided:
    example = first(figures, two_ways)
    whole, fraction = example[:-4], example[-3:]
    doubt = Undecided(
        f"{excerpt(example)} could be {whole}{fraction} or a little over {whole}. "
        "Set the decimal mark to point or comma.",
        "decimal",
        tuple(DECIMALS),
    )
    # Semicolons go with decimal commas, and there 1.200 beside 950 is likely to be thousands.
    suspect_point = separator == "semicolon" and count_of(two_ways) < filled(figures)
    if not mixed and (separator == "comma" or ("." in example and not suspect_point)):
        doubt.usual = "point"
    return doubt
