"""AdaBoost (SAMME) with a sampler inside: each member attends to what the others got wrong."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from rarelab.arrays import Bools, Floats, Ints
from rarelab.models.classifiers import DEPTH, LEARNING_RATE, decision_tree
from rarelab.models.ensemble import Draw, Ensemble, Open
from rarelab.models.members import Learner, Sample, StumpLearner, Voter, next_seed
from rarelab.params import Param, declare

BOOSTING_ROUNDS = Param(
    "Boosting rounds", "How many members are fitted in turn.", int, 1, 5000, (1, 200, 1)
)
_ROUNDING = 1e-12


class Committee:
    """The members that boosting kept, each with its weighted error and its say in the vote."""

    def __init__(self, classifier: Any | None, classes: int) -> None:
        """Without a classifier, the members are stumps."""
        self._classifier, self._classes = classifier, classes
        self.members: list[Any] = []
        self.errors: list[float] = []
        self.says: list[float] = []

    def grow(
        self, training: Sample, draw: Draw, rounds: int, rate: float, rng: np.random.Generator
    ) -> Self:
        """A member learns from resampled rows, but is judged on the real ones alone."""
        learner, classes = self._learner(), self._classes
        matrix = learner.ready(training.matrix)
        weights = _with_mean_one(training.weights, len(matrix))
        stakes = None
        for _ in range(rounds):
            sample = draw(weights)
            if stakes is None:
                stakes = _stakes(training._replace(weights=weights), sample, classes)
            lesson = sample if learner.takes_weights else _drawn_by_weight(sample, rng)
            member = learner.fit(lesson, next_seed(rng))
            wrong = learner.votes(member, matrix) != training.codes
            at_stake = weights * stakes
            error = float(at_stake @ wrong / at_stake.sum())
            if error >= 1 - 1 / classes - _ROUNDING:
                continue  # No better than chance, but the next draw may be.
            self.members.append(member)
            self.errors.append(error)
            if error == 0:
                self.says.append(1 + sum(self.says))  # It outvotes all the others.
                break
            self.says.append(rate * float(np.log1p(-error) - np.log(error / (classes - 1))))
            weights = _reweighted(weights, wrong, self.says[-1])
        return self

    def scores(self, matrix: Floats) -> Floats:
        return self._softened(deque(self._tallies(matrix), maxlen=1)[0])

    def staged_scores(self, matrix: Floats) -> Iterator[Floats]:
        tallies = self._tallies(matrix)
        next(tallies)
        return map(self._softened, tallies)

    def staged_weights(self, training: Sample) -> Iterator[Floats]:
        weights = _with_mean_one(training.weights, len(training.codes))
        for votes, say in self._ballots(training.matrix):
            yield weights
            weights = _reweighted(weights, votes != training.codes, say)

    def _learner(self) -> Voter:
        """Made for each use, so that a fitted model does not keep the sorted training rows."""
        if self._classifier is None:
            return StumpLearner(self._classes)
        return Learner(self._classifier, self._classes)

    def _ballots(self, matrix: Floats) -> Iterator[tuple[Ints, float]]:
        learner = self._learner()
        matrix = learner.ready(matrix)
        for member, say in zip(self.members, self.says, strict=True):
            yield learner.votes(member, matrix), say

    def _tallies(self, matrix: Floats) -> Iterator[Floats]:
        """The votes for each class before any member, and after each. It is one array, updated."""
        tally = np.zeros((self._classes, len(matrix)))
        yield tally
        for votes, say in self._ballots(matrix):
            tally += say * (votes == np.arange(self._classes)[:, None])
            yield tally

    def _softened(self, tally: Floats) -> Floats:
        """Shares of the vote as scores, on the scale of scikit-learn's AdaBoost."""
        shares = tally / (tally[:, :1].sum() or 1)
        return np.asarray(softmax(shares * self._classes / (self._classes - 1) ** 2, axis=0).T)


def _stakes(training: Sample, sample: Sample, classes: int) -> Floats:
    """For each real row, the factor by which the sampler scales its class's weight.

    Errors are weighed by it. A member taught on balanced classes but judged on the lopsided ones
    looks no better than chance within a few rounds, and boosting would end there.
    """
    before, after = (np.bincount(s.codes, s.weights, classes) for s in (training, sample))
    return np.asarray(np.divide(after, before, out=np.ones(classes), where=before > 0))[
        training.codes
    ]


