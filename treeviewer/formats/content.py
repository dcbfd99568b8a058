"""From bytes in any encoding to blocks of whole UTF-8 lines that end in LF."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import polars as pl

from treeviewer.formats.encoding import UndecodableLine, around_bad_byte, encoding_of, marked_encoding
from treeviewer.formats.source import MAX_BYTES, Source
from treeviewer.treebank.problems import ProblemKind, ProblemLog

MAX_LINE = 1 << 20
_START = 64 << 10
_MARK_AT_LINE_START = re.compile(rb"(?m)^(?:\xef\xbb\xbf)+")
# Concatenation after a file with no final newline leaves the mark in mid-line.
_MARK_AT_FILE_START = re.compile(rb"(?<![\t\n])\xef\xbb\xbf(?=# |1(?:-\d+)?\t[^\t\n]*(?:\t[^\t\n]*){8})")

# An undecodable byte becomes FF, which is invalid in UTF-8 too. U+FFFD may be real text.
_KEEP_INVALID = "treeviewer.keep-invalid"
codecs.register_error(_KEEP_INVALID, lambda error: ("\udcff", error.end))


class Content:
    """One pass over a file. Its start can be looked at before that."""

    def __init__(
        self, source: Source, encoding: str | None, log: ProblemLog, option: str = "--encoding"
    ) -> None:
        """Bytes that do not decode are refused, unless the user named an `encoding`, which `option` does."""
        self._is_named, self._option = bool(encoding), option
        self._log = log
        chunks = source.chunks()
        first = next(chunks, b"")
        self.chunks: Iterator[bytes] = chain([first], chunks)
        """The unpacked bytes, for a format that is not text."""
        self.first_bytes = first[:_START]
        self._encoding = encoding_of(source, first, encoding)
        if source.compressed:
            log.irregular(None, "The file is compressed.")

    @property
    def first_text(self) -> str:
        """The start of the text, which may end in mid-line."""
        return self.first_bytes.decode(self._encoding, "replace").lstrip("\ufeff")

    def blocks(self, max_line: int = MAX_LINE) -> Iterator[tuple[int, bytes]]:
        """Each block with the number of its first line."""
        line, rest = 1, b""
        is_code_page = not self._encoding.startswith("utf")
        chunks = self.chunks if self._encoding == "utf-8" else self._transcoded()
        for chunk in chain(chunks if max_line <= MAX_LINE else _joined_within_lines(chunks), [None]):
            block, rest = _whole_lines(rest, chunk)
            if b"\r" in block:
                block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
            if is_code_page and not block.isascii():
                odd = next(n for n, text in enumerate(block.split(b"\n"), line) if not text.isascii())
                self._log.irregular(odd, "The text is not UTF-8.")
                is_code_page = False
            self._check_lengths(block, line, max_line)
            if block:
                block = self._without_invalid(_without_marks(block, line, self._log), line)
                yield line, block
                line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
            self._check_lengths(rest, line, max_line)

    def _check_lengths(self, text: bytes, first_line: int, max_line: int) -> None:
        start = 0
        while len(text) - start > max_line:
            end = text.rfind(b"\n", start, start + max_line + 1)
            if end < 0:
                raise self._log.refusal(
                    first_line + text.count(b"\n", 0, start),
                    "The line is over the limit of 1 MB.",
                    "A treebank has one word on each line; check that this is one.",
                )
            start = end + 1

    def _transcoded(self) -> Iterator[bytes]:
        if self._encoding.startswith("utf"):
            self._log.irregular(None, f"The file is in {self._encoding.upper()}, not UTF-8.")
        try:
            for text in codecs.iterdecode(self.chunks, self._encoding, _KEEP_INVALID):
                yield text.encode("utf-8", "surrogateescape")
        except UnicodeError as error:  # As from UTF-16 that was named, but has no byte order mark.
            cause = f"The text is not valid {self._encoding}."
            raise self._log.refusal(
                None, cause, f"Give the file's real encoding with {self._option}."
            ) from error

    def _without_invalid(self, block: bytes, first_line: int) -> bytes:
        if block.isascii() or _is_valid(block):
            return block
        repaired = block.decode(errors="replace").encode()
        pairs = enumerate(zip(block.split(b"\n"), repaired.split(b"\n"), strict=True), first_line)
        lines = [line for line, (before, after) in pairs if before != after]
        if not self._is_named:
            raise self._undecodable(lines[0], block.split(b"\n")[lines[0] - first_line])
        message = (
            f"Bytes that are not valid {self._encoding} were replaced by \ufffd. "
            f"If the file has another encoding, name it with {self._option}."
        )
        self._log.repaired_all(ProblemKind.INVALID_BYTES, len(lines), ((line, message) for line in lines))
        return repaired

    def _undecodable(self, line: int, text: bytes) -> UndecodableLine:
        is_marked = marked_encoding(self.first_bytes) is not None
        remedy = f"To replace the invalid bytes, give {self._option} {self._encoding}."
        if not is_marked:
            remedy = f"Name the file's encoding, as in {self._option} cp1252. {remedy}"
        cause = f"A byte is not valid {self._encoding.upper()}, in '{around_bad_byte(text)}'."
        error = UndecodableLine(self._log.file, line, cause, remedy)
        error.text, error.encoding, error.is_marked = text, self._encoding, is_marked
        return error


def _whole_lines(start: bytes, chunk: bytes | None) -> tuple[bytes, bytes]:
    """The lines that a chunk completes, and the start of the next. No chunk is the end of the file."""
    if chunk is None:
        return (start + b"\n" if start else b""), b""
    # A CR at the very end may be half of a CRLF.
    cut = max(chunk.rfind(b"\n"), chunk.rfind(b"\r", 0, -1)) + 1
    if cut or (chunk and start.endswith(b"\r")):
        return start + memoryview(chunk)[:cut], chunk[cut:]
    return b"", start + chunk


def _joined_within_lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """So that a very long line is not copied anew for each of its chunks."""
    held: list[bytes] = []
    for chunk in chunks:
        held.append(chunk)
        if b"\n" in chunk or b"\r" in chunk:
            joined, held = b"".join(held), []
            yield joined
    joined, held = b"".join(held), []
    yield joined


def source_lines(source: Source, encoding: str | None, first: int, last: int) -> dict[int, str]:
    """Some lines of a file by their numbers, for showing a problem where it stands."""
    found: dict[int, str] = {}
    for start, block in Content(source, encoding, ProblemLog(source.name)).blocks(max_line=MAX_BYTES):
        if start > last:
            break
        if start + block.count(b"\n") > first:
            lines = enumerate(block.split(b"\n")[:-1], start)
            found |= {number: text.decode() for number, text in lines if first <= number <= last}
    return found


def _without_marks(block: bytes, line: int, log: ProblemLog) -> bytes:
    if b"\xef" not in block or codecs.BOM_UTF8 not in block:
        return block
    cleaned = _MARK_AT_FILE_START.sub(b"\n\n", _MARK_AT_LINE_START.sub(b"", block))
    if cleaned != block:
        log.irregular(line + block.count(b"\n", 0, block.find(codecs.BOM_UTF8)), "A byte order mark.")
    return cleaned


def _is_valid(block: bytes) -> bool:
    """Polars checks megabytes of UTF-8 without building a string of them."""
    try:
        pl.Series([block], dtype=pl.Binary).cast(pl.String)
    except pl.exceptions.PolarsError:
        return False
    return True
