import re

import pytest

import treeviewer
from tests.support import conllu, sample
from treeviewer.project.file import Project, dumps, load
from treeviewer.workspace.opening import Opening

FIRST = conllu("Cats/2/nsubj/NOUN eat/0/root/VERB fish/2/obj/NOUN raw/3/amod/ADJ")
SECOND = conllu("Cats/2/obj/NOUN eat/0/root/VERB fish/2/obj/NOUN raw/2/xcomp/ADJ")
ONE_SIDED = re.compile(r"(?i)gold|wrong|predicted|should|belongs|mistake")


@pytest.fixture
def files(tmp_path):
    for name, text in (("a", FIRST), ("b", SECOND)):
        (tmp_path / name).write_text(text, "utf-8")
    return str(tmp_path / "a"), str(tmp_path / "b")


@pytest.mark.parametrize("command", ["errors", "errors --trees", "draw -o - --sentence 1", "score"])
def test_named_sides_are_neither_gold_nor_wrong(run, files, command):
    name, *more = command.split()
    out = run(name, *files, *more, "--sides", "first,second").out
    assert "first" in out and "second" in out
    assert not ONE_SIDED.search(out), out


def test_a_difference_is_said_from_both_sides(run, files):
    out = run("errors", *files, "--trees", "--sides", "first,second").out
    assert "“raw”: first has amod of “fish”; second has xcomp of “eat”." in out


def test_fields_and_scores_stay():
    pair = sample("english.gold"), sample("english.udpipe")
    plain, named = treeviewer.compare(*pair), treeviewer.compare(*pair, sides=["A", "B"])
    assert named.name == "B"
    assert named.scores.to_dict() == plain.scores.to_dict()
    assert named.where("gold.rel=obl").table().equals(plain.where("gold.rel=obl").table())


@pytest.mark.parametrize("sides", [["A", "A"], ["", "B"], ["A", "B", "C"], "A,B"])
def test_bad_names_are_refused(sides):
    with pytest.raises(treeviewer.TreeviewerError):
        treeviewer.compare(FIRST, SECOND, sides=sides)


@pytest.mark.parametrize("sides", [(), ("A", "B"), ("A",)])
def test_a_project_keeps_the_names(files, tmp_path, sides):
    inputs, scoring, _ = Opening(files[0], files[1:], sides=sides).resolve()
    path = tmp_path / "p.treeviewer"
    path.write_text(dumps(Project(inputs.setup(scoring)), path), "utf-8")
    assert load(path).setup == inputs.setup(scoring)
    assert Opening(str(path)).load().evaluation().sides.gold == next(iter(sides), None)
