"""Notes, and finding their sentences again in a gold file that may have changed."""

import hashlib
import os
import re

import polars as pl
from msgspec import Struct, field

from treeviewer.base.errors import check_word_id
from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.formats.compression import uncompressed_name
from treeviewer.project.same_word import are_alike, same_word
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
_COUNTER = re.compile(r"\D*\d+")  # An id such as 7 or dev-s7, which a renumbering gives to another sentence.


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


class CellChange(Struct, frozen=True, forbid_unknown_fields=True):
    """One cell of a correction."""

    column: str
    was: str
    value: str
    former: str = ""
    form: str = ""
    """For a head, the words that the two IDs meant."""


class Note(Struct, frozen=True, forbid_unknown_fields=True):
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
    cells: tuple[CellChange, ...] = ()
    """What a correction changes."""
    author: str = ""
    date: str = ""
    """Who last changed what it says, and on which day."""
    column: str = ""
    """That of the lemma, tag or features which a verdict is on. The two arcs are then its two values."""
    words: tuple[str, ...] = ()
    """The forms of the sentence's words, which tell what an ID meant once the tokens have changed."""
    twins: int = 0
    """How many sentences had this text. Before format 3, neither this nor `words` was stored."""
    order: int = 0
    """Its number among the project's notes, in the order in which they were made."""
    system: str = ""
    """The system whose tree was clicked, where several were shown."""
    file: str = ""
    """The name of its gold file, where that is one of several. Its place is counted within that file."""

    @property
    def moves_word(self) -> bool:
        return any(cell.column == "head" for cell in self.cells)

    @property
    def changes_scores(self) -> bool:
        """Such a note is placed only where its place is certain."""
        return self.kind in (CORRECTION, "verdict")

    @property
    def version(self) -> str:
        """Tells what it says and where, in any copy and wherever its callout was dragged."""
        place = (self.sentence, self.sent_id, self.occurrence, self.word, self.length, self.side)
        cells = ((cell.column, cell.was, cell.value) for cell in self.cells)
        judged = self.gold_arc, self.system_arc, *filter(None, [self.column, self.file and f"in {self.file}"])
        return digest(ascii((self.kind, self.text, *place, *judged, *cells)))


class Place(Struct, frozen=True):
    sentence: int
    word: int | None
    """Counted through the file, and so also the word's row."""


