"""What parsers and scripts really write. It scores as its CoNLL-U does, or is refused with a way out."""

import ast
import json
import random
import re

import pytest

from tests.formats.xml_shapes import sentences_of
from tests.support import CASES, FAULTS, blocks, conllu, counts, official, read, sample, with_cells, workspace
from treeviewer.base.errors import InputError, TreeviewerError

GOLD, SYSTEM = (sample(f"english.{name}").read_text("utf-8") for name in ("gold", "udpipe"))
OUTPUTS = FAULTS / "parser-outputs-refused"


def arcs(gold, system):
    found = counts(workspace(gold, system).evaluation().comparison, ["UAS", "LAS"])
    return found["UAS"], found["LAS"]


@pytest.fixture(scope="module")
def expected():
    found = official(GOLD, SYSTEM)
    return found["UAS"], found["LAS"]


def table(text, row, first=0, root=lambda own: -1, header="", gap=""):
    """`row` gets a sentence's number, a word's cells, its running ID and head, and its head's cells."""
    lines, start = [header] if header else [], first - 1
    for number, rows in enumerate(sentences_of(text)):
        for c in rows:
            own, head = start + int(c[0]), int(c[6])
            cells = row(number, c, own, start + head if head else root(own), rows[head - 1] if head else c)
            lines.append("\t".join(map(str, cells)))
        start += len(rows)
        lines[-1] += gap
    return "\n".join(lines) + "\n"


RUNNING = {
    "BookNLP": {
        "row": lambda s, c, own, head, _: [0, s, int(c[0]) - 1, own, c[1], c[3], c[4], c[7], head, "O"],
        "root": lambda own: own,
        "header": "paragraph_ID\tsentence_ID\ttoken_ID_within_sentence\ttoken_ID_within_document\tword\t"
        "POS_tag\tfine_POS_tag\tdependency_relation\tsyntactic_head_ID\tevent",
    },
    "no header": {"row": lambda s, c, own, head, _: [s, own, c[1], head, c[7]]},
    "an excerpt": {"row": lambda s, c, own, head, _: [own, c[1], head, c[7]], "first": 70_000, "gap": "\n"},
    "ten columns": {
        "row": lambda s, c, own, head, _: [own, *c[1:6], head, c[7], "_", "_"],
        "first": 1,
        "root": lambda own: 0,
        "gap": "\n",
    },
    "heads by sentence": {
        "row": lambda s, c, own, head, _: [own, *c[1:8], "_", "_"],
        "first": 1,
        "gap": "\n",
    },
}


@pytest.mark.slow
@pytest.mark.parametrize("kind", RUNNING)
def test_ids_that_count_through_the_file(kind, expected):
    assert arcs(GOLD, table(SYSTEM, **RUNNING[kind])) == expected
    assert arcs(table(GOLD, **RUNNING[kind]), SYSTEM) == expected


@pytest.mark.parametrize("stray", ["", "\t\t\t\t\t", "Total\t\t17\t\t\t"])
def test_a_stray_row_among_running_ids_changes_nothing(stray):
    folder = CASES / "ids-run-through-file"
    text = (folder / "system.tsv").read_text().replace("0\t3\t", f"{stray}\n0\t3\t")
    assert arcs(folder / "gold.conllu", text) == ((16, 17, 17), (15, 17, 17))


def test_running_ids_without_trees_are_refused():
    text = (CASES / "ids-run-through-file" / "system.tsv").read_text().replace("-1", "(1)")
    with pytest.raises(InputError, match="make no trees"):
        read(text, is_gold=False)


def test_a_running_head_in_another_sentence_is_unusable():
    text = (CASES / "ids-run-through-file" / "system.tsv").read_text().replace("PRON\t7", "PRON\t2")
    (problem,) = (group for group in read(text, is_gold=False).problems if group.title == "Unusable head")
    assert problem.examples[0].line == 10


@pytest.mark.slow
@pytest.mark.parametrize(
    "row",
    [
        lambda s, c, own, head, of: [c[1], of[1], c[6], c[7]],
        lambda s, c, own, head, of: [c[0], of[1], of[3], c[1], c[3], c[7], c[6]],
        lambda s, c, own, head, of: [c[0], c[1], c[3], c[7], of[1] if c[6] != "0" else "ROOT", c[6]],
    ],
)
def test_columns_about_the_head_are_not_read(row, expected):
    text = table(SYSTEM, row, gap="\n")
    assert arcs(GOLD, text) == expected
    treebank, clean = read(text), read(SYSTEM)
    assert set(treebank.words["lemma"]) == {"_"}
    assert set(treebank.words["xpos"]) == {"_"} or list(treebank.words["xpos"]) == list(clean.words["upos"])


def with_forms(text, change):
    return with_cells(text, lambda c: [c[0], change(c[1]), *c[2:]])


def hidden(text):
    return with_forms(text, lambda form: "_")


def shuffled(text):
    sentences = [block + "\n\n" for block in text.strip().split("\n\n")]
    return "".join(random.Random(1).sample(sentences, len(sentences)))


