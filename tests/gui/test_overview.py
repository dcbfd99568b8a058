"""Folders in the window: the tables over all treebanks, and the way to one treebank and back."""

import os
import shutil
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.support import sample
from tests.tables.test_across import rewrite
from treeviewer.workspace import study

LANGUAGES = ("chinese", "english", "hebrew")
pytestmark = pytest.mark.slow


@pytest.fixture
def folders(tmp_path):
    for folder, name in (("gold", "gold"), ("a", "udpipe-raw"), ("b", "gold")):
        (tmp_path / folder).mkdir()
        for language in LANGUAGES:
            shutil.copy(sample(f"{language}.{name}"), tmp_path / folder / f"{language}.conllu")
    shutil.copy(sample("english.udpipe"), tmp_path / "b" / "english.conllu")
    return [tmp_path / folder for folder in ("gold", "a", "b")]


@pytest.fixture
def read(monkeypatch):
    """The treebanks that tables have read, which leaves out the open one. Hebrew waits for `gate`."""
    names, read_files = type("Read", (list,), {"gate": threading.Event()})(), study.read_files

    def counted(inputs):
        names.append(inputs.gold.path.stem)
        if inputs.gold.path.stem == "hebrew":
            assert names.gate.wait(20)
        return read_files(inputs)

    names.gate.set()
    monkeypatch.setattr(study, "read_files", counted)
    yield names
    names.gate.set()


def first_column(panel):
    return [cells[0] for cells in panel.table.sheet.cells()]


def test_a_cell_opens_its_treebank_and_back_finds_the_table_as_it_was(start, folders, read):
    user = start(*folders)
    window, table = user.window, user.window.overview.table
    assert table.isVisible() and not window.diagram.isVisible()
    assert window.toolbar.treebank.currentText() == "All 3 treebanks"
    table.horizontalHeader().sectionClicked.emit(2)
    rows, sheet = first_column(window.overview), table.sheet
    assert rows[-1] == "english"
    assert user.click_cell(table, 3, 2).las == "76.87"
    assert window.diagram.isVisible() and window.toolbar.treebank.currentText() == "english"
    user.press("N", "1").query("gold.rel=obl").press("Alt+Left", "Alt+Left")
    assert table.isVisible() and table.sheet is sheet and table.currentIndex().row() == 3
    assert window.toolbar.system.value() == "a" and sorted(read) == ["english", "hebrew"]
    assert user.press("Alt+Right").las == "76.87" and len(user.notes) == 1


def test_rows_appear_as_they_are_done_and_cancel_keeps_them(start, folders, read, qtbot):
    user = start()
    overview = user.window.overview
    read.gate.clear()
    user.window.files.open_paths(list(map(str, folders)))
    qtbot.waitUntil(lambda: overview.count.text() == "2 of 3 treebanks", timeout=15000)
    assert first_column(overview) == ["chinese", "english"]
    user.click(overview.cancel)
    assert overview.count.text() == "Stopped after 2 of 3 treebanks"
    assert user.press("Ctrl+T").dialog is None and "not complete" in overview.note.text()
    read.gate.set()
    user.click(overview.compute)
    assert first_column(overview) == [*LANGUAGES, "Average"] and not overview.cancel.isVisible()


def test_bad_and_missing_files_spoil_their_own_cells_and_are_named(start, folders):
    (folders[0] / "chinese.conllu").write_bytes(b"\x00\x01 no trees")
    (folders[2] / "english.conllu").unlink()
    user = start(*folders)
    overview = user.window.overview
    cells = overview.table.sheet.cells()
    assert [[cell == "n/a" for cell in row[1:]] for row in cells[:3]] == [[1, 1], [0, 1], [0, 0]]
    assert "chinese.conllu" in overview.left_out.message.text()
    assert "b has no file" in user.click(overview.left_out.buttons[0]).dialog.detailedText()
    user.dialog.reject()
    assert "chinese.conllu" in user.wait().click_cell(overview.table, 0, 1).dialog.text()
    user.dialog.reject()
    assert user.wait().choose(user.window.toolbar.system, "b").session.current.evaluation.name == "b"
    assert overview.isVisible()


def test_any_table_is_of_all_treebanks_and_its_cells_list_what_they_count(start, folders):
    user = start(*folders).query("gold.upos=NOUN")
    window, overview = user.window, user.window.overview
    user.click_tab(overview.tabs, "Confusions")
    sheet = overview.table.sheet
    assert set(first_column(overview)) == set(LANGUAGES) and sheet.where == "gold.upos=NOUN"
    row = first_column(overview).index("hebrew")
    at, column = next((at, one) for at, one in enumerate(sheet.columns) if one.kind == "count")
    user.click_cell(overview.table, row, at)
    assert user.session.current.selection.count == sheet.frame[column.key][row]
    assert window.toolbar.treebank.value() == "hebrew" and window.analysis.analysis.name == "confusions"
    assert window.analysis.as_export().treebanks is None and "hebrew" in window.analysis.note.text()
    user.press("Alt+Left")
    assert overview.table.sheet is sheet and overview.as_export().treebanks == ()


def test_results_are_kept_until_the_scoring_or_a_file_changes(start, folders, read):
    user = start(*folders)
    table = user.window.overview.table
    official = table.sheet.cells()
    assert user.press(".").window.overview.table.sheet.cells() != official
    user.press(".")
    assert table.sheet.cells() == official and sorted(read) == ["english", "english", "hebrew", "hebrew"]
    shutil.copy(sample("hebrew.udpipe-raw"), folders[2] / "hebrew.conllu")
    os.utime(folders[2] / "hebrew.conllu", (1, 1))
    user.press("F5")
    assert table.sheet.cells()[2] == ["hebrew", "33.93", "33.93"]


