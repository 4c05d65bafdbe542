"""Tables, clocks and gauges that the benchmarks share."""

import threading
import time
from contextlib import contextmanager, suppress

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from pyarrow import csv


def payments(rows: int, digits: int = 14, rare: float = 0.002) -> pd.DataFrame:
    """Thirty columns of numbers and a rare class that overlaps the rest, as in card fraud."""
    rng = np.random.default_rng(0)
    fraud = rng.random(rows) < rare
    values = rng.normal(size=(rows, 30))
    values[fraud, :8] += rng.normal(1, 1, (fraud.sum(), 8))
    return pd.DataFrame(values.round(digits)).add_prefix("v").assign(Class=fraud.astype(int))


def as_csv(frame: pd.DataFrame) -> bytes:
    sink = pa.BufferOutputStream()
    csv.write_csv(pa.table(frame), sink, csv.WriteOptions(quoting_style="none"))
    return sink.getvalue().to_pybytes()


def seconds(work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def megabytes(pid: int, children: bool = True) -> float:
    """The resident memory of a process, with or without its children."""
    total = 0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for member in [process, *(process.children(recursive=True) if children else [])]:
            total += member.memory_info().rss
    return total / 1e6


@contextmanager
def watching(pid: int, every: float = 0.05):
    """Yields a list that fills with readings of `megabytes`."""
    readings, done = [megabytes(pid)], threading.Event()

    def watch() -> None:
        while not done.wait(every):
            readings.append(megabytes(pid))

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield readings
    finally:
        done.set()
        thread.join()
