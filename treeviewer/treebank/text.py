"""Stretches of a treebank as running text, spaced as it was written."""

from msgspec import Struct

from treeviewer.treebank.treebank import Treebank


class Stretch(Struct, frozen=True):
    text: str
    spans: list[tuple[int, int]]
    """Where each word stands in the text. The words of a multiword token all have the token's span."""


def stretch_of(treebank: Treebank, start: int, stop: int) -> Stretch:
    """The words from `start` up to `stop`.

    In plain Python, since the window asks at every step and a query of polars takes longer to start.
    """
    forms, miscs = (treebank.words[name].slice(start, stop - start).to_list() for name in ("form", "misc"))
    tokens, opening = treebank.multiword_token[start:stop].tolist(), treebank.opens_token[start:stop].tolist()
    text, space = "", ""
    spans: list[tuple[int, int]] = []
    for form, misc, token, opens in zip(forms, miscs, tokens, opening, strict=True):
        if token >= 0:
            form, misc = (treebank.multiword_tokens[name][token] for name in ("form", "misc"))
        if opens or not spans:
            text += space + form
            space = "" if "SpaceAfter=No" in (misc or "") else " "
        spans.append((len(text) - len(form), len(text)))
    return Stretch(text, spans)


def running_text(treebank: Treebank, sentence: int) -> Stretch:
    span = treebank.span(sentence)
    return stretch_of(treebank, span.start, span.stop)