def test_the_chooser_goes_between_all_treebanks_and_one(start, folders):
    user = start(*folders)
    window = user.window
    user.press("1", "A", "N")  # No sentence is in view for these keys to act on.
    assert not user.notes and user.dialog is None
    user.choose(window.toolbar.treebank, "chinese").click_tab(window.analysis.tabs, "Relations")
    user.command("Treebank hebrew")
    assert user.las == "33.93" and window.analysis.tabs.current == "Relations"
    assert user.command("All 3 treebanks").window.overview.isVisible()
    assert "All 3 treebanks" in window.windowTitle()
    user.open(sample("english.gold"), sample("english.udpipe"))
    assert window.diagram.isVisible() and not window.toolbar.treebank.isVisible()
    assert not window.toolbar.back.isVisible() and QApplication.focusWidget() is window.diagram


def test_a_group_of_treebanks_gets_its_own_average(start, folders):
    user = start(*folders)
    overview = user.window.overview
    user.click(overview.groups).type("two").press("Tab", "Down", "Space", "Down", "Space", "Return")
    scores = dict(zip(first_column(overview), overview.table.sheet.frame["score:a"], strict=True))
    assert scores["two (2)"] == pytest.approx((scores["english"] + scores["hebrew"]) / 2)
    user.click_cell(overview.table, 2, 1).press("Alt+Left")
    assert "two (2)" in first_column(overview)


def test_a_treebank_that_lacks_a_system_leaves_the_tables_of_all_as_they_were(start, folders):
    (folders[2] / "chinese.conllu").unlink()
    user = start(*folders)
    overview = user.command("Ranking").window.overview
    sheet = overview.table.sheet
    assert sorted(sheet.frame["name"]) == ["a", "b"]
    user.command("Treebank chinese").press("Alt+Left")
    assert overview.table.sheet is sheet


def test_dropped_folders_open_on_the_overview_which_follows_the_relation_filter(start, folders):
    user = start()
    user.window.receive_files(list(map(str, folders[::-1])))
    overview = user.wait().window.overview
    assert overview.isVisible() and first_column(overview) == [*LANGUAGES, "Average"]
    user.press("R").type("obl").press("Return")
    assert overview.table.sheet.where == "relation=obl"
    assert user.click_cell(overview.table, 1, 1).session.current.subject == "relation=obl"


def test_relations_and_values_are_offered_with_no_count_of_one_treebank(start, folders):
    user = start(*folders)
    toolbar = user.window.toolbar
    lines = (line for folder in folders for path in folder.iterdir() for line in path.open(encoding="utf-8"))
    labels = {line.split("\t")[7] for line in lines if line.split("\t")[0].isdigit()}
    assert labels - {entry.name for entry in user.session.current.relations}
    listed = user.press("R").window.toolbar.relation.relations
    found = listed.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
    assert {item.text(0) for item in found} >= labels
    assert listed.isColumnHidden(1) and listed.isColumnHidden(2)
    toolbar.relation.popup.hide()
    user.wait().press("Ctrl+L").type("gold.upos=NO")
    offered = toolbar.query.completions.model()
    assert [offered.index(0, at).data() for at in (0, 1)] == ["NOUN", ""]


def test_a_table_and_its_kept_export_follow_a_file_that_is_not_open(start, folders, tmp_path):
    user, path = start(*folders), tmp_path / "scores.tex"
    dialog = user.press("Ctrl+T").dialog
    dialog.keep.setChecked(True)
    user.click(dialog.save).name_file(path)
    assert path.read_text("utf-8").count("33.93") == 1
    shutil.copy(sample("hebrew.udpipe-raw"), folders[2] / "hebrew.conllu")
    user.press("Ctrl+Shift+E")
    assert path.read_text("utf-8").count("33.93") == 2
    for _ in range(2):
        user.window.files.check_disk()
    assert user.wait().window.overview.table.sheet.cells()[2] == ["hebrew", "33.93", "33.93"]


def test_the_tabs_are_those_of_all_treebanks_when_the_open_one_has_no_labels(start, folders):
    tabs = start(*folders).window.overview.tabs.names
    for folder in folders:
        rewrite(folder / "chinese.conllu", 7, lambda _: "_")
    user = start(*folders)
    overview = user.window.overview
    assert not user.session.current.workspace.gold.has_labels and overview.tabs.names == tabs
    user.click_tab(overview.tabs, "Confusions")
    assert set(first_column(overview)) == {"english", "hebrew"} and "chinese" in overview.note.text()


def test_a_long_list_of_wins_gets_more_lines(start, folders):
    for folder in folders:
        for path in list(folder.iterdir()):
            path.rename(path.with_stem(f"{path.stem}_from_the_shared_task_of_2018"))
    table = start(*folders).command("Wins and gaps").window.overview.table
    assert table.sheet.frame["wins"].to_list() == [3, 0]
    assert table.rowHeight(0) >= 3 * table.fontMetrics().height()
    assert table.horizontalScrollBar().maximum() == 0


def test_the_chart_explains_its_dots_and_has_no_idle_switch_in_the_export(start, folders, qtbot):
    user = start(*folders)
    assert user.window.overview.note.text().startswith("A dot is a treebank, and a vertical line is the mean")
    dialog = user.press("Ctrl+T").dialog
    assert dialog.controls.widgets["signed"].isEnabled()
    user.choose(dialog.format, "pdf")
    qtbot.waitUntil(lambda: not dialog.controls.widgets["signed"].isEnabled())
