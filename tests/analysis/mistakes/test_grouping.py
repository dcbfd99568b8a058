import random
from collections import defaultdict
from dataclasses import replace

import pytest

from tests.analysis.test_causes import PAIRS
from tests.properties.treebanks import Parse, Word, is_under
from tests.support import conllu, corpus, workspace
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.diagram.sentence.mistake import mistake_at
from treeviewer.tables.findings import find_kinds


def evaluated(gold, system, **scoring):
    return workspace(conllu(*gold.split(" | ")), conllu(*system.split(" | ")), **scoring).evaluation()


def grouped(evaluation):
    """Each mistake as its kind, its leading word, and the others."""
    found = defaultdict(list)
    forms, kinds = (evaluation.column(name).to_list() for name in ("gold.form", "mistake.kind"))
    mistakes = mistakes_of(evaluation.comparison)
    for row, leader in enumerate(mistakes.by_row(mistakes.leader).tolist()):
        if leader >= 0:
            found[f"{kinds[leader]} {forms[leader]}:"] += [] if row == leader else [forms[row]]
    return [" ".join([key, *others]) for key, others in found.items()]


QUOTATION = (
    "“/3/punct We/3/nsubj won/0/root ,/3/punct he/6/nsubj said/3/parataxis ./3/punct",
    "“/6/punct We/3/nsubj won/6/ccomp ,/6/punct he/6/nsubj said/0/root ./6/punct",
)
CASES = [
    (
        *QUOTATION,
        ["swap/parataxis/ccomp said: “ won , ."],
        "“said” was made the head of “won” (ccomp). In the gold “said” is parataxis of “won”.",
    ),
    (
        "met/0/root in/3/case New/1/obl York/3/flat City/3/flat",
        "met/0/root in/5/case New/5/compound York/5/compound City/1/obl",
        ["swap/flat/compound City: in New York"],
        "“City” was made the head of “New” (compound). In the gold “City” is flat of “New”.",
    ),
    (
        "met/0/root New/4/compound York/4/compound City/1/obj",
        "met/0/root New/1/obj York/2/flat City/2/flat",
        ["swap/compound/flat New: York City"],
        "“New” was made the head of “City” (flat). In the gold “New” is compound of “City”.",
    ),
    (
        "saw/0/root/VERB men/1/obj/NOUN ,/2/punct with/5/case hats/2/nmod",
        "saw/0/root/VERB men/1/obj/NOUN ,/1/punct with/5/case hats/1/obl",
        ["attachment/nmod/obl/NOUN/VERB hats: ,"],
        "“with hats” was attached to “saw” as obl. In the gold it is nmod of “men”.",
    ),
    (
        "eat/0/root/VERB fish/1/obj/NOUN rice/2/conj and/5/cc fish/2/conj",
        "eat/0/root/VERB fish/1/obj/NOUN rice/1/conj and/5/cc fish/1/conj",
        ["attachment/conj/conj/NOUN/VERB rice: fish"],
        "“rice” was attached to “eat” as conj. In the gold it is conj of “fish”.",
    ),
    (
        "day/0/root/NOUN after/3/case day/1/nmod/NOUN off/3/advmod",
        "day/0/root/NOUN after/3/case day/1/nmod/NOUN off/1/advmod",
        ["attachment/advmod/advmod/NOUN/NOUN off:"],
        "“off” was attached to “day” (word 1) as advmod. In the gold it is advmod of “day” (word 3).",
    ),
    (
        "big/2/amod dog/0/root ./2/punct",
        "big/2/compound dog/0/root ./1/punct",
        ["label/amod/compound big: ."],
        "“big” is correctly attached to “dog”, but as compound. In the gold it is amod.",
    ),
    (
        "a/0/root as/5/cc well/2/fixed as/2/fixed b/1/conj",
        "a/0/root as/5/cc well/5/advmod as/5/case b/1/conj",
        ["expression/missed/fixed/advmod well: as"],
        "“as well as” was not seen as one expression. "
        "“well” was attached to “b” as advmod. In the gold it is fixed of “as”.",
    ),
    (
        "Prince/0/root Harry/1/appos",
        "Prince/0/root Harry/1/flat",
        ["expression/false/appos/flat Harry:"],
        "“Prince Harry” was taken for one expression. "
        "“Harry” is correctly attached to “Prince”, but as flat. In the gold it is appos.",
    ),
    (
        "an/4/det e/4/compound -/4/punct mail/0/root",
        "an/2/det e-mail/0/root",
        ["tokenisation/fewer e: an - mail"],
        "The system has 1 word, “e-mail”, where the gold has 3: “e | - | mail”.",
    ),
    (
        "go/0/root now/1/advmod ,/4/punct run/1/parataxis !/1/punct",
        "go/0/root now/1/advmod | ,/2/punct run/0/root !/2/punct",
        ["split/cut run: !"],
        "The sentence was cut between “run” and “go”. In the gold “run” is parataxis of “go”.",
    ),
    (
        "go/0/root | stay/0/root !/1/punct",
        "go/0/root stay/1/conj !/1/punct",
        ["split/joined stay: !"],
        "A sentence break was missed. "
        "“stay” was attached to “go” in another sentence as conj. In the gold it is the root.",
    ),
    (
        "it/2/expl pays/0/root to/4/mark wait/2/csubj",
        "it/2/nsubj pays/0/root to/4/case wait/2/xcomp",
        ["label/csubj/xcomp wait: it to"],
        "“to wait” is correctly attached to “pays”, but as xcomp. In the gold it is csubj.",
    ),
    (
        "let/0/root us/3/nsubj go/1/ccomp",
        "let/0/root us/1/obj go/1/xcomp",
        ["label/ccomp/xcomp go: us"],
        "“go” is correctly attached to “let”, but as xcomp. In the gold it is ccomp.",
    ),
    (
        "go/0/root now/1/advmod !/1/punct",
        "go/0/root now/1/advmod !/2/punct",
        ["punctuation !:"],
        "“!” was attached to “now” as punct. In the gold it is punct of “go”.",
    ),
    (
        "go/0/root now/1/advmod !/1/punct",
        "go/0/root now/_/advmod !/_/punct",
        ["unparsed/headless now: !"],
        "“now” was given no usable head. In the gold it is advmod of “go”.",
    ),
]


