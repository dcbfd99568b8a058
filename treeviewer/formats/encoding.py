"""Which encoding a file is in. No code page is guessed, since one damaged byte misleads every detector."""

import codecs
import json
import re
from contextlib import suppress

from treeviewer.base.errors import InputError, TreeviewerError, quoted
from treeviewer.formats.source import Source


class UndecodableLine(InputError):
    """A file that can be read once the user names its encoding."""

    text = b""
    """The line as it is in the file, or in UTF-8 where the file `is_marked`."""
    encoding = "utf-8"
    is_marked = False
    """Whether the file's first bytes say its encoding, so that no other can be named."""
    is_gold = False


def around_bad_byte(line: bytes, encoding: str = "utf-8") -> str:
    """The part of a line where it stops being UTF-8, as it reads in an encoding."""
    before = line.decode(errors="replace").partition("\ufffd")[0]
    return quoted(line.decode(encoding, "replace")[max(len(before) - 30, 0) :])[1:-1]


def marked_encoding(start: bytes) -> str | None:
    """What a file's first bytes say. Unlike the decoders of the web, that of JSON knows UTF-32 too."""
    marked = json.detect_encoding(start)
    return None if marked == "utf-8" else marked.removesuffix("-sig")


def encoding_of(source: Source, start: bytes, named: str | None) -> str:
    """One name stands for all system files, so it must not garble those among them that are Unicode."""
    named = check_encoding(named or _declared_by_xml(start) or "utf-8")
    return marked_encoding(start) or ("utf-8" if named == "utf-8" or _has_utf8_letters(source) else named)


def _declared_by_xml(start: bytes) -> str | None:
    if declared := re.match(rb"""<\?xml[^>]*encoding=["']([\w-]+)""", start):
        with suppress(TreeviewerError):
            # A declaration that can be read as ASCII is not in UTF-16, whatever it says.
            return None if (name := check_encoding(declared[1].decode())).startswith("utf") else name
    return None


def check_encoding(name: str) -> str:
    """Python's own name for it."""
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        raise TreeviewerError(f"Unknown encoding {quoted(name)}. Use a name such as cp1252.") from None
    return codecs.lookup(name).name.removesuffix("-sig")


def _has_utf8_letters(source: Source) -> bool:
    """Whether the whole file is valid UTF-8, and more than ASCII."""
    try:
        return sum(not text.isascii() for text in codecs.iterdecode(source.chunks(), "utf-8")) > 0
    except UnicodeError:
        return False