def _letters(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(r"\s+", "").str.normalize("NFC")


class Anchors:
    """Ties notes to the sentences of one gold treebank."""

    def __init__(self, gold: Treebank) -> None:
        self.gold = gold
        self._places: dict[tuple[object, ...], Place | None] = {}
        self._of_files: dict[str, Anchors] = {}

    @lazy
    def files(self) -> dict[str, str]:
        """Where the gold has one or more of several files, their names by those that notes have for them."""
        names = () if self.gold.sentence_files is None else self.gold.file_spans
        return {uncompressed_name(name): name for name in names}

    def _of_file(self, name: str) -> "Anchors":
        if name not in self._of_files:
            self._of_files[name] = Anchors(self.gold.part(name))
        return self._of_files[name]

    @lazy
    def _texts(self) -> pl.Series:
        return _letters(self.gold.texts)

    def _with_text(self, text: str) -> list[int]:
        wanted = _letters(pl.Series([text]))[0]
        found: list[int] = (self._texts == wanted).arg_true().to_list()
        return found

    def note(self, kind: str, text: str, place: Place) -> Note:
        gold, sentence, word = self.gold, place.sentence, place.word
        if gold.parts:
            name = gold.files[int(sentence)]
            own = None if word is None else word - gold.words_of(name).start
            return self._of_file(name).note(kind, text, Place(sentence - gold.file_spans[name].start, own))
        same = self._with_text(gold.texts[sentence])
        occurrence = same.index(sentence) + 1
        note = Note(kind, text, gold.texts[sentence], gold.sent_ids[sentence], occurrence, twins=len(same))
        note = replace(note, file=next(iter(self.files), ""))
        if word is None:
            return note
        form, words = gold.words["form"][word], self.gold.forms(sentence)
        return replace(note, word=int(gold.position[word]), form=form, words=words)

    def on_word(self, sentence: int, number: int, text: str) -> Note:
        """A note on the gold word with this ID."""
        span = self.gold.span(sentence)
        check_word_id(number, len(span))
        return self.note("word", text, Place(sentence, span[number - 1]))

    def place(self, note: Note) -> Place | None:
        sentence = note.sentence, note.sent_id, note.occurrence, note.twins, note.file
        key = (*sentence, note.word, note.form, note.words, note.changes_scores, note.cells)
        if key not in self._places:
            self._places[key] = self._find(note)
        return self._places[key]

    def is_about(self, note: Note) -> bool:
        """Whether the gold has the note's sentence or one much like it. Too loose to place a note by."""
        text, texts = _letters(pl.Series([note.sentence]))[0], self._texts
        end = max(len(text) // 3, 1)
        near = texts.filter(texts.str.starts_with(text[:end]) | texts.str.ends_with(text[-end:]))
        return bool(self.place(note)) or any(are_alike(text, other, _ALIKE) for other in near.head(20))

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
        same, named = self._with_text(note.sentence), list[int]()
        if note.sent_id:
            named = (self.gold.sent_ids == note.sent_id).arg_true().to_list()
            if not named and self._was_deleted(note.sent_id):
                return None
        by_id = both[0] if len(both := [at for at in named if at in same]) == 1 else None
        by_count = same[note.occurrence - 1] if note.occurrence <= len(same) else None
        has_all_twins = note.twins == len(same)
        if has_all_twins and self._ids_only_count:
            return by_count
        if note.changes_scores and (not note.sent_id or _COUNTER.fullmatch(note.sent_id)):
            # The id proves nothing, so the text has to be the same, and tell one sentence from its twins.
            if not note.twins:
                return by_id if by_id is not None else by_count
            return by_count if has_all_twins and by_id in (None, by_count) else None
        if by_id is not None:
            return by_id
        # With ids that only count, the text decides where it can: the sentence may have moved up.
        if len(named) == 1 and not (same and self._ids_only_count):
            text = _letters(pl.Series([note.sentence]))[0]
            if are_alike(text, self._texts[named[0]], _ALIKE):
                return named[0]
        return None if note.changes_scores and note.twins and not has_all_twins else by_count

    def _find_in_files(self, note: Note) -> Place | None:
        gold = self.gold
        if note.file:
            names = [self.files[note.file]] if note.file in self.files else []
        else:  # It was made on a file alone, which may be any that has its text, or else its id.
            has_id = (gold.sent_ids == (note.sent_id or "")).arg_true().to_list()
            same = self._with_text(note.sentence)
            likely = sorted({*same} & {*has_id}) or same or has_id
            names = gold.files.gather(likely).unique(maintain_order=True).to_list() if likely else []
        found = [(name, place) for name in names if (place := self._of_file(name).place(note))]
        if not found or (len(found) > 1 and note.changes_scores):
            return None
        name, place = found[0]
        word = None if place.word is None else place.word + gold.words_of(name).start
        return Place(place.sentence + gold.file_spans[name].start, word)

    def _find(self, note: Note) -> Place | None:
        if self.gold.parts:
            return self._find_in_files(note)
        if note.file and self.files and note.file not in self.files:
            return None
        sentence = self._sentence(note)
        if sentence is None:
            return None
        if not note.word:
            return Place(sentence, None)
        forms = self.gold.forms(sentence)
        index = _word_of(note, forms)
        if (
            index is None
            or (forms[index] != note.form and note.changes_scores)
            or _head_is_another(note, forms)
        ):
            return None
        return Place(sentence, self.gold.span(sentence)[index])


def _word_of(note: Note, forms: tuple[str, ...]) -> int | None:
    """The index of the note's word among the forms that its sentence has now."""
    at = note.word - 1
    if note.words[at : at + 1] == (note.form,):
        return same_word(note.words, at, forms)
    # A note from before format 3 has only the sentence's text to tell what the words were.
    if forms[at : at + 1] == (note.form,):
        return at
    pieces = note.sentence.split()
    found = [index for index, form in enumerate(forms) if form == note.form]
    if len(found) == 1 and pieces.count(note.form) <= 1:
        return found[0]
    if note.form in pieces and pieces.index(note.form) == at:
        return same_word(pieces, at, forms)
    if note.changes_scores:
        return None
    if found:
        return min(found, key=lambda index: abs(index - at))
    was_respelled = "".join(pieces) != "".join(forms) and 0 <= at < len(forms)
    return at if was_respelled and are_alike(note.form, forms[at]) else None


def _head_is_another(note: Note, forms: tuple[str, ...]) -> bool:
    """Whether the ID of a corrected head now means another word, though one of the same form."""
    heads = ((int(cell.value) - 1, cell.form) for cell in note.cells if cell.column == "head")
    return any(
        0 <= at < len(note.words) and forms[at : at + 1] == (form,) and same_word(note.words, at, forms) != at
        for at, form in heads
    )
