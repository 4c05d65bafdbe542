"""A small cache that threads share without repeating each other's work."""

import threading
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """Keeps the most recently used results of each stage, or of some stages ``fewer``."""

    def __init__(self, entries: int, fewer: Mapping[str, int] | None = None) -> None:
        self._entries, self._fewer = entries, fewer or {}
        self._stages: dict[str, OrderedDict[Hashable, Future[Any]]] = defaultdict(OrderedDict)
        self._lock = threading.Lock()

    def has(self, stage: str, key: Hashable) -> bool:
        """Whether it is there, or on its way."""
        with self._lock:
            return key in self._stages[stage]

    def get(self, stage: str, key: Hashable, compute: Callable[[], T]) -> T:
        mine: Future[T] = Future()
        with self._lock:
            results = self._stages[stage]
            future: Future[T] = results.setdefault(key, mine)
            results.move_to_end(key)
            if len(results) > self._fewer.get(stage, self._entries):
                results.popitem(last=False)
        if future is mine:
            try:
                mine.set_result(compute())
            except BaseException as error:
                with self._lock:
                    results.pop(key, None)
                mine.set_exception(error)
        return future.result()
