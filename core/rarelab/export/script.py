"""An analysis as a short Python script. Users' text appears in it only as string literals."""

import dataclasses
import os
from collections.abc import Mapping
from typing import Any

from rarelab.data.examples import Example
from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.metrics import RULES
from rarelab.models import model_named
from rarelab.params import Param, params_of
from rarelab.samplers import method_named
from rarelab.study.lab import Lab
from rarelab.study.recipe import Choice, Recipe

_WIDTH = 88
_INDENT = "    "

_SCRIPT = '''\
"""Reproduces an analysis with Rarelab."""

import rarelab

recipe = {recipe}
lab = {lab}

# The test rows are split off first, so nothing is resampled or fitted on them.
experiment = lab.experiment(recipe)
print(experiment.reading)

sweep = experiment.method.sweep{prevalence}
print(f"Threshold          {{experiment.threshold:.3g}}")
print(f"Average precision  {{sweep.average_precision:.3f}}")
print(f"ROC AUC            {{sweep.roc_auc:.3f}}")

# To score new rows with this model:
# rarelab.Predictor.from_lab(lab, recipe).score_table("new-rows.csv").frame
'''


def python_script(lab: Lab, recipe: Recipe, source: Example | str | os.PathLike[str]) -> str:
    """``source`` is the example, or the path at which the script will look for the file."""
    recipe = lab.settled(recipe)
    if not isinstance(recipe.model, Choice):
        raise RarelabError("A recipe with your own classifier cannot be written as a script.")
    rule, read = recipe.decision, recipe.read
    method = _choice(recipe.method, method_named(recipe.method.name).params)
    model = _choice(recipe.model, params_of(model_named(recipe.model.name)))
    parts = {
        "columns": _settings(recipe.columns),
        "method": method,
        "model": model,
        "split": _settings(recipe.split, always=("test_share",)),
        "decision": _settings(rule, always=RULES[rule.rule].fields),
        "read": _settings(read) if _changed(read) else None,
        "seed": str(recipe.seed),
    }
    if isinstance(source, Example):
        example = _call(f"rarelab.EXAMPLES[{_literal(source.name)}]", _changed(source), depth=0)
        opened = f"rarelab.Lab({example}.table())"
    else:
        path = _literal(os.fspath(source))
        opened = f"rarelab.Lab({path}{', recipe.read' if parts['read'] else ''})"
    return _SCRIPT.format(
        recipe=_call("rarelab.Recipe", [f"{n}={v}" for n, v in parts.items() if v], depth=0),
        lab=opened,
        prevalence=".at_prevalence(recipe.decision.prevalence)" if rule.prevalence else "",
    )


def _choice(choice: Choice, params: Mapping[str, Param]) -> str:
    """The main parameters are written out even at their defaults, ready to be changed."""
    defaults = {name: param.saved_default for name, param in params.items() if not param.advanced}
    main = {name: value for name, value in defaults.items() if value is not None}
    values = [f"{name}={_literal(value)}" for name, value in (main | choice.values).items()]
    return _call("rarelab.Choice", [_literal(choice.name), *values])


def _settings(section: Any, always: tuple[str, ...] = ()) -> str:
    return _call(f"rarelab.{type(section).__name__}", _changed(section, always))


def _changed(section: Any, always: tuple[str, ...] = ()) -> list[str]:
    return [
        f"{field.name}={_literal(value)}"
        for field in dataclasses.fields(section)
        if (value := getattr(section, field.name)) != field.default or field.name in always
    ]


def _call(name: str, arguments: list[str], depth: int = 1, brackets: str = "()") -> str:
    """On one line if it fits beside its keyword, and otherwise an argument to a line."""
    opening, closing = brackets[0], brackets[1]
    line = f"{name}{opening}{', '.join(arguments)}{closing}"
    if len(line) <= _WIDTH - len(_INDENT * depth + "decision=,") and "\n" not in line:
        return line
    lines = "".join(f"{_INDENT * (depth + 1)}{argument},\n" for argument in arguments)
    return f"{name}{opening}\n{lines}{_INDENT * depth}{closing}"


def _literal(value: Any) -> str:
    if isinstance(value, Role):
        return f"rarelab.Role.{value.name}"
    if isinstance(value, tuple):
        pairs = [f"{_literal(name)}: {_literal(role)}" for name, role in value]
        return _call("", pairs, depth=2, brackets="{}")
    if not isinstance(value, str):
        return str(value)  # Not repr, which would name NumPy for one of its numbers.
    text = repr(str(value))
    return f'"{text[1:-1]}"' if '"' not in value else text
