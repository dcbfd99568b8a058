"""Notes, and finding their sentences again in a gold file that may have changed."""

import os
from dataclasses import dataclass, field

import polars as pl

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.lazy import lazy
from treeviewer.treebank.treebank import Treebank

KINDS = {
    "word": "Word",
    "arc": "Arc",
    "sentence": "Sentence",
    "span": "Highlight",
    "caption": "Caption",
    "verdict": "Verdict",
}
GOLD_IS_WRONG = "gold"
VERDICTS = {"parser": "Parser error", GOLD_IS_WRONG: "Gold is wrong", "ambiguous": "Ambiguous"}


@dataclass(frozen=True)
class Note:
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
    """The two arcs that a verdict judged, as head:label."""
    dx: float = 0
    dy: float = 0
    """How far the callout was moved."""
    uid: str = field(default_factory=lambda: os.urandom(8).hex())


@dataclass(frozen=True)
class Place:
    sentence: int
    word: int | None
    """Counted through the file, and so also the word's row."""


class Anchors:
    """Ties notes to the sentences of one gold treebank."""

    def __init__(self, gold: Treebank) -> None:
        self.gold = gold
        self._places: dict[tuple[object, ...], Place | None] = {}

    @lazy
    def _texts(self) -> pl.Series:
        return self.gold.texts.str.replace_all(r"\s+", "").str.normalize("NFC")

    def _with_text(self, text: str) -> list[int]:
        wanted = pl.Series([text]).str.replace_all(r"\s+", "").str.normalize("NFC")[0]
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
        if not 1 <= number <= len(span):
            raise TreeviewerError(
                f"There is no word {number} for a note: the sentence's IDs are 1 to {len(span)}."
            )
        return self.note("word", text, Place(sentence, span[number - 1]))

    def place(self, note: Note) -> Place | None:
        key = (note.sentence, note.sent_id, note.occurrence, note.word, note.form)
        if key not in self._places:
            self._places[key] = self._find(note)
        return self._places[key]

    def _find(self, note: Note) -> Place | None:
        same = self._with_text(note.sentence)
        named = [
            sentence for sentence in same if note.sent_id and self.gold.sent_ids[sentence] == note.sent_id
        ]
        if len(named) == 1:
            sentence = named[0]
        elif note.occurrence <= len(same):
            sentence = same[note.occurrence - 1]
        else:
            return None
        if not note.word:
            return Place(sentence, None)
        # A correction of the tokens shifts IDs, so the nearest word of that form is meant.
        span = self.gold.span(sentence)
        forms = self.gold.words["form"].slice(span.start, len(span)).to_list()
        found = [index for index, form in enumerate(forms) if form == note.form]
        return (
            Place(sentence, span[min(found, key=lambda index: abs(index + 1 - note.word))]) if found else None
        )
