"""JSON, spaCy's files and typed dependencies score as the CoNLL-U from which they were written."""

import gzip
import json
import re
import sys
import zlib
from functools import cache

import pytest

import treeviewer
from tests.formats import shapes
from tests.support import conllu, corpus, official, read, sample
from treeviewer import InputError
from treeviewer.formats.writing import as_conllu

GOLD = conllu("Dogs/2/nsubj bark/0/root", "Cats/2/nsubj sleep/0/root well/2/advmod")
DOGS = {"words": ["Dogs", "bark"], "heads": [2, 0], "labels": ["nsubj", "root"]}
CATS = {"words": ["Cats", "sleep", "well"], "heads": [2, 0, 2], "labels": ["nsubj", "root", "advmod"]}
PAIRS = [
    (sample, "english.gold", "english.udpipe"),
    (corpus, "en_ewt/gold.conllu", "en_ewt/udpipe-projective.raw.conllu"),
]


def attachment(result):
    return {
        n: (c.correct, c.gold, c.system) for n, c in result.scores.items() if n in ("Words", "UAS", "LAS")
    }


@cache
def pair(find, gold, system, with_ranges):
    """The two texts, and the official scorer's counts."""
    if not with_ranges:  # Without them, the official scorer takes raw text's words for another text.
        system = system.replace(".raw.", ".goldtok.")
    texts = [find(name).read_text("utf-8") for name in (gold, system)]
    if not with_ranges:
        texts = [re.sub(r"(?m)^\d+-\d+\t.*\n", "", text) for text in texts]
    counts = official(*texts)
    return *texts, {name: counts[name] for name in ("Words", "UAS", "LAS")}


@pytest.mark.slow
@pytest.mark.parametrize("shape", shapes.SHAPES)
@pytest.mark.parametrize("files", PAIRS, ids=lambda files: files[2])
def test_a_pair_written_again_has_the_official_counts(files, shape):
    gold, system, expected = pair(*files, shape in shapes.WITH_RANGES)
    write = shapes.SHAPES[shape]
    result = treeviewer.compare(write(gold), write(system) + "\n")
    assert (attachment(result), result.problems) == (expected, [])


@pytest.mark.slow
@pytest.mark.parametrize("shape", shapes.SHAPES)
@pytest.mark.parametrize("name", ["fr_sequoia", "he_iahltwiki", "zh_gsdsimp"])
def test_other_languages_keep_every_word_and_arc(name, shape):
    text = "\n\n".join(corpus(f"{name}/gold.conllu").read_text("utf-8").split("\n\n")[:150])
    clean, found = read(text), read(shapes.SHAPES[shape](text))
    columns = ("form", "head", "deprel")
    assert found.words.select(columns).equals(clean.words.select(columns))
    assert (found.starts.tolist(), found.problems) == (clean.starts.tolist(), ())
    if shape in shapes.WITH_RANGES:
        assert found.multiword_tokens.drop("misc").equals(clean.multiword_tokens.drop("misc"))


@pytest.mark.parametrize("shape", ["stanza", "trankit", "corenlp", "parallel"])
def test_the_text_carries_over(shape):
    text = pair(*PAIRS[0], shape in shapes.WITH_RANGES)[0]
    written = [comments["text"] for comments, _ in shapes.sentences_of(text)]
    if shape == "corenlp":  # It has no multiword tokens to hold the spacing within them.
        text, written = conllu("Hi/0/root !/1/punct").replace("_\n", "SpaceAfter=No\n", 1), ["Hi!"]
    assert read(shapes.SHAPES[shape](text)).texts.to_list() == written


