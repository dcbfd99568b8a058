from tests.support import conllu, workspace
from treeviewer.diagram.legend import entries
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.focus import in_focus


def test_no_sample_stands_for_two_things():
    gold = "cats/2/nsubj see/0/root dogs/2/obj today/2/advmod"
    system = "cats/2/obl see/0/root dogs/2/obj today/3/advmod"
    view = sentence_view(workspace(conllu(gold), conllu(system)).evaluation(), 0)
    for row in (None, 0, 1, 3):
        found = list(entries(in_focus(view, row)))
        assert len({(status, pale) for _, status, pale in found}) == len(found)
        assert any(name == "another mistake" for name, _, _ in found) == (row in (0, 3))
