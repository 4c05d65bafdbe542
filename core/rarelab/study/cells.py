"""The test rows behind the confusion matrix: cell by cell, and band by band of any column."""

from dataclasses import dataclass

import numpy as np

from rarelab.arrays import Ints
from rarelab.data.columns import find_name
from rarelab.metrics import ConfusionMatrix
from rarelab.study.decision import Decision
from rarelab.study.profile import bands
from rarelab.wording import count, percent, quoted

CELLS = {"tp": "Found", "fn": "Missed", "fp": "False alarms", "tn": "Left alone"}
BANDS = 4
"""Few, since the positive test rows have to go round them all."""


def rows_in(decision: Decision, cell: str) -> Ints:
    """Positions among the test rows of one of `CELLS`, the highest score first."""
    inside = np.flatnonzero(_cell_codes(decision) == list(CELLS).index(cell))
    return inside[np.argsort(-decision.test.scores[inside], kind="stable")]


@dataclass(frozen=True)
class Breakdown:
    """The test rows' matrix in each band of a column, as counted."""

    column: str
    names: tuple[str, ...]
    matrices: tuple[ConfusionMatrix, ...]

    @property
    def reading(self) -> str:
        found, positives = (
            sum(getattr(matrix, name) for matrix in self.matrices) for name in ("tp", "positives")
        )
        if found in (0, positives):
            return f"The model finds {'all' if found else 'none'} of the {positives:,}."
        # The lowest upper end, so that 1 of 30 is named before 0 of 1.
        weakest, name = min(
            (
                pair
                for pair in zip(self.matrices, self.names, strict=True)
                if pair[0].positives and pair[0].recall <= found / positives
            ),
            key=lambda pair: pair[0].recall_interval.high,
        )
        where = f"Where {quoted(self.column)} is {quoted(name)}"
        rest = ConfusionMatrix(0, 0, positives - found - weakest.fn, found - weakest.tp)
        if not rest.positives:
            return (
                f"{where} lie all {count(positives, 'positive row')}, of which {found:,} are found."
            )
        is_clear = weakest.recall_interval.high < rest.recall_interval.low
        return (
            f"{where}, the model finds {weakest.tp:,} of {weakest.positives:,} "
            f"({percent(weakest.recall)}), against {rest.tp:,} of {rest.positives:,} "
            f"({percent(rest.recall)}) elsewhere."
        ) + ("" if is_clear else " The intervals overlap, so any gap may be luck.")


def break_down(decision: Decision, column: str, most: int = BANDS) -> Breakdown:
    """By any column of the table, an input or not. Numbers and dates fall in ``most`` ranges."""
    dataset = decision.test.dataset
    name = find_name(column, dataset.frame.columns)
    values = dataset.X[name] if name in dataset.X else dataset.frame[name]
    codes, names = bands(values.take(decision.test.rows), most)
    size = len(CELLS)
    counts = np.bincount(codes * size + _cell_codes(decision), minlength=size * len(names))
    by_band = counts.reshape(-1, size)
    used = np.flatnonzero(by_band.any(axis=1))
    matrices = (ConfusionMatrix(tn, fp, fn, tp) for tp, fn, fp, tn in by_band[used])
    return Breakdown(name, tuple(names[band] for band in used), tuple(matrices))


def _cell_codes(decision: Decision) -> Ints:
    """Each test row's position in `CELLS`."""
    test = decision.test
    return np.asarray(2 * ~test.is_positive + (test.scores < decision.threshold))
