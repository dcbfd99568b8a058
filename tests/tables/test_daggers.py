"""A dagger is rare between equally good systems, however many rows and systems a table has."""

import os
import random
from math import comb

import numpy as np
import pytest

from tests.support import blocks, conllu, corpus, workspace
from treeviewer.scoring.statistics.keyed import Entries
from treeviewer.scoring.statistics.keyed import tested as by_key
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES

RIGHT, WRONG = "a/0/root b/1/obj", "a/0/root b/1/obl"


def relations(gold, *systems, measure="recall"):
    options = {"baseline": "system1", "measure": measure}
    return ANALYSES["relations"].sheet(Request(workspace(gold, *systems), options=options)).complete()


def has_dagger(sheet):
    return any("†" in cell for row in sheet.cells() for cell in row)


def sign_test(wins, losses):
    return 2 * sum(comb(wins + losses, k) for k in range(losses + 1)) / 2 ** (wins + losses)


@pytest.mark.parametrize(("wins", "losses", "dagger"), [(7, 1, False), (14, 5, False), (9, 1, True)])
def test_a_dagger_needs_an_exact_p_under_the_level(wins, losses, dagger):
    """The first two have 0.05 < p < 0.10. Each sentence has one object, so the sign test is exact."""
    old = conllu(*[WRONG] * wins, *[RIGHT] * losses, *[RIGHT] * 20)
    new = conllu(*[RIGHT] * wins, *[WRONG] * losses, *[RIGHT] * 20)
    sheet = relations(conllu(*[RIGHT] * (wins + losses + 20)), old, new)
    assert sheet.frame["p:system2"].min() == pytest.approx(sign_test(wins, losses), abs=0.006)
    assert has_dagger(sheet) == dagger
    assert "permutation test" in sheet.note


NEAR_THE_LEVEL = pytest.mark.parametrize(("wins", "dagger"), [(7, False), (9, True)])
"""Against one loss, seven wins have p = 0.07 and nine have p = 0.02."""


def gold_and_rivals(wins):
    old = conllu(*[WRONG] * wins, RIGHT, *[RIGHT] * 10)
    new = conllu(*[RIGHT] * wins, WRONG, *[RIGHT] * 10)
    return conllu(*[RIGHT] * (wins + 11)), old, new


@NEAR_THE_LEVEL
def test_a_pair_and_the_matrix_need_p_under_the_level(wins, dagger):
    request = Request(workspace(*gold_and_rivals(wins)))
    pairs = ANALYSES["pairs"].sheet(request)
    assert pairs.frame["p_holm"][0] == pytest.approx(sign_test(wins, 1), abs=0.008)
    assert pairs.is_bold(0, next(column for column in pairs.columns if column.key == "difference")) == dagger
    assert ("is significant" in pairs.note) == dagger
    assert has_dagger(ANALYSES["matrix"].sheet(request)) == dagger


@NEAR_THE_LEVEL
def test_a_treebank_and_the_average_need_p_under_the_level(run, tmp_path, wins, dagger):
    folders = [tmp_path / name for name in ("gold", "old", "new")]
    for folder, text in zip(folders, gold_and_rivals(wins), strict=True):
        folder.mkdir()
        (folder / "english.conllu").write_text(text)
    rows = [
        line for line in run("score", *folders).out.splitlines() if line.startswith(("english", "Average"))
    ]
    assert [row.count("†") for row in rows] == [dagger, dagger]


def test_a_rank_ranges_over_the_systems_that_no_test_tells_apart():
    """Five more wrong sentences have p = 0.06, and ten have p = 0.002."""
    gold, *systems = (conllu(*[WRONG] * wrong, *[RIGHT] * (30 - wrong)) for wrong in (0, 6, 26, 1, 11))
    matrix = ANALYSES["matrix"].sheet(Request(workspace(gold, *systems)))
    assert matrix.frame["name", "rank"].rows() == [
        ("system3", "1–2"),
        ("system1", "1–3"),
        ("system4", "2–3"),
        ("system2", "4"),
    ]


def test_the_correction_is_for_all_systems_of_the_table():
    old, new = conllu(*[WRONG] * 6), conllu(*[RIGHT] * 6)
    assert has_dagger(relations(new, old, new))
    sheet = relations(new, old, new, new)
    assert sheet.frame["p:system2"].min() == pytest.approx(2 * sign_test(6, 0), abs=0.01)
    assert not has_dagger(sheet)


@pytest.mark.slow
def test_a_table_of_many_systems_can_still_have_daggers():
    def file(head):
        return conllu(*[" ".join(["a/0/root b/1/obj", *(f"w/{head}/l{at}" for at in range(60))])] * 30)

    sheet = relations(file(1), file(2), *[file(1)] * 10)
    assert has_dagger(sheet)
    assert "the 24 largest rows" in sheet.note


def test_a_group_has_to_pass_the_permutation_test_too():
    def run(hits):
        sentence, key = np.arange(len(hits)), np.zeros(len(hits), int)
        return [Entries(sentence, key, np.array(hits)), Entries(sentence, key, np.ones(len(hits), int))]

    old, new = run([0] * 7 + [1] * 21), run([1] * 7 + [0] + [1] * 20)
    (found,) = by_key({"old": [old] * 2, "new": [new] * 3}, "old", 1, 28, 1)["new"]
    assert found.p == pytest.approx(sign_test(7, 1), abs=0.006)


@pytest.mark.slow
def test_at_most_one_table_in_twenty_has_a_false_dagger():
    """Two real systems, whose trees for each of 300 sentences are dealt to two files by a coin."""
    names = "gold", "maltparser.goldtok", "udpipe-projective.goldtok"
    sentences = list(zip(*(blocks(corpus(f"en_ewt/{name}.conllu")) for name in names), strict=True))
    rng, tables, false = random.Random(1), int(os.environ.get("DAGGER_TABLES", 100)), 0
    for _ in range(tables):
        dealt = [(gold, *rng.sample(trees, 2)) for gold, *trees in rng.sample(sentences, 300)]
        false += has_dagger(relations(*map("".join, zip(*dealt, strict=True)), measure="f1"))
    print(f"{false} of {tables} tables have a dagger")
    assert false <= 0.05 * tables + 1.96 * (tables * 0.05 * 0.95) ** 0.5
