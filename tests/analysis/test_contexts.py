import random
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

import pytest
from msgspec.structs import replace

from tests.support import conllu, corpus, random_heads, workspace
from treeviewer.analysis.contexts import confirmation
from treeviewer.analysis.contexts.conditions import Condition, conditions
from treeviewer.analysis.contexts.finding import context_differences, hard_contexts
from treeviewer.analysis.contexts.wording import title
from treeviewer.base import progress
from treeviewer.query.building import conjoin
from treeviewer.query.syntax import unparse
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.contexts import selected_contexts

RATES = {"nsubj": 0.1, "obj": 0.15, "obl": 0.4, "advmod": 0.2, "dep": 0.9, "root": 0.05, "punct": 0.3}


@dataclass(frozen=True, eq=False)
class Word:
    id: int
    form: str
    head: int
    rel: str
    upos: str
    feats: str

    @property
    def length(self):
        return self.head and abs(self.head - self.id)


@cache
def sentences():
    """Random trees, each with a full stop."""
    rng, made = random.Random(0), []
    for _ in range(400):
        size = rng.randint(4, 12)
        heads = random_heads(rng, size)
        words = [
            Word(
                word,
                rng.choice(["a", "b", "c", "or", 'x"y', "gold.form"]),
                heads[word],
                rng.choice(["nsubj", "obj", "obl", "obl:tmod", "advmod", "dep"]) if heads[word] else "root",
                rng.choice(["NOUN", "VERB", "ADV", "PRON"]),
                rng.choice(["_", "Number=Sing", "Case=Acc,Dat|Number=Plur", "Number[psor]=Sing"]),
            )
            for word in range(1, size + 1)
        ]
        made.append([*words, Word(size + 1, ".", next(iter(heads)), "punct", "PUNCT", "_")])
    return made


def text(wrong=()):
    return conllu(
        *(
            " ".join(
                f"{w.form}/{w.head}/{'xcomp' if w in wrong else w.rel}/{w.upos}/{w.feats}" for w in words
            )
            for words in sentences()
        )
    )


def errors(seed, hard=lambda word: False):
    """Wrong words by relation and length, and nine in ten of the hard ones."""
    rng = random.Random(seed)
    return {
        word
        for words in sentences()
        for word in words
        if rng.random() < (0.9 if hard(word) else RATES[word.rel.partition(":")[0]] + 0.02 * word.length)
    }


def shuffled(seed, *systems):
    """The same errors on other words of the same relation and length."""
    rng, cells, moved = random.Random(seed), defaultdict(list), {}
    for words in sentences():
        for word in words:
            cells[word.rel.partition(":")[0], word.length].append(word)
    for cell in cells.values():
        moved.update(zip(cell, rng.sample(cell, len(cell)), strict=True))
    return [{moved[word] for word in wrong} for wrong in systems]


def late_subject(word):
    return word.rel == "nsubj" and word.id > word.head


def load(*systems, **scoring):
    return workspace(text(), *map(text, systems), **scoring)


@pytest.fixture(scope="module")
def planted():
    return load(errors(1, late_subject), errors(2))


def test_a_planted_context_is_found_and_counted(planted):
    (found,) = hard_contexts(planted.evaluations[0], None)
    wrong, cells = errors(1, late_subject), defaultdict(list)
    for word in (word for words in sentences() for word in words if word.rel == "nsubj"):
        cells[sum(word.length >= start for start in (2, 3, 4, 5, 7, 10, 15))].append(word)
    late = [word for cell in cells.values() for word in cell if late_subject(word)]
    expected = sum(
        sum(map(late_subject, cell)) * len(wrong.intersection(cell)) / len(cell) for cell in cells.values()
    )
    assert found.to_json() == {
        "title": "A subject after its head",
        "query": "gold.rel=nsubj gold.direction=left",
        "sentences": sum(any(map(late_subject, words)) for words in sentences()),
        "words": len(late),
        "wrong": len(wrong.intersection(late)),
        "expected": pytest.approx(expected),
        "p_holm": pytest.approx(0, abs=1e-6),
    }


def test_a_planted_difference_is_found_whichever_system_comes_first(planted):
    a, b = errors(1, late_subject), errors(2)
    counts = sum(map(late_subject, a - b)), sum(map(late_subject, b - a))
    found = context_differences(*planted.evaluations)[0]
    assert (found.title, found.only_a, found.only_b) == ("A subject after its head", *counts)
    turned = context_differences(*planted.evaluations[::-1])[0]
    assert (turned.title, turned.only_b, turned.only_a) == ("A subject after its head", *counts)


@pytest.mark.slow
def test_shuffled_errors_give_no_context_and_no_difference():
    systems = errors(1, late_subject), errors(2)
    runs = [load(*shuffled(seed, *systems)).evaluations for seed in range(20)]
    assert sum(not hard_contexts(a, None) for a, _ in runs) >= 19
    assert sum(not context_differences(a, b) for a, b in runs) >= 19


def test_a_system_that_only_trails_by_less_is_not_called_better():
    worse = errors(1, lambda word: word.rel == "nsubj" and not (late_subject(word) and word.upos == "NOUN"))
    found = context_differences(*load(worse, errors(2)).evaluations)
    assert all(one.only_a > 2 * one.only_b for one in found)


def test_punctuation_is_told_by_its_form_where_it_has_no_tag():
    hard = {w for words in sentences() for w in words if w.head and words[w.head - 1].upos == "ADV"}
    files = (content.replace("PUNCT", "PONCT") for content in (text(), text(errors(4, hard.__contains__))))
    table = workspace(*files).evaluation()
    found = hard_contexts(table, None)[0]
    assert found.words == sum(word.form != "." for word in hard) == table.select(found.query).count