def test_ids_comments_offsets_and_empty_nodes_carry_over():
    assert read(shapes.lines([DOGS | {"id": "a"}, CATS | {"sent_id": 7}])).sent_ids.to_list() == ["a", "7"]
    tokens = [
        {"id": [1, 2], "text": "du", "start_char": 0, "end_char": 2},
        {"id": 1, "text": "de", "head": 2, "deprel": "case", "start_char": 0, "end_char": 1},
        {"id": [1, 2], "text": "gap"},
        {"id": 2, "text": "le", "head": 0, "deprel": "root", "start_char": 1, "end_char": 2},
        {"id": 3, "text": ".", "head": 2, "deprel": "punct", "start_char": 2, "end_char": 3},
    ]
    treebank = read(json.dumps({"text": "du.", "sentences": [tokens], "comments": [["# sent_id = x"]]}))
    ids = [line.split("\t")[0] for line in as_conllu(treebank, [0]).strip().split("\n")]
    assert (ids, treebank.texts[0]) == (["# sent_id = x", "1-2", "1", "1.2", "2", "3"], "du.")


def test_a_range_after_a_sentence_of_one_word_is_no_empty_node():
    text = conllu("Oui/0/root") + "1-2\tdu" + "\t_" * 8 + "\n" + conllu("de/2/case le/0/root")
    assert read(shapes.token_lines(text)).texts.to_list() == ["Oui", "du"]


def test_a_minified_file_may_be_long_packed_and_in_utf16(tmp_path):
    text = json.dumps([DOGS | {"text": "é" * 300_000}] * 8 + [CATS], ensure_ascii=False)
    (path := tmp_path / "parsed").write_bytes(gzip.compress(text.encode("utf-16")))
    assert read(path).lengths.tolist() == [2] * 8 + [3]


def test_rows_keep_their_order_however_they_are_batched(monkeypatch):
    monkeypatch.setattr("treeviewer.formats.records._ROWS_AS_OBJECTS", 5)
    monkeypatch.setattr("treeviewer.formats.records._ROWS_AS_TEXTS", 10)
    found = read(shapes.lines([DOGS, CATS] * 4)).words["form"].to_list()
    assert found == (DOGS["words"] + CATS["words"]) * 4


def test_a_value_may_span_many_blocks():
    text = json.dumps({"sentences": [DOGS] * 3, "filler": ["x" * 1000] * 3000}, indent=1)
    treebank = read(f"{text}\n{json.dumps(CATS)}")
    assert (treebank.sentence_count, treebank.line_of(3)) == (4, text.count("\n") + 2)


def test_warnings_name_the_line_and_the_sentence():
    faulty = [DOGS, CATS | {"heads": [2, 0, 9]}, DOGS | {"heads": [2, 1]}]
    for text, lines in ((shapes.lines(faulty), [2, 3]), (json.dumps(faulty), [1, 1])):
        first, second = (group.examples[0] for group in read(text, is_gold=False).problems)
        assert [first.line, second.line] == lines
        assert first.message.startswith("Sentence 2: HEAD '9'")
    assert second.message.startswith("Sentence 3: The heads form a cycle")


@pytest.mark.parametrize(
    "keys",
    [
        ("heads", "labels", "pred_heads", "pred_labels"),
        ("gold_heads", "gold_labels", "heads", "labels"),
        ("head_indices_gt", "head_tags_gt", "head_indices_pred", "head_tags_pred"),
    ],
)
def test_a_prediction_beside_the_gold(keys):
    lists = ([2, 0, 2], CATS["labels"], [2, 0, 1], ["obj", "root", "advmod"])
    text = shapes.lines([{"words": CATS["words"], **dict(zip(keys, lists, strict=True))}])
    result = treeviewer.compare(text, text)
    assert (result.scores["UAS"].correct, result.scores["LAS"].correct) == (2, 1)
    assert any(f"'{keys[2]}' were taken" in problem.message for problem in result.problems)


