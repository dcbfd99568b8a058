"""Writing files whole or not at all, and never over an input."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from treeviewer.base.errors import TreeviewerError

T = TypeVar("T")
Stamps = dict[Path, tuple[int, int] | None]
"""Each file's time and size, which tell that it has changed. A missing file has None."""

# Only Windows refuses a file that another program has open.
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.1, 0.2, 0.5, 1.0) if os.name == "nt" else ()


class WriteError(TreeviewerError):
    """A file that could not be written. What was there before is unchanged."""


def stamps_of(paths: Sequence[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(paths)
    for path in paths:
        with suppress(OSError, ValueError):
            status = path.stat()
            stamps[path] = (status.st_mtime_ns, status.st_size)
    return stamps


def write_file(path: Path, content: bytes | str) -> None:
    if is_read_only(path):
        raise WriteError(f"{path}: this file is read-only. Choose another name, or allow it to be changed.")
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    try:
        if path.exists() and not path.is_file():
            path.write_bytes(data)  # A pipe or device must not be replaced by a file.
        else:
            _replace(path.resolve(), data)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise WriteError(
            f"{path}: cannot be written ({cause}). Choose a folder that exists, has free space and is "
            "writable."
        ) from error


def when_free(act: Callable[[], T]) -> T:
    """Try again while a file is in use: a virus scanner or another window soon lets go of it."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            return act()
        time.sleep(pause)
    return act()


def is_closed_pipe(error: OSError) -> bool:
    """Whether the reader, such as `head`, has had enough. Windows calls that an invalid argument."""
    return isinstance(error, BrokenPipeError) or (os.name == "nt" and error.errno == errno.EINVAL)


def format_of(path: Path, formats: Collection[str]) -> str:
    suffix = path.suffix.lower().lstrip(".")
    if suffix not in formats:
        raise WriteError(f"{path}: the name does not show the format. End it in .{', .'.join(formats)}.")
    return suffix


def protect_inputs(path: Path, inputs: Iterable[Path]) -> None:
    if any(same_file(path, source) for source in inputs):
        raise WriteError(f"{path}: this is an input file, and inputs are never changed. Choose another name.")


def same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except (OSError, ValueError):
        return False


def is_read_only(path: Path) -> bool:
    """Replacing a file needs only its folder's permission, so its own has to be looked at."""
    return os.path.isfile(path) and not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222)


def _replace(path: Path, data: bytes) -> None:
    scratch = path.with_name(f".treeviewer-{os.urandom(6).hex()}.tmp")
    try:
        with scratch.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            shutil.copymode(path, scratch)
        try:
            when_free(lambda: scratch.replace(path))
        except PermissionError as error:
            if not _PAUSES:
                raise
            raise WriteError(
                f"{path}: cannot be replaced ({error.strerror}); another program seems to have it open. "
                "Close it there, or choose another name."
            ) from error
    finally:
        with suppress(OSError):
            scratch.unlink(missing_ok=True)
