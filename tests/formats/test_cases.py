"""Small inputs as people bring them, and every file of the corpus."""

import json

import pytest

from tests.support import CASES, corpus, read


@pytest.mark.parametrize(
    "folder", sorted(path.parent for path in CASES.glob("*/expected.json")), ids=lambda p: p.name
)
def test_case(folder, run):
    expected = json.loads((folder / "expected.json").read_text("utf-8"))
    files = {side: next(folder.glob(f"{side}.*")) for side in ("gold", "system")}
    outcome = run("score", *files.values(), "--format", "json")
    if expected["outcome"] == "refuse":
        place = f"{files[expected['file']]}" + (f", line {expected['line']}:" if expected["line"] else "")
        assert (outcome.status, outcome.out) == (2, "")
        assert place in outcome.err
        assert expected.get("message_has", "") in outcome.err.replace(place, "")
        return
    metrics, problems = outcome.json["systems"][0]["metrics"], outcome.json["problems"]
    found = {"gold_words": metrics["UAS"]["gold"], "system_words": metrics["UAS"]["system"]}
    found |= {f"{name.lower()}_correct": metrics[name]["correct"] for name in ("UAS", "LAS", "XPOS")}
    assert all(expected.get(key, count) == count for key, count in found.items()), found
    assert bool(problems) == bool(outcome.err)
    assert expected["warns"] in (None, bool(problems))
    assert expected.get("line") in (None, *(problem["line"] for problem in problems))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["conllx_fr/gold.conll", "conllx_fr/maltparser.conll"], (10044, 8260, 7806, 7637)),
        (["fr_sequoia/gold.conllu", "conllx_fr/maltparser.conll"], (10044, 8260, 7806, 7637)),
        (["conll09_fr/mate.conll09"], (10044, 8335, 7960, 7837)),
        (["conllx_fr/gold.conll", "conll09_fr/mate.conll09"], (10044, 8335, 7960, 7837)),
    ],
)
def test_other_formats_have_the_counts_of_a_direct_recount(files, expected, run):
    cut, full = (
        run("score", *map(corpus, files), "--labels", labels, "--format", "json").json["systems"][0][
            "metrics"
        ]
        for labels in ("universal", "full")
    )
    assert (
        cut["UAS"]["gold"],
        cut["UAS"]["correct"],
        cut["LAS"]["correct"],
        full["LAS"]["correct"],
    ) == expected


@pytest.mark.parametrize(
    ("name", "kind", "sentences"),
    [
        ("en_ewt/dev.gold.conllu", "conllu", 2001),
        ("parseme_fr/gold.cupt", "cupt", 456),
        ("parseme_fr/lexicon-baseline.cupt", "cupt", 456),
        ("streusle/streusle.ud_test.conllulex", "conllulex", 535),
        ("up_en_ewt/en_ewt-up-dev.conllu", "up", 2002),
        ("up_en_ewt/en_ewt-up-test.conllu", "up", 2077),
    ],
)
def test_corpus_file_is_read_cleanly(name, kind, sentences):
    treebank = read(corpus(name))
    assert (treebank.format, treebank.sentence_count, treebank.problems) == (kind, sentences, ())
    assert treebank.parsed.all()
