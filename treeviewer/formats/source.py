"""Where bytes come from: a file, a pipe, standard input or pasted text. Each can be read again."""

import bz2
import gzip
import io
import lzma
import os
import sys
import threading
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from treeviewer.base import progress
from treeviewer.base.errors import InputError, TreeviewerError

MAX_BYTES = 2 << 30
TOO_LARGE = "The file is over the limit of 2 GB, unpacked.", "Split it."
CHUNK = 4 << 20  # Smaller blocks take less memory, but the calls for each cost a tenth more time.
_SPOOL_IN_MEMORY = 16 << 20
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def _shown(given: str, folder: Path | None) -> str:
    """A file's name goes into reports and JSON, so it must not tell the home folder."""
    path, home = Path(given), Path(os.path.expanduser("~"))
    is_at_home = home != home.parent and path.is_relative_to(home)
    if folder and (folder.is_relative_to(home) or not is_at_home):
        with suppress(ValueError):  # On Windows, a file on another drive has no relative path.
            return Path(os.path.relpath(path, folder)).as_posix()
    return f"~/{path.relative_to(home).as_posix()}" if is_at_home else given


class Source:
    def __init__(self, name: str, path: Path | None, opener: Opener) -> None:
        self.name = name
        self.path = path
        """Set for a regular file only."""
        self.compressed = False
        self.from_objects = False
        """Whether the text was written for trees in Python objects."""
        self._open = opener
        self._lock = threading.Lock()  # All who read a pipe share its one spooled file.

    @property
    def location(self) -> str:
        """The whole path, which `name` may shorten."""
        return os.fspath(self.path or self.name).encode("utf-8", "replace").decode()

    def __reduce__(self) -> tuple[object, ...]:
        if self.path:
            return Source, (self.name, self.path, partial(self.path.open, "rb"))
        with self._lock, self._open() as stream:
            return Source.from_bytes, (stream.read(), self.name), {"from_objects": self.from_objects}

    @classmethod
    def of(cls, file: "str | os.PathLike[str] | Source", folder: Path | None = None) -> "Source":
        """A file by its name; `-` is standard input. `folder` is that of the project which names it."""
        if isinstance(file, Source):
            return file
        given = os.fspath(file)
        name = _shown(given, folder).encode("utf-8", "replace").decode()
        if not given:
            raise TreeviewerError("A file's name is empty. Name the file.")
        if given == "-":
            return cls("standard input", None, _Pipe("standard input", _standard_input).open)
        path = Path(os.path.abspath(given))
        if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
            return cls(name, None, _Pipe(name, lambda: path.open("rb")).open)
        return cls(name, path, lambda: path.open("rb"))

    @classmethod
    def from_text(cls, text: str, name: str) -> "Source":
        return cls.from_bytes(text.encode("utf-8", "replace"), name)

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Source":
        return cls(name, None, lambda: io.BytesIO(data))

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes. Too many are refused before any is parsed."""
        try:
            with ExitStack() as files:
                with self._lock:
                    data = self._unpacked(files)
                    size = data.seek(0, os.SEEK_END)
                _check_size(self.name, size)
                for offset in range(0, size, CHUNK):
                    with self._lock:
                        data.seek(offset)
                        chunk = data.read(CHUNK)
                    progress.report(f"Reading {Path(self.name).name}", min((offset + CHUNK) / size, 1))
                    yield chunk
        except FileNotFoundError:
            raise InputError(self.name, None, "There is no such file.", "Check the path.") from None
        except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
            raise self._unreadable(error) from error

    def _unpacked(self, files: ExitStack) -> IO[bytes]:
        raw = files.enter_context(self._open())
        raw.seek(0)
        start = raw.read(6)
        raw.seek(0)
        unpack = next((f for magic, f in _UNPACKERS.items() if start.startswith(magic)), None)
        self.compressed = unpack is not None
        if unpack is None:
            return raw
        spool = files.enter_context(SpooledTemporaryFile(_SPOOL_IN_MEMORY))  # noqa: SIM115
        _spool(unpack(raw), spool, self.name)
        return spool

    def _unreadable(self, error: Exception) -> InputError:
        if self.path and os.path.isdir(self.path):
            return InputError(self.name, None, "This is a folder.", "Name a file in it.")
        if self.compressed:
            cause = "The compressed data is damaged or cut short."
            return InputError(self.name, None, cause, "Copy or pack the file again.")
        cause = f"The file cannot be read ({getattr(error, 'strerror', None) or error})."
        return InputError(self.name, None, cause, "Check the path and your right to read it.")


class _Pipe:
    """A stream that can be read only once, and so is kept in a spooled temporary file."""

    def __init__(self, name: str, connect: Opener) -> None:
        self._name = name
        self._connect = connect
        self._stream: IO[bytes] | None = None
        self._ended = False
        self._files = ExitStack()
        self._kept = self._files.enter_context(SpooledTemporaryFile(_SPOOL_IN_MEMORY))  # noqa: SIM115
        weakref.finalize(self, self._files.close)

    def open(self) -> AbstractContextManager[IO[bytes]]:
        if not self._ended:  # After a cancel, copying goes on where it stopped.
            self._stream = self._stream or self._files.enter_context(self._connect())
            _spool(self._stream, self._kept, self._name)
            self._ended = True
        return nullcontext(self._kept)


def _standard_input() -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer if sys.stdin else io.BytesIO())


def _spool(stream: IO[bytes], spool: IO[bytes], name: str) -> None:
    """Append the rest of a stream."""
    while True:
        _check_size(name, spool.seek(0, os.SEEK_END))
        progress.report(f"Reading {Path(name).name}")
        if not (chunk := stream.read(CHUNK)):
            return
        try:
            spool.write(chunk)
        except OSError as error:
            cause = f"A temporary copy cannot be written ({error.strerror})."
            raise InputError(name, None, cause, "Set TMPDIR to a folder with room for it.") from error


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(name, None, *TOO_LARGE)
