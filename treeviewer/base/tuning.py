"""All tuning of allocators, garbage collector and GIL. docs/performance.md has what each setting gains.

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
    gc.set_threshold(300_000)  # Importing makes about half so many objects, and no garbage.
    # Hand freed pages back soon, and let any thread use them meanwhile.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:100,muzzy_decay_ms:0,narenas:1")
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):  # Only glibc has the function.
            ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)  # A heap for each worker would fragment, and grow.


def skip_last_collection() -> None:
    """Call it just before the program exits, where Python would search all objects for garbage."""
    gc.freeze()


def tune_for_workers(window: object, on: bool) -> None:
    """Make workers safe beside a window, until it is turned off again for every window.

    The collector is paused, since a worker must never free a Qt object. The GIL changes hands sooner,
    since each call from Qt into Python waits for it, and one paint makes hundreds.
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
