"""``rarelab score``."""

import argparse
from pathlib import Path
from typing import Any

from rarelab.cli import options
from rarelab.cli.terminal import say
from rarelab.data.reading import AmbiguousFile, ReadOptions
from rarelab.errors import RarelabError
from rarelab.export.files import format_of, to_bytes
from rarelab.export.scoring import Predictor
from rarelab.params import params_of
from rarelab.study.forecast import forecast
from rarelab.study.settings import option_of, parse_value
from rarelab.wording import count, quoted

_NEW = "new_"


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_recipe(parser)
    parser.add_argument("new", type=Path, metavar="NEW", help="The rows to score.")
    options.add_output(parser, "A .csv, .parquet or .xlsx file.")
    group = parser.add_argument_group("reading the new rows")
    for name, param in params_of(ReadOptions).items():
        group.add_argument(option_of(_NEW + name), metavar=name.upper(), help=param.help)


def run(arguments: argparse.Namespace) -> None:
    output: Path = arguments.output
    form, read = format_of(output), _read_options(arguments)
    options.check_output(output, arguments, arguments.new)
    if not arguments.new.exists():
        raise RarelabError(f"There is no file {quoted(arguments.new)} to score.")
    lab, recipe = options.open_study(arguments)
    options.foretell(forecast(lab, recipe, probabilities=True))
    predictor = Predictor.from_lab(lab, recipe)
    try:
        scored = predictor.score_table(arguments.new, read)
    except AmbiguousFile as error:
        raise RarelabError(f"{arguments.new.name}: {options.with_advice(error, _NEW)}") from None
    except RarelabError as error:
        raise RarelabError(f"{arguments.new.name}: {error}") from None
    output.write_bytes(to_bytes(scored.frame, form))
    options.tell(options.table_notes(lab, recipe))
    options.tell(filter(None, [lab.decision(recipe).chosen.note]))
    options.tell(f"{arguments.new.name}: {note}" for note in scored.notes)
    say(scored.summary)
    say(f"Wrote {count(len(scored.frame), 'scored row')} to {output}")


def _read_options(arguments: argparse.Namespace) -> ReadOptions:
    values: dict[str, Any] = {
        name: parse_value(name, param, text)
        for name, param in params_of(ReadOptions).items()
        if (text := getattr(arguments, _NEW + name)) is not None
    }
    return ReadOptions(**values)
