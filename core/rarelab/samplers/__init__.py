"""Samplers: one contract, one registry, and a file for each family."""

from rarelab.samplers.base import Sampler
from rarelab.samplers.chain import SMOTEENN, Chain, SMOTETomek
from rarelab.samplers.condensed import CondensedNN, OneSidedSelection
from rarelab.samplers.edited import ENN, AllKNN, NeighbourhoodCleaning, RepeatedENN
from rarelab.samplers.focused import ADASYN, SVMSMOTE, BorderlineSMOTE, KMeansSMOTE
from rarelab.samplers.method import Family, Method
from rarelab.samplers.nearmiss import NearMiss
from rarelab.samplers.prototypes import ClusterCentroids, InstanceHardness
from rarelab.samplers.random import ROSE, RandomOverSampler, RandomUnderSampler
from rarelab.samplers.result import Origin, Removal, Resampled
from rarelab.samplers.rows import Rows
from rarelab.samplers.smote import SMOTE
from rarelab.samplers.tomek import TomekLinks
from rarelab.samplers.unchanged import ClassWeight, NoResampling

# isort: split
# The registry collects the methods that the modules above declare, so it comes last.
from rarelab.samplers.registry import METHODS, method_named

__all__ = [
    "ADASYN",
    "ENN",
    "METHODS",
    "ROSE",
    "SMOTE",
    "SMOTEENN",
    "SVMSMOTE",
    "AllKNN",
    "BorderlineSMOTE",
    "Chain",
    "ClassWeight",
    "ClusterCentroids",
    "CondensedNN",
    "Family",
    "InstanceHardness",
    "KMeansSMOTE",
    "Method",
    "NearMiss",
    "NeighbourhoodCleaning",
    "NoResampling",
    "OneSidedSelection",
    "Origin",
    "RandomOverSampler",
    "RandomUnderSampler",
    "Removal",
    "RepeatedENN",
    "Resampled",
    "Rows",
    "SMOTETomek",
    "Sampler",
    "TomekLinks",
    "method_named",
]
