"""A line of progress on a terminal, for work that takes a while."""

import os
import stat
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from treeviewer.base import progress
from treeviewer.base.terminal import for_terminal

DELAY = 0.7


class _Bar:
    """Appears at the first report after the delay. Two readers may report at once."""

    def __init__(self) -> None:
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        console = Console(stderr=True)
        self._line = Progress(
            BarColumn(24),
            TextColumn("{task.description}", markup=False),
            TaskProgressColumn(),
            console=console,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
            disable=not console.is_interactive,
        )
        self._task = self._line.add_task("", total=None)
        self._lock, self._quiet_until = threading.Lock(), time.monotonic() + DELAY

    def report(self, step: str, done: float | None) -> None:
        with self._lock:
            self._line.tasks[0].total = None if done is None else 1  # `update` cannot remove a total.
            self._line.update(self._task, description=for_terminal(step), completed=done or 0)
            if not self._line.live.is_started and time.monotonic() >= self._quiet_until:
                self._line.start()
                self._line.console.show_cursor()  # A killed or suspended command would leave it hidden.

    def clear(self) -> None:
        with self._lock:
            self._line.live.stop()
            self._quiet_until = time.monotonic() + DELAY


_bar: _Bar | None = None


def clear_progress() -> None:
    """Call this before printing. The line comes back if more work takes a while."""
    if _bar:
        _bar.clear()


def _has_the_terminal() -> bool:
    """Not where the output is piped, since a pager may be drawing there."""
    return sys.stderr.isatty() and not stat.S_ISFIFO(os.fstat(1).st_mode)


@contextmanager
def showing_progress() -> Iterator[None]:
    global _bar
    if not _has_the_terminal():
        yield
        return
    _bar = _Bar()
    try:
        with progress.listening(_bar.report):
            yield
    finally:
        clear_progress()
        _bar = None
