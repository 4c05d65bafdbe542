"""Two whole recipes side by side, each at its own threshold."""

from dataclasses import dataclass, replace

import numpy as np

from rarelab.errors import RarelabError
from rarelab.metrics import RULES
from rarelab.study.cells import CELLS
from rarelab.study.decision import Decision
from rarelab.study.decision_text import (
    amount,
    area_with_interval,
    batch_cost,
    batch_size,
    share_with_interval,
)
from rarelab.study.experiment import finds
from rarelab.study.lab import Lab
from rarelab.study.recipe import Choice, Recipe
from rarelab.study.score_scale import score_text
from rarelab.study.settings import all_settings, settings_of
from rarelab.wording import count, figure, listed, percent

LETTERS = ("A", "B")
_COSTS = ("miss_cost", "false_alarm_cost")


def decide(lab: Lab, recipe: Recipe) -> Decision:
    """`Lab.decision` without probabilities at a fixed threshold, which spares the inner fits."""
    if recipe.decision.rule == "fixed":
        return Decision(recipe.decision, None, lab.scored(recipe))
    return lab.decision(recipe)


def decide_or_fix(lab: Lab, recipe: Recipe) -> tuple[Decision, str | None]:
    """If the rule cannot be applied, as with too few rare rows: the fixed threshold, and why."""
    try:
        return decide(lab, recipe), None
    except RarelabError as error:
        fixed = Decision(replace(recipe.decision, rule="fixed"), None, lab.scored(recipe))
        return (
            fixed,
            f"{error} A fixed threshold of {score_text(fixed.threshold)} is shown instead.",
        )


def threshold_against_smote(recipe: Recipe) -> tuple[Recipe, Recipe]:
    """No resampling under the recipe's rule, or else the best F1, and SMOTE at 0.5."""
    rule = recipe.decision
    best = replace(rule, rule="f1") if rule.rule == "fixed" else rule
    smote = recipe.method if recipe.method.name == "smote" else Choice("smote")
    return (
        replace(recipe.baseline, decision=best),
        replace(recipe, method=smote, decision=replace(rule, rule="fixed", threshold=0.5)),
    )


def on_rows_of(pin: Recipe, recipe: Recipe) -> Recipe:
    """The pin's method, model and rule, on another recipe's rows and population."""
    decision = replace(pin.decision, prevalence=recipe.decision.prevalence)
    return replace(recipe, method=pin.method, model=pin.model, decision=decision)


def title_of(recipe: Recipe) -> str:
    rule = recipe.decision
    cut = f"At {score_text(rule.threshold)}" if rule.rule == "fixed" else RULES[rule.rule].title
    return f"{recipe.method_title} · {recipe.model_title} · {cut}"


@dataclass(frozen=True, eq=False)
class Pair:
    recipes: tuple[Recipe, Recipe]
    decisions: tuple[Decision, Decision]

    @property
    def obstacle(self) -> str | None:
        """Why the two cannot be compared, if they cannot."""
        first, second = (decision.test for decision in self.decisions)
        sought = {(test.dataset.target, test.dataset.positive) for test in (first, second)}
        rows = [test.dataset.frame.index[test.rows] for test in (first, second)]
        if len(sought) > 1:
            return "A and B look for different classes, so their figures cannot be compared."
        if not (rows[0].equals(rows[1]) and np.array_equal(first.is_positive, second.is_positive)):
            return (
                "A and B were judged on different test rows, so their figures cannot be compared."
            )
        if len({decision.rule.prevalence for decision in self.decisions}) > 1:
            return "A and B assume different prevalences, so their figures cannot be compared."
        return None

    @property
    def reading(self) -> str:
        if self.obstacle:
            return self.obstacle
        first, second = (decision.matrix for decision in self.decisions)
        text = f"A {finds(first)}. B {finds(second)}."
        if second.flagged not in (0, first.flagged):
            # Finding more by flagging more proves nothing.
            matched = self.decisions[0].sweep.flagging(second.flagged)
            text += (
                f" Flagging the same {count(second.flagged, 'row')} as B, "
                f"A finds {round(matched.tp):,}."
            )
        return f"{text} One split cannot tell a small lead from luck."

    @property
    def table(self) -> list[tuple[str, str, str]]:
        """A title, A's value and B's: the settings in which they differ, and then the figures."""
        first, second = (titled_settings(recipe, defaults=True) for recipe in self.recipes)
        # A default that the other side has no parameter for is not worth a row.
        changed = {
            title for recipe in self.recipes for title in titled_settings(recipe, defaults=False)
        }
        telling = changed | (first.keys() & second.keys())
        rows = [
            (title, first.get(title, "–"), second.get(title, "–"))
            for title in first | second
            if title in telling and first.get(title) != second.get(title)
        ]
        first, second = map(_figures, self.decisions)
        return rows + [(title, first[title], second[title]) for title in first]


def titled_settings(recipe: Recipe, defaults: bool) -> dict[str, str]:
    rule, known = recipe.decision, all_settings()
    idle = vars(rule).keys() - {*RULES[rule.rule].fields, *_COSTS} | {"threshold"}
    values = settings_of(recipe, defaults)
    values |= {name: getattr(rule, name) for name in RULES[rule.rule].fields}
    values |= {"method": recipe.method_title, "model": recipe.model_title}
    shown = {
        known[name].label: f"{value:,.10g}" if isinstance(value, float) else str(value)
        for name, value in values.items()
        if name not in idle and value is not None
    }
    roles = listed(f"{name} {role.value}" for name, role in recipe.columns.roles)
    return shown | {"Rule": RULES[rule.rule].title, "Column roles": roles or "As guessed"}


def _figures(decision: Decision) -> dict[str, str]:
    matrix, sweep = decision.matrix, decision.sweep
    return {
        "Threshold": score_text(decision.threshold),
        **{title: f"{getattr(matrix, cell):,}" for cell, title in CELLS.items()},
        "Share flagged": percent(matrix.flagged_share),
        "Recall": share_with_interval(matrix.recall, matrix.recall_interval),
        "Precision": share_with_interval(matrix.precision, matrix.precision_interval),
        "F1": figure(matrix.f1),
        "Cost of the errors": (
            f"{amount(batch_cost(decision, decision.threshold))} "
            f"per {batch_size(sweep.prevalence):,} cases"
        ),
        "Average precision": area_with_interval(
            sweep.average_precision, sweep.average_precision_interval
        ),
        "ROC AUC": area_with_interval(sweep.roc_auc, sweep.roc_auc_interval),
    }
