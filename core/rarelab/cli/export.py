"""``rarelab export``."""

import argparse
import pickle
from pathlib import Path

from rarelab.cli import options
from rarelab.cli.terminal import say
from rarelab.errors import RarelabError
from rarelab.export.scoring import Predictor
from rarelab.export.script import python_script
from rarelab.study.forecast import forecast
from rarelab.study.lab import Lab
from rarelab.study.recipe import Recipe
from rarelab.study.recipe_file import dump_recipe
from rarelab.wording import quoted

_KINDS = {".json": "recipe", ".py": "script", ".pkl": "fitted model"}
_ENDINGS = ", ".join(f"{ending} for the {kind}" for ending, kind in _KINDS.items())


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_recipe(parser)
    options.add_output(
        parser, f"A file that ends in {_ENDINGS}. Give it again for more than one.", "append"
    )


def run(arguments: argparse.Namespace) -> None:
    for path in arguments.output:
        if path.suffix.lower() not in _KINDS:
            raise RarelabError(f"The output {quoted(path.name)} must end in {_ENDINGS}.")
        options.check_output(path, arguments)
    kinds = {path: _KINDS[path.suffix.lower()] for path in arguments.output}
    lab, recipe = options.open_study(arguments)
    if "fitted model" in kinds.values():
        options.foretell(forecast(lab, recipe, probabilities=True))
    notes = options.table_notes(lab, recipe)
    contents = {path: _content(kind, lab, recipe, arguments.file) for path, kind in kinds.items()}
    for path, content in contents.items():
        path.write_bytes(content)
    options.tell(notes)
    for path, kind in kinds.items():
        say(f"Wrote the {kind} to {path}")


def _content(kind: str, lab: Lab, recipe: Recipe, file: Path) -> bytes:
    if kind == "recipe":
        return dump_recipe(lab, recipe)
    if kind == "script":
        return python_script(lab, recipe, str(file)).encode()
    return pickle.dumps(Predictor.from_lab(lab, recipe))
