"""The random forest, grown by scikit-learn or by Intel's extension of it."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np

from rarelab.arrays import Bools, Floats
from rarelab.errors import RarelabError
from rarelab.models.base import Model
from rarelab.models.classifiers import COLUMNS_PER_SPLIT, NODE_SIZE, TREES, tree_shape
from rarelab.models.encoding import GapFiller
from rarelab.params import Param, declare
from rarelab.samplers import Rows

_MOST_COPIES = 4
"""On average, of a weighted row."""


@cache
def best_engine() -> str:
    return "intel" if find_spec("sklearnex") else "scikit-learn"


ENGINE = Param(
    "Engine",
    "What grows the trees. Left empty: intel if the fast extra is installed, else scikit-learn.",
    str,
    choices=("scikit-learn", "intel"),
    automatic=best_engine,
)


@dataclass(eq=False, repr=False, kw_only=True)
class Forest(Model):
    name = "forest"
    title = "Random forest"
    summary = "Many trees on random draws of the rows, voting."

    trees: int = declare(200, TREES)
    columns_per_split: int | None = declare(None, COLUMNS_PER_SPLIT)
    node_size: int = declare(20, NODE_SIZE)
    engine: str | None = declare(None, ENGINE)

    @property
    def _is_intel(self) -> bool:
        return (self.engine or best_engine()) == "intel"

    def _estimator(self, categorical: Bools) -> Any:
        if not self._is_intel:
            from sklearn.ensemble import RandomForestClassifier
        elif best_engine() == "intel":
            from sklearnex.ensemble import RandomForestClassifier
        else:
            raise RarelabError(
                'The intel engine needs the fast extra: pip install ".[fast]", on an x86 machine. '
                "Or set the engine to scikit-learn, whose figures differ as under another seed."
            )
        shape = tree_shape(self.node_size, self.columns_per_split, len(categorical))
        return RandomForestClassifier(self.trees, random_state=self.random_state, **shape)

    # Given gaps or weights, the extension quietly hands the work back to scikit-learn. A method
    # and its baseline would then differ in their engines too.

    def _preparation(self, categorical: Bools, weighted: bool) -> Any | None:
        return GapFiller() if self._is_intel else None

    def _learn(self, rows: Rows, matrix: Floats) -> None:
        if not self._is_intel or rows.weights is None:
            super()._learn(rows, matrix)
            return
        # A draw by weight is a plain draw from rows that are repeated by weight.
        weights = rows.weights
        unit = max(weights[weights > 0].min(), weights.mean() / _MOST_COPIES)
        copies = np.diff(np.round(np.cumsum(weights / unit)), prepend=0).astype(np.intp)
        copies[np.unique(rows.classes, return_index=True)[1]] += (
            np.bincount(rows.classes, copies) == 0
        )
        drawn = np.repeat(np.arange(len(weights)), copies)
        self.estimator_.set_params(max_samples=min(len(weights), len(drawn)))
        self.classes_ = self.estimator_.fit(matrix[drawn], np.ravel(rows.y)[drawn]).classes_
