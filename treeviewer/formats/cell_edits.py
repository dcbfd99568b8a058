"""A file with some cells replaced and every other byte as it was, and the patch between the two."""

import codecs
import io
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from treeviewer.base.errors import InputError, quoted
from treeviewer.formats.encoding import encoding_of
from treeviewer.formats.source import Source
from treeviewer.treebank.treebank import Treebank

AS_CONLLU = (
    "Export the gold as CoNLL-U (with Export Listed Gold Sentences), and correct that file. Your "
    "corrections apply to it too."
)
_CONTEXT = 3
_BIG_ENDIAN = {"utf-16": codecs.BOM_UTF16_BE, "utf-32": codecs.BOM_UTF32_BE}


def _codec(data: bytes, given: str | None) -> str:
    """The file's codec, in the variant that leaves a byte order mark in the text."""
    name = encoding_of(Source.from_bytes(data, ""), data, given)
    if name in _BIG_ENDIAN:
        return f"{name}-be" if data.startswith(_BIG_ENDIAN[name]) else f"{name}-le"
    return name


def _index(treebank: Treebank, column: str, cells: list[str], was: str) -> int | None:
    """A lone tag may have either name, and CoNLL-2009's predicted column stands in for an empty one."""
    names = [column, f"p{column}"]
    if column == "upos" and "upos" not in treebank.file_columns:
        names.append("xpos")
    places = [treebank.file_columns.index(name) for name in names if name in treebank.file_columns]
    return next((at for at in places if cells[at] == was), next(iter(places), None))


def with_cells(
    data: bytes, encoding: str | None, treebank: Treebank, edits: Mapping[int, Mapping[str, str]]
) -> bytes:
    """`treebank` was read from `data`, and `edits` has new cells by its words and columns."""
    file, codec = treebank.file, _codec(data, encoding)
    if not treebank.file_columns:
        raise InputError(file, None, "Only a file with one word on each line can be corrected.", AS_CONLLU)
    try:
        text = data.decode(codec, "surrogateescape")
        is_exact = text.encode(codec, "surrogateescape") == data
    except UnicodeError:
        is_exact = False
    if not is_exact:
        raise InputError(file, None, f"The text cannot be written back in {codec} as it is.", AS_CONLLU)
    lines = list(io.StringIO(text, newline=""))
    for row, new in edits.items():
        number = treebank.words["line"][row]
        line = lines[number - 1] if number <= len(lines) else ""
        body = line.rstrip("\r\n")
        cells = body.split("\t")
        if len(cells) < len(treebank.file_columns):
            raise InputError(file, number, "The cells of the row are not separated by tabs.", AS_CONLLU)
        for column, value in new.items():
            at = _index(treebank, column, cells, str(treebank.words[column][row]))
            if at is None:
                raise InputError(file, number, f"The file has no column for {column.upper()}.", AS_CONLLU)
            try:
                value.encode(codec)
            except UnicodeError:
                cause = f"{quoted(value)} cannot be written in {codec}, the file's encoding."
                raise InputError(file, number, cause, "Convert the gold file to UTF-8 first.") from None
            cells[at] = value
        lines[number - 1] = "\t".join(cells) + line[len(body) :]
    return "".join(lines).encode(codec, "surrogateescape")


def patch_folder(path: Path) -> Path:
    """Where a patch for the file is applied: at the top of its repository, or else beside it."""
    real = path.resolve()
    return next((folder for folder in real.parents if (folder / ".git").exists()), real.parent)


def _git_name(side: bytes, name: bytes) -> bytes:
    escaped = re.sub(rb'[^!-~]|["\\]', lambda found: b"\\%03o" % found[0][0], name)
    return side + name if escaped == name else b'"' + side + escaped + b'"'


def _hunks(changed: list[int], length: int) -> Iterator[range]:
    start = changed[0]
    for at, following in zip(changed, [*changed[1:], None], strict=True):
        if following is None or following - at > 2 * _CONTEXT + 1:
            yield range(max(start - _CONTEXT, 0), min(at + _CONTEXT + 1, length))
            start = following or 0


def as_patch(path: Path, before: bytes, after: bytes) -> bytes:
    """For `git apply`. The two have the same lines but for some cells, so no search for a diff is needed."""
    # difflib searches all the same: 11 s against 0.15 s, for 800 changes in 200,000 lines.
    old, new = (io.BytesIO(data).readlines() for data in (before, after))
    changed = [at for at, (one, other) in enumerate(zip(old, new, strict=True)) if one != other]
    if not changed:
        return b""

    def line(sign: bytes, text: bytes) -> bytes:
        return sign + text if text.endswith(b"\n") else sign + text + b"\n\\ No newline at end of file\n"

    name = os.fsencode(path.resolve().relative_to(patch_folder(path)).as_posix())
    names = _git_name(b"a/", name), _git_name(b"b/", name)
    parts = [b"diff --git %s %s\n--- %s\n+++ %s\n" % (*names, *names)]
    for hunk in _hunks(changed, len(old)):
        parts.append(b"@@ -%d,%d +%d,%d @@\n" % ((hunk.start + 1, len(hunk)) * 2))
        parts += [
            line(b" ", old[at]) if old[at] == new[at] else line(b"-", old[at]) + line(b"+", new[at])
            for at in hunk
        ]
    return b"".join(parts)
