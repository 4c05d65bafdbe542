"""Printing for people and for programs."""

import argparse
import re
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import NoReturn

import orjson

from rarelab.errors import RarelabError

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_CLEAR_LINE = "\r\x1b[K"
_TICK_SECONDS = 0.25

_progress = ExitStack()


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RarelabError(f"{message}. See {self.prog} --help.")


def start_progress(describe: Callable[[int], str]) -> None:
    """On a terminal, keep one line up to date from the seconds spent, until anything is printed."""
    end_progress()
    if not sys.stderr.isatty():
        return
    over, start = threading.Event(), time.monotonic()

    def tick() -> None:
        is_over = False
        while not is_over:
            is_over = over.wait(_TICK_SECONDS)
            spent = int(time.monotonic() - start)
            print(_CLEAR_LINE + describe(spent), end="", file=sys.stderr, flush=True)
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    ticker = threading.Thread(target=tick, daemon=True)
    ticker.start()
    _progress.callback(ticker.join)
    _progress.callback(over.set)


def end_progress() -> None:
    _progress.close()


def say(text: str = "") -> None:
    end_progress()
    print(_CONTROL.sub(" ", text))


def warn(text: str) -> None:
    end_progress()
    print(_CONTROL.sub(" ", text), file=sys.stderr)


def say_json(content: object) -> None:
    """An undefined figure is ``null``."""
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY
    end_progress()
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
