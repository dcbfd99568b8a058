"""Where bytes come from: a file, a pipe, standard input or pasted text. Each can be read again."""

import io
import os
import sys
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext, suppress
from functools import partial
from pathlib import Path
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from xopen import xopen

from treeviewer.base import progress
from treeviewer.base.errors import InputError, TreeviewerError

MAX_BYTES = 2 << 30
TOO_LARGE = "The file is over the limit of 2 GB, uncompressed.", "Split it."
CHUNK = 4 << 20  # Smaller chunks take less memory, but make reading a tenth slower.
_SPOOL_IN_MEMORY = 16 << 20

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


def _shown(given: str, folder: Path | None) -> str:
    """A file's name goes into reports and JSON, so it must not reveal the home folder."""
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
            stream.seek(0)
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

    def inside(self, name: str) -> "Source":
        """A file of this folder."""
        assert self.path
        path, shown = self.path / name, (Path(self.name) / name).as_posix()
        return Source(shown.encode("utf-8", "replace").decode(), path, lambda: path.open("rb"))

    def file_called(self, name: str) -> "Source | None":
        """This file, or one of this folder, by the name that messages give it."""
        if name == self.name:
            return self
        found = self.inside(Path(name).name) if self.path and os.path.isdir(self.path) else None
        return found if found and found.name == name else None

    @classmethod
    def from_text(cls, text: str, name: str) -> "Source":
        return cls.from_bytes(text.encode("utf-8", "replace"), name)

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "Source":
        return cls(name, None, lambda: io.BytesIO(data))

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes, as they come."""
        try:
            with self._lock:
                opened = self._open()
            with opened as file:
                yield from self._unpacked(_Cursor(file, self._lock))
        except FileNotFoundError:
            raise InputError(self.name, None, "There is no such file.", "Check the path.") from None
        except (OSError, ValueError) as error:
            if self.path and os.path.isdir(self.path):
                raise InputError(self.name, None, "This is a folder.", "Name a file in it.") from error
            cause = f"The file cannot be read ({getattr(error, 'strerror', None) or error})."
            raise InputError(
                self.name, None, cause, "Check the path, and that you have permission to read the file."
            ) from error

    def _unpacked(self, cursor: "_Cursor") -> Iterator[bytes]:
        _check_size(self.name, cursor.size)
        raw, size = io.BufferedReader(cursor), 0
        with xopen(raw, "rb", threads=0) as stream:
            self.compressed = stream is not raw
            while chunk := self._next_chunk(stream):
                size += len(chunk)
                _check_size(self.name, size)
                progress.report(f"Reading {Path(self.name).name}", cursor.position / cursor.size)
                yield chunk

    def _next_chunk(self, stream: IO[bytes]) -> bytes:
        try:
            return stream.read(CHUNK)
        except Exception as error:  # Each library behind xopen has errors of its own.
            if not self.compressed:
                raise
            cause = "The compressed data is damaged or cut short."
            raise InputError(self.name, None, cause, "Copy or compress the file again.") from error


class _Cursor(io.RawIOBase):
    """One reader's place in a file. It hides the file's name, which xopen would trust over the content."""

    def __init__(self, file: Any, lock: AbstractContextManager[object]) -> None:
        self._file, self._lock = file, lock
        self.position = 0
        with lock:
            self.size: int = file.seek(0, os.SEEK_END)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with self._lock:
            self._file.seek(self.position)
            count: int = self._file.readinto(memoryview(buffer)[: self.size - self.position])
        self.position += count
        return count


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
            self._keep_rest(self._stream)
            self._ended = True
        return nullcontext(self._kept)

    def _keep_rest(self, stream: IO[bytes]) -> None:
        while True:
            _check_size(self._name, self._kept.seek(0, os.SEEK_END))
            progress.report(f"Reading {Path(self._name).name}")
            if not (chunk := stream.read(CHUNK)):
                return
            try:
                self._kept.write(chunk)
            except OSError as error:
                cause = f"A temporary copy cannot be written ({error.strerror})."
                remedy = "Set TMPDIR to a folder with room for it."
                raise InputError(self._name, None, cause, remedy) from error


def _standard_input() -> AbstractContextManager[IO[bytes]]:
    return nullcontext(sys.stdin.buffer if sys.stdin else io.BytesIO())


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(name, None, *TOO_LARGE)
