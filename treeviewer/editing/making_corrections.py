"""Making corrections: from new cells, or from a system's analysis, to a change of the project."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from treeviewer.alignment.alignment import Alignment
from treeviewer.base.columns import distinct_values
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.records import replace
from treeviewer.project.change import Change
from treeviewer.project.notes import CORRECTED_COLUMNS, CORRECTION, CellChange, Note, Place, is_cell_value
from treeviewer.treebank.shape import ROOT
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.corrections import (
    APPLIED,
    ARC_COLUMNS,
    HELD_BACK,
    PENDING,
    Edits,
    cell_of,
    has_one_tag,
    head_form,
    tree_fault,
)
from treeviewer.workspace.snapshot import Snapshot


class CorrectionError(TreeviewerError):
    """A correction that is refused, with the reason."""


def by_sentence(gold: Treebank, edits: Edits) -> dict[int, dict[int, Mapping[str, str]]]:
    found: dict[int, dict[int, Mapping[str, str]]] = defaultdict(dict)
    for row, cells in edits.items():
        found[int(gold.sentence[row])][row] = cells
    return found


def _checked(gold: Treebank, row: int, column: str, given: str | int) -> str:
    value = unicodedata.normalize("NFC", str(given).strip()) or "_"
    if column not in CORRECTED_COLUMNS:
        raise CorrectionError(f"Only these can be corrected: {', '.join(CORRECTED_COLUMNS)}.")
    if column == "head":
        if head_form(gold, row, value) is None:
            size = gold.lengths[gold.sentence[row]]
            raise CorrectionError(
                f"There is no word {quoted(value)}: a head is 1 to {size}, or 0 for the root."
            )
        return str(int(value))
    if not is_cell_value(column, value):
        raise CorrectionError(f"{quoted(value)} cannot be a word's {CORRECTED_COLUMNS[column]}.")
    if column == "feats" and gold.format == "conllu":
        return _features(gold, value)
    return value


def _features(gold: Treebank, value: str) -> str:
    """Sorted as CoNLL-U asks. An item that is no Name=Value is a slip, unless the gold has it too."""
    items = []
    for item in value.split("|"):
        name, _, values = item.partition("=")
        if name and values:
            items.append(f"{name}={','.join(sorted(set(values.split(',')), key=str.lower))}")
        elif value == "_" or any(item in cell.split("|") for cell in distinct_values(gold.words["feats"])):
            items.append(item)
        else:
            raise CorrectionError(
                f"{quoted(item)} is not a feature. Write a name and a value, as in Number=Plur."
            )
    return "|".join(sorted(set(items), key=str.lower))


def merged(gold: Treebank, earlier: Edits, asked: Mapping[int, Mapping[str, str | int]]) -> Edits:
    """The edits of the words that are asked for, on top of their earlier ones. Raises where refused."""
    edits = {}
    for row, cells in asked.items():
        new = {
            "upos" if column == "xpos" and has_one_tag(gold) else column: _checked(gold, row, column, value)
            for column, value in cells.items()
        }
        both = {**earlier.get(row, {}), **new}
        edits[int(row)] = {c: value for c, value in both.items() if value != cell_of(gold, row, c)}
    for sentence, own in by_sentence(gold, edits).items():
        others = {row: earlier[row] for row in gold.span(sentence) if row in earlier}
        if fault := tree_fault(gold, sentence, others | own):
            raise CorrectionError(fault)
    return edits


def corrections_on(snapshot: Snapshot, rows: Collection[int]) -> list[tuple[int, Note]]:
    placed = ((snapshot.anchors.place(note), note) for note in snapshot.project.corrections)
    return [(at.word, note) for at, note in placed if at and at.word is not None and at.word in rows]


def correct(snapshot: Snapshot, asked: Mapping[int, Mapping[str, str | int]]) -> Change:
    """Give gold words new cells, as in `{row: {"head": 4, "deprel": "nmod"}}`. A head is an ID, or 0.

    A word has one correction, which goes once it says what the file does. The change is empty where
    nothing is new. A cycle or a second root raises `CorrectionError`.
    """
    gold, present = snapshot.file_gold, snapshot.corrections
    edits = merged(gold, present.edits, asked)
    edits = {row: cells for row, cells in edits.items() if cells != present.edits.get(row, {})}
    old = corrections_on(snapshot, edits)
    notes: dict[str, Note | None] = {note.uid: None for _, note in old}
    # What was held back in these sentences could otherwise take the new heads with it.
    moved = {int(gold.sentence[row]) for row in edits if "head" in asked[row]}
    for _, note in corrections_on(snapshot, {row for at in moved for row in gold.span(at)}):
        if present.states[note.uid] == HELD_BACK:
            notes[note.uid] = None
    own = {row: note for row, note in old if present.states[note.uid] != APPLIED}
    for row, cells in edits.items():
        if cells:
            note = snapshot.anchors.note(CORRECTION, "", Place(int(gold.sentence[row]), row))
            if row in own:
                note = replace(note, uid=own[row].uid, text=own[row].text, dx=own[row].dx, dy=own[row].dy)
            found = (
                _cell(gold, row, column, cells[column]) for column in CORRECTED_COLUMNS if column in cells
            )
            notes[note.uid] = replace(note, cells=tuple(found), side="gold")
    return Change(notes)


def _cell(gold: Treebank, row: int, column: str, value: str) -> CellChange:
    was = cell_of(gold, row, column)
    if column != "head":
        return CellChange(column, was, value)
    return CellChange(column, was, value, head_form(gold, row, was) or "", head_form(gold, row, value) or "")


def withdraw(snapshot: Snapshot, notes: Collection[Note]) -> Change:
    """Remove corrections, and with them the other heads of a sentence that would be no tree without them."""
    change = Change({note.uid: None for note in notes})
    before = snapshot.corrections.states
    after = snapshot.with_notes(change.applied_to(snapshot.project)).corrections.states
    orphans = (uid for uid, state in after.items() if state == HELD_BACK and before[uid] == PENDING)
    return change.then(Change(dict.fromkeys(orphans)))


def system_cells(alignment: Alignment, row: int, columns: Iterable[str] = ARC_COLUMNS) -> dict[str, str]:
    """What a system has for a gold word, in the gold's IDs. Raises where the gold has no way to say it."""
    gold, system, word = alignment.gold, alignment.system, int(alignment.partner[row])
    form = quoted(gold.words["form"][row], 20)
    if word < 0:
        raise CorrectionError(f"The system has no word that is aligned with {form}.")
    cells = {column: str(system.words[column][word]) for column in columns}
    if "head" in cells:
        parent = int(system.parent[word])
        head = int(alignment.gold_partner[parent]) if parent >= 0 else -1
        if parent != ROOT and (head < 0 or gold.sentence[head] != gold.sentence[row]):
            raise CorrectionError(f"The system's head of {form} is not a word of this gold sentence.")
        cells["head"] = "0" if parent == ROOT else str(gold.position[head])
    return cells
