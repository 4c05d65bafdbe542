"""Weka's ARFF, and KEEL's variant of it."""

import re

from rarelab.data import limits
from rarelab.data.reading.account import Account, excerpt
from rarelab.data.reading.body import tidy_body
from rarelab.data.reading.columns import Column, Declared
from rarelab.data.reading.dialect import Dialect
from rarelab.data.reading.header import NO_ROWS
from rarelab.data.reading.source import UNPACKED
from rarelab.data.reading.splitting import Body, split_cells, text_lines
from rarelab.errors import RarelabError

_START = re.compile(rb"(?:\s++|%[^\r\n]*+)*+@relation\s", re.I)
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.I)
_VALUE = re.compile(rf"{_QUOTED}|[^,\s{{}}][^,{{}}]*")
_SPARSE_ENTRY = re.compile(rf"(\d+)\s+({_VALUE.pattern})")
_TYPES: dict[str, Declared] = {
    "numeric": "number",
    "real": "number",
    "integer": "number",
    "string": "text",
    "{": "text",
    "date": None,
}


def is_arff(content: bytes) -> bool:
    return _START.match(content) is not None


def read_arff(content: bytes, max_bytes: int | None, account: Account) -> tuple[list[Column], str]:
    """The columns, and the name of the one that is the class."""
    attributes: list[Column] = []
    zeros: list[str] = []
    output = None
    start = 0
    for number, line in enumerate(text_lines(content), 1):
        start += len(line.encode())
        keyword, *rest = line.split(maxsplit=1) or [""]
        if keyword.lower() == "@data":
            break
        if keyword.lower() == "@attribute":
            attribute, zero = _attribute(line.strip(), number)
            attributes.append(attribute)
            zeros.append(zero)
            limits.check_shape(columns=len(attributes))
        elif keyword.lower() in ("@output", "@outputs") and rest:
            output = _unquoted(rest[0].split(",")[0].strip())
    else:
        raise RarelabError("The file has no @data line, so it seems to be cut short.")
    account.how["Format"] = "KEEL" if output else "ARFF"

    # Comments are blanked and not removed, so that messages give the right line.
    data = re.sub(rb"(?m)^[ \t]*%[^\r\n]*", b"", content[start:]).rstrip(b" \t")
    if not attributes or not data.strip():
        raise RarelabError(NO_ROWS)
    if data.lstrip().startswith(b"{"):
        limits.check_size(data.count(b"{") * len(attributes) * 8, max_bytes, UNPACKED)
        rows = enumerate(text_lines(data), number + 1)
        data = "\n".join(_dense(line, zeros, at) for at, line in rows).encode()
    dialect = Dialect(
        "comma" if b"," in data or len(attributes) == 1 else "space",
        quote='"' if re.search(rb'(?m)(^|,) *"', data) else "'",
        escape="\\",
    )
    cells = split_cells(Body(data, 0, number + 1, dialect, len(attributes)), account)
    columns = [a._replace(cells=c) for a, c in zip(attributes, cells, strict=True)]
    columns = tidy_body(columns, account)
    wanted = (output or "class").lower()
    return columns, next((c.name for c in columns if c.name.lower() == wanted), columns[-1].name)


def _attribute(line: str, number: int) -> tuple[Column, str]:
    """An attribute, and the value that a sparse row means by leaving it out."""
    if match := _ATTRIBUTE.fullmatch(line):
        name, kind = match.groups()
        for word, declared in _TYPES.items():
            if kind.lower().startswith(word):
                levels = _VALUE.findall(kind) if word == "{" else []
                return Column(_unquoted(name), None, declared), (levels or ["0"])[0]
    raise RarelabError(
        f"Line {number:,} does not declare a numeric, nominal, string or date attribute: "
        f"{excerpt(line)}."
    )


def _unquoted(name: str) -> str:
    return re.sub(r"\\(.)", r"\1", name[1:-1]) if re.fullmatch(_QUOTED, name) else name


def _dense(line: str, zeros: list[str], number: int) -> str:
    if not line.strip():
        return ""
    cells = zeros.copy()
    entries = [(int(place), value) for place, value in _SPARSE_ENTRY.findall(line)]
    if "}" not in line or any(place >= len(cells) for place, _ in entries):
        raise RarelabError(f"Line {number:,} is cut short, or does not fit the attributes.")
    for place, value in entries:
        cells[place] = value
    return ",".join(cells)
