"""The same jobs on a Dask cluster."""

from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress

import joblib

from rarelab.data.dataset import Dataset
from rarelab.errors import RarelabError
from rarelab.study.comparison.work import Done, Job, run_job
from rarelab.study.comparison.workers import Stop
from rarelab.wording import quoted

PATIENCE_SECONDS = 10


def run_on_cluster(
    dataset: Dataset, jobs: Iterable[Job], stop: Stop, scheduler: str
) -> Iterator[Done]:
    """Results as they finish. It ends early if a lost worker took data with it."""
    try:
        import distributed
    except ImportError:
        raise RarelabError(
            "A scheduler needs Dask. Install it with: pip install 'rarelab[dask]'"
        ) from None
    try:
        client = distributed.Client(scheduler, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RarelabError(f"No Dask scheduler answers at {quoted(scheduler)}. {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError:
            raise RarelabError(f"The Dask cluster at {quoted(scheduler)} has no workers.") from None
        # Scattered once, the table is referred to by every job and sent with none.
        with joblib.parallel_config("dask", client=client, scatter=[dataset]):
            parallel = joblib.Parallel(-1, return_as="generator_unordered", batch_size=1)
        with suppress(CancelledError, distributed.CancelledError, distributed.KilledWorker):
            for done in parallel(joblib.delayed(run_job)(dataset, job) for job in jobs):
                yield done
                if stop():
                    return
