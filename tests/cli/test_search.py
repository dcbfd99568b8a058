import csv
import io

import pytest

import treeviewer
from tests.roles.role_support import SLEEPS, WANTS, role_file
from tests.support import conllu

GOLD = "# sent_id = s1\n" + conllu(
    "New/0/root/PROPN York/1/flat/PROPN",
    "She/2/nsubj/PRON gave/0/root/VERB him/2/iobj/PRON old/6/amod/ADJ red/6/amod/ADJ books/2/obj/NOUN "
    "today/2/obl/NOUN ./2/punct/PUNCT",
)
SYSTEM = conllu(
    "NewYork/0/root/PROPN",
    "She/2/nsubj/PRON gave/0/root/VERB him/2/obj/PRON old/6/amod/ADJ red/6/amod/ADJ books/2/obj/NOUN "
    "today/6/nmod/NOUN ./2/punct/PUNCT",
)


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "gold.conllu", tmp_path / "parser.conllu"
    for path, text in zip(paths, (GOLD, SYSTEM), strict=True):
        path.write_text(text)
    return paths


def test_every_match_is_listed_right_or_wrong_in_the_order_of_the_text(run, files):
    found = run("search", *files, "--where", "system.upos=PROPN,PRON", "--format", "json").json
    keys = "sentence", "sent_id", "id", "left", "form", "right", "error"
    assert [tuple(word[key] for key in keys) for word in found["words"]] == [
        (1, "s1", None, "", "NewYork", "", "unaligned"),
        (2, None, 1, "", "She", "gave him old red books", "none"),
        (2, None, 3, "She gave", "him", "old red books today .", "label"),
    ]
    assert (found["matches"], found["sentences"], found["system"]) == (3, 2, "parser")
    assert found["signature"].startswith("punct:")


def test_one_treebank_alone(run, files):
    asked = "search", files[0], "--where", "gold.child(rel=amod,flat)", "--format"
    assert [row[:7] for row in csv.reader(io.StringIO(run(*asked, "csv").out))][1:] == [
        ["s1", "1", "", "New", "York", "(root)", "root"],
        ["2", "6", "She gave him old red", "books", "today .", "gave", "obj"],
    ]
    assert not {"system", "error", "cause"} & set(run(*asked, "json").json["words"][0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--where", "system.child()"], "needs a system file"),
        (["--where", "gold.child(error=any)"], "needs a system file"),
        (["--by", "system.rel"], "needs a system file"),
        (["--by", "uppos"], "no field"),
        ([], "Say what to search for"),
    ],
)
def test_refusals(run, files, arguments, message):
    outcome = run("search", files[0], *arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_counts_by_fields(run, files):
    asked = "search", *files, "--where", "gold.parent(gave)", "--format", "json"
    found = run(*asked, "--by", "upos", "--top", 2).json
    assert [(group["key"], group["count"], group["share"]) for group in found["groups"]] == [
        ("NOUN", 2, 40),
        ("PRON", 2, 40),
    ]
    assert (found["matches"], len(found["words"])) == (5, 2)
    groups = run(*asked, "--by", "upos", "--by", "error").json["groups"]
    assert [group["keys"] for group in groups[:2]] == [["NOUN", "head"], ["NOUN", "none"]]


def test_role_fields_count_arguments(run, tmp_path):
    path = tmp_path / "roles.conllu"
    path.write_text(role_file(WANTS, SLEEPS))
    groups = run("search", path, "--where", "kim", "--by", "gold.role", "--format", "json").json["groups"]
    assert [(group["key"], group["count"]) for group in groups] == [("ARG0", 2)]


@pytest.mark.slow
@pytest.mark.parametrize("by", [[], ["--by", "gold.upos"]])
@pytest.mark.parametrize("kind", ["text", "csv", "markdown", "latex", "json"])
def test_each_format_takes_top_and_no_match(run, files, kind, by):
    asked = "search", *files, *by, "--format", kind, "--where"
    whole, first = (run(*asked, "gold.rel=amod,obl", *top).out for top in ([], ["--top", 1]))
    last = "nmod" if not by or kind == "json" else "NOUN"
    assert last in whole
    assert last not in first
    assert run(*asked, "nothing").status == 0


def test_the_api_gives_the_same():
    result = treeviewer.compare(GOLD, SYSTEM).where("gold.upos=NOUN")
    assert result.search("error=any").select("form", "system.head.form").rows() == [("today", "books")]
    assert result.search(by="rel").rows() == [("obj", 1, 50), ("obl", 1, 50)]
