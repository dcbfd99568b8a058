"""Verdicts on errors. Each holds only as long as the two arcs that it judged."""

from collections.abc import Iterator
from dataclasses import replace

from treeviewer.alignment.alignment import Alignment
from treeviewer.project.notes import Note, Place
from treeviewer.project.store import Change
from treeviewer.treebank.shape import NO_HEAD, ROOT
from treeviewer.workspace.snapshot import Snapshot


def arcs_of(alignment: Alignment, row: int) -> tuple[str, str]:
    """A gold word's two arcs as annotated, each as head:label. A head is its gold ID where it has one."""
    gold, system = alignment.gold, alignment.system
    gold_arc = f"{gold.words['head'][row]}:{gold.words['deprel'][row]}"
    word = int(alignment.partner[row])
    if word < 0:
        return gold_arc, "unaligned"
    parent = int(system.parent[word])
    if parent < 0:
        head = {ROOT: "0", NO_HEAD: "_"}[parent]
    elif (partner := alignment.gold_partner[parent]) >= 0 and gold.sentence[partner] == gold.sentence[row]:
        head = str(gold.position[partner])
    else:
        head = f"'{system.words['form'][parent]}'"
    return gold_arc, f"{head}:{system.words['deprel'][word]}"


def is_current(alignment: Alignment, note: Note, row: int) -> bool:
    return (note.gold_arc, note.system_arc) == arcs_of(alignment, row)


def current_verdicts(snapshot: Snapshot, alignment: Alignment) -> Iterator[tuple[int, Note]]:
    for note in snapshot.verdicts:
        place = snapshot.anchors.place(note)
        if place and place.word is not None and is_current(alignment, note, place.word):
            yield place.word, note


def judge(snapshot: Snapshot, alignment: Alignment, row: int, tag: str | None) -> Change:
    """Give a gold word a verdict, or take it away. Verdicts on other systems' arcs stay."""
    notes: dict[str, Note | None] = {
        note.uid: None for word, note in current_verdicts(snapshot, alignment) if word == row
    }
    if tag:
        place = Place(int(snapshot.gold.sentence[row]), row)
        gold_arc, system_arc = arcs_of(alignment, row)
        note = replace(snapshot.anchors.note("verdict", tag, place), gold_arc=gold_arc, system_arc=system_arc)
        notes[note.uid] = note
    return Change(notes)
