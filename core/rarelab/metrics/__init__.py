"""Figures from labels and scores: one threshold sweep, and all that derives from it."""

from rarelab.metrics.calibration import Calibration, fit_calibration
from rarelab.metrics.confusion import STATISTICS, ConfusionMatrix, Statistic
from rarelab.metrics.multiclass import ClassMatrix, ClassSweeps
from rarelab.metrics.paired import Difference, Judgement, Verdict, holm, judge, paired_difference
from rarelab.metrics.probabilities import Reliability, brier, reliability
from rarelab.metrics.rules import RULES, RuleInfo, ThresholdRule
from rarelab.metrics.shares import Interval
from rarelab.metrics.sweep import Curve, Points, Sweep
from rarelab.metrics.thresholds import ChosenThreshold, choose_threshold

__all__ = [
    "RULES",
    "STATISTICS",
    "Calibration",
    "ChosenThreshold",
    "ClassMatrix",
    "ClassSweeps",
    "ConfusionMatrix",
    "Curve",
    "Difference",
    "Interval",
    "Judgement",
    "Points",
    "Reliability",
    "RuleInfo",
    "Statistic",
    "Sweep",
    "ThresholdRule",
    "Verdict",
    "brier",
    "choose_threshold",
    "fit_calibration",
    "holm",
    "judge",
    "paired_difference",
    "reliability",
]
