"""What a method did to the training rows: in all, and to one row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from rarelab.arrays import Ints
from rarelab.data.dataset import Dataset
from rarelab.samplers import Origin, Resampled
from rarelab.wording import count, listed, percent, quoted


@dataclass(frozen=True)
class Pick:
    """A row of the output, or with ``removed`` a row of the input that is no longer there."""

    position: int
    removed: bool = False


@dataclass(frozen=True, eq=False)
class Story:
    """One row explained. ``parents`` and ``neighbours`` are positions in the training rows."""

    pick: Pick
    text: str
    parents: Ints
    neighbours: Ints
    table: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Change:
    """A resampling, with the rows of the dataset that it started from."""

    dataset: Dataset
    rows: Ints
    sample: Resampled

    @property
    def codes_before(self) -> Ints:
        return self.dataset.codes[self.rows]

    @property
    def codes_after(self) -> Ints:
        return np.asarray(self.sample.y.cat.codes)

    @property
    def before(self) -> Ints:
        return np.bincount(self.codes_before, minlength=len(self.dataset.classes))

    @property
    def after(self) -> Ints:
        return np.bincount(self.codes_after, minlength=len(self.dataset.classes))

    def row_numbers(self, positions: Ints) -> Ints:
        """Where training rows stand among the table's rows, counting from 1."""
        return np.asarray(self.dataset.frame.index[self.rows[positions]] + 1)

    def sizes(self, counts: Ints) -> str:
        """``1,960 common and 40 rare (2% rare)``, the largest class first."""
        dataset = self.dataset
        order = np.argsort(-dataset.counts, kind="stable")
        own = dataset.positive_code
        shown = order if len(order) <= 4 else [*order[order != own][:2], own]
        parts = [f"{counts[code]:,} {quoted(dataset.classes[code])}" for code in shown]
        if others := len(order) - len(shown):
            parts.append(f"{counts.sum() - counts[shown].sum():,} in {others} other classes")
        named = "" if len(parts) == 2 else f" {quoted(dataset.positive)}"
        return f"{listed(parts)} ({percent(counts[own] / counts.sum())}{named})"

    @property
    def summary(self) -> str:
        """What was done, as the end of a sentence that starts with the method's name."""
        made = np.bincount(self.sample.origin, minlength=len(Origin))
        deeds = [
            f"{verb} {count(number, *noun)}"
            for verb, number, noun in (
                ("made", made[Origin.SYNTHETIC], ("synthetic row",)),
                ("added", made[Origin.COPY], ("copy", "copies")),
                ("removed", len(self.sample.removed), ("row",)),
            )
            if number
        ]
        if self.sample.weights is not None and not deeds:
            weights = self.sample.weights
            return f"kept every row, with weights from {weights.min():.3g} to {weights.max():.3g}"
        return listed(deeds) or "changed no row"

    def picks(self) -> list[Pick]:
        """An evenly spread few of the rows that have a story."""
        new = np.flatnonzero(self.sample.origin != Origin.ORIGINAL)
        return [
            Pick(int(position), removed)
            for positions, removed in ((new, False), (self.sample.removed, True))
            for position in positions[:: max(1, len(positions) // 100)]
        ]

    def story(self, pick: Pick) -> Story:
        sample, position = self.sample, pick.position
        made = []
        if pick.removed:
            removal = sample.why_removed(position)
            parents, neighbours = np.array([position]), np.asarray(removal.neighbours, dtype=int)
            text = f"Row {self.row_numbers(parents)[0]:,} was removed. {removal.reason}"
            names = ["Removed"]
        else:
            parents = np.array([sample.source[position], sample.partner[position]])
            parents = parents[parents >= 0]
            neighbours = np.asarray(sample.neighbours_of(position), dtype=int)
            text = self._birth(position, self.row_numbers(parents), len(neighbours))
            names = ["Original"]
            if sample.origin[position] == Origin.SYNTHETIC:
                made = [
                    sample.X.take([position]).assign(
                        **{self.dataset.target: sample.y.iloc[position]}
                    )
                ]
                names = ["Parent", "Second parent"][: len(parents)]
        others = pd.unique(neighbours[~np.isin(neighbours, parents)])
        real = np.r_[parents, others]
        shown = self.rows[real]
        known = self.dataset.X.take(shown).assign(
            **{self.dataset.target: self.dataset.y.take(shown)}
        )
        table = pd.concat([*made, known])
        roles = [*names, *["Neighbour"] * len(others)]
        table.index = pd.Index(
            ["New row"] * len(made)
            + [f"{role}: row {n:,}" for role, n in zip(roles, self.row_numbers(real), strict=True)]
        )
        return Story(pick, text, parents, neighbours, table)

    def _birth(self, position: int, parents: Ints, neighbours: int) -> str:
        sample = self.sample
        if sample.origin[position] != Origin.SYNTHETIC:
            copies = int((sample.source == sample.source[position]).sum()) - 1
            kept = f"Row {parents[0]:,} is a real row, kept as it is"
            if sample.origin[position] == Origin.COPY:
                return f"This is one of {count(copies, 'new row')} made from row {parents[0]:,}."
            return (
                f"{kept}." if not copies else f"{kept}. It gave rise to {count(copies, 'new row')}."
            )
        if len(parents) == 1:
            return f"This synthetic row was made from row {parents[0]:,}."
        gap = sample.gap[position]
        first, second = (f"row {number:,}" for number in parents)
        share = percent(round(abs(gap), 2))
        if np.isnan(gap):
            where = f"between {first} and {second}"
        elif gap < 0:
            where = f"beyond {first}, by {share} of its distance from {second}"
        else:
            where = f"{share} of the way from {first} to {second}"
        return (
            f"This synthetic row lies {where}, which was drawn from "
            f"{first}’s {count(neighbours, 'nearest neighbour')}."
        )
