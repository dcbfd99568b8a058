"""Walking, reading and judging mistakes."""

import shutil

import pytest
from PySide6.QtGui import QPainter

import treeviewer
from tests.support import conllu, sample
from treeviewer.base.records import replace
from treeviewer.diagram.pointing import reversed_arcs
from treeviewer.diagram.shapes import Line
from treeviewer.gui.widgets.common import WrappedLabel

# In the first sentence "x" has a wrong label, and "said" was made the head of "left", which takes "so" along.
GOLD = conllu(
    "x/3/obj so/3/advmod left/0/root he/5/nsubj said/3/parataxis", "a/2/det b/0/root c/2/obj d/3/nmod"
)
SYSTEM = conllu(
    "x/3/nsubj so/5/advmod left/5/ccomp he/5/nsubj said/0/root", "a/2/det b/0/root c/2/obj d/2/obl"
)


@pytest.fixture
def reader(start, tmp_path):
    for name, text in {"gold": GOLD, "system": SYSTEM, "perfect": GOLD}.items():
        (tmp_path / f"{name}.conllu").write_text(text)
    return start(*(tmp_path / f"{name}.conllu" for name in ("gold", "system", "perfect")))


def walked(user, key, steps):
    return " ".join(user.press(key).place[1] for _ in range(steps))


@pytest.mark.slow
def test_n_goes_by_mistake_with_the_largest_first_and_e_by_arc(reader):
    assert (reader.place[1], reader.window.bar.place.text()) == ("said", "Mistake 1 of 2")
    assert reader.said == (
        "“said” was made the head of “left” (ccomp). In the gold “said” is parataxis of “left”. "
        "2 more arcs follow from this.   perfect has the correct arc at “said”."
    )
    assert walked(reader, "N", 3) == "x d said"
    assert walked(reader, "P", 3) == "d x said"
    assert walked(reader, "E", 5) == "d x so left said"


def test_a_follower_names_its_mistake_and_n_goes_on_from_that(reader):
    text = reader.window.header.text
    reader.click(text, text.bounds_of(1).center().toPoint())
    assert "Follows from the mistake at “said”." in reader.said
    assert reader.window.bar.place.text() == "Mistake 1 of 2"
    assert walked(reader, "N", 1) == "x"


def test_the_pointer_does_not_change_what_a_verdict_is_about(reader):
    said = reader.said
    reader.session.cursor.hover(0)
    assert reader.wait().said == said


@pytest.mark.slow
def test_a_relation_filter_skips_right_words_and_a_search_does_not(reader):
    reader.query("gold.rel=obj,advmod,root")
    assert (reader.place[1], walked(reader, "N", 2)) == ("so", "x so")
    assert walked(reader, "X", 4) == "left b c x"
    assert walked(reader.query("gold.form=he,a,d"), "N", 3) == "a d he"


@pytest.mark.slow
def test_one_verdict_covers_a_mistake_and_is_shown_once(reader):
    bar, browser = reader.window.bar, reader.window.browser
    assert reader.click(bar.verdicts["parser"]).place[1] == "x"
    assert sorted(form for _, form, _ in reader.notes) == ["left", "said", "so"]
    assert [mark.row for mark in reader.window.diagram.view.marks] == [4]
    assert not bar.verdicts["parser"].isChecked()
    assert reader.press("P") and bar.verdicts["parser"].isChecked()
    assert reader.click_tab(browser.tabs, "Mistakes") and browser.judged.text() == "1 of 3 judged"
    assert browser.lists.mistakes.model().cells(0)[0].endswith("Parser error")
    reader.click_tab(browser.tabs, "Notes (1)")
    assert browser.notes.table.sheet.height == 1 and "Parser error: 1<" in browser.notes.verdicts.text()
    assert reader.click_cell(browser.notes.table, 0, 0).click(browser.notes.delete).notes == []
    assert len(reader.press("Ctrl+Z").notes) == 3
    assert reader.press("Ctrl+Z").notes == []


def test_details_give_heads_by_their_gold_ids(start, tmp_path):
    (tmp_path / "gold").write_text(conllu("ab/3/obj c/3/obj d/0/root"))
    (tmp_path / "system").write_text(conllu("a/4/obj b/1/obj c/0/root d/3/obj"))
    user = start(tmp_path / "gold", tmp_path / "system").press("Shift+I")
    user.session.cursor.select(2)
    details = user.wait().window.bar.details
    assert "c (2)" in details.fields.toPlainText()
    assert "from “c\u200e” up to “d\u200e”, up to the root" in details.explanation.toPlainText()


