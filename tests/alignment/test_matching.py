"""Files that differ as wholes. What a sentence scores must not depend on what happened to the others."""

import random
import re

import numpy as np
import pytest

from tests.support import ROOT, blocks, compare, conllu, corpus, counts, official, read, with_cells
from treeviewer.alignment import build, word_matching
from treeviewer.base.errors import InputError

PAIRS = [
    ("en_ewt/gold.conllu", "en_ewt/udpipe-projective.goldtok.conllu"),
    ("en_ewt/gold.conllu", "en_ewt/udpipe-projective.raw.conllu"),
    ("conll2018/fr_sequoia/gold.conllu", "conll2018/fr_sequoia/ArmParser.conllu"),
    ("he_iahltwiki/gold.conllu", "he_iahltwiki/udpipe.raw.conllu"),
    ("zh_gsdsimp/gold.conllu", "zh_gsdsimp/udpipe.raw.conllu"),
]


def hits_by_system_sentence(comparison):
    system = comparison.alignment.system
    return system.per_sentence(comparison.right[comparison.system_row])


def kinds(comparison):
    return {group.title: group.count for group in comparison.alignment.problems}


def without_comments(text):
    return re.sub(r"(?m)^#.*\n", "", text)


@pytest.mark.slow
@pytest.mark.parametrize("ids", [True, False], ids=["ids", "no ids"])
@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[1])
def test_missing_and_extra_sentences_shift_nothing(pair, ids):
    gold, system = map(corpus, pair)
    clean, sentences, rng = hits_by_system_sentence(compare(gold, system)), blocks(system), random.Random(1)
    kept = [n for n in range(len(sentences)) if rng.random() > 0.05 and not 100 <= n < 160]
    texts = [sentences[n] for n in kept]
    texts.insert(20, conllu("Purple/2/amod zebras/3/nsubj juggle/0/root"))
    comparison = compare(gold, "".join(texts) if ids else without_comments("".join(texts)))
    assert np.delete(hits_by_system_sentence(comparison), 20).tolist() == clean[kept].tolist()
    assert kinds(comparison)["Extra sentence"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("pair", PAIRS, ids=lambda pair: pair[1])
def test_shuffled_sentences_score_as_before(pair):
    gold, system = map(corpus, pair)
    sentences = blocks(system)
    random.Random(2).shuffle(sentences)
    found, expected = counts(compare(gold, "".join(sentences)))["LAS"], counts(compare(gold, system))["LAS"]
    if "goldtok" in pair[1]:
        assert found == expected
    else:  # With no ids to go by, equal scraps of text can trade places.
        assert found[0] == pytest.approx(expected[0], rel=0.003)


ESCAPES = {"(": "-LRB-", ")": "-RRB-"}


@pytest.mark.slow
@pytest.mark.parametrize("pair", PAIRS[:3], ids=lambda pair: pair[1])
def test_lower_case_and_escapes_score_as_before(pair):
    gold, system = map(corpus, pair)
    text = with_cells(
        system.read_text("utf-8"), lambda c: [c[0], ESCAPES.get(c[1], c[1].lower().replace(" ", "_")), *c[2:]]
    )
    comparison = compare(gold, without_comments(text))
    assert counts(comparison) == counts(compare(gold, system))
    assert set(kinds(comparison)) == {"Changed form"}


@pytest.mark.slow
@pytest.mark.parametrize("pair", PAIRS[:2], ids=lambda pair: pair[1])
def test_unknown_words_and_a_missing_sentence(pair):
    gold, system = map(corpus, pair)
    clean, sentences = hits_by_system_sentence(compare(gold, system)), blocks(system)
    texts = [
        re.sub(r"(?m)^(4|9)\t[^\t]+", r"\1\t<unk>", text)
        if "-" not in "".join(re.findall(r"(?m)^[\d-]+", text))
        else text
        for text in sentences
    ]
    found = hits_by_system_sentence(compare(gold, without_comments("".join(texts[:50] + texts[51:]))))
    # Where the system cut its own tokens, a lost form can leave it open which gold word was meant.
    differing = np.count_nonzero(found != np.delete(clean, 50))
    assert differing <= (0 if "goldtok" in pair[1] else 0.03 * len(found))


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["fr_sequoia", "he_iahltwiki"])
def test_dropped_multiword_token_lines(folder):
    gold, system = corpus(f"{folder}/gold.conllu"), corpus(f"{folder}/udpipe.goldtok.conllu")
    comparison = compare(gold, re.sub(r"(?m)^(\d+-\d+\t|#).*\n", "", system.read_text("utf-8")))
    names = ["Sentences", "Words", "UPOS", "UAS", "LAS", "MLAS"]
    assert counts(comparison, names) == counts(compare(gold, system), names)
    # Hebrew's words spell out their tokens, so there the text is unchanged and nothing needs repair.
    assert list(kinds(comparison)) == ["Multiword-token line dropped"] * (folder == "fr_sequoia")


GOLD = [
    "The/2/det dog/3/nsubj barked/0/root twice/3/advmod",
    "Thanks/0/root !/1/punct",
    "A/2/det cat/3/nsubj slept/0/root there/3/advmod",
    "Thanks/0/root !/1/punct",
]


def named(sentences):
    return "".join(f"# sent_id = {name}\n" + conllu(text) for name, text in sentences)


def test_ids_tell_which_of_two_equal_sentences_is_missing():
    comparison = compare(named(enumerate(GOLD)), named([(0, GOLD[0]), (3, GOLD[3])]))
    assert comparison.per_sentence(comparison.right).tolist() == [4, 0, 0, 2]


