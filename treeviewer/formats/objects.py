"""Trees that live in Python objects, written as CoNLL-U so that the one reader checks them too.

spaCy, Stanza and pandas are known by their attributes, and never imported.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import count
from typing import Any

from treeviewer.base.errors import InputError, TreeviewerError, counted, quoted
from treeviewer.formats.records import Record, conllu_of
from treeviewer.formats.shapes.errors import ShapeError, unknown_shape
from treeviewer.formats.shapes.keys import column_of
from treeviewer.formats.shapes.spacy_documents import from_document
from treeviewer.formats.shapes.values import plain
from treeviewer.formats.shapes.walking import Walker, is_token, with_tokens_joined
from treeviewer.formats.source import Source
from treeviewer.treebank.treebank import CONLLU_FIELDS

_STANZA_WORD = ("id", "text", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


def as_source(trees: object, name: str) -> Source:
    """A string of one line is a path, unless it is JSON."""
    if isinstance(trees, os.PathLike) or (isinstance(trees, str) and _is_path(trees)):
        return Source.of(trees)
    writer = _Writer()
    try:
        source = Source.from_text("".join(writer.texts(trees)), name)
    except ShapeError as error:
        raise InputError(name, None, f"Sentence {writer.number}: {error.cause}", error.remedy) from None
    source.from_objects = writer.number > 1
    return source


def _is_path(text: str) -> bool:
    return "\n" not in text and "\t" not in text and not text.startswith(('{"', '[{"', '[[{"'))


def trees(words: Any, heads: Any, labels: Any, **columns: Any) -> list[dict[str, Any]]:
    """Sentences for `compare`, from lists or arrays that have an entry for each sentence.

    Heads count from 1, with 0 for the root. `columns` are CoNLL-U's others, such as `upos`, and `sent_id`,
    `text` and `spaces`.
    """
    lists = {}
    for name, given in {"words": words, "heads": heads, "labels": labels, **columns}.items():
        if not column_of(name):
            known = "lemma, upos, xpos, feats, deps, misc, sent_id, text or spaces"
            raise TreeviewerError(f"There is no column {quoted(name)}. Use {known}.")
        if isinstance(given, str | bytes | Mapping) or not isinstance(plain(given), Iterable):
            raise TreeviewerError(f"Give `{name}` as a list with an entry for each sentence.")
        lists[name] = [plain(entry) for entry in plain(given)]
        if len(lists[name]) != len(lists["words"]):
            sizes = f"{counted(len(lists['words']), 'sentence')}, but `{name}` has {len(lists[name]):,}"
            raise TreeviewerError(f"`words` has {sizes}. Give an entry for each sentence.")
    sentences = [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    for number, sentence in enumerate(sentences, 1):
        for name, entry in sentence.items():
            if name not in ("sent_id", "text") and not isinstance(entry, list):
                raise TreeviewerError(
                    f"Sentence {number}: `{name}` has {quoted(repr(entry), 40)}, which is not a list. Give "
                    "a list for each sentence, even if there is only one sentence."
                )
    as_source(sentences, "trees")  # A wrong shape is reported where it was made.
    return sentences


class _Writer:
    def __init__(self) -> None:
        self.number = 1
        """Of the sentence at hand."""
        self._walker = Walker(None)
        self._columns: tuple[str, ...] = CONLLU_FIELDS

    def texts(self, trees: Any) -> Iterator[str]:
        if isinstance(trees, os.PathLike) or (
            isinstance(trees, str) and "\t" not in trees and os.path.exists(trees)
        ):
            raise TreeviewerError(
                "A list must hold trees, not paths. Give each system as a separate argument."
            )
        if isinstance(trees, str):
            yield trees.rstrip("\n") + "\n\n"
        elif hasattr(trees, "serialize") and hasattr(trees, "to_tree"):
            yield from self._token_list(trees)
        elif isinstance(trees, Mapping):
            yield from self._written(self._walker.records(trees))
        elif hasattr(trees, "columns") and hasattr(trees, "to_dict"):
            yield from self._frame(trees)
        elif hasattr(trees, "sents") and hasattr(trees, "vocab"):
            yield from self._written(from_document(trees))
        elif hasattr(trees, "sentences"):
            yield from self.texts(trees.sentences)
        elif hasattr(trees, "tokens") and hasattr(trees, "words"):
            yield from self._stanza(trees)
        elif isinstance(parts := plain(trees), Iterable) and not isinstance(parts, bytes):
            yield from self._parts(parts)
        else:
            raise unknown_shape(f"An object of the type {type(trees).__name__}")

    def _parts(self, parts: Iterable[Any]) -> Iterator[str]:
        for _, part in with_tokens_joined(zip(count(), parts)):
            if type(part) is list and part and is_token(part[0]):
                yield from self._written(self._walker.records(part))
            elif isinstance(part, str) and len(part.split()) == 1 and not os.path.exists(part):
                raise unknown_shape(f"A list of words such as {quoted(part)}")
            else:
                yield from self.texts(part)

    def _written(self, records: Iterable[Record]) -> Iterator[str]:
        for record in records:
            if record.columns["form"]:
                _check_ids(record)
                yield conllu_of(record)
                self.number += 1

    def _token_list(self, tokens: Any) -> Iterator[str]:
        """By the names of its keys. One that is a row of its file keeps further columns, such as MWEs."""
        metadata = dict(tokens.metadata)
        declared = tuple(str(metadata.get("global.columns") or "").lower().split())
        if declared and self.number == 1 and all(tuple(token) == declared for token in tokens):
            self._columns = declared
        if all(tuple(token)[: len(self._columns)] == self._columns for token in tokens):
            yield tokens.serialize()
            self.number += 1
        elif self._columns[: len(CONLLU_FIELDS)] != CONLLU_FIELDS:
            raise ShapeError("Its keys are not those of global.columns.", "Give every token the same keys.")
        else:
            metadata.pop("global.columns", None)
            comments = [f"# {key} = {value}" if value else f"# {key}" for key, value in metadata.items()]
            yield from self._written(self._walker.records(list(tokens), comments))

    def _frame(self, frame: Any) -> Iterator[str]:
        if hasattr(frame, "iloc"):
            named = [name for name in frame.index.names if name and name not in frame.columns]
            frame = frame.reset_index(named) if named else frame
            columns = frame.astype(object).where(frame.notna(), None).to_dict("list")
        else:
            columns = frame.to_dict(as_series=False)
        names = set(map(column_of, columns))
        heads = [cells for key, cells in columns.items() if column_of(key) == "head"]
        roots = max(
            (sum(isinstance(h, int | float | str) and h in (0, -1, "0") for h in c) for c in heads), default=0
        )
        if roots > 1 and not names & {"id", "sentence"}:
            raise ShapeError("The frame does not say where sentences end.", "Add a column sent_id or id.")
        yield from self.texts(columns)

    def _stanza(self, sentence: Any) -> Iterator[str]:
        if all(word.head is None for word in sentence.words):
            raise ShapeError("The Stanza document is not parsed.", "Use a pipeline that has depparse.")
        rows = [row for token in sentence.tokens for row in _stanza_rows(token)]
        for node in getattr(sentence, "empty_words", ()):
            rows.append(_stanza_word(node) | {"id": "{}.{}".format(*node.id)})
        rows.sort(key=lambda row: _place_of_id(str(row["id"])))
        yield from self._written(self._walker.records(rows, getattr(sentence, "comments", None) or ()))


def _stanza_word(word: Any) -> dict[str, Any]:
    return {name: getattr(word, name, None) for name in _STANZA_WORD}


def _stanza_rows(token: Any) -> list[dict[str, Any]]:
    place = {name: getattr(token, name, None) for name in ("start_char", "end_char")}
    rows = [_stanza_word(word) | place for word in token.words]
    if len(rows) > 1:
        ids = f"{rows[0]['id']}-{rows[-1]['id']}"
        rows.insert(0, {"id": ids, "text": token.text, "misc": getattr(token, "misc", None)} | place)
    # Stanza takes the spacing out of MISC, and keeps it with the token.
    misc = rows[0]["misc"] or ""
    if getattr(token, "spaces_after", None) == "" and "SpaceAfter=" not in misc:
        rows[0]["misc"] = f"{misc}|SpaceAfter=No".removeprefix("|")
    return rows


def _place_of_id(text: str) -> tuple[int, int]:
    """A multiword token stands before its first word, and an empty node after the word of its number."""
    word, _, node = text.partition("-")[0].partition(".")
    return int(word), -1 if "-" in text else int(node or 0)


def _check_ids(record: Record) -> None:
    """The reader would name a line of a text that the caller never saw."""
    ids = [text or "" for text in record.columns.get("id", ())]
    words = [text for text in ids if not re.fullmatch(r"\d+[-.]\d+", text)]
    for number, text in enumerate(words, 0 if words[:1] == ["0"] else 1):
        if text != str(number):
            cause = f"The ID {quoted(text)} appears where {number} should be."
            raise ShapeError(cause, "Number the words of each sentence 1, 2, 3 and so on.")
