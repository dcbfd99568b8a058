"""All tuning of allocators, garbage collector, imports and GIL. docs/performance.md has what each gains.

Only the program calls `tune_process`. In another's process, the rest changes nothing for good.
"""

import builtins
import ctypes
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

SMALL_BYTES = 6 << 20
"""So much input is read in a quarter of a second."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_SWITCH_INTERVAL = 0.0002

_own_process = False
_windows: set[int] = set()
_before = (True, 0.0)


def _call_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            getattr(ctypes.CDLL(None), function)(*arguments)


def tune_process() -> None:
    """Set up the program's own process. Call it before polars reads its setting and starts threads."""
    global _own_process
    _own_process = True
    gc.set_threshold(300_000)  # Importing makes no garbage, and about half so many objects.
    # Hand freed pages back soon, and let any thread use them meanwhile.
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:100,muzzy_decay_ms:0,narenas:1")
    # Its idle threads would spin for a tenth of a second.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    _call_glibc("mallopt", _M_ARENA_MAX, 1)  # A heap for each worker would fragment, and keep growing.
    # Arrays come and go by the megabyte. On the heap their pages are used again, and not mapped anew.
    _call_glibc("mallopt", _M_MMAP_THRESHOLD, 32 << 20)
    _call_glibc("mallopt", _M_TRIM_THRESHOLD, 128 << 20)


@contextmanager
def keeping_plain_imports() -> Iterator[None]:
    """Around importing PySide, whose hook on `import` searches every later module for `__feature__`."""
    plain = builtins.__import__
    yield
    if _own_process:
        builtins.__import__ = plain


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
            if _own_process:
                gc.freeze()  # Full collections then skip the imported modules.
        _windows.add(id(window))
    elif id(window) in _windows:
        _windows.remove(id(window))
        if not _windows:
            collecting, interval = _before
            sys.setswitchinterval(interval)
            if collecting:
                gc.enable()


def collect_young() -> None:
    gc.collect(0)


def release_memory() -> None:
    gc.collect()
    trim_heap()


def trim_heap() -> None:
    """Hand back what numpy and bytes have freed. Polars has an allocator of its own, and cannot use it."""
    if _own_process:
        _call_glibc("malloc_trim", 0)
