"""Explanations are true. `python -m tests.sweep --part explanations` checks them on the wide corpus."""

import pytest

from tests.support import conllu, sample, workspace
from tests.sweep.explanations import explanations, false_statements
from tests.sweep.treebanks import treebank_named
from treeviewer.workspace.explanations import explain_word


@pytest.fixture
def said(tmp_path):
    def explain(gold, system):
        for name, text in {"gold": gold, "system": system}.items():
            (tmp_path / name).write_text(conllu(text), "utf-8")
        trees, texts = explanations(tmp_path / "gold", tmp_path / "system")
        return trees, dict(texts)

    return explain


@pytest.mark.slow
def test_on_the_samples():
    golds = sample("english.gold").parent.glob("*.gold.conllu")
    pairs = [(gold, one) for gold in golds for one in gold.parent.glob(gold.name.replace("gold", "udpipe*"))]
    assert len(pairs) > 2
    assert [fault for pair in pairs for fault in false_statements(*pair)] == []


@pytest.mark.slow
def test_on_generated_trees(tmp_path):
    treebank = treebank_named("generated-full", tmp_path, 1)
    for system in treebank.systems.values():
        assert list(false_statements(treebank.gold, system)) == []


@pytest.mark.slow
def test_a_wrong_tag_anywhere_in_the_mistake_is_named():
    trees, said = explanations(sample("english.gold"), sample("english.udpipe"), of_tags=True)
    (row,) = (row for row, text in said if text == "“since” is tagged ADP → NOUN.")
    assert trees.gold[row].form == "dawn"
    for false in ("correct UPOS: “dawn”.", "“dawn” is tagged ADP → NOUN."):
        assert trees.false_statement(row, false) == false


def test_a_subtype_that_is_not_scored_is_not_called_correct(tmp_path):
    paths = [tmp_path / "gold.conllu", tmp_path / "system.conllu"]
    for path, label in zip(paths, ("nmod:poss", "nmod"), strict=True):
        path.write_text(f"1\tmy\t_\t_\t_\t_\t2\t{label}\t_\t_\n2\tdog\t_\t_\t_\t_\t0\troot\t_\t_\n\n")
    evaluation = workspace(*paths).evaluation()
    assert [explain_word(evaluation, row) for row in (0, 1)] == [
        "“my” is parsed as nmod of “dog”, which counts as correct. In the gold it is nmod:poss of “dog”.",
        "“dog” is correctly parsed as the root.",
    ]


def test_a_word_is_not_called_the_head_of_one_that_is_only_below_it(said):
    trees, texts = said(
        "Letters/4/nsubj from/3/case Anna/1/nmod arrive/0/root",
        "Letters/0/root from/3/case Anna/1/nmod arrive/3/flat",
    )
    assert texts[0] == "“Letters from Anna” was made the root. In the gold it is nsubj of “arrive”."
    assert not trees.false_statement(0, texts[0])
    for false in (
        "“Letters” was made the head of “arrive” (flat).",
        "“Letters Anna” was made the root.",
        "“Letters” was attached to “Anna” as root.",
        "In the gold it is obj of “arrive”.",
        "In the gold it is nsubj of “Anna”.",
        "The sentence was cut between “Letters” and “arrive”.",
        "A sentence break was missed.",
        "It is wrong.",
    ):
        assert trees.false_statement(0, false) == false


def test_a_long_phrase_keeps_its_ends_and_its_head_and_labels_keep_their_subtypes(said):
    words = (
        "go/0/root out/1/advmod a/7/det b/7/amod c/7/amod d/7/amod e/{} f/7/amod g/7/amod h/7/amod ./7/punct"
    )
    _, texts = said(words.format("1/obl:tmod"), words.format("2/nmod:poss"))
    assert texts == {
        6: "“a b … e … g h” was attached to “out” as nmod:poss. In the gold it is obl:tmod of “go”."
    }


def test_a_cut_counts_its_words_and_puts_no_quotation_mark_beside_another(said):
    trees, texts = said("”/2/punct Stop/0/root", "”Stop/0/root")
    assert "The system has 1 word, [”Stop], where the gold has 2: [” | Stop]." in texts.values()
    assert not any(trees.false_statement(row, text) for row, text in texts.items())
    assert trees.false_statement(0, "The system has 2 words, [”Stop], where the gold has 2: [” | Stop].")


def test_a_multiword_token_is_quoted_as_the_text_has_it(tmp_path):
    for name, arc in (("gold", "1/obl"), ("system", "2/nmod")):
        text = conllu(f"ve/0/root gente/1/obj de/5/case el/5/det norte/{arc}")
        (tmp_path / name).write_text(text.replace("3\tde", "3-4\tdel" + "\t_" * 8 + "\n3\tde"), "utf-8")
    trees, ((row, text),) = explanations(tmp_path / "gold", tmp_path / "system")
    assert text == "“del norte” was attached to “gente” as nmod. In the gold it is obl of “ve”."
    assert not trees.false_statement(row, text)
    assert trees.false_statement(row, text.replace("del", "de el"))
