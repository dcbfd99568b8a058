"""Trees that live in Python objects, written as CoNLL-U so that the one reader checks them too.

spaCy and Stanza are known by their attributes, and never imported.
"""

import os
from collections.abc import Iterable, Iterator
from typing import Any

from treeviewer.base.errors import TreeviewerError
from treeviewer.formats.source import Source


def as_source(trees: object, name: str) -> Source:
    """A string of one line is a path."""
    if isinstance(trees, os.PathLike) or (isinstance(trees, str) and "\n" not in trees and "\t" not in trees):
        return Source.of(trees)
    return Source.from_text("".join(_texts(trees)), name)


def _texts(trees: Any) -> Iterator[str]:
    if isinstance(trees, os.PathLike) or (
        isinstance(trees, str) and "\t" not in trees and os.path.exists(trees)
    ):
        raise TreeviewerError("A list holds trees, not paths. Give each system as an argument of its own.")
    if isinstance(trees, str):
        yield trees.rstrip("\n") + "\n\n"
    elif hasattr(trees, "serialize") and hasattr(trees, "to_tree"):
        yield trees.serialize()
    elif hasattr(trees, "sents") and hasattr(trees, "vocab"):
        yield from _spacy(trees)
    elif hasattr(trees, "sentences"):
        yield from map(_stanza, trees.sentences)
    elif hasattr(trees, "tokens") and hasattr(trees, "words"):
        yield _stanza(trees)
    elif isinstance(trees, Iterable) and not isinstance(trees, bytes | dict):
        for part in trees:
            yield from _texts(part)
    else:
        raise TreeviewerError(
            f"An object of the type {type(trees).__name__} holds no trees. Give a path, CoNLL-U "
            "text, conllu token lists, "
            "or spaCy or Stanza documents."
        )


def _row(*cells: object) -> str:
    return (
        "\t".join("_" if cell is None or cell == "" else " ".join(str(cell).split()) or " " for cell in cells)
        + "\n"
    )


def _spacy(document: Any) -> Iterator[str]:
    if len(document) and not any(token.dep_ for token in document):
        raise TreeviewerError("The spaCy document is not parsed. Use a pipeline that has a parser.")
    wanted = {token.i for token in document}  # A span's sentences may reach beyond it.
    for sentence in document.sents:
        words = [token for token in sentence if token.i in wanted and not token.is_space]
        number = {token.i: at for at, token in enumerate(words, 1)}
        for token in words:
            above = next((word for word in token.ancestors if not word.is_space), None)
            head = 0 if above is None else number.get(above.i)
            # ROOT is spaCy's own name for the root in every model, also in those trained on UD.
            label = "root" if token.dep_ == "ROOT" else token.dep_
            misc = None if token.whitespace_ else "SpaceAfter=No"
            yield _row(
                number[token.i],
                token.text,
                token.lemma_,
                token.pos_,
                token.tag_,
                str(token.morph),
                head,
                label,
                None,
                misc,
            )
        if words:
            yield "\n"


def _stanza(sentence: Any) -> str:
    if all(word.head is None for word in sentence.words):
        raise TreeviewerError("The Stanza document is not parsed. Use a pipeline that has depparse.")
    rows = [f"{line}\n" for line in getattr(sentence, "comments", None) or ()]
    for token in sentence.tokens:
        if len(token.words) > 1:
            rows.append(_row(f"{token.words[0].id}-{token.words[-1].id}", token.text, *[None] * 8))
        rows += [
            _row(w.id, w.text, w.lemma, w.upos, w.xpos, w.feats, w.head, w.deprel, w.deps, None)
            for w in token.words
        ]
    return "".join(rows) + "\n"
