"""The options that commands share, derived from the declared parameters."""

import argparse
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from rarelab.cli.terminal import start_progress, warn
from rarelab.data.columns import find_name
from rarelab.data.dataset import EDITABLE_ROLES, Columns
from rarelab.data.reading import AmbiguousFile, ReadOptions
from rarelab.data.roles import Role
from rarelab.data.target import NumericTarget
from rarelab.errors import RarelabError
from rarelab.metrics import RULES, ThresholdRule
from rarelab.models import MODELS
from rarelab.params import Value, params_of
from rarelab.samplers import METHODS
from rarelab.samplers.registry import THEN
from rarelab.study.findings import leaks
from rarelab.study.forecast import Forecast, duration
from rarelab.study.lab import Lab
from rarelab.study.recipe import Recipe
from rarelab.study.recipe_file import load_recipe
from rarelab.study.settings import (
    all_settings,
    method_params,
    model_params,
    option_of,
    parse_value,
    with_settings,
)
from rarelab.wording import quoted


def add_recipe(parser: argparse.ArgumentParser) -> None:
    """The table, and every setting of a recipe."""
    for add in (add_table, add_method, add_model, add_decision):
        add(parser)


def add_output(parser: argparse.ArgumentParser, meaning: str, action: str = "store") -> None:
    parser.add_argument(
        "-o", "--output", type=Path, action=action, required=True, metavar="OUT", help=meaning
    )


def add_table(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="The table.")
    parser.add_argument("--recipe", type=Path, help="A saved recipe. Other options override it.")
    group = _add(parser, "columns", ["target", "positive", *params_of(Columns)])
    group.add_argument(
        "--ignore",
        action="extend",
        nargs="+",
        default=[],
        metavar="COL",
        help="Columns to leave out of the model, apart by spaces or commas.",
    )
    group.add_argument(
        "--role",
        action="append",
        default=[],
        metavar="COL=ROLE",
        help=f"Overrule a guessed role: {', '.join(EDITABLE_ROLES)}.",
    )
    _add(parser, "split", ["test_share", "group", "time", "seed"])
    _add(parser, "reading", params_of(ReadOptions))


def add_method(parser: argparse.ArgumentParser) -> None:
    group = _add(parser, "method", method_params())
    group.add_argument(
        "--method",
        default=argparse.SUPPRESS,
        type=str.lower,
        help=f"{', '.join(METHODS)}; or a+b for one after another, where b's options start "
        f"with {option_of(THEN)}.",
    )
    _add(parser, "", [THEN + name for name in method_params()])


def add_model(parser: argparse.ArgumentParser) -> None:
    group = _add(parser, "model", model_params())
    group.add_argument("--model", default=argparse.SUPPRESS, type=str.lower, help=", ".join(MODELS))


def add_decision(parser: argparse.ArgumentParser) -> None:
    names = [name for name in params_of(ThresholdRule) if name not in ("rule", "threshold")]
    _add(parser, "threshold", names).add_argument(
        "--threshold",
        dest="threshold_or_rule",
        metavar="SCORE|RULE",
        type=str.lower,
        help=f"A score (0.5 by default), or a rule: {', '.join(list(RULES)[1:])}.",
    )


def _add(
    parser: argparse.ArgumentParser, title: str, names: Iterable[str]
) -> "argparse._ArgumentGroup":
    """Options for these settings. Without a title they are left out of the help."""
    group = parser.add_argument_group(title)
    for name in names:
        param = all_settings()[name]
        text = param.help + (f" Takes {param.allowed}." if param.choices else "")
        if param.default not in (None, False):
            text += f" Default: {param.default}."
        group.add_argument(
            option_of(name),
            default=argparse.SUPPRESS,
            help=text.replace("%", "%%") if title else argparse.SUPPRESS,
            **({"action": argparse.BooleanOptionalAction} if param.kind is bool else {}),  # type: ignore[arg-type]
        )
    return group


