"""``rarelab compare``."""

import argparse
import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from rarelab.cli import options
from rarelab.cli.terminal import say, say_json, say_table, start_progress
from rarelab.errors import RarelabError
from rarelab.metrics import ThresholdRule
from rarelab.models import model_named
from rarelab.params import Param, Value, params_of
from rarelab.samplers import METHODS, method_named
from rarelab.samplers.registry import THEN
from rarelab.study.comparison import Comparison, ComparisonPlan, Grid, Row, Study
from rarelab.study.comparison.advice import half_reading, sweep_reading
from rarelab.study.comparison.estimate import study_forecast
from rarelab.study.comparison.plan import USUAL_METHODS, USUAL_VALUES, usual_methods
from rarelab.study.comparison.study import WORKERS
from rarelab.study.comparison.table import details, record
from rarelab.study.comparison.workers import warm_up
from rarelab.study.forecast import duration, is_large
from rarelab.study.recipe import Choice, Recipe
from rarelab.study.settings import (
    all_settings,
    method_params,
    model_params,
    option_of,
    parse_value,
    with_settings,
)
from rarelab.wording import figure, quoted

_PLAN = "plan_"
"""Keeps the plan's metric apart from the setting of that name, which is a method's distance."""
_SWEPT_BY_DEFAULT = "smote"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.conflict_handler = "resolve"
    group = parser.add_argument_group("comparison")
    for add in (options.add_table, options.add_method, options.add_model):
        add(parser)
    group.add_argument(
        "--methods",
        metavar="A,B",
        type=_names,
        action="extend",
        help=f"Methods to try beside none, or all. Default: {', '.join(USUAL_METHODS)}. An option "
        "such as --k applies to each that takes it.",
    )
    group.add_argument("--models", metavar="A,B", type=_names, action="extend", help="Models.")
    group.add_argument(
        "--sweep",
        metavar="NAME[=A,B]",
        action="append",
        default=[],
        help=f"Vary {', '.join(USUAL_VALUES)} of --method ({_SWEPT_BY_DEFAULT} by default). "
        "Give it twice for a grid.",
    )
    for name, param in params_of(ComparisonPlan).items():
        _add(group, name, param, _PLAN + name)
    for name in ("miss_cost", "false_alarm_cost", "prevalence"):
        _add(group, name, params_of(ThresholdRule)[name], name)
    _add(group, "distance", all_settings()["metric"], "metric")
    _add(group, "workers", WORKERS, "workers")
    group.add_argument("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    parser.add_argument("--json", action="store_true", help="Print JSON.")


def run(arguments: argparse.Namespace) -> None:
    given = vars(arguments)
    workers: Any = parse_value("workers", WORKERS, given["workers"]) if "workers" in given else None
    WORKERS.check(workers)
    shared = _take_parameters(arguments)
    lab, recipe = options.open_study(arguments)
    study = Study(lab, *_plan(arguments, recipe, shared))
    notes = [*options.table_notes(lab, recipe, split=False), *lab.splitter(recipe).notes]
    comparison = _run(study, workers, arguments.scheduler)
    if comparison.recommended is None:
        raise RarelabError(comparison.recommendation)
    notes += comparison.notes
    if arguments.json:
        say_json(_content(comparison) | {"notes": notes})
    else:
        options.tell(notes)
        _print(comparison)


def _add(group: Any, name: str, param: Param, dest: str) -> None:
    text = param.help + (f" Takes {param.allowed}." if param.choices else "")
    text += "" if param.default is None else f" Default: {param.default}."
    kind: dict[str, Any] = {"metavar": name.upper()}
    if param.kind is bool:
        kind = {"action": argparse.BooleanOptionalAction}
    group.add_argument(option_of(name), dest=dest, default=argparse.SUPPRESS, help=text, **kind)


def _names(text: str) -> list[str]:
    if names := text.lower().replace(",", " ").split():
        return names
    raise argparse.ArgumentTypeError("it needs at least one name")


def _take_parameters(arguments: argparse.Namespace) -> dict[str, Value]:
    """Remove the methods' and models' parameters: they belong to no single one of them."""
    given, known = vars(arguments), all_settings()
    of_methods = {name for name in known if name.removeprefix(THEN) in method_params()}
    names = [name for name in given if name in of_methods or name in model_params()]
    return {name: parse_value(name, known[name], str(given.pop(name))) for name in names}


def _plan(
    arguments: argparse.Namespace, recipe: Recipe, shared: Mapping[str, Value]
) -> tuple[Recipe, ComparisonPlan]:
    used: set[str] = set()

    def chosen(kind: str, name: str) -> Choice:
        takes = method_named(name).params if kind == "method" else params_of(model_named(name))
        values = {key: value for key, value in shared.items() if key in takes}
        used.update(values)
        choice: Choice = getattr(with_settings(recipe, {kind: name, **values}), kind)
        return choice

    names = arguments.methods or (() if arguments.sweep else usual_methods(recipe))
    names = [each for name in names for each in (METHODS if name == "all" else [name])]
    if "method" in arguments and not arguments.sweep:
        # Named alone, it is the one method of interest.
        names = [*(names if arguments.methods else ()), recipe.method.name]
    methods = [chosen("method", name) for name in names]
    own_model = [recipe.model.name] if "model" in arguments or not arguments.models else []
    models = [chosen("model", name) for name in own_model + (arguments.models or [])]
    grid = None
    if arguments.sweep:
        swept = chosen("method", _SWEPT_BY_DEFAULT if recipe.is_baseline else recipe.method.name)
        recipe, grid = replace(recipe, method=swept), _grid(swept.name, arguments.sweep)
    if unused := sorted(shared.keys() - used):
        option = option_of("distance" if unused[0] == "metric" else unused[0])
        raise RarelabError(f"None of the methods and models compared takes {option}.")
    settings: dict[str, Any] = {
        name: parse_value(
            name, param, str(text).lower().replace("-", "_" if param.choices else "-")
        )
        for name, param in params_of(ComparisonPlan).items()
        if (text := getattr(arguments, _PLAN + name, None)) is not None
    }
    return recipe, ComparisonPlan(methods, models, grid, **settings)


def _grid(method: str, sweeps: list[str]) -> Grid:
    axes: dict[str, Any] = {}
    for sweep in sweeps:
        name, has_values, values = sweep.replace("perc-over", "perc_over").partition("=")
        if name not in USUAL_VALUES:
            raise RarelabError(f"--sweep takes {', '.join(USUAL_VALUES)}, not {quoted(name)}.")
        words = values.replace(",", " ").split()
        parsed = [parse_value(name, all_settings()[name], word) for word in words]
        axes[name] = parsed if has_values else None
    return Grid(method, **axes)


def _run(study: Study, workers: int | None, scheduler: str | None) -> Comparison:
    if scheduler is None and is_large(study.lab, study.recipe):
        options.foretell(study_forecast(study, workers))
    if not sys.stderr.isatty():
        return study.run(workers=workers, scheduler=scheduler)
    expected = ""
    if scheduler is None:
        if workers is None:
            warm_up()
        expected = f", {duration(study_forecast(study, workers).seconds)} in all"

    start_progress(lambda _: "{:,} of {:,} fits".format(*study.progress()) + expected)
    return study.run(workers=workers, scheduler=scheduler)


def _content(comparison: Comparison) -> dict[str, Any]:
    def described(rows: list[Row]) -> list[dict[str, Any]]:
        return [record(comparison, row) | details(row) for row in rows]

    best = comparison.recommended
    return {
        "target": comparison.dataset.target,
        "positive": comparison.dataset.positive,
        "metric": comparison.plan.metric,
        "folds": comparison.folds,
        "design": comparison.design,
        "methods": described([row for row in comparison.rows if not row.entry.is_reference]),
        "references": described([row for row in comparison.rows if row.entry.is_reference]),
        "recommended": best and record(comparison, best),
        "recommendation": f"{comparison.headline} {comparison.recommendation}",
    }


def _print(comparison: Comparison) -> None:
    dataset, measure = comparison.dataset, comparison.measure
    say(f"Finding {quoted(dataset.positive)} in {quoted(dataset.target)}. {comparison.design}")
    say()
    beside = "roc_auc" if measure.name == "average_precision" else "average_precision"
    table = [
        [
            "",
            "Verdict",
            measure.title,
            "Change (corrected interval)",
            "ROC AUC" if beside == "roc_auc" else "Average precision",
            "Found at 0.5",
            "False alarms",
        ]
    ]
    for row in comparison.leaderboard:
        figures = [comparison.figure(row.value), comparison.change(row), figure(row.mean(beside))]
        matrix = row.at_half
        counts = [f"{matrix.tp:,.0f}", f"{matrix.fp:,.0f}"] if matrix else ["", ""]
        table.append([row.title, row.verdict, *(figures if row.is_finished else [""] * 3), *counts])
    say_table(table, text_columns=2)
    failures = [f"{row.title} failed. {row.failure}" for row in comparison.rows if row.failure]
    answer = f"{comparison.headline} {comparison.recommendation}"
    for paragraph in (*failures, half_reading(comparison), sweep_reading(comparison), answer):
        if paragraph:
            say(f"\n{paragraph}")
