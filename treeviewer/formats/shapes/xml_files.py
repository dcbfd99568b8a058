"""XML with an element for each word, as in Perseus, PROIEL and Malt-XML."""

import re
from collections.abc import Iterator
from xml.parsers import expat

from treeviewer.base.errors import InputError, quoted
from treeviewer.formats.conll.ids import MAX_WORDS, TOO_LONG
from treeviewer.formats.content import Content
from treeviewer.formats.interface import ReadRequest
from treeviewer.formats.records import Record
from treeviewer.formats.shapes.keys import choose_keys
from treeviewer.formats.source import MAX_BYTES
from treeviewer.treebank.problems import ProblemKind
from treeviewer.treebank.treebank import CONLLU_FIELDS

_SENTENCES, _WORDS = ("sentence", "s"), ("word", "token", "w")
_WORD_ELEMENT = re.compile(rf"<(?:\w+:)?(?:{'|'.join(_WORDS)})\s[^<>]*\bform\s*=")
_PIECE = 1 << 20
_EXPECTED = (
    'Each <sentence> needs elements such as <word id="1" form="Dogs" head="2" relation="nsubj"/>. '
    "Export other XML as CoNLL-U; with CoreNLP, use -outputFormat conllu."
)


def is_xml(content: Content) -> bool:
    """A file of columns may have XML tags between its sentences."""
    text = content.first_text.lstrip()
    is_declared = text.startswith("<?xml") and not re.search(r"(?m)^\d+\t", text)
    return is_declared or (text.startswith("<") and xml_holds_trees(content))


def xml_holds_trees(content: Content) -> bool:
    return bool(_WORD_ELEMENT.search(content.first_text))


def xml_records(request: ReadRequest) -> Iterator[Record]:
    parser = _Parser(request)
    for _, block in request.content.blocks(max_line=MAX_BYTES):
        for start in range(0, len(block), _PIECE):
            yield from parser.feed(block[start : start + _PIECE])
    yield from parser.feed(b"")
    if not parser.has_words:
        raise request.log.refusal(None, "This XML has no sentences with words.", _EXPECTED)
    if parser.head_taken:
        message = f"The file has gold and predicted heads; those in {quoted(parser.head_taken)} were taken."
        request.log.advise(ProblemKind.HEAD_OR_PHEAD, None, message)


class _Parser:
    def __init__(self, request: ReadRequest) -> None:
        self._log, self._is_gold = request.log, request.is_gold
        self._expat = expat.ParserCreate("utf-8")  # The content is already decoded.
        self._expat.StartElementHandler, self._expat.EndElementHandler = self._start, self._end
        # Only a DOCTYPE can define entities or name other files, so neither can do harm.
        self._expat.StartDoctypeDeclHandler = self._refuse_doctype
        self._records: list[Record] = []
        self._sentence: dict[str, str] | None = None
        self._words: list[dict[str, str]] = []
        self._lines: list[int] = []
        self._is_proiel = False
        self.has_words = False
        self.head_taken: str | None = None

    def feed(self, data: bytes) -> list[Record]:
        """The sentences that the data completes. Empty data ends the file."""
        try:
            self._expat.Parse(data, not data)
        except expat.ExpatError as error:
            cause = f"The XML is not valid at column {error.offset + 1:,}: {expat.ErrorString(error.code)}."
            remedy = 'Check that the file is complete. In values, write &amp; &lt; &quot; for & < ".'
            raise self._log.refusal(error.lineno, cause, remedy) from error
        records, self._records = self._records, []
        return records

    def _refusal(self, cause: str, remedy: str) -> InputError:
        return self._log.refusal(self._expat.CurrentLineNumber, cause, remedy)

    def _refuse_doctype(self, *_: object) -> None:
        cause = "The XML has a DOCTYPE, which is not read for safety."
        raise self._refusal(cause, "Remove the DOCTYPE, and replace its entities with their text.")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        self._is_proiel |= name == "proiel" or "head-id" in attributes
        if name in _SENTENCES:
            if self._words:
                raise self._refusal("A sentence starts inside another one.", "Close the first sentence.")
            self._sentence = attributes
        elif name in _WORDS:
            if self._sentence is None:
                raise self._refusal(f"This <{name}> is in no sentence.", _EXPECTED)
            if len(self._words) == MAX_WORDS:
                raise self._refusal(TOO_LONG, "Split it.")
            self._add_word(attributes)

    def _add_word(self, word: dict[str, str]) -> None:
        line = self._expat.CurrentLineNumber
        if sort := word.get("empty-token-sort"):
            word["form"] = f"[{sort}]"
        if sort or word.get("artificial"):
            message = "This token stands for an omitted word. It is part of the tree, so it counts as a word."
            self._log.advise(ProblemKind.OMITTED_WORD, line, message)
        if "form" not in word:
            raise self._refusal("The word has no attribute form.", _EXPECTED)
        self._words.append(word)
        self._lines.append(line)

    def _end(self, tag: str) -> None:
        if tag.rpartition(":")[2] in _SENTENCES:
            if self._words:
                self._records.append(self._record())
                self.has_words = True
            self._sentence, self._words, self._lines = None, [], []

    def _record(self) -> Record:
        words = self._words
        keys = choose_keys(tuple(dict.fromkeys(key for word in words for key in word)), self._is_gold)
        if keys.two_trees:
            self.head_taken = keys.of["head"]
        names = [name for name in CONLLU_FIELDS if name in keys.of]
        columns = {name: [word.get(keys.of[name]) for word in words] for name in names}
        heads = columns.get("head") or [None] * len(words)
        if self._is_proiel:  # There, a root has a relation but no head.
            heads = [
                "0" if not head and word.get("relation") else head
                for head, word in zip(heads, words, strict=True)
            ]
        ids = columns.pop("id", None)
        columns["head"] = self._renumbered(heads, ids) if ids else heads
        if tags := columns.get("upos") or columns.get("xpos"):
            columns = {"upos": tags, "xpos": tags} | columns
        name = (self._sentence or {}).get("id")
        return Record(columns, [f"# sent_id = {name}"] if name else [], self._lines)

    def _renumbered(self, heads: list[str | None], ids: list[str | None]) -> list[str | None]:
        """IDs are only names: PROIEL's count through the corpus, and are not in the order of the words."""
        numbers: dict[str | None, str | None] = {}
        for number, (name, line) in enumerate(zip(ids, self._lines, strict=True), 1):
            if not name or name in numbers:
                cause = (
                    f"Two words of the sentence have the id {quoted(name)}."
                    if name
                    else "The word has no id."
                )
                raise self._log.refusal(line, cause, "Give each word its own id.")
            numbers[name] = str(number)
        numbers = {None: None, "": None, "_": None, "0": "0", "-1": "-1"} | numbers
        # With a prefix, an unknown ID cannot be taken for a word's number.
        return [numbers.get(head, f"ID {head}") for head in heads]
