"""The counts must be the official scorer's."""

import random

import pytest

from tests.support import CORPUS, compare, conllu, corpus, counts, official, sample, with_cells
from treeviewer.scoring.metrics import Scorer

ENHANCED = ["obl:in", "obl:on", "a:b>c:d", "a>c"]
RECORDED = sorted(path.relative_to(CORPUS) for path in CORPUS.glob("**/*.counts.txt")) or ["absent"]


@pytest.mark.slow
@pytest.mark.parametrize("record", RECORDED, ids=str)
def test_corpus_pair_has_the_recorded_counts(record, run):
    path = corpus(record)
    name = path.name.removesuffix(".counts.txt")
    lenient = name.endswith(".multiple-roots-okay")
    files = (
        next(path.parent.glob("gold.*")),
        next(path.parent.glob(name.removesuffix(".multiple-roots-okay") + ".conll*")),
    )
    rows = [[cell.strip() for cell in line.split("|")] for line in path.read_text("utf-8").splitlines()[2:]]
    if not rows:
        refusal = run("score", *files, "--strict")
        assert (refusal.status, refusal.out) == (2, "")
        assert f"{files[1]}, line " in refusal.err
        return
    for options in [[]] if lenient else [[], ["--strict"]]:
        metrics = run("score", *files, *options, "--format", "json").json["systems"][0]["metrics"]
        found = [
            [str(metrics[row[0]][key] or 0) for key in ("correct", "gold", "system", "aligned")]
            for row in rows
        ]
        assert found == [[cell or "0" for cell in row[1:]] for row in rows]
        assert len(found) == 15


@pytest.mark.slow
@pytest.mark.parametrize(
    ("scoring", "words", "uas", "las", "full", "sentences", "uem", "lem"),
    [
        ({}, 25094, 19103, 17843, 17744, 2077, 908, 717),
        ({"punct": "upos"}, 21998, 16834, 15587, 15488, 2046, 893, 692),
        ({"punct": "exclude"}, 21998, 16834, 15587, 15488, 2046, 893, 692),
        ({"punct": "unicode"}, 21941, 16810, 15573, 15474, 2042, 890, 693),
        ({"punct": "ptb"}, 22387, 17126, 15879, 15780, 2072, 916, 717),
        ({"punct": "relation"}, 22029, 16864, 15617, 15518, 2077, 923, 722),
        ({"mwe": "exclude"}, 24673, 18940, 17706, 17607, 2077, 917, 729),
        ({"mwe": "only"}, 421, 163, 137, 137, 262, 93, 82),
        ({"punct": "upos", "mwe": "exclude"}, 21577, 16671, 15450, 15351, 2046, 902, 704),
    ],
)
def test_reference_counts(scoring, words, uas, las, full, sentences, uem, lem):
    files = corpus("en_ewt/gold.conllu"), corpus("en_ewt/udpipe-projective.goldtok.conllu")
    found = counts(compare(*files, **scoring))
    assert (found["UAS"], found["LAS"]) == ((uas, words, words), (las, words, words))
    assert (found["UEM"], found["LEM"]) == ((uem, sentences, sentences), (lem, sentences, sentences))
    assert found["UPOS"][1] == 25094
    assert counts(compare(*files, labels="full", **scoring))["LAS"][0] == full


def test_unaligned_system_words_are_judged_by_their_own_tags():
    found = counts(
        compare(corpus("en_ewt/gold.conllu"), corpus("en_ewt/udpipe-projective.raw.conllu"), punct="upos")
    )
    assert (found["UAS"], found["LAS"][0]) == ((16174, 21998, 21905), 14994)


