"""Lesson 4: the making of one synthetic row, where many land, and what copies do instead."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

import numpy as np

from rarelab.arrays import Bools, Floats, Ints
from rarelab.metrics import ConfusionMatrix
from rarelab.models import Tree
from rarelab.samplers import SMOTE, NoResampling, Origin, RandomOverSampler, Resampled, Sampler
from rarelab.study.experiment import finds
from rarelab.study.fitting import Scored, class_scores, score, train
from rarelab.study.lessons.flat import Flat, euclidean, flat_of
from rarelab.study.lessons.material import THRESHOLD, Material, number_text
from rarelab.wording import count, percent

K = 5
_DRAWN_ROWS = 1200


class Step(StrEnum):
    ROW = "Row"
    NEIGHBOURS = "Neighbours"
    DRAW = "Draw"
    GAP = "Gap"
    NEW = "New"

    def has_reached(self, other: "Step") -> bool:
        return list(Step).index(self) >= list(Step).index(other)


@dataclass(frozen=True, eq=False)
class Brood:
    """The rows that one run of SMOTE made."""

    flat: Flat
    sample: Resampled

    @cached_property
    def made(self) -> Ints:
        return np.flatnonzero(self.sample.origin == Origin.SYNTHETIC)

    @cached_property
    def points(self) -> Floats:
        """Of every output row."""
        return np.asarray(self.sample.X, dtype=float)

    @cached_property
    def strays(self) -> int:
        """How many new rows have a common row as their nearest real one."""
        flat, real = self.flat, np.arange(len(self.flat.points))
        scaled = self.points * flat.space.distance.weights
        space = euclidean(scaled, self.sample.y.cat.codes.to_numpy(), scale=False)
        return int((~flat.material.is_rare[space.nearest(self.made, 1, real).positions]).sum())

    @cached_property
    def siblings(self) -> Ints:
        """The new rows of one pair of parents, chosen to be many and to span a wide box."""
        pairs = np.sort([self.sample.source[self.made], self.sample.partner[self.made]], axis=0)
        _, pair, sizes = np.unique(pairs, axis=1, return_inverse=True, return_counts=True)
        areas = np.abs(self.points[pairs[0]] - self.points[pairs[1]]).prod(axis=1)
        # The very widest are outliers, which may lie outside the frame.
        clear = np.minimum(areas, np.quantile(areas, 0.9)) * sizes[pair]
        return np.asarray(self.made[pair == pair[clear.argmax()]])

    @property
    def reading(self) -> str:
        return f"{self.strays:,} of {len(self.made):,} new rows land nearest to a common row."


def brood(material: Material, k: int = K, gap: str = "segment") -> Brood:
    each = max(1, _DRAWN_ROWS // len(material.rare))
    sampler = SMOTE(k=k, gap=gap, perc_over=100 * each, random_state=material.seed)
    return material.remember(
        "brood", (k, gap), lambda: Brood(flat_of(material), sampler.resample(material.rows))
    )


def gap_reading(segment: Brood, box: Brood) -> str:
    shares = [percent(made.strays / len(made.made)) for made in (segment, box)]
    sentence = (
        "Neither looks at the common rows. With segments, {} of the new rows land nearer to a "
        "common row than to any real rare one; with boxes, {} do. Each is labelled rare all the "
        "same.".format(*shares)
    )
    return " ".join([sentence, *segment.sample.notes])


@dataclass(frozen=True, eq=False)
class Birth:
    """One synthetic row, from the sampler's own record. Positions are of training rows."""

    flat: Flat
    source: int
    neighbours: Ints
    partner: int
    gap: float
    point: Floats

    @property
    def distances(self) -> Floats:
        rows = np.array([self.source])
        return np.asarray(self.flat.space.distance.between(rows, self.neighbours[None])[0])

    def reading(self, step: Step) -> str:
        material, points = self.flat.material, self.flat.points
        own, other = (f"row {material.row_number(row):,}" for row in (self.source, self.partner))
        start, end = points[self.source], points[self.partner]
        k = len(self.neighbours)
        exact = np.allclose(self.point, start + self.gap * (end - start), rtol=1e-9, atol=0)
        return {
            Step.ROW: f"Start from a real rare row: {own}, at {_place(start)}. Each of the "
            f"{len(material.rare):,} rare rows takes its turn.",
            Step.NEIGHBOURS: f"Its {k} nearest rare rows lie {self.distances.min():.2f} to "
            f"{self.distances.max():.2f} standard deviations away. Common rows in between are "
            "not looked at.",
            Step.DRAW: f"One of the {k} is drawn at random: {other}, at {_place(end)}.",
            Step.GAP: f"A gap is drawn at random between 0 and 1: here {self.gap:.2f}, or "
            f"{percent(round(self.gap, 2))} of the way from {own} to {other}.",
            Step.NEW: f"The new row is {_place(start)} + {self.gap:.2f} × {_place(end - start)} ≈ "
            f"{_place(self.point)}{'' if exact else ', rounded to values the columns can take'}. "
            "It is labelled rare, though nobody ever observed it.",
        }[step]