def _drawn_by_weight(sample: Sample, rng: np.random.Generator) -> Sample:
    """For a classifier that takes no weights."""
    assert sample.weights is not None, "boosting weights every row"
    rows = len(sample.codes)
    drawn = rng.choice(rows, rows, p=sample.weights / sample.weights.sum())
    # One row of each class stays, since most classifiers refuse a single class.
    firsts = np.unique(sample.codes, return_index=True)[1]
    drawn[: len(firsts)] = firsts
    return sample._replace(weights=None).take(drawn)


def _with_mean_one(weights: Floats | None, rows: int) -> Floats:
    """The scale of the weights matters to a member with a penalty."""
    return np.ones(rows) if weights is None else weights / weights.mean()


def _reweighted(weights: Floats, wrong: Bools, say: float) -> Floats:
    # Shrinking the rows that were right cannot overflow, as growing the others could.
    shrunk = weights * np.exp(-say)
    return _with_mean_one(np.where(wrong, weights, shrunk), len(weights))


class Booster(ClassifierMixin, BaseEstimator):
    """Plain AdaBoost of stumps on encoded rows, for use as a member of another ensemble."""

    def __init__(self, rounds: int) -> None:
        self.rounds = rounds

    def fit(self, X: Floats, y: Ints, sample_weight: Floats | None = None) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        training = Sample(X, codes, sample_weight)
        self.committee_ = Committee(None, len(self.classes_)).grow(
            training,
            lambda weights: training._replace(weights=weights),
            self.rounds,
            1,
            np.random.default_rng(0),  # Stumps leave nothing to chance.
        )
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.committee_.scores(X)


@dataclass(eq=False, repr=False, kw_only=True)
class Boosted(Ensemble):
    """After fitting, ``errors_`` and ``says_`` have an entry for each of ``members_``."""

    boosting_rounds: int = declare(50, BOOSTING_ROUNDS)
    depth: int = declare(1, DEPTH)
    learning_rate: float = declare(1.0, LEARNING_RATE)

    def staged_predict_proba(self, X: Any) -> Iterator[Floats]:
        """The scores after each member joins. The last are those of ``predict_proba``."""
        check_is_fitted(self, "committee_")
        return self.committee_.staged_scores(self._matrix(X))

    def staged_weights(self, X: Any, y: Any, sample_weight: Any = None) -> Iterator[Floats]:
        """Given what ``fit`` was given, the row weights that each member started from (mean 1)."""
        check_is_fitted(self, "committee_")
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=float)
        codes = np.searchsorted(self.classes_, np.ravel(y))
        return self.committee_.staged_weights(Sample(self._matrix(X), codes, weights))

    def _estimator(self, categorical: Bools) -> Any:
        return None if self.depth == 1 else decision_tree(max_depth=self.depth)

    def _takes_weights(self) -> bool:
        return True  # A member that takes none is given rows drawn by weight.

    def _combine(self, training: Sample, draw: Draw, rng: np.random.Generator) -> None:
        self.committee_ = committee = Committee(self.estimator_, len(self.classes_)).grow(
            training, draw, self.boosting_rounds, self.learning_rate, rng
        )
        self.members_ = committee.members
        self.errors_, self.says_ = np.array(committee.errors), np.array(committee.says)

    def _scores(self, matrix: Floats) -> Floats:
        return self.committee_.scores(matrix)


@dataclass(eq=False, repr=False, kw_only=True)
class BalancedBoosting(Open, Boosted):
    """Boosting of any ``classifier``, with any ``sampler`` inside."""

    name = "balanced-boosting"
    title = "Balanced boosting"
    summary = "AdaBoost with the rows resampled afresh each round, by any method that you choose."


@dataclass(eq=False, repr=False, kw_only=True)
class AdaBoost(Boosted):
    name = "adaboost"
    title = "AdaBoost"
    summary = "Tiny trees in turn, each weighting up the rows that the last one got wrong."

    def _sampler(self) -> str:
        return "none"


@dataclass(eq=False, repr=False, kw_only=True)
class RUSBoost(Boosted):
    name = "rusboost"
    title = "RUSBoost"
    summary = "AdaBoost with random under-sampling in each round. Quick on large tables."

    def _sampler(self) -> str:
        return "random-under"


@dataclass(eq=False, repr=False, kw_only=True)
class SMOTEBoost(Boosted):
    name = "smoteboost"
    title = "SMOTEBoost"
    summary = "AdaBoost with new SMOTE rows in each round."

    def _sampler(self) -> str:
        return "smote"
