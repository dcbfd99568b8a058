import lzma
import random
import re
from collections import defaultdict
from functools import cache

import numpy as np
import polars as pl
import pytest
from msgspec.structs import replace

from tests.support import FAULTS, corpus, random_heads, read, with_cells, workspace
from treeviewer.analysis.contexts import finding, malformed_trees
from treeviewer.analysis.contexts.finding import hard_sentences
from treeviewer.analysis.contexts.sentence_conditions import sentence_conditions
from treeviewer.query.building import conjoin
from treeviewer.query.syntax import unparse
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.findings import findings_json
from treeviewer.tables.opening import opening

RATES = {"root": 0.05, "nsubj": 0.1, "obj": 0.15, "obl": 0.3}
GENRES = ["news", "wiki", 'so-called "fiction"']


@cache
def sentences():
    """Each has comments, words as (head, label, tag), and the first word of its multiword token or 0."""
    rng, made = random.Random(0), []
    for number in range(300):
        heads = random_heads(rng, rng.randint(5, 12))
        words = [
            (
                head,
                rng.choice(["nsubj", "obj", "obl"]) if head else "root",
                rng.choice(["VERB", *["NOUN"] * 5]),
            )
            for _, head in sorted(heads.items())
        ]
        genre = rng.randrange(3)
        comments = {
            "sent_id": f"{['n', 'nw', 'f'][genre]}{number}",
            "genre": GENRES[genre],
            "speaker": rng.choice("AB"),
            "text": rng.choice(["So", "so"]) + rng.choice(["", "."]),
        }
        made.append((comments, words, rng.randint(1, 3) if rng.random() < 0.3 else 0))
    return made


def text(change=lambda sentence, word: word, *, bare=False):
    lines = []
    for sentence in sentences():
        comments, words, token = sentence
        lines += [] if bare else [f"# {key} = {value}" for key, value in comments.items()]
        for number, word in enumerate(words, 1):
            head, label, tag = change(sentence, word)
            if number == token and not bare:
                lines.append(f"{number}-{number + 1}\tww" + "\t_" * 8)
            lines.append(f"{number}\tw\t_\t{tag}\t_\t_\t{head}\t{label}\t_\t_")
        lines.append("")
    return "\n".join(lines) + "\n"


def mislabelling(hard=lambda sentence: False):
    rng = random.Random(1)

    def change(sentence, word):
        is_wrong = rng.random() < RATES[word[1]] + (0.3 if hard(sentence) else 0)
        return word[0], "dep" if is_wrong else word[1], word[2]

    return change


def off_by_one():
    """As if the line of a multiword token had been counted as a word."""
    noise = mislabelling()

    def change(sentence, word):
        head, *rest = noise(sentence, word)
        return head + bool(sentence[2] and head >= sentence[2]), *rest

    return change


def is_fiction(sentence):
    return sentence[0]["genre"] == GENRES[2]


@pytest.fixture(scope="module")
def hard_genre():
    return workspace(text(), text(mislabelling(is_fiction)))


def test_a_hard_genre_is_found_once_and_counted(hard_genre):
    change, cells = mislabelling(is_fiction), defaultdict(list)
    for sentence in sentences():
        for number, word in enumerate(sentence[1], 1):
            length = word[0] and abs(word[0] - number)
            cell = word[1], sum(length >= start for start in (1, 2, 3, 4, 5, 7, 10, 15))
            cells[cell].append((is_fiction(sentence), change(sentence, word) != word))
    inside = [wrong for cell in cells.values() for fiction, wrong in cell if fiction]
    expected = sum(
        sum(fiction for fiction, _ in cell) * sum(wrong for _, wrong in cell) / len(cell)
        for cell in cells.values()
    )
    ((found, _),) = hard_sentences(hard_genre.evaluation())
    assert found.to_json() == {
        "title": 'A sentence whose genre is “so-called "fiction"”',
        "query": r'sentence.meta.genre="so-called \"fiction\""',
        "sentences": sum(map(is_fiction, sentences())),
        "words": len(inside),
        "wrong": sum(inside),
        "expected": pytest.approx(expected),
        "p_holm": pytest.approx(0, abs=1e-9),
    }
    assert findings_json(Request(hard_genre))["sentences"] == [found.to_json()]
    first = opening(Request(hard_genre))[0]
    assert first.query == found.query
    assert f"{sum(inside) / len(inside):.0%} of the words are wrong" in first.text


@pytest.mark.parametrize("where", ["", "gold.rel=obl", "relation=obj"])
def test_every_count_opens_its_sentences(hard_genre, where):
    sheet = ANALYSES["contexts"].sheet(Request(hard_genre, where=where))
    record = sheet.records()[0]
    assert record["title"].startswith("A sentence whose genre")
    opened = {
        key: hard_genre.evaluation().select(conjoin(where, sheet.link(0, key).query))
        for key in ("sentences", "words", "wrong")
    }
    assert np.count_nonzero(opened["sentences"].per_sentence) == record["sentences"]
    assert (opened["words"].count, opened["wrong"].count) == (record["words"], record["wrong"])


def test_heads_off_by_one_after_a_multiword_token_open_the_findings():
    loaded = workspace(text(), text(off_by_one()))
    with_token = sum(bool(token) for *_, token in sentences())
    assert opening(Request(loaded))[0].text.startswith(f"In {with_token} sentences with a multiword token, ")
    remark = f"All such cases lie in sentences with a multiword token, which are {with_token} of the 300."
    assert [remark in group.summary() for group in loaded.problems] == [True, True]


