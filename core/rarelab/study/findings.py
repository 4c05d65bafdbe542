"""What is wrong with a table, in plain words, with the fix where there is one."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from rarelab.arrays import Bools
from rarelab.data.classes import SMALL_CLASS, sizeable
from rarelab.data.dataset import Dataset
from rarelab.data.guess import named_like_a_key
from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.metrics import ConfusionMatrix
from rarelab.params import Value
from rarelab.study.lab import Lab, split_key
from rarelab.study.leaks import gives_away
from rarelab.study.recipe import Recipe
from rarelab.study.settings import option_of, with_settings
from rarelab.wording import count, listed, percent, quoted

_TRUSTED_TEST = 30
_MOSTLY = 0.5
_LEARNABLE = 10
"""Rare rows needed away from an input's usual value before its effect can be learnt."""


@dataclass(frozen=True)
class Fix:
    label: str
    apply: Callable[[Recipe], Recipe]
    options: tuple[str, ...]
    """The same on the command line."""


@dataclass(frozen=True)
class Finding:
    kind: str
    column: str | None
    title: str
    detail: str
    fix: Fix | None = None

    @property
    def is_serious(self) -> bool:
        """Whether results are wrong or impossible until it is dealt with."""
        return self.kind in ("leak", "infinite", "no_split")


def leaks(lab: Lab, recipe: Recipe) -> list[Finding]:
    """The inputs suspected of giving the answer away."""
    dataset = lab.dataset(recipe)
    return lab.remember("leaks", dataset, lambda: list(_leaks(dataset)))


def findings(lab: Lab, recipe: Recipe) -> list[Finding]:
    """Everything found, the serious first."""

    def compute() -> list[Finding]:
        dataset = lab.dataset(recipe)
        found = [
            *leaks(lab, recipe),
            *_few_rare(lab, recipe),
            *_repeated_keys(dataset, recipe),
            *_duplicates(dataset),
            *_weak_inputs(dataset),
        ]
        return sorted(found, key=lambda finding: not finding.is_serious)

    return lab.remember("findings", split_key(recipe), compute)


def ignoring(names: list[str], recipe: Recipe) -> Recipe:
    return replace(recipe, columns=recipe.columns.with_roles(dict.fromkeys(names, Role.IGNORED)))


def _ignore(name: str) -> Fix:
    return Fix("Ignore it", partial(ignoring, [name]), ("--ignore", name))


def _leaks(dataset: Dataset) -> Iterator[Finding]:
    for name in dataset.X.columns:
        if why := gives_away(dataset.X[name], dataset.is_positive, dataset.positive):
            detail = f"{why} If it is known only after the outcome, every result is too good."
            title = f"{quoted(name)} may give the answer away"
            yield Finding("leak", name, title, detail, _ignore(name))


def _few_rare(lab: Lab, recipe: Recipe) -> Iterator[Finding]:
    dataset = lab.dataset(recipe)
    if tiny := [
        n for n, ok in zip(dataset.classes, sizeable(dataset.counts), strict=True) if not ok
    ]:
        yield Finding(
            "tiny_class",
            dataset.target,
            f"{count(len(tiny), 'class', 'classes')} too small to resample",
            f"Samplers leave classes of under {SMALL_CLASS} rows as they are: "
            f"{listed(map(quoted, tiny))}.",
        )
    try:
        rare = int(dataset.is_positive[lab.split(recipe).test].sum())
    except RarelabError as error:
        yield Finding("no_split", None, "The rows cannot be split", str(error))
        return
    if rare < _TRUSTED_TEST:
        found = round(0.75 * rare)
        low, high = ConfusionMatrix(0, 0, rare - found, found).recall_interval
        yield Finding(
            "few_rare",
            dataset.target,
            "Too few rare rows to trust one test",
            f"The test rows hold {rare} of {quoted(dataset.positive)}. Finding {found} of them "
            f"would put the true recall anywhere from {percent(low)} to {percent(high)}. "
            "Compare methods over repeated folds instead.",
        )


