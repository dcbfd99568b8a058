"""Progress and cancellation for slow work, whoever started it."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Listener = Callable[[str, float | None], None]

READER_THREAD = "treeviewer reader"
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_watcher: ContextVar[Callable[[Any], None] | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised by a listener to stop the work that reported to it."""


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def watching(watcher: Callable[[Any], None]) -> Iterator[None]:
    """Be told each result of `as_done`, so as to show a part of the work before all is done."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(step: str, done: float | None = None) -> None:
    """Say what is being done, and which share of it. This is also where a cancel takes effect."""
    listener = _listener.get()
    if listener is not None:
        listener(step, done)


@contextmanager
def in_background(jobs: Sequence[Callable[[], T]]) -> Iterator[list[Future[T]]]:
    """Run jobs two at a time. They report as the caller does, and stop when it leaves."""
    left = threading.Event()
    outer = _listener.get()

    def forward(step: str, done: float | None) -> None:
        if left.is_set():
            raise Cancelled
        if outer:
            outer(step, done)

    def run(job: Callable[[], T]) -> T:
        with listening(forward):
            return job()

    pool = ThreadPoolExecutor(2, READER_THREAD)
    try:
        yield [pool.submit(run, job) for job in jobs]
    finally:
        left.set()
        pool.shutdown(wait=False, cancel_futures=True)


def as_done(jobs: Sequence[Callable[[], T]], step: str) -> Iterator[T]:
    """The results of jobs in the background. Their own steps would make a bar jump, so they report as one."""
    outer, done = _listener.get(), 0

    def forward(_step: str, _done: float | None) -> None:
        if outer:
            outer(step, done / len(jobs))

    # The first job runs alone, so that a window can show its result in half the time.
    for batch in (jobs[:1], jobs[1:]):
        with ExitStack() as stack:
            with listening(forward):
                futures = stack.enter_context(in_background(batch))
            for future in as_completed(futures):
                result = future.result()
                done += 1
                report(step, done / len(jobs))
                if watcher := _watcher.get():
                    watcher(result)
                yield result


def wait_for_readers(seconds: float) -> None:
    """Also for those that were told to stop. One that is stuck on a pipe takes all the time."""
    for thread in threading.enumerate():
        if thread.name.startswith(READER_THREAD):
            thread.join(seconds)


def track(items: Sequence[T], step: str) -> Iterator[T]:
    stride = min(max(len(items) // 200, 1), 200)
    for index, item in enumerate(items):
        if index % stride == 0:
            report(step, index / len(items))
        yield item
