"""From scores to probabilities.

One model serves every size of table: the log-odds of being positive are a rising, piecewise-linear
function of the score's log-odds. With few rare rows it has one piece, which is Platt scaling. With
more it bends where the data ask, as isotonic regression does, but never claims 0 or 1.
"""

import dataclasses

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from rarelab.arrays import Floats
from rarelab.errors import RarelabError
from rarelab.metrics.shares import check_prevalence
from rarelab.metrics.sweep import Sweep
from rarelab.wording import count

RARE_ROWS_PER_PIECE = 15
MOST_PIECES = 10
_BEND = 0.5
"""How far, in log-odds, a joint is expected to lie off the line between its neighbours."""
_LEAST_RISE = 1e-6
"""Keeps probabilities in the order of the scores, even where the scores tell nothing."""
_NEAREST_TO_CERTAIN = 1e-15


@dataclasses.dataclass(frozen=True)
class Calibration:
    """Call it on scores to get probabilities. Past the scores it was fitted on, it stays level."""

    method: str
    """What was fitted, in words."""
    score_range: tuple[float, float] | None
    """Scores are clipped to this before taking log-odds. None for scores that are not shares."""
    joints: tuple[float, ...]
    log_odds: tuple[float, ...]
    sample_prevalence: float
    real_prevalence: float | None = None

    def __call__(self, scores: ArrayLike) -> Floats:
        position = _position(np.asarray(scores, dtype=np.float64), self.score_range)
        shift = logit(self.real_prevalence or self.sample_prevalence) - logit(
            self.sample_prevalence
        )
        return np.asarray(expit(np.interp(position, self.joints, self.log_odds) + shift))

    def at_prevalence(self, prevalence: float | None) -> "Calibration":
        """The calibration for a population with this share of positives. None is the sample's."""
        check_prevalence(prevalence)
        return dataclasses.replace(self, real_prevalence=prevalence)


def fit_calibration(is_positive: ArrayLike, scores: ArrayLike) -> Calibration:
    """Fit on the out-of-fold scores of real rows. The mean probability is their prevalence."""
    sweep = Sweep(is_positive, scores)
    rare = min(sweep.positives, sweep.negatives)
    if not rare:
        raise RarelabError("Calibration needs training rows of both classes.")
    score_range = _score_range(sweep.thresholds)
    position = _position(sweep.thresholds, score_range)
    joints = _joints(position, sweep)
    if len(joints) == 1:
        method = "The training rows’ prevalence, since their scores are all alike"
        log_odds = np.array([logit(sweep.prevalence)])
    else:
        pieces = len(joints) - 1
        shape = "Platt scaling" if pieces == 1 else f"A rising logistic curve in {pieces} pieces"
        method = f"{shape}, fitted on {count(rare, 'rare row')}"
        log_odds = _fit(joints, *_grouped(position, sweep))
    return Calibration(
        method, score_range, tuple(joints.tolist()), tuple(log_odds.tolist()), sweep.prevalence
    )


def _score_range(distinct: Floats) -> tuple[float, float] | None:
    """A forest's exact 0s and 1s have no log-odds: they go half a step past its other scores."""
    if distinct[-1] < 0 or distinct[0] > 1:
        return None
    inner = distinct[(distinct > 0) & (distinct < 1)]
    low, high = inner.min(initial=0.5) / 2, (1 + inner.max(initial=0.5)) / 2
    return max(float(low), np.finfo(float).tiny.item()), min(float(high), 1 - _NEAREST_TO_CERTAIN)


def _position(scores: Floats, score_range: tuple[float, float] | None) -> Floats:
    """The scale on which the pieces are straight."""
    if score_range is None:
        return scores
    log_odds = logit(np.clip(scores, *score_range))
    # Near-linear for ordinary scores, but one row scored 1e-30 cannot lever the whole line.
    return np.asarray(np.arcsinh(log_odds / 8))


def _joints(position: Floats, sweep: Sweep) -> Floats:
    """Both ends, and between them quantiles of the rare rows, from which a bend is learnt."""
    rare = sweep.tp if sweep.positives <= sweep.negatives else sweep.fp
    pieces = int(np.clip(rare[-1] // RARE_ROWS_PER_PIECE, 1, MOST_PIECES))
    inner = np.searchsorted(rare, rare[-1] * np.arange(1, pieces) / pieces)
    return np.unique(position[np.r_[0, inner, -1]])


def _grouped(position: Floats, sweep: Sweep) -> tuple[Floats, Floats, Floats]:
    """Mean position, rows and positives in narrow runs of score, so the fit's cost is bounded."""
    starts = np.append(0, sweep.thinned(1000)[:-1] + 1)
    each = np.diff(sweep.tp + sweep.fp, prepend=0.0)
    rows = np.add.reduceat(each, starts)
    hits = np.add.reduceat(np.diff(sweep.tp, prepend=0.0), starts)
    # Each class lends the other just under one row, as in Platt's targets. Classes that separate
    # perfectly then give a finite slope, and the total of positives is unchanged.
    rare = min(sweep.positives, sweep.negatives)
    lent = rare / (rare + 2)
    hits += lent * ((rows - hits) / sweep.negatives - hits / sweep.positives)
    return np.add.reduceat(each * position, starts) / rows, rows, hits


def _fit(joints: Floats, position: Floats, rows: Floats, hits: Floats) -> Floats:
    """The log-odds at each joint, by Newton's method on the first one and each piece's rise."""
    # Importing the optimisers is slow, and nothing else here needs them.
    from scipy.optimize import lsq_linear

    widths = np.diff(joints)
    ramps = np.clip((position[:, None] - joints[:-1]) / widths, 0, 1)
    design = np.column_stack([np.ones(len(rows)), ramps])
    slopes = np.eye(len(joints))[1:] / widths[:, None]
    bends = np.diff(slopes, axis=0) / (1 / widths[:-1] + 1 / widths[1:])[:, None] / _BEND
    lowest = np.append(-np.inf, np.full(len(widths), _LEAST_RISE))

    def loss(terms: Floats) -> float:
        log_odds = design @ terms
        misfit = rows @ np.logaddexp(0, log_odds) - hits @ log_odds
        return float(misfit + np.square(bends @ terms).sum() / 2)

    terms = np.append(logit(hits.sum() / rows.sum()), lowest[1:])
    for _ in range(100):
        log_odds = design @ terms
        chance = expit(log_odds)
        weight = np.sqrt(rows * np.maximum(chance * (1 - chance), _NEAREST_TO_CERTAIN))
        system = np.vstack([design * weight[:, None], bends])
        wanted = np.append(weight * log_odds + (hits - rows * chance) / weight, 0 * widths[1:])
        step = lsq_linear(system, wanted, (lowest, np.inf), method="bvls").x - terms
        before = loss(terms)
        while loss(terms + step) > before:
            step /= 2
        terms = terms + step
        if before - loss(terms) < 1e-9:
            break
    return np.cumsum(terms)
