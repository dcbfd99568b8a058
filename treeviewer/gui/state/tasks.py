"""Slow work off the window's thread. In each channel only the latest task's result is delivered."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from msgspec import Struct
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from treeviewer.base import progress
from treeviewer.base.errors import TreeviewerError

T = TypeVar("T")
_PAINT_MS = 50
_SHUT_DOWN_SECONDS = 2


class Task(Struct, eq=False):
    channel: str
    work: Callable[[], Any]
    done: Callable[[Any], None]
    failed: Callable[[TreeviewerError], None] | None
    stopped: Callable[[], None] | None
    step: str
    """What the status bar says; a task without it goes unannounced."""
    share: float | None = None
    cancelled: bool = False

    def on_progress(self, step: str, share: float | None) -> None:
        if self.cancelled:
            raise progress.Cancelled
        if self.step:
            self.step, self.share = step, share


class Tasks(QObject):
    changed = Signal()
    failed = Signal(object)
    """An error of a task that has no handler of its own."""
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._latest: dict[str, Task] = {}
        self._running: dict[Task, threading.Thread] = {}
        self._is_delivering = False
        self._awaits_paint = False
        self._painted = QTimer(self, singleShot=True)
        self._painted.timeout.connect(self._start_all)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_idle(self) -> bool:
        return not self._latest

    @property
    def announced(self) -> list[Task]:
        return [task for task in self._latest.values() if task.step]

    def is_busy(self, channel: str) -> bool:
        return channel in self._latest

    @contextmanager
    def after_paint(self) -> Iterator[None]:
        """Tasks submitted meanwhile wait a moment, since new panes are laid out before they are painted."""
        before, self._awaits_paint = self._awaits_paint, True
        try:
            yield
        finally:
            self._awaits_paint = before

    def submit(
        self,
        channel: str,
        work: Callable[[], T],
        done: Callable[[T], None],
        *,
        step: str = "",
        failed: Callable[[TreeviewerError], None] | None = None,
        stopped: Callable[[], None] | None = None,
    ) -> None:
        """`stopped` is called if the user cancels."""
        self.drop(channel)
        self._latest[channel] = Task(channel, work, done, failed, stopped, step)
        if self._awaits_paint:
            self._painted.start(_PAINT_MS)
        elif self._is_delivering:  # What a result calls for must not slow the painting of that result.
            QTimer.singleShot(0, self, lambda: self._start(channel))
        else:
            self._start(channel)
        self.changed.emit()

    def drop(self, channel: str) -> None:
        if task := self._latest.pop(channel, None):
            task.cancelled = True
            self.changed.emit()

    def cancel(self) -> None:
        for task in self.announced:
            self.drop(task.channel)
            if task.stopped:
                task.stopped()

    def shut_down(self) -> None:
        """The wait lets an export that is being written finish or clean up."""
        for channel in list(self._latest):
            self.drop(channel)
        for thread in list(self._running.values()):
            thread.join(_SHUT_DOWN_SECONDS / len(self._running))

    def _start_all(self) -> None:
        for channel in list(self._latest):
            self._start(channel)

    def _start(self, channel: str) -> None:
        # A burst of requests waits for the one under way, but an announced task may be stuck on a pipe.
        task = self._latest.get(channel)
        others = sum(other.channel == channel for other in self._running)
        if task and task not in self._running and others <= (2 if task.step else 0):
            self._running[task] = threading.Thread(target=self._run, args=[task], daemon=True)
            self._running[task].start()

    def _run(self, task: Task) -> None:
        result, error = None, None
        try:
            with progress.listening(task.on_progress):
                result = task.work()
        except BaseException as raised:  # A panic in polars is no Exception.
            error = raised
        with suppress(RuntimeError):  # The window is gone.
            self._finished.emit((task, result, error))

    def _deliver(self, outcome: tuple[Task, Any, BaseException | None]) -> None:
        task, result, error = outcome
        del self._running[task]
        if task.cancelled:
            self._start(task.channel)
            return
        del self._latest[task.channel]
        self._is_delivering = True
        try:
            if error is None:
                task.done(result)
            elif isinstance(error, TreeviewerError | MemoryError):
                known = error if isinstance(error, TreeviewerError) else TreeviewerError("Out of memory.")
                (task.failed or self.failed.emit)(known)
            else:
                if task.stopped:
                    task.stopped()
                raise error
        finally:
            self._is_delivering = False
            self.changed.emit()