def test_predicted_heads_do_not_get_the_golds_labels():
    assert treeviewer.compare(GOLD, shapes.lines([DOGS | {"pred_heads": [2, 0]}])).scores["LAS"].correct == 0


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (shapes.lines([DOGS, CATS | {"heads": [0, 2, 0, 2]}]), 2, "Sentence 2: It has 3 words, but 4"),
        (json.dumps([DOGS, CATS | {"labels": [4, 1, 7]}]), 1, "Sentence 2: A label is the number 4"),
        (shapes.lines([DOGS | {"heads": ["bark", "ROOT"]}]), 1, "not word numbers"),
        (shapes.lines([DOGS | {"heads": [[0.1, 0.9], [1, 0]]}]), 1, "one whole number"),
        (shapes.lines([DOGS, {"words": ["Go"]}]), 2, "no heads"),
        (shapes.lines([DOGS, CATS | {"id": [2, 3, 4]}]), 2, "first word has the ID '2'"),
        (shapes.lines([DOGS, CATS])[:-9], 2, "not valid"),
        (json.dumps([DOGS, CATS], indent=1)[:-2], 32, "cut short"),
        ('{"learning_rate": 0.1, "heads": 8}', 1, "holds no trees"),
        ('{"id": "1", "tops": [0], "nodes": [], "edges": []}', 1, "semantic graph"),
        ('{"a": ' + "[" * 100_000, 1, "nested too deeply"),
        ('{"tokens": [{"id": 0, "start": 0, "end": 2, "dep": "ROOT"}]}', 1, "spaCy's JSON, but the key"),
        (json.dumps({"words": ["a"] * 10_001, "heads": [0] * 10_001}), 1, "limit of 10,000 words"),
        ("nsubj(ran-2, I-1)\nroot(ROOT-0, ran-2)\nnsubj(fell-3, I-1)\n", 3, "second head"),
        ("root(ROOT-0, ran-1)\nprep_to(ran-1, me-3)\n", 2, "collapsed"),
        ("root(ROOT-0, ran-1)\nconj(ran-1, fell-3)\n", 1, "Word 2 of this sentence"),
        ("#SDP 2015\n#20001001\n1\tGo\tgo\tVB\t+\t-\t_\n", None, "semantic graphs"),
        ("# ::snt Go\n(g / go-01)\n", None, "semantic graphs"),
        ("Dogs\tbark\nNNS\tVBP\n2\t0\n\n", None, "MSTParser"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else None,
)
def test_refusals_name_the_place_and_the_cause(text, line, words):
    with pytest.raises(InputError, match=words) as raised:
        read(text)
    assert raised.value.line == line


def test_a_scheme_may_call_its_root_in_capitals():
    lists = DOGS | {"labels": ["SBJ", "ROOT"]}
    assert treeviewer.compare(conllu("Dogs/2/SBJ bark/0/ROOT"), json.dumps(lists)).scores["LAS"].correct == 2


@pytest.mark.parametrize(
    "heads", [([1, -1], [1, -1, 1]), ([1, 1], [1, 1, 1]), ([2, -1], [2, -1, 2]), ([2, 2], [2, 2, 2])]
)
@pytest.mark.parametrize("given", [list, shapes.lines])
def test_heads_counted_otherwise_are_taken_with_a_warning(heads, given):
    result = treeviewer.compare(GOLD, given([DOGS | {"heads": heads[0]}, CATS | {"heads": heads[1]}]))
    assert result.scores["LAS"].correct == 5
    assert "Throughout the file" in result.problems[0].message


@pytest.mark.parametrize("given", [list, shapes.lines])
def test_one_sentence_counted_otherwise_is_wrong(given):
    result = treeviewer.compare(GOLD, given([DOGS, CATS | {"heads": [1, -1, 1]}]))
    assert result.scores["UAS"].correct == 2
    assert result.problems


def test_odd_text_stays_one_word():
    treebank = read(json.dumps(DOGS | {"words": ["a\tb\nc", "\ud800"]}))
    assert treebank.words["form"].to_list() == ["a b c", "?"]


def test_a_bracket_as_the_first_word_is_not_json():
    assert read('{\tX\t2\tpunct\n"\tX\t0\troot\n').format == "malt-tab"