def test_missing_sentences_count_in_both_totals_unless_only_common_ones_are_scored():
    gold, system = conllu(*GOLD), conllu(GOLD[0], "Other/0/root words/1/dep here/1/dep", GOLD[2], GOLD[3])
    assert counts(compare(gold, system))["LAS"] == (10, 12, 15)
    assert counts(compare(gold, system, sentences="common"))["LAS"] == (10, 10, 10)


def test_a_sentence_cut_short():
    comparison = compare(conllu(*GOLD), conllu("The/2/det dog/0/root", *GOLD[1:]))
    assert counts(comparison)["LAS"] == (9, 12, 12)
    assert kinds(comparison) == {"Sentence cut short": 1}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changed", "hits"),
    [("The/2/det x/3/nsubj barked/0/root y/3/advmod", 12), ("The/2/det x/3/nsubj z/0/root y/3/advmod", 8)],
)
def test_a_match_needs_half_of_the_forms_or_the_same_id_and_place(changed, hits):
    system = [changed, *GOLD[1:]]
    assert counts(compare(conllu(*GOLD), conllu(*system)))["LAS"][0] == hits
    gold, numbered = named(enumerate(GOLD)), list(enumerate(system))
    assert counts(compare(gold, named(numbered)))["LAS"][0] == 12
    assert counts(compare(gold, named([*numbered[1:], numbered[0]])))["LAS"][0] == hits


@pytest.mark.slow
def test_another_text_is_refused():
    with pytest.raises(InputError, match="not a parse of the text"):
        compare(corpus("en_ewt/gold.conllu"), corpus("en_ewt/dev.gold.conllu"))


def test_only_fully_parsed_sentences():
    system = conllu(GOLD[0].replace("/0/root", "/_/root"), GOLD[1].replace("/1/", "/0/"), *GOLD[2:])
    assert counts(compare(conllu(*GOLD), system, sentences="parsed"))["LAS"] == (6, 6, 6)


def overlapping(offset, tokens):
    """Multiword tokens of two letters, which start one letter apart in the two files."""
    rng, rows = random.Random(offset), []
    for form in ["a"] * offset + ["aa"] * (tokens - offset) + ["a"] * offset:
        rows.append(
            f"1-2\t{form}"
            + "\t_" * 8
            + "\n"
            + conllu(f"{rng.choice('xyz')}/0/root {rng.choice('xyz')}/1/dep")
        )
    return "".join(rows)


@pytest.mark.slow
def test_a_long_run_of_overlapping_tokens_is_aligned_as_officially():
    gold, system = overlapping(0, 300), overlapping(1, 300)
    expected = official(gold, system)
    assert counts(compare(gold, system), expected) == expected


def test_a_longer_run_is_cut_with_a_warning(monkeypatch):
    monkeypatch.setattr(word_matching, "MAX_REGION", 100)
    comparison = compare(overlapping(0, 300), overlapping(1, 300))
    assert "Overlapping multiword tokens" in kinds(comparison)
    assert len(read(overlapping(0, 300))) == counts(comparison)["Words"][1]


def test_an_unchanged_scrap_between_changed_sentences_is_aligned():
    gold = conllu(
        "We/2/nsubj met/0/root there/2/advmod today/2/obl So/6/dep long/2/dep we/8/nsubj "
        "said/2/dep to/10/case them/8/obl"
    )
    system = conllu(
        "We/2/nsubj met/0/root <unk>/2/advmod today/2/obl",
        "So/2/dep long/0/root",
        "we/2/nsubj said/0/root <unk>/4/case them/2/obl",
    )
    assert counts(compare(gold, system))["Words"] == (10, 10, 10)


def fault(name):
    return [
        (ROOT / "tests" / "faults" / name / f"{side}.conllu").read_text("utf-8") for side in ("gold", "sys")
    ]


def test_an_over_split_output_that_was_cut_short_is_scored():
    gold, system = fault("half-file-refused")
    comparison = compare(gold, system)
    assert counts(comparison, ["LAS"])["LAS"] == (6, 25, 25)
    assert kinds(comparison) == {"Missing sentence": 3}
    assert kinds(compare(system, gold)) == {"Extra sentence": 3}


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: re.sub("# sent_id.*\n", "", text),
        lambda text: text.replace("00", "NUM"),
    ],
    ids=["digits", "digits without ids", "placeholders"],
)
def test_a_sentence_of_the_same_place_and_length_is_matched(change):
    comparison = compare(*map(change, fault("same-place-called-missing")))
    assert counts(comparison, ["LAS"])["LAS"] == (9, 9, 9)
    assert kinds(comparison) == {"Changed form": 2}


def test_ids_and_lengths_alone_do_not_make_another_text_the_golds():
    gold, _ = fault("same-place-called-missing")
    with pytest.raises(InputError, match="not a parse"):
        compare(gold, with_cells(gold, lambda c: [c[0], f"other{c[0]}", *c[2:]]))


@pytest.mark.slow
@pytest.mark.parametrize("language", ["english", "french", "hebrew"])
def test_the_golds_own_words_align_as_they_do_by_their_spans(language, monkeypatch):
    text = (ROOT / "samples" / f"{language}.gold.conllu").read_text("utf-8")
    quick = build.align(read(text), read(text, is_gold=False))
    monkeypatch.setattr(build, "_same_words", lambda *_: False)
    by_spans = build.align(read(text), read(text, is_gold=False))

    def parts(one):
        segments = [side for both in (one.tokens, one.sentences) for side in (both.gold, both.system)]
        return [part.tolist() for part in (one.partner, one.home, one.missing, *segments)]

    assert parts(quick) == parts(by_spans)
