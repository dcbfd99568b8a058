"""Imported or recovered notes: those that can be added, and those that contradict the project's."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from msgspec import Struct

from treeviewer.base.records import replace
from treeviewer.project.change import Change
from treeviewer.project.file import Project
from treeviewer.project.notes import CORRECTION, GOLD_IS_WRONG, Note, Place, new_uid
from treeviewer.workspace.corrections import HELD_BACK, PENDING, corrections_of
from treeviewer.workspace.snapshot import Snapshot


class Conflict(Struct, frozen=True):
    place: Place
    own: tuple[Note, ...]
    imported: tuple[Note, ...]

    @property
    def taking(self) -> Change:
        """Puts the imported ones in place of the project's."""
        return Change({note.uid: None for note in self.own} | {note.uid: note for note in self.imported})


class Import(Struct, frozen=True):
    added: Change
    conflicts: tuple[Conflict, ...]
    unplaced: int
    """How many of the added notes have no place in this gold."""


def _cells(note: Note) -> dict[str, object]:
    """Head and label go together, since a label is chosen for its head."""
    cells: dict[str, object] = {cell.column: cell.value for cell in note.cells}
    arc = cells.pop("head", None), cells.pop("deprel", None)
    return cells | ({"arc": arc} if any(arc) else {})


def _contradict(own: Note, other: Note) -> bool:
    """Whether two notes on one word cannot both hold."""
    if own.kind == other.kind == "verdict":
        same_error = own.system_arc == other.system_arc or GOLD_IS_WRONG in (own.text, other.text)
        return (
            own.text != other.text
            and (own.column, own.gold_arc) == (other.column, other.gold_arc)
            and same_error
        )
    cells = _cells(other)
    return any(cells.get(name, value) != value for name, value in _cells(own).items())


def _of_sentence(
    snapshot: Snapshot, own: Sequence[tuple[Place, Note]], new: Sequence[tuple[Place, Note]]
) -> list[Conflict]:
    found = [
        Conflict(place, rivals, (note,))
        for place, note in new
        if (rivals := tuple(one for at, one in own if at == place and _contradict(one, note)))
    ]
    # Heads depend on one another, so a sentence's are taken or left together.
    moved = [(place, note) for place, note in new if note.moves_word]
    both = [note for _, note in (*own, *new) if note.kind == CORRECTION]
    of_heads = [one for one in found if any(note.moves_word for note in (*one.own, *one.imported))]
    states = corrections_of(snapshot.file_gold, snapshot.anchors, both).states
    if not (of_heads or (moved and HELD_BACK in states.values())):
        return found
    present = [note for _, note in own if note.moves_word] + [note for one in of_heads for note in one.own]
    imported = [note for _, note in moved] + [note for one in of_heads for note in one.imported]
    place = of_heads[0].place if of_heads else moved[0][0]
    whole = Conflict(place, tuple(dict.fromkeys(present)), tuple(dict.fromkeys(imported)))
    return [whole, *(one for one in found if one not in of_heads)]


def import_notes(snapshot: Snapshot, projects: Sequence[Project], rewritten: Collection[str] = ()) -> Import:
    """Sort the notes of other projects into additions and conflicts. Each keeps its author.

    A note replaces its own earlier version only if that is among those that the user has `rewritten`.
    """
    added, conflicts, unplaced = Change(), list[Conflict](), 0
    for project in projects:  # One after the other, since they may contradict each other too.
        so_far = snapshot.with_notes(added.applied_to(snapshot.project))
        disputed = {note.version for one in conflicts for note in one.imported}
        found = _sorted_out(
            so_far, [note for note in project.notes if note.version not in disputed], rewritten
        )
        queries = {name: one for name, one in project.queries.items() if name not in so_far.project.queries}
        added = added.then(replace(found.added, queries=queries))
        conflicts += found.conflicts
        unplaced += found.unplaced
    return Import(added, tuple(conflicts), unplaced)


def _sorted_out(snapshot: Snapshot, notes: Sequence[Note], rewritten: Collection[str]) -> Import:
    present, anchors = snapshot.project.notes, snapshot.anchors
    versions = {note.version for note in present}
    newer = {note.uid for note in notes if note.version not in versions and note.version not in rewritten}
    present = tuple(note for note in present if not (note.uid in newer and note.version in rewritten))
    uids = {note.uid for note in present}
    own: dict[int, list[tuple[Place, Note]]] = defaultdict(list)
    for note in present:
        if (place := anchors.place(note)) and snapshot.corrections.states.get(note.uid, PENDING) == PENDING:
            own[place.sentence].append((place, note))
    new: dict[int, list[tuple[Place, Note]]] = defaultdict(list)
    shared, added, unplaced = {note.version for note in notes} & versions, dict[str, Note](), 0
    for given in notes:
        if given.version not in versions:
            note = replace(given, uid=new_uid()) if given.uid in uids else given
            versions.add(note.version)
            uids.add(note.uid)
            added[note.uid] = note
            if place := anchors.place(note):
                new[place.sentence].append((place, note))
            unplaced += place is None
    conflicts = tuple(
        replace(one, own=tuple(note for note in one.own if note.version not in shared))
        for sentence in sorted(new)
        for one in _of_sentence(snapshot, own[sentence], new[sentence])
    )
    disputed = {note.uid for one in conflicts for note in one.imported}
    return Import(
        Change({uid: one for uid, one in added.items() if uid not in disputed}), conflicts, unplaced
    )
