"""Notes, and finding their sentences again in a gold file that may have changed."""

import hashlib
import os
import re
from difflib import SequenceMatcher
from typing import NamedTuple

import polars as pl
from msgspec import Struct, field

from treeviewer.base.errors import check_word_id
from treeviewer.base.lazy import lazy
from treeviewer.treebank.treebank import Treebank

KINDS = {
    "word": "Word",
    "arc": "Arc",
    "sentence": "Sentence",
    "span": "Highlight",
    "caption": "Caption",
    "verdict": "Verdict",
    "correction": "Correction",
}
CORRECTION = "correction"
CORRECTED_COLUMNS = {
    "head": "head",
    "deprel": "label",
    "lemma": "lemma",
    "upos": "UPOS",
    "xpos": "XPOS",
    "feats": "features",
}
GOLD_IS_WRONG = "gold"
VERDICTS = {"parser": "Parser error", GOLD_IS_WRONG: "Gold is wrong", "ambiguous": "Ambiguous"}
_ALIKE = 0.85  # The share of its letters that a sentence keeps through a correction.
_SCHEME = r"^[^\W\d]*"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:16]


def new_uid() -> str:
    return os.urandom(8).hex()


def is_cell_value(column: str, value: str) -> bool:
    """Whether a file can hold it in that column. Only a lemma may have spaces."""
    if column == "head":
        return bool(re.fullmatch("0|[1-9][0-9]{0,4}", value))
    pattern = r"[^\s\x00-\x1f]+(?:[ \xa0]+[^\s\x00-\x1f]+)*" if column == "lemma" else r"[^\s\x00-\x1f]+"
    return bool(re.fullmatch(pattern, value)) and (column, value) != ("deprel", "_")


class Cell(Struct, frozen=True):
    """One cell of a correction."""

    column: str
    was: str
    value: str
    former: str = ""
    form: str = ""
    """For a head, the words that the two IDs meant."""


class Note(Struct, frozen=True):
    kind: str
    text: str
    """What the user wrote; for a verdict, its tag."""
    sentence: str
    """The gold sentence's text."""
    sent_id: str | None = None
    occurrence: int = 1
    """Which of the sentences with this text it is."""
    word: int = 0
    """The gold word's ID, or the first of a span; 0 for the sentence."""
    form: str = ""
    length: int = 1
    side: str = "system"
    """The tree whose arc is meant."""
    gold_arc: str | None = None
    system_arc: str | None = None
    """The two arcs of the error that it was made on, as head:label."""
    dx: float = 0
    dy: float = 0
    """How far the callout was moved."""
    uid: str = field(default_factory=new_uid)
    kept: tuple[int, ...] = ()
    """The IDs of the gold words that were chosen to stay unfolded in its figure."""
    cells: tuple[Cell, ...] = ()
    """What a correction changes."""
    author: str = ""
    date: str = ""
    """Who last changed what it says, and on which day."""
    column: str = ""
    """That of the lemma, tag or features which a verdict is on. The two arcs are then its two values."""

    @property
    def moves_word(self) -> bool:
        return any(cell.column == "head" for cell in self.cells)

    @property
    def version(self) -> str:
        """Tells what it says and where, in any copy and wherever its callout was dragged."""
        place = (self.sentence, self.sent_id, self.occurrence, self.word, self.length, self.side)
        cells = ((cell.column, cell.was, cell.value) for cell in self.cells)
        judged = self.gold_arc, self.system_arc, *filter(None, [self.column])
        return digest(ascii((self.kind, self.text, *place, *judged, *cells)))


class Place(NamedTuple):
    sentence: int
    word: int | None
    """Counted through the file, and so also the word's row."""


def _letters(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"\s+", "").str.normalize("NFC")


def _are_alike(first: str, second: str, least: float = _ALIKE) -> bool:
    return SequenceMatcher(None, first[:2000], second[:2000], autojunk=False).ratio() >= least


