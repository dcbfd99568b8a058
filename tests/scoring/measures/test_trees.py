import random
from functools import cache
from types import SimpleNamespace

import pytest
from apted import APTED

from tests.support import compare, conllu, corpus
from treeviewer.base import progress
from treeviewer.scoring.measures.edit_distance import build_tree, tree_distance
from treeviewer.scoring.measures.trees import TREE_MEASURES, tree_scores

GOLD = "She/2/nsubj saw/0/root a/4/det man/2/obj with/6/case binoculars/2/obl"
SYSTEM = "She/2/nsubj saw/0/root a/4/det man/2/obj with/6/case binoculars/4/nmod"


def scores(gold, system, **scoring):
    return {name: found.score for name, found in tree_scores(compare(gold, system, **scoring)).items()}


def sentence(heads, labels=None):
    labels = labels or ["dep"] * len(heads)
    return " ".join(
        f"w{at}/{head}/{label}" for at, (head, label) in enumerate(zip(heads, labels, strict=True))
    )


def random_pair(rng, size):
    """Two lists of heads, not always projective, that differ in a random share of their words."""
    order = rng.sample(range(1, size + 1), size)
    gold_tree = {word: rng.choice(order[:at] or [0]) for at, word in enumerate(order)}
    share = rng.choice([0.1, 0.3, 1])
    if share == 1:
        rng.shuffle(order)
    system_tree = {
        word: rng.choice([0, *order[:at]]) if rng.random() < share else gold_tree[word]
        for at, word in enumerate(order)
    }
    return [[heads[word] for word in range(1, size + 1)] for heads in (gold_tree, system_tree)]


def plain_distance(*sides):
    """APTED on the whole trees, each given as heads and labels."""
    roots = []
    for heads, labels in sides:
        nodes = [SimpleNamespace(name=name, children=[]) for name in enumerate(["", *labels])]
        for word, head in enumerate(heads, 1):
            nodes[head].children.append(nodes[word])
        roots.append(nodes[0])
    return APTED(*roots).compute_edit_distance()


def path(heads, word):
    return [word, *path(heads, heads[word - 1])] if word else []


def function_tree(heads, labels):
    words = range(1, len(heads) + 1)
    yields = {frozenset(w for w in words if word in path(heads, w)): labels[word - 1] for word in words}
    return {frozenset([word]): "*" for word in words} | yields


@cache
def string_distance(a, b):
    if not a or not b:
        return len(a + b)
    replace = string_distance(a[1:], b[1:]) + (a[0] != b[0])
    return min(replace, string_distance(a[1:], b) + 1, string_distance(a, b[1:]) + 1)


def test_the_worked_example():
    assert scores(conllu(GOLD), conllu(SYSTEM)) == pytest.approx(
        {
            "UTEDS": 66.67,
            "LTEDS": 50.00,
            "LeafAncestor": 88.57,
            "UTEDEval": 88.89,
            "LTEDEval": 83.33,
            "BracketF1": 33.33,  # Of three brackets a side, only the root's has both yield and label.
        },
        abs=0.005,
    )


def test_every_measure_has_help_and_the_json_shape():
    found = tree_scores(compare(conllu(GOLD), conllu(GOLD)))
    assert list(found) == list(TREE_MEASURES)
    assert all(score.to_json() == {"score": 100, "sentences": 1, "skipped": 0} for score in found.values())


def test_a_distance_is_capped_at_the_length_of_its_sentence():
    chain, star, names = [0, 1, 2, 3, 4], [5, 5, 5, 5, 0], [1, 2, 3, 4, 5]
    assert tree_distance(build_tree(chain, names), build_tree(star, names)) == 7
    found = scores(conllu(sentence(chain), GOLD), conllu(sentence(star), GOLD))
    assert found["UTEDS"] == pytest.approx(100 * (1 - 5 / 11))


@pytest.mark.slow
def test_pruned_distances_equal_plain_apted():
    rng = random.Random(1)
    for _ in range(500):
        size = rng.randint(1, 13)
        pair, numbers = random_pair(rng, size), list(range(1, size + 1))
        wrong = [rng.random() < 0.15 for _ in numbers]
        names = [number + size * changed for number, changed in zip(numbers, wrong, strict=True)]
        expected = plain_distance((pair[0], [False] * size), (pair[1], wrong))
        assert tree_distance(build_tree(pair[0], numbers), build_tree(pair[1], names)) == expected, pair


