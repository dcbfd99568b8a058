"""A small cache that threads can share."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """The latest results by their keys. Two threads may both compute one; neither waits for the other."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._results: dict[Hashable, T] = {}

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        results = self._results
        if key in results:
            return results[key]
        result = compute()
        # A new dict, since other threads may be reading the old one.
        self._results = dict([*self._results.items(), (key, result)][-self._size :])
        return result