@pytest.mark.slow
def test_a_sample_has_its_size_and_counts_what_is_judged(user):
    def drawn():
        user.press("Esc").menu("Go", "Random Sample").type("7").press("Return")
        return user.session.current.listed_mistakes.tolist()

    first = drawn()
    assert len(first) == 7 and drawn() == first
    assert user.press("1", "3").window.browser.judged.text() == "Sample: 2 of 7 judged"


@pytest.mark.slow
def test_the_findings_open_first_and_lead_to_their_mistakes(start):
    user = start(sample("english.gold"), sample("english.udpipe"))
    panel = user.window.analysis
    times = [column.key for column in panel.table.sheet.columns].index("mistakes")
    count = panel.table.sheet.frame["mistakes"][0]
    assert len(user.click_cell(panel.table, 0, times).session.current.listed_mistakes) == count
    assert user.window.bar.alike.text() == f"{count - 1} more like it"
    assert user.press("Esc").click(user.window.bar.alike).session.current.selection.count == count
    assert panel.others.pills["contexts"].text() == "Hard contexts: none found"
    assert user.click(panel.others.pills["contexts"]) and panel.analysis.name == "contexts"


@pytest.mark.slow
def test_a_click_on_a_finding_opens_the_example_that_it_shows(user):
    table = user.window.analysis.table
    for row in range(3):
        user.click_cell(table, row, 0)
        example = treeviewer.compare(sample("english.gold"), sample("english.udpipe")).findings()["kinds"][
            row
        ]
        assert user.place[0] == example["examples"][0]["sent_id"]
        assert f"[{user.place[1]}]" in table.sheet.frame["example"][row]


def test_a_quotation_mark_is_not_put_between_two_others(start, tmp_path):
    for name, head in {"gold": 3, "system": 2}.items():
        (tmp_path / f"{name}.conllu").write_text(conllu(f"“/{head}/punct a/3/det b/0/root"), "utf-8")
    user = start(tmp_path / "gold.conllu", tmp_path / "system.conllu")
    assert user.said.startswith("[“] was attached to “a”")


@pytest.mark.slow
def test_intervals_give_way_to_the_names_of_findings_until_there_is_room(start):
    user = start(*map(sample, ("english.gold", "english.udpipe", "english.udpipe-swap")))
    table = user.window.analysis.table
    interval = next(at for at, column in enumerate(table.sheet.columns) if column.bounds)
    assert table.isColumnHidden(interval)
    user.window.resize(2400, 900)
    user.press("F4")
    assert not table.isColumnHidden(interval)


@pytest.mark.slow
def test_many_systems_leave_names_and_titles_readable(start, tmp_path):
    paths = [tmp_path / f"WWW{letter}.conllu" for letter in "ABCDEFGH"]
    for path in paths:
        shutil.copy(sample("english.udpipe"), path)
    table = start(sample("english.gold"), *paths).window.analysis.table
    advance = table.fontMetrics().horizontalAdvance
    assert table.columnWidth(0) > advance("A nominal modifier of a noun is attached")
    assert table.columnWidth(2) > advance("WWWB") + 8  # A gap parts the names.


def test_a_long_title_goes_on_in_the_second_line(user, monkeypatch):
    drawn, draw = [], QPainter.drawText
    monkeypatch.setattr(QPainter, "drawText", lambda *given: (drawn.append(given[-1]), draw(*given))[1])
    table = user.window.analysis.table
    title = table.sheet.frame["title"][0]
    table.setColumnWidth(0, int(0.7 * table.fontMetrics().horizontalAdvance(title)))
    table.viewport().grab()
    assert any(f"{first} {rest}" == title for first in drawn for rest in drawn)


@pytest.mark.slow
def test_side_by_side_a_finding_opens_its_example_and_the_dagger_is_explained(start):
    user = start(*map(sample, ("english.gold", "english.udpipe", "english.udpipe-swap")))
    panel = user.window.analysis
    table, note = panel.table, panel.note
    assert note.isVisible() and note.text() == "LAS points lost. † Differs at p < 0.05."
    assert panel.others.pills["context-differences"].text() == "Where systems differ"
    assert not table.horizontalScrollBar().isVisible()
    for row, example in enumerate(table.sheet.frame["example"][:6]):
        assert f"[{user.click_cell(table, row, 0).place[1]}" in example  # The brackets hold its whole token.
    assert "Holm's correction" in user.press("F4").window.analysis.note.text()


def marks_in(text):
    """What the header marks, by look and colour."""
    return {(span.look, span.colour, text.text[span.start : span.stop]) for span, _ in text._laid._marks}


def opened(start, tmp_path, gold, system):
    for name, text in {"gold": gold, "system": system}.items():
        (tmp_path / f"{name}.conllu").write_text(text, "utf-8")
    return start(tmp_path / "gold.conllu", tmp_path / "system.conllu")


