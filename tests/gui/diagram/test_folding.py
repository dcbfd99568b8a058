import pytest
from PySide6.QtCore import Qt

from tests import legibility
from tests.support import SAMPLES, conllu
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.qt.painter import ShapePainter
from treeviewer.gui.actions.looking import _misc_rows

WORDS = 45


@pytest.fixture
def reader(start, tmp_path):
    """A long sentence whose word 40 hangs on 3 in the gold, and on 21 in the system's tree."""

    def text(head):
        heads = [0, *(max(n - 3, 1) for n in range(2, WORDS + 1))]
        heads[39] = head
        return conllu(
            " ".join(f"word{n}/{head}/{'dep' if head else 'root'}" for n, head in enumerate(heads, 1))
        )

    for name, head in (("gold", 3), ("system", 21)):
        (tmp_path / f"{name}.conllu").write_text(text(head))
    return start(tmp_path / "gold.conllu", tmp_path / "system.conllu")


def places(user):
    diagram = user.window.diagram
    return {
        (at, spot.row): (diagram.origin(at).toTuple(), diagram.zoom, spot.bounds)
        for at, panel in enumerate(diagram.scene.panels)
        for spot in panel.spots
        if spot.kind == "word"
    }


def shown(user):
    return {row for _, row in places(user)}


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_wrong_word_and_its_heads_are_in_view(user, layout):
    user.session.looks.set_layout(layout)
    evaluation, diagram = user.wait().session.current.evaluation, user.window.diagram
    for row in legibility.wrong_heads(evaluation, 25):
        user.session.cursor.go_to(int(evaluation.comparison.sentence[row]), row)
        assert legibility.word_and_heads_are_in_view(diagram, evaluation.comparison, row), row
        assert legibility.function_words_are_in_view(diagram, evaluation, row), row
        assert not any(legibility.overlapping(panel.front) for panel in diagram.scene.panels)


@pytest.mark.slow
def test_selecting_a_word_in_view_moves_nothing(reader):
    before = places(reader)
    assert {2, 20, 39} <= shown(reader) and len(shown(reader)) < WORDS
    for row in shown(reader):
        assert places(reader.click_word(row)) == before
        assert reader.session.cursor.word == row


def test_a_click_opens_a_fold_and_a_key_all(reader):
    diagram = reader.window.diagram
    fold = next(spot for spot in diagram.scene.panels[0].spots if spot.kind == "fold")
    reader.click(diagram.viewport(), reader.point_of(lambda spot: spot == fold))
    assert {*fold.columns, 2, 20, 39} <= shown(reader)
    assert len(shown(reader.press("U"))) == WORDS and diagram.horizontalScrollBar().maximum()
    assert len(shown(reader.press("U"))) < WORDS and not diagram.horizontalScrollBar().maximum()


@pytest.mark.slow
def test_arrow_keys_reach_folded_words(reader):
    for row in range(38, 30, -1):
        assert reader.press("Left").session.cursor.word == row
        assert row in shown(reader)


def test_the_selected_words_note_is_in_view(reader):
    diagram = reader.press("A").type("Too low").press("Return").window.diagram
    (note,) = (spot for panel in diagram.scene.panels for spot in panel.spots if spot.uid)
    assert legibility.is_inside(note.bounds, diagram.in_view())
    assert legibility.word_and_heads_are_in_view(diagram, reader.session.current.evaluation.comparison, 39)


@pytest.mark.slow
@pytest.mark.parametrize("key", ["N", "J"])
def test_the_next_mistake_and_sentence_are_laid_out_beforehand(user, qtbot, key):
    diagram = user.window.diagram
    qtbot.waitUntil(lambda: len(diagram._prepared) == 3)
    ready = [built.scene for built in diagram._prepared.values() if built is not diagram.built]
    assert user.press(key).window.diagram.scene in ready


def test_the_legend_explains_the_number_on_a_fold(start, tmp_path):
    for name, wrong in (("gold", ()), ("system", range(4, WORDS, 2))):
        heads = [0, *(1 if n in wrong else n - 1 for n in range(2, WORDS + 1))]
        words = (f"word{n}/{head}/{'dep' if head else 'root'}" for n, head in enumerate(heads, 1))
        (tmp_path / f"{name}.conllu").write_text(conllu(" ".join(words), "a/0/root b/1/dep"))
    user = start(tmp_path / "gold.conllu", tmp_path / "system.conllu")

    def legend(sentence, word):
        user.session.cursor.go_to(sentence, word)
        return [getattr(shape, "text", None) for shape in user.wait().window.diagram.scene.legend.shapes]

    assert "errors folded away" in legend(0, 39)
    assert "errors folded away" not in legend(1, WORDS)


def test_on_screen_a_text_takes_its_own_direction_as_in_an_export(reader, monkeypatch):
    directions = set()
    monkeypatch.setattr(ShapePainter, "draw", lambda self, _: directions.add(self.painter.layoutDirection()))
    reader.window.diagram.grab()
    assert directions == {Qt.LayoutDirection.LayoutDirectionAuto}


def test_glosses_show_by_themselves_and_the_menu_switches_them_off(start):
    user = start(SAMPLES / "russian.gold.conllu", SAMPLES / "russian.simulated.conllu")

    def texts():
        return {getattr(shape, "text", "") for shape in user.wait().window.diagram.scene.panels[1].front}

    assert {"basket.INS", "korzinoj"} <= texts()
    next(action for action in _misc_rows(user.window) if action.title == "Gloss").run(user.window)
    assert {"basket.INS", "korzinoj"} & texts() == {"korzinoj"}


def test_the_next_mistake_is_folded_anew_where_a_part_of_it_is_hidden(start, tmp_path):
    gold = ["go/0/root", "x/1/obj", "y/1/obl", *["filler/1/dep"] * 40, "!/1/punct"]
    system = ["go/0/root", "x/1/nsubj", "y/1/iobj", *gold[3:-1], "!/3/punct"]
    for name, words in (("gold", gold), ("system", system)):
        (tmp_path / f"{name}.conllu").write_text(conllu(" ".join(words)))
    user = start(tmp_path / "gold.conllu", tmp_path / "system.conllu")
    user.session.cursor.go_to(0, 1)
    user.session.cursor.moved.emit()
    assert 2 in shown(user.wait()) and 43 not in shown(user)
    assert user.press("P").session.cursor.word == 2 and 43 in shown(user)


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_legend_has_just_what_is_drawn(start, tmp_path, layout):
    gold = ["word1/0/root/X", *(f"word{n}/{n - 1}/dep/X" for n in range(2, 91))]
    system = [gold[0], "word2/1/obj/X", *gold[2:87], "word88/86/dep/VERB", *gold[88:]]
    for name, words in (("gold", gold), ("system", system)):
        (tmp_path / f"{name}.conllu").write_text(conllu(" ".join(words)))
    user = start(tmp_path / "gold.conllu", tmp_path / "system.conllu")
    user.session.looks.set_layout(layout)
    user.wait().session.cursor.go_to(0, 87)
    texts = {getattr(shape, "text", None) for shape in user.wait().window.diagram.scene.legend.shapes}
    assert 1 not in shown(user) and {"wrong head", "wrong UPOS", "errors folded away"} <= texts
    assert not {"wrong label", "another mistake"} & texts
