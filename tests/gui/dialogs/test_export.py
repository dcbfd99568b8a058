from pathlib import Path

import pytest
from PySide6.QtGui import QGuiApplication, QImage

from tests.gui.test_keeping_notes import answer
from tests.support import read


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "start_of_file"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF"), ("tex", b"% Needs")]
)
def test_export_by_keys(user, tmp_path, kind, start_of_file):
    user.press("A").type("Remark").press("Return", "Ctrl+E")
    user.choose(user.dialog.form.format, kind).press("Return").name_file(tmp_path / "figure")
    content = (tmp_path / f"figure.{kind}").read_bytes()
    assert content.startswith(start_of_file)
    assert kind in ("png", "pdf") or all(
        part in content for part in (b"Remark", b"en-01", b"wrong head", b"LAS 77.8")
    )


def words_in(dialog):
    return {spot.row for _, spot in dialog.preview.places() if spot.kind == "word"}


def opened(user, qtbot):
    dialog = user.press("Ctrl+E").dialog
    qtbot.waitUntil(lambda: dialog.preview.figure is not None)
    return dialog


@pytest.mark.slow
def test_the_dialog_starts_from_the_screen_and_folds_to_a_column_by_itself(user, qtbot):
    user.press("G").type("en-17").press("Return")
    on_screen = {spot.row for spot in user.window.diagram.scene.panels[0].spots if spot.kind == "word"}
    dialog = opened(user, qtbot)
    assert user.window.diagram.scene.is_folded and words_in(dialog) == on_screen
    user.choose(dialog.form.width_preset, "column")
    qtbot.waitUntil(lambda: dialog.preview.figure.width <= 401)
    assert user.session.cursor.word in words_in(dialog) and not dialog.warning.text()
    user.choose(dialog.form.crop, "")
    qtbot.waitUntil(dialog.shrink.isVisible)
    assert "readable" in dialog.warning.text()
    user.click(dialog.shrink)
    qtbot.waitUntil(lambda: not dialog.warning.text())


@pytest.mark.slow
@pytest.mark.parametrize("has_note", [True, False])
def test_words_clicked_in_the_preview_are_stored_and_return(user, qtbot, has_note):
    if has_note:
        user.press("A").type("Remark").press("Return")
    dialog = opened(user, qtbot)
    before = words_in(dialog)
    box = next(box for box, spot in dialog.preview.places() if spot.kind == "word" and spot.row == 1)
    user.click(dialog.preview, box.center().toPoint())
    assert words_in(dialog) == before - {1}
    user.press("Esc")
    (note,) = user.window.annotator.store.project.notes
    assert (note.kind, note.kept) == (
        "word" if has_note else "caption",
        tuple(sorted(r + 1 for r in before - {1})),
    )
    dialog = opened(user, qtbot)
    assert words_in(dialog) == before - {1}
    box = next(box for box, spot in dialog.preview.places() if 1 in spot.columns)
    assert 1 in words_in(user.click(dialog.preview, box.center().toPoint()).dialog)


@pytest.mark.slow
def test_export_all_matches(user, tmp_path):
    user.query("sentence.number<4").press("Ctrl+E")
    user.click(user.dialog.save_all).name_file(tmp_path / "all.png")
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["all-1.png", "all-2.png", "all-3.png"]


def test_copying_the_figure_and_a_table(user):
    assert user.press("Ctrl+Shift+C") and QGuiApplication.clipboard().image().width() > 1000
    user.click_tab(user.window.analysis.tabs, "Relations").click_cell(user.window.analysis.table, 0, 0).press(
        "Ctrl+C"
    )
    assert QGuiApplication.clipboard().text().splitlines()[1].startswith("obl\t")


@pytest.mark.slow
def test_the_other_exports(user, tmp_path):
    user.press("1").query("gold.rel=iobj")
    names = {"Screenshot": "w.png", "Report": "r.html", "Analysis Table": "t.md", "Analysis Chart": "c.svg"}
    names |= {
        "Listed Words": "w.csv",
        "Notes": "n.csv",
        "Listed Gold": "g.conllu",
        "Listed Predicted": "p.conllu",
    }
    for title, name in names.items():
        user.menu("Export", title)
        if title.startswith("Analysis"):
            user.click(user.dialog.save)
        if name == "r.html":
            answer(user, "With Notes")
        user.name_file(tmp_path / name)
    assert QImage(str(tmp_path / "w.png")).size() == user.window.size()
    assert "Parser error" in (tmp_path / "r.html").read_text("utf-8")
    assert "Parser error,book,,still wrong,en-01,6,2:obj,4:nmod" in (tmp_path / "n.csv").read_text("utf-8")
    assert all((tmp_path / name).read_bytes().startswith(b"\xef\xbb\xbf") for name in ("w.csv", "n.csv"))
    assert all("punct:include" in (tmp_path / name).read_text("utf-8") for name in ("t.md", "c.svg", "w.csv"))
    assert (
        read(tmp_path / "g.conllu").sentence_count
        == read(tmp_path / "p.conllu").sentence_count
        == len(user.session.current.order)
    )


@pytest.mark.slow
def test_saving_starts_in_the_last_export_folder_or_the_projects_or_the_working_one(
    user, tmp_path, monkeypatch
):
    def starts_in(*titles):
        folder = Path(user.menu(*titles).dialog.directory().absolutePath())
        user.dialog.reject()
        user.wait()
        return folder

    working, project, figures = (tmp_path / name for name in ("working", "project", "figures"))
    for folder in (working, project, figures):
        folder.mkdir()
    monkeypatch.chdir(working)
    user.press("Y")
    for titles in (("Export", "Screenshot"), ("Export", "Corrections as a Patch"), ("File", "Save Project")):
        assert starts_in(*titles) == working
    user.press("Ctrl+S").name_file(project / "notes")
    assert starts_in("Export", "Screenshot") == project
    user.press("Ctrl+E", "Return").name_file(figures / "one")
    assert starts_in("Export", "Screenshot") == figures
    figures.rename(tmp_path / "moved")
    assert starts_in("Export", "Screenshot") == project


@pytest.mark.slow
def test_a_column_is_clean_and_the_last_exports_layout_and_rows_return(user, qtbot):
    dialog = opened(user, qtbot)
    assert dialog.options().shows_selection and dialog.options().shows_signature
    user.choose(dialog.form.width_preset, "column").choose(dialog.form.layouts, "difference")
    dialog.form.rows["upos"].setChecked(False)
    dialog.form.rows["lemma"].setChecked(True)
    options = opened(user.click(dialog.copy), qtbot).options()
    assert (options.style.layout, options.style.rows) == ("difference", ("lemma",))
    assert not options.shows_selection and not options.shows_signature
    assert options.dpi == 600


@pytest.mark.slow
def test_words_that_were_folded_only_to_make_room_for_a_note_are_in_the_figure(user, qtbot):
    user.window.resize(1152, 648)
    user.press("G").type("en-02").press("Return", "A").type("Remark").press("Return")
    assert user.window.diagram.scene.is_folded
    assert len(words_in(opened(user, qtbot))) == 9
    user.press("Esc", "F")
    assert len(words_in(opened(user, qtbot))) < 9
