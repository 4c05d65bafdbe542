"""A numeric target with a rare range, still predicted as a number."""

from rarelab.study.regression.errors import Errors, Predicted
from rarelab.study.regression.plan import RANGE_METHODS, RegressionPlan
from rarelab.study.regression.resampling import RangeSample, density_weights, resample_by_range
from rarelab.study.regression.trial import RegressionTrial, regression_trial

__all__ = [
    "RANGE_METHODS",
    "Errors",
    "Predicted",
    "RangeSample",
    "RegressionPlan",
    "RegressionTrial",
    "density_weights",
    "regression_trial",
    "resample_by_range",
]
