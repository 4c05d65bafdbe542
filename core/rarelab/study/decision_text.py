"""What a decision means, in plain sentences for someone who counts cases and money."""

import math

import numpy as np

from rarelab.arrays import Floats
from rarelab.metrics import STATISTICS, ConfusionMatrix, Interval, brier
from rarelab.metrics.shares import row_weights
from rarelab.study.decision import Decision
from rarelab.study.score_scale import score_text
from rarelab.wording import UNDEFINED, count, figure, percent, quoted

FEW_POSITIVES = 30
_TOP_SHARE = 0.1


def batch_size(prevalence: float) -> int:
    """A round number of cases: 1,000, or as many more as it takes to hold ten positives."""
    return int(10 ** max(3, math.ceil(math.log10(9.5 / prevalence))))


def stakeholder_sentence(matrix: ConfusionMatrix) -> str:
    """``Of 1,000 cases you review 108 and catch 16 of the 18.``"""
    cases = batch_size(matrix.prevalence)
    _, fp, fn, tp = matrix.among(cases)
    positives = f"{round(tp + fn):,}"
    if not matrix.flagged:
        return f"Of {cases:,} cases you review none and miss all {positives}."
    # Rounding must not turn a few misses into none.
    if fn and round(tp) == round(tp + fn):
        caught = f"nearly all of the {positives}"
    else:
        caught = f"{_about(tp)} of the {positives}" if fn else f"all {positives}"
    return f"Of {cases:,} cases you review {_about(tp + fp)} and catch {caught}."


def share_with_interval(share: float, interval: Interval) -> str:
    """``89% (52% to 99.7%)``."""
    if math.isnan(share):
        return UNDEFINED
    return f"{percent(share)} ({percent(interval.low)} to {percent(interval.high)})"


def area_with_interval(area: float, interval: Interval) -> str:
    return f"{_small_figure(area)} ({_area_span(interval)})"


def amount(value: float) -> str:
    """A cost or a multiple: whole when large, and to three digits when small."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def subject(decision: Decision) -> str:
    """The rows that are judged, and the class that is sought among them."""
    dataset, sweep = decision.test.dataset, decision.sweep
    others = len(dataset.classes) - 1
    against = f", against the other {others:,} classes as one" if others > 1 else ""
    return (
        f"{count(sweep.total, 'test row')}, {sweep.positives:,} of them "
        f"{quoted(dataset.positive)}{against}. Brackets hold 95% intervals."
    )


def origin(decision: Decision) -> str:
    """Where the threshold came from, and how its target fared on the test rows."""
    rule, matrix = decision.rule, decision.matrix
    if rule.rule == "fixed":
        return (
            "A threshold set by hand while looking at these test rows is chosen on them, so "
            "expect less on new ones. A rule chooses on training rows."
        )
    chosen = (
        f"The threshold, {score_text(decision.threshold)}, was chosen on out-of-fold "
        f"scores of {count(decision.chosen.expected.total, 'training row')}."
    )
    outcome = ""
    if rule.rule in ("recall", "precision"):
        reached, target = getattr(matrix, rule.rule), getattr(rule, f"min_{rule.rule}")
        if not reached >= target:
            outcome = f"The test rows fall short of the {percent(target)} required."
    elif rule.rule in ("top-n", "top-share"):
        outcome = (
            "New rows may not keep to the capacity: in a batch like the "
            f"{count(matrix.total, 'test row')} it flags "
            f"{_about(matrix.flagged_share * matrix.total)} ({percent(matrix.flagged_share)})."
        )
    return " ".join(filter(None, [chosen, decision.chosen.note, outcome]))


def evidence(decision: Decision) -> str:
    """A caution when the test rows hold few positives, and otherwise nothing."""
    positives = decision.sweep.positives
    if positives >= FEW_POSITIVES:
        return ""
    return (
        f"Little is known from {count(positives, 'test row')} of "
        f"{quoted(decision.test.dataset.positive)}: one more or fewer found moves recall by "
        f"{100 / positives:.0f} points. Go by the intervals."
    )


def population(decision: Decision) -> str:
    """What a real prevalence changes, if one was given."""
    if decision.rule.prevalence is None:
        return ""
    return (
        f"Precision, costs and probabilities are restated for a real prevalence of "
        f"{percent(decision.rule.prevalence)}. The matrix counts the test rows as they are, "
        f"{percent(decision.test.sweep.prevalence)} positive."
    )


def scores_reading(decision: Decision) -> str:
    test = decision.test
    positive, negative = (
        score_text(float(np.median(test.scores[side])))
        for side in (test.is_positive, ~test.is_positive)
    )
    return (
        f"The median score is {positive} for {quoted(test.dataset.positive)} and {negative} for "
        "the rest. Shaded rows are flagged."
    )


def roc_reading(decision: Decision) -> str:
    sweep = decision.sweep
    area = area_with_interval(sweep.roc_auc, sweep.roc_auc_interval)
    return f"ROC AUC is {area}. Guessing gets 0.5."


def precision_reading(decision: Decision) -> str:
    sweep = decision.sweep
    area = area_with_interval(sweep.average_precision, sweep.average_precision_interval)
    return f"Average precision is {area}. Guessing gets {sweep.prevalence:.2g}."


def batch_cost(decision: Decision, threshold: float) -> float:
    """What the errors at a threshold cost over `batch_size` cases."""
    rule, matrix = decision.rule, decision.sweep.at(threshold)
    per_case = matrix.cost_per_case(rule.miss_cost, rule.false_alarm_cost)
    return per_case * batch_size(matrix.prevalence)


def cost_reading(decision: Decision) -> str:
    here, nobody, everybody = (
        batch_cost(decision, threshold)
        for threshold in (decision.threshold, decision.sweep.nobody, 0)
    )
    cheaper, name = min((nobody, "nobody"), (everybody, "everybody"))
    if math.isclose(here, cheaper):
        verdict = f"It saves nothing over flagging {name}"
    elif here < cheaper:
        verdict = f"It saves {amount(cheaper - here)} over flagging {name}"
    else:
        verdict = f"Flagging {name} is cheaper by {amount(here - cheaper)}"
    return (
        f"Over {batch_size(decision.sweep.prevalence):,} cases the errors cost {amount(here)} at "
        f"this threshold, {amount(nobody)} flagging nobody and {amount(everybody)} flagging "
        f"everybody. {verdict}."
    )


def gains_reading(decision: Decision) -> str:
    curve, matrix = decision.sweep.gains_curve(), decision.matrix
    found = float(np.interp(_TOP_SHARE, curve.x, curve.y))
    text = f"The top {percent(_TOP_SHARE)} of cases hold {percent(found)} of the positives."
    if not matrix.flagged:
        return text
    return (
        f"{text} This threshold reviews {percent(matrix.flagged_share)} and finds "
        f"{percent(matrix.recall)}, {amount(matrix.recall / matrix.flagged_share)} times what "
        "picking at random would."
    )


def mean_reading(decision: Decision, name: str, values: Floats) -> str:
    """The test rows' mean score or probability beside the prevalence, which it should match."""
    sweep = decision.sweep
    weights = row_weights(sweep.positives, sweep.negatives, sweep.real_prevalence)
    mean = float(np.average(values, weights=np.where(decision.test.is_positive, *weights)))
    return (
        f"The {name} average {percent(mean)}, where {percent(sweep.prevalence)} of cases are "
        "positive."
    )


