"""What a worker does: resample one part's training rows, fit, and score its test rows."""

import hashlib
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from rarelab.arrays import Floats
from rarelab.data.dataset import Dataset
from rarelab.data.reading import Table
from rarelab.errors import RarelabError
from rarelab.samplers import Resampled, Sampler, method_named
from rarelab.study.fitting import score, training_rows
from rarelab.study.recipe import Choice
from rarelab.study.splits import Split
from rarelab.study.threads import one_core

FitKey = tuple[int, bytes]
"""A model's number, and the digest of the sample that it was fitted on."""


@dataclass(frozen=True, eq=False)
class Job:
    """Methods that work on the same rows, and so share their searches."""

    number: int
    split: Split
    trials: list[tuple[Sampler, dict[int, Any]]]
    """Each sampler, with the unfitted models that learn from it, by number."""
    known: frozenset[FitKey]
    """Fits that exist already."""
    whole: float | None = None
    """The number of training rows that class targets are meant for."""


@dataclass(frozen=True, eq=False)
class Fit:
    scores: Floats
    """Of the positive class, for the test rows."""
    macro: dict[str, float]
    column: str | None
    """The column that the single-column reference chose."""


@dataclass(frozen=True)
class Outcome:
    """Either the key of a fit or the reason that there is none."""

    key: FitKey | None = None
    notes: tuple[str, ...] = ()
    failure: str | None = None


@dataclass(frozen=True, eq=False)
class Done:
    number: int
    outcomes: list[Outcome] = field(default_factory=list)
    """One for each model of each trial, in order."""
    fits: dict[FitKey, Fit] = field(default_factory=dict)


def for_workers(dataset: Dataset) -> Dataset:
    """The inputs and classes alone: identifiers and ignored columns never leave this process."""
    nothing = pd.DataFrame()
    return replace(dataset, table=Table(nothing, ""), frame=nothing)


def make_sampler(method: Choice, seed: int) -> Sampler:
    return method_named(method.name).build(method.values, seed)


def run_job(dataset: Dataset, job: Job) -> Done:
    done = Done(job.number)
    with one_core():
        rows = training_rows(dataset, job.split.train, job.whole)
        for sampler, models in job.trials:
            try:
                sample = sampler.resample(rows)
            except Exception as error:
                done.outcomes.extend(Outcome(failure=_reason(error)) for _ in models)
                continue
            digest = _digest(sample)
            for number, model in models.items():
                key = number, digest
                try:
                    if key not in job.known and key not in done.fits:
                        done.fits[key] = _fit(model, sample, dataset, job.split)
                    done.outcomes.append(Outcome(key, sample.notes))
                except Exception as error:
                    done.outcomes.append(Outcome(failure=_reason(error)))
    return done


def _fit(model: Any, sample: Resampled, dataset: Dataset, split: Split) -> Fit:
    model.fit(sample.X, sample.y.cat.codes.to_numpy(), sample.weights)
    scored = score(model, dataset, split.test)
    # A model that scores a row as NaN fails here, in its own row, and not when results are read.
    sweeps = scored.class_sweeps if len(dataset.classes) > 2 else scored.sweep
    macro = {
        name: getattr(sweeps, name)
        for name in ("macro_average_precision", "macro_roc_auc")
        if len(dataset.classes) > 2
    }
    return Fit(scored.scores.copy(), macro, getattr(model, "column_", None))


def _digest(sample: Resampled) -> bytes:
    digest = hashlib.sha256(pd.util.hash_pandas_object(sample.X, index=False).to_numpy().tobytes())
    digest.update(sample.y.cat.codes.to_numpy().tobytes())
    if sample.weights is not None:
        digest.update(sample.weights.tobytes())
    return digest.digest()


def _reason(error: Exception) -> str:
    if isinstance(error, MemoryError):
        return "There is not enough memory for it."
    return str(error) if isinstance(error, RarelabError) else f"{type(error).__name__}: {error}"
