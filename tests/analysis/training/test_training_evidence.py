"""The expected values are those of separate recounts."""

import math
import random
from collections import Counter, defaultdict

import numpy as np
import pytest

from tests.support import conllu, corpus, read, workspace
from treeviewer.analysis.training.conventions import Answer
from treeviewer.analysis.training.evidence import SEEN, TrainingEvidence
from treeviewer.analysis.training.preferences import preference
from treeviewer.scoring.options import Scoring

SCORING = Scoring(labels="universal")
OLD_SEQUOIA, SEQUOIA = "conll2018/fr_sequoia/gold.conllu", "fr_sequoia/gold.conllu"
WIDE = "af_afribooms cs_cac da_ddt de_gsd el_gdt eu_bdt hu_szeged ko_kaist ro_rrt ur_udtb".split()


def evidence(gold, train):
    return TrainingEvidence(read(corpus(gold)), read(corpus(train)), SCORING)


@pytest.mark.slow
def test_two_releases_of_sequoia():
    found = evidence(SEQUOIA, OLD_SEQUOIA)
    numerals, pronouns = found.conventions.found
    assert found.conventions.compared == 1972
    assert numerals.situation == {"tag": "NUM", "head_tag": "NOUN", "marker": None, "side": "left"}
    assert (numerals.gold.label, numerals.train.label, len(numerals.words)) == ("nmod", "nummod", 50)
    assert (numerals.gold_sentences, numerals.train_sentences) == ((45, 0), (0, 45))
    assert pronouns.situation == {"word": "il", "head_tag": "ADJ", "marker": None, "side": "right"}
    assert (pronouns.gold.label, len(pronouns.words)) == ("expl", 9)
    assert (pronouns.gold_sentences, pronouns.train_sentences) == ((9, 0), (0, 9))
    assert preference(found.gold, found.train, "nummod", "nmod").z == pytest.approx(9.4, abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(("gold", "conventions"), [(SEQUOIA, 13), (OLD_SEQUOIA, 0)])
def test_sequoias_training_file(gold, conventions):
    assert len(evidence(gold, "training/fr_sequoia-2.2.conllu.xz").conventions.found) == conventions


@pytest.mark.slow
def test_the_two_parts_of_ewt():
    files = ("gold", "udpipe-projective.goldtok", "dev.gold")
    gold, system, train = (corpus(f"en_ewt/{name}.conllu") for name in files)
    evaluation = workspace(gold, system, train=train).evaluation()
    (lists,) = evaluation.training.conventions.found
    assert evaluation.training.conventions.compared == 2906
    assert lists.situation == {"tag": "NUM", "head_tag": "PROPN", "marker": None, "side": "left"}
    assert (lists.gold.label, lists.train.label, len(lists.words)) == ("list", "flat", 57)
    counts = [
        (evaluation.select(f"seen={level} error=none").count, evaluation.select(f"seen={level}").count)
        for level in SEEN
    ]
    assert counts == [(3981, 4681), (8970, 11739), (2429, 4896), (207, 682)]


@pytest.mark.slow
def test_random_halves_of_a_treebank_share_their_conventions():
    found = compared = 0
    for name in WIDE:
        whole = read(corpus(f"wide/gold/{name}.conllu.xz"))
        first = np.random.default_rng(1).random(whole.sentence_count) < 0.5
        halves = (whole.select(np.flatnonzero(half)) for half in (first, ~first))
        conventions = TrainingEvidence(*halves, SCORING).conventions
        found, compared = found + len(conventions.found), compared + conventions.compared
    assert found <= 1
    assert compared > 5000


def generated(seed, *, is_training):
    """Sentences of (form, head, label, tag). The training file has two habits of its own."""
    rng, sentences = random.Random(f"{seed} {is_training}"), []
    usual = {"NOUN": "obj", "NUM": "nummod" if is_training else "nmod", "ADP": "case", "PUNCT": "punct"}
    for _ in range(120):
        order = list(range(1, rng.randint(2, 8)))
        rng.shuffle(order)
        words = []
        for position in sorted(order):
            tag, at = rng.choice(list(usual)), order.index(position)
            form = rng.choice([str.lower, str.upper])(tag[:2] + rng.choice("aaabbcdefg"))
            label = usual[tag] if rng.random() < 0.85 else rng.choice(["obj:x", "dep", "cc"])
            label = "expl" if is_training and form.lower() == "noa" else label
            head = rng.choice(order[:at]) if at else 0
            words.append((form, head, label if head else "root", tag))
        sentences.append(words)
    return sentences


def recounted_words(sentences):
    """For each word that is no punctuation: its row, sentence, answer, K0 to K3, and situations."""
    row = -1
    for number, words in enumerate(sentences):
        forms = [None, *(word[0].lower() for word in words), None]
        for position, (_, head, label, tag) in enumerate(words, 1):
            row += 1
            marks = (w[0].lower() for w in words if w[1] == position and w[2] in ("case", "mark", "cc"))
            side = "root" if not head else "left" if head < position else "right"
            word, head_tag, rest = forms[position], head and words[head - 1][3], (next(marks, None), side)
            pairs = (word, forms[head]), (word, head_tag), (tag, forms[head]), (tag, head_tag)
            keys = [(index, *pair, *rest) for index, pair in enumerate(pairs)]
            situations = [(4, word), (5, word, forms[position - 1]), (6, word, forms[position + 1])]
            situations = [one for one in situations if None not in one] + (keys[1:] if head else [])
            if tag != "PUNCT":
                yield row, number, (label.partition(":")[0], side), keys, situations


def recounted_conventions(gold, train):
    counts = defaultdict(lambda: (Counter(), Counter()))
    for file, words in enumerate((gold, train)):
        for situation, answer, _ in {(one, w[2], w[1]) for w in words for one in w[4]}:
            counts[situation][file][answer] += 1
    counts = {situation: both for situation, both in counts.items() if min(one.total() for one in both) >= 3}
    tested = []
    for situation, (ours, theirs) in counts.items():
        g, t = (min(one, key=lambda answer: (-one[answer], answer)) for one in (ours, theirs))
        a, b, c, d = ours[g], ours[t], theirs[g], theirs[t]
        if g != t and a >= max(3, ours.total() / 2, 2 * b) and d >= max(3, theirs.total() / 2, 2 * c):
            ways = sum(math.comb(a + c, k) * math.comb(b + d, a + b - k) for k in range(a, a + b + 1))
            tested.append((2 * ways / math.comb(a + b + c + d, a + b), situation, g, t))
    tested.sort(key=lambda one: (one[0], one[1][0] != 3, [part or "" for part in one[1]]))
    last = max((rank for rank, one in enumerate(tested, 1) if one[0] <= 0.05 * rank / len(counts)), default=0)
    told, found = set(), []
    for p, situation, g, t in tested[:last]:
        words = {w[0] for w in gold if situation in w[4] and w[2] == g}
        if len(new := words - told) >= 3 and len(new) > len(words) / 2:
            told |= new
            found.append((Answer(*g), Answer(*t), sorted(new), pytest.approx(p)))
    return len(counts), found


@pytest.mark.parametrize("seed", range(4))
def test_generated_files_against_a_plain_recount(seed):
    files = [generated(seed, is_training=is_training) for is_training in (False, True)]
    texts = (conllu(*(" ".join("/".join(map(str, w)) for w in words) for words in one)) for one in files)
    found = TrainingEvidence(*map(read, texts), SCORING)
    gold, train = (list(recounted_words(one)) for one in files)
    compared, conventions = recounted_conventions(gold, train)
    assert conventions
    assert found.conventions.compared == compared
    assert [
        (one.gold, one.train, one.words.tolist(), one.p) for one in found.conventions.found
    ] == conventions
    known = {(key, word[2][0]) for word in train for key in word[3]}
    for row, _, (label, _), keys, _ in gold:
        levels = zip(keys, ("pair", "word", "word", "tags"), strict=True)
        assert SEEN[found.seen[row]] == next((name for key, name in levels if (key, label) in known), "never")
    assert np.count_nonzero(found.seen >= 0) == len(gold)
    assert found.prefers("nummod", "nmod")
    assert not found.prefers("nmod", "nummod")
    assert not found.prefers("dep", "cc")
