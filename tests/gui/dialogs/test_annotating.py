import errno
import os

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.driver import LEFT, PLAIN
from tests.support import sample
from treeviewer.project.file import load


@pytest.mark.slow
def test_notes_highlights_and_captions_with_undo(user):
    user.press("A").type("<b>An object").press("Return")
    user.click_word(2).click_word(3, Qt.KeyboardModifier.ShiftModifier).press("H", "C").type(
        "Two objects"
    ).press("Return")
    assert user.notes == [
        ("word", "book", "<b>An object"),
        ("span", "the", ""),
        ("caption", "", "Two objects"),
    ]
    assert user.window.diagram.view.caption == "Two objects"
    assert len(user.press("Ctrl+Z", "Ctrl+Z").notes) == 1
    assert user.press("Ctrl+Shift+Z").window.diagram.view.marks[1].note.length == 2


@pytest.mark.slow
def test_a_callout_is_dragged_or_nudged(user):
    def callout():
        return user.point_of(lambda spot: spot.uid)

    user.press("A").type("Here").press("Return")
    before, viewport = callout(), user.window.diagram.viewport()
    QTest.mousePress(viewport, LEFT, PLAIN, before)
    QTest.mouseMove(viewport, before + QPoint(-60, 0))
    QTest.mouseRelease(viewport, LEFT, PLAIN, before + QPoint(-60, 0))
    assert user.wait() and (callout() - before).x() == pytest.approx(-60, abs=3)
    assert user.press("Ctrl+Left") and (callout() - before).x() < -70


@pytest.mark.slow
def test_a_verdict_moves_on_and_can_be_queried(user):
    assert user.press("2").place == ("en-01", "kids")
    user.press("T").type("pp").press("Return", "4")
    assert [text for _, _, text in user.notes] == ["gold", "pp", "pp"]
    assert user.query("verdict=pp").session.current.selection.count == 2
    user.menu("Scoring", "Show the Unofficial")
    assert user.window.metrics.unofficial.text().endswith(f"LAS {100 * 535 / 695:.2f}")
    notes = user.click_tab(user.window.browser.tabs, "Notes (3)").window.browser.notes
    assert "pp: 2" in notes.verdicts.text()
    assert user.press("Ctrl+F").type("is wrong").click_cell(notes.table, 0, 0).place == ("en-01", "book")


@pytest.mark.slow
def test_notes_return_with_another_system_and_in_a_named_project(user, start, tmp_path):
    user.press("A").type("Kept").press("Return").window.close()
    later = start(sample("english.gold"), sample("english.udpipe-swap"))
    assert later.notes == [("word", "book", "Kept")]
    later.query("gold.rel=obl").menu("Go", "Saved Queries", "Save This").type("obliques").press("Return")
    later.press("Ctrl+S").name_file(tmp_path / "work").press(".")
    project = load(tmp_path / "work.treeviewer")
    assert (project.queries, project.setup.scoring.punct, len(project.notes)) == (
        {"obliques": "gold.rel=obl"},
        "exclude",
        1,
    )
    second = start(tmp_path / "work.treeviewer").press("C").type("Second").press("Return")
    later.window.annotator.add_note()
    later.wait().type("First").press("Return")
    second.window.annotator.reload_notes()
    assert {text for _, _, text in second.notes} == {"Kept", "Second", "First"}


@pytest.mark.slow
def test_a_failed_save_is_reported_and_blocks_closing(user, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        user.press("1")
        assert "No space left" in user.window.banner.message.text()
        assert not user.window.close()
        user.wait().press("Esc")
    assert user.window.close()
    assert len(load(user.window.annotator.store.path).notes) == 1


@pytest.mark.slow
def test_scores_that_leave_out_verdicts_follow_each_new_one(user):
    user.menu("Scoring", "Leave Out").type("verdict=gold").press("Return", "2")
    assert user.las == f"{100 * 535 / 695:.2f}"
    assert (
        user.click_tab(user.window.analysis.tabs, "Relations").window.analysis.table.sheet.frame["gold"].sum()
        == 695
    )


@pytest.mark.slow
@pytest.mark.parametrize("tree", [0, 1])
@pytest.mark.parametrize(("clicked", "kind"), [("label", "arc"), ("word", "word")])
def test_a_note_sits_on_what_was_clicked(user, clicked, kind, tree):
    diagram = user.window.diagram
    user.click(diagram.viewport(), user.point_of(lambda s: (s.kind, s.row, s.tree) == (clicked, 5, tree)))
    assert user.press("A").type("Here").press("Return").notes == [(kind, "book", "Here")]
    found = [
        (at, spot.kind) for at, panel in enumerate(diagram.scene.panels) for spot in panel.spots if spot.uid
    ]
    assert found == [(tree, "callout above" if kind == "arc" else "callout")]


def test_a_note_has_several_lines_also_after_editing(user):
    user.press("A").type("One").press("Shift+Return").type("Two").press("Return")
    user.window.annotator.edit(user.session.store.project.notes[0].uid)
    user.wait().press("Ctrl+End", "Shift+Return").type("Three").press("Return")
    assert user.notes == [("word", "book", "One\nTwo\nThree")]


@pytest.mark.slow
def test_a_note_on_another_systems_arc_stays_on_its_tree(start):
    user = start(*(sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")))
    looks, diagram = user.session.looks, user.window.diagram
    other = user.session.current.workspace.names[1]
    looks.toggle_system(other)
    user.wait().click(diagram.viewport(), user.point_of(lambda s: (s.kind, s.row, s.tree) == ("label", 5, 2)))
    user.press("A").type("Here").press("Return")
    assert [note.system for note in user.session.store.project.notes] == [other]

    def callouts():
        panels = user.wait().window.diagram.scene.panels
        return [at for at, panel in enumerate(panels) for spot in panel.spots if spot.uid]

    assert callouts() == [2]
    for layout in ("stacked", "mirrored", "difference", "vertical"):
        looks.set_layout(layout)
        assert callouts() == [0], layout
    looks.set_layout("side-by-side")
    looks.toggle_system(other)
    assert callouts() == [1]
