"""Marking the corrections in a sentence whose gold tree has them."""

from treeviewer.base.records import replace
from treeviewer.project.notes import GOLD_IS_WRONG
from treeviewer.sentence.view import Mark, SentenceView
from treeviewer.workspace.correcting import ARC_COLUMNS
from treeviewer.workspace.corrections import PENDING, Corrections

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
        arc._replace(label=f"{arc.label} {PENCIL}")
        if corrections.edits.get(gold.words[arc.dependent].row, {}).keys() & ARC_COLUMNS
        else arc
        for arc in gold.arcs
    )
    return replace(
        view,
        trees=(gold._replace(name=f"{gold.name}, corrected {PENCIL}", arcs=arcs), *systems),
        marks=tuple(mark for mark in view.marks if not is_drawn(mark)),
    )
