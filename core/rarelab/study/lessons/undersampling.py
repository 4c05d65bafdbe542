"""Lesson 3: NearMiss and ENN, one step at a time."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain, zip_longest

import numpy as np

from rarelab.arrays import Bools, Floats, Ints
from rarelab.neighbors import Neighbours
from rarelab.samplers import ENN, NearMiss, Resampled
from rarelab.study.lessons.flat import Flat, flat_of, spread
from rarelab.study.lessons.material import Material
from rarelab.wording import count, listed, percent

K = 3
EXAMPLES = 10


class Rule(StrEnum):
    NEARMISS_1 = "NearMiss-1"
    NEARMISS_2 = "NearMiss-2"
    NEARMISS_3 = "NearMiss-3"
    ENN = "ENN"


class Step(StrEnum):
    SHORTLIST = "Shortlist"
    MEASURE = "Measure"
    SCORE = "Score all"
    CUT = "Cut"


_VERSIONS = {Rule.NEARMISS_1: 1, Rule.NEARMISS_2: 2, Rule.NEARMISS_3: 3}


def steps_of(rule: Rule) -> list[Step]:
    return [step for step in Step if step is not Step.SHORTLIST or rule is Rule.NEARMISS_3]


@dataclass(frozen=True, eq=False)
class Thinning:
    """The sampler decides which rows go. The distances are looked up again only to be drawn."""

    flat: Flat
    rule: Rule
    sample: Resampled

    @cached_property
    def shortlist(self) -> Ints:
        """A line of NearMiss-3's candidates for each rare row."""
        material = self.flat.material
        return self.flat.space.nearest(material.rare, K, material.common).positions

    @cached_property
    def pool(self) -> Ints:
        """The common rows that are scored."""
        shortlisted = self.rule is Rule.NEARMISS_3
        return np.unique(self.shortlist) if shortlisted else self.flat.material.common

    @cached_property
    def neighbours(self) -> Neighbours:
        """A line for each row of the pool."""
        space = self.flat.space
        search = space.farthest if self.rule is Rule.NEARMISS_2 else space.nearest
        return search(self.pool, K, None if self.rule is Rule.ENN else self.flat.material.rare)

    @cached_property
    def scores(self) -> Floats:
        if self.rule is Rule.ENN:
            votes = self.flat.material.is_rare[self.neighbours.positions]
            return np.asarray(votes.sum(axis=1, dtype=float))
        return np.asarray(self.neighbours.distances.mean(axis=1))

    @property
    def score_title(self) -> str:
        if self.rule is Rule.ENN:
            return f"Rare rows among the {K} nearest"
        which = "farthest" if self.rule is Rule.NEARMISS_2 else "nearest"
        return f"Mean distance to the {K} {which} rare rows"

    @cached_property
    def is_kept(self) -> Bools:
        """For each row of the pool."""
        return ~np.isin(self.pool, self.sample.removed)

    @property
    def cut(self) -> float:
        """The score that parts kept rows from removed ones."""
        if self.rule is Rule.ENN:
            return K / 2
        kept = self.scores[self.is_kept]
        return float(kept.min() if self.rule is Rule.NEARMISS_3 else kept.max())

    def example(self, number: int) -> int:
        """A place in the pool. From 1 on, the examples are removed and kept rows in turn."""
        order = np.argsort(-self.scores if self.rule is Rule.ENN else self.scores, kind="stable")
        removed, kept = order[~self.is_kept[order]], order[self.is_kept[order]]
        # Most rows lie far from any rare one, and ENN's vote on those has nothing to show.
        shown = kept[:EXAMPLES] if self.rule is Rule.ENN else spread(kept, EXAMPLES // 2)
        turns = zip_longest(np.roll(spread(removed, EXAMPLES // 2), -1), shown)
        places = [int(place) for place in chain(*turns) if place is not None]
        return places[(number - 1) % len(places)]

    def reading(self, step: Step, place: int) -> str:
        if step is Step.SHORTLIST:
            material = self.flat.material
            return (
                f"The {len(material.rare):,} rare rows each name their {K} nearest common rows, "
                f"which puts {len(self.pool):,} on the shortlist. The other "
                f"{len(material.common) - len(self.pool):,} are out before any is scored."
            )
        if step is Step.MEASURE:
            return self._measured(place)
        return self._scored() if step is Step.SCORE else self._cut()

    def _measured(self, place: int) -> str:
        row = int(self.pool[place])
        lengths = listed(f"{length:.2f}" for length in self.neighbours.distances[place])
        measured = (
            f"Row {self.flat.material.row_number(row):,} is {lengths} standard deviations from "
            "the ringed rows."
        )
        if not self.is_kept[place]:
            return f"{measured} {self.sample.why_removed(row).reason} So it is removed."
        if self.rule is Rule.ENN:
            return f"{measured} Rare rows hold {self.scores[place]:.0f} of the {K}, and it is kept."
        return f"{measured} The mean is {self.scores[place]:.4g}, and it is kept."

    def _scored(self) -> str:
        if self.rule is Rule.ENN:
            clear, outvoted = int((self.scores == 0).sum()), int((self.scores > self.cut).sum())
            return (
                f"Of {len(self.pool):,} common rows, {clear:,} have no rare neighbour at all. "
                f"Rare rows win the vote on {outvoted:,}."
            )
        span = (
            f"The {len(self.pool):,} scores run from {self.scores.min():.2f} to "
            f"{self.scores.max():.2f}."
        )
        if self.is_kept.all():
            return (
                f"{span} The shortlist is no longer than the {len(self.flat.material.rare):,} rare "
                "rows it is to match, so all of it is kept and the scores decide nothing."
            )
        rule = "highest, from {:.2f} up" if self.rule is Rule.NEARMISS_3 else "lowest, up to {:.2f}"
        tied = self.scores == self.cut
        rest = ", and looks at nothing else."
        if not self.is_kept[tied].all():
            rest = f". Of the {tied.sum():,} that tie at the cut, only some stay."
        return f"{span} {self.rule} keeps the {self.is_kept.sum():,} {rule.format(self.cut)}{rest}"

    def _cut(self) -> str:
        material, removed = self.flat.material, self.sample.removed
        common, rare = len(material.common), len(material.rare)
        cut = (
            f"{self.rule} throws away {len(removed):,} of {count(common, 'common row')} "
            f"({percent(len(removed) / common)}), leaving {common - len(removed):,} against "
            f"{rare:,} rare."
        )
        if self.rule is Rule.ENN:
            return (
                f"{cut} It tidies the border and does not aim at balance: the ratio goes from "
                f"{common / rare:.1f} to {(common - len(removed)) / rare:.1f}."
            )
        nearest = self.flat.space.nearest(removed, 1, self.sample.source).positions[:, 0]
        return (
            f"{cut} For {int(material.is_rare[nearest].sum()):,} of those thrown away, the nearest "
            "row left is a rare one, so a model may raise false alarms where they stood."
        )


def thinning(material: Material, rule: Rule) -> Thinning:
    def compute() -> Thinning:
        seed = material.seed
        sampler = (
            ENN(k=K, random_state=seed)
            if rule is Rule.ENN
            else NearMiss(version=_VERSIONS[rule], k=K, candidates=K, random_state=seed)
        )
        return Thinning(flat_of(material), rule, sampler.resample(material.rows))

    return material.remember("thinning", rule, compute)
