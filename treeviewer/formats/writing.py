"""Sentences as `conllu` token lists, and so as CoNLL-U text."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import polars as pl

from treeviewer.base import progress
from treeviewer.treebank.treebank import CONLLU_FIELDS, UNUSABLE, Treebank

if TYPE_CHECKING:
    from conllu import TokenList


def rows_between(frame: pl.DataFrame, column: str, first: int, stop: int) -> list[dict[str, Any]]:
    """The rows of a frame, sorted by this column, whose value is in a range."""
    start, end = frame[column].to_numpy().searchsorted([first, stop])
    return frame.slice(int(start), int(end - start)).to_dicts()


def sentence_text(treebank: Treebank, sentence: int) -> str:
    """One sentence as CoNLL-U, with its comments as written."""
    import conllu

    span = treebank.span(sentence)
    rows: list[tuple[tuple[int, int], dict[str, Any]]] = []
    for number, word in enumerate(treebank.words.slice(span.start, len(span)).to_dicts(), 1):
        rows.append(
            ((number, 0), word | {"id": number, "head": None if word["head"] == UNUSABLE else word["head"]})
        )
    for token in rows_between(treebank.multiword_tokens, "first", span.start, span.stop):
        first = token["first"] - span.start + 1
        rows.append(((first, -1), token | {"id": f"{first}-{first + token['size'] - 1}"}))
    for node in rows_between(treebank.empty_nodes, "sentence", sentence, sentence + 1):
        after, number = map(int, node["id"].split("."))
        rows.append(((after, number), node))
    comments = (row["text"] for row in rows_between(treebank.comments, "sentence", sentence, sentence + 1))
    # As metadata, comments would be respaced, and repeated ones lost.
    header = "".join(f"{text}\n" for text in comments if "global.columns" not in text)
    rows.sort(key=lambda entry: entry[0])
    tokens = [conllu.Token({name: row.get(name) for name in CONLLU_FIELDS}) for _, row in rows]
    return header + conllu.TokenList(tokens).serialize()


def as_conllu(treebank: Treebank, sentences: Iterable[int]) -> str:
    return "".join(
        sentence_text(treebank, sentence) for sentence in progress.track(list(sentences), "Writing")
    )


def token_list(treebank: Treebank, sentence: int) -> "TokenList":
    import conllu

    return conllu.parse(sentence_text(treebank, sentence))[0]
