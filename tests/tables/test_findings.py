import csv

import pytest

import treeviewer
from tests.support import conllu, corpus, sample, workspace
from treeviewer.tables.findings import find_kinds, kind_sheet
from treeviewer.tables.reasons import main_reason

PP = "saw/0/root/VERB men/1/obj/NOUN ,/2/punct with/5/case hats/2/nmod"
MOVED = "saw/0/root/VERB men/1/obj/NOUN ,/1/punct with/5/case hats/1/obl"
LABEL = "saw/0/root/VERB men/1/obl/NOUN ,/2/punct with/5/case hats/2/nmod"
COMMA = "saw/0/root/VERB men/1/obj/NOUN ,/4/punct with/5/case hats/2/nmod"
ENGLISH = sample("english.gold"), sample("english.udpipe")


@pytest.fixture
def files(tmp_path):
    texts = {"gold": [PP] * 5, "a": [MOVED, MOVED, LABEL, COMMA, COMMA], "b": [MOVED, PP, PP, PP, PP]}
    for name, sentences in texts.items():
        (tmp_path / f"{name}.conllu").write_text(conllu(*sentences))
    return [tmp_path / f"{name}.conllu" for name in texts]


def test_kinds_are_ranked_by_cost_with_lone_punctuation_last(run, files):
    found = run("findings", *files, "--format", "json").json
    assert (found["mistakes"], found["words"], found["contexts"]) == (5, 7, [])
    assert [(k["title"], k["mistakes"], k["words"], k["points"], k["shared"]) for k in found["kinds"]] == [
        ("A nominal modifier of a noun is attached to a verb, as an oblique", 2, 4, 16, 50),
        ("An object is labelled as an oblique", 1, 1, 4, 0),
        ("Punctuation alone is attached or labelled wrongly", 2, 2, 8, 0),
    ]
    first = found["kinds"][0]
    assert [(one["sentence"], one["id"], one["text"]) for one in first["examples"]] == [
        (number, 5, "saw men , with [hats]") for number in (1, 2)
    ]
    words = run("errors", *files, "--where", first["query"], "--format", "json").json["words"]
    assert [word["form"] for word in words] == ["hats", "hats"]
    assert {key: found[key] for key in found if key != "problems"} == treeviewer.compare(*files).findings()


def test_each_wrong_word_names_its_mistake(run, files):
    comma, hats = run("errors", *files[:2], "--format", "json").json["words"][:2]
    expected = {"sentence": 1, "id": 5, "size": 2, "kind": "attachment/nmod/obl/NOUN/VERB"}
    expected["explanation"] = "“with hats” was attached to “saw” as obl. In the gold it is nmod of “men”."
    assert (comma["mistake"], hats["mistake"], comma["knockon"], hats["knockon"]) == (
        expected,
        expected,
        True,
        False,
    )


def test_causes_are_charged_to_the_leading_word(files):
    causes = treeviewer.compare(*files).analysis("causes")
    assert causes["key", "mistakes", "charged", "wrong"].rows() == [
        ("Prepositional or nominal attachment", 2, 4, 2),
        ("Punctuation", 2, 2, 4),
        ("Label only", 1, 1, 1),
    ]


@pytest.mark.slow
def test_the_text_and_the_report_open_with_the_findings(run, files, tmp_path):
    text = run("findings", *files, "--top", "1").out
    assert "attached to a verb" in text and "labelled as" not in text
    assert "The first 1 of 3." in text and "No hard context was confirmed" in text
    assert "p, Holm" not in text
    assert run("report", *files, "-o", tmp_path / "r.html").status == 0
    report = (tmp_path / "r.html").read_text("utf-8")
    assert report.split("<h2>")[1].startswith("Kinds of mistake")
    assert "“with hats” was attached to “saw” as obl" in report


def test_a_perfect_system_has_no_findings(run):
    found = run("findings", ENGLISH[0], ENGLISH[0], "--format", "json").json
    assert (found["mistakes"], found["kinds"]) == (0, [])
    assert "0 mistakes" in run("findings", ENGLISH[0], ENGLISH[0]).out


