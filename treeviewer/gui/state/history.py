"""The queries and treebanks that a window has shown, for Back and Forward."""

from collections.abc import Callable

from msgspec import Struct

_LONGEST = 200


class Step(Struct, frozen=True):
    query: str = ""
    treebank: str | None = None
    """None for the overview of all, and where there is no table of treebanks."""
    system: str | None = None
    """It is shown again on coming from another treebank. A change of system alone is no step."""


class QueryHistory:
    def __init__(self, first: str = "", leave: Callable[[], None] | None = None) -> None:
        self._steps = [Step(first)]
        self._at = 0
        self.leave = leave
        """While the training file is in view, what a step back from the first query does."""

    def leaves(self, direction: int) -> bool:
        return self.leave is not None and self._at + direction < 0

    def record(self, step: Step) -> None:
        """Add a step after the current one, and drop those that lay ahead."""
        current = self._steps[self._at]
        if (step.query, step.treebank) == (current.query, current.treebank):
            self._steps[self._at] = step
        else:
            self._steps = [*self._steps[: self._at + 1][-_LONGEST:], step]
            self._at = len(self._steps) - 1

    def can_step(self, direction: int) -> bool:
        return 0 <= self._at + direction < len(self._steps) or self.leaves(direction)

    def step(self, direction: int) -> Step:
        self._at += direction
        return self._steps[self._at]