def test_long_arcs_are_no_context():
    assert hard_contexts(load(errors(3, lambda word: word.length >= 5)).evaluation(), None) == []


def test_a_large_corpus_is_searched_in_part_and_counted_whole(planted, monkeypatch):
    (whole,) = hard_contexts(planted.evaluations[0], None)
    monkeypatch.setattr(confirmation, "MOST_SEARCHED", 800)
    (found,) = hard_contexts(planted.evaluations[0], None)
    assert (found.query, found.words, found.wrong) == (whole.query, whole.words, whole.wrong)
    assert found.p_holm < whole.p_holm


@pytest.mark.slow
@pytest.mark.parametrize("scoring", [{}, {"labels": "full"}])
def test_every_condition_holds_where_its_query_does(scoring):
    gold = text() + conllu("a/0/root/NOUN b/0/obj/VERB c/0/obj/NOUN")
    table = workspace(gold, gold, **scoring).evaluation()
    words = table.comparison.gold.word
    found = conditions(table, words)
    assert {"form", "feature", "degree", "child", "sibling", "between"} <= {one.kind for one in found}
    for one in found:
        assert (one.holds(words) == table.select(unparse(one.query)).rows).all(), one


def test_a_query_leaves_out_punctuation_and_unaligned_words():
    hard = {w for words in sentences() for w in words if w.head and words[w.head - 1].upos == "ADV"}
    system = text(errors(4, hard.__contains__))
    # One letter moves to the next word, so that neither is aligned.
    glued = conllu("ab/2/obj/NOUN c/0/root/ADV"), conllu("a/2/obj/NOUN bc/0/root/ADV")
    table = workspace(text() + glued[0], system + glued[1]).evaluation()
    found = hard_contexts(table, None)[0]
    assert found.title == "A dependent of an adverb"
    assert found.words == sum(word.upos != "PUNCT" for word in hard) == table.select(found.query).count
    assert found.wrong == table.select(f"{found.query} error=any").count


@pytest.mark.parametrize("name", ["contexts", "context-differences"])
@pytest.mark.parametrize("where", ["", "gold.rel=nsubj or gold.rel=obj"])
def test_a_count_opens_its_words(planted, name, where):
    sheet = ANALYSES[name].sheet(Request(planted, where=where))
    record = sheet.records()[0]
    assert record["title"] == "A subject after its head"
    for key in ("words", "wrong") if name == "contexts" else ("fixed", "broken"):
        link = sheet.link(0, key)
        opened = replace(planted, versus=link.versus).evaluation(link.system)
        assert opened.select(conjoin(where, link.query)).count == record[key]


def test_within_a_selection_the_query_includes_it(planted):
    found = selected_contexts(Request(planted, where="gold.upos!=PRON"))[0]
    late = [word for words in sentences() for word in words if late_subject(word) and word.upos != "PRON"]
    assert found.words == len(late) == planted.evaluation().select(found.query).count


@pytest.mark.parametrize("name", ["contexts", "context-differences"])
def test_a_selection_by_a_systems_output_is_not_tested(planted, name):
    excluding = load(errors(1, late_subject), errors(2), exclude="system.rel=obj")
    for request, cause in (
        (Request(planted, where="system.rel!=obj"), "The selection"),
        (Request(excluding), "Which words are excluded"),
    ):
        sheet = ANALYSES[name].sheet(request)
        assert sheet.height == 0
        assert f"{cause} depends on a system's output" in sheet.note


@pytest.mark.slow
@pytest.mark.parametrize("name", ["contexts", "context-differences"])
@pytest.mark.parametrize("where", ["", "gold.rel=absent", "sentence.number<9"])
def test_it_says_when_nothing_is_found(name, where):
    sheet = ANALYSES[name].sheet(Request(load(set(), set()), where=where))
    assert sheet.height == 0
    assert sheet.note.startswith("No ")


def test_it_can_be_cancelled_in_the_search(planted):
    def cancel(step, done):
        if done:
            raise progress.Cancelled

    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        hard_contexts(planted.evaluations[0], None)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        ("between:VERB upos:ADV", "An adverb with a verb between it and its head"),
        ("rel:obj form:that", "The word “that” as an object"),
        ("rel:obl upos:PRON", "A pronoun as an oblique"),
        ("direction:right between:NOUN", "A word before its head, with a noun between them"),
        ("child:cop child:nsubj", "A word that governs a copula and a subject"),
        (
            "child:fixed sibling:obj",
            "A word that starts a fixed expression and whose head also governs an object",
        ),
        ("head.rel:conj head.upos:VERB", "A dependent of a verb as a conjunct"),
        ("deprel:obl:npmod head.rel:root", "An oblique (obl:npmod) whose head is the root"),
        ("feature:Case=Ine upos:NOUN", "A noun with Case=Ine"),
        ("feature:VerbForm=Fin degree:", "A word on a non-projective arc, that is finite"),
        ("rel:SBJ next.upos:NN", "A word labelled SBJ right before a word tagged NN"),
    ],
)
def test_titles(parts, expected):
    assert title([Condition(*part.split(":", 1), None) for part in parts.split()]) == expected


@pytest.mark.slow
def test_on_ewt_the_subject_after_its_head_is_hard():
    files = corpus("en_ewt/gold.conllu"), corpus("en_ewt/udpipe-projective.goldtok.conllu")
    table = workspace(*files).evaluation()
    found = hard_contexts(table, None)
    subject = next(one for one in found if one.title == "A subject after its head")
    assert (subject.words, subject.wrong, round(subject.expected)) == (100, 82, 20)
    for one in found:
        assert one.words == table.select(one.query).count
        assert one.wrong == table.select(f"{one.query} error=any").count
