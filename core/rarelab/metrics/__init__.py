"""Figures from labels and scores: one threshold sweep, and all that derives from it."""

from rarelab.metrics.confusion import STATISTICS, ConfusionMatrix, Statistic
from rarelab.metrics.shares import Interval
from rarelab.metrics.sweep import Curve, Points, Sweep

__all__ = ["STATISTICS", "ConfusionMatrix", "Curve", "Interval", "Points", "Statistic", "Sweep"]
