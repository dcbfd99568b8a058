"""Stretches of a treebank as running text, spaced as it was written."""

from dataclasses import dataclass

import numpy as np

from treeviewer.base.columns import VALUE, Ints, gather, holds, ranges
from treeviewer.treebank.treebank import Treebank


@dataclass(frozen=True)
class Stretch:
    text: str
    spans: list[tuple[int, int]]
    """Where each word stands in the text. The words of a multiword token all have the token's span."""


def stretches(treebank: Treebank, starts: Ints, stops: Ints) -> list[Stretch]:
    """The words from each start up to its stop."""
    words = ranges(starts, stops - starts)
    token = treebank.multiword_token[words]
    forms, misc = (
        gather(treebank.multiword_tokens[name], token).fill_null(treebank.words[name].gather(words))
        for name in ("form", "misc")
    )
    glued = holds(misc, VALUE.str.contains("SpaceAfter=No", literal=True))
    cells = iter(zip(forms.to_list(), glued.tolist(), treebank.opens_token[words].tolist(), strict=True))
    result = []
    for size in np.asarray(stops - starts).tolist():
        text, space = "", ""
        spans: list[tuple[int, int]] = []
        for _ in range(size):
            form, is_glued, opens = next(cells)
            if opens or not spans:
                text += space + form
                space = "" if is_glued else " "
            spans.append((len(text) - len(form), len(text)))
        result.append(Stretch(text, spans))
    return result


def running_text(treebank: Treebank, sentence: int) -> Stretch:
    starts = treebank.starts
    return stretches(treebank, starts[sentence : sentence + 1], starts[sentence + 1 : sentence + 2])[0]
