"""A table scores as the CoNLL-U that it was made from, or is refused. It is never misread."""

import csv
import io
import json
import random

import pytest

import treeviewer
from tests.formats.test_rewritten import load
from tests.support import blocks, corpus, counts, official, sample, with_cells
from treeviewer.formats import source
from treeviewer.formats.conll.column_names import UnclearColumns

NAMES = "id form lemma upos xpos feats head deprel deps misc".split()
SHAPES = [
    "id form head deprel",
    "form head deprel",
    "form xpos head deprel",
    "id form upos head deprel",
    "id form lemma upos head deprel",
    "id form lemma upos xpos head deprel",
    "sentence id form lemma upos feats head deprel",
    "index sentence form upos head deprel",
    "index id form lemma upos xpos feats head deprel",
    " ".join(NAMES),
]
USUAL = {"sentence": "sent_id", "index": "", "id": "Token ID", "form": "word", "deprel": "dep_rel"}


def words_of(text):
    rows = ([line.split("\t") for line in block.split("\n")] for block in text.strip().split("\n\n"))
    return [[dict(zip(NAMES, row, strict=True)) for row in block if row[0].isdecimal()] for block in rows]


def table(sentences, columns, delimiter="\t", header=None, change=lambda word: {}):
    stream, index = io.StringIO(), 0
    writer = csv.writer(stream, delimiter=delimiter, lineterminator="\n")
    write = (
        writer.writerow if delimiter != "\t" else lambda row: stream.write("\t".join(map(str, row)) + "\n")
    )
    if header:
        write(header)
    for number, sentence in enumerate(sentences, 1):
        for word in sentence:
            write([{**word, "sentence": number, "index": index, **change(word)}[name] for name in columns])
            index += 1
        if "sentence" not in columns:
            stream.write("\n")
    return stream.getvalue()


def pair(paths, size):
    return [words_of("".join(blocks(path)[:size])) for path in paths]


def english(size=12):
    return pair([sample("english.gold"), sample("english.udpipe")], size)


def scores(gold, system, metrics=("UAS", "LAS")):
    found = counts(load(gold, system).evaluation().comparison, metrics)
    return {metric: found[metric] for metric in metrics}


def expected_of(gold, system, metrics=("UAS", "LAS")):
    found = official(table(gold, NAMES), table(system, NAMES))
    return {metric: found[metric] for metric in metrics}


def check_random_orders(sentences, seed, rounds=1):
    rng, clean, refused = random.Random(seed), [table(side, NAMES) for side in sentences], []
    expected = expected_of(*sentences, ("UAS", "LAS", "UPOS"))
    for shape in SHAPES * rounds:
        columns, side, delimiter = shape.split(), rng.randrange(2), rng.choice("\t\t,;")
        rng.shuffle(columns)
        header = rng.choice([None, None, [USUAL.get(name, name) for name in columns]])
        texts = list(clean)
        texts[side] = table(sentences[side], columns, delimiter, header)
        metrics = ("UAS", "LAS", "UPOS") if "upos" in columns else ("UAS", "LAS")
        try:
            found = scores(*texts, metrics)
        except UnclearColumns as refusal:
            assert not header, refusal
            refused.append(columns)
        else:
            assert found == {metric: expected[metric] for metric in metrics}, (
                columns,
                side,
                delimiter,
                header,
            )
    assert len(refused) <= 2 * rounds, refused


@pytest.mark.slow
@pytest.mark.parametrize(
    "files", ["english.gold english.udpipe", "french.gold french.udpipe", "chinese.gold chinese.udpipe-raw"]
)
def test_samples_in_random_orders(files):
    check_random_orders(pair(map(sample, files.split()), 25), files)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["en_ewt", "fr_sequoia", "he_iahltwiki", "la_circse", "zh_gsdsimp"])
def test_corpus_in_random_orders(name):
    system = "udpipe-swap" if name == "en_ewt" else "udpipe"
    check_random_orders(
        pair([corpus(f"{name}/gold.conllu"), corpus(f"{name}/{system}.goldtok.conllu")], 80), name
    )


