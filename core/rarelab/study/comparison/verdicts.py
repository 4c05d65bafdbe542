"""From the fits so far to the rows of the leaderboard."""

from collections import Counter
from dataclasses import replace

import numpy as np

from rarelab.arrays import Floats
from rarelab.metrics import (
    ConfusionMatrix,
    Difference,
    Interval,
    Sweep,
    ThresholdRule,
    judge,
    paired_difference,
)
from rarelab.study.comparison.folds import Fold
from rarelab.study.comparison.ledger import Ledger
from rarelab.study.comparison.measures import Measure
from rarelab.study.comparison.plan import Entry
from rarelab.study.comparison.result import Row
from rarelab.wording import count, quoted

_MOST_NOTES = 2


class Judge:
    def __init__(
        self, ledger: Ledger, draws: list[list[Fold]], measure: Measure, rule: ThresholdRule
    ) -> None:
        self._ledger, self._measure, self._rule = ledger, measure, rule
        self._folds = [fold for draw in draws for fold in draw]
        self._repeats = len(draws)

    def rows(self, entries: list[Entry], states: dict[Entry, tuple[bool, str | None]]) -> list[Row]:
        """``states`` says whether each entry has all its fits, and why it failed, if it did."""
        baselines = {entry.model: entry for entry in entries if entry.is_baseline}
        rivals = {entry: baselines.get(entry.model, entries[0]) for entry in entries}
        rows = {}
        for entry in entries:
            title = _title(entry, several_models=len(baselines) > 1)
            complete, failure = states[entry]
            rival_complete, rival_failure = states[rivals[entry]]
            if failure is None and rival_failure is not None:
                failure = "Its baseline failed, so there is nothing to judge it against."
            rows[entry] = Row(entry, title, "pending" if failure is None else "failed", failure)
            if failure is None and complete and rival_complete:
                rows[entry] = self._measured(rows[entry], rivals[entry])

        # A row still to come counts as a comparison already, so no verdict is later taken back.
        family = [e for e in entries if not e.is_baseline and rows[e].failure is None]
        metric = self._measure.name
        differences = [
            self._difference(rows[e].per_fold[metric], rows[rivals[e]].per_fold[metric])
            if rows[e].is_finished
            else Difference(0.0, 0.0, len(self._folds))
            for e in family
        ]
        judgements = judge(differences, higher_is_better=self._measure.higher_is_better)
        for entry, judgement in zip(family, judgements, strict=True):
            if rows[entry].is_finished:
                # Two folds can give an interval far wider than any difference of shares can be.
                most = np.inf if metric == "cost" else 1.0
                ends = Interval(*np.clip(judgement.interval, -most, most).tolist())
                bounded = replace(judgement, interval=ends)
                rows[entry] = replace(rows[entry], verdict=judgement.verdict, judgement=bounded)
        return list(rows.values())

    def _measured(self, row: Row, rival: Entry) -> Row:
        ledger, entry, measure = self._ledger, row.entry, self._measure
        figures = [ledger.figures(entry, fold, self._rule.prevalence) for fold in self._folds]
        per_fold = {name: np.array([each[name] for each in figures]) for name in figures[0]}
        tp, fp = per_fold.pop("tp"), per_fold.pop("fp")
        if measure.is_tuned:
            per_fold[measure.name] = np.array(
                [ledger.tuned(entry, fold, measure, self._rule) for fold in self._folds]
            )
        values = per_fold[measure.name]
        low, high = self._difference(values, np.zeros(len(values))).interval
        row = replace(
            row,
            verdict="baseline",
            per_fold=per_fold,
            value=float(values.mean()),
            band=Interval(max(low, 0.0), high if measure.name == "cost" else min(high, 1.0)),
            notes=self._notes(entry),
            pooled=lambda: Sweep(*ledger.pooled(entry, [*self._folds]), self._rule.prevalence),
        )
        column, times = Counter(ledger.fit(entry, f).column for f in self._folds).most_common(1)[0]
        if column is not None:
            # Its scores are ranks, for which 0.5 means nothing.
            if measure.is_macro:
                return replace(row, title=f"{entry.model_title} for each class (reference)")
            note = f"{quoted(column)} was the best in {times} of {count(len(values), 'fold')}."
            title = f"{entry.model_title}: {column} (reference)"
            return replace(row, title=title, column=column, notes=(note,))
        matched = sum(
            ledger.found_among(rival, fold, flagged)
            for fold, flagged in zip(self._folds, (tp + fp).tolist(), strict=True)
        )
        return replace(row, at_half=self._matrix(tp, fp), matched_found=matched / self._repeats)

    def _difference(self, ours: Floats, theirs: Floats) -> Difference:
        return paired_difference(
            ours,
            theirs,
            test_rows=float(np.mean([len(fold.split.test) for fold in self._folds])),
            training_rows=float(np.mean([len(fold.split.train) for fold in self._folds])),
        )

    def _matrix(self, tp: Floats, fp: Floats) -> ConfusionMatrix:
        tested = sum(len(fold.split.test) for fold in self._folds)
        is_positive = self._ledger.dataset.is_positive
        positives = sum(int(is_positive[fold.split.test].sum()) for fold in self._folds)
        cells = tested - positives - fp.sum(), fp.sum(), positives - tp.sum(), tp.sum()
        tn, false_alarms, fn, found = (float(cell) / self._repeats for cell in cells)
        return ConfusionMatrix(tn, false_alarms, fn, found, self._rule.prevalence)

    def _notes(self, entry: Entry) -> tuple[str, ...]:
        """Those of one fold: the others' differ only in their counts."""
        each = (self._ledger.outcomes[entry, fold].notes for fold in self._folds)
        return max(each, key=len)[:_MOST_NOTES]


def _title(entry: Entry, several_models: bool) -> str:
    if entry.is_reference:
        return f"{entry.model_title} (reference)"
    return f"{entry.method_title} · {entry.model_title}" if several_models else entry.method_title
