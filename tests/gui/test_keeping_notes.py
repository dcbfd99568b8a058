"""The ordinary steps by which notes could be lost or misplaced, in the real window."""

import shutil

import pytest
from PySide6.QtWidgets import QMessageBox

from tests.support import conllu, sample
from treeviewer.gui.widgets.sheet_view import SheetView
from treeviewer.project import homes
from treeviewer.project.file import load
from treeviewer.scoring.options import Scoring

GOLD = conllu("Cats/2/nsubj chase/0/root little/4/amod mice/2/obj", "Dogs/2/nsubj bark/0/root")
SYSTEM = GOLD.replace("obj", "obl")


@pytest.fixture
def pair(tmp_path):
    (folder := tmp_path / "work").mkdir()
    (folder / "gold.conllu").write_text(GOLD)
    (folder / "system.conllu").write_text(SYSTEM)
    return folder / "gold.conllu", folder / "system.conllu"


def add(user, text):
    return user.wait().press("A").type(text).press("Return")


def texts(user):
    return [text for _, _, text in user.notes]


def answer(user, title):
    assert isinstance(user.dialog, QMessageBox)
    return user.click(next(button for button in user.dialog.buttons() if button.text() == title))


def offered(user):
    banner = user.window.notes_banner
    return banner.message.text() if banner.isVisible() else ""


def accept(user):
    return user.click(user.window.notes_banner.buttons[0])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("menu", "suffix"),
    [(("File", "Save Project"), "treeviewer"), (("Export", "Report"), "html"), (("Export", "Notes"), "csv")],
)
def test_a_name_that_gets_its_suffix_replaces_nothing_unasked(start, pair, tmp_path, menu, suffix):
    (existing := tmp_path / f"run.v2.{suffix}").write_text("precious")
    user = start(*pair).menu(*menu).name_file(tmp_path / "run.v2")
    assert str(existing) in user.dialog.text()
    assert user.press("Esc") and existing.read_text("utf-8") == "precious"
    answer(user.menu(*menu).name_file(tmp_path / "run.v2"), "Replace It")
    assert existing.read_text("utf-8") != "precious"


def test_numbered_figures_replace_nothing_unasked(start, pair, tmp_path):
    (existing := tmp_path / "all-2.png").write_text("precious")
    user = start(*pair).query("gold.rel=nsubj").press("Ctrl+E")
    user.click(user.dialog.save_all).name_file(tmp_path / "all.png")
    assert str(existing) in user.dialog.text()
    assert existing.read_text("utf-8") == "precious"


@pytest.mark.slow
def test_an_empty_list_of_sentences_is_not_saved(start, pair):
    assert start(*pair).query("gold.form=zzz").menu("Export", "Listed Gold").dialog is None


@pytest.mark.slow
@pytest.mark.parametrize("typo", ["bark", "little"], ids=["elsewhere", "in the noted sentence"])
def test_notes_are_offered_for_a_gold_that_was_corrected_and_moved(start, pair, tmp_path, typo):
    add(start(*pair), "Kept").window.close()
    pair[0].write_text(GOLD.replace(typo, typo + "s"))
    gold = pair[0].parent.rename(tmp_path / "moved") / "gold.conllu"
    user = start(gold)
    assert "Found 1 note for almost the same sentences" in offered(user)
    assert texts(accept(user)) == ["Kept"]
    user.window.annotator.delete(user.session.store.project.notes[0].uid)
    assert not offered(user.wait().open(gold))


@pytest.mark.slow
def test_other_sentences_get_no_offer_but_can_recover_any_set(start, pair):
    add(start(*pair), "Kept").window.close()
    user = start(sample("english.gold"))
    assert not offered(user)
    sheet = user.menu("File", "Recover Notes").dialog.findChild(SheetView).sheet
    assert sheet.frame["gold", "notes"].rows() == [(str(pair[0]), 1)]
    assert texts(user.press("Return")) == ["Kept"]


@pytest.mark.slow
def test_a_second_window_follows_the_notes_into_their_project(start, pair, tmp_path):
    one, two = start(*pair), start(*pair)
    add(one, "One").press("Ctrl+S").name_file(tmp_path / "p")
    add(two, "Two")
    assert [note.text for note in load(tmp_path / "p.treeviewer").notes] == ["One", "Two"]
    assert "p.treeviewer" in two.window.windowTitle()
    assert texts(start(pair[0])) == ["One", "Two"]


@pytest.mark.slow
def test_a_note_made_after_the_folder_was_renamed_comes_back(start, pair, tmp_path):
    user = add(start(*pair), "Before").press("Ctrl+S").name_file(pair[0].with_name("p"))
    user.window.files.stop()
    moved = pair[0].parent.rename(tmp_path / "moved")
    assert not add(user, "After").window.close()
    assert "no longer there" in user.wait().dialog.text()
    assert answer(user, "Leave Them There").window.close()
    assert texts(accept(start(moved / "p.treeviewer"))) == ["Before", "After"]


@pytest.mark.slow
def test_the_gold_of_a_renamed_project_says_so_and_finds_it_again(start, pair, tmp_path):
    user = add(start(*pair), "Old").press("Ctrl+S").name_file(tmp_path / "p")
    add(user, "New").window.close()
    renamed = (tmp_path / "p.treeviewer").rename(tmp_path / "q.treeviewer")
    user = start(*pair)
    assert texts(user) == []
    assert "2 notes" in offered(user) and "p.treeviewer, which is no longer there" in offered(user)
    user.open(renamed).open(*pair)
    assert (user.session.store.path, texts(user), offered(user)) == (renamed, ["Old", "New"], "")


