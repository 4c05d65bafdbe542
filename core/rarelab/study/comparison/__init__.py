"""Does resampling help on this table? Methods and models on the same repeated folds."""

from rarelab.study.comparison.measures import MEASURES, Measure
from rarelab.study.comparison.plan import ComparisonPlan, Entry, Grid
from rarelab.study.comparison.result import Comparison, Row
from rarelab.study.comparison.study import Study, compare

__all__ = [
    "MEASURES",
    "Comparison",
    "ComparisonPlan",
    "Entry",
    "Grid",
    "Measure",
    "Row",
    "Study",
    "compare",
]