def random_file(rng, text):
    """The text cut at random into sentences, tokens and multiword tokens, with random trees."""
    lines, at = [], 0
    while at < len(text):
        tokens = []
        while at < len(text) and (not tokens or rng.random() < 0.8):
            size = rng.choice([1, 1, 2, 2, 3])
            form, at = text[at : at + size], at + size
            form = form[0] + rng.choice(" \xa0") + form[1:] if rng.random() < 0.1 else form
            parts = [rng.choice(["a", "b", "A", "ab", "é", "a b", "Σ"]) for _ in range(rng.randint(1, 3))]
            tokens.append((form, parts if rng.random() < 0.25 else None))
        size = sum(len(parts or [0]) for _, parts in tokens)
        order = rng.sample(range(1, size + 1), size) if rng.random() < 0.4 else list(range(1, size + 1))
        heads = {
            word: rng.choice(order[max(index - 2, 0) : index] or [0]) for index, word in enumerate(order)
        }
        number = 0
        for form, parts in tokens:
            if parts:
                lines.append(f"{number + 1}-{number + len(parts)}\t{form}" + "\t_" * 8)
            for word in parts or [form]:
                number += 1
                label = rng.choice(["obj", "obj", "obl:in", "obl", "det", "case", "punct", "OBJ"])
                deps = [
                    f"{rng.choice([heads[number], heads[number], 0, '1.1'])}:{rng.choice(ENHANCED)}"
                    for _ in range(rng.randint(0, 2))
                ]
                feats = rng.choice(["_", "_", "", "Case=Nom", "Typo=Yes|Case=Nom", "Number=Sing|Case=Nom"])
                cells = [
                    number,
                    word,
                    rng.choice(["_", "x", "y", "", "é", "e\u0301"]),
                    rng.choice("AAAB"),
                    rng.choice(["_", "X", "", "X "]),
                ]
                lines.append(
                    "\t".join(map(str, [*cells, feats, heads[number], label, "|".join(deps) or "_", "_"]))
                )
                if rng.random() < 0.05:
                    lines.append(f"{number}.1\tgap\t_\t_\t_\t_\t_\t_\t1:conj\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("seed", range(8))
def test_random_pairs_agree_with_the_official_scorer(seed):
    rng = random.Random(seed)
    for _ in range(25):
        text = "".join(rng.choices("aabbAé", k=rng.choice([1, 4, 12, 300])))
        gold, system = random_file(rng, text), random_file(rng, text)
        expected = official(gold, system)
        assert counts(compare(gold, system, strict=True), expected) == expected, (gold, system)


@pytest.mark.parametrize(
    "name", ["english.udpipe", "english.udpipe-raw", "hebrew.udpipe-raw", "chinese.udpipe-raw"]
)
def test_samples_agree_with_the_official_scorer(name):
    files = sample(name.split(".")[0] + ".gold"), sample(name)
    expected = official(*(path.read_text("utf-8") for path in files))
    assert counts(compare(*files), expected) == expected


def test_ids_inside_a_range_are_not_checked():
    rows = ["1\tx\t0", "2-3\tab\t_", "7\ta\t1", "9\tb\t1", "4\ty\t3"]
    text = "".join("{}\t{}\t_\t_\t_\t_\t{}\tdep\t_\t_\n".format(*row.split("\t")) for row in rows) + "\n"
    expected = official(text, text)
    assert counts(compare(text, text), expected) == expected


def test_an_empty_cell_costs_what_the_official_scorer_says_only_under_strict():
    gold = conllu("a/2/det b/0/root")
    system = with_cells(gold, lambda cells: [*cells[:4], "", *cells[5:]])
    assert counts(compare(gold, system, strict=True))["XPOS"] == official(gold, system)["XPOS"] == (0, 2, 2)
    assert counts(compare(gold, system))["XPOS"] == (2, 2, 2)


def test_label_accuracy_and_complete_match():
    gold = conllu("a/2/det b/0/root ./2/punct/PUNCT", "c/0/root d/1/obj", "!/0/root/PUNCT")
    system = conllu("a/2/det b/0/root ./1/punct/PUNCT", "c/0/root d/1/obl", "!/0/root/PUNCT")
    assert counts(compare(gold, system), ["LA", "UEM", "LEM"]) == {
        "LA": (5, 6, 6),
        "UEM": (2, 3, 3),
        "LEM": (1, 3, 3),
    }
    assert counts(compare(gold, system, punct="upos"), ["UEM", "LEM"]) == {"UEM": (2, 2, 2), "LEM": (1, 2, 2)}


def test_a_word_with_no_head_is_wrong_in_the_system_and_not_scored_in_the_gold():
    text = conllu("a/_/det b/0/root")
    assert counts(compare(conllu("a/2/det b/0/root"), text))["UAS"] == (1, 2, 2)
    assert counts(compare(text, text))["UAS"] == (1, 1, 1)


def test_a_ratio_over_nothing_is_none():
    text = conllu("a/0/root")
    scores = Scorer(compare(text, text, mwe="only")).counts("LAS")
    assert (scores.precision, scores.recall, scores.f1) == (None, None, None)