class Anchors:
    """Ties notes to the sentences of one gold treebank."""

    def __init__(self, gold: Treebank) -> None:
        self.gold = gold
        self._places: dict[tuple[object, ...], Place | None] = {}

    @lazy
    def _texts(self) -> pl.Series:
        return _letters(self.gold.texts)

    def _with_text(self, text: str) -> list[int]:
        wanted = _letters(pl.Series([text]))[0]
        found: list[int] = (self._texts == wanted).arg_true().to_list()
        return found

    def note(self, kind: str, text: str, place: Place) -> Note:
        gold, sentence, word = self.gold, place.sentence, place.word
        occurrence = self._with_text(gold.texts[sentence]).index(sentence) + 1
        number, form = (0, "") if word is None else (int(gold.position[word]), gold.words["form"][word])
        return Note(kind, text, gold.texts[sentence], gold.sent_ids[sentence], occurrence, number, form)

    def on_word(self, sentence: int, number: int, text: str) -> Note:
        """A note on the gold word with this ID."""
        span = self.gold.span(sentence)
        check_word_id(number, len(span))
        return self.note("word", text, Place(sentence, span[number - 1]))

    def place(self, note: Note) -> Place | None:
        key = (note.sentence, note.sent_id, note.occurrence, note.word, note.form)
        if key not in self._places:
            self._places[key] = self._find(note)
        return self._places[key]

    def is_about(self, note: Note) -> bool:
        """Whether the gold has the note's sentence or one much like it. Too loose to place a note by."""
        text, texts = _letters(pl.Series([note.sentence]))[0], self._texts
        end = max(len(text) // 3, 1)
        near = texts.filter(texts.str.starts_with(text[:end]) | texts.str.ends_with(text[-end:]))
        return bool(self.place(note)) or any(_are_alike(text, other) for other in near.head(20))

    @lazy
    def _ids_only_count(self) -> bool:
        """Ids such as 1, 2, 3 are given anew after a deletion, so a missing one says nothing."""
        ids = self.gold.sent_ids.to_list()
        prefix = (ids[0] or "").rstrip("0123456789")
        return all(re.fullmatch(f"{re.escape(prefix)}0*{at}", name or "") for at, name in enumerate(ids, 1))

    @lazy
    def _schemes(self) -> set[str | None]:
        """The letters that the gold's ids begin with."""
        return set(self.gold.sent_ids.str.extract(_SCHEME, 0).unique())

    def _was_deleted(self, sent_id: str) -> bool:
        """Whether an id that the gold lacks went with its sentence, and not in a renaming of all."""
        scheme = pl.Series([sent_id]).str.extract(_SCHEME, 0)[0]
        return scheme in self._schemes and not self._ids_only_count

    def _sentence(self, note: Note) -> int | None:
        same = self._with_text(note.sentence)
        if note.sent_id:
            named: list[int] = (self.gold.sent_ids == note.sent_id).arg_true().to_list()
            if len(both := set(same) & set(named)) == 1:
                return both.pop()
            if not named and self._was_deleted(note.sent_id):
                return None
            # With ids that only count, the text decides where it can: the sentence may have moved up.
            if len(named) == 1 and not (same and self._ids_only_count):
                text = _letters(pl.Series([note.sentence]))[0]
                if _are_alike(text, self._texts[named[0]]):
                    return named[0]
        return same[note.occurrence - 1] if note.occurrence <= len(same) else None

    def _find(self, note: Note) -> Place | None:
        sentence = self._sentence(note)
        if sentence is None:
            return None
        if not note.word:
            return Place(sentence, None)
        # A correction of the tokens shifts IDs, so the nearest word of that form is meant.
        span = self.gold.span(sentence)
        forms = self.gold.words["form"].slice(span.start, len(span)).to_list()
        found = [index for index, form in enumerate(forms) if form == note.form]
        was_respelled = note.word <= len(forms) and sentence not in self._with_text(note.sentence)
        if was_respelled and not found and _are_alike(note.form, forms[note.word - 1], 0.6):
            found = [note.word - 1]
        return (
            Place(sentence, span[min(found, key=lambda index: abs(index + 1 - note.word))]) if found else None
        )
