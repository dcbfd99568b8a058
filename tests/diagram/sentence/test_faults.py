import numpy as np
import pytest

from tests.support import conllu, corpus, sample, with_cells, workspace
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.explanation import explain_fault, inspect
from treeviewer.diagram.sentence.faults import fault_rows, looked_at, with_faults

TREE = "she/2/nsubj took/0/root a/4/det walk/2/obj outside/2/advmod"


def cupt(marks):
    cells = iter(marks.split())
    header = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"
    return header + with_cells(conllu(TREE), lambda row: [*row, next(cells)])


def statements(evaluation, query=""):
    return [explain_fault(evaluation, row, query) for row in np.flatnonzero(fault_rows(evaluation, query))]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gold", "system", "statement", "looks"),
    [
        ("* 1:LVC * 1 *", "* * * * *", "The expression “took … walk” (LVC) was missed.", [["MISSED"], []]),
        (
            "* * * * *",
            "* * * 1:VPC 1",
            "“walk outside” was taken for an expression (VPC); the gold has none there.",
            [[], ["HEAD"]],
        ),
        (
            "* 1:LVC * 1 *",
            "* 1:VID * 1 *",
            "The expression “took … walk” was found, but as VID; it should be LVC.",
            [["MISSED"], ["LABEL"]],
        ),
        (
            "* 1:LVC * 1 *",
            "* 1:LVC 1 1 *",
            "The expression “took … walk” (LVC) was found as “took a walk”.",
            [["MISSED"], ["HEAD"]],
        ),
        ("* 1:LVC * 1 *", "* 1:LVC * 1 *", None, [["CORRECT"], ["CORRECT"]]),
    ],
)
def test_marked_expressions_are_judged(gold, system, statement, looks):
    evaluation = workspace(cupt(gold), cupt(system)).evaluation()
    assert statements(evaluation) == ([statement] if statement else [])
    trees = with_faults(sentence_view(evaluation, 0), evaluation).trees
    assert [[bracket.status.name for bracket in tree.brackets] for tree in trees] == looks
    if looks[0]:
        assert trees[1].scores == f"MWEs found: {int(looks[1] in (['LABEL'], ['CORRECT']))} of 1"


def test_tags_count_where_the_query_compares_them_or_nothing_else_differs():
    gold, statement = (
        conllu("dogs/2/nsubj/NOUN bark/0/root/VERB"),
        "“bark” was tagged NOUN; it should be VERB.",
    )
    tagger = workspace(gold, conllu("dogs/2/nsubj/NOUN bark/0/root/NOUN")).evaluation()
    parser = workspace(gold, conllu("dogs/2/compound/NOUN bark/0/root/NOUN")).evaluation()
    assert statements(tagger) == statements(parser, "gold.upos!=system.upos") == [statement]
    assert statements(parser) == statements(parser, "gold.upos=VERB") == []
    assert not looked_at(workspace(gold).evaluation(), "gold.upos!=system.upos")


def test_every_wrong_role_is_explained():
    found = statements(workspace(sample("roles.gold"), sample("roles.labelled")).evaluation())
    assert found and all(" was missed as " in text or " was made " in text for text in found)


def test_every_fault_of_a_parseme_system_is_explained():
    files = corpus("parseme_fr/gold.cupt"), corpus("parseme_fr/lexicon-baseline.cupt")
    found = statements(workspace(*files).evaluation())
    assert len(found) > 100 and all("expression" in text for text in found)


def test_the_order_of_features_is_no_difference_in_the_diagram_or_the_details():
    gold, system = (
        conllu(f"Cats/2/nsubj/NOUN/{first} sleep/0/root/VERB/{second}")
        for first, second in (("Case=Nom|Number=Plur", "Tense=Pres"), ("Number=Plur|Case=Nom", "Tense=Past"))
    )
    evaluation = workspace(gold, system).evaluation()
    assert [word.differs for word in sentence_view(evaluation, 0).trees[1].words] == [set(), {"feats"}]
    marked = [[title for title, *_, differs in inspect(evaluation, row).fields if differs] for row in (0, 1)]
    assert marked == [[], ["Features that differ"]]
    assert inspect(evaluation, 1).fields[-1][1:3] == ("Tense=Pres", "Tense=Past")
