import os
import shutil

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication
from PySide6.QtWidgets import QComboBox, QLineEdit

from tests.support import CASES, blocks, sample
from treeviewer.gui.application import report_unexpected
from treeviewer.gui.state.files import SAMPLE_FILES

GOLD, SYSTEM = sample("english.gold"), sample("english.udpipe")


def answer(user, title):
    return user.click(next(button for button in user.dialog.buttons() if button.text() == title))


def test_the_welcome_view_opens_the_sample(start):
    user = start()
    user.click(user.window.welcome.sample)
    assert (user.las, user.place, user.session.preferences.layout) == (
        "76.87",
        ("en-01", "book"),
        "side-by-side",
    )
    assert "english.gold.conllu" in user.window.windowTitle()
    assert user.window.size().toTuple() == (1280, 720)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLE_FILES)
def test_every_sample_opens_without_problems(start, name):
    user = start().menu("File", "Open Sample", name)
    assert user.session.current.workspace.problems == []
    assert user.window.diagram.view.trees[1].words


@pytest.mark.slow
def test_the_dialog_then_recent_files_and_remembered_settings(start, tmp_path):
    gold, system = (shutil.copy(path, tmp_path) for path in (GOLD, SYSTEM))
    user = start().press("Ctrl+O").type(gold).press("Tab", "Tab").type(system).press("Return")
    assert user.press("L", ".").las == "76.79"
    user.window.close()
    again = start()
    again.click(again.window.welcome.recent[0])
    assert (again.las, again.window.header.layouts["stacked"].isChecked()) == ("76.79", True)


@pytest.mark.slow
def test_dropped_files_are_told_apart_by_name_and_can_be_swapped(start):
    user, data = start(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in (SYSTEM, GOLD)])
    drop = QDropEvent(
        QPointF(9, 9),
        Qt.DropAction.CopyAction,
        data,
        Qt.MouseButton.LeftButton,
        Qt.KeyboardModifier.NoModifier,
    )
    user.window.dropEvent(drop)
    assert user.wait().session.current.workspace.names == ["english.udpipe"]
    assert user.press("Ctrl+Shift+W").session.current.workspace.names == ["english.gold"]


@pytest.mark.slow
def test_one_file_is_a_viewer_until_a_prediction_is_pasted(start):
    user = start(GOLD)
    assert not user.window.metrics.isVisible()
    assert user.query("gold.rel=iobj").place == ("en-01", "kids")
    QGuiApplication.clipboard().setText(SYSTEM.read_text("utf-8"))
    assert answer(user.press("Ctrl+V"), "As the Prediction").press("Escape", "Escape").las == "76.87"


def test_a_bad_file_gets_a_message_and_the_window_keeps_what_it_had(user):
    user.open(CASES / "gold-row-cut" / "gold.conllu", SYSTEM)
    assert "gold.conllu, line 17" in user.dialog.text()
    assert user.press("Return").las == "76.87"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_load_that_hangs_can_be_cancelled(user, tmp_path, qtbot):
    os.mkfifo(pipe := tmp_path / "pipe")
    user.window.files.open_paths([str(pipe)])
    qtbot.waitUntil(user.window.status.cancel.isVisible)
    user.click(user.window.status.cancel)
    pipe.write_bytes(sample("french.gold").read_bytes())
    assert user.wait().las == "76.87"


@pytest.mark.slow
def test_problems_lead_to_their_line_and_offer_the_remedy(start):
    folder = CASES / "missing-sentence"
    user = start(folder / "gold.conllu", folder / "system.conllu")
    assert "after repairs" in user.window.metrics.caveat.text()
    assert "repaired:yes" in user.window.status.signature.text()
    user.click(user.window.banner.buttons[1])
    problems = user.window.browser.problems
    assert problems.tree.topLevelItem(0).text(0).startswith("Missing sentence (1)")
    assert problems.source.toPlainText() == (folder / "gold.conllu").read_text("utf-8").split("\n")[13]
    assert (user.place[0], user.las) == ("2", "44.44")
    assert user.click(problems.offer).las == "70.59"
    assert "2 of 3 sentences" in user.window.metrics.caveat.text()


@pytest.mark.slow
def test_a_changed_file_is_reloaded_but_a_half_written_one_is_not(start, tmp_path):
    system = tmp_path / "system.conllu"
    shutil.copy(SYSTEM, system)
    user = start(GOLD, system).press("N", "N", "N")
    place = user.place

    def rewrite(text):
        system.write_text(text, "utf-8")
        for _ in range(2):
            user.window.files.check_disk()
        return user.wait()

    better = sample("english.udpipe-swap")
    for half in ("", "".join(blocks(better)[:30]), better.read_text("utf-8")[:9000]):
        assert rewrite(half).las == "76.87"
        assert "last good state" in user.window.banner.message.text()
    assert (rewrite(better.read_text("utf-8")).las, user.place) == ("76.58", place)
    assert not user.window.banner.isVisible()


@pytest.mark.slow
def test_a_cell_of_the_table_of_treebanks_opens_its_pair(start, tmp_path):
    for folder, name in (("gold", "gold"), ("a", "udpipe"), ("b", "udpipe-raw")):
        (tmp_path / folder).mkdir()
        for language in ("english", "hebrew"):
            shutil.copy(sample(f"{language}.{name}"), tmp_path / folder / f"{language}.conllu")
    user = start(*(tmp_path / folder for folder in ("gold", "a", "b")))
    assert user.click_cell(user.window.overview.table, 1, 2).las == "33.93"
    assert user.press("Alt+Left").window.tables.table.sheet.frame.height == 3


def test_an_unexpected_exception_shows_a_report_to_copy(user, capsys):
    report_unexpected(user.window, ValueError, ValueError("<b>odd"), None)
    answer(user.wait(), "Copy Report")
    assert "ValueError: <b>odd" in QGuiApplication.clipboard().text()


def test_the_dialog_asks_for_two_files_and_keeps_a_mistyped_path(start):
    user = start().press("Ctrl+O")
    dialog = user.dialog
    fields = [one for kind in (QLineEdit, QComboBox) for one in dialog.findChildren(kind) if one.isVisible()]
    assert [one.accessibleName() for one in fields] == ["Gold file", "Predicted file"]
    user.type(str(GOLD)).press("Tab", "Tab").type(f"{SYSTEM}x").press("Return")
    assert f"{SYSTEM.name}x" in user.dialog.text()
    assert user.press("Return").dialog is dialog
    assert user.press("Backspace", "Return").las == "76.87" and user.dialog is None
