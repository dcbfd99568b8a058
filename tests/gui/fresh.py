"""What a window must show, computed anew from the files and the stored notes.

Only what the user chose is taken from the window: files, scoring, system, query and sentence.
"""

from msgspec.structs import replace

from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.corrected import PENCIL
from treeviewer.gui.state.headlines import attachment
from treeviewer.gui.state.view_state import ViewState
from treeviewer.project.notes import CORRECTION
from treeviewer.project.store import Store
from treeviewer.query.word_fields import is_about_empty_nodes
from treeviewer.workspace.workspace import Workspace


def _figure(counts):
    return "n/a" if counts.f1 is None else f"{counts.f1:.2f}"


def _trees(view):
    return [
        (
            [word.form for word in tree.words],
            [(arc.dependent, arc.head, arc.label.removesuffix(f" {PENCIL}")) for arc in tree.arcs],
        )
        for tree in view.trees[:2]
    ]


def _marks(view, workspace):
    """Less those for which the window may draw a pencil: corrections, and verdicts on corrected words."""
    corrections = {note.uid for note in workspace.project.notes if note.kind == CORRECTION}
    return sorted(
        mark.text
        for mark in view.marks
        if mark.note.uid not in corrections
        and not (mark.note.kind == "verdict" and mark.row in workspace.corrections.edits)
    )


def fresh_workspace(session):
    chosen, path = session.request.workspace, session.store.path
    stored = Store.open(path) if path and path.exists() else Store()
    loaded = Workspace.load(chosen.inputs, chosen.scoring).with_notes(stored.project, path)
    return replace(loaded, versus=chosen.versus, suspect_method=chosen.suspect_method)


def check_screen(window):
    session, metrics = window.session, window.metrics
    workspace = fresh_workspace(session)
    fresh = ViewState(replace(session.request, workspace=workspace))
    evaluation, las = fresh.evaluation, fresh.evaluation.scores.counts("LAS")

    assert set(session.store.project.notes) == set(workspace.project.notes)
    assert window.browser.lists.sentences.model().rowCount() == len(fresh.order)
    if workspace.runs:
        for headline, name in ((metrics.las, "LAS"), (metrics.uas, "UAS")):
            of_corpus = _figure(evaluation.scores.counts(name))
            assert headline.score.text() == attachment(fresh, name).value
            assert (headline.other if fresh.subject else headline.score).text().startswith(of_corpus)
        assert fresh.subject or metrics.words.text() == f"{las.gold:,} words"
        assert metrics.punct.buttons["include"].isChecked() == (workspace.scoring.punct == "include")
        assert metrics.corrected.isHidden() == (workspace.corrected is workspace)
        if workspace.corrected is not workspace:
            corrected = workspace.corrected.evaluation(evaluation.name).scores.counts("LAS")
            assert f"LAS {_figure(corrected)}" in metrics.corrected.text()

    shown, sentence = window.diagram.built.whole, session.cursor.sentence
    is_corrected = any(row in workspace.corrections.edits for row in workspace.gold.span(sentence))
    drawn = workspace.corrected if is_corrected else workspace
    enhanced = session.looks.enhanced or is_about_empty_nodes(session.request.query)
    expected = sentence_view(evaluation, sentence, enhanced=enhanced, corrected=drawn)
    if window.diagram.dependent is not None and session.preferences.layout != "vertical":
        expected = replace(expected, trees=expected.trees[:1], marks=())  # A head is being chosen.
    assert (shown.sentence, shown.name) == (expected.sentence, expected.name)
    assert shown.signature in ("", drawn.evaluation(evaluation.name).signature)
    assert _trees(shown) == _trees(expected)
    assert _marks(shown, workspace) == _marks(expected, workspace)
    assert shown.caption == expected.caption

    sheet = window.analysis.table.sheet
    is_plain = sheet and sheet.title == "Relations" and "Within" not in sheet.note and "wrong" in sheet.frame
    if is_plain and window.analysis.table.isVisible():
        assert sheet.frame["wrong"].sum() == las.gold - las.correct