@pytest.mark.parametrize(
    ("gold", "system", "expected", "statement"), CASES, ids=[case[2][0] for case in CASES]
)
def test_grouping_and_wording(gold, system, expected, statement):
    evaluation = evaluated(gold, system)
    assert grouped(evaluation) == expected
    assert mistake_at(evaluation, int(evaluation.comparison.wrong.argmax())).statement == statement


@pytest.mark.parametrize(
    ("gold", "system", "joined"),
    [
        # The middle sentence has arcs into both its neighbours.
        ("a/0/root | b/0/root c/1/obj | d/0/root", "a/0/root b/1/conj c/4/obj d/1/conj", ["b: c", "d:"]),
        # The second sentence is joined to the first, and cut as well.
        ("a/0/root | b/0/root c/3/amod d/1/obj", "a/0/root b/1/conj c/1/amod | d/0/root", ["b: c"]),
    ],
)
def test_a_sentence_is_joined_only_once(gold, system, joined):
    found = [one for one in grouped(evaluated(gold, system)) if one.startswith("split/joined")]
    assert found == [f"split/joined {words}" for words in joined]


def test_the_first_scored_word_stands_in_for_a_leader_that_is_not_scored():
    assert grouped(evaluated(*QUOTATION, punct="relation")) == ["swap/parataxis/ccomp said: won"]
    assert grouped(evaluated(*QUOTATION, exclude="gold.form=said")) == ["swap/parataxis/ccomp “: won , ."]


def random_tree(rng):
    words = [
        Word(f"w{number}", 0, deprel=rng.choice(["nsubj", "obj", "obl", "advcl"])) for number in range(12)
    ]
    order = rng.sample(words, len(words))
    for at, word in enumerate(order):
        word.head = rng.choice(order[:at]) if at else None
    order[0].deprel = "root"
    return words


def planted(gold, change):
    """The mistakes of a copy in which `change` has altered some arcs."""
    copies = {word: replace(word) for word in gold}
    for copy in copies.values():
        copy.head = copies.get(copy.head)
    change(copies)
    texts = (Parse("", [words]).text() for words in (gold, list(copies.values())))
    evaluation = workspace(*texts).evaluation()
    mistakes = mistakes_of(evaluation.comparison)
    return [(gold[leader], size) for leader, size in zip(mistakes.leader, mistakes.size, strict=True)]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_a_planted_swap_comes_back_as_one_mistake(seed):
    rng = random.Random(seed)
    gold = random_tree(rng)
    word = rng.choice([word for word in gold if word.head])
    along = [other for other in gold if other.head is word.head and other is not word and rng.random() < 0.7]

    def swap(copies):
        new, old = copies[word], copies[word.head]
        new.head, new.deprel, old.head, old.deprel = old.head, old.deprel, new, "ccomp"
        for other in along:
            copies[other].head = new

    assert planted(gold, swap) == [(word, 2 + len(along))]


@pytest.mark.parametrize("seed", range(20))
def test_a_planted_move_of_a_phrase_with_its_comma_comes_back_as_one_mistake(seed):
    rng = random.Random(seed)
    gold = random_tree(rng)
    moves = [
        (word, head)
        for word in gold
        for head in gold
        if word.head not in (None, head) and not is_under(head, word)
    ]
    word, head = rng.choice(moves)
    gold.insert(gold.index(word), comma := Word(",", 0, deprel="punct", head=word.head))

    def move(copies):
        copies[word].head = copies[comma].head = copies[head]

    assert planted(gold, move) == [(word, 2)]


def test_the_first_sentence_of_pud_has_three_mistakes():
    evaluation = workspace(
        *(corpus(f"conll2018/en_pud/{name}.conllu") for name in ("gold", "HIT-SCIR-18"))
    ).evaluation()
    found = {
        view.leader + 1: [row + 1 for row in view.rows]
        for at in range(35)
        if (view := mistake_at(evaluation, at))
    }
    assert found == {29: [1, 9, 20, 22, 23, 29, 35], 27: [26, 27, 28], 34: [34]}
    assert find_kinds(evaluation)[0].kind.name == "swap/parataxis/ccomp"


@pytest.mark.slow
@pytest.mark.parametrize("name", PAIRS or ["absent"], ids=str)
def test_mistakes_partition_the_wrong_words_and_kinds_add_up_to_the_loss(name):
    system = corpus(name)
    evaluation = workspace(next(system.parent.glob("gold.*")), system).evaluation()
    comparison, las = evaluation.comparison, evaluation.scores.counts("LAS")
    mistakes, kinds = mistakes_of(comparison), find_kinds(evaluation)
    assert ((mistakes.number >= 0) == comparison.wrong).all()
    leaders = mistakes.by_row(mistakes.leader)[comparison.wrong]
    assert (comparison.sentence[leaders] == comparison.sentence[comparison.wrong]).all()
    assert sum(kind.mistakes for kind in kinds) == evaluation.select("has(cause) knockon=false").count
    assert sum(kind.words for kind in kinds) == las.gold - las.correct
    assert sum(kind.points for kind in kinds) == pytest.approx(100 - las.recall)
    assert all(mistake_at(evaluation, int(row)).statement for row in mistakes.leader[::40])
