"""Sharing the cores between the fits that run at once, whoever asked for them."""

import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any, TypeVar

import joblib
from threadpoolctl import ThreadpoolController

T = TypeVar("T")

CORES: int = joblib.cpu_count()
_WORTH_OPENMP = 2_000_000
"""Cells. OpenMP threads spin while they wait, so on busy cores they make a small fit far slower."""

_NOISE = ("sklearn.utils.parallel.delayed", "'Threading' parallel backend is not supported")

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_running = 0
_while_any_runs = ExitStack()


@contextmanager
def fair_share(cells: int) -> Iterator[None]:
    """Limit the OpenMP threads of one fit, on a table of this many cells, to its share of cores.

    A forest's threads wait without spinning, so it takes them all and is never left on one.
    """
    global _running
    with _lock:
        _running += 1
        share = max(1, CORES // _running)
        if _running == 1:
            # BLAS has one setting for the whole process, where OpenMP has one for each thread.
            _while_any_runs.enter_context(_controller().select(user_api="blas").limit(limits=1))
            _while_any_runs.enter_context(_warning_filters_kept())
    try:
        openmp = share if cells >= _WORTH_OPENMP else 1
        with (
            _controller().select(user_api="openmp").limit(limits=openmp),
            joblib.parallel_config("threading", n_jobs=CORES),
        ):
            yield
    finally:
        with _lock:
            _running -= 1
            if not _running:
                _while_any_runs.close()


@contextmanager
def one_core() -> Iterator[None]:
    """Sums split between threads round differently, and results must not depend on the cores."""
    with fair_share(cells=0), joblib.parallel_config("sequential", n_jobs=1):
        yield


@contextmanager
def _warning_filters_kept() -> Iterator[None]:
    """scikit-learn's tasks rewrite the process's warning filters, and in threads can lose them.

    It then warns, wrongly and for every tree, that it was called without its own ``Parallel``.
    Intel's extension warns on each call from a thread that it will use every core.
    """
    with warnings.catch_warnings():
        show = warnings.showwarning

        def show_others(message: Warning | str, *details: Any, **named: Any) -> None:
            if not any(noise in str(message) for noise in _NOISE):
                show(message, *details, **named)

        warnings.showwarning = show_others
        yield


def together(jobs: Sequence[Callable[[], T]], cells: int = 0) -> list[T]:
    """The results of jobs, in order. They run side by side, unless each can fill the cores alone.

    That is so of fits on a table of many ``cells``, which also take less memory in turn.
    """
    if cells >= _WORTH_OPENMP:
        return [job() for job in jobs]
    with ThreadPoolExecutor(CORES) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]
