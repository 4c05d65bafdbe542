"""From bytes to UTF-8 text."""

import codecs
import re

import pyarrow as pa

from rarelab.data.reading.account import Account
from rarelab.data.reading.options import AmbiguousFile
from rarelab.errors import RarelabError

# Left to choose among all code pages, the detector takes most short Western files for others.
_WIDE, _NARROW = ["utf_16", "utf_16_le", "utf_16_be", "utf_32"], ["cp1252"]
_OFFERED = ("utf-8", "windows-1252", "windows-1250", "windows-1251", "shift_jis", "gbk", "cp949")
_CONTROLS = re.compile(rb"[\x01-\x08\x0e-\x19]|\0{64}")
_MARKUP = {
    "JSON": re.compile(rb'\s*(\[\s*[\[{]|\{\s*")'),
    "a web page or XML": re.compile(rb"\s*<(!doctype|html|\?xml|table[ >])", re.I),
    "a PDF document": re.compile(rb"%PDF-"),
}
_FORMATS = "Rarelab reads CSV and other delimited text, Excel, Parquet, ARFF and KEEL."
_BINARY = f"The file holds binary data, not a table. {_FORMATS}"
_START = 4096


def as_utf8(content: bytes, encoding: str | None, account: Account) -> bytes:
    """The text of a file, as the UTF-8 that the parser needs."""
    if encoding is None and _is_utf8(content):
        account.how["Encoding"] = "utf-8"
    else:
        content = _decode(content, encoding, account).encode(errors="replace")
    content = content.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    _check_is_table(content[:_START])
    return content


def as_one_cell(content: bytes) -> pa.Array:
    """A view of the content for Arrow's string functions, with no copy."""
    offsets = pa.array([0, len(content)], pa.int64()).buffers()[1]
    return pa.Array.from_buffers(pa.large_string(), 1, [None, offsets, pa.py_buffer(content)])


def _is_utf8(content: bytes) -> bool:
    try:
        as_one_cell(content).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return b"\0" not in content[:4]  # UTF-16 with no byte-order mark can pass for UTF-8.


def _decode(content: bytes, encoding: str | None, account: Account) -> str:
    if encoding is not None:
        account.how["Encoding"] = encoding
        try:
            return content.decode(encoding)
        except UnicodeError as error:
            raise RarelabError(f"The file is not {encoding} text: {error}.") from None

    from charset_normalizer import from_bytes

    candidates = _WIDE if b"\0" in content[:_START] else _NARROW
    match = from_bytes(content, cp_isolation=candidates, preemptive_behaviour=False).best()
    if match is None:
        _check_is_table(content[:_START])
        raise AmbiguousFile(
            "The file is neither Unicode nor Western European text, or it is cut short in the "
            "middle of a letter. Set its encoding, or save it as UTF-8.",
            "encoding",
            _OFFERED,
        )
    account.how["Encoding"] = match.encoding.replace("cp", "windows-").replace("_", "-")
    if match.encoding == "cp1252":
        account.notes.append(
            "The text was read as Western European (windows-1252). If letters look wrong, set "
            "the encoding."
        )
    return str(match)


def _check_is_table(start: bytes) -> None:
    for name, pattern in _MARKUP.items():
        if pattern.match(start):
            raise RarelabError(f"The file is {name}, not a table. {_FORMATS}")
    if len(_CONTROLS.findall(start)) > len(start) / 100:
        raise RarelabError(_BINARY)
