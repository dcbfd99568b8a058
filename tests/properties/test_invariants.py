"""What must not change a number, and what must not raise one."""

import random
from dataclasses import replace

import pytest
from pytest import approx

import treeviewer
from tests.properties.cases import SEEDS, write
from tests.properties.queries import TERMS, equal_queries, random_query
from tests.properties.recount import Recount, f1, share
from tests.properties.treebanks import Parse, random_case, random_gold, random_parse, random_scoring

pytestmark = pytest.mark.parametrize("seed", SEEDS)
OF_GOLD = [term for term in TERMS if not term.of_system]


@pytest.mark.slow
def test_equal_queries_give_equal_results(seed, tmp_path):
    rng, gold, _ = random_case(seed)
    files = write(tmp_path, gold, random_parse(rng, gold, "a", own_tokens=True, drops=seed % 2))
    scoring = random_scoring(rng)
    result = treeviewer.compare(*files, **scoring)
    for _ in range(2):
        first, second = equal_queries(rng)
        assert result.where(first).table().equals(result.where(second).table()), (first, second)
        scores = [
            dict(treeviewer.compare(*files, **scoring, exclude=query).scores) for query in (first, second)
        ]
        assert scores[0] == scores[1], (first, second)


def rows_or_refusal(result, table):
    """Files without labels have no such table."""
    try:
        return result.analysis(table).rows()
    except treeviewer.TreeviewerError as error:
        return str(error)


def numbers(result):
    """Every number that is about all the systems, in an order of its own."""
    pairs = {}
    for pair in result.analysis("pairs").to_dicts():
        forward = pair["a"] < pair["b"]
        difference = pair["difference"] and round(pair["difference"] * (1 if forward else -1), 9)
        changes = [pair["fixed"], pair["broken"]][:: 1 if forward else -1]
        tests = [
            pair[key] and round(pair[key], 9)
            for key in ("p_holm", "permutation", "bootstrap", "mcnemar", "t")
        ]
        pairs[frozenset((pair["a"], pair["b"]))] = difference, changes, tests
    systems = {name: result.system(name) for name in result.systems}
    return {
        "scores": {name: (dict(one.scores), one.signature) for name, one in systems.items()},
        "relations": {name: rows_or_refusal(one, "relations") for name, one in systems.items()},
        "ranking": sorted(result.analysis("ranking").rows()),
        "agreement": rows_or_refusal(result, "agreement"),
        "pairs": pairs,
    }


@pytest.mark.slow
def test_the_order_of_files_and_the_current_system_change_no_number(seed, tmp_path):
    rng, gold, systems = random_case(seed)
    gold_file, *files = write(tmp_path, gold, *systems)
    scoring = random_scoring(rng) | {"exclude": random_query(rng, 1).text if seed % 2 else None}
    where = random_query(rng, 1, OF_GOLD).text if seed % 3 else ""
    first = treeviewer.compare(gold_file, *files, **scoring).where(where)
    second = treeviewer.compare(gold_file, *files[::-1], **scoring).where(where).system(systems[1].name)
    assert numbers(first) == numbers(second)


@pytest.mark.slow
def test_dropping_a_sentence_raises_no_recall(seed, tmp_path):
    rng = random.Random(seed)
    gold, own_tokens = random_gold(rng), seed % 2
    full = random_parse(rng, gold, "full", own_tokens=own_tokens)
    home = rng.choice([words[0].home for words in full.sentences])
    dropped = Parse(
        "dropped", [words for words in full.sentences if all(word.home != home for word in words)]
    )
    result = treeviewer.compare(
        *write(tmp_path, gold, full, dropped), **random_scoring(rng) | {"sentences": "all"}
    )
    before, after = result.system("full"), result.system("dropped")
    for metric, counts in after.scores.items():
        assert (counts.recall or 0) <= (before.scores[metric].recall or 0), metric
        if not own_tokens:
            assert (counts.f1 or 0) <= (before.scores[metric].f1 or 0), metric
    recalls = [dict(one.analysis("relations")["key", "recall"].rows()) for one in (before, after)]
    assert all((recall or 0) <= (recalls[0].get(key) or 0) for key, recall in recalls[1].items())


@pytest.mark.slow
def test_the_oracle_of_k_best_lists(seed, tmp_path):
    rng = random.Random(seed)
    gold, scoring = random_gold(rng), random_scoring(rng)
    parses = [random_parse(rng, gold, f"rank {k}") for k in (1, 2, 3)]
    lengths = [3, *(rng.randint(1, 3) for _ in gold.sentences[1:])]
    lists = [[parse.sentences[at] for parse in parses[:size]] for at, size in enumerate(lengths)]
    ranks = [replace(parse, sentences=[one[:k][-1] for one in lists]) for k, parse in enumerate(parses, 1)]
    files = write(tmp_path, gold, Parse("lists", [words for one in lists for words in one]))
    recount = Recount(gold, ranks, scoring)
    rows = [recount.rows(rank.name) for rank in ranks]
    for k, found in enumerate(
        treeviewer.compare(*files, k_best=True, **scoring).analysis("oracle").to_dicts(), 1
    ):
        best = sum(
            max(sum(row.right for row in rank if row.sentence == at) for rank in rows[:k])
            for at in range(len(lists))
        )
        right = {row.gold for rank in rows[:k] for row in rank if row.right}
        assert found["score"] == approx(f1(*recount.counts(f"rank {k}", "LAS")))
        assert (found["oracle"], found["found"]) == approx(
            (share(best, len(rows[0])), share(len(right), len(rows[0])))
        )
    assert k == 3
