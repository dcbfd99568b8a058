"""The review list, worked by keys."""

import pytest
from PySide6.QtGui import QPainter, QTextLayout

from tests.support import FAULTS, conllu, sample
from treeviewer.gui.panels.browsing.browser import REVIEW
from treeviewer.jobs.report import report_html

FILES = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")]


def arcs(user):
    gold = user.session.current.workspace.corrected.gold
    return list(zip(gold.words["head"], gold.words["deprel"], strict=True))


@pytest.mark.slow
def test_it_stays_out_of_the_way_until_asked_for(start):
    user = start(*FILES)
    tabs = user.window.browser.tabs
    assert not tabs.isTabVisible(REVIEW)
    assert user.press("Shift+R").place == ("en-02", "telescope")
    assert "nmod of “comet” (4)" in user.said
    assert "Both systems agree on another head and label." in user.said
    assert user.press("N", "N", "P").place == ("en-06", "It")
    assert user.window.bar.place.text().startswith("Case 2 of ")
    user.query("gold.rel=expl")
    assert user.window.browser.review.model().rowCount() == len(user.session.review.cases) < 5
    user.press("Esc", "Shift+R")
    assert not tabs.isTabVisible(REVIEW)
    assert "Case" not in user.window.bar.place.text()


@pytest.mark.slow
def test_a_look_at_another_case_does_not_lose_the_place(start):
    user = start(*FILES).press("Shift+R", "N", "N", "N", "N")
    assert user.place == ("en-12", "their")
    assert user.press("Right", "Right", "N").place == ("en-13", "Lisbon")


@pytest.mark.slow
def test_fifteen_cases_by_keyboard(start):
    user = start(*FILES).press("Shift+R")
    review, listed = user.session.review, user.session.review.cases.words.tolist()
    for number in range(15):
        case = review.cases.case(review.place)
        assert case.word not in review.done
        if number % 5 == 4:
            user.press("1")
            assert review.done[case.word] == "parser"
        else:
            user.press("Y")
            assert arcs(user)[case.word] == (case.proposal.head, case.proposal.rel)
            assert "is corrected" in user.said
            user.press("N")
    assert user.session.current.workspace.corrected.gold.parsed.all()
    assert review.cases.words.tolist() == listed
    assert user.window.browser.review.entries.entry(0).look == "right"


@pytest.mark.slow
def test_a_treebank_alone_and_its_report(start, tmp_path):
    usual, odd = "Go/0/root home/1/advmod", "Go/0/root home/1/obj"
    path = tmp_path / "alone.conllu"
    path.write_text(conllu("Eat/0/root it/1/obj today/1/obj", odd, usual, usual))
    user = start(path)
    user.click_tab(user.window.browser.tabs, "Review").window.diagram.setFocus()
    assert "In UD, a word has one object at most." in user.said
    assert user.press("1", "2").place == ("2", "home")
    assert [text for _, _, text in user.notes] == ["Gold is right", "gold"]
    assert arcs(user.press("Y"))[4] == (1, "advmod")
    assert user.window.browser.judged.text() == "3 of 3 words checked"
    page = report_html(user.session.current.workspace, lambda view, options: b"<svg/>", with_notes=True)
    flagged = page.split("Flagged in the gold")[1]
    assert [f"Sentence {number}:" in flagged for number in (1, 2, 3)] == [True, True, False]
    assert user.press("Ctrl+Z").window.browser.judged.text() == "2 of 3 words checked"


@pytest.mark.slow
def test_the_bar_has_room_for_the_whole_reason_of_a_case(start):
    user = start(*FILES)
    remarks, usual = user.window.bar.remarks, user.window.bar.height()
    user.press("Shift+R")
    reason = (
        "In UD, a word has one subject at most. Both systems agree on another head and label. "
        "Elsewhere “kids” is obj of “read”, 14 of 16 times."
    )
    remarks.show_text(reason)
    assert len(user.wait().window.bar.remarks.lines) == 2 and " ".join(remarks.lines) == reason
    assert user.press("Shift+R").window.bar.height() == usual


