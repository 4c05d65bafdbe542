"""Dates and times in their usual spellings."""

import datetime
import functools
import re

import pyarrow as pa
import pyarrow.compute as pc

from rarelab.data.columns import words_of
from rarelab.data.reading.account import Remark, excerpt
from rarelab.data.reading.cells import Cells, Parsed, Undecided, any_of, blank_where, filled, sample
from rarelab.data.reading.options import DATE_ORDERS

TIMESTAMP = pa.timestamp("us")
IN_UTC = Remark("The times in {columns} had time zones, and are now in UTC.")

# Spelt out, because the names in ``calendar`` follow the computer's language.
_MONTHS = (  # In English, German, French, Spanish, Portuguese, Italian and Dutch.
    "january januar jänner janvier enero janeiro gennaio januari",
    "february februar février fevrier febrero fevereiro febbraio februari",
    "march märz mrz mars marzo março maart mrt",
    "april avril abril aprile",
    "may mai mayo maio maggio mei",
    "june juni juin junio junho giugno",
    "july juli juillet julio julho luglio",
    "august août aout agosto augustus",
    "september septembre septiembre setembro settembre",
    "october oktober octobre octubre outubro ottobre",
    "november novembre noviembre novembro",
    "december dezember décembre decembre diciembre dezembro dicembre",
)
_STEMS = sorted({name[:3] for names in _MONTHS for name in names.split()})
_MONTH = rf"(?i:(?:{'|'.join(_STEMS)})[a-zç]*)\.?"
_NTH = r"\d\d?(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?:\d{4}|\d\d)"
_DAY = "|".join(
    [
        r"\d{4}[-/.]\d\d?[-/.]\d\d?",
        r"\d\d?[-/.] ?\d\d?[-/.] ?\d{4}",
        r"\d{4}[.年년] ?\d\d?[.月월] ?\d\d?[.日일]",
        r"\d\d?/\d\d?/\d\d|\d\d[-.]\d\d[-.]\d\d",  # Stricter, to leave out versions such as 1.2.10.
        rf"{_NTH}(?: de |[ /-])?{_MONTH},?(?: de |[ /-])?{_YEAR}",
        rf"{_MONTH}[ /-] ?{_NTH},?[ /-]{_YEAR}",
        rf"\d{{4}}[ /-]{_MONTH}[ /-]\d\d?",
        rf"{_MONTH}[ -]\d{{4}}|(?:19|20)\d\d-\d\d",
    ]
)
DATE = (
    rf"(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?(?P<day>{_DAY})"
    r"(?:(?:[T:]|,? +(?:at )?)(?P<hour>[01]?\d|2[0-3])[:.](?P<minute>[0-5]\d)"
    r"(?:[:.](?P<second>[0-5]\d(?:[.,]\d+)?))?(?: ?(?P<half>[AaPp])\.? ?[Mm]\.?| Uhr)?"
    r" ?(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?(?: UTC)?)?"
)
LIKE_DATE = re.compile(
    r"\D{0,12}(\d\d?\D{1,2}\d\d?\D{1,2}(19|20)\d\d|(19|20)\d\d\D{1,2}\d\d?\D{1,2}\d\d?"
    r"|\d\d?\W{1,2}[^\W\d]{3,12}\W{1,2}(19|20)\d\d|\d\d? \d\d:\d\d:\d\d)(?!\d)"
    rf"|(\d\d?[-.]\d\d?[-.]|{_MONTH}-|\d\d/(19|20))\d\d$"
)
"""The start of a cell that a person would take for a date, whether or not it can be read."""
_DATE_NAME = re.compile(r"\b(date|datetime|timestamp|dob|fecha|[a-z]*datum)\d*\b|ed at$| dt$")
_PIVOT_YEAR = 50
"""Two-digit years from here on are in the 1900s."""
_SERIAL_RANGE = (18_264, 73_051)
"""1950 to 2100, in a spreadsheet's days."""
_SERIAL_1970 = 25_569
_OTHER_DAYS = 30_000
"""Day numbers below this are 1982 at most in a spreadsheet, but recent in SAS, Stata and R."""
_UNIX_RANGE = (631_152_000, 4_102_444_800)
"""1990 to 2100, in seconds since 1970."""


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
    """Dates that were saved as numbers, in a column whose name says that they are."""
    words = " ".join(words_of(name))
    if not _DATE_NAME.search(words) or re.search(r"\b(to|since|from) date", words):
        return None
    low, high = pc.min_max(numbers).as_py().values()
    if _SERIAL_RANGE[0] <= low <= high <= _SERIAL_RANGE[1]:
        seconds, kind = pc.multiply(pc.subtract(numbers, _SERIAL_1970), 86_400), "spreadsheet dates"
    elif _UNIX_RANGE[0] <= low <= high <= _UNIX_RANGE[1]:
        seconds, kind = numbers, "seconds since 1970"
    elif 1900_00_00 < low <= high < 2100_00_00 and pa.types.is_integer(numbers.type):
        iso = pc.replace_substring_regex(numbers.cast(pa.string()), "(....)(..)(..)", r"\1-\2-\3")
        dates = parse_dates(iso, None).values
        remark = Remark("The numbers in {columns} were read as year, month and day.")
        return Parsed(dates, [remark]) if filled(dates) == filled(numbers) else None
    else:
        return None
    dates = pc.round(seconds).cast(pa.int64()).cast(pa.timestamp("s")).cast(TIMESTAMP)
    return Parsed(dates, [Remark(f"The numbers in {{columns}} were read as {kind}.")])


