"""``rarelab inspect``."""

import argparse
import shlex
from typing import Any

from rarelab.cli import options
from rarelab.cli.terminal import say, say_json, say_table
from rarelab.data.target import NumericTarget
from rarelab.errors import RarelabError
from rarelab.study.difficulty import difficulty
from rarelab.study.findings import Finding, findings
from rarelab.study.lab import Lab
from rarelab.study.profile import values_of
from rarelab.study.recipe import Recipe
from rarelab.study.settings import with_settings
from rarelab.wording import count, percent, quoted


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_table(parser)
    parser.add_argument("--json", action="store_true", help="Print JSON.")


def run(arguments: argparse.Namespace) -> None:
    lab, recipe = options.open_lab(arguments)
    notes = list(lab.table.notes)
    try:
        lab.dataset(recipe)
    except NumericTarget as error:
        below, above = error.suggestion
        recipe = with_settings(recipe, {"rare_below": below, "rare_above": above})
        notes.append(f"{error} This report marks its longer tail: {options.range_option(error)}.")
    result = _inspect(lab, recipe, notes)
    if arguments.json:
        say_json(result)
    else:
        _print(result)


def _inspect(lab: Lab, recipe: Recipe, notes: list[str]) -> dict[str, Any]:
    dataset, frame, splitter = lab.dataset(recipe), lab.table.frame, lab.splitter(recipe)
    try:
        hardness = difficulty(lab, recipe).counts
    except RarelabError:  # The findings name the cause.
        hardness = {}
    return {
        "file": lab.table.name,
        "read": dict(lab.table.how),
        "rows": len(frame),
        "rows_without_target": dataset.without_target,
        "target": dataset.target,
        "positive": dataset.positive,
        "class_counts": dict(zip(dataset.classes, dataset.counts.tolist(), strict=True)),
        "imbalance_ratio": dataset.imbalance_ratio,
        "difficulty": hardness,
        "split": splitter.description,
        "columns": [
            {
                "name": name,
                "role": role,
                "missing": len(frame) - int(frame[name].count()),
                "values": values_of(frame[name]),
            }
            for name, role in dataset.roles.items()
        ],
        "findings": [_finding(finding) for finding in findings(lab, recipe)],
        "notes": [*notes, *dataset.notes, *splitter.notes],
    }


def _finding(finding: Finding) -> dict[str, Any]:
    fix = finding.fix
    return {
        "kind": finding.kind,
        "column": finding.column,
        "message": f"{finding.title}. {finding.detail}",
        "fix": None if fix is None else shlex.join(fix.options),
    }


def _print(result: dict[str, Any]) -> None:
    shape = f"{count(result['rows'], 'row')}, {count(len(result['columns']), 'column')}"
    say(f"{result['file']}: {shape}")
    say("; ".join(f"{label}: {value}" for label, value in result["read"].items()))
    for note in result["notes"]:
        say(f"Note: {note}")
    say()
    rows = [[c["name"], c["role"], c["values"], f"{c['missing']:,}"] for c in result["columns"]]
    say_table([["Column", "Role", "Values", "Missing"], *rows], text_columns=3)
    say()
    say(
        f"Target {quoted(result['target'])}, positive class {quoted(result['positive'])}, "
        f"imbalance ratio {result['imbalance_ratio']:,.2f}, split {result['split']}"
    )
    sizes = result["class_counts"]
    total = sum(sizes.values())
    say_table([[f"  {label}", f"{n:,}", percent(n / total)] for label, n in sizes.items()])
    if hardness := result["difficulty"]:
        kinds = ", ".join(f"{rows:,} {kind}" for kind, rows in hardness.items())
        say(f"Positive rows by their 5 neighbours: {kinds}")
    say()
    say(
        "Findings"
        if result["findings"]
        else "The checks found nothing. Some leaks escape any check."
    )
    for finding in result["findings"]:
        say(f"- {finding['message']}" + (f" Fix: {finding['fix']}" if finding["fix"] else ""))