def _repeated_keys(dataset: Dataset, recipe: Recipe) -> Iterator[Finding]:
    if recipe.split.group is not None:
        return
    for name, role in dataset.roles.items():
        if role is not Role.IDENTIFIER or not named_like_a_key(name):
            continue
        column = dataset.frame[name].dropna()
        if (shared := int(column.duplicated(keep=False).sum())) > 0.05 * len(column):
            yield Finding(
                "repeated_identifier",
                name,
                f"{quoted(name)} repeats",
                f"{count(shared, 'row')} share it with another row. With the same one on both "
                "sides of the split, a model can be rewarded for recognising it.",
                _setting("Split by it", "group", name),
            )


def _setting(label: str, name: str, value: Value) -> Fix:
    options = (option_of(name),) if value is True else (option_of(name), str(value))
    return Fix(label, lambda recipe: with_settings(recipe, {name: value}), options)


def _duplicates(dataset: Dataset) -> Iterator[Finding]:
    first, classes = dataset.first_copy, len(dataset.classes)
    if dataset.X.columns.empty or (first == np.arange(len(first))).all():
        return
    kinds = pd.unique(first * classes + dataset.codes)
    # Two numbers in one rare range are of one class, but are not the same target.
    targets, values = pd.factorize(dataset.frame[dataset.target])
    if repeats := len(first) - len(pd.unique(first * len(values) + targets)):
        yield Finding(
            "duplicates",
            None,
            count(repeats, "duplicate row"),
            "Each repeats an earlier row in every input and in the target. Drop them if they "
            "were entered twice, and keep them if they are separate cases.",
            _setting("Drop them", "drop_duplicates", True),
        )
    mixed = np.bincount(kinds // classes, minlength=len(first)) > 1
    if mixed.any():
        rows = mixed[first]
        yield Finding(
            "conflicting_labels",
            dataset.target,
            "Identical rows with different labels",
            f"{count(int(rows.sum()), 'row')} in {count(int(mixed.sum()), 'set')} agree in every "
            f"input but not in the target, and {int(dataset.is_positive[rows].sum()):,} of them "
            f"are {quoted(dataset.positive)}. No model can tell them apart.",
        )


def _weak_inputs(dataset: Dataset) -> Iterator[Finding]:
    for name in dataset.X.columns:
        column = dataset.X[name]
        filled = int(column.count())
        if name in dataset.infinite_columns:
            yield Finding(
                "infinite",
                name,
                f"{quoted(name)} holds infinite values",
                "No distance or model can be computed from them.",
                _setting("Treat as missing", "infinite_as_missing", True),
            )
        elif filled < _MOSTLY * len(column):
            yield Finding(
                "mostly_missing",
                name,
                f"{quoted(name)} is mostly missing",
                f"It is blank in {count(len(column) - filled, 'row')} "
                f"({percent(1 - filled / len(column))}).",
                _ignore(name),
            )
        elif (others := _unusual_rows(column, dataset.is_positive)) is not None:
            yield Finding(
                "barely_varies",
                name,
                f"{quoted(name)} barely varies",
                f"It has one value in all but {count(others, 'row')}, too few for any model to "
                "learn its effect.",
                _ignore(name),
            )


def _unusual_rows(column: pd.Series, is_positive: Bools) -> int | None:
    """How many rows lack the column's usual value, if they are too few to show an effect."""
    if column.iloc[:: max(1, len(column) // 200)].nunique() > 50:
        return None
    unusual = (column.notna() & (column != column.mode().iloc[0])).to_numpy(bool, na_value=False)
    others = int(unusual.sum())
    # An effect shows as rare rows that are there, or as rare rows that should be and are not.
    evidence = max(is_positive[unusual].sum(), others * is_positive.mean())
    is_tick_box = not others and column.hasnans
    few = others <= 0.01 * len(column) and evidence < _LEARNABLE
    return others if few and not is_tick_box else None
