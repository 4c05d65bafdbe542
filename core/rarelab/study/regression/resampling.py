"""The samplers, with ranges of the number as their classes, and a number for each new row."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from rarelab.arrays import Floats, Ints
from rarelab.data.columns import as_floats
from rarelab.data.dataset import Dataset
from rarelab.data.target import RareRange, in_range, range_labels
from rarelab.errors import RarelabError
from rarelab.samplers import NoResampling, Resampled, Rows, method_named
from rarelab.samplers.sizing import OverSampler
from rarelab.samplers.table import Table
from rarelab.samplers.values import Values
from rarelab.study.fitting import training_rows
from rarelab.study.provenance import Change
from rarelab.study.regression.plan import DENSITY_WEIGHT, RegressionPlan
from rarelab.wording import count, quoted

_BINS_PER_BANDWIDTH = 16


@dataclass(frozen=True, eq=False)
class RangeSample:
    """Resampled training rows, and the number that each is to teach."""

    change: Change
    numbers: Floats

    def with_numbers(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table exported from ``change``, with each new row's own number as its target."""
        target = self.change.dataset.target
        is_new = self.change.sample.partner >= 0
        column = table[target].copy()
        column[is_new] = pd.Series(self.numbers[is_new]).astype(column.dtype).array
        restated = table.copy()
        restated[target] = column
        return restated


def numbers_of(dataset: Dataset) -> Floats:
    numbers = as_floats(dataset.frame[dataset.target])
    if infinite := int(np.isinf(numbers).sum()):
        raise RarelabError(
            f"The target {quoted(dataset.target)} has {count(infinite, 'infinite value')}, from "
            "which no error can be measured. Replace them, or leave those cells empty."
        )
    return numbers


def resample_by_range(
    dataset: Dataset, rows: Ints, rare: RareRange, plan: RegressionPlan, seed: int
) -> RangeSample:
    """Resample these rows of a dataset whose classes are the two sides of ``rare``."""
    known, training = numbers_of(dataset)[rows], training_rows(dataset, rows)
    if plan.method == DENSITY_WEIGHT:
        weights = density_weights(known, plan.strength)
        sample = replace(NoResampling().resample(training), weights=weights)
    else:
        sampler = method_named(plan.method).build(plan.values, seed)
        if isinstance(sampler, OverSampler) and None not in rare:
            training = _by_tail(training, dataset, known, rare)
        sample = sampler.resample(training)
        sample = replace(sample, y=dataset.y.take(rows[sample.source]).reset_index(drop=True))
    return RangeSample(Change(dataset, rows, sample), _interpolated(known, sample))


def density_weights(numbers: Floats, strength: float = 1) -> Floats:
    """1 / density ** ``strength``, with a mean of 1.

    The density is a Gaussian kernel estimate at Silverman's bandwidth. It is computed on a grid,
    which keeps the time linear in rows.
    """
    from scipy.ndimage import gaussian_filter1d

    bandwidth = numbers.std() * (0.75 * len(numbers)) ** -0.2
    if not bandwidth:
        return np.ones(len(numbers))
    cell = np.rint((numbers - numbers.min()) / bandwidth * _BINS_PER_BANDWIDTH).astype(np.intp)
    density = gaussian_filter1d(np.bincount(cell) * 1.0, _BINS_PER_BANDWIDTH, mode="constant")
    weights: Floats = density[cell] ** -strength
    return weights / float(weights.mean())


def _by_tail(training: Rows, dataset: Dataset, known: Floats, rare: RareRange) -> Rows:
    """Each tail as a class, since a row between a low and a high one would be neither."""
    low, high = (rare[0], None), (None, rare[1])
    names = [range_labels(rare)[0], range_labels(low)[1], range_labels(high)[1]]
    codes = in_range(known, low) + 2 * in_range(known, high)
    tails = pd.Categorical.from_codes(codes, categories=pd.Index(names))
    roles = {name: role for name, role in dataset.edited_roles.items() if name in dataset.X}
    return Rows(training.X, tails, roles=roles)


def _interpolated(known: Floats, sample: Resampled) -> Floats:
    """As far from its source's number to its partner's as the new row's inputs are."""
    numbers, new = known[sample.source], sample.partner >= 0
    if new.any():
        start = numbers[new]
        made = (start + sample.gap[new] * (known[sample.partner[new]] - start))[:, None]
        Values(Table(known[:, None])).conform(made)
        numbers[new] = made[:, 0]
    return numbers
