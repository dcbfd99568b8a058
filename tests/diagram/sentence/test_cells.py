import pytest

from tests.support import SAMPLES, workspace
from treeviewer.diagram.figure import compose
from treeviewer.diagram.layouts.layout import rows_of
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.shapes import Text, estimated_width
from treeviewer.diagram.style import Style
from treeviewer.gui.state.looks import Looks
from treeviewer.gui.state.preferences import Preferences

RUSSIAN = SAMPLES / "russian.gold.conllu", SAMPLES / "russian.simulated.conllu"


def with_misc(*items):
    lines = (f"{n}\tw{n}\t_\tX\t_\t_\t{n - 1}\tdep\t_\t{item}\n" for n, item in enumerate(items, 1))
    return "".join(lines) + "\n"


@pytest.mark.parametrize(
    ("items", "rows"),
    [
        (("Gloss=a|Translit=b", "Gloss=c", "_"), ["gloss", "upos"]),
        (("Gloss=a", "LGloss=b", "LGloss=c"), ["upos"]),
        (("Translit=a", "Translit=a", "Gloss="), ["translit", "upos"]),
    ],
)
def test_a_reading_aid_shows_where_most_words_have_it(items, rows):
    view = sentence_view(workspace(with_misc(*items), with_misc("_", "_", "_")).evaluation(), 0)
    assert rows_of(view, None) == rows
    assert rows_of(view, ("upos",)) == ["upos"]


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_draws_the_golds_glosses_and_a_systems_own_item(layout):
    loaded = workspace(with_misc("Gloss=dog", "Gloss=bark"), with_misc("Prob=0.25", "Prob=0.75"))
    options = FigureOptions(Style(layout, ("misc.Gloss", "misc.Prob")))
    figure = compose(sentence_view(loaded.evaluation(), 0), options, estimated_width)
    texts = [shape.text for _, _, shapes in figure.parts for shape in shapes if isinstance(shape, Text)]
    assert texts.count("dog") == texts.count("w1") > 0
    assert texts.count("0.25") == 1


@pytest.mark.slow
@pytest.mark.parametrize("name", ["f.txt", "f.tex"])
def test_glosses_are_in_text_and_tikz_unless_other_rows_are_named(run, tmp_path, name):
    for rows, is_glossed in (((), True), (("--rows", "upos"), False), (("--rows", "gloss"), True)):
        run("draw", *RUSSIAN, *rows, "-o", (path := tmp_path / f"{len(rows)}{is_glossed}{name}"))
        assert ("basket.INS" in path.read_text()) == is_glossed


def test_a_row_that_shows_by_itself_can_be_switched_off_and_on():
    gold, preferences = workspace(with_misc("Gloss=a"), with_misc("_")).gold, Preferences()
    looks = Looks(None, preferences)
    for expected in (("upos",), ("upos", "gloss")):
        looks.toggle_row("gloss", preferences.rows_for(gold))
        assert preferences.rows_for(gold) == expected
