import json

import pytest

import treeviewer
from tests.support import conllu

FIRST = conllu("Cats/2/nsubj/NOUN/Number=Plur eat/0/root/VERB fish/2/obj/NOUN/A=1|B=2 raw/3/amod/ADJ")
SECOND = conllu("Cats/2/obj/PROPN/Number=Sing eat/0/root/VERB fish/2/obj/NOUN/B=2|A=1 raw/3/amod/ADV")


@pytest.fixture
def files(tmp_path):
    for name, text in (("a", FIRST), ("b", SECOND)):
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path / "a", tmp_path / "b"


@pytest.mark.slow
def test_naming_the_sides_rewords_the_window(start, files):
    user = start(*files)
    user.menu("File", "Name the Two Sides…")
    user.type("first")
    user.press("Return")
    window = user.wait().window
    assert "“Cats”: first has nsubj of “eat”; b has obj of “eat”." in user.said
    assert [tree.name for tree in window.diagram.view.trees] == ["first", "b"]
    assert [one.text() for one in window.bar.verdicts.values()] == ["Prefer first", "Prefer b", "Ambiguous"]
    # 3 of 4 labels agree, and by chance 4 of 16.
    assert window.metrics.figures.figures[0].value == f"{(3 / 4 - 4 / 16) / (1 - 4 / 16):.3f}"


@pytest.mark.slow
def test_a_verdict_on_a_tag_is_not_one_on_the_arc(start, files):
    user = start(*files)
    user.menu("Go", "Differences in", "Tags or Features")
    session = user.window.session
    assert session.current.listed_mistakes.tolist() == [0, 3]
    user.press("2")
    assert session.cursor.word == 3
    notes = {(one.column, one.gold_arc, one.system_arc) for one in session.store.project.notes}
    assert notes == {("upos", "NOUN", "PROPN"), ("feats", "Number=Plur", "Number=Sing")}
    assert (session.current.judged, session.current.verdict_on(0)) == (1, "gold")
    user.query("verdict.upos=gold")
    assert session.current.selection.count == 1
    user.menu("Go", "Differences in", "Arcs")
    assert session.current.verdict_on(0) is None
    assert session.current.evaluation.select("verdict=gold").count == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "state"), [("\tobj", "\tobl", ""), ("PROPN", "X", "outdated"), ("PROPN", "NOUN", "fixed")]
)
def test_a_verdict_on_a_tag_holds_as_long_as_the_tags(start, files, tmp_path, old, new, state):
    user, project = start(*files), tmp_path / "p.treeviewer"
    user.query("differs.upos=true")
    user.press("1", "Ctrl+S")
    user.name_file(project)
    assert json.loads(project.read_text("utf-8"))["notes"][0]["column"] == "upos"
    files[1].write_text(SECOND.replace(old, new, 1), "utf-8")
    assert treeviewer.compare(project).notes().select("note", "state").rows() == [
        ("UPOS: Parser error", state)
    ]


def test_errors_lists_cells(run, files):
    lines = run("errors", *files, "--of", "upos,feats,lemma", "--format", "csv").out.splitlines()
    assert [line.split(",")[2:6] for line in lines[1:4]] == [
        ["Cats", "UPOS", "NOUN", "PROPN"],
        ["Cats", "Features", "Number=Plur", "Number=Sing"],
        ["raw", "UPOS", "ADJ", "ADV"],
    ]
    words = json.loads(run("errors", *files, "--of", "upos,feats", "--format", "json").out)["words"]
    assert [(one["id"], one["differs"], one["mistake"] is None) for one in words] == [
        (1, ["upos", "feats"], False),
        (4, ["upos"], True),
    ]
    assert run("errors", *files, "--of", "tags").status == 2
