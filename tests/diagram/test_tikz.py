from tests.support import conllu, workspace
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.tikz import as_tikz

GOLD, SYSTEM = (conllu(f"Cats/2/{label} sleep/0/root") for label in ("nsubj", "obj"))


def test_the_legend_escapes_the_names_of_the_sides():
    named = workspace(GOLD, SYSTEM).with_sides("ann_1", "system1", "b%2")
    source = as_tikz(sentence_view(named.evaluation(), 0), FigureOptions())
    assert r"{arc in ann\_1}" in source
    assert r"{other label in b\%2}" in source
    assert "ann_1" not in source


def test_the_selected_word_is_marked_once_in_each_tree_unless_that_is_switched_off():
    view = sentence_view(workspace(GOLD, SYSTEM).evaluation(), 0)
    assert as_tikz(view, FigureOptions(word=1)).count(r"\colorbox") == 2
    assert r"\colorbox" not in as_tikz(view, FigureOptions(word=1, highlight=False))
