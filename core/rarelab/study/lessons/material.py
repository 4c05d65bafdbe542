"""The rows that a lesson works on: a sample of the user's table, or an example in its place."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from rarelab.arrays import Bools, Ints
from rarelab.data.dataset import Dataset
from rarelab.data.examples import Example, Spiral
from rarelab.errors import RarelabError
from rarelab.models import Boosting, Model
from rarelab.samplers import ClassWeight, Resampled, Rows
from rarelab.study.fitting import Scored, pooled, score, train, training_rows
from rarelab.study.lab import Lab, split_key
from rarelab.study.memo import Memo
from rarelab.study.recipe import Recipe
from rarelab.study.splits import Split
from rarelab.study.threads import together
from rarelab.wording import count, quoted

T = TypeVar("T")

THRESHOLD = 0.5
MOST_ROWS = 3000
FEWEST_RARE = 8
_FEWEST_ROWS = 600
_MOST_CELLS = 150_000
_SAMPLED_RARE = 60
"""A sample keeps this many rare rows if there are so many, even beyond their share."""
_LARGEST_SHARE = 0.45
_FOLDS = 4


@dataclass(frozen=True, eq=False)
class Material:
    """Two classes, the positive one rare and last, split as the recipe splits them."""

    dataset: Dataset
    split: Split
    folds: list[Split]
    """Of the training rows."""
    seed: int
    source: str
    detail: str = ""
    stands_in: bool = False
    """Whether this is an example, shown because the user's table does not suit the lesson."""
    _memo: Memo = field(default_factory=lambda: Memo(12), init=False)

    def remember(self, stage: str, key: Hashable, compute: Callable[[], T]) -> T:
        return self._memo.get(stage, key, compute)

    @cached_property
    def rows(self) -> Rows:
        """The training rows. Lessons count positions within these."""
        return training_rows(self.dataset, self.split.train)

    @cached_property
    def is_rare(self) -> Bools:
        return self.dataset.is_positive[self.split.train]

    @property
    def rare(self) -> Ints:
        return np.flatnonzero(self.is_rare)

    @property
    def common(self) -> Ints:
        return np.flatnonzero(~self.is_rare)

    @cached_property
    def examples(self) -> Ints:
        """Places among the rare rows, in the order in which lessons offer them."""
        return np.random.default_rng(self.seed).permutation(len(self.rare))

    @property
    def note(self) -> str:
        rows = f"{count(len(self.is_rare), 'training row')}, {len(self.rare):,} of them"
        return f"{self.source}: {rows} {quoted(self.dataset.positive)}. {self.detail}".strip()

    def row_number(self, position: int) -> int:
        """Where a training row stands in the table, counting from 1."""
        return int(self.dataset.frame.index[self.split.train[position]]) + 1

    def narrowed(self, X: pd.DataFrame, detail: str) -> Self:
        """With other inputs, and a sentence that says which."""
        dataset = replace(self.dataset, X=X)
        return replace(self, dataset=dataset, detail=f"{self.detail} {detail}".strip())

    def fitted(self, sample: Resampled) -> Model:
        """The lessons' usual model, small enough to refit as a control moves."""
        return train(Boosting(trees=50, leaves=8, random_state=self.seed), sample)

    def out_of_fold(self, weighting: float = 0) -> Scored:
        """Each training row scored by a model that never saw it."""

        def fold_scores(fold: Split) -> Scored:
            sample = weighted(training_rows(self.dataset, fold.train), weighting)
            return score(self.fitted(sample), self.dataset, fold.test)

        jobs = [partial(fold_scores, fold) for fold in self.folds]
        return self.remember("out of fold", weighting, lambda: pooled(together(jobs)))


def weighted(rows: Rows, weighting: float) -> Resampled:
    """Class weights, from none at 0 to full balance at 1."""
    sample = ClassWeight().resample(rows)
    assert sample.weights is not None
    weights = sample.weights**weighting
    return replace(sample, weights=weights / weights.mean() if weighting else None)


def number_text(value: float) -> str:
    """A cell's number to four figures, or more if its whole part has them: never as 8e+04."""
    return f"{value:.0f}" if 1000 <= abs(value) < 1e12 else f"{value:.4g}"


def whole(material: Material) -> Material:
    """For a lesson that takes any columns."""
    return material


def material_for(
    lab: Lab,
    recipe: Recipe,
    narrow: Callable[[Material], Material] = whole,
    example: type[Example] = Spiral,
) -> Material:
    """``narrow`` picks the columns that a lesson needs, or says why the table has none."""

    def compute() -> Material:
        try:
            return narrow(_sampled(lab, recipe))
        except RarelabError as reason:
            stand_in = narrow(_sampled(Lab(example().table()), Recipe(seed=recipe.seed)))
            source = standing_in(reason, example)
            return replace(stand_in, source=source, stands_in=True)

    return lab.remember("lesson", (split_key(recipe), narrow), compute)


def standing_in(reason: object, example: type[Example]) -> str:
    return f"{reason} Shown instead on the {example.title.lower()} example"


def check_rare(dataset: Dataset, split: Split) -> None:
    """Refuse a split on which the positive class is not rare, or too scarce to learn from."""
    is_rare, name = dataset.is_positive[split.train], quoted(dataset.positive)
    tested = dataset.is_positive[split.test]
    if is_rare.sum() < FEWEST_RARE or tested.all() or not tested.any():
        raise RarelabError(f"Class {name} has too few rows for this lesson.")
    if is_rare.mean() > _LARGEST_SHARE:
        raise RarelabError(f"Class {name} is not rare in this table.")


def _sampled(lab: Lab, recipe: Recipe) -> Material:
    dataset, split = _against_the_rest(lab.dataset(recipe)), lab.split(recipe)
    check_rare(dataset, split)
    most = int(np.clip(_MOST_CELLS // max(1, dataset.X.shape[1]), _FEWEST_ROWS, MOST_ROWS))
    rng = np.random.default_rng(recipe.seed)
    drawn = Split(*(_draw(dataset, rows, most, rng) for rows in (split.train, split.test)))
    # Values that no model or distance can use are found now, while an example can still stand in.
    training_rows(dataset, np.r_[drawn.train, drawn.test])
    source = lab.table.name
    if len(drawn.train) + len(drawn.test) < len(split.train) + len(split.test):
        source = f"A random sample of {source}"
    richer = (
        dataset.is_positive[drawn.train].mean() > 1.05 * dataset.is_positive[split.train].mean()
    )
    detail = "That is more than their share of the table." if richer else ""
    folds = lab.splitter(recipe).folds(drawn.train, _FOLDS, recipe.seed)
    return Material(dataset, drawn, folds, recipe.seed, source, detail)


def _against_the_rest(dataset: Dataset) -> Dataset:
    rest = dataset.negative if len(dataset.classes) == 2 else f"not {dataset.positive}"
    labels = pd.Categorical.from_codes(
        dataset.is_positive.astype(np.int8), pd.Index([rest, dataset.positive])
    )
    return replace(dataset, y=pd.Series(labels, index=dataset.y.index, name=dataset.y.name))


def _draw(dataset: Dataset, rows: Ints, most: int, rng: np.random.Generator) -> Ints:
    if len(rows) <= most:
        return rows
    is_rare = dataset.is_positive[rows]
    rare = rng.permutation(rows[is_rare])[: max(_SAMPLED_RARE, round(most * is_rare.mean()))]
    common = rng.permutation(rows[~is_rare])[: max(1, most - len(rare))]
    return np.sort(np.r_[rare, common])