def dates_or_numbers(name: str, numbers: Parsed) -> Parsed:
    """The numbers as dates, if the name says that they are and it is clear what they count."""
    dates = from_serials(name, numbers.values)
    if dates and pc.max(numbers.values).as_py() < _OTHER_DAYS:
        sentence = "Day numbers were kept as numbers in {columns}, since Excel, SAS and R each "
        numbers.remarks.append(Remark(sentence + "count from another day."))
        return numbers
    return dates or numbers


def _read_days(
    spellings: list[str], order: str | None
) -> tuple[list[datetime.date | None], dict[str, str]]:
    if order is not None:
        return [_read_day(text, order) for text in spellings], {}
    _check_year_is_last(spellings)
    readings = {way: [_read_day(text, way) for text in spellings] for way in DATE_ORDERS[:2]}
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
        f"{cause}. Set the date order to day-first or month-first.", "date_order", tuple(readings)
    )
    if "." in example and not proofs:
        doubt.usual = "day-first"
    raise doubt


def _check_year_is_last(spellings: list[str]) -> None:
    """Stop at 24/01/31 and the like, if the last number varies as days do and the first less."""
    short = [text for text in spellings if re.fullmatch(r"\d\d\D\d\d\D\d\d", text)]
    firsts, lasts = {text[:2] for text in short}, {text[-2:] for text in short}
    if len(lasts) > max(12, len(firsts)) and all(_read_day(text, "year-first") for text in short):
        cause = f"{excerpt(short[0])} could start or end with the year. Set the date order."
        raise Undecided(cause, "date_order", DATE_ORDERS)


@functools.lru_cache(maxsize=256)
def _months_named(word: str) -> list[int]:
    return [number for number, names in enumerate(_MONTHS, 1) if f" {word}" in f" {names}"]


def _read_day(text: str, order: str) -> datetime.date | None:
    numbers = re.findall(r"\d+", text)
    if word := re.search(r"[^\W\d]{3,}", re.sub(r"(?<=\d)(st|nd|rd|th|er)", "", text.lower())):
        if len(months := _months_named(word[0])) != 1:
            return None
        numbers.insert(1, str(months[0]))
        order = "day-first"
    if len(numbers[0]) == 4:
        year, month, day = [*map(int, numbers), 1][:3]
    else:
        if order == "year-first":
            numbers.reverse()
        day, month, year = map(int, numbers)
        if order == "month-first":
            day, month = month, day
        if len(numbers[2]) <= 2:
            year += 1900 if year >= _PIVOT_YEAR else 2000
    try:
        return datetime.date(year, month, day)
    except ValueError:
        return None


def _time_of_day(parts: Cells) -> Cells:
    """The time since midnight in UTC."""

    def number(cells: Cells) -> Cells:
        digits = blank_where(pc.replace_substring(cells, ",", "."), pc.equal(cells, ""))
        return digits.cast(pa.float64()).fill_null(0).to_numpy(zero_copy_only=False)

    hour, minute, second = (
        number(pc.struct_field(parts, name)) for name in ("hour", "minute", "second")
    )
    half = pc.utf8_lower(pc.struct_field(parts, "half")).fill_null("")
    morning, afternoon = (pc.equal(half, name).to_numpy(zero_copy_only=False) for name in "ap")
    hour = hour - 12 * (morning & (hour == 12)) + 12 * (afternoon & (hour < 12))
    zone = pc.replace_substring_regex(pc.struct_field(parts, "zone"), "[A-Z:]", "")
    offset = number(pc.utf8_rpad(zone, 5, "0"))  # As hhmm, so +05:30 is 530.
    whole_hours = (offset / 100).astype(int)
    minutes = (hour - whole_hours) * 60 + minute - (offset - whole_hours * 100)
    return pa.array(((minutes * 60 + second) * 1e6).round().astype("timedelta64[us]"))
