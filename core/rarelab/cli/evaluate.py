"""``rarelab evaluate``."""

import argparse
import math
from functools import partial
from typing import Any

from rarelab.cli import options
from rarelab.cli.terminal import say, say_json, say_table
from rarelab.errors import RarelabError
from rarelab.metrics import RULES, STATISTICS, ConfusionMatrix, ThresholdRule
from rarelab.study.by_class import class_figures, class_reading, class_table, macro_figures
from rarelab.study.fitting import Scored
from rarelab.study.forecast import forecast
from rarelab.study.lab import Lab
from rarelab.study.recipe import Recipe
from rarelab.study.settings import settings_of
from rarelab.wording import count, figure, quoted

_COUNTS = {"tp": "Found", "fn": "Missed", "fp": "False alarms", "tn": "Left alone"}
_AREAS = {"average_precision": "Average precision", "roc_auc": "ROC AUC"}


def add_options(parser: argparse.ArgumentParser) -> None:
    options.add_recipe(parser)
    parser.add_argument("--json", action="store_true", help="Print JSON.")


def run(arguments: argparse.Namespace) -> None:
    lab, recipe = options.open_study(arguments)
    options.foretell(forecast(lab, recipe, recipe.baseline, probabilities=True))
    result = _evaluate(lab, recipe)
    if arguments.json:
        say_json(result)
    else:
        options.tell(result["notes"])
        _print(result, lab, recipe)


def _evaluate(lab: Lab, recipe: Recipe) -> dict[str, Any]:
    dataset, rule = lab.dataset(recipe), recipe.decision
    notes = options.table_notes(lab, recipe)

    def calibrate() -> dict[str, Any]:
        try:
            decision = lab.decision(recipe)
        except RarelabError as error:
            notes.append(f"The Brier score is undefined. {error}")
            return {"brier": math.nan, "target_met": True}
        notes.extend(filter(None, [decision.chosen.note]))
        return {"brier": decision.brier, "target_met": decision.is_met}

    done: list[Any] = lab.together([calibrate, partial(lab.experiment, recipe)])
    calibrated, experiment = done
    return {
        "target": dataset.target,
        "positive": dataset.positive,
        "inputs": list(dataset.X.columns),
        "settings": settings_of(recipe),
        "training_rows": len(lab.split(recipe).train),
        "resampled_rows": len(lab.resampled(recipe).y),
        "test_rows": len(experiment.method.rows),
        "test": _figures(experiment.method, experiment.threshold, rule) | calibrated,
        "baseline": _figures(experiment.baseline, experiment.baseline_threshold, rule),
        "baseline_flagging_as_many": _statistics(
            experiment.outcomes.matched.at_prevalence(rule.prevalence)
        ),
        "reading": experiment.reading,
        "notes": [*notes, *lab.method_notes(recipe)],
    }


def _figures(scored: Scored, threshold: float, rule: ThresholdRule) -> dict[str, Any]:
    sweep = scored.sweep.at_prevalence(rule.prevalence)
    matrix = sweep.at(threshold)
    intervals = {
        "roc_auc": sweep.roc_auc_interval,
        "average_precision": sweep.average_precision_interval,
        "sensitivity": matrix.recall_interval,
        "precision": matrix.precision_interval,
    }
    several: dict[str, Any] = {}
    if len(scored.dataset.classes) > 2:
        several = {
            "classes": class_figures(scored).to_dict("records"),
            "macro": macro_figures(scored),
            "class_matrix": scored.class_matrix.counts.tolist(),
        }
    return {
        "roc_auc": sweep.roc_auc,
        "average_precision": sweep.average_precision,
        "threshold": threshold,
        **_statistics(matrix),
        "cost": matrix.cost(rule.miss_cost, rule.false_alarm_cost),
        "intervals": {name: list(interval) for name, interval in intervals.items()},
        **several,
    }


def _statistics(matrix: ConfusionMatrix) -> dict[str, float]:
    return {cell: getattr(matrix, cell) for cell in _COUNTS} | matrix.statistics()


def _print(result: dict[str, Any], lab: Lab, recipe: Recipe) -> None:
    sides = {recipe.method_title: result["test"]}
    if not recipe.is_baseline:
        sides[recipe.baseline.method_title] = result["baseline"]
    say(
        f"{recipe.model_title}, finding {quoted(result['positive'])} in "
        f"{quoted(result['target'])}, on {count(result['test_rows'], 'test row')} "
        f"split {lab.splitter(recipe).description}."
    )
    say(result["reading"])
    say()

    def cell(figures: dict[str, Any], key: str) -> str:
        if key not in figures:
            return ""
        if key in _COUNTS:
            return f"{figures[key]:,}"
        value = figures[key]
        text = f"{value:.3g}" if 0 < abs(value) < 0.001 else figure(value)
        low, high = figures["intervals"].get(key, (math.nan, math.nan))
        return text if math.isnan(low) else f"{text} ({figure(low, 2)} to {figure(high, 2)})"

    titles = {
        "threshold": RULES[recipe.decision.rule].title,
        **_COUNTS,
        **_AREAS,
        "brier": "Brier score, calibrated",
        **{key: statistic.title for key, statistic in STATISTICS.items()},
    }
    if recipe.decision.rule == "cost":
        titles["cost"] = "Cost of the errors"
    rows = [[title, *(cell(side, key) for side in sides.values())] for key, title in titles.items()]
    say_table([["", *sides], *rows])
    if "classes" in result["test"]:
        for title, scored in lab.experiment(recipe).sides.items():
            table = class_table(scored)
            say(f"\n{title}, each row called its top class. {class_reading(scored)}")
            say_table([list(table.columns), *table.to_numpy().tolist()])
