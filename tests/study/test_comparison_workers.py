"""Studies in other processes: local workers, and a Dask cluster on loopback."""

import logging
import os
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest
from threadpoolctl import threadpool_info

from benchmarks.verdicts import offering
from rarelab.errors import RarelabError
from rarelab.samplers.unchanged import NoResampling
from rarelab.study.comparison import ComparisonPlan, Study, cluster, compare
from rarelab.study.comparison.table import leaderboard_table
from rarelab.study.lab import Lab
from rarelab.study.recipe import Choice, Recipe
from tests.tables import claims

RECIPE = Recipe(model=Choice("boosting", trees=5))
PLAN = ComparisonPlan(["smote", "random-under", "enn", "tomek"], folds=3, repeats=2)


def short(*methods):
    return ComparisonPlan(methods, folds=2, repeats=1, references=False)


@pytest.fixture(scope="module")
def expected():
    return leaderboard_table(compare(Lab(claims()), RECIPE, PLAN, workers=1))


@contextmanager
def odd_method(act):
    """A method that calls ``act`` in the worker, and then changes nothing."""

    class Odd(NoResampling):
        def resample(self, rows):
            act()
            return NoResampling().resample(rows)

    with offering("odd", Odd):
        yield


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(pid):
    """An orphan that has ended may stay listed, as a zombie, until something collects it."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] in ("", "Z")


@pytest.mark.parametrize("workers", [2, 3])
def test_any_number_of_workers_gives_the_same_results(expected, workers):
    comparison = compare(Lab(claims()), RECIPE, PLAN, workers=workers)
    assert leaderboard_table(comparison).equals(expected)


def test_a_worker_keeps_to_one_thread():
    def report():
        raise RarelabError(str({pool["num_threads"] for pool in threadpool_info()}))

    with odd_method(report):
        assert compare(Lab(claims()), RECIPE, short("odd"), workers=2).rows[1].failure == "{1}"


def test_an_endless_study_starves_no_other_and_is_cancelled_alone(expected, tmp_path):
    def hang():
        (tmp_path / str(os.getpid())).touch()
        time.sleep(600)

    cancel, steps = threading.Event(), []

    def cancel_midway(done, total):
        steps.append(done)
        if done > total / 2:
            cancel.set()

    with odd_method(hang), ThreadPoolExecutor(1) as thread:
        endless = thread.submit(
            Study(Lab(claims()), RECIPE, short("odd")).run, workers=2, stop=cancel.is_set
        )
        try:
            wait_until(lambda: len(list(tmp_path.iterdir())) == 2)
            other = Study(Lab(claims()), RECIPE, PLAN).run(workers=2, on_progress=cancel_midway)
        finally:
            cancel.set()
        assert not endless.result().is_finished
    assert leaderboard_table(other).equals(expected)
    wait_until(lambda: all(has_ended(path.name) for path in tmp_path.iterdir()))


def test_a_method_that_kills_its_worker_fails_alone():
    with odd_method(lambda: os._exit(1)):
        comparison = compare(Lab(claims()), RECIPE, short("odd", "tomek"), workers=2)
    assert [row.is_finished for row in comparison.rows] == [True, False, True]
    assert "worker stopped" in comparison.rows[1].failure


def test_workers_end_when_their_parent_is_killed(tmp_path):
    program = f"""
import os, pathlib, time
from tests.study.test_comparison_workers import *
def hang():
    pathlib.Path({str(tmp_path)!r}, str(os.getpid())).touch()
    time.sleep(600)
with odd_method(hang):
    compare(Lab(claims()), RECIPE, short("odd"), workers=2)
"""
    root = Path(__file__).parents[2]
    parent = subprocess.Popen([sys.executable, "-c", program], cwd=root, stderr=subprocess.DEVNULL)
    try:
        wait_until(lambda: any(tmp_path.iterdir()))
    finally:
        parent.kill()
        parent.wait()
    wait_until(lambda: all(has_ended(path.name) for path in tmp_path.iterdir()))


def local_cluster(workers):
    return pytest.importorskip("distributed").LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        scheduler_port=0,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )


@pytest.mark.parametrize("workers", [2, 1], ids=["one of two", "the only one, with the table"])
def test_a_cluster_gives_the_same_results_though_a_worker_is_lost(expected, workers):
    with local_cluster(workers) as running:
        victim, steps = running.workers[0].pid, []

        def lose_a_worker(done, total):
            steps.append(done)
            if len(steps) == 3:
                os.kill(victim, 9)

        study = Study(Lab(claims()), RECIPE, PLAN)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(cluster, "PATIENCE_SECONDS", 120)
            comparison = study.run(scheduler=running.scheduler_address, on_progress=lose_a_worker)
        assert has_ended(victim)
    assert leaderboard_table(comparison).equals(expected)


def test_a_cluster_without_workers_is_named(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 2)
    with local_cluster(0) as running, pytest.raises(RarelabError, match="has no workers"):
        compare(Lab(claims()), RECIPE, PLAN, scheduler=running.scheduler_address)


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "PATIENCE_SECONDS", 0.5)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(RarelabError, match=f"No Dask scheduler answers at “{address}”"):
            compare(Lab(claims()), RECIPE, PLAN, scheduler=address)


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(RarelabError, match="dask extra"):
        compare(Lab(claims()), RECIPE, PLAN, scheduler="unused")