@pytest.mark.slow
def test_an_offer_that_was_declined_is_not_made_again(start, pair, tmp_path):
    add(start(*pair), "Old").press("Ctrl+S").name_file(tmp_path / "p").window.close()
    (tmp_path / "p.treeviewer").unlink()
    user = start(*pair)
    assert not offered(user.click(user.window.notes_banner.buttons[1]).open(*pair))


@pytest.mark.slow
@pytest.mark.parametrize("noticed_by", ["the next note", "looking"])
def test_notes_are_offered_when_an_older_project_is_put_back(start, pair, tmp_path, noticed_by):
    user = add(start(*pair), "Old").press("Ctrl+S").name_file(project := tmp_path / "p.treeviewer")
    older = project.read_bytes()
    add(add(user, "One"), "Two").window.files.stop()
    project.write_bytes(older)
    if noticed_by == "looking":
        user.window.files.check_disk()
        assert "2 notes" in offered(user.wait())
    assert "2 notes" in offered(add(user, "Three")) and "another version of" in offered(user)
    assert texts(accept(user)) == ["Old", "Three", "One", "Two"]


@pytest.mark.slow
@pytest.mark.parametrize("is_named", [False, True])
def test_a_file_with_the_same_words_has_its_own_notes(start, pair, tmp_path, is_named):
    anna = add(start(*pair), "Anna's")
    if is_named:
        anna.press("Ctrl+S").name_file(tmp_path / "anna")
    ben = start(shutil.copy(pair[0], tmp_path / "ben.conllu"), pair[1])
    assert (texts(ben), ben.session.store.is_named, "1 note" in offered(ben)) == ([], False, True)
    add(ben, "Ben's").press("Ctrl+S").name_file(tmp_path / "ben")
    assert texts(start(*pair)) == ["Anna's"]


@pytest.mark.slow
def test_recovered_notes_are_checked_for_conflicts(start, pair, tmp_path):
    start(*pair).press("2")
    user = start(shutil.copy(pair[0], tmp_path / "ben.conllu"), pair[1]).press("1")
    assert accept(user).dialog.findChild(SheetView).sheet.frame["own", "imported"].rows() == [
        ("Parser error", "Gold is wrong")
    ]
    assert texts(user) == ["parser"]


@pytest.mark.slow
def test_undo_and_redo_keep_what_another_window_wrote(start, pair):
    one = add(start(*pair), "First")
    uid = one.session.store.project.notes[0].uid
    one.window.annotator.move(uid, 30, 0)
    one.wait()
    two = start(*pair)
    two.window.annotator.edit(uid)
    two.wait().type("Edited").press("Return")
    assert texts(one.wait().press("Ctrl+Z")) == ["Edited"]
    assert texts(one.press("Ctrl+Z")) == []
    one.press("Ctrl+Shift+Z", "Ctrl+Shift+Z")
    assert [(note.text, note.dx) for note in load(one.session.store.path).notes] == [("Edited", 30)]


@pytest.mark.slow
def test_a_note_on_a_mended_error_says_so(start, pair):
    user = add(start(*pair), "An object")
    pair[1].write_text(GOLD)
    assert [mark.text for mark in user.press("F5").window.diagram.view.marks] == ["An object (fixed)"]
    notes = user.click_tab(user.window.browser.tabs, "Notes").window.browser.notes
    assert notes.table.sheet.frame["state"].to_list() == ["fixed"]


@pytest.mark.slow
def test_the_window_does_not_wait_for_another_that_is_saving(start, pair):
    user = start(*pair)
    store = user.session.store
    with homes.locked(store.path):
        user.window.annotator.give_verdict("parser")
        assert texts(user) == ["parser"]
        assert user.session.tasks.is_busy(f"save {id(store)}") and not user.window.banner.isVisible()
        assert user.window.close()
    assert texts(start(*pair)) == ["parser"]


@pytest.mark.slow
def test_scores_follow_the_verdicts_of_a_second_window(start, pair):
    one = start(*pair).menu("Scoring", "Leave Out").type("verdict=gold").press("Return")
    assert one.las == "83.33"
    start(*pair).press("2")
    one.window.files.check_disk()
    assert one.wait().las == "100.00"


@pytest.mark.slow
def test_swapping_keeps_the_whole_scoring(start, pair):
    user = start(*pair)
    user.session.change_scoring(exclude="gold.rel=amod", sentences="common", punct="upos")
    workspace = user.wait().press("Ctrl+Shift+W").session.current.workspace
    assert workspace.inputs.gold.path == pair[1]
    assert workspace.scoring == Scoring(exclude="gold.rel=amod", sentences="common", punct="upos")


@pytest.mark.slow
def test_scoring_is_remembered_with_its_files(start, pair, tmp_path):
    start(*pair).press(".").window.close()
    user = start(*(shutil.copy(path, tmp_path) for path in pair))
    assert user.session.current.workspace.scoring == Scoring()
    assert user.open(*pair).session.current.workspace.scoring == Scoring(punct="exclude")
