"""From bytes in any encoding to blocks of whole UTF-8 lines that end in LF."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain

import numpy as np
import polars as pl

from treeviewer.base.errors import InputError, TreeviewerError, quoted
from treeviewer.formats.source import Source
from treeviewer.treebank.problems import ProblemKind, ProblemLog

MAX_LINE = 1 << 20
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_MARK_AT_LINE_START = re.compile(rb"(?m)^(?:\xef\xbb\xbf)+")
# Concatenation after a file with no final newline leaves the mark in mid-line.
_MARK_AT_FILE_START = re.compile(rb"(?<![\t\n])\xef\xbb\xbf(?=# |1(?:-\d+)?\t[^\t\n]*(?:\t[^\t\n]*){8})")
_CODE_PAGES = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8_r"]
_CODE_PAGES += ["cp1252", "gb18030", "big5", "cp932", "euc_jp", "cp949"]


def check_encoding(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise TreeviewerError(f"Unknown encoding {quoted(name)}. Use a name such as cp1252.") from None
    return name


def line_too_long(log: ProblemLog, line: int) -> InputError:
    cause = "The line is over the limit of 1 MB."
    return log.refusal(line, cause, "A treebank has one word on each line; check that this is one.")


def decode(source: Source, encoding: str | None, log: ProblemLog) -> Iterator[tuple[int, bytes]]:
    """Each block with the number of its first line.

    `encoding` is for text that is not UTF-8, so that it can be given for one file of a pair.
    """
    legacy = _Legacy(encoding and check_encoding(encoding), log)
    line, rest = 1, b""
    for chunk in chain(_narrow_chunks(source, encoding, log), [None]):
        data = rest + (chunk or b"")
        if chunk is None:
            block, rest = (data + b"\n" if data else b""), b""
        else:
            # A CR at the very end may be half of a CRLF.
            cut = max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1
            block, rest = data[:cut], data[cut:]
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if block:
            block = legacy.to_utf8(_without_marks(block, line, log), line)
            yield line, block
            line += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        if len(rest) > MAX_LINE:
            raise line_too_long(log, line)


def source_lines(source: Source, encoding: str | None, first: int, last: int) -> dict[int, str]:
    """Some lines of a file by their numbers, for showing a problem where it stands."""
    found: dict[int, str] = {}
    for start, block in decode(source, encoding, ProblemLog(source.name)):
        if start > last:
            break
        if start + block.count(b"\n") > first:
            lines = enumerate(block.split(b"\n")[:-1], start)
            found |= {number: text.decode() for number, text in lines if first <= number <= last}
    return found


def _narrow_chunks(source: Source, given: str | None, log: ProblemLog) -> Iterator[bytes]:
    """The chunks, with UTF-16 and UTF-32 turned into UTF-8."""
    chunks = source.chunks()
    first = next(chunks, b"")
    if source.compressed:
        log.irregular(None, "The file is compressed.")
    wide = _wide_encoding(first, given)
    if wide is None:
        yield from chain([first], chunks)
        return
    log.irregular(None, f"The file is in {wide.upper()}, not UTF-8.")
    decoder = codecs.getincrementaldecoder(wide)()
    try:
        for chunk in chain([first], chunks):
            yield decoder.decode(chunk).encode()
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        cause = f"The text is not valid {wide.upper()}."
        raise log.refusal(None, cause, "Save the file again as UTF-8.") from error


def _wide_encoding(start: bytes, given: str | None) -> str | None:
    for mark, name in _MARKS.items():
        if start.startswith(mark):
            return name
    even, odd = start[:2000:2].count(0), start[1:2000:2].count(0)
    if max(even, odd) * 4 <= len(start[:2000]) or not start.strip(b"\0"):
        return None
    if given and codecs.lookup(given).name.endswith(("-le", "-be")):
        return given
    if start[:4].count(0) == 3:
        return "utf-32-le" if start[0] else "utf-32-be"
    return "utf-16-le" if odd > even else "utf-16-be"


def _without_marks(block: bytes, line: int, log: ProblemLog) -> bytes:
    if b"\xef" not in block or codecs.BOM_UTF8 not in block:
        return block
    cleaned = _MARK_AT_FILE_START.sub(b"\n\n", _MARK_AT_LINE_START.sub(b"", block))
    if cleaned != block:
        log.irregular(line + block.count(b"\n", 0, block.find(codecs.BOM_UTF8)), "A byte order mark.")
    return cleaned


def _is_utf8(data: bytes) -> bool:
    try:
        data.decode()
    except UnicodeDecodeError:
        return False
    return True


def _is_utf8_block(block: bytes) -> bool:
    """Polars checks megabytes without building a string of them."""
    try:
        pl.Series([block], dtype=pl.Binary).cast(pl.String)
    except pl.exceptions.PolarsError:
        return False
    return True


class _Legacy:
    """Reads what is not UTF-8 in a code page: all the text, or only stray lines in a UTF-8 file."""

    def __init__(self, given: str | None, log: ProblemLog) -> None:
        self._given = given
        self._encoding = given
        self._throughout: bool | None = None
        self._log = log

    def to_utf8(self, block: bytes, first_line: int) -> bytes:
        if block.isascii() or (not self._throughout and _is_utf8_block(block)):
            return block
        lines = block.split(b"\n")
        foreign = [index for index, line in enumerate(lines) if not line.isascii()]
        invalid = [index for index in foreign if not _is_utf8(lines[index])]
        if self._throughout is None:
            self._encoding = self._given or _guess(b"\n".join(lines[index] for index in invalid[:3000]))
            # Double-byte text is valid UTF-8 here and there by chance; Western text never is.
            self._throughout = 2 * len(invalid) > len(foreign) and self._encoding != "cp1252"
            self._announce(first_line + invalid[0])
        for index in foreign if self._throughout else invalid:
            lines[index] = self._line(lines[index], first_line + index)
        return b"\n".join(lines)

    def _announce(self, line: int) -> None:
        self._log.irregular(line, "The text is not UTF-8.")
        if not self._given:
            message = f"The text is not UTF-8; it was read as {self._encoding}. --encoding names another."
            self._log.repaired(ProblemKind.NOT_UTF8, line, message)

    def _line(self, data: bytes, line: int) -> bytes:
        try:
            text = data.decode(self._encoding or "cp1252", "strict" if self._given else "replace")
            return text.replace("\n", " ").encode()
        except UnicodeError as error:
            cause = f"The line is not valid {self._given}."
            raise self._log.refusal(line, cause, "Give the file's real encoding with --encoding.") from error


def _guess(sample: bytes) -> str:
    """The likeliest code page. Detectors misjudge short Western text, so that is told by its look."""
    high = re.findall(rb"[\x80-\xff]+", sample)
    mostly_single = 2 * sum(len(run) == 1 for run in high) > len(high)
    central_european = re.search(rb"[a-z][\x9d\x9e\x9f\xb3\xb9\xbf][a-z]|[\x8d\x8f\x9d]", sample)
    if mostly_single:
        return "cp1250" if central_european else "cp1252"
    from charset_normalizer import from_bytes

    words = b" ".join(re.findall(rb"[^\s]*[\x80-\xff][^\s]*", sample))
    best = from_bytes(words, cp_isolation=_CODE_PAGES).best()
    return best.encoding if best else "cp1252"
