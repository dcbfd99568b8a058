"""The view of a sentence as a command, a kept export and the API draw it."""

from collections.abc import Sequence

from treeviewer.base.records import replace
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.faults import with_faults
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.diagram.sentence.roles import with_predicate
from treeviewer.diagram.sentence.view import SentenceView
from treeviewer.project.notes import Note
from treeviewer.workspace.evaluation import Evaluation, Selection


def notes_for_figure(notes: Sequence[Note], *, with_private: bool) -> list[Note]:
    """Captions and chosen words are made for figures. All other notes are private."""
    if with_private:
        return list(notes)
    choices = [
        replace(note, kind="caption", text="") for note in notes if note.kept and note.kind != "caption"
    ]
    return [*choices, *(note for note in notes if note.kind == "caption")]


def figure_view(
    current: Evaluation,
    sentence: int,
    selection: Selection,
    *,
    others: Sequence[Evaluation] = (),
    notes: Sequence[Note] = (),
    enhanced: bool = False,
    predicate: int | None = None,
    row: int | None = None,
) -> SentenceView:
    """`predicate` is the gold ID of the word whose roles are shown, and `row` the selected word."""
    view = sentence_view(
        current, sentence, others=others, matches=selection.filter, enhanced=enhanced, notes=notes
    )
    view = with_faults(view, current, selection.query)
    if predicate is not None:
        view = with_predicate(view, current, sentence, predicate, row)
    return view if row is None else in_focus(view, row)
