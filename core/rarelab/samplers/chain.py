"""One sampler after another, with every position traced back to the original input."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rarelab.arrays import Ints
from rarelab.errors import RarelabError
from rarelab.params import declare
from rarelab.samplers.base import NEIGHBOURS, Sampler
from rarelab.samplers.edited import ENN, VOTE
from rarelab.samplers.method import Family, offered
from rarelab.samplers.result import Origin, Removal, Resampled
from rarelab.samplers.rows import Rows
from rarelab.samplers.smote import SMOTE
from rarelab.samplers.tomek import TomekLinks
from rarelab.wording import count

CLEANING_NEIGHBOURS = replace(
    NEIGHBOURS, label="Cleaning neighbours", help="How many nearby rows vote on each row in ENN."
)


@dataclass(eq=False, repr=False)
class Chain(Sampler):
    """Applies ``second`` to the result of ``first``.

    The chain's ``random_state`` serves each of the two that has none of its own.
    """

    first: Sampler
    second: Sampler

    def check(self) -> None:
        for step in (self.first, self.second):
            if not isinstance(step, Sampler):
                raise RarelabError(f"A chain joins two Rarelab samplers, and {step!r} is not one.")
            step.check()

    def _oversamples(self) -> bool:
        return self.first._oversamples() or self.second._oversamples()

    def _resample(self, rows: Rows, rng: np.random.Generator) -> Resampled:
        def run(step: Sampler, given: Rows) -> Resampled:
            return step._resample(given, rng) if step.random_state is None else step.resample(given)

        earlier = run(self.first, rows)
        return _traced(
            earlier, run(self.second, _following(rows, earlier, self.first._oversamples()))
        )


@offered(
    "smote-tomek",
    "SMOTE + Tomek links",
    Family.COMBINED,
    "SMOTE, then removes both rows of each Tomek link. Trims new rows that touch the other class.",
    peer="SMOTETomek(smote=SMOTE(sampling_strategy=1/ratio, k_neighbors=k))",
)
@dataclass(eq=False, repr=False, kw_only=True)
class SMOTETomek(SMOTE):
    """SMOTE, and then Tomek links on every class."""

    def _resample(self, rows: Rows, rng: np.random.Generator) -> Resampled:
        cleaner = TomekLinks(metric=self.metric, scale=self.scale)
        return _cleaned(rows, super()._resample(rows, rng), cleaner)


@offered(
    "smote-enn",
    "SMOTE + ENN",
    Family.COMBINED,
    "SMOTE, then removes every row that its neighbours outvote. Helps with heavy overlap.",
    peer="SMOTEENN(smote=SMOTE(sampling_strategy=1/ratio, k_neighbors=k), "
    'enn=EditedNearestNeighbours(sampling_strategy="all", n_neighbors=enn_k, kind_sel=…))',
)
@dataclass(eq=False, repr=False, kw_only=True)
class SMOTEENN(SMOTE):
    """SMOTE, and then edited nearest neighbours on every class."""

    enn_k: int = declare(3, CLEANING_NEIGHBOURS)
    vote: str = declare("majority", VOTE)

    def _resample(self, rows: Rows, rng: np.random.Generator) -> Resampled:
        cleaner = ENN(k=self.enn_k, vote=self.vote, metric=self.metric, scale=self.scale)
        return _cleaned(rows, super()._resample(rows, rng), cleaner)


def _cleaned(rows: Rows, earlier: Resampled, cleaner: Sampler) -> Resampled:
    return _traced(earlier, cleaner.resample(_following(rows, earlier, oversampled=True)))


def _following(rows: Rows, earlier: Resampled, oversampled: bool) -> Rows:
    return rows.after(earlier.X, earlier.y, earlier.weights, oversampled)


def _traced(earlier: Resampled, later: Resampled) -> Resampled:
    """The later result, told in terms of the earlier one's input."""
    via = later.source
    made_later = later.origin == Origin.SYNTHETIC
    later_partner = np.where(later.partner < 0, -1, earlier.source[later.partner])
    was_original = earlier.origin[later.removed] == Origin.ORIGINAL
    notes = [*earlier.notes, *later.notes]
    if dropped := int(np.count_nonzero(~was_original)):
        notes.append(f"The second step removed {count(dropped, 'row')} that the first had added.")
    return Resampled(
        X=later.X,
        y=later.y,
        weights=later.weights,
        origin=np.maximum(later.origin, earlier.origin[via]),
        source=earlier.source[via],
        partner=np.where(made_later, later_partner, earlier.partner[via]),
        gap=np.where(made_later, later.gap, earlier.gap[via]),
        removed=np.union1d(earlier.removed, earlier.source[later.removed[was_original]]),
        notes=tuple(dict.fromkeys(notes)),
        _explain=partial(_why_removed, earlier, later),
        _neighbours=partial(_neighbours_of, earlier, later),
    )


def _why_removed(earlier: Resampled, later: Resampled, position: int) -> Removal:
    if position in earlier.removed:
        return earlier.why_removed(position)
    # Kept rows come first and in order, so a row moves up by the number removed before it.
    removal = later.why_removed(position - int(np.searchsorted(earlier.removed, position)))
    reason = removal.reason
    if added := int(np.count_nonzero(earlier.origin[removal.neighbours] != Origin.ORIGINAL)):
        reason += f" That counts {count(added, 'new row')}; a new row is shown by its source."
    return Removal(reason, earlier.source[removal.neighbours])


def _neighbours_of(earlier: Resampled, later: Resampled, position: int) -> Ints:
    if later.origin[position] == Origin.SYNTHETIC:
        return earlier.source[later.neighbours_of(position)]
    return earlier.neighbours_of(int(later.source[position]))
