"""The method and the regressor to try. The recipe gives the rest: range, split and seed."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from rarelab.models.regressors import REGRESSORS, check_regressor
from rarelab.params import Param, Value, check_values, declare, params_of
from rarelab.samplers.base import NEIGHBOURS
from rarelab.samplers.sizing import RATIO
from rarelab.study.recipe import BASELINE

DENSITY_WEIGHT = "density-weight"


class RangeMethod(NamedTuple):
    title: str
    summary: str
    params: tuple[str, ...] = ()
    """The fields of the plan that it uses."""


RANGE_METHODS = {
    BASELINE: RangeMethod("No resampling", "Trains on the rows as they are."),
    "smote": RangeMethod(
        "SMOTE for regression",
        "Makes new rows between neighbouring rare ones, with a number between their parents'.",
        ("ratio", "k"),
    ),
    "random-over": RangeMethod(
        "Random over-sampling", "Repeats the rows in the rare range.", ("ratio",)
    ),
    "random-under": RangeMethod(
        "Random under-sampling", "Keeps a random few of the rows outside the range.", ("ratio",)
    ),
    DENSITY_WEIGHT: RangeMethod(
        "Inverse-density weights",
        "Keeps every row, and weights it by how unusual its number is.",
        ("strength",),
    ),
}


@dataclass(frozen=True)
class RegressionPlan:
    method: str = declare(
        "smote",
        Param("Method", "How the rare range gains weight.", str, choices=tuple(RANGE_METHODS)),
    )
    regressor: Any = declare(  # noqa: RUF009 (it is a field)
        "boosting",
        Param("Regressor", "The model that predicts the number.", str, choices=tuple(REGRESSORS)),
    )
    """A name, or any scikit-learn regressor."""
    ratio: float = declare(
        1.0, replace(RATIO, help="Usual rows per rare row, afterwards. 1 is balance.")
    )
    k: int = declare(5, NEIGHBOURS)
    strength: float = declare(
        0.5,
        Param(
            "Strength",
            "The weight is 1 / density to this power. At 1, a lone extreme value counts as much "
            "as the whole peak.",
            float,
            0,
            1,
            slider=(0, 1, 0.05),
        ),
    )

    def __post_init__(self) -> None:
        check_regressor(self.regressor)
        values = {name: value for name, value in vars(self).items() if name != "regressor"}
        check_values("A regression plan", params_of(self), values)

    @property
    def values(self) -> dict[str, Value]:
        """The settings that the method uses."""
        return {name: getattr(self, name) for name in RANGE_METHODS[self.method].params}

    @property
    def is_baseline(self) -> bool:
        return self.method == BASELINE

    @property
    def baseline(self) -> "RegressionPlan":
        return RegressionPlan(BASELINE, self.regressor)

    @property
    def method_title(self) -> str:
        return RANGE_METHODS[self.method].title

    @property
    def regressor_title(self) -> str:
        given = self.regressor
        return REGRESSORS[given] if isinstance(given, str) else type(given).__name__
