"""Keeping users' text text, wherever it is written."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
# The group is a closed isolate, which `isolated` writes and which does no harm.
_OVERRIDES = re.compile("(\u2067[^\u202a-\u202e\u2066-\u2069]*\u2069)|[\u202a-\u202e\u2066-\u2069]")
_NO_WIDTH = "\u2060"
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
    "←": r"$\leftarrow$",
    "↔": r"$\leftrightarrow$",
    "‖": r"$\|$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "≈": r"$\approx$",
    "−": "$-$",
    "▸": r"$\triangleright$",
    "✎": r"$\ast$",
    "�": "?",
    _NO_WIDTH: "",
}
_PAIRS = "()[]{}<>«»‹›≤≥⟨⟩〈〉"
_MIRRORED = {character: _PAIRS[at ^ 1] for at, character in enumerate(_PAIRS)}
# By bidirectional class: letters read from the right, anything read from the left, and the rest.
_DIRECTIONS = {
    "R": "R",
    "AL": "R",
    "L": "L",
    "EN": "L",
    "AN": "L",
    "ET": "L",
    "NSM": "m",
    "BN": "m",
    "WS": " ",
}
_RUNS = re.compile("R(?:[Rm ]*[Rm])?|L(?:[^R]*L)?m*|.")


def visible(text: str) -> str:
    """On one line, and with a sign for each character that a terminal, XML or LaTeX would act on."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "�", without_overrides(text))


def without_overrides(text: str) -> str:
    """Of the same length. A word's unclosed change of direction would turn the rest of its line round."""
    return _OVERRIDES.sub(lambda found: found[1] or _NO_WIDTH, text)


def is_right_to_left(texts: Iterable[str]) -> bool:
    """Latin names and terms are common in Hebrew and Arabic, so a third of the letters is enough."""
    directions = Counter(unicodedata.bidirectional(character) for text in texts for character in text)
    return 2 * (directions["R"] + directions["AL"]) > directions["L"]


def isolated(text: str) -> str:
    """A text that keeps its own direction inside a left-to-right line."""
    text = without_overrides(text)
    return f"\u2067{text}\u2069" if not text.isascii() and is_right_to_left([text]) else text


def runs_from_left(word: str) -> list[str]:
    """A word of a right-to-left line as it is seen: its runs from the left, with brackets turned round.

    python-bidi gives no runs, which TeX needs. Its mirroring version drops Persian's zero-width non-joiner.
    """
    kinds = "".join(_DIRECTIONS.get(unicodedata.bidirectional(character), "n") for character in word)
    if "R" not in kinds and not any(character in _MIRRORED for character in word):
        return [word]
    runs = [word[run.start() : run.end()] for run in _RUNS.finditer(kinds)]
    return [_MIRRORED.get(run, run) for run in reversed(runs)]


def in_right_to_left_line(word: str) -> str:
    """For a painter that takes a text's direction from its first letter, and so cannot tell a bracket's."""
    if any(unicodedata.bidirectional(character) in ("R", "AL") for character in word):
        return word
    return "".join(runs_from_left(word))


def latex(text: str) -> str:
    escaped = "".join(_LATEX.get(character, character) for character in visible(text))
    return re.sub(r"([-`',!?])(?=[-`',])", r"\1{}", escaped)  # Keeps `--` and `''` from fusing.


def markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", visible(text))


def spreadsheet(text: str) -> str:
    """With an apostrophe before what a spreadsheet would run as a formula."""
    text = visible(text)
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text
