"""A line of progress on a terminal, for work that takes a while."""

import os
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from treeviewer.base import progress
from treeviewer.base.terminal import for_terminal

DELAY = 0.7
_REFRESH = 0.1


class _Bar(threading.Thread):
    """Waits, and then draws the latest report until it is stopped."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self.latest: tuple[str, float | None] = ("", None)
        self.stopped = threading.Event()

    def run(self) -> None:
        if self.stopped.wait(DELAY):
            return
        from rich.console import Console
        from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

        console = Console(stderr=True)
        if not console.is_interactive:
            return
        with Progress(
            BarColumn(24),
            TextColumn("{task.description}", markup=False),
            TaskProgressColumn(),
            console=console,
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as line:
            console.show_cursor()  # Else a command that is killed or suspended would leave it hidden.
            task = line.add_task("", total=None)
            while not self.stopped.is_set():
                step, done = self.latest
                line.tasks[0].total = None if done is None else 1  # `update` cannot take a total away.
                line.update(task, description=for_terminal(step), completed=done or 0, refresh=True)
                self.stopped.wait(_REFRESH)


_bar: _Bar | None = None
_lock = threading.Lock()


def _report(step: str, done: float | None) -> None:
    global _bar
    with _lock:
        if _bar is None:
            _bar = _Bar()
            _bar.start()
        _bar.latest = step, done


def clear_progress() -> None:
    """Call this before printing. The line comes back if more work takes a while."""
    global _bar
    with _lock:
        if _bar is not None:
            _bar.stopped.set()
            _bar.join()
            _bar = None


def _has_the_terminal() -> bool:
    """Not where the output is piped, since a pager may be drawing there."""
    return sys.stderr.isatty() and not stat.S_ISFIFO(os.fstat(1).st_mode)


@contextmanager
def showing_progress() -> Iterator[None]:
    if not _has_the_terminal():
        yield
        return
    try:
        with progress.listening(_report):
            yield
    finally:
        clear_progress()
