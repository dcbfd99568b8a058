import json

import pytest

import treeviewer
from tests.support import CASES, conllu, corpus, sample, workspace
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.project.file import Project, Setup, dumps, load

# Each is spaCy's tree, and UD's by its guidelines.
CONVERSIONS = [
    (
        "men/2/nsubj/NOUN sleep/0/ROOT/VERB in/2/prep/ADP beds/3/pobj/NOUN of/4/prep/ADP straw/5/pobj/NOUN",
        "men/2/nsubj sleep/0/root in/4/case beds/2/obl of/6/case straw/4/nmod",
    ),
    (
        "ran/0/ROOT/VERB out/1/prep/ADP of/2/prep/ADP town/3/pobj/NOUN by/1/prep/ADP flying/5/pcomp/VERB",
        "ran/0/root out/4/case of/4/case town/1/obl by/6/mark flying/1/advcl",
    ),
    (
        "it/2/nsubj is/0/ROOT/AUX not/2/neg red/2/acomp ./2/punct",
        "it/4/nsubj is/4/cop not/4/advmod red/0/root ./4/punct",
    ),
    ("it/2/nsubj is/0/ROOT/AUX in/2/prep/ADP Rome/3/pobj", "it/4/nsubj is/4/cop in/4/case Rome/0/root"),
    ("there/2/expl are/0/ROOT cats/2/attr", "there/2/expl are/0/root cats/2/nsubj"),
    (
        "buy/0/ROOT tea/1/dobj ,/2/punct jam/2/conj ,/4/punct figs/4/conj and/6/cc ham/6/conj",
        "buy/0/root tea/1/obj ,/4/punct jam/2/conj ,/6/punct figs/2/conj and/8/cc ham/2/conj",
    ),
    (
        "try/0/ROOT to/3/aux pay/1/xcomp $/5/nmod/SYM 5/3/dobj/NUM",
        "try/0/root to/3/mark pay/1/xcomp $/3/obj 5/4/nummod",
    ),
]


@pytest.mark.slow
@pytest.mark.parametrize(("spacy", "ud"), CONVERSIONS)
def test_conversion(spacy, ud):
    assert treeviewer.compare(conllu(ud), conllu(spacy), convert="spacy-ud").scores["LAS"].f1 == 100


def test_a_broken_tree_only_has_its_labels_renamed():
    result = treeviewer.compare(conllu("a/0/root b/1/obl"), conllu("a/2/prep b/1/pobj"), convert="spacy-ud")
    assert result.table("system.head", "system.rel").rows() == [(2, "obl"), (1, "obl")]


def test_the_warning_offers_it_and_the_diagram_and_signature_show_it():
    spacy, ud = (conllu(*trees) for trees in zip(*CONVERSIONS, strict=True))
    offers = [group.offer for group in workspace(ud, spacy).problems if group.offer]
    assert ("convert", "spacy-ud") in [(offer.option, offer.value) for offer in offers]
    loaded = workspace(ud, spacy, convert="spacy-ud")
    view = sentence_view(loaded.evaluation(), 0)
    assert [arc.label for arc in view.trees[1].arcs] == ["nsubj", "root", "case", "obl", "case", "nmod"]
    assert "convert:spacy-ud" in view.signature
    assert loaded.problems == []


def test_a_system_in_ud_is_left_as_it_is():
    files = sample("english.gold"), sample("english.udpipe")
    converted = treeviewer.compare(*files, convert="spacy-ud")
    assert converted.table().equals(treeviewer.compare(*files).table())
    assert "nothing was converted" in converted.problems[0].message


def test_a_project_stores_the_conversion(tmp_path):
    path = tmp_path / "p.treeviewer"
    for convert in ("none", "spacy-ud"):
        scoring = workspace(conllu("a/0/root"), convert=convert).scoring
        path.write_text(dumps(Project(Setup(scoring=scoring)), path))
        stored = json.loads(path.read_text("utf-8"))
        assert stored["scoring"]["convert"] == convert
        assert load(path).setup.scoring == scoring


def test_spacy_reaches_70_on_ewt():
    files = corpus("en_ewt/gold.conllu"), corpus("en_ewt/spacy-sm.raw.conllu")
    assert treeviewer.compare(*files, convert="spacy-ud").scores["LAS"].f1 > 70


def test_sud_is_offered_whole_labels_and_has_causes():
    files = [CASES / "sud-labels" / f"{name}.conllu" for name in ("gold", "system")]
    cut = treeviewer.compare(*files, labels="universal")
    assert "With --labels full, LAS is 55.56 (5 correct)" in cut.problems[0].message
    assert treeviewer.compare(*files).problems == []
    gold = conllu("we/2/subj saw/0/root men/2/comp:obj with/3/udep hats/4/comp:obj now/2/mod@tmod")
    system = conllu("we/3/subj saw/0/root men/2/comp:obj with/2/udep hats/4/comp:obj now/5/mod@tmod")
    causes = treeviewer.compare(gold, system).where("error=any").table("cause")
    assert causes["cause"].to_list() == ["argument", "pp", "adverbial"]
