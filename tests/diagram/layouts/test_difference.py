from msgspec.structs import replace

from tests.support import conllu, workspace
from treeviewer.diagram.figure import compose
from treeviewer.diagram.layouts.difference import differences
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.shapes import estimated_width
from treeviewer.diagram.style import Style

GOLD = "we/2/nsubj ate/0/root seafood/2/obj here/2/advmod"
LOW = GOLD.replace("here/2", "here/3")


def view_of(**systems):
    current, *others = workspace(conllu(GOLD), *map(conllu, systems.values())).evaluations
    view = sentence_view(current, 0, others=others)
    trees = (replace(tree, name=name) for tree, name in zip(view.trees, ["Gold", *systems], strict=True))
    return replace(view, trees=tuple(trees))


def arcs_of(tree):
    return [(tree.words[a.head].form, a.label, tree.words[a.dependent].form, *a.chosen_by) for a in tree.arcs]


def test_only_what_differs_is_below():
    gold, system = differences(view_of(a=LOW)).trees
    assert (len(gold.arcs), arcs_of(system)) == (4, [("seafood", "advmod", "here")])


def test_each_analysis_is_drawn_once_with_those_that_chose_it():
    gold, systems = differences(view_of(a=GOLD, b=LOW, c=LOW, d=GOLD.replace("advmod", "obl"))).trees
    assert arcs_of(systems) == [("seafood", "advmod", "here", "b", "c"), ("ate", "obl", "here", "d")]
    assert [arc.status.name for arc in gold.arcs] == ["CORRECT", "CORRECT", "CORRECT", "MISSED"]


def test_systems_whose_own_tokens_clash_stay_apart():
    cut = "we/2/nsubj ate/0/root {}/4/compound {}/2/obj here/2/advmod"
    view = view_of(a=cut.format("sea", "food"), b=cut.format("se", "afood"), c=LOW)
    assert [tree.name for tree in differences(view).trees] == ["Gold", "a, c", "b"]


def test_the_legend_has_what_only_another_system_missed():
    figure = compose(view_of(a=GOLD, b=LOW), FigureOptions(Style("difference")), estimated_width)
    assert {"gold arc missed", "wrong head"} <= {text.text for text in figure.texts}
