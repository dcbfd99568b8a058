"""All tuning of allocators, garbage collector and GIL. Each setting's cost was measured by taking it away.

Only the program calls `tune_process`. In a user's own process, nothing is changed for good.
"""

import ctypes
import gc
import os
import sys
from contextlib import suppress

_M_ARENA_MAX = -8
_SWITCH_INTERVAL = 0.0002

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
            # With a heap for each worker, the window needs 1/10 more memory.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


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
