"""All tuning of allocators, garbage collector and GIL. Each setting's cost was measured by taking it away.

The window's tuning for workers is undone when it closes. Only the program itself calls the rest.
"""

import builtins
import ctypes
import gc
import os
import sys
from contextlib import suppress

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SWITCH_INTERVAL = 0.0002

_plain_import = builtins.__import__
_windows: set[int] = set()
_before = (True, 0.0)


def tune_process() -> None:
    """Set up the program's own process. Call it before polars reads its setting and starts threads."""
    # Importing makes about half as many objects, and no garbage. Without it, a small `score` is 1/8 slower.
    gc.set_threshold(300_000)
    # Hand freed pages back soon, and let any thread use them. Without it, large files need 1/4 more memory.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:100,muzzy_decay_ms:0,narenas:1")
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):  # Only glibc has the function.
            mallopt = ctypes.CDLL(None).mallopt
            # With a heap for each worker, the window needs 1/10 more memory.
            mallopt(_M_ARENA_MAX, 1)
            # Use the pages of freed arrays again. Without it, a million words take 1/12 more time.
            mallopt(_M_MMAP_THRESHOLD, 32 << 20)
            mallopt(_M_TRIM_THRESHOLD, 128 << 20)


def remove_import_hook() -> None:
    """PySide searches each module that is imported after it for `__feature__`, which takes 0.06 s in all."""
    builtins.__import__ = _plain_import


def skip_last_collection() -> None:
    """Call it just before the program exits, where Python would spend 0.2 s looking for garbage."""
    gc.freeze()


def tune_for_workers(window: object, on: bool) -> None:
    """Make workers safe beside a window, until it is turned off again for every window.

    The collector is paused, since a worker must never free a Qt object. The GIL changes hands sooner,
    since each call from Qt into Python waits for it, and one paint makes hundreds. At the usual
    interval, the longest stall is half as long again.
    """
    global _before
    if on:
        if not _windows:
            _before = gc.isenabled(), sys.getswitchinterval()
            gc.disable()
            sys.setswitchinterval(_SWITCH_INTERVAL)
        _windows.add(id(window))
    elif id(window) in _windows:
        _windows.remove(id(window))
        if not _windows:
            collecting, interval = _before
            sys.setswitchinterval(interval)
            if collecting:
                gc.enable()
