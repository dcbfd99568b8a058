"""Verdicts on errors. Each holds only as long as the two arcs that it judged."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from treeviewer.project.notes import Note, Place
from treeviewer.project.store import Change
from treeviewer.treebank.shape import NO_HEAD, ROOT

if TYPE_CHECKING:
    from treeviewer.workspace.evaluation import Evaluation


def arcs_of(evaluation: "Evaluation", row: int) -> tuple[str, str]:
    """A gold word's two arcs as annotated, each as head:label. A head is its gold ID where it has one."""
    alignment = evaluation.run.alignment
    gold, system = alignment.gold, alignment.system
    ours = f"{gold.words['head'][row]}:{gold.words['deprel'][row]}"
    word = int(alignment.partner[row])
    if word < 0:
        return ours, "unaligned"
    parent = int(system.parent[word])
    if parent < 0:
        head = {ROOT: "0", NO_HEAD: "_"}[parent]
    elif (partner := alignment.gold_partner[parent]) >= 0 and gold.sentence[partner] == gold.sentence[row]:
        head = str(gold.position[partner])
    else:
        head = f"'{system.words['form'][parent]}'"
    return ours, f"{head}:{system.words['deprel'][word]}"


def is_current(evaluation: "Evaluation", note: Note, row: int) -> bool:
    return (note.gold_arc, note.system_arc) == arcs_of(evaluation, row)


def current_verdicts(evaluation: "Evaluation") -> Iterator[tuple[int, Note]]:
    workspace = evaluation.workspace
    for note in workspace.store.project.notes:
        place = workspace.anchors.place(note) if note.kind == "verdict" else None
        if place and place.word is not None and is_current(evaluation, note, place.word):
            yield place.word, note


def judge(evaluation: "Evaluation", row: int, tag: str | None) -> Change:
    """Give a gold word a verdict, or take it away. Verdicts on other systems' arcs stay."""
    notes: dict[str, Note | None] = {
        note.uid: None for word, note in current_verdicts(evaluation) if word == row
    }
    if tag:
        place = Place(int(evaluation.gold.sentence[row]), row)
        ours, theirs = arcs_of(evaluation, row)
        note = replace(
            evaluation.workspace.anchors.note("verdict", tag, place), gold_arc=ours, system_arc=theirs
        )
        notes[note.uid] = note
    return Change(notes)
