"""Scores laid out for the eye and the hand, so that 0.0004 is as easy to reach as 0.4."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from rarelab.arrays import Floats
from rarelab.metrics import Sweep

BEYOND = 0.03
"""How far outside 0 to 1 a threshold is placed when it flags everybody or nobody."""

_NEAREST_TO_CERTAIN = 1e-12
_ORDINARY_LOG_ODDS = 4
_MARGIN = 0.06
_LETTER = 0.026
"""The width of a digit on a narrow chart, as a share of the axis."""
_BARE = 0.2
"""An axis with no label this near a place gets one there."""
_EVEN_STOPS = 60
_RANKED_STOPS = 400


class ScoreScale:
    """Places from 0 to 1, even in log-odds but for extreme scores, which are drawn in."""

    def __init__(self, sweep: Sweep) -> None:
        scores = sweep.thresholds
        inner = scores[(scores > 0) & (scores < 1)]
        low, high = _stretch([inner.min(initial=0.5), inner.max(initial=0.5)])
        # The margins set a forest's exact 0s and 1s apart from its other scores.
        margin = _MARGIN * (high - low) or 1.0
        self._start, self._length = low - margin, high - low + 2 * margin
        self._certain = [end for end in (0.0, 1.0) if end in (scores[0], scores[-1])]

    def places(self, scores: ArrayLike) -> Floats:
        values = np.asarray(scores, dtype=np.float64)
        inner = np.clip((_stretch(values) - self._start) / self._length, 0, 1)
        return np.where((values > 0) & (values < 1), inner, np.clip(values, 0, 1))

    def cuts(self, thresholds: ArrayLike) -> Floats:
        """Where thresholds are drawn: as scores are, but the two ends lie clear of every row."""
        values = np.asarray(thresholds, dtype=np.float64)
        return np.select([values > 1, values <= 0], [1 + BEYOND, -BEYOND], self.places(values))

    def scores(self, places: ArrayLike) -> Floats:
        stretched = self._start + self._length * np.asarray(places)
        return np.asarray(expit(_ORDINARY_LOG_ODDS * np.sinh(stretched)))

    def round_scores(self, number: int) -> list[float]:
        """A round score in each of so many even stretches."""
        edges = self.scores(np.linspace(0, 1, number + 1)).tolist()
        return list(map(roundest, edges[:-1], edges[1:]))

    def ticks(self) -> dict[float, str]:
        """Labels by place: powers of ten from either end, and round scores where those are few."""
        powers = [10.0**-power for power in range(1, 10)]
        usual = [*self._certain, 0.5, *powers, *(round(1 - power, 9) for power in powers)]
        spare = sorted(self.round_scores(14), key=lambda score: len(score_text(score)))
        ticks: dict[float, str] = {}
        for score in usual + spare:
            place, label = float(self.places(score)), score_text(score)
            is_clear = all(
                abs(place - other) >= _LETTER * (1 + len(label + text) / 2)
                and (score in usual or abs(place - other) >= _BARE)
                for other, text in ticks.items()
            )
            if is_clear and (0 < place < 1 or score in self._certain):
                ticks[place] = label
        return dict(sorted(ticks.items()))


def stops(sweep: Sweep) -> list[float]:
    """Round thresholds for a slider, rising from flagging everybody to flagging nobody.

    Most lie between neighbouring scores, so there are stops wherever the counts change.
    """
    scores = sweep.thresholds
    ranked = sweep.thinned(_RANKED_STOPS)
    ranked = ranked[ranked < len(scores) - 1]
    between = map(roundest, scores[ranked + 1].tolist(), scores[ranked].tolist())
    return sorted({0.0, 0.5, sweep.nobody, *between, *ScoreScale(sweep).round_scores(_EVEN_STOPS)})


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above ``low`` and at most ``high``."""
    rounded = (float(f"{low / 2 + high / 2:.{digits}g}") for digits in range(1, 17))
    return next((number for number in rounded if low < number <= high), high)


def score_text(score: float) -> str:
    """A round score in full, and any other to three digits of its distance from 0 or 1."""
    if float(short := f"{score:.10g}") == score:
        return short
    nines = -math.floor(math.log10(1 - score)) - 1 if 0.5 < score < 1 else 0
    return f"{score:.{3 + nines}g}"


def _stretch(scores: ArrayLike) -> Floats:
    inner = np.clip(np.asarray(scores), _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN)
    return np.asarray(np.arcsinh(logit(inner) / _ORDINARY_LOG_ODDS))
