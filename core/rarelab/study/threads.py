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

_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_running = 0
_while_any_runs = ExitStack()


@contextmanager
def fair_share(cells: int) -> Iterator[None]:
    """Limit the threads of one fit, on a table of this many cells, to its share of the cores."""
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
            joblib.parallel_config("threading", n_jobs=share),
        ):
            yield
    finally:
        with _lock:
            _running -= 1
            if not _running:
                _while_any_runs.close()


@contextmanager
def _warning_filters_kept() -> Iterator[None]:
    """scikit-learn's tasks rewrite the process's warning filters, and in threads can lose them.

    It then warns, wrongly and for every tree, that it was called without its own ``Parallel``.
    """
    with warnings.catch_warnings():
        show = warnings.showwarning

        def show_others(message: Warning | str, *details: Any, **named: Any) -> None:
            if "sklearn.utils.parallel.delayed" not in str(message):
                show(message, *details, **named)

        warnings.showwarning = show_others
        yield


def together(jobs: Sequence[Callable[[], T]]) -> list[T]:
    """Run jobs side by side, and return their results in order."""
    with ThreadPoolExecutor(CORES) as pool:
        return [future.result() for future in [pool.submit(job) for job in jobs]]