def test_a_count_after_a_hebrew_word_is_drawn_after_it(start, tmp_path, monkeypatch):
    usual, odd = "בנק/0/root/NOUN ישראל/1/compound/NOUN", "בנק/0/root/NOUN ישראל/1/nmod/NOUN"
    (tmp_path / "gold").write_text(conllu(*[usual] * 7, odd), "utf-8")
    user = start(tmp_path / "gold").press("Shift+R")
    drawn, draw = [], QPainter.drawText
    monkeypatch.setattr(QPainter, "drawText", lambda *given: (drawn.append(given[-1]), draw(*given))[1])
    user.window.browser.review.viewport().grab()
    text = next(one for one in drawn if "בנק" in one and ", 7" in one)
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    assert line.cursorToX(text.index("בנק") + 1)[0] < line.cursorToX(text.index(", 7") + 1)[0]


def test_a_case_late_in_a_chinese_sentence_is_in_view_in_the_list(start, tmp_path):
    before = " ".join(["马来西亚/1/nmod"] * 8)
    (tmp_path / "gold").write_text(conllu(f"是/0/root {before} 政府/1/advmod/NOUN 了/1/dep"), "utf-8")
    cases = start(tmp_path / "gold").press("Shift+R").window.browser.review
    entry = cases.entries.entry(0)
    (span,) = entry.spans
    assert entry.text[span.start : span.stop] == "政府"
    assert entry.text.count("马来西亚") <= 3


@pytest.mark.slow
def test_the_first_correction_leaves_the_panes_in_place(start):
    user = start(*FILES).press("Shift+R")
    width = user.window.analysis.width()
    assert user.press("Y").window.analysis.width() == width


@pytest.mark.slow
def test_the_bar_says_which_rules_a_correction_breaks_and_mends(start, tmp_path):
    (tmp_path / "gold").write_text(conllu("Eat/0/root/VERB it/1/obj/PRON today/1/obj/NOUN"))
    user = start(tmp_path / "gold").press("Shift+R", "N")
    assert user.place == ("1", "today")
    user.window.corrector.apply({2: {"deprel": "advmod"}})
    assert "Now “today” breaks a rule of UD: advmod is for a word tagged ADJ, ADV" in user.wait().said
    user.window.corrector.apply({2: {"upos": "ADV"}})
    assert "UPOS NOUN → ADV" in user.wait().said and "breaks a rule" not in user.said
    assert "“it” no longer breaks a rule" in user.press("P").said


def test_the_head_above_a_case_is_not_folded_away(start, tmp_path):
    filler = " ".join(["interminably/1/advmod/ADV"] * 40)
    (tmp_path / "gold").write_text(
        conllu(f"Go/0/root/VERB {filler} or/45/cc/CCONJ even/42/advmod/ADV the/45/det/DET road/1/conj/NOUN")
    )
    user = start(tmp_path / "gold").press("Shift+R")
    assert user.place == ("1", "even")
    assert "road" in [word.form for word in user.window.diagram.view.trees[0].words if not word.fold]
    assert user.session.review.likely_heads(42) == (44,)


def test_the_bar_names_the_other_word_that_a_proposal_changes(start, tmp_path):
    parses = {"gold": "Big/0/root Ben/1/flat", "one": "Big/2/amod Ben/0/root", "two": "Big/2/amod Ben/0/root"}
    for name, text in parses.items():
        (tmp_path / name).write_text(conllu(text))
    user = start(*(tmp_path / name for name in parses)).press("Shift+R")
    assert "Press Y to make “Big” amod of “Ben” (2), and change “Ben”." in user.said


@pytest.mark.slow
def test_a_proposal_is_drawn_whole_and_then_taken(start):
    def drawn():
        tree = user.window.diagram.view.trees[-1]
        return tree.name, [(0 if arc.head is None else arc.head + 1, arc.label) for arc in tree.arcs]

    user = start(*(FAULTS / "review-two-objects" / f"{name}.conllu" for name in ("gold", "pred")))
    whole = [(2, "nsubj"), (0, "root"), (2, "obj"), (3, "appos")]
    assert user.press("Shift+R") and drawn() == ("Proposal", whole)
    assert user.press("Shift+R") and drawn()[0] == "pred"
    assert arcs(user.press("Shift+R", "Y")) == whole
    assert (drawn()[0], "Press Y" in user.said) == ("pred", False)


@pytest.mark.slow
def test_other_files_end_the_review(user):
    user.press("Shift+R").open(sample("hebrew.gold"), sample("hebrew.udpipe-raw"))
    before = user.session.cursor.word
    assert not user.session.review.is_shown
    assert user.press("N").session.cursor.word != before
