"""The rules by which a threshold is chosen, and their parameters."""

import dataclasses
from typing import NamedTuple

from rarelab.errors import RarelabError
from rarelab.metrics.sweep import ABOVE_EVERY_SCORE
from rarelab.params import Param, check_params, declare


class RuleInfo(NamedTuple):
    """How a rule is shown, and the fields of `ThresholdRule` that it reads besides prevalence."""

    title: str
    summary: str
    fields: tuple[str, ...] = ()


RULES: dict[str, RuleInfo] = {
    "fixed": RuleInfo("Fixed threshold", "Flag every score at or above a value.", ("threshold",)),
    "corner": RuleInfo(
        "Closest to the ROC corner", "The point nearest to finding all with no false alarm."
    ),
    "youden": RuleInfo("Youden’s J", "The widest gap between recall and the false-alarm rate."),
    "f1": RuleInfo("Best F1", "The best balance of recall and precision."),
    "fbeta": RuleInfo(
        "Best F-beta", "As F1, with recall counting beta times as much as precision.", ("beta",)
    ),
    "cost": RuleInfo(
        "Least cost",
        "The lowest total cost of misses and false alarms.",
        ("miss_cost", "false_alarm_cost"),
    ),
    "recall": RuleInfo(
        "Required recall", "Flag the fewest cases that find enough positives.", ("min_recall",)
    ),
    "precision": RuleInfo(
        "Required precision",
        "Find the most positives while enough of the flagged cases are right.",
        ("min_precision",),
    ),
    "top-n": RuleInfo("Review the top N", "Flag as many cases as can be reviewed.", ("top_n",)),
    "top-share": RuleInfo(
        "Review a top share", "Flag as large a share as can be reviewed.", ("top_share",)
    ),
}

_MOST_COST = 1e12
_RULE = Param("Rule", "How the threshold is chosen.", str, choices=tuple(RULES))
_BETA = Param(
    "Beta",
    "How many times as much recall counts as precision.",
    float,
    0.01,
    100,
    (0.25, 10, 0.25),
)
_MISS = Param("Cost of a miss", "The cost of a positive case left unflagged.", float, 0, _MOST_COST)
_FALSE_ALARM = Param(
    "Cost of a false alarm", "The cost of flagging a negative case.", float, 0, _MOST_COST
)
_TOP_N = Param("Cases to review", "How many cases of a batch can be reviewed.", int, 1)
_PREVALENCE = Param(
    "Real prevalence",
    "The share of positives in the population, if it differs from the table’s.",
    float,
    1e-9,
    0.999999,
)


def _share(label: str, meaning: str, step: float) -> Param:
    return Param(label, meaning, float, 0, 1, (0, 1, step))


_THRESHOLD = Param(
    "Threshold",
    "A row is flagged when its score is at or above this.",
    float,
    0,
    ABOVE_EVERY_SCORE,
)
_RECALL = _share("Required recall", "The share of positive cases that must be found.", 0.01)
_PRECISION = _share("Required precision", "The share of flagged cases that must be right.", 0.01)
_TOP_SHARE = _share("Share to review", "The share of all cases that can be reviewed.", 0.005)


@dataclasses.dataclass(frozen=True)
class ThresholdRule:
    """A way to choose a threshold. `RULES` says which fields each rule reads."""

    rule: str = declare("fixed", _RULE)
    threshold: float = declare(0.5, _THRESHOLD)
    beta: float = declare(2.0, _BETA)
    miss_cost: float = declare(10.0, _MISS)
    false_alarm_cost: float = declare(1.0, _FALSE_ALARM)
    min_recall: float = declare(0.8, _RECALL)
    min_precision: float = declare(0.5, _PRECISION)
    top_n: int = declare(100, _TOP_N)
    top_share: float = declare(0.05, _TOP_SHARE)
    prevalence: float | None = declare(None, _PREVALENCE)

    def __post_init__(self) -> None:
        check_params(self)
        if self.rule == "cost" and not (self.miss_cost or self.false_alarm_cost):
            raise RarelabError("Least cost needs a cost above 0 for a miss or for a false alarm.")
