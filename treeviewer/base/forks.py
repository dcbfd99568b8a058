"""Refusing to work in a forked child of a process that used polars, whose threads a fork leaves behind."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from treeviewer.base.errors import TreeviewerError

_had_threads = False
_lost_threads = False


def _polars_has_threads() -> bool:
    if "polars" not in sys.modules:
        return False
    if sys.platform != "linux":  # Only Linux tells, and only there are forks usual.
        return True
    for name in Path("/proc/self/task").glob("*/comm"):
        with suppress(OSError):
            if name.read_bytes().startswith((b"polars-0", b"async-executor")):
                return True
    return False


def _before() -> None:
    global _had_threads
    _had_threads = _lost_threads or _polars_has_threads()


def _in_child() -> None:
    global _lost_threads
    _lost_threads = _had_threads


def watch_forks() -> None:
    if sys.platform != "win32":
        os.register_at_fork(before=_before, after_in_child=_in_child)


def require_threads() -> None:
    if _lost_threads:
        raise TreeviewerError(
            "This process was forked from one that had used treeviewer or polars, and polars would hang. "
            'Start workers with multiprocessing.get_context("spawn"), or compare in the main process.'
        )
