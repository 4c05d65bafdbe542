"""An analysis told in five steps, for people who were not there when it was made."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rarelab.metrics import RULES
from rarelab.samplers import method_named
from rarelab.study import decision_text
from rarelab.study.comparison import Comparison
from rarelab.study.experiment import finds
from rarelab.study.forecast import Forecast, forecast, sample_forecast
from rarelab.study.lab import Lab
from rarelab.study.pins import decide_or_fix
from rarelab.study.recipe import Recipe
from rarelab.study.score_scale import score_text
from rarelab.wording import count, figure, percent, quoted

CHAPTERS = {
    "imbalance": "The imbalance",
    "method": "The method",
    "effect": "What changed",
    "decision": "The decision",
    "verdict": "The verdict",
}


@dataclass(frozen=True)
class Chapter:
    key: str
    question: str
    answer: str
    detail: str


def story(lab: Lab, recipe: Recipe, comparison: Comparison | None = None) -> list[Chapter]:
    return [chapter(key, lab, recipe, comparison) for key in CHAPTERS]


def chapter(key: str, lab: Lab, recipe: Recipe, comparison: Comparison | None = None) -> Chapter:
    if key == "verdict":
        return Chapter(key, "Does resampling help on this table?", *_verdict(comparison))
    return Chapter(key, *_TELLERS[key](lab, recipe))


def chapter_forecast(key: str, lab: Lab, recipe: Recipe) -> Forecast:
    if key == "method":
        return sample_forecast(lab, recipe)
    return forecast(lab, *{"effect": [recipe, recipe.baseline], "decision": [recipe]}.get(key, []))


def _imbalance(lab: Lab, recipe: Recipe) -> tuple[str, str, str]:
    dataset = lab.dataset(recipe)
    rare, rows = int(dataset.is_positive.sum()), len(dataset.y)
    odds = f"1 in {rows / rare:,.0f}" if rows >= 5 * rare else percent(rare / rows)
    return (
        "How rare is what we are looking for?",
        f"{rare:,} of {count(rows, 'row')} are {quoted(dataset.positive)}: {odds}.",
        f"A model that never flags {quoted(dataset.positive)} in {quoted(dataset.target)} is "
        f"right {percent(1 - rare / rows)} of the time and finds nothing, so accuracy is no guide.",
    )


def _method(lab: Lab, recipe: Recipe) -> tuple[str, str, str]:
    change = lab.change(recipe)
    held = f"{count(len(lab.split(recipe).test), 'row')} were held back, untouched, to judge on."
    if recipe.is_baseline:
        taught = f"The training rows as they are: {change.sizes(change.before)}."
        return "What did the model learn from?", taught, held
    return (
        f"What did {recipe.method_title} do?",
        f"It {change.summary}, leaving {change.sizes(change.after)}.",
        f"{method_named(recipe.method.name).summary} {held}",
    )


def _effect(lab: Lab, recipe: Recipe) -> tuple[str, str, str]:
    decision, _ = decide_or_fix(lab, recipe)
    experiment = lab.experiment(replace(recipe, decision=decision.rule))
    ours, theirs = experiment.method.sweep, experiment.baseline.sweep
    quality = "Average precision, which judges the ranking at every threshold, is"
    if recipe.is_baseline:
        return (
            "How well does the model do?",
            f"It {finds(experiment.outcomes.method)}.",
            f"{quality} {figure(ours.average_precision)}. Guessing gets {figure(ours.prevalence)}.",
        )
    method, baseline = experiment.outcomes.method, experiment.outcomes.baseline
    alarms = f"go from {baseline.fp:,} to {method.fp:,}"
    if method.fp == baseline.fp:
        alarms = f"stay at {method.fp:,}"
    # The fair rival shares the largest type with the gain, or the gain would be all that is read.
    return (
        "What did that change?",
        f"The model finds {method.tp:,} of {method.positives:,}, against {baseline.tp:,} before. "
        f"{experiment.fair_contrast}".rstrip(),
        f"False alarms {alarms}. {quality} "
        f"{figure(ours.average_precision)} with {recipe.method_title} and "
        f"{figure(theirs.average_precision)} without.",
    )


def _decision(lab: Lab, recipe: Recipe) -> tuple[str, str, str]:
    decision, failure = decide_or_fix(lab, recipe)
    rule, matrix = decision.rule.rule, decision.matrix
    how = "set by hand" if rule == "fixed" else f"chosen on training rows ({RULES[rule].title})"
    low, high = matrix.recall_interval
    sentences = [
        f"Cases that score {score_text(decision.threshold)} or more are reviewed, a line {how}.",
        f"Going by {count(matrix.positives, 'test row')} of "
        f"{quoted(decision.test.dataset.positive)}, the true share caught is probably between "
        f"{percent(round(low, 2))} and {percent(round(high, 2))}.",
        failure or ("" if decision.is_met else decision.chosen.note),
        decision_text.population(decision),
    ]
    return (
        "What would we do with it?",
        decision_text.stakeholder_sentence(matrix),
        " ".join(filter(None, sentences)),
    )


def _verdict(comparison: Comparison | None) -> tuple[str, str]:
    if comparison is None:
        return (
            "Not known yet: one split cannot tell a gain from luck.",
            "A comparison over repeated folds would answer it.",
        )
    return comparison.headline, comparison.recommendation


_TELLERS: dict[str, Callable[[Lab, Recipe], tuple[str, str, str]]] = {
    "imbalance": _imbalance,
    "method": _method,
    "effect": _effect,
    "decision": _decision,
}
