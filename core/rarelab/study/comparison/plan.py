"""What a comparison is to cover, and the rows of the leaderboard that follow from it."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rarelab.errors import RarelabError
from rarelab.models import Model
from rarelab.params import Param, Value, check_params, declare
from rarelab.samplers import method_named
from rarelab.study.comparison.measures import MEASURES, Measure
from rarelab.study.recipe import BASELINE, Choice, Recipe
from rarelab.study.settings import with_settings
from rarelab.wording import listed, quoted

USUAL_METHODS = ("class-weight", "smote", "random-over", "random-under", "nearmiss-1", "enn")
USUAL_VALUES: dict[str, tuple[float, ...]] = {
    "k": (5, 10, 15, 20),
    "ratio": (1, 2, 4, 8),
    "perc_over": (100, 200, 400, 800),
}
"""The parameters that can be swept, and the values that are tried unless others are given."""
MOST_ROWS = 200
BEST_COLUMN = Choice("best-column")
_LOGISTIC = Choice("logistic")


@dataclass(frozen=True, init=False)
class Grid:
    """A sweep of one or two parameters: ``Grid("smote", k=(3, 5), ratio=None)``.

    ``None`` stands for the parameter's usual values.
    """

    method: str
    axes: tuple[tuple[str, tuple[float, ...]], ...]

    def __init__(self, method: str, /, **axes: Iterable[float] | None) -> None:
        known = method_named(method)
        if not 1 <= len(axes) <= 2:
            raise RarelabError(f"A sweep varies one parameter or two, not {len(axes)}.")
        if axes.keys() == {"ratio", "perc_over"}:
            raise RarelabError("ratio and perc_over both size the sample, so sweep only one.")
        checked = []
        for name, given in axes.items():
            if name not in sweepable(method):
                raise RarelabError(
                    f"{known.title} has no {quoted(name)} to sweep. "
                    f"It has {listed(sweepable(method)) or 'nothing to sweep'}."
                )
            values = USUAL_VALUES[name] if given is None else tuple(given)
            for value in values:
                known.params[name].check(value)
            if len(set(values)) < 2:
                raise RarelabError(f"A sweep of {name} needs two different values or more.")
            checked.append((name, tuple(sorted(set(map(known.params[name].kind, values))))))
        object.__setattr__(self, "method", known.name)
        object.__setattr__(self, "axes", tuple(checked))

    @property
    def points(self) -> list[dict[str, float]]:
        """Every combination, with the last parameter changing fastest."""
        names, values = zip(*self.axes, strict=True)
        return [dict(zip(names, point, strict=True)) for point in itertools.product(*values)]


def sweepable(method: str) -> list[str]:
    return [name for name in USUAL_VALUES if name in method_named(method).params]


@dataclass(frozen=True)
class ComparisonPlan:
    methods: Sequence[str | Choice] | None = None
    """By default the usual ones and the recipe's or, with a sweep, none. The baseline is added."""
    models: Sequence[str | Choice] = ()
    """By default the recipe's. A sweep and the references use the first."""
    sweep: Grid | None = None
    metric: str = declare(
        "average_precision",
        Param("Metric", "What the methods are judged on.", str, choices=tuple(MEASURES)),
    )
    folds: int = declare(
        5, Param("Folds", "How many parts the rows are divided into.", int, 2, 20, (2, 10, 1))
    )
    repeats: int = declare(
        3, Param("Repeats", "How many times the folds are drawn afresh.", int, 1, 20, (1, 10, 1))
    )
    references: bool = declare(
        True, Param("References", "Also try logistic regression and the best single column.", bool)
    )

    def __post_init__(self) -> None:
        check_params(self)
        for name in ("methods", "models"):
            if (given := getattr(self, name)) is not None:
                one = isinstance(given, str | Choice)
                object.__setattr__(self, name, (given,) if one else tuple(given))

    @property
    def measure(self) -> Measure:
        return MEASURES[self.metric]


