"""Everything that decides a result, other than the table: the cache key and the saved file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from sklearn.base import clone

from rarelab.data.dataset import Columns
from rarelab.data.reading import ReadOptions
from rarelab.metrics import ThresholdRule
from rarelab.models import Model, Wrapped, build_model, model_named
from rarelab.params import Param, Value, check_params, check_values, declare, params_of
from rarelab.samplers import Sampler, method_named
from rarelab.samplers.targets import parse_targets, targets_text
from rarelab.study.splits import SplitPlan

BASELINE = "none"


@dataclass(frozen=True, init=False)
class Choice:
    """A method or a model by name, with the parameters that were set: ``Choice("smote", k=3)``."""

    name: str
    items: tuple[tuple[str, Value], ...]

    def __init__(self, name: str, /, **values: Value | Mapping[Any, int]) -> None:
        plain = {n: targets_text(v) if isinstance(v, Mapping) else v for n, v in values.items()}
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "items", tuple(sorted(plain.items())))

    @property
    def values(self) -> dict[str, Value]:
        return dict(self.items)

    @property
    def named_classes(self) -> list[str]:
        """Those that it has targets for."""
        texts = (text for name, text in self.items if name.endswith("targets") and text)
        return [label for text in texts for label in parse_targets(str(text))]

    def without_targets(self) -> "Choice":
        """For another table or target column, whose classes they would not name."""
        return Choice(self.name, **{n: v for n, v in self.items if not n.endswith("targets")})

    def __repr__(self) -> str:
        return f"Choice({', '.join([repr(self.name), *(f'{n}={v!r}' for n, v in self.items)])})"


@dataclass(frozen=True)
class Recipe:
    columns: Columns = field(default_factory=Columns)
    method: Choice = field(default_factory=lambda: Choice(BASELINE))
    model: Choice | Model = field(default_factory=lambda: Choice("boosting"))
    """A ``Choice``, or any scikit-learn classifier."""
    split: SplitPlan = field(default_factory=SplitPlan)
    decision: ThresholdRule = field(default_factory=ThresholdRule)
    read: ReadOptions = field(default_factory=ReadOptions)
    seed: int = declare(
        0, Param("Seed", "Fixes the split and every random draw.", int, 0, 2**31 - 1)
    )

    def __post_init__(self) -> None:
        check_params(self)
        method = _as_choice(self.method)
        known = method_named(method.name)
        object.__setattr__(self, "method", _checked(method, known.title, known.params))
        model = _as_choice(self.model)
        if isinstance(model, Choice):
            kind = model_named(model.name)
            model = _checked(model, kind.title, params_of(kind))
        elif not isinstance(model, Model):
            model = Wrapped(classifier=clone(model))
        object.__setattr__(self, "model", model)

    @property
    def is_baseline(self) -> bool:
        return self.method.name == BASELINE

    @property
    def baseline(self) -> Self:
        """The same in every way, without the method."""
        return replace(self, method=Choice(BASELINE))

    @property
    def method_title(self) -> str:
        return method_named(self.method.name).title

    @property
    def model_title(self) -> str:
        return (
            model_named(self.model.name) if isinstance(self.model, Choice) else self.model
        ).title

    def make_sampler(self) -> Sampler:
        return method_named(self.method.name).build(self.method.values, self.seed)

    def make_model(self) -> Model:
        if isinstance(self.model, Choice):
            return build_model(self.model.name, self.model.values, self.seed)
        model: Model = clone(self.model)
        model.random_state = self.seed if model.random_state is None else model.random_state
        return model


def _as_choice(given: Any) -> Any:
    return Choice(given) if isinstance(given, str) else given


def _checked(choice: Choice, title: str, params: dict[str, Param]) -> Choice:
    """The choice without the values that are defaults, so that equal settings are one key."""
    check_values(title, params, choice.values)
    return Choice(choice.name, **{n: v for n, v in choice.items if v != params[n].default})
