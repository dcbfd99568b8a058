"""The queries that a window has shown, for Back and Forward."""

from collections.abc import Callable

_LONGEST = 200


class QueryHistory:
    def __init__(self, first: str = "", leave: Callable[[], None] | None = None) -> None:
        self._queries = [first]
        self._at = 0
        self.leave = leave
        """While the training file is in view, what a step back from the first query does."""

    def leaves(self, direction: int) -> bool:
        return self.leave is not None and self._at + direction < 0

    def record(self, query: str) -> None:
        """Add a query after the current one, and drop those that lay ahead."""
        if query != self._queries[self._at]:
            self._queries = [*self._queries[: self._at + 1][-_LONGEST:], query]
            self._at = len(self._queries) - 1

    def can_step(self, direction: int) -> bool:
        return 0 <= self._at + direction < len(self._queries) or self.leaves(direction)

    def step(self, direction: int) -> str:
        self._at += direction
        return self._queries[self._at]