def test_the_header_has_the_phrase_both_heads_and_the_translation(start, tmp_path):
    words = "sah/0/root Männer/1/obj mit/4/case Hüten/{}"
    comments = "# genre = fiction\n# text_en = saw men with hats\n"
    user = opened(start, tmp_path, comments + conllu(words.format("2/nmod")), conllu(words.format("1/obl")))
    header = user.window.header
    assert marks_in(header.text) >= {
        ("shade", "highlight", "mit Hüten"),
        ("outline", "missed", "Männer"),
        ("outline", "head", "sah"),
    }
    assert header.translation.lines == ["saw men with hats"]
    assert header.facts.text().endswith("genre: fiction")


def test_the_header_shows_a_missed_break_and_a_false_one(start, tmp_path):
    gold = conllu("go/0/root", "stay/0/root here/1/advmod now/1/advmod")
    user = opened(start, tmp_path, gold, conllu("go/0/root stay/1/conj here/2/advmod", "now/0/root"))
    user.session.cursor.go_to(1)
    assert marks_in(user.wait().window.header.text) >= {("ink", "faint", "go"), ("bar", "unaligned", "now")}


def test_a_long_explanation_is_shown_whole_and_an_override_stays_in_its_word(start, tmp_path):
    a, b, c = ("W" * 30 + end for end in ("a\u202e", "b", "c"))
    words = f"{a}/0/root {b}/1/obj {c}/4/case {c}s/{{}}"
    user = opened(start, tmp_path, conllu(words.format("2/nmod")), conllu(words.format("1/obl")))
    statement, text = user.window.bar.statement, user.window.header.text
    assert len(statement.lines) > 2 and "\u202e" not in statement.text()
    assert "".join(statement.lines).replace(" ", "") == statement.text().replace(" ", "")
    assert (
        statement.visibleRegion().boundingRect().height()
        == len(statement.lines) * statement.fontMetrics().height()
    )
    assert text.bounds_of(0).left() < text.bounds_of(1).left()


def test_a_second_line_in_arabic_script_is_not_pushed_out_of_its_label(qtbot):
    def inked_rows(text):
        qtbot.addWidget(shown := WrappedLabel())
        shown.resize(160, 40)
        shown.show_text(text)
        assert len(shown.lines) == 2
        image = shown.grab().toImage()
        paper = image.pixel(image.width() - 1, 0)
        return [y for y in range(image.height()) if any(image.pixel(x, y) != paper for x in range(12))]

    # Both second lines start with the same Latin letter, so it must end on the same row, give or take two.
    assert inked_rows("Was attached to “بقاء”. In “ضروری” as obl.")[-1] == pytest.approx(
        inked_rows("Was attached to “rest”. In “needed” as obl.")[-1], abs=2
    )


def test_the_arc_that_a_swap_is_explained_by_is_marked(start, tmp_path):
    user = opened(start, tmp_path, GOLD, SYSTEM)
    diagram = user.window.diagram
    assert user.session.cursor.word == 4
    (arc,) = (spot.line for spot in diagram.spots(2, 1) if spot.line)
    assert Line(arc.points, "selected", 8) in diagram.underlay(1)


def test_clearing_a_filter_keeps_the_selected_word(start, tmp_path):
    user = opened(start, tmp_path, GOLD, SYSTEM).query("gold.rel=obj error=label")
    assert user.session.cursor.word == 0
    assert user.query("").session.cursor.word == 0


def test_the_text_reaches_a_head_in_the_next_sentence(start, tmp_path):
    gold = conllu("go/0/root", " ".join(["very/9/advmod"] * 8) + " far/0/root away/9/advmod")
    system = conllu("go/10/ccomp " + " ".join(["very/10/advmod"] * 8) + " far/0/root away/10/advmod")
    assert opened(start, tmp_path, gold, system).window.header.text.text.endswith("very far")


def test_an_arc_of_another_mistake_is_not_marked_as_reversed(start, tmp_path):
    user = opened(start, tmp_path, GOLD, SYSTEM)
    view, diagram = user.window.diagram.built.whole, user.window.diagram
    gold = view.trees[0]
    words = tuple(replace(word, mistake=2) if word.row == 2 else word for word in gold.words)
    apart = replace(view, trees=(replace(gold, words=words), view.trees[1]))
    marks = [reversed_arcs(one, lambda row: diagram.spots(row, 1), 4) for one in (view, apart)]
    assert list(map(len, marks)) == [1, 0]


def test_a_sentence_id_that_is_a_number_is_called_an_id(start, tmp_path):
    user = opened(start, tmp_path, f"# sent_id = 7\n{GOLD}", SYSTEM)
    assert "id 7" in user.window.header.facts.text()