def without_ids(text):
    return re.sub("(?m)^#.*\n", "", text)


def in_cyrillic(text):
    return with_forms(text, lambda form: re.sub("[a-z]", lambda c: chr(ord(c[0]) + 975), form.lower()))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gold", "system"),
    [
        (GOLD, without_ids(hidden(SYSTEM))),
        (hidden(GOLD), shuffled(SYSTEM)),
        (hidden(GOLD), shuffled(hidden(SYSTEM))),
        (GOLD, without_ids(in_cyrillic(SYSTEM))),
        (GOLD, shuffled(in_cyrillic(SYSTEM))),
    ],
    ids=["system hidden", "gold hidden", "both hidden", "transliterated", "transliterated and shuffled"],
)
def test_other_forms_in_sentences_of_the_same_lengths(gold, system, expected):
    assert arcs(gold, system) == expected
    assert "Changed text" in [group.title for group in workspace(gold, system).problems]


@pytest.mark.parametrize("gold", [GOLD, hidden(GOLD)], ids=["system hidden", "both hidden"])
def test_placeholders_in_another_order_need_ids(gold):
    with pytest.raises(InputError, match="same placeholder"):
        arcs(gold, without_ids(shuffled(hidden(SYSTEM))))


def test_a_missing_sentence_among_placeholders_shifts_nothing():
    gold, system = (blocks(sample(f"english.{name}"))[1:] for name in ("gold", "udpipe"))
    assert (
        arcs(hidden(GOLD), hidden("".join(system)))[1][0]
        == official("".join(gold), "".join(system))["LAS"][0]
    )


def test_conllu_in_json_lines_and_two_of_them(expected):
    texts = blocks(sample("english.udpipe"))
    assert arcs(GOLD, "\n".join(json.dumps({"n": 1, "conllu": text}) for text in texts)) == expected
    with pytest.raises(InputError, match="two trees"):
        read(json.dumps({"gold": GOLD, "output": SYSTEM}), is_gold=False)


@pytest.mark.parametrize("around", ["```json\n{}\n```", "// parser 2\n{}"])
def test_json_among_other_lines_is_refused_by_name(around):
    with pytest.raises(InputError, match="Remove the lines around the JSON"):
        read(around.format((CASES / "json-arcs-key" / "system.json").read_text()))


def test_printed_python_is_read_once_it_is_dumped():
    folder = CASES / "python-repr"
    dumped = json.dumps(ast.literal_eval((folder / "system.txt").read_text("utf-8")))
    assert arcs(folder / "gold.conllu", dumped)[1] == (7, 8, 8)


@pytest.mark.parametrize(
    ("name", "way_out", "taken"),
    [
        ("allennlp-stdout.txt", "--output-file", lambda t: "\n".join(re.findall("prediction: +(.*)", t))),
        ("machamp-topn.conllu", "without --topn", lambda t: re.sub(r"=0\.\d+\|[^\t]*", "", t)),
    ],
)
def test_a_parsers_other_output_is_refused_with_the_way_out(name, way_out, taken):
    text = (OUTPUTS / name).read_text("utf-8")
    with pytest.raises(InputError, match=way_out):
        read(text, is_gold=False)
    assert arcs(OUTPUTS / "gold.conllu", taken(text))[1] == (16, 16, 16)


@pytest.mark.parametrize("name", ["corenlp.1.out", "corenlp-ner.1.out"])
def test_corenlps_text_output(name):
    assert arcs(OUTPUTS / "gold1.conllu", OUTPUTS / name)[1] == (8, 8, 8)


@pytest.mark.parametrize("space", ["\n\t", "\t\n", "\n\t\n", "\n\n\t\t"])
@pytest.mark.parametrize("is_lemma", [False, True])
def test_a_token_of_line_breaks_and_tabs_is_dropped(space, is_lemma):
    text = conllu("a/3/det SPACE/1/dep b/0/root", "c/0/root d/1/obj")
    text = text.replace("SPACE\t_", f"{space}\t{space if is_lemma else '_'}")
    assert read(text, is_gold=False).words.select("form", "head").rows() == [
        ("a", 2),
        ("b", 0),
        ("c", 0),
        ("d", 1),
    ]


def test_a_long_first_line_is_refused_by_its_limit():
    with pytest.raises(InputError, match="line 1: The line is over the limit of 1 MB"):
        read("a" * 2_000_000 + "\t1\n" + GOLD)


def test_too_many_systems_are_refused_before_any_is_read():
    with pytest.raises(TreeviewerError, match="300 systems are over the limit of 200"):
        workspace(GOLD, *["not a treebank"] * 300)


def test_las_is_not_given_if_neither_file_has_labels(run, tmp_path):
    for name, head in (("gold", 2), ("system", 3)):
        (tmp_path / name).write_text(conllu(f"a/{head}/_ b/0/_ c/2/_"))
    outcome = run("score", tmp_path / "gold", tmp_path / "system", "--format", "json")
    metrics = outcome.json["systems"][0]["metrics"]
    assert (metrics["UAS"]["correct"], metrics["LAS"]["f1"]) == (2, None)
