"""Keeping users' text text, wherever it is written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_LATEX = {character: "\\" + character for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "…": r"\ldots{}",
    "†": r"\dag{}",
    "‡": r"\ddag{}",
    "↑": r"$\uparrow$",
    "↓": r"$\downarrow$",
    "→": r"$\rightarrow$",
    "≤": r"$\leq$",
    "�": "?",
}


def visible(text: str) -> str:
    """On one line, and with a sign for each character that a terminal, XML or LaTeX would act on."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "�", text)


def is_right_to_left(texts: Iterable[str]) -> bool:
    """Latin names and terms are common in Hebrew and Arabic, so a third of the letters is enough."""
    directions = Counter(unicodedata.bidirectional(character) for text in texts for character in text)
    return 2 * (directions["R"] + directions["AL"]) > directions["L"]


def isolated(text: str) -> str:
    """A text that keeps its own direction inside a left-to-right line."""
    return f"\u2067{text}\u2069" if not text.isascii() and is_right_to_left([text]) else text


def latex(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in visible(text))
    return re.sub(r"([-`',!?])(?=[-`',])", r"\1{}", escaped)  # Keeps `--` and `''` from fusing.


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", visible(text))


def spreadsheet(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    text = visible(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
