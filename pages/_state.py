"""One visitor's table and recipe. Nothing here is shared between visitors.

The recipe is the only copy of the settings: widgets show it and change it, and so can a button,
a URL or a saved file.
"""

from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import streamlit as st

from rarelab.data.dataset import Columns
from rarelab.data.examples import Example
from rarelab.data.target import RareRange, is_quantity, suggest_range
from rarelab.errors import RarelabError
from rarelab.params import Value
from rarelab.study.lab import Lab
from rarelab.study.recipe import Choice, Recipe
from rarelab.study.settings import with_settings

T = TypeVar("T")

FIRST_METHOD = "smote"


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


@dataclass
class Bench:
    """A table, where it came from, and the settings on it."""

    source: Example | File
    lab: Lab
    recipe: Recipe
    kept: dict[str, Any] = field(default_factory=dict)
    """Whatever else a page keeps about this table. It goes when the table does."""


@dataclass
class Visit:
    bench: Bench
    upload: Bench | None = None
    """The last file that loaded, kept while the visitor looks at an example."""
    refusal: str | None = None
    """Why the last change of settings was not made."""
    lanes: dict[str, tuple[futures.ThreadPoolExecutor, futures.Future[Any]]] = field(
        default_factory=dict
    )


def visit() -> Visit:
    current: Visit = st.session_state.visit
    return current


def bench() -> Bench:
    return visit().bench


def current() -> tuple[Lab, Recipe]:
    return bench().lab, bench().recipe


def update(**settings: Value) -> None:
    """Change settings by name. A change that makes no recipe is refused, and nothing is lost."""
    apply(lambda recipe: with_settings(recipe, settings))


def apply(change: Callable[[Recipe], Recipe]) -> None:
    try:
        bench().recipe = change(bench().recipe)
    except RarelabError as error:
        visit().refusal = str(error)


def example_bench(example: Example, method: Choice | None = None) -> Bench:
    recipe = Recipe(method=method or Choice(FIRST_METHOD), model=Choice(example.model))
    lab = Lab(example.table())
    below, above = _first_range(lab, lab.target(recipe.columns))
    return Bench(example, lab, replace(recipe, columns=Columns(rare_below=below, rare_above=above)))


def _first_range(lab: Lab, target: str) -> RareRange:
    column = lab.table.frame[target]
    return suggest_range(column) if is_quantity(column) else (None, None)


def with_target(lab: Lab, target: str, recipe: Recipe) -> Recipe:
    """Another target. One that is a quantity starts with its longer tail as the rare range."""
    below, above = _first_range(lab, target)
    columns = replace(
        recipe.columns, target=target, positive=None, rare_below=below, rare_above=above
    )
    return replace(recipe, columns=columns, method=recipe.method.without_targets())


def start(lane: str, job: Callable[[], T]) -> futures.Future[T]:
    """Run a job behind the page. It replaces any job still waiting in its lane.

    So a slider moved twenty times costs the fit under way and the last one, not all twenty.
    """
    lanes = visit().lanes
    if lane in lanes:
        worker, earlier = lanes[lane]
        earlier.cancel()
    else:
        worker = futures.ThreadPoolExecutor(1)
    future = worker.submit(job)
    lanes[lane] = worker, future
    return future


def is_ready(future: futures.Future[Any], within: float = 0.05) -> bool:
    return bool(futures.wait([future], within).done)


def finish(future: futures.Future[T]) -> T:
    """Wait for a job, giving way at once if the visitor changes something."""
    while not is_ready(future):
        visit()  # Streamlit stops a superseded run when it next touches the session.
    if future.cancelled():
        st.stop()
    return future.result()


def compute(lane: str, job: Callable[[], T]) -> T:
    return finish(start(lane, job))