def birth(material: Material, number: int) -> Birth:
    """One of the new rows, counting from 1."""
    made = brood(material)
    order = np.random.default_rng(material.seed).permutation(made.made)
    # A row right beside one of its parents would be hidden by it, so those come last.
    order = order[np.argsort(np.abs(made.sample.gap[order] - 0.5) > 0.35, kind="stable")]
    row, sample = int(order[(number - 1) % len(order)]), made.sample
    source, partner = int(sample.source[row]), int(sample.partner[row])
    neighbours = sample.neighbours_of(row)
    return Birth(made.flat, source, neighbours, partner, float(sample.gap[row]), made.points[row])


def _place(point: Floats) -> str:
    return f"({number_text(point[0])}, {number_text(point[1])})"


@dataclass(frozen=True, eq=False)
class Fences:
    """What one decision tree made of the training rows."""

    flat: Flat
    flagged: Bools
    """For each row of the grid."""
    training: ConfusionMatrix
    test: Scored

    @property
    def matrix(self) -> ConfusionMatrix:
        return self.test.sweep.at(THRESHOLD)

    @property
    def reading(self) -> str:
        return f"On test rows it {finds(self.matrix)}."


@dataclass(frozen=True, eq=False)
class Memorising:
    each: int
    plain: Fences
    copied: Fences
    synthetic: Fences

    @property
    def reading(self) -> str:
        plain, copied, smote = self.plain, self.copied, self.synthetic.matrix
        before = (
            f"With no new rows, the tree finds {plain.training.tp:,} of the "
            f"{plain.training.positives:,} rare rows it learnt from and {plain.matrix.tp:,} of "
            f"{plain.matrix.positives:,} unseen ones."
        )
        if not self.each:
            return f"{before} Add some, and watch the two figures."
        rival = round(plain.test.sweep.flagging(smote.flagged).tp)
        is_memorised = (
            copied.training.tp > plain.training.tp and copied.matrix.tp <= plain.matrix.tp
        )
        memorised = ": a sign of memorising" if is_memorised else ""
        luck = ", and a small lead may be luck" if smote.tp > rival else ""
        return (
            f"{before} With {count(self.each, 'copy', 'copies')} of each it finds "
            f"{copied.training.tp:,} and {copied.matrix.tp:,}{memorised}. "
            f"SMOTE finds {count(smote.tp, 'unseen row')} by flagging "
            f"{smote.flagged:,}; flagging as many with no resampling finds {rival:,}{luck}."
        )


def memorising(material: Material, each: int) -> Memorising:
    """``each`` new rows from every rare row, as copies and by SMOTE."""
    flat, dataset, seed = flat_of(material), material.dataset, material.seed

    def fences(sampler: Sampler) -> Fences:
        model = train(Tree(random_state=seed), sampler.resample(material.rows))
        flagged = class_scores(model, flat.grid, 2)[:, dataset.positive_code] >= THRESHOLD
        training = score(model, dataset, material.split.train).sweep.at(THRESHOLD)
        return Fences(flat, flagged, training, score(model, dataset, material.split.test))

    def compute() -> Memorising:
        samplers = (
            kind(perc_over=100 * each, random_state=seed) for kind in (RandomOverSampler, SMOTE)
        )
        plain = material.remember("fences", None, lambda: fences(NoResampling()))
        return Memorising(each, plain, *map(fences, samplers))

    return material.remember("memorising", each, compute)
