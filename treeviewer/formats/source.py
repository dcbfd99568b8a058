"""Where bytes come from: a file, a pipe, standard input or pasted text. Each can be read again."""

import bz2
import gzip
import io
import lzma
import os
import sys
import tempfile
import threading
import time
import weakref
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

from treeviewer.base import progress
from treeviewer.base.errors import InputError, TreeviewerError

MAX_BYTES = 2 << 30
CHUNK = 4 << 20
_MEASURE_AFTER = 128 << 20
_MEASURE_AFTER_SECONDS = 4
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ\x00": lzma.open,
}


class Source:
    def __init__(self, name: str, path: Path | None, opener: Callable[[], IO[bytes]]) -> None:
        self.name = name
        self.path = path
        """Set for a regular file only."""
        self.compressed = False
        self._open = opener

    @classmethod
    def of(cls, file: "str | os.PathLike[str] | Source") -> "Source":
        """A file by its name; `-` is standard input."""
        if isinstance(file, Source):
            return file
        given = os.fspath(file)
        name = given.encode("utf-8", "replace").decode()
        if not given:
            raise TreeviewerError("A file's name is empty. Name the file.")
        if given == "-":
            return cls("standard input", None, _Recording(_standard_input).replay)
        path = Path(os.path.abspath(given))
        if os.path.exists(path) and not os.path.isfile(path) and not os.path.isdir(path):
            return cls(name, None, _Recording(lambda: path.open("rb")).replay)
        return cls(name, path, lambda: path.open("rb"))

    @classmethod
    def from_text(cls, text: str, name: str) -> "Source":
        data = text.encode("utf-8", "replace")
        return cls(name, None, lambda: io.BytesIO(data))

    def chunks(self) -> Iterator[bytes]:
        """The unpacked bytes. A large or slow input is measured first, to refuse it soon if need be."""
        seen, measured, deadline = 0, False, time.monotonic() + _MEASURE_AFTER_SECONDS
        for chunk in self._unpacked("Reading"):
            seen += len(chunk)
            if not measured and (seen > _MEASURE_AFTER or (seen > CHUNK and time.monotonic() > deadline)):
                measured = True
                if self.compressed or self.path is None:
                    for _ in self._unpacked("Measuring"):
                        pass
            yield chunk

    def _unpacked(self, step: str) -> Iterator[bytes]:
        try:
            with self._open() as raw:
                size = os.fstat(raw.fileno()).st_size if self.path else 0
                start = raw.read(6)
                raw.seek(0)
                unpack = next((f for magic, f in _UNPACKERS.items() if start.startswith(magic)), None)
                self.compressed = unpack is not None
                stream = unpack(raw) if unpack else raw
                seen = 0
                while chunk := stream.read(CHUNK):
                    seen += len(chunk)
                    if max(seen, size) > MAX_BYTES:
                        raise InputError(
                            self.name, None, "The file is over the limit of 2 GB, unpacked.", "Split it."
                        )
                    progress.report(f"{step} {Path(self.name).name}", raw.tell() / size if size else None)
                    yield chunk
        except FileNotFoundError:
            raise InputError(self.name, None, "There is no such file.", "Check the path.") from None
        except (OSError, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
            raise self._unreadable(error) from error

    def _unreadable(self, error: Exception) -> InputError:
        if self.path and os.path.isdir(self.path):
            return InputError(self.name, None, "This is a folder.", "Name a file in it.")
        if self.compressed:
            cause = "The compressed data is damaged or cut short."
            return InputError(self.name, None, cause, "Copy or pack the file again.")
        cause = f"The file cannot be read ({getattr(error, 'strerror', None) or error})."
        return InputError(self.name, None, cause, "Check the path and your right to read it.")


def _standard_input() -> IO[bytes]:
    return sys.stdin.buffer if sys.stdin else io.BytesIO()


class _Recording:
    """Keeps what a pipe has given so far, and asks it for more only when a reader gets that far."""

    def __init__(self, connect: Callable[[], IO[bytes]]) -> None:
        self._connect = connect
        self._pipe: IO[bytes] | None = None
        self._kept = tempfile.SpooledTemporaryFile(16 << 20)  # noqa: SIM115 - lives as long as the source
        self._size = 0
        self._ended = False
        self._lock = threading.Lock()
        weakref.finalize(self, self._kept.close)

    def replay(self) -> IO[bytes]:
        return io.BufferedReader(_Replay(self))

    def read(self, offset: int, size: int) -> bytes:
        with self._lock:
            if offset >= self._size and not self._ended:
                self._pipe = self._pipe or self._connect()
                more = self._pipe.read(CHUNK)
                self._ended = len(more) < CHUNK
                self._kept.seek(self._size)
                self._size += self._kept.write(more)
            self._kept.seek(offset)
            return self._kept.read(size)


class _Replay(io.RawIOBase):
    def __init__(self, recording: _Recording) -> None:
        self._recording = recording
        self._offset = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._offset = offset + (self._offset if whence == os.SEEK_CUR else 0)
        return self._offset

    def readinto(self, buffer: Any) -> int:
        data = self._recording.read(self._offset, len(buffer))
        buffer[: len(data)] = data
        self._offset += len(data)
        return len(data)