def calibration_reading(decision: Decision) -> str:
    text = f"How scores become probabilities: {decision.calibration.method}."
    if not 0 < decision.threshold <= 1:
        return text
    return (
        f"{text} The threshold, a score of {score_text(decision.threshold)}, is a probability of "
        f"{percent(float(decision.calibration(decision.threshold)))}."
    )


def brier_reading(decision: Decision) -> str:
    test, share = decision.test, decision.sweep.prevalence
    raw = brier(test.is_positive, test.scores, decision.rule.prevalence)
    return (
        f"The Brier score, for which lower is better, is {raw:.3g} for the scores, "
        f"{decision.brier:.3g} for the calibrated probabilities and {share * (1 - share):.3g} for "
        f"always answering {percent(share)}."
    )


def statistics_table(decision: Decision) -> list[tuple[str, str, str, str]]:
    """Each statistic's title, value, 95% interval if it has one, and meaning."""
    matrix, sweep = decision.matrix, decision.sweep
    values = matrix.statistics()
    intervals = {
        "sensitivity": matrix.recall_interval,
        "precision": matrix.precision_interval,
        "accuracy": Interval(values.pop("accuracy_low"), values.pop("accuracy_high")),
    }
    rows = []
    for key in dict.fromkeys(["sensitivity", "precision", "f1", "mcc", "g_mean", *values]):
        title, meaning, is_share = STATISTICS[key]
        value = percent(values[key]) if is_share else _small_figure(values[key])
        is_known = key in intervals and not math.isnan(values[key])
        span = " to ".join(map(percent, intervals[key])) if is_known else ""
        rows.append((title, value, span, meaning))
    for title, area, interval, meaning in (
        (
            "Average precision",
            sweep.average_precision,
            sweep.average_precision_interval,
            "The mean precision at the positive rows, whatever the threshold.",
        ),
        (
            "ROC AUC",
            sweep.roc_auc,
            sweep.roc_auc_interval,
            "The chance that a positive row outscores a negative one.",
        ),
    ):
        rows.append((title, _small_figure(area), _area_span(interval), meaning))
    return rows


def _area_span(interval: Interval) -> str:
    return " to ".join(map(_small_figure, interval))


def _small_figure(value: float) -> str:
    return f"{value:.2g}" if 0 < abs(value) < 0.001 else figure(value)


def _about(cases: float) -> str:
    return "fewer than 1" if 0 < cases <= 0.5 else f"{round(cases):,}"