def open_lab(arguments: argparse.Namespace) -> tuple[Lab, Recipe]:
    """The table, and the recipe that the options describe."""
    saved = load_recipe(arguments.recipe.read_bytes()) if arguments.recipe else None
    settings = _settings(arguments)
    recipe = with_settings(_retargeted(saved.recipe, settings) if saved else Recipe(), settings)
    try:
        lab = Lab(arguments.file, recipe.read)
    except AmbiguousFile as error:
        raise AmbiguousFile(with_advice(error), error.option, error.choices) from None
    names = list(lab.table.frame.columns)
    roles: dict[str, Any] = dict.fromkeys(_column_names(arguments.ignore, names), Role.IGNORED)
    if saved:
        saved.check_fits(names, list(roles))
    for pair in arguments.role:
        name, is_pair, role = pair.rpartition("=")
        if not is_pair:
            raise RarelabError(f"--role takes COLUMN=ROLE, not {quoted(pair)}.")
        roles[find_name(name, names)] = role.lower()
    if roles and (target := lab.target(recipe.columns)) in roles:
        raise RarelabError(
            f"{quoted(target)} is the target, so it cannot be ignored or given a role. "
            "To predict another column, name it with --target."
        )
    return lab, replace(recipe, columns=recipe.columns.with_roles(roles))


def with_advice(error: AmbiguousFile, prefix: str = "") -> str:
    """The message, and the options that would settle it."""
    option = option_of(prefix + error.option)
    choices = " or ".join(f"{option} {choice}" for choice in error.choices)
    return f"{error} Add {choices or option}."


def _retargeted(saved: Recipe, settings: Mapping[str, Value]) -> Recipe:
    """A saved rare range belongs to its target, and a saved positive class to both."""
    old, new = saved.columns, with_settings(saved, settings).columns
    if old.target and old.target.strip().casefold() != str(new.target).strip().casefold():
        return replace(saved, columns=replace(old, positive=None, rare_below=None, rare_above=None))
    if old.rare_range != new.rare_range:
        return replace(saved, columns=replace(old, positive=None))
    return saved


def open_study(arguments: argparse.Namespace) -> tuple[Lab, Recipe]:
    """As `open_lab`, for a command that needs classes."""
    lab, recipe = open_lab(arguments)
    try:
        lab.dataset(recipe)
    except NumericTarget as error:
        raise RarelabError(f"{error} For example, add {range_option(error)}.") from None
    return lab, recipe


def range_option(error: NumericTarget) -> str:
    below, above = error.suggestion
    return f"--rare-above={above:.15g}" if below is None else f"--rare-below={below:.15g}"


def table_notes(lab: Lab, recipe: Recipe, split: bool = True) -> list[str]:
    """What a user must know about the table before believing a result."""
    return [
        *lab.table.notes,
        *lab.dataset(recipe).notes,
        *(lab.split_notes(recipe) if split else []),
        *(f"{leak.title}. {leak.detail}" for leak in leaks(lab, recipe)),
    ]


def foretell(expected: Forecast) -> None:
    """Refuse work that the memory cannot hold, announce any that takes minutes, and follow it."""
    expected.check_memory()
    if expected.is_long:
        tell([f"This will take {duration(expected.seconds)}. Press Ctrl+C to stop."])
    if expected.is_noticeable:
        start_progress(partial(expected.progress, "This"))


def tell(notes: Iterable[str]) -> None:
    for note in notes:
        warn(f"Note: {note}")


def _settings(arguments: argparse.Namespace) -> dict[str, Value]:
    known = all_settings()
    given = {name: text for name, text in vars(arguments).items() if name in known}
    for name in ("method", "model"):
        if given.get(name) == "":
            raise RarelabError(f"--{name} is empty. See --help for its choices.")
    if (choice := getattr(arguments, "threshold_or_rule", None)) is not None:
        if choice not in RULES and not choice.replace(".", "")[:1].isdigit():
            raise RarelabError(
                f"--threshold takes a score from 0 to 1 or one of {', '.join(list(RULES)[1:])}, "
                f"not {quoted(choice)}."
            )
        given |= {"rule": choice} if choice in RULES else {"rule": "fixed", "threshold": choice}
    return {name: parse_value(name, known[name], str(text)) for name, text in given.items()}


def _column_names(words: Iterable[str], names: list[str]) -> list[str]:
    """A comma divides names, unless it is part of one."""
    parts = (part for word in words for part in ([word] if word in names else word.split(",")))
    return [find_name(part, names) for part in parts if part]


def check_output(path: Path, arguments: argparse.Namespace, *inputs: Path) -> None:
    """Refuse, before any work, a file that cannot be written or that would replace an input."""
    if not path.parent.is_dir():
        raise RarelabError(f"There is no folder {quoted(path.parent)} to write into.")
    if path.is_dir():
        raise RarelabError(f"{quoted(path)} is a folder, and the output must be a file.")
    for given in filter(None, (arguments.file, arguments.recipe, *inputs)):
        if path.exists() and given.exists() and path.samefile(given):
            raise RarelabError(
                f"Writing {quoted(path)} would replace the input. Choose another name."
            )
