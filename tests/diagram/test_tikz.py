import re

from tests.support import conllu, workspace
from treeviewer.diagram.figure import compose
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.shapes import estimated_width
from treeviewer.diagram.tikz import as_tikz

GOLD, SYSTEM = (conllu(f"Cats/2/{label} sleep/0/root") for label in ("nsubj", "obj"))


def source_of(loaded, **given):
    options = FigureOptions(**given)
    return as_tikz(compose(sentence_view(loaded.evaluation(), 0), options, estimated_width), options)


def test_the_legend_escapes_the_names_of_the_sides():
    source = source_of(workspace(GOLD, SYSTEM).with_sides("ann_1", "system1", "b%2"))
    assert r"{arc in ann\_1}" in source
    assert r"{other label in b\%2}" in source
    assert "ann_1" not in source


def test_the_selected_word_is_marked_unless_that_is_switched_off():
    assert "fill=tvselected" in source_of(workspace(GOLD, SYSTEM), word=1)
    assert "tvselected" not in source_of(workspace(GOLD, SYSTEM), word=1, highlight=False)


def test_the_trees_follow_as_source_for_tikz_dependency():
    arcs = re.findall(r"^% \\dep(edge|root)(?:\[.*\])?(.*)", source_of(workspace(GOLD, SYSTEM)), re.MULTILINE)
    assert arcs == [
        ("edge", "{2}{1}{nsubj}"),
        ("root", "{2}{root}"),
        ("edge", "{2}{1}{obj}"),
        ("root", "{2}{root}"),
    ]
