"""Parameters declared once, on a dataclass field.

Validation, widgets, command-line options, recipes and the reference tables all read these
declarations, so none of them lists a parameter by hand.
"""

import dataclasses
import math
from collections.abc import Callable, Mapping
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar

import numpy as np

from rarelab.errors import RarelabError
from rarelab.wording import listed

Value: TypeAlias = bool | int | float | str | None
T = TypeVar("T")


@dataclasses.dataclass(frozen=True)
class Param:
    """What a parameter means and which values it takes."""

    label: str
    help: str
    kind: type
    """``bool``, ``int``, ``float`` or ``str``."""
    low: float | None = None
    high: float | None = None
    """Inclusive bounds of the valid values."""
    slider: tuple[float, float, float] | None = None
    """The start, end and step worth offering on screen, which may be narrower than the bounds."""
    choices: tuple[Value, ...] = ()
    advanced: bool = False
    """Whether the dashboard folds it away."""
    also: tuple[type, ...] = ()
    """Other types that a Python caller may pass, which the owner checks."""
    automatic: Callable[[], Value] | None = None
    """What ``None`` stands for, if that depends on the installation. It is saved in its place."""
    name: str = ""
    default: Value = None
    """Filled in from the field. A parameter may be ``None`` only if that is its default."""

    def check(self, value: object) -> None:
        """Refuse a value that this parameter cannot take."""
        is_unset = value is None and self.default is None
        if not (is_unset or isinstance(value, self.also) or self._accepts(value)):
            raise RarelabError(f"{self.name} must be {self.allowed}, not {value!r}.")

    @property
    def saved_default(self) -> Value:
        return self.automatic() if self.automatic else self.default

    @property
    def allowed(self) -> str:
        """The valid values, in words."""
        if self.choices:
            return "one of " + ", ".join(map(str, self.choices))
        if self.kind in (bool, str):
            return "true or false" if self.kind is bool else "text"
        noun = "a whole number" if self.kind is int else "a number"
        if self.low is None:
            return noun
        if self.high is None:
            return f"{noun} of {self.low:,.12g} or more"
        return f"{noun} from {self.low:,.12g} to {self.high:,.12g}"

    def _accepts(self, value: Any) -> bool:
        if isinstance(value, bool | np.bool_) or self.kind is bool:
            return isinstance(value, bool | np.bool_) and self.kind is bool
        if self.kind is str:
            return isinstance(value, str) and (not self.choices or value in self.choices)
        if not isinstance(value, Integral if self.kind is int else Real):
            return False
        number = float(value)
        return (
            math.isfinite(number)
            and (not self.choices or number in self.choices)
            and (self.low is None or number >= self.low)
            and (self.high is None or number <= self.high)
        )


def declare(default: T, param: Param) -> T:
    """A dataclass field that carries its declaration: ``k: int = declare(5, NEIGHBOURS)``."""
    return dataclasses.field(default=default, metadata={"param": param})


def params_of(owner: Any) -> dict[str, Param]:
    """The declared parameters of a dataclass or its instance, by name."""
    return {
        field.name: dataclasses.replace(
            field.metadata["param"], name=field.name, default=field.default
        )
        for field in dataclasses.fields(owner)
        if "param" in field.metadata
    }


def check_params(owner: Any) -> None:
    """Refuse an instance whose declared parameters are out of range."""
    for name, param in params_of(owner).items():
        param.check(getattr(owner, name))


def check_values(title: str, params: Mapping[str, Param], values: Mapping[str, object]) -> None:
    """Refuse values that are out of range, or that ``title`` has no parameter for."""
    for name, value in values.items():
        if name not in params:
            takes = listed(params, most=len(params)) if params else "none"
            raise RarelabError(f"{title} has no parameter {name}. It takes {takes}.")
        params[name].check(value)
