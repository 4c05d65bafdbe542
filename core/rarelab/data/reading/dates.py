"""Dates and times in their usual spellings."""

import datetime
import re

import pyarrow as pa
import pyarrow.compute as pc

from rarelab.data.reading.account import Remark, excerpt
from rarelab.data.reading.cells import Cells, Parsed, Undecided, any_of, blank_where, sample
from rarelab.data.reading.options import DATE_ORDERS

TIMESTAMP = pa.timestamp("us")
IN_UTC = Remark("The times in {columns} had time zones, and are now in UTC.")

# Spelt out, because the names in ``calendar`` follow the computer's language.
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_MONTH = "(?i:" + "|".join(month[:3] for month in _MONTHS) + r")[A-Za-z]*\.?"
_NTH = r"\d\d?(?:st|nd|rd|th|\.)?"
_YEAR = r"(?:\d{4}|\d\d)"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.]\d\d?[-/.]\d{4}",
        r"\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d",  # Stricter, to leave out versions such as 1.2.10.
        rf"{_NTH}[ /-]?{_MONTH},?[ /-]?{_YEAR}",
        rf"{_MONTH}[ /-]{_NTH},?[ /-]{_YEAR}",
        rf"\d{{4}}[ /-]{_MONTH}[ /-]\d\d?",
        rf"{_MONTH}[ -]\d{{4}}|(?:19|20)\d\d-\d\d",
    ]
)
DATE = (
    rf"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?P<day>{_DAY})"
    r"(?:(?:T|,? +)(?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:\.\d+)?))?"
    r" ?(?P<half>[AaPp][Mm])? ?(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?"
)
_PIVOT_YEAR = 50
"""Two-digit years from here on are in the 1900s."""
_SERIAL_RANGE = (18_264, 73_051)
"""1950 to 2100, in a spreadsheet's days."""
_SERIAL_1970 = 25_569


def parse_dates(cells: Cells, order: str | None) -> Parsed:
    try:
        sample(cells).cast(TIMESTAMP)
        return Parsed(cells.cast(TIMESTAMP))
    except pa.ArrowInvalid:
        parts = pc.extract_regex(cells, f"^{DATE}$")
    days = pc.struct_field(parts, "day")
    spellings = pc.unique(days).drop_null()
    dates, proves = _read_days(spellings.to_pylist(), order)
    midnights = pa.array(dates, pa.date32()).cast(TIMESTAMP).take(pc.index_in(days, spellings))
    zoned = any_of(pc.not_equal(pc.struct_field(parts, "zone"), ""))
    return Parsed(pc.add(midnights, _time_of_day(parts)), [IN_UTC] if zoned else [], proves)


def from_serials(name: str, numbers: Cells) -> Parsed | None:
    """Dates whose format a spreadsheet has lost, in a column whose name says that they are."""
    if not re.search(r"(?<![a-zA-Z])(date|DATE)(?![a-zA-Z])|Date(?![a-z])", name):
        return None
    low, high = pc.min_max(numbers).as_py().values()
    if re.search("(?i)(to|since|from).?date", name) or not (
        _SERIAL_RANGE[0] <= low <= high <= _SERIAL_RANGE[1]
    ):
        return None
    seconds = pc.round(pc.multiply(pc.subtract(numbers, _SERIAL_1970), 86_400))
    dates = seconds.cast(pa.int64()).cast(pa.timestamp("s")).cast(TIMESTAMP)
    return Parsed(dates, [Remark("The numbers in {columns} were read as spreadsheet dates.")])


def _read_days(
    spellings: list[str], order: str | None
) -> tuple[list[datetime.date | None], dict[str, str]]:
    readings = {way: [_read_day(text, way) for text in spellings] for way in DATE_ORDERS}
    if order is not None:
        return readings[order], {}
    differing = [row for row in zip(spellings, *readings.values(), strict=True) if row[1] != row[2]]
    if not differing:
        return readings["day-first"], {}
    proofs = {
        "day-first" if day_first else "month-first": text
        for text, day_first, month_first in differing
        if not (day_first and month_first)
    }
    if len(proofs) == 1:
        (way,) = proofs
        return readings[way], {"date_order": way}
    example = differing[0][0]
    cause = (
        " but ".join(f"{excerpt(text)} is {way}" for way, text in proofs.items())
        or f"{excerpt(example)} could start with the day or the month"
    )
    doubt = Undecided(
        f"{cause}. Set the date order to day-first or month-first.", "date_order", DATE_ORDERS
    )
    if "." in example and not proofs:
        doubt.usual = "day-first"
    raise doubt


def _read_day(text: str, order: str) -> datetime.date | None:
    numbers = re.findall(r"\d+", text)
    if word := re.search("[a-z]{3,}", text.lower()):
        months = [i for i, name in enumerate(_MONTHS, 1) if name.startswith(word[0])]
        if not months:
            return None
        numbers.insert(1, str(months[0]))
        order = "day-first"
    if len(numbers[0]) == 4:
        year, month, day = [*map(int, numbers), 1][:3]
    else:
        day, month, year = map(int, numbers)
        if order == "month-first":
            day, month = month, day
        if len(numbers[2]) == 2:
            year += 1900 if year >= _PIVOT_YEAR else 2000
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None


def _time_of_day(parts: Cells) -> Cells:
    """The time since midnight in UTC."""

    def number(cells: Cells) -> Cells:
        digits = blank_where(cells, pc.equal(cells, ""))
        return digits.cast(pa.float64()).fill_null(0).to_numpy(zero_copy_only=False)

    hour, minute, second = (
        number(pc.struct_field(parts, name)) for name in ("hour", "minute", "second")
    )
    half = pc.utf8_lower(pc.struct_field(parts, "half")).fill_null("")
    morning, afternoon = (
        pc.equal(half, name).to_numpy(zero_copy_only=False) for name in ("am", "pm")
    )
    hour = hour - 12 * (morning & (hour == 12)) + 12 * (afternoon & (hour < 12))
    zone = pc.replace_substring_regex(pc.struct_field(parts, "zone"), "[A-Z:]", "")
    offset = number(pc.utf8_rpad(zone, 5, "0"))  # As hhmm, so +05:30 is 530.
    whole_hours = (offset / 100).astype(int)
    minutes = (hour - whole_hours) * 60 + minute - (offset - whole_hours * 100)
    return pa.array(((minutes * 60 + second) * 1e6).round().astype("timedelta64[us]"))
