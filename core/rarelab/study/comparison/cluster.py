"""The same jobs on a Dask cluster.

They are submitted directly: joblib's Dask backend waits for ever on a job that kills its workers,
and runs everything in this process when the cluster has a single thread.
"""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from importlib import import_module
from itertools import islice
from typing import Any

from rarelab.data.dataset import Dataset
from rarelab.errors import RarelabError
from rarelab.study.comparison.work import Done, Job, run_job
from rarelab.study.comparison.workers import Stop
from rarelab.wording import quoted

PATIENCE_SECONDS = 10
_POLL_SECONDS = 0.05


def run_on_cluster(
    dataset: Dataset, jobs: Iterable[Job], stop: Stop, scheduler: str
) -> Iterator[Done]:
    """Results as they finish. A job that was lost with its worker gives none."""
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise RarelabError('A scheduler needs the dask extra: pip install ".[dask]"') from None
    try:
        client = distributed.Client(scheduler, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RarelabError(f"No Dask scheduler answers at {quoted(scheduler)}. {error}") from None
    waiting, table = iter(jobs), None
    running: set[Any] = set()
    with client:
        while not stop():
            try:
                client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
            except TimeoutError:
                raise RarelabError(f"The cluster at {quoted(scheduler)} has no workers.") from None
            if table is None or table.status != "finished":
                # Sent once and not with every job, unless it goes down with the workers.
                [table] = client.scatter([dataset], broadcast=True, hash=False)
            room = max(1, 2 * sum(client.nthreads().values())) - len(running)
            for job in islice(waiting, max(0, room)):
                running.add(client.submit(run_job, table, job, pure=False))
            if not running:
                return
            time.sleep(_POLL_SECONDS)
            for future in [future for future in running if future.done()]:
                running.remove(future)
                try:
                    done = future.result(PATIENCE_SECONDS)
                except (CancelledError, TimeoutError, distributed.KilledWorker):
                    continue
                except Exception as error:
                    raise RarelabError(
                        "The cluster could not run the study. Its scheduler and workers need the "
                        f"same version of Rarelab as this machine. {error}"
                    ) from error
                yield done
