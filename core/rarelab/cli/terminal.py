"""Printing for people and for programs."""

import argparse
import re
import sys
from collections.abc import Sequence
from typing import NoReturn

import orjson

from rarelab.errors import RarelabError

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RarelabError(f"{message}. See {self.prog} --help.")


def say(text: str = "") -> None:
    print(_CONTROL.sub(" ", text))


def warn(text: str) -> None:
    print(_CONTROL.sub(" ", text), file=sys.stderr)


def say_json(content: object) -> None:
    """An undefined figure is ``null``."""
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    sys.stdout.flush()
    sys.stdout.buffer.write(orjson.dumps(content, option=options))


def say_table(rows: Sequence[Sequence[str]], text_columns: int = 1) -> None:
    """The first columns are aligned left, and the figures after them right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (
            cell.ljust(width) if place < text_columns else cell.rjust(width)
            for place, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        say("  ".join(cells).rstrip())
