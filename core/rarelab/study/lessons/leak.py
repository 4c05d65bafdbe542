"""Lesson 6: two leaks, made on purpose. Nothing else in Rarelab scores a resampled row."""

from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from rarelab.data.dataset import Columns, Dataset
from rarelab.metrics import Sweep
from rarelab.samplers import SMOTE, Origin, RandomOverSampler, Rows
from rarelab.study.experiment import finds
from rarelab.study.fitting import Scored, score
from rarelab.study.lab import Lab
from rarelab.study.lessons.material import THRESHOLD, Material
from rarelab.study.recipe import Choice, Recipe
from rarelab.study.splits import SplitPlan
from rarelab.study.threads import together
from rarelab.wording import count, figure, percent

NOISE_ROWS = 4000
NOISE_COLUMNS = 5


@dataclass(frozen=True, eq=False)
class Noise:
    """SMOTE on either side of the split, where there is nothing to learn."""

    honest: Sweep
    leaked: Sweep
    synthetic: int
    """Among the leaked test rows."""
    related: int
    """Of those, how many have a parent among the training rows."""

    @property
    def note(self) -> str:
        return (
            f"Pure noise in place of the table: {NOISE_ROWS:,} rows of {NOISE_COLUMNS} random "
            "columns, with labels dealt at random, and a random forest."
        )

    @property
    def rows_reading(self) -> str:
        return (
            f"With the leak, {self.synthetic:,} of the {self.leaked.positives:,} rare test rows "
            f"are synthetic, and {self.related:,} of those have a parent in the training rows."
        )

    @property
    def curve_reading(self) -> str:
        low, high = self.honest.roc_auc_interval
        return (
            "Guessing follows the diagonal, with an area of 0.5. The honest area has a 95% "
            f"interval of {figure(low, 2)} to {figure(high, 2)}."
        )

    @property
    def reading(self) -> str:
        return (
            "No model can predict these labels. Resampling before the split claims a ROC AUC of "
            f"{figure(self.leaked.roc_auc)} all the same, and that figure is the leak. "
            f"Splitting first gives {figure(self.honest.roc_auc)}, which is 0.5 give or take "
            "luck: try another draw."
        )


@lru_cache(maxsize=32)
def noise(share: float, seed: int) -> Noise:
    """It uses nobody's table, so all visitors share the results."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.random((NOISE_ROWS, NOISE_COLUMNS))).add_prefix("noise ")
    frame["class"] = np.where(rng.permutation(NOISE_ROWS) < share * NOISE_ROWS, "rare", "common")
    recipe = Recipe(
        Columns("class", "rare"),
        Choice("smote"),
        Choice("forest", trees=30, node_size=1),
        SplitPlan(test_share=0.5),
        seed=seed,
    )
    real = Lab(frame)
    sample = real.change(recipe, whole_table=True).sample
    resampled = Lab(sample.X.assign(**{"class": sample.y}))
    honest, leaked = together(
        [partial(real.scored, recipe), partial(resampled.scored, recipe.baseline)]
    )
    made = leaked.rows[sample.origin[leaked.rows] == Origin.SYNTHETIC]
    # SMOTE keeps every real row in its place, so a parent's position is the same in both tables.
    parents = [sample.source[made], sample.partner[made]]
    related = np.isin(parents, resampled.split(recipe.baseline).train).any(axis=0)
    return Noise(honest.sweep, leaked.sweep, len(made), int(related.sum()))


@dataclass(frozen=True, eq=False)
class Padding:
    """One model's scores on the test rows, before and after the rare ones are copied."""

    dataset: Dataset
    copies: int
    honest: Sweep
    leaked: Sweep

    @property
    def reading(self) -> str:
        honest, leaked = self.honest.at(THRESHOLD), self.leaked.at(THRESHOLD)
        real = f"On the real test rows the model {finds(honest)}."
        if not self.copies:
            return f"{real} No test row has been copied, so both sides agree."
        precision = (
            f"precision from {percent(honest.precision)} to {percent(leaked.precision)} and "
            if honest.tp and honest.fp
            else ""
        )
        return (
            f"{real} Adding {count(self.copies, 'copy', 'copies')} of each rare test row takes "
            f"{precision}average precision from {figure(self.honest.average_precision)} to "
            f"{figure(self.leaked.average_precision)}. The model is the same, and in use it "
            "will meet the real mix."
        )


def padding(material: Material, towards_balance: float) -> Padding:
    def compute() -> Scored:
        sample = SMOTE(random_state=material.seed).resample(material.rows)
        return score(material.fitted(sample), material.dataset, material.split.test)

    test = material.remember("test rows", None, compute)
    honest = test.sweep
    # Whole copies of every rare row, so that recall stays exactly as it was.
    copies = max(0, int(np.ceil(towards_balance * (honest.negatives / honest.positives - 1))))
    sampler = RandomOverSampler(perc_over=100 * copies, random_state=material.seed)
    padded = sampler.resample(Rows(test.scores[:, None], test.is_positive))
    return Padding(material.dataset, copies, honest, Sweep(padded.y, padded.X[:, 0]))
