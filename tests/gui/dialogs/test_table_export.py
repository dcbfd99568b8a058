import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from tests.support import conllu
from treeviewer.gui.dialogs.systems import apply_lineup
from treeviewer.project.file import Lineup

GOLD = conllu("Cats/2/nsubj/NOUN chase/0/root/VERB mice/2/obj/NOUN ./2/punct/PUNCT")


@pytest.fixture
def user(start, tmp_path):
    (tmp_path / "gold.conllu").write_text(GOLD)
    (tmp_path / "parser.conllu").write_text(GOLD.replace("nsubj", "iobj"))
    project = {"format_version": 1, "gold": "gold.conllu", "systems": ["parser.conllu"]}
    (tmp_path / "p.treeviewer").write_text(json.dumps(project))
    user = start(tmp_path / "p.treeviewer")
    user.window.analysis.show_analysis("relations")
    return user.wait()


def rows(path):
    return [line for line in path.read_text("utf-8").split("\\midrule")[1].splitlines() if " & " in line]


def keep_table(user, path):
    dialog = user.press("Ctrl+T").dialog
    dialog.keep.setChecked(True)
    user.click(dialog.save).name_file(path)


def test_columns_and_rows_are_chosen_beside_a_preview(user, tmp_path, qtbot):
    dialog = user.press("Ctrl+T").dialog
    whole = dialog.preview.image.copy()
    assert (whole.isNull(), dialog.about.text()) == (False, "It fits an ACL column.")
    for at in range(dialog.columns.count()):
        wanted = dialog.columns.item(at).text() in ("Relation", "Recall")
        dialog.columns.item(at).setCheckState(Qt.CheckState.Checked if wanted else Qt.CheckState.Unchecked)
    dialog.rows.setValue(1)
    qtbot.waitUntil(lambda: dialog.preview.image != whole)
    user.click(dialog.save).name_file(tmp_path / "t.tex")
    assert rows(tmp_path / "t.tex") == [r"nsubj & 0.00 \\"]
    assert not user.session.store.project.exports


def test_a_table_is_copied_and_saved_without_the_dialog_too(user, tmp_path):
    user.click(user.press("Ctrl+T").dialog.copy)
    from_dialog = QGuiApplication.clipboard().text()
    assert "\\toprule" in from_dialog
    QGuiApplication.clipboard().clear()
    table = user.window.analysis.table
    table.copy("latex")
    user.wait()
    assert QGuiApplication.clipboard().text() == from_dialog
    table.save()
    user.name_file(tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbfRelation,")


@pytest.mark.slow
def test_a_kept_table_is_written_again_in_the_order_shown(user, tmp_path, run):
    table, path = user.window.analysis.table, tmp_path / "t.tex"
    table.horizontalHeader().sectionClicked.emit(0)
    keep_table(user, path)
    assert [row.split()[0] for row in rows(path)] == ["iobj", "nsubj", "obj", "punct", "root"]
    (tmp_path / "parser.conllu").write_text(GOLD)
    user.press("Ctrl+Shift+E")
    assert [row.split()[0] for row in rows(path)] == ["nsubj", "obj", "punct", "root"]
    written = path.read_bytes()
    path.unlink()
    assert (run("export", tmp_path / "p.treeviewer").status, path.read_bytes()) == (0, written)


@pytest.mark.slow
def test_a_kept_table_follows_a_renamed_system(user, tmp_path, run):
    keep_table(user, tmp_path / "t.tex")
    apply_lineup(user.session, {"parser": "Ours"}, Lineup())
    (export,) = user.wait().session.store.project.exports.values()
    assert (export.system, run("export", tmp_path / "p.treeviewer").status) == ("Ours", 0)


@pytest.mark.slow
def test_one_that_fails_is_listed_and_can_be_forgotten(user, tmp_path):
    (tmp_path / "paper").mkdir()
    keep_table(user, tmp_path / "paper" / "t.tex")
    (tmp_path / "paper").rename(tmp_path / "moved")
    dialog = user.menu("Export", "Write Kept").dialog
    assert dialog.table.sheet.frame["last"][0].startswith("Not written: cannot be written")
    user.click_cell(dialog.table, 0, 0).click(dialog.forget)
    assert "exports" not in json.loads((tmp_path / "p.treeviewer").read_text("utf-8"))
    user.press("Escape", "Ctrl+Z")
    assert list(json.loads((tmp_path / "p.treeviewer").read_text("utf-8"))["exports"]) == ["paper/t.tex"]


@pytest.mark.slow
def test_a_kept_figure_is_the_one_that_is_saved(user, tmp_path):
    for name in ("saved.svg", "kept.svg"):
        dialog = user.press("Ctrl+E").dialog
        dialog.keep.setChecked(name == "kept.svg")
        user.click(dialog.save).name_file(tmp_path / name)
    assert list(user.session.store.project.exports) == [tmp_path / "kept.svg"]
    (tmp_path / "kept.svg").unlink()
    user.press("Ctrl+Shift+E")
    assert (tmp_path / "kept.svg").read_bytes() == (tmp_path / "saved.svg").read_bytes()
