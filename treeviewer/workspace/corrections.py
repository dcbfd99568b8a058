"""Corrections of the gold: which of them the file still lacks, and the gold as they would make it."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import polars as pl
from msgspec import Struct

from treeviewer.base.errors import quoted
from treeviewer.base.records import replace
from treeviewer.base.text import isolated
from treeviewer.project.notes import CORRECTED_COLUMNS, Anchors, CellChange, Note
from treeviewer.treebank.enhanced import followed
from treeviewer.treebank.treebank import UNUSABLE, Treebank

Edits = Mapping[int, Mapping[str, str]]
"""New cells by gold word and column, as a file would have them: a head is an ID, or 0."""

ARC_COLUMNS = ("head", "deprel")
PENDING, APPLIED, OUTDATED, HELD_BACK, UNPLACED = "to apply", "applied", "outdated", "held back", "unplaced"


class Corrections(Struct, frozen=True):
    edits: Edits
    """The cells that the file does not have yet."""
    states: Mapping[str, str]
    """The state of each correction, by its uid."""


def cell_of(gold: Treebank, row: int, column: str) -> str:
    value = gold.words[column][row]
    return "_" if column == "head" and value == UNUSABLE else str(value)


def head_form(gold: Treebank, row: int, head: str) -> str | None:
    """The form at this ID in the row's sentence: empty for the root, None where there is none."""
    span = gold.span(int(gold.sentence[row]))
    if not (head.isascii() and head.isdigit() and len(head) < 9) or int(head) > len(span):
        return None
    return str(gold.words["form"][span[int(head) - 1]]) if int(head) else ""


def tree_fault(gold: Treebank, sentence: int, edits: Edits) -> str:
    """Why a sentence's edits would spoil its tree, or nothing. Faults that the file has are let be."""
    span = gold.span(sentence)
    moved = {row - span.start + 1: int(cells["head"]) for row, cells in edits.items() if "head" in cells}
    if not moved:
        return ""
    before = dict(enumerate(gold.words["head"].slice(span.start, len(span)).to_list(), 1))
    heads = before | moved

    def named(words: Sequence[int], joint: str) -> str:
        names = [f"{quoted(gold.words['form'][span[word - 1]], 20)} ({word})" for word in words[:8]]
        return joint.join([*names, "…"] if len(words) > 8 else names)

    for word in moved:
        path, above = {word: None}, heads[word]
        while above > 0 and above not in path:
            path[above], above = None, heads[above]
        if above == word:
            return f"That would make a cycle: {named([*path, word], ' → ')}."
    roots = [word for word, head in heads.items() if head == 0]
    if len(roots) > max(list(before.values()).count(0), 1):
        return f"That would make a second root: {named(roots, ' and ')}."
    return ""


def _state(gold: Treebank, note: Note, row: int) -> str:
    for cell in note.cells:
        # Once the tokens have changed, an ID may mean another word.
        if cell.column == "head" and head_form(gold, row, cell.value) != cell.form:
            return OUTDATED
    present = [(cell_of(gold, row, cell.column), cell) for cell in note.cells]
    if all(value == cell.value for value, cell in present):
        return APPLIED
    return PENDING if all(value in (cell.was, cell.value) for value, cell in present) else OUTDATED


def corrections_of(gold: Treebank, anchors: Anchors, notes: Sequence[Note]) -> Corrections:
    """The notes' edits. Of two on one cell the later holds; those that spoil a tree are held back."""
    states: dict[str, str] = {}
    pending: dict[int, list[tuple[int, Note]]] = defaultdict(list)
    for note in notes:
        place = anchors.place(note)
        states[note.uid] = UNPLACED
        if place and place.word is not None:
            states[note.uid] = _state(gold, note, place.word)
            if states[note.uid] == PENDING:
                pending[place.sentence].append((place.word, note))
    edits: dict[int, dict[str, str]] = {}
    for sentence, found in pending.items():
        if tree_fault(gold, sentence, _edits(gold, found)):
            states |= {note.uid: HELD_BACK for _, note in found if note.moves_word}
            found = [(row, note) for row, note in found if not note.moves_word]
        edits |= _edits(gold, found)
    return Corrections(edits, states)


def _edits(gold: Treebank, placed: Sequence[tuple[int, Note]]) -> dict[int, dict[str, str]]:
    edits: dict[int, dict[str, str]] = defaultdict(dict)
    for row, note in placed:
        edits[row] |= {c.column: c.value for c in note.cells if c.value != cell_of(gold, row, c.column)}
    return dict(edits)


def has_one_tag(gold: Treebank) -> bool:
    """Whether the file has one column of tags, which is read as both UPOS and XPOS."""
    return ("upos" in gold.file_columns) != ("xpos" in gold.file_columns)


def with_deps(gold: Treebank, edits: Edits) -> Edits:
    """The edits with the new DEPS of each word whose DEPS repeats its basic arc."""
    result = dict(edits)
    for row, cells in edits.items():
        if cells.keys() & ARC_COLUMNS and (deps := cell_of(gold, row, "deps")) != "_":
            head, label = (cell_of(gold, row, name) for name in ARC_COLUMNS)
            new = followed(deps, (head, label), (cells.get("head", head), cells.get("deprel", label)))
            result[row] = cells if new == deps else {**cells, "deps": new}
    return result


def edited(gold: Treebank, edits: Edits) -> Treebank:
    words, as_written, edits = {}, dict(gold.as_written), with_deps(gold, edits)
    for column in (*CORRECTED_COLUMNS, "deps"):
        source = "upos" if column == "xpos" and has_one_tag(gold) else column
        if rows := sorted(row for row, cells in edits.items() if source in cells):
            values = pl.Series([edits[row][source] for row in rows])
            words[column] = _scattered(gold.words[column], rows, values)
            if column in as_written:
                as_written[column] = _scattered(as_written[column], rows, values)
    result = replace(gold, words=gold.words.with_columns(**words), as_written=as_written)
    result.share_text(gold)
    return result


def _scattered(column: pl.Series, rows: list[int], values: pl.Series) -> pl.Series:
    places = pl.int_range(len(column), eager=True).scatter(rows, range(len(column), len(column) + len(rows)))
    return pl.concat([column, values.cast(column.dtype)], rechunk=True).gather(places)


def _shown(cell: CellChange, value: str, form: str) -> str:
    if cell.column != "head":
        return value
    return f"“{isolated(form)}” ({value})" if form else "the root" if value == "0" else value


def described(note: Note) -> str:
    """A correction in words, as in: head “saw” (2) → “man” (4), label obl → nmod."""
    parts = (
        f"{CORRECTED_COLUMNS[cell.column]} {_shown(cell, cell.was, cell.former)} → "
        f"{_shown(cell, cell.value, cell.form)}"
        for cell in note.cells
    )
    return ", ".join(parts) + (f". {note.text}" if note.text else "")
