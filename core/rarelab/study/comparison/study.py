"""Running a comparison: what is left to fit, and the result so far."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np

from rarelab.errors import RarelabError
from rarelab.params import Param
from rarelab.samplers import Family, method_named
from rarelab.study.comparison.cluster import run_on_cluster
from rarelab.study.comparison.column import BestColumn
from rarelab.study.comparison.folds import Part, fold_notes
from rarelab.study.comparison.ledger import Ledger
from rarelab.study.comparison.plan import BEST_COLUMN, ComparisonPlan, Entry, entries_of
from rarelab.study.comparison.result import Comparison
from rarelab.study.comparison.verdicts import Judge
from rarelab.study.comparison.work import Job, for_workers, make_sampler
from rarelab.study.comparison.workers import Stop, run_here, run_on_workers
from rarelab.study.fitting import training_rows
from rarelab.study.lab import Lab, split_key
from rarelab.study.recipe import Choice, Recipe
from rarelab.study.threads import CORES
from rarelab.wording import count, percent, quoted

WORKERS = Param(
    "Workers",
    "How many processes fit at once. By default, one a core.",
    int,
    1,
    256,
    name="workers",
)
_METHODS_PER_JOB = 4
"""More would share more searches, but lose more to a cancel and leave cores idle at the end."""
_ORDER = (Family.UNCHANGED, Family.COMBINED, Family.CLEANING, Family.OVER, Family.UNDER)
"""The baseline first, as every row needs it. Then the slowest, so that the cores end together."""
_ATTEMPTS = 3
_LOST = "Its worker stopped each time it was tried, perhaps for lack of memory."

Batch = tuple[Part, list[Entry]]


class Study:
    """A plan on a table. Its fits stay in the lab, where any later study finds them."""

    def __init__(self, lab: Lab, recipe: Recipe, plan: ComparisonPlan) -> None:
        self.lab, self.recipe, self.plan = lab, recipe, plan
        self.dataset = dataset = lab.dataset(recipe)
        if plan.measure.is_macro and len(dataset.classes) < 3:
            raise RarelabError(f"{plan.measure.title} is for three or more classes.")
        plan.measure.decision(recipe.decision)  # Refuses costs that are both zero.
        self.entries = entries_of(plan, recipe)
        self._ledger = lab.remember("comparison", split_key(recipe), self._new_ledger)
        self._draws = self._ledger.draws(plan.folds, plan.repeats)
        self._parts: list[Part] = [
            part
            for draw in self._draws
            for fold in draw
            for part in (fold, *(fold.inner if plan.measure.is_tuned else ()))
        ]
        self._lost: set[Entry] = set()

    def remaining(self) -> dict[Entry, list[Part]]:
        """The fits still to make. A row that has failed, or whose baseline has, needs none."""
        broken = {e.model for e in self.entries if e.is_baseline and self._failure(e)}
        missing = {
            entry: [part for part in self._parts if (entry, part) not in self._ledger.outcomes]
            for entry in self.entries
            if not self._failure(entry)
            and (self.entries[0] if entry.is_reference else entry).model not in broken
        }
        return {entry: parts for entry, parts in missing.items() if parts}

    def progress(self) -> tuple[int, int]:
        """The fits that are settled, and all that the plan needs."""
        total = len(self.entries) * len(self._parts)
        return total - sum(map(len, self.remaining().values())), total

    def run(
        self,
        *,
        workers: int | None = None,
        scheduler: str | None = None,
        stop: Stop = lambda: False,
        on_progress: Callable[[int, int], object] | None = None,
    ) -> Comparison:
        """Make the remaining fits, until ``stop`` says otherwise. One worker means this process."""
        WORKERS.check(workers)
        runner: Callable[..., Any] = partial(run_on_workers, most=workers or CORES)
        if scheduler is not None:
            runner = partial(run_on_cluster, scheduler=scheduler)
        elif workers == 1:
            runner = run_here
        self._lost = set()
        for attempt in range(_ATTEMPTS):
            # After a worker is lost, methods go one to a job, so the culprit fails alone.
            batches = self._batches(1 if attempt else _METHODS_PER_JOB)
            if not batches or stop():
                break
            jobs = takewhile(lambda _: not stop(), self._jobs(batches))
            with closing(runner(for_workers(self.dataset), jobs, stop)) as results:
                for done in results:
                    part, entries = batches[done.number]
                    self._ledger.fits[part].update(done.fits)
                    for entry, outcome in zip(entries, done.outcomes, strict=True):
                        self._ledger.outcomes[entry, part] = outcome
                    if on_progress is not None:
                        on_progress(*self.progress())
        if not stop():
            self._lost = set(self.remaining())
        return self.result()

    def result(self) -> Comparison:
        """The comparison so far. Another thread may be running the study meanwhile."""
        outcomes, states = self._ledger.outcomes, {}
        for entry in self.entries:
            complete = all((entry, part) in outcomes for part in self._parts)
            states[entry] = complete, self._failure(entry)
        judge = Judge(self._ledger, self._draws, self.plan.measure, self.recipe.decision)
        return Comparison(
            self.recipe,
            self.plan,
            self.dataset,
            tuple(judge.rows(self.entries, states)),
            sum(map(len, self._draws)),
            self._design(),
            tuple(self._notes()),
        )

    def make_model(self, entry: Entry, seed: int) -> Any:
        if entry.model == BEST_COLUMN:
            return BestColumn(self.dataset.positive_code)
        return replace(self.recipe, model=entry.model, seed=seed).make_model()

    def _new_ledger(self) -> Ledger:
        # A table that no row could learn from is refused here, and not once in every row.
        training_rows(self.dataset, np.unique(self.dataset.codes, return_index=True)[1])
        return Ledger(self.dataset, self.lab.splitter(self.recipe), self.recipe.seed)

    def _failure(self, entry: Entry) -> str | None:
        outcomes = (self._ledger.outcomes.get((entry, part)) for part in self._parts)
        reasons = (outcome.failure for outcome in outcomes if outcome and outcome.failure)
        return next(reasons, _LOST if entry in self._lost else None)

    def _batches(self, most_methods: int) -> list[Batch]:
        """Methods of a family search alike, so they go together. Rows finish family by family."""
        remaining = {entry: set(parts) for entry, parts in self.remaining().items()}
        families: dict[int, dict[Choice, list[Entry]]] = defaultdict(lambda: defaultdict(list))
        for entry in remaining:
            place = _ORDER.index(method_named(entry.method.name).family)
            families[len(_ORDER) if entry.is_reference else place][entry.method].append(entry)
        batches = []
        for _, family in sorted(families.items()):
            methods = list(family.values())
            for start in range(0, len(methods), most_methods):
                together = [e for method in methods[start : start + most_methods] for e in method]
                for part in self._parts:
                    if entries := [entry for entry in together if part in remaining[entry]]:
                        batches.append((part, entries))
        return batches

    def _jobs(self, batches: list[Batch]) -> Iterator[Job]:
        """Each is made as a worker comes free, so it knows of the fits made before it."""
        for number, (part, entries) in enumerate(batches):
            models: dict[Choice, dict[int, Any]] = defaultdict(dict)
            for entry in entries:
                model = self.make_model(entry, part.seed)
                models[entry.method][self._ledger.model_number(entry)] = model
            trials = [
                (make_sampler(method, part.seed), its_models)
                for method, its_models in models.items()
            ]
            whole = len(self.dataset.y) * (1 - self.recipe.split.test_share)
            yield Job(number, part.split, trials, frozenset(self._ledger.fits[part]), whole)

    def _design(self) -> str:
        folds, repeats = max(map(len, self._draws)), len(self._draws)
        times = f", drawn {repeats} times" if repeats > 1 else ""
        tuning = (
            " Thresholds and calibrations are learnt on inner folds of each fold’s training rows."
            if self.plan.measure.is_tuned
            else ""
        )
        return (
            f"Every row is judged on the same {count(folds, 'fold')}{times}, split "
            f"{self._ledger.splitter.description}. Only training rows are resampled.{tuning}"
        )

    def _notes(self) -> list[str]:
        dataset, plan, rule = self.dataset, self.plan, self.recipe.decision
        notes = fold_notes(self._draws, dataset, plan.folds, plan.repeats)
        if plan.measure.is_macro:
            notes.append(
                f"Each of the {len(dataset.classes)} classes is judged against the rest, and "
                "counts equally in the folds that test it. Counts and curves are those of "
                f"{quoted(dataset.positive)}."
            )
        elif len(dataset.classes) > 2:
            notes.append(
                f"Of the {len(dataset.classes)} classes, the figures are those of "
                f"{quoted(dataset.positive)} against the rest. The macro metrics cover them all."
            )
        if plan.metric == "cost":
            notes.append(
                f"A miss costs {rule.miss_cost:,.12g} and a false alarm "
                f"{rule.false_alarm_cost:,.12g}."
            )
        if rule.prevalence is not None and not plan.measure.is_macro:
            notes.append(f"Metrics are for a real prevalence of {percent(rule.prevalence)}.")
        return notes


def compare(
    lab: Lab,
    recipe: Recipe | None = None,
    plan: ComparisonPlan | None = None,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
) -> Comparison:
    """Say whether any method beats no resampling on the lab's table."""
    study = Study(lab, recipe or Recipe(), plan or ComparisonPlan())
    return study.run(workers=workers, scheduler=scheduler)
