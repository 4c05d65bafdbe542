"""Warm worker processes, shared fairly between the studies that run at once.

joblib's own process pool is one queue for the whole program, and can only be stopped whole. Here
each process is an executor of its own, so a study can end its work without touching another's.
"""

import gc
import multiprocessing
import os
import signal
import threading
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent import futures
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

import joblib
from joblib.externals import loky

from rarelab.data.dataset import Dataset
from rarelab.study.comparison.work import Done, Job, run_job
from rarelab.study.threads import CORES

Stop = Callable[[], bool]

_IDLE_SECONDS = 600
_GRACE_SECONDS = 0.4
"""A stopped job gets this long to finish, which saves both its fits and a warm process."""
_POLL_SECONDS = 0.05
_ONE_THREAD = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "LOKY_MAX_CPU_COUNT",
    ),
    "1",
)

_changed = threading.Condition()
_idle: list[Any] = []
_runs: set["_Run"] = set()
_held: dict[str, Dataset] = {}
"""In a worker: the table of the run that it last served."""


def run_here(dataset: Dataset, jobs: Iterable[Job], stop: Stop) -> Iterator[Done]:
    for job in jobs:
        if stop():
            return
        yield run_job(dataset, job)


def run_on_workers(dataset: Dataset, jobs: Iterable[Job], stop: Stop, most: int) -> Iterator[Done]:
    """Results as they finish. A job that was stopped, or whose process died, gives none."""
    run = _Run(dataset, stop, most)
    parallel = joblib.Parallel(
        most, "threading", return_as="generator_unordered", pre_dispatch="n_jobs", batch_size=1
    )
    with _changed:
        _runs.add(run)
    results = parallel(joblib.delayed(run.do)(job) for job in jobs)
    try:
        for done in results:
            if done is not None:
                yield done
    finally:
        run.close()


def warm_up(workers: int = min(CORES, 4)) -> None:
    """Start processes behind the caller, so that their imports are over when a study begins."""
    with _changed:
        if not _runs:
            _idle.extend(_new_worker() for _ in range(workers - len(_idle)))
            for worker in _idle:
                # Also revives one that ended for being idle.
                with suppress(loky.BrokenProcessPool):
                    worker.submit(int)


def shut_down() -> None:
    """End the idle processes now, for a program that a signal is about to end."""
    with _changed:
        while _idle:
            _idle.pop().shutdown(kill_workers=True)


class _Run:
    """One study's claim on the workers."""

    def __init__(self, dataset: Dataset, stop: Stop, most: int) -> None:
        self._dataset, self._stop, self._most = dataset, stop, most
        self._token = uuid.uuid4().hex
        self._busy = 0
        self._used: set[Any] = set()
        self._closed = False

    def do(self, job: Job) -> Done | None:
        worker = self._take()
        if worker is None:
            return None
        try:
            # The table travels only to a process that turns out not to hold it.
            for dataset in (None, self._dataset):
                done: Done | None = self._wait(worker.submit(_serve, self._token, dataset, job))
                if done is not None:
                    break
            return done
        except (loky.BrokenProcessPool, TimeoutError):
            worker.shutdown(wait=False, kill_workers=True)
            worker = None
            return None
        finally:
            self._give_back(worker)

    def close(self) -> None:
        with _changed:
            self._closed = True
            _changed.wait_for(lambda: not self._busy)
            _runs.discard(self)
            if not _runs:
                while len(_idle) > max(CORES, self._most):
                    _idle.pop().shutdown(wait=False)
            for worker in self._used.intersection(_idle):
                with suppress(loky.BrokenProcessPool):
                    worker.submit(_forget, self._token)
            _changed.notify_all()

    def _stopped(self) -> bool:
        return self._closed or self._stop()

    def _take(self) -> Any | None:
        """Every run gets a process at once, even while another's long fits hold all the cores."""
        with _changed:
            while not self._stopped():
                if self._busy < max(1, max(CORES, self._most) // len(_runs)):
                    _idle.sort(key=self._used.__contains__)
                    worker = _idle.pop() if _idle else _new_worker()
                    self._used.add(worker)
                    self._busy += 1
                    return worker
                _changed.wait(_POLL_SECONDS)
        return None

    def _give_back(self, worker: Any | None) -> None:
        with _changed:
            self._busy -= 1
            if worker is not None:
                _idle.append(worker)
            _changed.notify_all()

    def _wait(self, future: futures.Future[Done | None]) -> Done | None:
        while not self._stopped():
            with suppress(TimeoutError):
                return future.result(_POLL_SECONDS)
        return future.result(_GRACE_SECONDS)


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe that nobody writes to. Its readers wake when this process ends, however it ends."""
    return multiprocessing.Pipe(duplex=False)


def _new_worker() -> Any:
    return loky.ProcessPoolExecutor(
        1, timeout=_IDLE_SECONDS, initializer=_start, initargs=_lifeline()[:1], env=_ONE_THREAD
    )


def _start(lifeline: Any) -> None:
    def end_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(0)

    # Ctrl-C reaches every process of the terminal, and it is for the parent to answer.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    import_module("sklearn.ensemble")
    gc.freeze()


def _serve(token: str, dataset: Dataset | None, job: Job) -> Done | None:
    if dataset is not None:
        _held.clear()
        _held[token] = dataset
    return run_job(_held[token], job) if token in _held else None


def _forget(token: str) -> None:
    _held.pop(token, None)
