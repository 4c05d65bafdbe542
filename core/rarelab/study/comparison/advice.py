"""A comparison in plain words, which claim no more than its verdicts do."""

from typing import TYPE_CHECKING

from rarelab.wording import count, listed, quoted

if TYPE_CHECKING:
    from rarelab.study.comparison.result import Comparison, Row


def headline(comparison: "Comparison") -> str:
    best = comparison.recommended
    if not comparison.is_finished:
        return "The study is not finished."
    if best is None:
        return "Nothing could be compared."
    if not _methods(comparison):
        return "No method was compared with the baseline."
    if not best.entry.is_baseline:
        return f"Yes: {best.entry.method_title} beats no resampling."
    if any(row.verdict == "better" for row in _methods(comparison)):
        return "Only with a weaker model."
    return "No method is shown to beat no resampling."


def recommendation(comparison: "Comparison") -> str:
    best = comparison.recommended
    if not comparison.is_finished:
        return "There is no recommendation until every row is in."
    if best is None:
        return f"The baseline could not be fitted. {comparison.baseline.failure}"
    sentences = [
        *(_keep(comparison, best) if best.entry.is_baseline else _adopt(comparison, best)),
        *_others(comparison, best),
        *_references(comparison, best),
    ]
    return " ".join(sentences)


def spread_reading(comparison: "Comparison") -> str:
    """What the paired differences show."""
    verdicts = [row.verdict for row in _methods(comparison)]
    tally = [
        f"{number} {'is' if number == 1 else 'are'} {verdict}"
        for verdict in ("better", "worse", "unclear")
        if (number := verdicts.count(verdict))
    ]
    tried = sum(not (row.entry.is_baseline or row.failure) for row in comparison.rows)
    aside = ", references aside" if any(row.entry.is_reference for row in comparison.rows) else ""
    return (
        (f"Of the methods{aside}, {listed(tally)}. " if verdicts else "")
        + "A bar that crosses zero is unclear. The bars allow for folds that share training rows"
        + (f", and for making {tried} comparisons at once." if tried > 1 else ".")
    )


def half_reading(comparison: "Comparison") -> str:
    """What the figures at 0.5 seem to show, and what they do."""
    counted = [(row, row.at_half) for row in _methods(comparison) if row.at_half is not None]
    if not counted:
        return ""
    row, matrix = max(counted, key=lambda pair: pair[1].f1)
    plain = comparison.baseline_of(row).at_half
    assert plain is not None, "a row is finished only after its baseline"
    return (
        f"At 0.5, {row.title} finds {matrix.tp:,.0f} of {matrix.positives:,.0f}, with "
        f"{count(matrix.fp, 'false alarm')}, and no resampling finds {plain.tp:,.0f}, with "
        f"{plain.fp:,.0f}. Flagging as many rows without resampling finds "
        f"{row.matched_found:,.0f}. A gain at a fixed threshold proves nothing, so these figures "
        "get no verdict."
    )


def sweep_reading(comparison: "Comparison") -> str:
    points = [row for row in comparison.leaderboard if row in comparison.sweep_rows]
    if not (points and points[0].is_finished):
        return ""
    top = points[0]
    lesson = {
        "better": "Even so, it beats no resampling",
        "worse": "It is still worse than no resampling",
        "unclear": "It is not shown to beat no resampling",
    }[top.verdict]
    return (
        f"The best of the {count(len(points), 'setting')} is {top.entry.method_title}, at "
        f"{comparison.figure(top.value)} against {comparison.figure(comparison.baseline.value)}. "
        f"The best of several is partly lucky, so each counts as a comparison. {lesson}."
    )


def _methods(comparison: "Comparison") -> list["Row"]:
    """Those that were judged, best first."""
    return [r for r in comparison.leaderboard if r.judgement and not r.entry.is_reference]


def _model(row: "Row") -> str:
    """The model's title inside a sentence. One like AdaBoost keeps its capitals."""
    title = row.entry.model_title
    return title[0].lower() + title[1:] if title.split()[0][1:].islower() else title


def _chance(comparison: "Comparison", best: "Row") -> str:
    if comparison.measure.name == "average_precision" and best.at_half is not None:
        return f", where guessing gets {comparison.figure(best.at_half.statistics()['prevalence'])}"
    return ", where guessing gets 0.5" if comparison.measure.name == "roc_auc" else ""


def _keep(comparison: "Comparison", best: "Row") -> list[str]:
    sentences = [
        f"Use {_model(best)} without resampling, and choose its threshold to suit your costs. "
        f"Its {comparison.measure.noun} is {comparison.figure(best.value)} over "
        f"{count(comparison.folds, 'fold')}{_chance(comparison, best)}."
    ]
    own = [row for row in _methods(comparison) if row.entry.model == best.entry.model]
    if own and own[0].verdict == "unclear":
        sentences.append(
            f"The best of the methods, {own[0].entry.method_title}, changes it by "
            f"{comparison.change(own[0])}, which chance could explain."
        )
    return sentences


def _adopt(comparison: "Comparison", best: "Row") -> list[str]:
    verb = "raises" if comparison.measure.higher_is_better else "lowers"
    tried = sum(row.judgement is not None for row in comparison.rows)
    allowing = f", allowing for all {tried} comparisons" if tried > 1 else ""
    return [
        f"Use {best.entry.method_title} with {_model(best)}. It {verb} the "
        f"{comparison.measure.noun} from {comparison.figure(comparison.baseline_of(best).value)} "
        f"to {comparison.figure(best.value)} over {count(comparison.folds, 'fold')}, a change of "
        f"{comparison.change(best)}{allowing}."
    ]


def _others(comparison: "Comparison", best: "Row") -> list[str]:
    sentences = []
    for verdict, words in (
        ("better", "Also better than" if best.verdict == "better" else "Better than"),
        ("worse", "Clearly worse than"),
    ):
        titles = [r.title for r in _methods(comparison) if r.verdict == verdict and r is not best]
        if titles:
            sentences.append(f"{words} no resampling: {listed(titles, 4)}.")
    if failed := [row.title for row in comparison.rows if row.failure]:
        sentences.append(f"{listed(failed, 4)} could not be run.")
    if sum(row.verdict == "baseline" for row in comparison.rows) > 1:
        sentences.append("The models are ranked by their means, and not tested against each other.")
    return sentences


def _reference(row: "Row") -> str:
    if row.column is not None:
        return f"sorting by {quoted(row.column)} alone"
    return _model(row) if row.can_open else "sorting by one column for each class"


def _references(comparison: "Comparison", best: "Row") -> list[str]:
    """The simple references that the first model does not clearly beat."""
    first = comparison.baseline
    ahead: list[str] = []
    level: list[str] = []
    for row in comparison.leaderboard:
        if row.entry.is_reference and row.verdict in ("better", "unclear"):
            described = f"{_reference(row)} ({comparison.figure(row.value)})"
            (ahead if row.verdict == "better" else level).append(described)
    model = _model(first) if best is first else f"{_model(first)} without resampling"
    findings = [
        *([f"does worse than {listed(ahead)}"] if ahead else []),
        *([f"is not shown to do better than {' or '.join(level)}"] if level else []),
    ]
    if not findings:
        return []
    leads = comparison.leaderboard[0].entry.is_reference
    opening = "Consider something simpler, though:" if leads else "Note that"
    return [f"{opening} {model} {', and '.join(findings)}."]
