import pytest
from PySide6.QtCore import QRectF
from PySide6.QtTest import QTest

from tests.support import CASES, sample
from treeviewer.diagram.shapes import Box
from treeviewer.gui.diagram.viewport import LEGIBLE


def selected_word_is_in_view(user):
    diagram = user.window.diagram
    return any(
        diagram.in_view().contains(*spot.bounds.centre)
        for spot in diagram.spots(user.session.cursor.word)
        if spot.kind == "word"
    )


@pytest.mark.slow
def test_keys_walk_through_errors_sentences_and_words(user):
    assert user.press("N").place == ("en-01", "kids")
    assert user.press("P").place == ("en-01", "book")
    assert user.press("N", "N").place == ("en-02", "telescope")
    assert user.press("J").place == ("en-03", False)
    assert user.press("Right", "Right").place == ("en-03", "saw")
    assert user.press("G").type("en-17").press("Return").place[0] == "en-17"
    assert user.window.browser.lists.sentences.currentIndex().row() == 16


@pytest.mark.slow
def test_next_visits_every_error_once_and_centres_on_it(user):
    seen = []
    for _ in range(696 - 535):
        seen.append(user.press("E").session.cursor.word)
        assert selected_word_is_in_view(user)
    assert len(set(seen)) == len(seen)


@pytest.mark.slow
def test_pointing_at_a_word_lights_its_head_in_each_tree_and_explains_it(user):
    diagram = user.window.diagram
    assert "attached to “kids" in user.press("Shift+I").said
    for panel, head in ((0, 1), (1, 3)):
        outlined = {box.bounds for box in diagram.underlay(panel) if isinstance(box, Box) and box.dash}
        assert outlined == {spot.bounds for spot in diagram.spots(head, panel) if spot.kind == "word"}
    QTest.mouseMove(diagram.viewport(), user.point_of(lambda spot: spot.kind == "word" and spot.row == 3))
    assert "iobj" in user.wait().window.bar.details.fields.toPlainText()
    assert user.press("Shift+I").click_word(0).place == ("en-01", "She")


@pytest.mark.slow
def test_layouts_zoom_and_focus(start):
    user = start(CASES / "long-sentence" / "gold.conllu", CASES / "long-sentence" / "system.conllu")
    diagram = user.window.diagram
    user.session.cursor.go_to(int(user.session.current.workspace.gold.lengths.argmax()))
    assert len(user.wait().window.diagram.scene.panels) == 2 and diagram.scene.is_folded
    assert (user.press("U").window.diagram.scene.is_folded, diagram.zoom) == (False, LEGIBLE)
    for _ in range(3):
        assert selected_word_is_in_view(user.press("L", "N"))
    assert user.press("+").window.diagram.zoom > LEGIBLE
    assert user.press("W").window.diagram.horizontalScrollBar().maximum() == 0
    user.press("Z", "L", "F")
    for _ in range(5):
        assert selected_word_is_in_view(user.press("N"))
        assert diagram.horizontalScrollBar().maximum() == 0 and diagram.zoom >= LEGIBLE


def test_next_finds_role_errors_and_shows_their_predicate(start):
    user = start(sample("roles.gold"), sample("roles.labelled"))
    assert user.said.startswith("“ca” was missed as ARGM-MOD of “sell”.")
    user.press("N")
    marked = [
        bracket
        for tree in user.window.diagram.view.trees
        for bracket in tree.brackets
        if bracket.status.is_error
    ]
    assert marked and all(bracket.kind == "role" for bracket in marked)
    assert user.said.startswith("“quietly” was made ARGM-TMP of “said”; it should be ARGM-MNR.")


@pytest.mark.slow
def test_a_trees_name_covers_no_label_however_the_tree_is_scrolled(user):
    diagram = user.press("U", *"++++++").window.diagram
    diagram.horizontalScrollBar().setValue(0)
    bar, lefts = diagram.verticalScrollBar(), set()
    for value in range(0, bar.maximum(), 5):
        bar.setValue(value)
        for name in (shape.bounds for shape in diagram._headings(1) if isinstance(shape, Box)):
            lefts.add((name.left, name.right))
            corner = diagram.origin(1)
            covered = QRectF(name.left, name.top, name.right - name.left, name.bottom - name.top)
            for spot in diagram.scene.panels[1].spots:
                left, top, right, bottom = (side * diagram.zoom for side in spot.bounds)
                box = QRectF(left, top, right - left, bottom - top).translated(corner)
                assert not box.intersects(covered.adjusted(0, 1.01, 0, -1.01))
    assert len(lefts) > 1
