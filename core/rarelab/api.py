"""The public names, each also available as ``rarelab.NAME``."""

from rarelab import models, samplers
from rarelab.data.dataset import Columns
from rarelab.data.examples import EXAMPLES
from rarelab.data.reading import AmbiguousFile, ReadOptions, load_table, read_table
from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.export.report import html_report
from rarelab.export.scoring import Predictor
from rarelab.export.script import python_script
from rarelab.export.tables import resampled_table
from rarelab.metrics import ConfusionMatrix, Sweep, ThresholdRule, choose_threshold, fit_calibration
from rarelab.models import *  # noqa: F403
from rarelab.samplers import *  # noqa: F403
from rarelab.study.cells import break_down, rows_in
from rarelab.study.comparison import ComparisonPlan, Grid, compare
from rarelab.study.decision_text import stakeholder_sentence
from rarelab.study.findings import findings
from rarelab.study.importance import permutation_importance
from rarelab.study.lab import Lab
from rarelab.study.recipe import Choice, Recipe
from rarelab.study.recipe_file import dump_recipe, load_recipe
from rarelab.study.regression import RegressionPlan, density_weights, regression_trial
from rarelab.study.splits import SplitPlan

__all__ = [
    "EXAMPLES",
    "AmbiguousFile",
    "Choice",
    "Columns",
    "ComparisonPlan",
    "ConfusionMatrix",
    "Grid",
    "Lab",
    "Predictor",
    "RarelabError",
    "ReadOptions",
    "Recipe",
    "RegressionPlan",
    "Role",
    "SplitPlan",
    "Sweep",
    "ThresholdRule",
    "break_down",
    "choose_threshold",
    "compare",
    "density_weights",
    "dump_recipe",
    "findings",
    "fit_calibration",
    "html_report",
    "load_recipe",
    "load_table",
    "permutation_importance",
    "python_script",
    "read_table",
    "regression_trial",
    "resampled_table",
    "rows_in",
    "stakeholder_sentence",
]
__all__ += samplers.__all__
__all__ += models.__all__
