"""One visitor's comparison: its plan, and the thread that runs it behind every page."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field, replace

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages import _state
from rarelab.errors import RarelabError
from rarelab.study.comparison import Comparison, ComparisonPlan, Study
from rarelab.study.comparison.estimate import study_forecast
from rarelab.study.forecast import is_large
from rarelab.study.lab import split_key
from rarelab.study.recipe import Recipe

_RECONNECT_SECONDS = 3
"""A tab that is gone for this long is taken to be closed."""


class Run:
    """A study under way. It stops if it is cancelled, its tab closes, or its table changes."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.outcome: Future[Comparison] = Future()
        self._cancelled = threading.Event()
        self._visit, self._bench = _state.visit(), _state.bench()
        self._is_open = _tab_watcher()
        threading.Thread(target=self._work, name="comparison", daemon=True).start()

    @property
    def is_active(self) -> bool:
        return not (self.outcome.done() or self._cancelled.is_set())

    def cancel(self) -> None:
        self._cancelled.set()

    def _should_stop(self) -> bool:
        same_table = self._visit.bench is self._bench
        same_split = split_key(self._bench.recipe) == split_key(self.study.recipe)
        if not (same_table and same_split and self._is_open()):
            self.cancel()
        return self._cancelled.is_set()

    def _work(self) -> None:
        try:
            if is_large(self.study.lab, self.study.recipe):
                study_forecast(self.study).check_memory()
            self.outcome.set_result(self.study.run(stop=self._should_stop))
        except Exception as error:
            self.outcome.set_exception(error)


@dataclass
class Desk:
    plan: ComparisonPlan = field(default_factory=ComparisonPlan)
    pinned: Recipe | None = None
    """The recipe when a study was first run. Until then, the plan follows the Playground."""
    run: Run | None = None
    study: Study | None = None
    """The one that the page last showed."""
    finished: Comparison | None = None


def desk() -> Desk:
    kept: Desk = _state.bench().kept.setdefault("comparison", Desk())
    return kept


def study_recipe() -> Recipe:
    """Opening a row changes the Playground's method and model, which must not change the study."""
    recipe, pinned = _state.bench().recipe, desk().pinned
    return recipe if pinned is None else replace(recipe, method=pinned.method, model=pinned.model)


def current_study() -> Study:
    """The plan on the current table. A run under way moves over to it, and keeps its fits."""
    here, recipe = desk(), study_recipe()
    if here.study is not None and (here.study.recipe, here.study.plan) == (recipe, here.plan):
        return here.study
    try:
        here.study = Study(_state.bench().lab, recipe, here.plan)
    except RarelabError:
        _retire(here)
        raise
    if here.run is not None and _work_of(here.run.study) != _work_of(here.study):
        carry_on = here.run.is_active and split_key(here.run.study.recipe) == split_key(recipe)
        _retire(here)
        here.run = Run(here.study) if carry_on else None
    return here.study


def start() -> None:
    here = desk()
    here.pinned = study_recipe()
    _retire(here)
    here.run = Run(current_study())


def latest() -> Comparison | None:
    """The last finished comparison, if it is of the current table, columns, split and seed."""
    here = desk()
    for comparison in (_finished(here.run), here.finished):
        if comparison and split_key(comparison.recipe) == split_key(_state.bench().recipe):
            return comparison
    return None


def note_shown(comparison: Comparison) -> None:
    """Keep what the page shows, once it is finished, for the pages that reuse it."""
    here = desk()
    if comparison.is_finished:
        _retire(here)
        here.finished = comparison


def _retire(here: Desk) -> None:
    if here.run is not None:
        here.finished = _finished(here.run) or here.finished
        here.run.cancel()
        here.run = None


def _finished(run: Run | None) -> Comparison | None:
    if run is None or not run.outcome.done() or run.outcome.exception():
        return None
    return run.outcome.result() if run.outcome.result().is_finished else None


def _work_of(study: Study) -> Hashable:
    """Studies that agree in this need the same fits."""
    plan = study.plan
    shape = plan.folds, plan.repeats, plan.measure.is_tuned
    return split_key(study.recipe), frozenset(study.entries), shape


def _tab_watcher() -> Callable[[], bool]:
    """Tells, from any thread, whether this visitor's tab is still open."""
    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return lambda: True
    server, session, seen = runtime.get_instance(), context.session_id, time.monotonic()

    def is_open() -> bool:
        nonlocal seen
        if server.is_active_session(session):
            seen = time.monotonic()
        return time.monotonic() - seen < _RECONNECT_SECONDS

    return is_open