@dataclass(frozen=True)
class Entry:
    """A method with a model: one row of the leaderboard."""

    method: Choice
    model: Choice | Model
    method_title: str = field(compare=False)
    model_title: str = field(compare=False)
    is_reference: bool = field(default=False, compare=False)

    @property
    def is_baseline(self) -> bool:
        return self.method.name == BASELINE and not self.is_reference


def usual_methods(recipe: Recipe) -> tuple[str, ...]:
    own = () if recipe.is_baseline else (recipe.method.name,)
    return tuple(dict.fromkeys((*USUAL_METHODS, *own)))


def entries_of(plan: ComparisonPlan, recipe: Recipe) -> list[Entry]:
    """Each model's baseline and methods, then the sweep's points, then the references."""
    methods = plan.methods
    if methods is None:
        methods = () if plan.sweep else usual_methods(recipe)
    sides = _with_models(plan, recipe)
    # A point of the sweep may equal a listed method. Its title should then name its values.
    points = sweep_entries(plan, recipe)
    titled = {entry: entry for entry in points}
    entries = [
        _entry(_with_method(side, method)) for side in sides for method in (BASELINE, *methods)
    ]
    entries = [titled.get(entry, entry) for entry in entries] + points
    if plan.references:
        logistic = replace(recipe.baseline, model=_LOGISTIC)
        entries += [
            replace(_entry(logistic), is_reference=True),
            Entry(Choice(BASELINE), BEST_COLUMN, logistic.method_title, "Best single column", True),
        ]
    entries = list(dict.fromkeys(entries))
    _check_size(len(entries))
    return entries


def sweep_entries(plan: ComparisonPlan, recipe: Recipe) -> list[Entry]:
    """In the order of the grid's points."""
    if plan.sweep is None:
        return []
    points = plan.sweep.points
    _check_size(len(points))
    start = _with_method(_with_models(plan, recipe)[0], plan.sweep.method)
    return [_entry(with_settings(start, point), point) for point in points]


def settings_text(values: Mapping[str, Value]) -> str:
    return ", ".join(
        f"{name} = {value:g}" if isinstance(value, float) else f"{name} = {value}"
        for name, value in values.items()
    )


def titled(title: str, values: Mapping[str, Value]) -> str:
    """``SMOTE (k = 10)``."""
    return f"{title} ({settings_text(values)})" if values else title


def _check_size(rows: int) -> None:
    if rows > MOST_ROWS:
        raise RarelabError(f"A comparison holds at most {MOST_ROWS} rows, and this has {rows:,}.")


def _with_models(plan: ComparisonPlan, recipe: Recipe) -> list[Recipe]:
    """A model that is named, and is the recipe's, keeps its parameters."""
    return [
        recipe
        if model == recipe.model.name
        else replace(recipe, model=Choice(model) if isinstance(model, str) else model)
        for model in plan.models
    ] or [recipe]


def _with_method(recipe: Recipe, method: str | Choice) -> Recipe:
    """A method that is named, and is the recipe's, keeps its parameters."""
    if isinstance(method, Choice):
        return replace(recipe, method=method)
    name = method_named(method).name
    return recipe if name == recipe.method.name else replace(recipe, method=Choice(name))


def _entry(recipe: Recipe, swept: dict[str, float] | None = None) -> Entry:
    recipe.make_sampler()  # Refuses parameters that contradict each other before any work starts.
    values = recipe.method.values
    if values.get("ratio") == 1:
        # Balance is what a method makes unasked, so this is the same row as without it.
        del values["ratio"]
    model_values = recipe.model.values if isinstance(recipe.model, Choice) else {}
    return Entry(
        Choice(recipe.method.name, **values),
        recipe.model,
        titled(recipe.method_title, dict(sorted({**values, **(swept or {})}.items()))),
        titled(recipe.model_title, model_values),
    )
