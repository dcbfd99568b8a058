"""Making the allocators hand back what was freed. Only the program does so; the API leaves its host alone."""

import ctypes
import gc
import os
import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def _tell_glibc(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            getattr(ctypes.CDLL(None), function)(*arguments)


def set_up_allocators() -> None:
    """Call it before polars is imported, which reads its setting and starts threads."""
    os.environ.setdefault("_RJEM_MALLOC_CONF", "muzzy_decay_ms:0")  # A sixth off the peak.
    _tell_glibc("mallopt", _M_ARENA_MAX, 1)  # A heap for each worker would fragment, and keep growing.


def release_memory() -> None:
    gc.collect()
    _tell_glibc("malloc_trim", 0)
