import pytest

import treeviewer
from tests.support import FAULTS, conllu, corpus, sample, workspace
from treeviewer.base.errors import TreeviewerError

GOLD, FIRST, SECOND = (sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap"))


def counts(result, metric="LAS"):
    found = result.scores[metric]
    return found.correct, found.gold, found.system


def test_the_reference_counts_of_obl():
    files = corpus("en_ewt/gold.conllu"), corpus("en_ewt/udpipe-projective.goldtok.conllu")
    assert counts(treeviewer.compare(*files, relation="obl")) == (608, 1158, 978)


def test_each_total_has_its_own_sides_words():
    gold = conllu("a/0/root b/1/obl:tmod c/1/obl d/1/obj e/1/obl")
    result = treeviewer.compare(gold, conllu("a/0/root b/1/obl c/1/obj d/1/obl e/1/nmod"), labels="universal")
    obl = result.where(relation=["obl"])
    assert counts(obl) == (1, 3, 2)
    assert (obl.scores["LAS"].f1, obl.scores["UAS"].recall, obl.scores["UAS"].f1) == (40, 100, None)
    assert counts(result.where(relation="obl:tmod")) == (0, 1, 0)
    assert counts(result.where("relation!=obl")) == (1, 2, 3)
    assert obl.where("gold.form=b,d").scores["LAS"].score == 100
    assert result.where("relation=obl or gold.form=a").scores["LAS"].f1 is None
    assert result.search(relation="nmod").height == 1
    with pytest.raises(TreeviewerError, match="relation is missing"):
        result.where(relation="obl,")


@pytest.mark.slow
@pytest.mark.parametrize("query", ["", "sentence.length>10"])
def test_each_system_has_its_own_words_and_can_be_tested(query):
    both = treeviewer.compare(GOLD, FIRST, SECOND, relation="obl").where(query)
    alone = [treeviewer.compare(GOLD, one, relation="obl").where(query) for one in (FIRST, SECOND)]
    first, second = (one.scores["LAS"].f1 for one in alone)
    assert [counts(both.system(name)) for name in both.systems] == list(map(counts, alone))
    assert abs(both.analysis("pairs")["difference"][0]) == pytest.approx(abs(second - first))


def test_a_breakdown_adds_up_to_the_relations_totals():
    result = treeviewer.compare(GOLD, FIRST, relation="obl")
    _, gold, system = counts(result)
    assert result.analysis("factors", by="depth")["gold", "system"].sum().row(0) == (gold, system)
    by_length = result.analysis("factors", by="sentence.length_bin")
    for key, words, las in by_length["key", "words", "LAS"].rows():
        within = result.where(f'sentence.length_bin="{key}"').scores["LAS"]
        assert (words, las) == (within.gold, pytest.approx(within.f1))


@pytest.mark.parametrize(
    ("query", "forms"),
    [("the deck", ["the", "deck"]), ("the deck error=any", ["deck"]), ("deck the", []), (". Gulls", [])],
)
def test_words_side_by_side_are_a_phrase(query, forms):
    files = (FAULTS / "phrase-search" / f"{name}.conllu" for name in ("gold", "system"))
    evaluation = workspace(*files).evaluation()
    assert evaluation.column("gold.form").filter(evaluation.select(query).rows).to_list() == forms