def test_a_sample_is_seeded_and_of_whole_mistakes(run):
    result = treeviewer.compare(*ENGLISH).where("sentence.number>10")

    def drawn(size, seed):
        return set(result.sample(size, seed=seed).table("sentence.number", "mistake.random.0").rows())

    assert len(drawn(10, 1)) == len(drawn(10, 2)) == 10
    assert drawn(10, 1) == drawn(10, 1) != drawn(10, 2)
    assert drawn(10, 1) < drawn(20, 1) < drawn(1000, 1)
    assert len(drawn(1000, 1)) == result.findings()["mistakes"]
    words = run("errors", *ENGLISH, "--sample", 10, "--where", "sentence.number>10", "--format", "json").json[
        "words"
    ]
    assert {(word["sentence"], word["id"]) for word in words} == set(
        result.sample(10).table("sentence.number", "gold.position").rows()
    )
    assert sum(not word["knockon"] for word in words) == 10
    with pytest.raises(treeviewer.TreeviewerError, match="whole number"):
        result.sample(-1)


def test_missing_text_is_named_as_the_main_reason():
    sentences = [f"a{n}/0/root b{n}/1/obj" for n in range(5)]
    evaluation = workspace(conllu(*sentences), conllu(*sentences[:4])).evaluation()
    assert (
        main_reason(evaluation)
        == "The system file has missing text or heads, which costs 20.0 of the 20.0 points lost."
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("la_circse/udpipe.raw", "13 sentences for the gold's 500"),
        ("zh_gsdsimp/udpipe.raw", "of the words differently"),
        ("en_ewt/spacy-sm.raw", "a different scheme"),
        ("conll2018/fr_sequoia/ArmParser", "1,079 sentences for the gold's 456"),
        ("conll2018/fr_sequoia/ONLP-lab", "differ only in case"),
        ("conll2018/en_pud/HIT-SCIR-18", ""),
    ],
)
def test_one_line_says_what_explains_much_of_the_loss(system, expected):
    path = corpus(f"{system}.conllu")
    line = main_reason(workspace(path.with_name("gold.conllu"), path).evaluation())
    assert expected in line and bool(line) == bool(expected)


