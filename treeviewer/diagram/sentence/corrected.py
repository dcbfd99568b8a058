"""Corrections in the view of a sentence: those that are made, and one that is proposed."""

from collections.abc import Mapping

from treeviewer.base.records import replace
from treeviewer.diagram.sentence.view import Arc, Mark, SentenceView, Status, Tree
from treeviewer.project.notes import GOLD_IS_WRONG
from treeviewer.workspace.corrections import ARC_COLUMNS, PENDING, Corrections
from treeviewer.workspace.sides import Sides

PENCIL = "✎"


def with_corrections(view: SentenceView, corrections: Corrections) -> SentenceView:
    """A corrected arc gets a pencil in place of its callout, which would cost the trees their room."""

    def is_drawn(mark: Mark) -> bool:
        note = mark.note
        if note.kind == "verdict":
            return note.text == GOLD_IS_WRONG and mark.row in corrections.edits
        of_arc = all(cell.column in ARC_COLUMNS for cell in note.cells)
        return corrections.states.get(note.uid) == PENDING and of_arc and not note.text

    gold, *systems = view.trees
    arcs = tuple(
        replace(arc, label=f"{arc.label} {PENCIL}")
        if corrections.edits.get(gold.words[arc.dependent].row, {}).keys() & ARC_COLUMNS
        else arc
        for arc in gold.arcs
    )
    return replace(
        view,
        trees=(replace(gold, name=f"{gold.name}, corrected {PENCIL}", arcs=arcs), *systems),
        marks=tuple(mark for mark in view.marks if not is_drawn(mark)),
    )


def with_proposal(view: SentenceView, proposed: Mapping[int, tuple[int, str]]) -> SentenceView:
    """The gold's tree, and in place of the systems' the tree that a proposal would make of it.

    `proposed` has the new head, as an ID or 0, and the new label of each row. The view has no empty nodes.
    """
    gold = view.trees[0]
    before, after = [], []
    for arc in gold.arcs:
        old = new = replace(arc, status=Status.CORRECT)
        if (row := gold.words[arc.dependent].row) in proposed:
            head, label = proposed[row]
            place = head - 1 if head else None
            status = Status.LABEL if place == arc.head and not arc.stub else Status.HEAD
            old, new = replace(arc, status=Status.MISSED), Arc(arc.dependent, place, label, status)
        before.append(old)
        after.append(new)

    def tree(name: str, arcs: list[Arc]) -> Tree:
        words = (
            replace(word, status=arc.status, mistake=min(proposed) if arc.status.is_error else None)
            for word, arc in zip(gold.words, arcs, strict=True)
        )
        return replace(gold, name=name, words=tuple(words), arcs=tuple(arcs))

    sides = Sides(view.sides.gold or "the gold", "the proposal")
    changed = [arc for arc in (*before, *after) if arc.status.is_error]
    ends = {end for arc in changed for end in (arc.dependent, arc.head) if end is not None}
    return replace(
        view,
        trees=(tree(gold.name, before), tree("Proposal", after)),
        sides=sides,
        needed=tuple(gold.words[end].row for end in sorted(ends)),
    )
