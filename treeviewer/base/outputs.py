"""Writing a result so that it replaces only what treeviewer wrote itself.

Tables, figures and reports are told by their marks, on any machine. Other files, such as a corrected
treebank, have none, so the data folder keeps a digest of what was last written to their path.
"""

import hashlib
import os
import re
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from treeviewer.base.files import WriteError, is_read_only, protect_inputs, write_file
from treeviewer.base.folders import data_folder

_SIGNATURE = rb"punct:\w+\|mwe:\w+\|"
# A text matches from its first line to its last, so that a document with a pasted table does not.
_MARKS = {
    ".tex": rb"\A(?:% [^\n]*\. Needs the package booktabs\..*\n\\endgroup"
    rb"|% Needs \\usepackage\{tikz-dependency\}\..*\\end\{tabular\}\}?"
    rb"|% Needs \\usepackage\{tikz\}\..*\\end\{tikzpicture\}%\n% The bare trees[^\n]*(?:\n% [^\n]*)*"
    rb"|% !TEX program = \w+\n\\documentclass\[border=4pt\]\{standalone\}\n.*\n\\begin\{document\}%\n"
    rb".*\\end\{document\})\s*\Z",
    ".csv": rb"\A\xef\xbb\xbf[^\n]*,Signature(?:,Selection)?\n",
    ".md": rb"\A\*\*[^\n]*\*\*\n\n(?:\|[^\n]*\n)+\n(?:[^\n]+\n\n)?`` " + _SIGNATURE + rb"[^\n]* ``\s*\Z",
    ".svg": rb"<desc>Dependency trees drawn by treeviewer\.|<dc:description>[^<]*" + _SIGNATURE,
    ".pdf": rb"/Creator ?\((?:\xfe\xff)?treeviewer\)|/Subject ?\([^\n]*" + _SIGNATURE,
    ".png": rb"tEXtSoftwaretreeviewer|XtDescription[^\n]*" + _SIGNATURE,
    ".html": rb'<meta name="generator" content="treeviewer">|\A\s*<!DOCTYPE html>.*<code>' + _SIGNATURE,
}


class NotOwnOutputError(WriteError):
    """The file is somebody's work."""


def write_output(
    path: Path, content: bytes | str, *, inputs: Iterable[Path] = (), force: bool = False
) -> None:
    """`force` is for a user who has agreed to replace the file. Even then an input is not replaced."""
    protect_inputs(path, inputs)
    data = content.encode("utf-8", "replace") if isinstance(content, str) else content
    if not force:
        refuse_to_replace(path, data)
    write_file(path, data)
    if os.path.isfile(path) and not _is_marked(path, data):
        with suppress(OSError, WriteError):  # At worst, the next run refuses to replace the file.
            _record(path).parent.mkdir(parents=True, exist_ok=True)
            write_file(_record(path), _digest(data))


def refuse_to_replace(path: Path, data: bytes) -> None:
    """Raises where the file is somebody's work."""
    if os.path.isfile(path) and not (is_read_only(path) or _may_replace(path, data)):
        raise NotOwnOutputError(
            f"{path}: treeviewer did not write this file, or it was changed since. "
            "Choose another name, or delete the file first."
        )


def _may_replace(path: Path, new: bytes) -> bool:
    with suppress(OSError):
        old = path.read_bytes()
        return old in (b"", new) or _is_marked(path, old) or _record(path).read_bytes() == _digest(old)
    return False


def _is_marked(path: Path, data: bytes) -> bool:
    suffix = path.suffix.lower()
    if suffix == ".png" and b"zTXtDescription\0\0" in data:
        with suppress(zlib.error):
            packed = data.partition(b"zTXtDescription\0\0")[2]
            data += b"XtDescription" + zlib.decompressobj().decompress(packed, 1 << 16)
    # A PDF's properties may be in UTF-16, and git may have changed the line ends.
    text = data.translate(None, b"\0\r")
    return suffix in _MARKS and re.search(_MARKS[suffix], text, re.DOTALL) is not None


def _digest(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _record(path: Path) -> Path:
    return data_folder() / "written" / _digest(os.fsencode(os.path.realpath(path))).decode()[:32]
