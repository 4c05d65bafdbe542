"""The public names, each also available as ``rarelab.NAME``."""

from rarelab import models, samplers
from rarelab.data.dataset import Columns
from rarelab.data.examples import EXAMPLES
from rarelab.data.reading import AmbiguousFile, ReadOptions, load_table, read_table
from rarelab.data.roles import Role
from rarelab.errors import RarelabError
from rarelab.export.scoring import Predictor
from rarelab.metrics import ConfusionMatrix, Sweep, ThresholdRule
from rarelab.models import *  # noqa: F403
from rarelab.samplers import *  # noqa: F403
from rarelab.study.comparison import ComparisonPlan, Grid, compare
from rarelab.study.findings import findings
from rarelab.study.lab import Lab
from rarelab.study.recipe import Choice, Recipe
from rarelab.study.recipe_file import dump_recipe, load_recipe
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
    "Role",
    "SplitPlan",
    "Sweep",
    "ThresholdRule",
    "compare",
    "dump_recipe",
    "findings",
    "load_recipe",
    "load_table",
    "read_table",
]
__all__ += samplers.__all__
__all__ += models.__all__
