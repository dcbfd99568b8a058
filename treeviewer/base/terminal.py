"""Text by the columns that it takes in a terminal."""

import re

from treeviewer.base.text import isolated, visible

_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(int(wcswidth(text)), 0)


def for_terminal(text: str, *, isolate: bool = True) -> str:
    """With nothing that a terminal acts on, and so that right-to-left text cannot turn its line round."""
    text = _REORDERING.sub("", visible(text))
    return isolated(text) if isolate else text


def elided(text: str, width: int) -> str:
    if width_of(text) <= width:
        return text
    text = text[: 4 * width]
    while text and width_of(text) >= width:
        text = text[:-1]
    return text + "…"


def wrapped(text: str, width: int | None) -> list[str]:
    if width is None or width_of(text) <= width:
        return [text]
    from wcwidth import wrap

    return list(wrap(text, width, break_on_hyphens=False)) or [""]
