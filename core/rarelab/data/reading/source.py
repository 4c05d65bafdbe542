"""From a path or an upload to its content, unpacked and within the limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO, Any

import numpy as np

from rarelab.data import limits
from rarelab.data.reading.account import Account, excerpt
from rarelab.errors import RarelabError
from rarelab.wording import listed

ZIP = b"PK\x03\x04"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
PARQUET = b"PAR1\x15"
UNPACKED = "Unpacked, the file"

_COMPRESSIONS: dict[str, tuple[bytes, Callable[[IO[bytes]], Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh\d1AY&SY", bz2.open),
    "xz": (rb"\xfd7zXZ", lzma.open),
}
_EMPTY_ZIP = b"PK\x05\x06"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "META-INF/manifest.xml"}
_CLUTTER = re.compile(r"(^|/)(\.|__MACOSX/|readme|licen[cs]e)|(/|names(\.txt)?|\.md|\.pdf)$", re.I)
_BLOCK = 2**20
_SPARE_LINES = 100
"""Titles and footers are lines but not rows. The exact count is checked after parsing."""


def read_content(file: IO[bytes], max_bytes: int | None, account: Account) -> bytes:
    """All the bytes of a file, or of the one table packed in it."""
    limits.check_size(file.seek(0, io.SEEK_END), max_bytes)
    with refusing_damage("The packed file"), _unpacked(file, max_bytes, account) as stream:
        _survey(stream, max_bytes)
        stream.seek(0)
        return stream.read()


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Turn a library's failure to decode a file into a message.

    Damaged bytes surface as almost any error, and as a panic from code written in Rust.
    """
    try:
        yield
    except (RarelabError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise RarelabError(f"{what} is cut short or damaged. Save or download it again.") from error


def _unpacked(file: IO[bytes], max_bytes: int | None, account: Account) -> IO[bytes]:
    start = _start(file)
    for name, (signature, unpack) in _COMPRESSIONS.items():
        if re.match(signature, start):
            account.how["Packed as"] = name
            stream: IO[bytes] = unpack(file)
            return stream
    if not start.startswith((ZIP, _EMPTY_ZIP)):
        return file
    archive = zipfile.ZipFile(file)
    if _WORKBOOK_PARTS.intersection(archive.namelist()):
        return file
    member = _only_table(archive)
    limits.check_size(member.file_size, max_bytes, UNPACKED)
    account.how["Packed as"] = f"zip, holding {PurePosixPath(member.filename).name}"
    return archive.open(member)


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    members = [member for member in archive.infolist() if not _CLUTTER.search(member.filename)]
    if not members:
        raise RarelabError("The zip file holds no table.")
    if len(members) > 1:
        names = listed(excerpt(member.filename) for member in members)
        raise RarelabError(f"The zip file holds {names}. Unzip it and choose one of them.")
    if members[0].flag_bits & 1:
        raise RarelabError("The zip file is protected by a password. Unzip it first.")
    return members[0]


def _start(stream: IO[bytes]) -> bytes:
    stream.seek(0)
    start = stream.read(16)
    stream.seek(0)
    return start


def _blocks(stream: IO[bytes]) -> Iterator[bytes]:
    stream.seek(0)
    return iter(lambda: stream.read(_BLOCK), b"")


def _survey(stream: IO[bytes], max_bytes: int | None) -> None:
    """Refuse too many bytes or rows while holding only one block of them."""
    is_text = not _start(stream).startswith((ZIP, OLD_EXCEL, PARQUET))
    size = lines = 0
    for block in _blocks(stream):
        size += len(block)
        limits.check_size(size, max_bytes, UNPACKED)
        lines += count_line_ends(block) if is_text else 0
        if lines > limits.MAX_ROWS + _SPARE_LINES:
            _survey_rows(stream, max_bytes)
            return


def _survey_rows(stream: IO[bytes], max_bytes: int | None) -> None:
    """The slower count, which passes over blank lines and line breaks within quotes."""
    size = rows = 0
    in_quotes = False
    for block in _blocks(stream):
        codes = np.frombuffer(block.replace(b"\0", b"") or b" ", np.uint8)  # UTF-16 pads with NUL.
        quoted = np.logical_xor.accumulate(codes == ord('"')) ^ in_quotes
        ends = ((codes == ord("\n")) | (codes == ord("\r"))) & ~quoted
        in_quotes = quoted[-1]
        size += len(block)
        rows += int(np.count_nonzero(ends[1:] & ~ends[:-1]))
        limits.check_size(size, max_bytes, UNPACKED)
        limits.check_shape(rows=rows - _SPARE_LINES)


def count_line_ends(content: bytes) -> int:
    codes = np.frombuffer(content, np.uint8)
    end = ord("\n" if b"\n" in content else "\r")
    starts = range(0, len(codes), _BLOCK)
    return sum(int(np.count_nonzero(codes[start : start + _BLOCK] == end)) for start in starts)
