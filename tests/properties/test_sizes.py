"""Both sides of every size at which the code takes another way. Where it is large, it is lowered."""

import gzip
import importlib
import pkgutil
import random
from functools import cache

import pytest
from pytest import approx

import treeviewer
from tests.properties.cases import SEEDS, make_case, write
from tests.properties.recount import METRICS, Recount, share
from tests.properties.treebanks import Parse, Word, random_gold, random_parse

PLAIN = {"punct": "include", "mwe": "annotated", "labels": "auto", "ignore_case": False, "sentences": "all"}
# These only save time or memory, so no result may depend on them.
BATCHES = {
    "CHUNK": 97,
    "_SPOOL_IN_MEMORY": 50,
    "_FIRST_ROWS": 5,
    "_BUNDLES_AT_ONCE": 3,
    "_PAIRS_AT_ONCE": 7,
    "KEPT_COLUMNS": 1,
    "_KEPT_RESULTS": 1,
}


@cache
def modules():
    found = (one.name for one in pkgutil.walk_packages(treeviewer.__path__, "treeviewer."))
    return [importlib.import_module(name) for name in found if not name.endswith("__main__")]


@pytest.fixture
def lower(monkeypatch):
    """Sets constants in every module that has them."""

    def set_all(**constants):
        for name, value in constants.items():
            owners = [module for module in modules() if name in vars(module)]
            assert owners, name
            for module in owners:
                monkeypatch.setattr(module, name, value)

    return set_all


def compared(folder, gold, *systems):
    return treeviewer.compare(*write(folder, gold, *systems)), Recount(gold, systems, PLAIN)


def assert_counts(result, recount, metrics):
    found = {name: result.scores[name] for name in metrics}
    assert {name: (one.correct, one.gold, one.system) for name, one in found.items()} == {
        name: recount.counts(result.name, name) for name in metrics
    }


def star(size, home=0):
    """A sentence whose words all hang on the first."""
    root = Word(f"top{home}", home, upos="VERB")
    return [
        root,
        *(Word(f"w{home}x{at}", home, upos="NOUN", deprel="obj", head=root) for at in range(1, size)),
    ]


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS[::4])
def test_small_batches_change_no_result(seed, tmp_path, lower):
    def results():
        case = make_case(seed, tmp_path)
        tables = [case.sheet(name).records() for name in ("metrics", "findings", "features", "mwes")]
        packed = tmp_path / "gold.conllu.gz"
        packed.write_bytes(gzip.compress((tmp_path / "gold.conllu").read_bytes()))
        result = treeviewer.compare(packed, tmp_path / "b.conllu")
        between = result.where("gold.between(upos!=gold.upos) or gold.degree>0")
        return tables, result.table().rows(), between.table("gold.form", "system.degree").rows()

    before = results()
    lower(**BATCHES)
    assert results() == before


@pytest.mark.parametrize("sentences", [1, 4, 5, 30, 110])
def test_files_from_one_sentence_to_more_than_the_reader_samples(sentences, tmp_path):
    """Intervals begin at 5 sentences, and the format is told from 20 words, 10 roots and 500 lines."""
    rng = random.Random(sentences)
    gold = random_gold(rng, sentences)
    result, recount = compared(tmp_path, gold, random_parse(rng, gold, "a", own_tokens=True))
    assert_counts(result, recount, METRICS)
    for absent in ("feats.Aspect", "misc.Gloss"):
        assert result.where(f"gold.{absent}=x or has(system.{absent})").table().height == 0
    several = sum("Rel" in word.feats for word in gold.words)
    assert result.where("gold.feats.PronType=Rel").scores["UAS"].gold == several
    if sentences < 5:
        assert set(result.analysis("factors", by="gold.upos")["interval"]) == {None}


@pytest.mark.slow
@pytest.mark.parametrize("size", [1, 127, 128, 200, 201, 256, 257])
def test_sentences_past_a_byte_and_past_the_longest_edited(size, tmp_path):
    gold = Parse("gold", [star(size), star(3, 1)])
    copies = {word: Word(**vars(word) | {"partner": word}) for word in gold.words}
    for copy in copies.values():
        copy.head = copies.get(copy.head)
    copies[gold.words[-1]].deprel = "nsubj"
    system = Parse("a", [[copies[word] for word in words] for words in gold.sentences])
    result, recount = compared(tmp_path, gold, system)
    assert_counts(result, recount, ["UAS", "LAS"])
    assert result.where(f"sentence.number=1 gold.position={size} gold.children<{size}").table().height == 1
    assert result.where(f"sentence.number=1 gold.length>={size}").table().height == 0
    edited = result.analysis("trees").filter(name="LTEDS").row(0, named=True)
    words = 3 + size * (size <= 200)
    assert (edited["score"], edited["skipped"]) == (approx(share(words - 1, words)), size > 200)


@pytest.mark.slow
@pytest.mark.parametrize("sentences", [11, 12, 13, 30])
def test_lots_and_the_number_of_tested_rows_change_no_score(sentences, tmp_path, lower):
    lower(MOST_UNITS=12, INTERVALS=12)
    rng = random.Random(sentences)
    gold = random_gold(rng, sentences)
    result, recount = compared(tmp_path, gold, *(random_parse(rng, gold, name) for name in "ab"))
    table = result.analysis("factors", by="sentence.number", baseline="a")
    for name in "ab":
        rows = [[row.right for row in recount.rows(name) if row.sentence == at] for at in range(sentences)]
        expected = {str(at): share(sum(right), len(right)) for at, right in enumerate(rows, 1)}
        assert dict(table["key", f"score:{name}"].rows()) == approx(expected)
    las = result.analysis("metrics", baseline="a").filter(key="LAS").row(0, named=True)
    assert las["difference:b"] == approx(recount.score("b", "LAS") - recount.score("a", "LAS"))
    assert las["low:b"] <= las["difference:b"] <= las["high:b"]


@pytest.mark.slow
def test_a_file_past_the_real_sizes(tmp_path):
    """Over 4,000 sentences, 60 rows, 65,536 forms, 100,000 words and one block of the reader."""
    rng = random.Random(1)
    gold = random_gold(rng, 21_000)
    result, recount = compared(tmp_path, gold, *(random_parse(rng, gold, name) for name in "ab"))
    assert len(gold.words) > 100_000
    assert (tmp_path / "gold.conllu").stat().st_size > 4 << 20
    assert_counts(result, recount, ["UAS", "LAS", "UPOS", "UFeats"])
    table = result.analysis("factors", by="gold.frame", baseline="a", measure="recall")
    assert 0 < table["p:b"].count() <= 60 < table.height
    assert sum(one["words"] for one in result.findings()["kinds"]) == sum(r.wrong for r in recount.rows("a"))