def test_multiword_tokens_do_not_make_lemmas_pass_for_forms():
    gold = sample("hebrew.gold").read_text("utf-8")
    system = with_cells(gold, lambda c: [c[0], c[2], c[1], c[6], c[7]])
    workspace = load(gold, system)
    assert workspace.runs[0].alignment.system.words["form"].equals(workspace.gold.words["form"])


def head(first, root):
    def change(word):
        own = int(word["id"]) - 1 + first
        return {
            "head": int(word["head"]) - 1 + first if word["head"] != "0" else own if root is None else root
        }

    return change


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first_id", "first", "root"), [(0, 0, -1), (0, 0, None), (0, 1, 0), (1, 0, -1), (1, 1, -1), (1, 1, None)]
)
@pytest.mark.parametrize("columns", [NAMES, ["form", "id", "deprel", "head"]], ids=["ten", "four"])
def test_other_ways_of_counting(first_id, first, root, columns):
    gold, system = english()
    text = table(system, columns, change=lambda w: head(first, root)(w) | {"id": int(w["id"]) - 1 + first_id})
    assert scores(table(gold, NAMES), text) == expected_of(gold, system)
    assert "COUNTING" in [group.kind.name for group in load(table(gold, NAMES), text).problems]


def test_a_row_for_the_root_is_left_out():
    gold, system = english()
    root = dict.fromkeys(NAMES, "_") | {"id": "0", "form": "<ROOT>"}
    text = table([[root, *sentence] for sentence in system], NAMES)
    assert scores(table(gold, NAMES), text) == expected_of(gold, system)


@pytest.mark.parametrize("header", [None, ["id", "form", "head", "deprel", "out1", "out2"]])
def test_an_unnamed_prediction_beside_the_gold_does_not_score_100(header):
    gold, system = english()
    both = [
        [g | {"h": s["head"], "d": s["deprel"]} for g, s in zip(*sides, strict=True)]
        for sides in zip(gold, system, strict=True)
    ]
    columns = ["id", "form", "head", "deprel"] if header else NAMES
    assert scores(table(gold, NAMES), table(both, [*columns, "h", "d"], header=header)) == expected_of(
        gold, system
    )


@pytest.mark.slow
def test_unclear_columns_are_refused_until_named_and_a_project_keeps_the_names(tmp_path, run, monkeypatch):
    gold, system = english()
    both = [
        [s | {"g": g["head"]} for g, s in zip(*sides, strict=True)]
        for sides in zip(gold, system, strict=True)
    ]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gold").write_text(table(gold, NAMES), "utf-8")
    (tmp_path / "system").write_text(table(both, ["id", "form", "g", "head", "deprel"]), "utf-8")
    refusal = run("score", "gold", "system")
    assert refusal.status == 2
    assert "columns 3 and 4" in refusal.err
    assert "--columns id,form,head,_,deprel" in refusal.err
    assert f"\n  1  {system[0][0]['form']}" in refusal.err
    assert "does not hold numbers" in run("score", "gold", "system", "--columns", "id,head,form").err
    assert "Did you mean head" in run("score", "gold", "system", "--columns", "id,form,haed").err

    named, correct = ["--columns", "id,form,_,head,deprel"], expected_of(gold, system)["LAS"][0]
    assert (
        run(
            "keep", "gold", "system", *named, "--project", "p.treeviewer", "--table", "metrics", "-o", "t.csv"
        ).status
        == 0
    )
    assert json.loads((tmp_path / "p.treeviewer").read_text("utf-8"))["columns"] == named[1]
    for arguments in (
        ["p.treeviewer"],
        ["gold", "system", *named],
        ["system", "gold", "--gold-columns", named[1]],
    ):
        assert (
            run("score", *arguments, "--format", "json").json["systems"][0]["metrics"]["LAS"]["correct"]
            == correct
        )
    result = treeviewer.compare("gold", "system", columns=["id", "form", None, "head", "deprel"])
    assert result.scores["LAS"].correct == correct


