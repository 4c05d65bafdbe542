"""What bagging and boosting share: a sampler that draws fresh rows for each member."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier

from rarelab.arrays import Bools, Floats
from rarelab.errors import RarelabError
from rarelab.models.base import Model
from rarelab.models.classifiers import decision_tree
from rarelab.models.encoding import Standardiser
from rarelab.models.estimators import no_weights, seeds_of
from rarelab.models.members import Sample
from rarelab.params import Param, check_values, declare, params_of
from rarelab.samplers import METHODS, NoResampling, Origin, Rows, Sampler, method_named

SAMPLER = Param(
    "Method inside",
    "Resamples the training rows afresh for each member of the ensemble.",
    str,
    choices=tuple(METHODS),
)

Draw = Callable[[Floats | None], Sample]
"""Given a weight for each training row, one member's rows with the weights that they inherit."""


@dataclass(eq=False, repr=False, kw_only=True)
class Ensemble(Model):
    """Members that each learn from their own resampling of the training rows.

    After fitting, ``members_`` holds them and ``notes_`` whatever the sampler had to say.
    """

    @abstractmethod
    def _sampler(self) -> Sampler | str:
        """The sampler, or a method's name."""

    @abstractmethod
    def _combine(self, training: Sample, draw: Draw, rng: np.random.Generator) -> None:
        """Fit the members."""

    def _estimator(self, categorical: Bools) -> Any:
        """The member."""
        return decision_tree()

    def _learn(self, rows: Rows, matrix: Floats) -> None:
        self.classes_, codes = np.unique(np.ravel(rows.y), return_inverse=True)
        self.notes_: tuple[str, ...] = ()
        training = Sample(matrix, codes, rows.weights)
        rng = np.random.default_rng(self.random_state)
        self._combine(training, self._draw(rows, training, rng), rng)

    def _draw(self, rows: Rows, training: Sample, rng: np.random.Generator) -> Draw:
        """The sampler sees the table in its own types, and ``rows`` keeps its searches."""
        sampler = self._sampler()
        sampler = method_named(sampler).build({}, 0) if isinstance(sampler, str) else clone(sampler)
        if type(sampler) is NoResampling:
            return lambda weights: training._replace(weights=weights)
        # A seed of the sampler's own would give every member the same rows.
        sampler.set_params(**dict.fromkeys(seeds_of(sampler), rng))

        by_row = np.ascontiguousarray(training.matrix)

        def draw(weights: Floats | None) -> Sample:
            rows.weights = weights
            result = sampler.resample(rows)
            if result.weights is not None and not self._takes_weights():
                raise no_weights(self._learner_name())
            self.notes_ = self.notes_ or result.notes
            matrix = by_row.take(result.source, axis=0)
            made = np.flatnonzero(result.origin == Origin.SYNTHETIC)
            if len(made):
                matrix[made] = self._matrix(pd.DataFrame(result.X).take(made))
            return Sample(matrix, training.codes[result.source], result.weights, result.source)

        return draw


@dataclass(eq=False, repr=False, kw_only=True)
class Open(Ensemble):
    """An ensemble whose sampler and members are the user's to choose."""

    sampler: Sampler | str = declare("random-under", SAMPLER)  # noqa: RUF009 (it is a field)
    classifier: Any = None
    """Any scikit-learn classifier, given scaled and complete columns. By default, a tree."""

    def check(self) -> None:
        params = params_of(self)
        values = {name: getattr(self, name) for name in params if name != "sampler"}
        check_values(self.title, params, values)
        if not isinstance(self.sampler, Sampler | str):
            raise RarelabError(
                f"sampler must be a Rarelab sampler or a method's name, not {self.sampler!r}."
            )
        given = self.classifier
        if given is not None and (
            isinstance(given, type) or not (hasattr(given, "get_params") and is_classifier(given))
        ):
            raise RarelabError(f"classifier must be a scikit-learn classifier, not {given!r}.")

    def _sampler(self) -> Sampler | str:
        return self.sampler

    def _estimator(self, categorical: Bools) -> Any:
        return (
            super()._estimator(categorical) if self.classifier is None else clone(self.classifier)
        )

    def _preparation(self, categorical: Bools, weighted: bool) -> Any | None:
        return None if self.classifier is None else Standardiser(categorical)
