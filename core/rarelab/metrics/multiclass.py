"""Three or more classes: each is judged against the rest, and each counts equally in the mean."""

import math
from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from rarelab.arrays import Ints
from rarelab.errors import RarelabError
from rarelab.metrics.confusion import ConfusionMatrix
from rarelab.metrics.shares import ratio
from rarelab.metrics.sweep import Sweep


class ClassMatrix:
    """``counts[true, predicted]`` for class codes from 0 to ``classes - 1``."""

    def __init__(self, true: ArrayLike, predicted: ArrayLike, classes: int) -> None:
        rows, columns = _codes(true, classes), _codes(predicted, classes)
        if len(rows) != len(columns):
            raise RarelabError(
                f"There are {len(rows):,} true classes but {len(columns):,} predicted ones."
            )
        cells = np.bincount(rows * classes + columns, minlength=classes**2)
        self.counts: Ints = cells.reshape(classes, classes)

    @property
    def accuracy(self) -> float:
        return ratio(np.trace(self.counts), int(self.counts.sum()))

    @property
    def per_class(self) -> list[ConfusionMatrix]:
        """Each class against the rest, by code."""
        tp = np.diag(self.counts)
        fp, fn = self.counts.sum(axis=0) - tp, self.counts.sum(axis=1) - tp
        tn = self.counts.sum() - tp - fp - fn
        return [ConfusionMatrix(*cells) for cells in zip(tn, fp, fn, tp, strict=True)]

    @property
    def macro_recall(self) -> float:
        """Also known as balanced accuracy."""
        return _mean(matrix.recall for matrix in self._present)

    @property
    def macro_precision(self) -> float:
        """Undefined if a class is never predicted: leaving it out would reward ignoring it."""
        return _mean(matrix.precision for matrix in self._present)

    @property
    def macro_f1(self) -> float:
        return _mean(matrix.f1 for matrix in self._present)

    @property
    def _present(self) -> list[ConfusionMatrix]:
        return [matrix for matrix in self.per_class if matrix.positives]


class ClassSweeps:
    """``sweeps[code]`` is that class against the rest, for each class that has rows.

    ``scores`` has one row per case and one column per class code.
    """

    def __init__(self, true: ArrayLike, scores: ArrayLike) -> None:
        table = np.asarray(scores)
        if table.ndim != 2:
            raise RarelabError("Scores for several classes need one column per class.")
        codes = _codes(true, table.shape[1])
        self.sweeps: dict[int, Sweep] = {
            code: Sweep(codes == code, table[:, code]) for code in np.unique(codes).tolist()
        }

    @property
    def macro_roc_auc(self) -> float:
        return _mean(sweep.roc_auc for sweep in self.sweeps.values())

    @property
    def macro_average_precision(self) -> float:
        return _mean(sweep.average_precision for sweep in self.sweeps.values())


def _codes(values: ArrayLike, classes: int) -> Ints:
    codes = np.asarray(values)
    if codes.ndim != 1 or not np.isin(codes, np.arange(classes)).all():
        raise RarelabError(f"Each row needs one class code from 0 to {classes - 1}.")
    # Codes often arrive as int8, which a cell's index would overflow.
    return codes.astype(np.intp)


def _mean(figures: Iterable[float]) -> float:
    values = list(figures)
    return ratio(math.fsum(values), len(values))
