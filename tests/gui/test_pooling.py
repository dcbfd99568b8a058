"""One corpus in many files, in the window."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QDialogButtonBox, QLineEdit, QPlainTextEdit

from tests.workspace.test_pooling import CAT, DOG, WRONG_DOG, folder
from treeviewer.formats.reading import ReadOptions
from treeviewer.gui.state.loading import read_if_small
from treeviewer.gui.state.preferences import Preferences
from treeviewer.project.change import Change
from treeviewer.project.file import load
from treeviewer.project.notes import Place
from treeviewer.workspace.opening import Opening

pytestmark = pytest.mark.slow


@pytest.fixture
def user(start, tmp_path):
    """With two folders opened as one corpus, through the dialog."""
    paths = folder(tmp_path / "g", a=DOG, b=CAT + DOG), folder(tmp_path / "s", a=DOG, b=CAT + WRONG_DOG)
    user = start()
    user.menu("File", "Open Folders…")
    fields = {one.accessibleName(): one for one in user.dialog.findChildren(QLineEdit)}
    for name, path in zip(("Gold folder", "Predicted folder"), paths, strict=True):
        fields[name].setText(str(path))
    next(box for box in user.dialog.findChildren(QCheckBox) if "Pool" in box.text()).setChecked(True)
    return user.click(user.dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok))


def switch(user):
    """By the last entry in the list of treebanks."""
    QTest.keyClick(user.window.toolbar.treebank, Qt.Key.Key_End)
    user.wait()


def test_a_note_follows_the_switch_and_the_project_stores_it(user, tmp_path):
    session, project = user.session, tmp_path / "work.treeviewer"
    session.cursor.go_to(2, None)
    assert "b.conllu" in user.wait().window.header.facts.toolTip() + user.window.header.facts.text()
    note = session.current.workspace.anchors.note("word", "hm", Place(2, 5))
    user.window.annotator.do("Note", Change({note.uid: note}))
    user.wait().menu("File", "Save Project As…").name_file(project)
    assert load(project).setup.options.pool

    switch(user)
    workspace = session.current.workspace
    assert session.is_overview
    assert workspace.inputs.gold.path.name == "b.conllu" and session.cursor.sentence == 1
    assert [workspace.anchors.place(one) for one in workspace.project.notes] == [Place(1, 3)]
    assert len(load(project).setup.treebanks) == 2 and not load(project).setup.options.pool

    switch(user)
    assert session.cursor.sentence == 2 and load(project).setup.options.pool


def test_a_changed_or_added_file_is_reloaded(user, tmp_path):
    def reloaded():
        for _ in range(2):
            user.window.files.check_disk()
            user.wait()
        las = user.session.current.evaluation.scores.all(names=["LAS"])["LAS"]
        return las.correct, las.gold

    assert reloaded() == (6, 7)
    folder(tmp_path / "s", b=CAT + DOG)
    assert reloaded() == (7, 7) and user.window.files.changes["s"].fixed == 1
    folder(tmp_path / "g", c=CAT), folder(tmp_path / "s", c=CAT)
    assert reloaded() == (10, 10)


def test_recent_folders_reopen_pooled(user, tmp_path):
    assert user.open(tmp_path / "g", tmp_path / "s").session.current.workspace.inputs.is_pooled
    user.command("Pool the Files")
    assert not user.open(tmp_path / "g", tmp_path / "s").session.current.workspace.inputs.is_pooled


def test_many_small_files_do_not_keep_the_window_from_opening(tmp_path):
    opening = Opening(str(folder(tmp_path / "g", a=DOG)), options=ReadOptions(pool=True))
    assert read_if_small(opening, Preferences())
    folder(tmp_path / "g", **{f"doc{number}": DOG for number in range(30)})
    assert read_if_small(opening, Preferences()) is None


def test_open_folders_asks_for_more_systems_at_once(start):
    user = start()
    user.menu("File", "Open Folders…")
    assert user.dialog.findChild(QPlainTextEdit).isVisible()
