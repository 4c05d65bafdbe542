"""Resampling, fitting and scoring on given rows: the steps that every study is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import joblib
import numpy as np
import pandas as pd

from rarelab.arrays import Bools, Floats, Ints
from rarelab.data.dataset import Dataset
from rarelab.errors import RarelabError
from rarelab.metrics import ClassMatrix, ClassSweeps, Sweep
from rarelab.models import Model
from rarelab.samplers import Resampled, Rows
from rarelab.study.threads import fair_share
from rarelab.wording import listed, quoted


@dataclass(frozen=True, eq=False)
class Scored:
    """A model's scores on real rows of a dataset."""

    dataset: Dataset
    rows: Ints
    """Positions in the dataset."""
    class_scores: Floats
    """One column for each of the dataset's classes."""
    notes: tuple[str, ...] = ()
    """What a method inside the model had to say."""

    @property
    def scores(self) -> Floats:
        return self.class_scores[:, self.dataset.positive_code]

    @property
    def is_positive(self) -> Bools:
        return self.dataset.is_positive[self.rows]

    @cached_property
    def sweep(self) -> Sweep:
        """The positive class against the rest."""
        return Sweep(self.is_positive, self.scores)

    @cached_property
    def class_sweeps(self) -> ClassSweeps:
        return ClassSweeps(self.dataset.codes[self.rows], self.class_scores)

    @cached_property
    def class_matrix(self) -> ClassMatrix:
        """Each row called the class with its highest score."""
        called = self.class_scores.argmax(axis=1)
        return ClassMatrix(self.dataset.codes[self.rows], called, len(self.dataset.classes))


def training_rows(dataset: Dataset, rows: Ints, whole: float | None = None) -> Rows:
    """These rows alone, ready for any sampler. Nothing fitted on them can see the others.

    For a fold, ``whole`` is the number of training rows that class targets are meant for.
    """
    if dataset.X.columns.empty:
        raise RarelabError(
            "No column is left to learn from: apart from the target, all are identifiers, "
            "constant or ignored."
        )
    if dataset.infinite_columns:
        raise RarelabError(
            f"There are infinite values in {listed(map(quoted, dataset.infinite_columns))}, "
            "from which no distance or model can be computed. Treat them as missing, or ignore "
            "the column."
        )
    roles = {name: role for name, role in dataset.edited_roles.items() if name in dataset.X}
    taken = Rows(dataset.X.take(rows), dataset.y.take(rows), roles=roles)
    taken.share = len(rows) / whole if whole else 1
    return taken


def train(model: Model, sample: Resampled) -> Model:
    """Fit on resampled rows. The model learns classes by their codes in the dataset."""
    labels = sample.y.cat
    with fair_share(sample.X.size):
        return model.fit(sample.X, labels.codes.to_numpy(), sample.weights, labels.categories)


def class_scores(model: Model, X: pd.DataFrame, classes: int) -> Floats:
    """A column for every class, with zeros for one that the training rows lacked."""
    scores = np.zeros((len(X), classes))
    # Trees summed in whichever order threads finish would break ties differently on each run.
    with fair_share(X.size), joblib.parallel_config("sequential", n_jobs=1):
        scores[:, model.classes_] = model.predict_proba(X)
    return scores


def score(model: Model, dataset: Dataset, rows: Ints) -> Scored:
    scores = class_scores(model, dataset.X.take(rows), len(dataset.classes))
    notes = tuple(f"Inside the model: {note}" for note in getattr(model, "notes_", ()))
    return Scored(dataset, rows, scores, notes)


def pooled(parts: Sequence[Scored]) -> Scored:
    """The scores of several folds as one."""
    rows = np.concatenate([part.rows for part in parts])
    return Scored(parts[0].dataset, rows, np.vstack([part.class_scores for part in parts]))
