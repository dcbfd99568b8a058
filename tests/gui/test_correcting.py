"""Correcting the gold in the window."""

import pytest
from PySide6.QtWidgets import QLabel, QPushButton

from tests.support import FAULTS, conllu, sample, workspace
from treeviewer.editing.making_corrections import correct
from treeviewer.project.change import Change
from treeviewer.project.file import dumps, load

GOLD = conllu(
    "I/2/nsubj/PRON saw/0/root/VERB men/2/obj/NOUN with/5/case/ADP hats/2/obl/NOUN", "A/2/nmod b/0/root"
)
SYSTEM = GOLD.replace("NOUN\t_\t_\t2\tobl", "PROPN\t_\t_\t3\tnmod")
HATS = {4: {"head": "3", "deprel": "nmod"}}


@pytest.fixture
def user(start, tmp_path):
    (tmp_path / "gold.conllu").write_text(GOLD)
    (tmp_path / "system.conllu").write_text(SYSTEM)
    return start(tmp_path / "gold.conllu", tmp_path / "system.conllu")


def edits(user):
    return user.session.current.workspace.corrections.edits


def drawn(user):
    return {arc.dependent: (arc.head, arc.label) for arc in user.window.diagram.view.trees[0].arcs}


def answer(holder, title):
    return next(one for one in holder.findChildren(QPushButton) if title in one.text() and one.isVisible())


@pytest.mark.slow
def test_one_key_takes_the_analysis_and_undo_takes_it_back(user):
    corrected = user.window.metrics.corrected
    assert not corrected.isVisible()
    user.press("Y")
    assert (edits(user), drawn(user)[4], user.las) == (HATS, (2, "nmod ✎"), "85.71")
    assert "LAS 100.00" in corrected.text()
    assert "gold:corrected" in corrected.toolTip()
    assert "obl → nmod" in user.said
    user.press("Ctrl+Z")
    assert (edits(user), drawn(user)[4], corrected.isVisible()) == ({}, (1, "obl"), False)
    assert edits(user.press("Ctrl+Y")) == HATS


@pytest.mark.slow
def test_a_correction_is_saved_with_its_author_and_date(user):
    user.menu("Edit", "Your Name").type("AB").press("Return", "Y")
    (note,) = load(user.session.store.path).notes
    assert (note.kind, note.author, len(note.date)) == ("correction", "AB", 10)


@pytest.mark.slow
def test_a_head_is_chosen_by_keys_and_the_label_completed(user):
    user.press("B", "Left", "Left", "Return").type("nm").press("Return")
    assert (edits(user), user.dialog, user.place[1]) == (HATS, None, "hats")


@pytest.mark.slow
def test_a_head_is_chosen_by_mouse(user):
    user.press("B").click_word(0).type("nmod").press("Return")
    assert edits(user) == {4: {"head": "1", "deprel": "nmod"}}


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["side-by-side", "stacked", "mirrored", "difference"])
def test_the_gold_has_the_whole_diagram_while_a_head_is_chosen(user, layout):
    user.session.looks.set_layout(layout)
    diagram = user.press("A").type("Remark").press("Return", "B").window.diagram
    assert (len(diagram.scene.panels), len(diagram.view.trees), len(drawn(user))) == (1, 1, 5)
    assert len(user.press("Esc").window.diagram.view.trees) == 2


@pytest.mark.slow
def test_a_head_is_chosen_in_the_running_text(user):
    text = user.press("B").window.header.text
    user.click(text, text.bounds_of(0).center().toPoint()).type("nmod").press("Return")
    assert edits(user) == {4: {"head": "1", "deprel": "nmod"}}


@pytest.mark.slow
def test_the_form_asks_before_it_breaks_a_rule(user):
    user.press("F2").type("obj").press("Return")
    said = " ".join(one.text() for one in user.dialog.findChildren(QLabel))
    assert ("one object at most" in said, edits(user)) == (True, {})
    assert edits(user.press("Return")) == {4: {"deprel": "obj"}}


@pytest.mark.slow
def test_taking_asks_before_it_breaks_a_rule(start):
    user = start(*(FAULTS / "correction-makes-invalid" / f"{name}.conllu" for name in ("gold", "system")))
    banner = user.press("Y").window.correction_banner
    assert ("one subject at most" in banner.message.text(), edits(user)) == (True, {})
    assert edits(user.click(answer(banner, "Anyway"))) == {2: {"deprel": "nsubj"}}