def test_typed_dependencies_without_punctuation_lose_only_that():
    gold = conllu("Well/3/discourse ,/3/punct stop-2/0/root it/3/obj now/3/advmod")
    arcs = (
        "discourse(stop-2-3, Well-1)\nroot(ROOT-0, stop-2-3)\nobj(stop-2-3, it-4)\nadvmod(stop-2-3, now-5)\n"
    )
    result = treeviewer.compare(gold, arcs)
    assert attachment(result)["LAS"] == (4, 5, 4)
    assert "Word 2 is missing" in result.problems[0].message


def test_folders_pair_json_but_pass_over_settings(tmp_path, run):
    files = {
        "gold/en.conllu": GOLD,
        "gold/en.json": shapes.lines([DOGS]),
        "gold/config.json": '{"heads": 8, "words": ["a"], "labels": ["b"]}',
        "gold/log.jsonl": '{"epoch": 1}\n',
        "system/en.jsonl": shapes.lines([DOGS, CATS | {"heads": [2, 0, 1]}]),
        "system/en.json": '{"LAS": 80}',
        "system/config.json": '{"heads": 8}',
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    outcome = run("score", tmp_path / "gold", tmp_path / "system")
    assert (outcome.status, outcome.err) == (0, "")
    assert "80.00" in outcome.out
    assert "config" not in outcome.out


@pytest.fixture(scope="module")
def documents():
    """The sample's parses, three sentences to a document and with a line break after each."""
    spacy = pytest.importorskip("spacy", reason="spaCy is not a dependency")
    vocab, found = spacy.vocab.Vocab(), []
    for _, rows in shapes.sentences_of(pair(*PAIRS[0], False)[1]):
        words = shapes.words_of(rows)
        found.append(
            spacy.tokens.Doc(
                vocab,
                words=[*shapes.column(rows, "text"), "\n"],
                spaces=["SpaceAfter=No" not in word["misc"] for word in words] + [False],
                heads=[(word["head"] or word["id"]) - 1 for word in words] + [0],
                deps=[word["deprel"] if word["head"] else "ROOT" for word in words] + ["dep"],
                pos=[*shapes.column(rows, "upos"), "SPACE"],
            )
        )
    return [spacy.tokens.Doc.from_docs(found[at : at + 3]) for at in range(0, len(found), 3)]


@pytest.mark.slow
@pytest.mark.parametrize("means", ["to_json", "DocBin", "docs_to_json", "spans"])
def test_what_spacy_itself_saves(means, documents, tmp_path):
    from spacy.tokens import DocBin
    from spacy.training import docs_to_json

    system = tmp_path / "parsed"
    if means == "DocBin":
        DocBin(docs=documents).to_disk(system)
    elif means == "to_json":
        system.write_text(shapes.lines(document.to_json() for document in documents), "utf-8")
    elif means == "docs_to_json":
        system.write_text(json.dumps([docs_to_json(documents)]), "utf-8")
    else:
        system = [sentence for document in documents for sentence in document.sents]
    gold, clean, expected = pair(*PAIRS[0], False)
    result = treeviewer.compare(gold, system)
    assert (attachment(result), result.problems) == (expected, [])
    assert result.scores["UPOS"].correct == official(gold, clean)["UPOS"][0]


@pytest.mark.slow
def test_a_spacy_file_that_cannot_be_read(documents, tmp_path, monkeypatch):
    from spacy.tokens import DocBin

    data = DocBin(docs=documents).to_bytes()

    def refusal(content):
        (tmp_path / "a.spacy").write_bytes(content)
        with pytest.raises(InputError) as raised:
            treeviewer.compare(tmp_path / "a.spacy")
        return raised.value.cause

    assert "cut short" in refusal(data[:-50])
    assert "damaged" in refusal(zlib.compress(zlib.decompress(data)[:-50]))
    monkeypatch.setattr("treeviewer.formats.shapes.spacy_documents.MAX_BYTES", 1000)
    assert "over the limit" in refusal(data)
    monkeypatch.setitem(sys.modules, "spacy.tokens", None)
    assert "only spaCy can read" in refusal(data)
