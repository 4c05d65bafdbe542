"""The fitted model as one scikit-learn estimator, and new rows scored with it."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from rarelab.arrays import Bools, Floats
from rarelab.data.reading import ReadOptions
from rarelab.data.reading.load import Source
from rarelab.data.roles import PROVENANCE_PREFIX
from rarelab.errors import RarelabError
from rarelab.export.inputs import Inputs
from rarelab.export.new_rows import NewRows, read_new_rows
from rarelab.metrics import Calibration, fit_calibration
from rarelab.study.fitting import Scored, class_scores
from rarelab.study.lab import Lab
from rarelab.study.recipe import Recipe
from rarelab.study.score_scale import score_text
from rarelab.study.splits import Split
from rarelab.wording import count, listed, percent, quoted


@dataclass(frozen=True, eq=False)
class ScoredRows:
    frame: pd.DataFrame
    """Every column and row that was given, in order, and then the model's columns."""
    flagged: Bools
    summary: str
    notes: tuple[str, ...]


class Predictor(ClassifierMixin, BaseEstimator):
    """A recipe's preprocessing, model, calibration and threshold in one classifier.

    ``from_lab`` gives the very model that the dashboard judged. ``fit`` learns from all the rows
    that it is given. Columns are found by name, so others may be present, in any order.
    """

    def __init__(self, recipe: Recipe | None = None) -> None:
        self.recipe = recipe

    @classmethod
    def from_lab(cls, lab: Lab, recipe: Recipe) -> Self:
        return cls(recipe)._take(lab, recipe)

    def fit(self, X: Any, y: Any) -> Self:
        recipe, frame, labels = self.recipe or Recipe(), _frame(X), _frame(y).to_numpy().ravel()
        if len(labels) != len(frame):
            raise RarelabError(f"X has {count(len(frame), 'row')}, and y has {len(labels):,}.")
        # Under its own name, y takes the place of a copy in X that would give the answer away.
        name = getattr(y, "name", None)
        is_in_X = isinstance(name, str) and name in frame.columns
        target = recipe.columns.target or (str(name) if is_in_X else PROVENANCE_PREFIX + "target")
        recipe = replace(recipe, columns=replace(recipe.columns, target=target))
        return self._take(_WholeTable(frame.rename(columns=str).assign(**{target: labels})), recipe)

    def predict_proba(self, X: Any) -> Floats:
        """Calibrated probabilities, a column for each of ``classes_``."""
        return self._probabilities(self._scores(self._rows(X).X))

    def predict(self, X: Any) -> Any:
        """The positive class at or above the threshold, and otherwise the best of the rest."""
        return self._decisions(self._scores(self._rows(X).X))

    def score_table(
        self,
        source: pd.DataFrame | Source,
        read: ReadOptions | None = None,
        max_bytes: int | None = None,
    ) -> ScoredRows:
        """A frame or a file, with each row's score, probability and decision added."""
        check_is_fitted(self)
        if isinstance(source, pd.DataFrame):
            frame, X, notes = self._rows(source)
        else:
            training = (self.recipe or Recipe()).read
            options = read or ReadOptions()
            frame, X, notes = read_new_rows(source, self.inputs_, training, options, max_bytes)
        scores = self._scores(X)
        chances, own = self._probabilities(scores), self.positive_index_
        added = {"score": scores[:, own], "probability": chances[:, own]}
        added["decision"] = self._decisions(scores)
        if len(self.classes_) > 2:
            added |= {f"probability_{c}": chances[:, n] for n, c in enumerate(self.classes_)}
        added = {PROVENANCE_PREFIX + name: values for name, values in added.items()}
        if earlier := [name for name in added if name in frame.columns]:
            notes.append(f"Replaced {listed(map(quoted, earlier))}, from an earlier scoring.")
        flagged = scores[:, own] >= self.threshold_
        summary = (
            f"Flagged {flagged.sum():,} of {count(len(flagged), 'row')} "
            f"({percent(flagged.mean())}) as {quoted(self.classes_[own])}, at a score of "
            f"{score_text(self.threshold_)} or more."
        )
        scored = frame.drop(columns=earlier).assign(**added)
        return ScoredRows(scored, flagged, summary, tuple(notes))

    def _take(self, lab: Lab, recipe: Recipe) -> Self:
        """Copy out what was learnt. The lab and its decision hold the rows, and are not kept."""
        dataset, decision = lab.dataset(recipe), lab.decision(recipe)
        self.inputs_ = Inputs.of(dataset, lab.resampled(recipe).X)
        self.model_ = lab.model(recipe)
        self.threshold_ = decision.threshold
        self.positive_index_ = dataset.positive_code
        self.calibrations_ = _other_calibrations(lab.out_of_fold(recipe))
        self.calibrations_[dataset.positive_code] = decision.calibration
        # The user's own values, so that a target of 0 and 1 is not predicted as "0" and "1".
        is_range = recipe.columns.rare_range != (None, None)
        labels = dataset.y if is_range else dataset.frame[dataset.target]
        _, first = np.unique(dataset.codes, return_index=True)
        self.classes_ = pd.Series(labels.take(first).tolist()).to_numpy()
        self.feature_names_in_ = np.array(self.inputs_.names, dtype=object)
        self.n_features_in_ = len(self.feature_names_in_)
        return self

    def _rows(self, X: Any) -> NewRows:
        check_is_fitted(self)
        frame = _frame(X)
        if not isinstance(X, pd.DataFrame) and frame.columns.equals(
            pd.RangeIndex(self.n_features_in_)
        ):
            frame = frame.set_axis(self.inputs_.names, axis=1)
        named = frame.rename(columns=str).reset_index(drop=True)
        if named.columns.has_duplicates:
            raise RarelabError("Every column needs a name of its own.")
        conformed = self.inputs_.conform(named, {})
        return NewRows(frame, conformed.X, conformed.notes)

    def _scores(self, X: pd.DataFrame) -> Floats:
        if not len(X):
            raise RarelabError("There are no rows to score.")
        return class_scores(self.model_, X, len(self.classes_))

    def _probabilities(self, scores: Floats) -> Floats:
        """The positive class keeps its own probability, and the others share what is left."""
        own, chances = self.positive_index_, np.zeros_like(scores)
        for code, calibration in self.calibrations_.items():
            chances[:, code] = calibration(scores[:, code])
        positive = chances[:, own].copy()
        if len(self.calibrations_) == 1:
            chances[:] = 1
        chances[:, own] = 0
        chances *= ((1 - positive) / chances.sum(axis=1))[:, None]
        chances[:, own] = positive
        return chances

    def _decisions(self, scores: Floats) -> Any:
        ranked, own = scores.copy(), self.positive_index_
        ranked[:, own] = np.where(scores[:, own] >= self.threshold_, np.inf, -np.inf)
        return self.classes_[ranked.argmax(axis=1)]


class _WholeTable(Lab):
    """Trains on every row. The test rows only say how large a batch is, for the top-N rule."""

    def split(self, recipe: Recipe) -> Split:
        return Split(np.arange(len(self.dataset(recipe).y)), super().split(recipe).test)


def _frame(rows: Any) -> pd.DataFrame:
    try:
        return pd.DataFrame(rows)
    except (TypeError, ValueError):
        raise RarelabError(
            f"This {type(rows).__name__} is not a table of rows. Give a DataFrame or an array."
        ) from None


def _other_calibrations(out_of_fold: Scored) -> dict[int, Calibration]:
    """Among three or more classes, each that is not the positive one, against the rest."""
    dataset = out_of_fold.dataset
    codes = dataset.codes[out_of_fold.rows]
    return {
        code: fit_calibration(codes == code, out_of_fold.class_scores[:, code])
        for code in np.unique(codes).tolist()
        if len(dataset.classes) > 2 and code != dataset.positive_code
    }
