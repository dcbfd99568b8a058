"""Progress and cancellation for slow work, whoever started it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, float | None], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


class Cancelled(Exception):
    """Raised by a listener to stop the work that reported to it."""


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(step: str, done: float | None = None) -> None:
    """Say what is being done, and which share of it. This is also where a cancel takes effect."""
    listener = _listener.get()
    if listener is not None:
        listener(step, done)


def track(items: Sequence[T], step: str) -> Iterator[T]:
    stride = min(max(len(items) // 200, 1), 200)
    for index, item in enumerate(items):
        if index % stride == 0:
            report(step, index / len(items))
        yield item
