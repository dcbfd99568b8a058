import random
import re
from itertools import permutations

import pytest

from tests.scoring.test_mwes import GOLD, SYSTEM, cupt
from tests.support import compare, conllu, corpus
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.measures.mwe_recognition import MWE_MEASURES, mwe_category_scores, mwe_scores

WORDS = "a/0/root b/1/dep c/1/dep d/1/dep e/1/dep f/1/dep"


def test_the_worked_example():
    scores = mwe_scores(compare(GOLD, SYSTEM))
    assert list(scores) == list(MWE_MEASURES)
    assert list(scores.values()) == [Counts(1, 2, 1), Counts(1, 2, 1), Counts(2, 6, 2), Counts(1, 4, 1)]
    assert [counts.f1 for counts in scores.values()] == pytest.approx([66.67, 66.67, 50, 40], abs=0.005)


def test_the_figures_of_the_parseme_scorer():
    comparison = compare(corpus("parseme_fr/gold.cupt"), corpus("parseme_fr/lexicon-baseline.cupt"))
    scores = {"": mwe_scores(comparison)} | mwe_category_scores(comparison)
    report = (
        corpus("parseme_fr/lexicon-baseline.parseme-eval.txt")
        .read_text("utf-8")
        .split("## MWE continuity")[0]
    )
    lines = re.findall(r"\* (?:(\S+): )?(MWE|Tok)-based: P=(\d+)/(\d+)\S+ R=\d+/(\d+)\S+ F=(\S+)", report)
    assert len(lines) == 2 * len(scores) == 12
    for category, unit, correct, system, gold, f1 in lines:
        counts = scores[category]["Expressions" if unit == "MWE" else "Tokens"]
        assert counts == Counts(int(correct), int(gold), int(system))
        assert counts.f1 == pytest.approx(100 * float(f1), abs=0.005)


def test_a_wrong_category_costs_only_the_tagged_score_and_a_duplicate_counts_once():
    comparison = compare(cupt(WORDS, "1:VID 1 * * * *"), cupt(WORDS, "1:IRV;2:IRV 1;2 * * * *"))
    scores = mwe_scores(comparison)
    assert (scores["Expressions"], scores["Tagged"]) == (Counts(1, 1, 1), Counts(0, 1, 1))
    by_category = {name: found["Tokens"] for name, found in mwe_category_scores(comparison).items()}
    assert by_category == {"IRV": Counts(0, 0, 2), "VID": Counts(0, 2, 0)}


def test_tokens_take_the_best_pairing():
    rng = random.Random(4)
    files, best = ["", ""], 0
    for _ in range(80):
        sides = [
            sorted({tuple(sorted(rng.sample(range(6), rng.randint(1, 4)))) for _ in "123"}) for _ in files
        ]
        for at, mwes in enumerate(sides):
            marks = (";".join(f"{n}:X" for n, mwe in enumerate(mwes, 1) if word in mwe) for word in range(6))
            files[at] += cupt(WORDS, " ".join(mark or "*" for mark in marks))
        best += max(
            sum(len({*a} & {*b}) for a, b in zip(sides[0], order, strict=False))
            for order in permutations([*sides[1], (), ()])
        )
    assert mwe_scores(compare(*files))["Tokens"].correct == best


def test_words_are_matched_through_the_alignment():
    gold = conllu("can/0/root not/1/dep Ann/1/obj Lee/3/flat New/1/obl Yo/5/flat rk/5/flat")
    system = conllu("cannot/0/root Ann/1/obj Lee/2/flat", "New/0/root York/1/flat")
    scores = mwe_scores(compare(gold, system))
    assert [scores[name] for name in ("Expressions", "Tokens", "Components")] == [
        Counts(1, 2, 2),
        Counts(3, 5, 4),
        Counts(1, 3, 2),
    ]


def test_leaving_out_a_sentence_cannot_raise_a_score():
    first, second = "Ann/0/root Lee/1/flat", "of/0/root course/1/fixed"
    files = conllu(first, second), conllu(first)
    assert mwe_scores(compare(*files))["Expressions"] == Counts(1, 2, 2)
    assert mwe_scores(compare(*files))["Tokens"] == Counts(2, 4, 4)
    assert mwe_scores(compare(*files, sentences="common"))["Expressions"] == Counts(1, 1, 1)


def test_files_without_mwes():
    comparison = compare(conllu(WORDS), conllu(WORDS))
    assert set(mwe_scores(comparison).values()) == {Counts(0, 0, 0)}
    assert mwe_category_scores(comparison) == {}