@pytest.mark.parametrize("chunk", [97, 1 << 20])
@pytest.mark.parametrize("form", ["New\nYork", "New\n\nYork"])
def test_a_line_break_in_a_quoted_cell(form, chunk, monkeypatch):
    gold, system = english(4)
    for at in range(4):
        gold[at][1]["form"], system[at][1]["form"] = "New York", form
    monkeypatch.setattr(source, "CHUNK", chunk * 7)
    columns = ["form", "id", "head", "deprel"]
    text = table(system, columns, ",", columns)
    system = [[word | {"form": word["form"].replace(form, "New York")} for word in words] for words in system]
    assert scores(table(gold, NAMES), text) == expected_of(gold, system)


SLIPS = {
    "spare field": lambda row: [[*row[:2], "x", *row[2:]]],
    "spare last field": lambda row: [[*row, "x"]],
    "ID too high": lambda row: [["1" + row[0], *row[1:]]],
    "ID far too high": lambda row: [["123456", *row[1:]]],
    "ID repeated": lambda row: [[str(int(row[0]) - 1), *row[1:]]],
    "ID 1": lambda row: [["1" if row[0] != "1" else "2", *row[1:]]],
    "ID no number": lambda row: [["l", *row[1:]]],
    "row twice": lambda row: [row, row],
    "row put in": lambda row: [row, [row[0], "uh", *row[2:]]],
}


@pytest.mark.slow
@pytest.mark.parametrize("at", [0, 2, -1])
@pytest.mark.parametrize("slip", SLIPS)
def test_a_bad_row_spoils_at_most_its_sentence(slip, at):
    gold, _ = english(4)
    rows = [[list(word.values()) for word in sentence] for sentence in gold]
    at %= len(rows[1])
    rows[1][at : at + 1] = SLIPS[slip](rows[1][at])
    workspace = load(
        table(gold, NAMES), "".join("".join("\t".join(r) + "\n" for r in s) + "\n" for s in rows)
    )
    right = workspace.evaluation().comparison.right[: len(workspace.gold)]
    assert right[workspace.gold.sentence != 1].all()
    line = len(gold[0]) + 2 + at
    assert {line, line + 1} & {problem.line for group in workspace.problems for problem in group.examples}


@pytest.mark.parametrize("spelling", ["root", "ROOT"])
def test_the_root_of_corenlp_is_the_golds(spelling):
    gold, system = english()

    def spelled(root):
        return lambda word: {"deprel": root if word["deprel"] == "root" else word["deprel"], "ner": "O"}

    text = table(system, "id form lemma xpos ner head deprel".split(), change=spelled("ROOT"))
    assert scores(table(gold, NAMES, change=spelled(spelling)), text) == expected_of(gold, system)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{}, {"index": False}, {"sep": "\t"}, {"sep": ";", "quoting": csv.QUOTE_ALL}], ids=str
)
def test_a_frame_saved_by_pandas(options):
    pandas = pytest.importorskip("pandas")
    gold, system = english(40)
    words = [word | {"sentence": number} for number, sentence in enumerate(system) for word in sentence]
    frame = pandas.DataFrame(words).astype({"id": float, "head": float}).replace("_", None)
    metrics = ("UAS", "LAS", "UPOS", "XPOS", "UFeats", "Lemmas")
    assert scores(table(gold, NAMES), frame.to_csv(**options), metrics) == expected_of(gold, system, metrics)


@pytest.mark.slow
def test_what_udpipe_writes():
    udpipe = pytest.importorskip("ufal.udpipe")
    model = udpipe.Model.load(str(corpus("models/en.udpipe")))
    gold = "".join(blocks(sample("english.gold"))[:10])
    texts = [
        udpipe.Pipeline(model, "conllu", "", "", output).process(gold) for output in ("conllu", "conllu=v1")
    ]
    expected = official(gold, texts[0])
    for text in texts:
        assert scores(gold, text) == {metric: expected[metric] for metric in ("UAS", "LAS")}
