"""Text by the columns that it takes in a terminal."""

import re

from rich.cells import cell_len

from treeviewer.base.text import isolated, visible

_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


def for_terminal(text: str, *, isolate: bool = True) -> str:
    """The text without control codes, and isolated so that right-to-left text cannot reverse its line."""
    text = _REORDERING.sub("", visible(text))
    return isolated(text) if isolate else text


def wrapped(text: str, width: int | None) -> list[str]:
    if width is None or cell_len(text) <= width:
        return [text]
    from rich.console import Console  # Slow to import, and piped output never wraps.
    from rich.text import Text

    return [line.plain.rstrip() for line in Text(text).wrap(Console(), width)]