def test_all_measures_equal_their_definitions_on_random_trees():
    rng = random.Random(2)
    pairs = [
        [(heads, rng.choices("aaab", k=size)) for heads in random_pair(rng, size)]
        for size in (rng.randint(1, 10) for _ in range(120))
    ]
    words = sum(len(gold[0]) for gold, _ in pairs)
    bare = labelled = lineage = nodes = apart = relabelled = brackets = hits = 0
    for pair in pairs:
        size = len(pair[0][0])
        bare += min(size, plain_distance(*((heads, [""] * size) for heads, _ in pair)))
        labelled += min(size, plain_distance(*pair))
        for word in range(1, size + 1):
            a, b = ("".join(labels[w - 1] for w in path(heads, word)) for heads, labels in pair)
            lineage += 1 - string_distance(a, b) / len(a + b)
        gold_tree, system_tree = (function_tree(*side) for side in pair)
        nodes += len(gold_tree) + len(system_tree)
        apart += len(gold_tree.keys() ^ system_tree.keys())
        relabelled += sum(gold_tree[key] != system_tree[key] for key in gold_tree.keys() & system_tree.keys())
        brackets += sum(len(key) > 1 for key in [*gold_tree, *system_tree])
        hits += sum(len(key) > 1 for key, _ in gold_tree.items() & system_tree.items())
    files = (conllu(*(sentence(*pair[side]) for pair in pairs)) for side in (0, 1))
    assert {name: score / 100 for name, score in scores(*files).items()} == pytest.approx(
        {
            "UTEDS": 1 - bare / words,
            "LTEDS": 1 - labelled / words,
            "LeafAncestor": lineage / words,
            "UTEDEval": 1 - apart / nodes,
            "LTEDEval": 1 - (apart + relabelled) / nodes,
            "BracketF1": 2 * hits / brackets,
        }
    )


def test_labels_follow_the_scoring_and_punctuation_and_mwes_do_not():
    gold = conllu("Ann/0/root Lee/1/flat:name !/1/punct/PUNCT")
    system = conllu("Ann/0/ROOT Lee/1/flat !/1/dep/PUNCT")
    assert scores(gold, system)["LTEDS"] == pytest.approx(100 / 3)
    assert scores(gold, system, labels="full")["LTEDS"] == 0
    assert scores(gold, system, ignore_case=True)["LTEDS"] == pytest.approx(200 / 3)
    assert scores(gold, system, labels="full", punct="upos", mwe="flattened")["LTEDS"] == 0


@pytest.mark.parametrize(
    "other",
    [
        ["a/2/dep b/1/dep"],
        ["a/0/root b/_/dep"],
        ["ab/0/root"],
        ["a/0/root", "b/0/root"],
        [],
    ],
    ids=["cycle", "no head", "other words", "split", "missing"],
)
def test_sentences_without_comparable_trees_are_skipped(other):
    found = tree_scores(compare(conllu("a/0/root b/1/dep", GOLD), conllu(*other, SYSTEM)))
    assert {(score.sentences, score.skipped) for score in found.values()} == {(1, 1)}
    assert found["LTEDS"].score == 50


def test_a_sentence_that_the_scoring_leaves_out_is_not_skipped():
    comparison = compare(conllu("a/0/root b/1/dep", GOLD), conllu(SYSTEM), sentences="common")
    assert tree_scores(comparison)["LTEDS"].to_json() == {"score": 50, "sentences": 1, "skipped": 0}


def test_a_selection_takes_the_whole_sentences_of_its_rows():
    comparison = compare(conllu("a/0/root b/1/dep", GOLD), conllu("a/2/dep b/0/root", SYSTEM))
    rows = comparison.gold.word == 3
    assert tree_scores(comparison, rows)["LTEDS"].to_json() == {"score": 50, "sentences": 1, "skipped": 0}
    assert {score.score for score in tree_scores(comparison, rows & False).values()} == {None}


@pytest.mark.parametrize(("size", "edited"), [(200, 1), (201, 0), (1500, 0)])
def test_a_long_chain_is_too_long_for_the_edit_distances_only(size, edited):
    chain = list(range(size))
    found = tree_scores(compare(conllu(sentence(chain)), conllu(sentence([*chain[:-1], size - 2]))))
    assert (found["UTEDS"].sentences, found["UTEDS"].skipped) == (edited, 1 - edited)
    assert found["LeafAncestor"].score == pytest.approx(100 * (1 - 1 / (2 * size - 1) / size))


def test_a_real_parse_from_raw_text_accounts_for_every_sentence():
    comparison = compare(corpus("la_circse/gold.conllu"), corpus("la_circse/udpipe.raw.conllu"))
    assert {score.sentences + score.skipped for score in tree_scores(comparison).values()} == {500}


def test_the_edit_distances_can_be_cancelled():
    def cancel(step, _):
        if "edit distances" in step:
            raise progress.Cancelled

    comparison = compare(conllu(GOLD), conllu(SYSTEM))
    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        tree_scores(comparison)
