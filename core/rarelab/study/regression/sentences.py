"""What a trial shows, in plain sentences."""

import math

import numpy as np

from rarelab.samplers import Origin
from rarelab.study.regression.trial import FEWEST_RARE, RegressionTrial
from rarelab.wording import count, percent

_VERDICTS = {
    "better": "So on this split the method does more than a shift.",
    "worse": "So on this split a plain shift does better than the method.",
    "unclear": "So these rows do not show that the method does more than a shift.",
}


def amount(value: float) -> str:
    """A quantity in the target's units, to three figures or to the nearest whole."""
    if not 1e-4 <= abs(value) < 1e12:
        return f"{value:.3g}"
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value))))}f}"


def reading(trial: RegressionTrial) -> str:
    """The gain, its cost, and whether a constant does as well."""
    ours, plain = trial.method.errors, trial.baseline.errors
    rare = count(trial.rare_rows, "rare row")
    if trial.plan.is_baseline:
        return (
            f"The model misses the {rare} by {amount(plain.rare)} on average, and the others by "
            f"{amount(plain.usual)}. Choose a method to see what narrowing that gap costs."
        )
    sentences = [
        f"With {_in_sentence(trial)}, the error on the {rare} {_move(plain.rare, ours.rare)}, "
        f"and on the others it {_move(plain.usual, ours.usual)}."
    ]
    if trial.shift:
        shifted = trial.shifted.errors
        sentences.append(
            f"With no resampling, just {shifting(trial)} gives {amount(shifted.rare)} and "
            f"{amount(shifted.usual)}."
        )
    if trial.rare_rows < FEWEST_RARE:
        sentences.append(f"With only {rare} to test on, any difference may be luck.")
    else:
        sentences.append(_VERDICTS[trial.verdict])
    return " ".join(sentences)


def shifting(trial: RegressionTrial) -> str:
    below, above = trial.baseline.rare
    shift = amount(trial.shift)
    if below is None:
        return f"adding {shift} to every prediction"
    if above is None:
        return f"taking {shift} off every prediction"
    return f"moving every prediction {shift} towards the nearer rare end"


def against_constants(trial: RegressionTrial) -> str:
    """Whether the model has learnt anything at all."""
    *_, mean, median = (predicted.errors for predicted in trial.contenders.values())
    rmse = min(trial.method.errors.rmse, trial.baseline.errors.rmse)
    overall = min(trial.method.errors.overall, trial.baseline.errors.overall)
    if rmse >= mean.rmse:
        return (
            f"Always guessing the mean has an RMSE of {amount(mean.rmse)}, which no model here "
            "beats: the inputs may say little about this number."
        )
    beaten = f"The best RMSE is {percent(1 - rmse / mean.rmse)} below that of guessing the mean."
    if overall < median.overall:
        return beaten
    return f"{beaten} But over all rows, always guessing the median misses by less."


def training_change(trial: RegressionTrial) -> str:
    """What the method did, and the rare range's share of what the model learns from."""
    change = trial.sample.change
    weights = change.sample.weights
    rare_before, rare_after = change.before[1], change.after[1]
    held = f"{rare_before:,} of {count(len(change.rows), 'training row')}"
    share = percent(rare_before / len(change.rows))
    if weights is None and not len(change.sample.removed) and not _added(trial):
        return f"The rare range holds {held} ({share})."
    after = percent(float(np.average(change.codes_after, weights=weights)))
    now = f"{after} of the weight" if weights is not None else f"{rare_after:,} rows ({after})"
    return (
        f"{trial.plan.method_title} {change.summary}. The rare range held {held} ({share}), "
        f"and now holds {now}."
    )


def _added(trial: RegressionTrial) -> bool:
    return bool((trial.sample.change.sample.origin != Origin.ORIGINAL).any())


def _in_sentence(trial: RegressionTrial) -> str:
    title = trial.plan.method_title
    return title if title[1].isupper() else title.lower()


def _move(before: float, after: float) -> str:
    if amount(before) == amount(after):
        return f"stays at {amount(after)}"
    return f"{'falls' if after < before else 'rises'} from {amount(before)} to {amount(after)}"
