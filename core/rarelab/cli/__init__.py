"""The ``rarelab`` command."""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from rarelab.cli.terminal import Parser, end_progress, warn
from rarelab.errors import RarelabError

COMMANDS = {
    "inspect": "Say how a table was read and what is wrong with it.",
    "resample": "Write the resampled training rows, and the untouched test rows beside them.",
    "evaluate": "Judge one method on test rows, beside no resampling.",
    "compare": "Say whether any method beats no resampling, over repeated folds.",
    "report": "Write a self-contained HTML report.",
    "export": "Write the recipe, a script that reproduces it, or the fitted model.",
    "score": "Give new rows a calibrated probability and a decision.",
}
"""Each is a module here with ``add_options(parser)`` and ``run(arguments)``."""


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    name = words.pop(0) if words and words[0] in COMMANDS else "dashboard"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    command = import_module(f"rarelab.cli.{name}")
    parser = Parser(
        prog=f"rarelab {name}" if name in COMMANDS else "rarelab",
        description=COMMANDS.get(name),
        allow_abbrev=False,
    )
    command.add_options(parser)
    try:
        command.run(parser.parse_args(words))
    except BrokenPipeError:
        # The reader has gone, as with `| head`: there is nobody to tell.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (RarelabError, OSError) as error:
        file = getattr(error, "filename", None)
        warn(f"rarelab: {file}: {os.strerror(error.args[0])}." if file else f"rarelab: {error}")
        return 1
    except MemoryError:
        warn("rarelab: There is not enough memory for this table with these settings.")
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        end_progress()
    return 0