@pytest.mark.slow
def test_points_lost_are_said_to_be_of_recall_where_that_is_not_f1(run, tmp_path):
    # One of three gold words is right, and one of the system's two: recall 33.33, F1 40.00.
    texts = {
        "gold": "a/0/root b/1/obj c/1/obl",
        "joined": "a/0/root bc/1/obj",
        "same": "a/0/root b/1/obl c/1/obl",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(conllu(text))
    gold, joined, same = (tmp_path / name for name in texts)
    said = "Points lost are of LAS recall (33.33), not F1 (40.00)."
    assert main_reason(workspace(gold, joined).evaluation()).endswith(f"66.7 points lost. {said}")
    tables = (["--table", name] for name in ("findings", "relations", "causes"))
    for options in (*tables, ["--table", "findings", "--where", "gold.rel=obj"], ["--by", "gold.upos"]):
        assert " ".join(run("score", gold, joined, *options).out.split()).count(said) == 1, options
        assert "Points lost are" not in run("score", gold, same, *options).out
    beside = run("score", gold, same, joined, "--table", "causes", "--baseline", "same").out
    assert beside.startswith("Points of LAS recall lost by cause")
    for name in ("findings", "relations", "causes"):
        assert (
            treeviewer.compare(gold, joined).chart(name).axes[0].get_xlabel() == "Points of LAS recall lost"
        )


def test_side_by_side_the_kinds_have_examples_and_lone_punctuation_is_last(files):
    found = treeviewer.compare(files[0], *files[1:]).analysis("findings", baseline="b")
    assert found.select("key", "example").rows() == [
        ("A nominal modifier of a noun is attached to a verb, as an oblique", "saw men , with [hats]"),
        ("An object is labelled as an oblique", "saw [men] , with hats"),
        ("Punctuation alone is attached or labelled wrongly", "saw men [,] with hats"),
    ]


def test_a_printed_sample_goes_mistake_by_mistake(run):
    command = ["errors", *ENGLISH, "--sample", 12]
    grouped = {}
    for word in run(*command, "--format", "json").json["words"]:
        lead = word["mistake"]
        grouped.setdefault((lead["sentence"], lead["id"]), []).append((word["knockon"], word["id"]))
    expected = [
        (str(number), str(place), str(knockon).lower())
        for number, lead in enumerate(sorted(grouped), 1)
        for knockon, place in sorted(grouped[lead])
    ]
    rows = csv.DictReader(run(*command, "--format", "csv").out.splitlines())
    assert [(row["Mistake"], row["ID"], row["Knock-on"]) for row in rows] == expected
    assert "a sample of 12 mistakes" in run(*command).out


def test_a_label_with_no_plain_name_is_given_as_it_is():
    gold, system = (f"1\tgo\t_\t_\t_\t_\t0\t{label}\t_\t_\n" for label in ("root", "ROOT"))
    (kind,) = treeviewer.compare(gold, system).findings()["kinds"]
    assert kind["title"] == "The root is labelled ROOT"


def test_a_sample_of_no_mistakes_names_no_negative_number(run):
    outcome = run("errors", ENGLISH[0], ENGLISH[0], "--sample", 5)
    assert "mistake.random.1<0" in outcome.out
    assert treeviewer.compare(*ENGLISH).sample(0).findings()["mistakes"] == 0


@pytest.mark.parametrize(
    ("gold", "system", "title", "text", "heads"),
    [
        ([PP], [MOVED], "A nominal modifier", "saw men , with [hats]", {"men": "missed", "saw": "head"}),
        (
            ["a/0/root b/1/nmod"],
            ["a/2/appos b/0/root"],
            "Head and dependent swapped (nmod ↔ appos)",
            "a [b]",
            {"a": "missed"},
        ),
        (
            ["an/3/det e/3/compound mail/0/root"],
            ["an/2/det email/0/root"],
            "Text is split",
            "an [e | mail → email]",
            {},
        ),
        (
            ["go/0/root run/1/conj"],
            ["go/0/root", "run/0/root"],
            "A false break",
            "go ‖ [run]",
            {"go": "missed"},
        ),
        (
            ["go/0/root", "run/0/root"],
            ["go/0/root run/1/conj"],
            "A sentence is joined",
            "go ‖ [run]",
            {"go": "head"},
        ),
    ],
)
def test_an_example_shows_both_heads_or_the_cut(gold, system, title, text, heads):
    (finding,) = find_kinds(workspace(conllu(*gold), conllu(*system)).evaluation())
    (example,) = finding.examples
    assert finding.to_json()["title"].startswith(title) and example.text == text
    plain = text.replace("[", "").replace("]", "")
    assert {plain[start:stop]: colour for start, stop, colour in example.span.heads} == heads


@pytest.mark.parametrize("kind", ["text", "latex"])
def test_a_swaps_labels_are_printed_once(run, tmp_path, kind):
    for name, sentence in (("gold", "a/0/root b/1/nmod"), ("system", "a/2/appos b/0/root")):
        (tmp_path / name).write_text(conllu(sentence))
    printed = run("findings", tmp_path / "gold", tmp_path / "system", "--format", kind).out
    assert "swapped" in printed and printed.count("appos") == 1


def test_the_totals_of_a_selection_count_mistakes_that_it_does_not_lead(files):
    evaluation = workspace(*files[:2]).evaluation()
    # Two commas are wrong by themselves, and two moved with "hats".
    sheet = kind_sheet(evaluation, evaluation.select("relation=punct").rows)
    assert sheet.note == "In all, 4 mistakes with 4 wrong words."
    assert sheet.frame["mistakes", "words"].rows() == [(2, 2), (2, 2)]
    assert "[hats]" in sheet.frame["example"][0]
    moved, alone = sheet.link(0, "mistakes"), sheet.link(1, "mistakes")
    assert evaluation.gold.words["form"][moved.word] == ","
    assert [evaluation.select(f"relation=punct {one.query}").count for one in (moved, alone)] == [2, 2]
    causes = treeviewer.compare(*files[:2], relation="punct").analysis("causes")
    assert causes.filter(causes["charged"] > 0)["mistakes"].to_list() == [2, 2]
    assert kind_sheet(evaluation).note == "In all, 5 mistakes with 7 wrong words."


@pytest.mark.parametrize(
    ("relation", "sides", "told"),
    [
        ("obl", (), "3 wrong words. These words: 2 missed, 1 with the relation only in the system's output."),
        ("obl", ("A", "B"), "These words: 2 with the relation in A, 1 only in B."),
        ("obl:tmod", (), "These words: 1 of 2 missed, 0 with the relation only in the system's output."),
    ],
)
def test_the_totals_of_a_relation_tell_how_many_words_are_missed(run, tmp_path, relation, sides, told):
    texts = {
        "gold": "go/0/root a/1/obl:tmod b/1/obl c/1/obj d/1/obl:tmod",
        "system": "go/0/root a/1/obj b/2/obl c/1/obl d/1/obl",
    }
    for name, sentence in texts.items():
        (tmp_path / name).write_text(conllu(sentence))
    named = ["--sides", ",".join(sides)] if sides else []
    line = tmp_path / "gold", tmp_path / "system", "--table", "findings", "--relation", relation, *named
    assert told in run("score", *line).out
