import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QImage, QPainter

from tests.support import conllu
from treeviewer.gui.widgets import sheet_cells
from treeviewer.gui.widgets.marked_text import MarkedText, Span


def outline_of(text, word):
    """The word's box, and the places at which its outline alone has ink."""
    start, font = text.index(word), QFont()
    font.setPixelSize(16)
    laid = MarkedText(text, [Span(start, start + len(word), "head", look="outline")], font, 200)
    image = QImage(220, 40, QImage.Format.Format_ARGB32)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        laid.draw(painter, QPointF(10, 10), QColor(Qt.GlobalColor.transparent))
    (box,) = laid.boxes(start, start + len(word))
    ink = [x - 10 for x in range(220) if any(image.pixelColor(x, y).alpha() for y in range(40))]
    return box, ink


@pytest.mark.parametrize(
    ("text", "word", "closed"),
    [
        ("a word b", "word", (True, True)),
        ("a word, b", "word", (True, False)),
        ("a (word) b", "word", (False, False)),
        ("אב גדה, וז", "גדה", (False, True)),
    ],
)
def test_an_outline_is_open_where_text_touches_its_word(qapp, text, word, closed):
    box, ink = outline_of(text, word)
    assert (min(ink) < box.left() - 1, max(ink) > box.right()) == closed


@pytest.mark.slow
@pytest.mark.parametrize(("wrong", "colour"), [("cats/2/obj", "label"), ("cats/3/nsubj", "head")])
def test_a_findings_example_has_the_colour_of_its_error(start, tmp_path, monkeypatch, wrong, colour):
    for name, word in (("gold", "cats/2/nsubj"), ("system", wrong)):
        (tmp_path / f"{name}.conllu").write_text(conllu(f"{word} like/0/root sleeping/2/xcomp"))
    drawn = set()

    def record(text, spans, *others, **options):
        drawn.update((text[span.start : span.stop], span.colour) for span in spans if span.strong)
        return MarkedText(text, spans, *others, **options)

    monkeypatch.setattr(sheet_cells, "MarkedText", record)
    start(tmp_path / "gold.conllu", tmp_path / "system.conllu").wait().window.grab()
    assert drawn == {("cats", colour)}
