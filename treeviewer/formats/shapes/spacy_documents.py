"""spaCy's documents: live, from `Doc.to_json`, from its training JSON, and in a `.spacy` file.

Its tokens count from 0 through the document, and a root is its own head.
"""

import zlib
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from msgspec import Struct

from treeviewer.formats.records import Record
from treeviewer.formats.shapes.errors import ShapeError
from treeviewer.formats.shapes.parallel_lists import records_of
from treeviewer.formats.source import CHUNK, MAX_BYTES, TOO_LARGE

_TAGS = {"lemma": "lemma", "upos": "pos", "xpos": "tag", "feats": "morph", "deprel": "dep"}


class _Token(Struct, frozen=True):
    number: int
    head: int | None
    form: str
    spaced: bool
    tags: Mapping[str, Any]


def _not_parsed() -> ShapeError:
    return ShapeError("The spaCy document is not parsed.", "Use a pipeline that has a parser.")


def from_document(document: Any) -> Iterator[Record]:
    """A Doc or a Span."""
    if not len(document):
        return
    if not any(token.dep_ for token in document):
        raise _not_parsed()
    wanted = range(document[0].i, document[-1].i + 1)  # A span's sentences may reach beyond it.
    for sentence in document.sents:
        yield from _sentence([_live(token) for token in sentence if token.i in wanted])


def _live(token: Any) -> _Token:
    tags = {"lemma": token.lemma_, "pos": token.pos_, "tag": token.tag_, "morph": str(token.morph)}
    return _Token(token.i, token.head.i, token.text, bool(token.whitespace_), tags | {"dep": token.dep_})


def from_json(document: Mapping[str, Any]) -> Iterator[Record]:
    text, tokens = document["text"], document["tokens"]
    if not any(token.get("dep") for token in tokens):
        raise _not_parsed()
    starts = [sentence["start"] for sentence in document.get("sents", ())]
    for _, sentence in groupby(tokens, lambda token: bisect_right(starts, token["start"])):
        yield from _sentence(
            [
                _Token(t["id"], t["head"], text[t["start"] : t["end"]], text.startswith(" ", t["end"]), t)
                for t in sentence
            ]
        )


def from_training_json(document: Mapping[str, Any]) -> Iterator[Record]:
    """Here a head is the distance to it."""
    for paragraph in document["paragraphs"]:
        for sentence in paragraph["sentences"]:
            if not all("head" in token for token in sentence["tokens"]):
                raise _not_parsed()
            yield from _sentence(
                [
                    _Token(number, number + token["head"], token["orth"], token.get("space") != "", token)
                    for number, token in enumerate(sentence["tokens"])
                ]
            )


def from_doc_bin(data: bytes) -> Iterator[Record]:
    try:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab
    except ImportError:
        remedy = (
            "Install spaCy in the same environment as treeviewer, or save each document's to_json() as a "
            "line of JSON."
        )
        raise ShapeError("This is a .spacy file, which only spaCy can read.", remedy) from None
    try:
        _check_unpacked_size(data)
        for document in DocBin().from_bytes(data).get_docs(Vocab()):
            yield from from_document(document)
    except (zlib.error, ValueError, KeyError, TypeError, IndexError, AssertionError) as error:
        raise ShapeError("The .spacy file is damaged or cut short.", "Save it again.") from error


def _check_unpacked_size(data: bytes) -> None:
    stream, size = zlib.decompressobj(), 0
    for start in range(0, len(data), CHUNK):
        rest = data[start : start + CHUNK]
        while rest and not stream.eof:
            size += len(stream.decompress(rest, 16 * CHUNK))
            rest = stream.unconsumed_tail
            if size > MAX_BYTES:
                raise ShapeError(*TOO_LARGE)


def _sentence(tokens: Sequence[_Token]) -> Iterator[Record]:
    """Whitespace tokens are dropped, and what hangs on one goes to the word above it."""
    spaces = {token.number: token.head for token in tokens if token.form.isspace()}
    words = [token for token in tokens if token.number not in spaces]
    numbers: dict[int | None, int] = {word.number: number for number, word in enumerate(words, 1)}

    def head_of(word: _Token) -> int | None:
        below, above = word.number, word.head
        for _ in spaces:
            if above not in spaces or above == below:
                break
            below, above = above, spaces[above]
        if above == below:
            # A token that the parser left out is its own head too, but has no label.
            return 0 if word.tags.get("dep") else None
        return numbers.get(above)

    if words:
        columns = {name: [word.tags.get(key) for word in words] for name, key in _TAGS.items()}
        columns["form"] = [word.form for word in words]
        columns["head"] = [head_of(word) for word in words]
        columns["space"] = [word.spaced or word.number + 1 in spaces for word in words]
        yield from records_of(columns, ())