def test_escape_ends_the_choice(user):
    user.press("B", "Left", "Esc")
    assert user.place[1] == "hats"
    assert (user.click_word(0).dialog, edits(user)) == (None, {})


@pytest.mark.slow
def test_a_cycle_is_refused_and_the_two_words_can_change_places(user):
    user.click_word(1).press("B", "Right", "Return")
    assert ("cycle" in user.window.correction_banner.message.text(), user.dialog) == (True, None)
    user.press("Return").type("nmod").press("Return")
    assert edits(user) == {1: {"head": "3", "deprel": "nmod"}, 2: {"head": "0", "deprel": "root"}}
    assert edits(user.menu("Edit", "Correct the Gold", "Remove")) == {}


@pytest.mark.slow
def test_the_form_refuses_a_second_root_and_doubts_a_new_label(user):
    def said():
        return " ".join(one.text() for one in user.dialog.findChildren(QLabel))

    user.press("Shift+B").type("oblx").press("Return")
    assert "never has" in said()
    user.type("x").press("Backspace")
    assert not any("never has" in one.text() and one.isVisible() for one in user.dialog.findChildren(QLabel))
    user.press("Shift+Tab", "Home", "Return")
    assert ("second root" in said(), edits(user)) == (True, {})


@pytest.mark.slow
def test_tags_are_taken_or_typed(user):
    user.press("Shift+Y", "Shift+B", "Tab").type("hat").press("Return")
    assert edits(user) == {4: {"lemma": "hat", "upos": "PROPN"}}


@pytest.mark.slow
def test_the_verdict_offers_a_correction(user):
    assert not user.window.correction_banner.isVisible()
    user.press("2").click(answer(user.window.correction_banner, "Take"))
    assert edits(user) == HATS


@pytest.mark.slow
def test_the_copy_is_written_and_then_shows_as_applied(user, tmp_path):
    user.press("Y").menu("Export", "Corrected Gold").name_file(tmp_path / "copy.conllu")
    assert (tmp_path / "copy.conllu").read_text("utf-8") == GOLD.replace("2\tobl", "3\tnmod")
    (tmp_path / "copy.conllu").replace(tmp_path / "gold.conllu")
    user.press("F5").click_tab(user.window.browser.tabs, "Notes")
    assert user.window.browser.notes.table.sheet.frame["state"].to_list() == ["applied"]
    assert (user.las, user.window.metrics.corrected.isVisible()) == ("100.00", False)


@pytest.mark.slow
def test_a_colleagues_corrections_are_imported_and_conflicts_shown(user, tmp_path):
    other, path = workspace(GOLD), tmp_path / "other.treeviewer"
    change = Change.signed(correct(other, {4: {"head": 1}, 5: {"lemma": "a"}}), "CD", other.project)
    path.write_text(dumps(change.applied_to(other.project), path))
    user.press("Y").menu("File", "Import Notes").name_file(path)
    assert edits(user) == HATS | {5: {"lemma": "a"}}
    user.click(answer(user.dialog, "Take This"))
    assert (edits(user), user.dialog) == ({4: {"head": "1"}, 5: {"lemma": "a"}}, None)
    assert {note.author for note in user.session.store.project.notes} == {"CD"}


@pytest.mark.slow
def test_fifteen_cases_by_keyboard_give_the_score_that_was_shown(start, tmp_path):
    user = start(sample("english.gold"), sample("english.udpipe"))
    for _ in range(30):
        if user.window.annotator.undo_stack.count() < 15:
            user.press("N", "Y")
    assert user.window.annotator.undo_stack.count() == 15
    user.menu("Export", "Corrected Gold").name_file(tmp_path / "copy.conllu")
    las = workspace(tmp_path / "copy.conllu", sample("english.udpipe")).evaluation().scores.all()["LAS"]
    assert f"LAS {las.f1:.2f}" in user.window.metrics.corrected.text()
    assert f"{las.f1:.2f}" != user.las


@pytest.mark.slow
def test_the_count_above_a_corrected_tree_says_that_it_is_of_the_gold_file(user):
    facts = user.window.header.facts
    assert user.press("Y") and facts.text().endswith("1 mistake, 1 wrong arc before the corrections")
    assert user.press("Ctrl+Z") and facts.text().endswith("1 mistake, 1 wrong arc")


@pytest.mark.slow
def test_choosing_a_word_as_its_own_head_is_answered(user):
    assert "cannot be its own head" in user.press("B", "Return").window.status.currentMessage()
