import networkx as nx
import numpy as np
import pytest

from tests.roles.role_support import SLEEPS, TEST, TRAIN, WANTS, role_file
from tests.support import SAMPLES, conllu, corpus, read
from treeviewer.base.errors import InputError
from treeviewer.roles.annotation import has_roles, read_roles
from treeviewer.roles.features import Syntax


def features(text, predicate, word):
    return Syntax(read(text, is_gold=False)).features(np.array([predicate]), np.array([word])).row(0)


@pytest.mark.parametrize("layout", ["up", "up-other", "conll09"])
def test_every_layout_gives_the_same_roles(layout):
    treebank = read(role_file(WANTS, SLEEPS, layout=layout))
    roles = read_roles(treebank)
    assert treebank.format == layout
    assert roles.predicates.tolist() == [1, 3, 8]
    assert roles.rolesets.to_list() == ["want.01", "eat.01", "sleep.01"]
    assert roles.arguments.rows() == [
        (1, 0, "ARG0"),
        (1, 3, "ARG1"),
        (3, 0, "ARG0"),
        (3, 4, "ARG1"),
        (3, 6, "ARGM-LOC"),
        (8, 7, "ARG0"),
    ]
    assert not roles.problems


def test_bars_part_roles_and_marks_of_the_predicate_are_none():
    sentence = "Kim/PROPN/2/nsubj/_/A1|A0|A1 gave/VERB/0/root/give.08/A2 up/ADP/2/prt/_/C-V !/X/2/punct/_/-"
    assert read_roles(read(role_file(sentence))).arguments.rows() == [(1, 0, "A0"), (1, 0, "A1")]


@pytest.mark.parametrize("broken", [SLEEPS + "/ARG1", SLEEPS.removesuffix("/V")])
def test_mismatched_columns_warn_with_their_line_and_keep_the_tree(broken):
    treebank = read(role_file(WANTS, broken))
    roles = read_roles(treebank)
    [group] = roles.problems
    assert (group.count, group.examples[0].line) == (1, 10)
    assert "1 predicate" in group.summary()
    assert roles.annotated.tolist() == [True, False]
    assert roles.arguments.height == 5
    assert treebank.parsed.all()


def test_labels_without_a_predicate_warn_but_blanks_do_not():
    roles = read_roles(read(role_file(WANTS, "Hi/X/0/root/_/_", "Ho/X/0/root/_/ARG0")))
    assert [problem.line for problem in roles.problems[0].examples] == [11]


def test_no_up_sentences_are_skipped_in_silence():
    roles = read_roles(read(role_file(WANTS) + "# propbank = no-up\n" + role_file(SLEEPS + "/X")))
    assert (len(roles.predicates), roles.arguments.height, roles.problems) == (2, 5, ())


def test_a_file_without_roles_is_refused():
    treebank = read(conllu("Hi/0/root"))
    assert not has_roles(treebank)
    with pytest.raises(InputError, match="gold: The file has no semantic roles"):
        read_roles(treebank)


@pytest.mark.parametrize(("name", "counts"), [(TRAIN, (4977, 9662, 28)), (TEST, (4799, 9419, 15))])
def test_corpus_counts(name, counts):
    roles = read_roles(read(corpus(name)))
    assert (len(roles.predicates), roles.arguments.height, (~roles.annotated).sum()) == counts
    assert not roles.problems


def test_features():
    assert features(role_file(WANTS), 3, 0) == ("eat.01", "kim", "NP", "↑xcomp↓nsubj", "before", "active")
    assert features(role_file(WANTS), 1, 6) == ("want.01", "home", "PP-at", "↓xcomp↓obl", "after", "active")


@pytest.mark.parametrize("label", ["nsubj:pass", "nsubjpass"])
def test_passive_and_the_lemma_for_a_lacking_roleset(label):
    text = role_file(f"It/PRON/2/{label}/_/A1 Sold/VERB/0/root/Y/_", layout="conll09")
    assert features(text, 1, 0) == ("sold", "it", "NP", f"↓{label}", "before", "passive")


@pytest.mark.parametrize(
    ("old", "new", "path"),
    [
        ("VERB/0/root", "VERB/4/root", "↑xcomp↓nsubj"),
        ("VERB/0/root", "VERB/_/root", "↑xcomp↓nsubj"),
        ("VERB/2/xcomp", "VERB/0/xcomp", None),
    ],
)
def test_paths_in_broken_trees(old, new, path):
    assert features(role_file(WANTS.replace(old, new)), 3, 0)[3] == path


def test_paths_agree_with_networkx():
    treebank = read(SAMPLES / "roles.train.conllu")
    graph = nx.Graph((word, head) for word, head in enumerate(treebank.parent.tolist()) if head >= 0)
    spans = map(treebank.span, range(treebank.sentence_count))
    pairs = np.array([(a, b) for span in spans for a in span for b in span if a != b])
    paths = Syntax(treebank).paths(*pairs.T)
    for index, (start, end) in enumerate(pairs.tolist()):
        assert paths.words(index).tolist() == nx.shortest_path(graph, start, end)