@pytest.mark.slow
@pytest.mark.parametrize("treebank", ["de_gsd", "el_gdt"])
def test_the_same_bug_in_a_real_output_opens_the_findings(treebank):
    gold, system = (corpus(f"wide/{name}/{treebank}.conllu.xz") for name in ("gold", "Stanford-18"))
    blocks = []
    for block in lzma.decompress(system.read_bytes()).decode().split("\n\n"):
        tokens = [int(first) for first in re.findall(r"(?m)^(\d+)-", block)]

        def shifted(cells, tokens=tokens):
            head = cells[6] if cells[6] == "_" else int(cells[6]) + sum(at <= int(cells[6]) for at in tokens)
            return [*cells[:6], str(head), *cells[7:]]

        blocks.append(with_cells(block, shifted))
    loaded = workspace(gold, "\n\n".join(blocks))
    assert "sentences with a multiword token" in opening(Request(loaded))[0].text
    assert ANALYSES["contexts"].sheet(Request(loaded)).records()[0]["title"].endswith("a multiword token")
    assert "All such cases lie in sentences with a multiword token" in loaded.problems[0].summary()


def test_a_warning_looks_to_the_gold_for_comments_that_the_system_lacks():
    def change(sentence, word):
        return (0, *word[1:]) if is_fiction(sentence) else word

    group = workspace(text(), text(change, bare=True)).problems[0]
    assert "All such cases lie in sentences whose genre is" in group.summary()
    assert f"{sum(map(is_fiction, sentences()))} of the gold's 300." in group.listed()[0].message


def test_a_warning_says_nothing_of_sentences_that_share_nothing():
    broken = [comments["sent_id"] for comments, *_ in random.Random(2).sample(sentences(), 40)]
    system = text(lambda sentence, word: (0, *word[1:]) if sentence[0]["sent_id"] in broken else word)
    (group,) = workspace(text(), system).problems
    assert group.count == 40 and "such cases" not in group.summary()


def test_the_one_broken_tree_is_the_one_with_a_multiword_token():
    (group,) = workspace(
        *(FAULTS / "mwt-breaks-trees" / f"{name}.conllu" for name in ("gold", "sys"))
    ).problems
    assert "sentences with a multiword token, which are 1 of the 2." in group.summary()


def test_sound_files_are_not_searched_for_conditions(monkeypatch):
    monkeypatch.setattr(malformed_trees, "_shared_condition", None)
    assert workspace(text(), text(mislabelling())).problems == []


def test_long_sentences_are_no_kind():
    gold = "\n\n".join(
        f"# size = {'long' if len(words) > 10 else 'short'}\n{block}"
        for (_, words, _), block in zip(sentences(), text().split("\n\n"), strict=False)
    )
    system = text(mislabelling(lambda sentence: len(sentence[1]) > 10))
    assert hard_sentences(workspace(f"{gold}\n\n", system).evaluation()) == []


def test_even_errors_give_no_statement():
    assert opening(Request(workspace(text(), text(mislabelling())))) == []


def runs_with_a_kind(evaluation, monkeypatch):
    conditions, found = sentence_conditions(evaluation.gold), 0
    for seed in range(40):
        order = np.random.default_rng(seed).permutation(evaluation.gold.sentence_count)
        shuffled = [replace(one, holds=one.holds[order]) for one in conditions]
        monkeypatch.setattr(finding, "sentence_conditions", lambda _, shuffled=shuffled: shuffled)
        found += bool(hard_sentences(evaluation))
    return found


def test_shuffled_conditions_confirm_no_kind(hard_genre, monkeypatch):
    assert runs_with_a_kind(hard_genre.evaluation(), monkeypatch) <= 2


@pytest.mark.slow
def test_shuffled_conditions_confirm_no_kind_on_ewt(monkeypatch):
    files = corpus("en_ewt/gold.conllu"), corpus("en_ewt/udpipe-projective.goldtok.conllu")
    assert runs_with_a_kind(workspace(*files).evaluation(), monkeypatch) <= 2


def test_every_condition_holds_where_its_query_does():
    loaded = workspace(text().replace("# sent_id = f1", "# newdoc id = d\n# sent_id = f1"), text())
    files = pl.Series(["a.conllu"] * 100 + ["b.conllu"] * 200)
    table = loaded.with_gold(replace(loaded.gold, sentence_files=files)).evaluation()
    found = sentence_conditions(table.gold)
    assert len(found) == 15
    for one in found:
        assert (one.holds == (table.select(unparse(one.query)).per_sentence > 0)).all(), one.phrase


def test_a_sentence_keeps_its_file_when_others_are_left_out():
    gold = replace(read(text()), sentence_files=pl.Series(["a"] * 100 + ["b"] * 200))
    assert gold.select(np.array([5, 100])).files.to_list() == ["a", "b"]


def test_the_fields_of_multiword_tokens_and_files():
    folder = FAULTS / "mwt-breaks-trees"
    table = workspace(folder / "gold.conllu", folder / "sys.conllu").evaluation()
    queries = "gold.mwt=true", "system.mwt=yes", "sentence.mwt=true", 'sentence.file="gold.conllu"'
    assert [table.select(query).count for query in queries] == [2, 2, 5, 8]


@pytest.mark.slow
def test_what_nearly_all_sentences_have_is_no_statement():
    loaded = workspace(*(corpus(f"wide/{name}/cu_proiel.conllu.xz") for name in ("gold", "Stanford-18")))
    assert any("lower-case" in found.title for found, _ in hard_sentences(loaded.evaluation()))
    assert not any("lower-case" in statement.text for statement in opening(Request(loaded)))
