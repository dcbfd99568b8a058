"""A study reads the open treebank again only where that could give other trees."""

import shutil

import pytest

from tests.support import conllu
from treeviewer.workspace import study
from treeviewer.workspace.opening import Opening
from treeviewer.workspace.study import Study

RIGHT, WRONG = conllu("a/2/nsubj b/0/root"), conllu("a/2/obj b/0/root")


@pytest.fixture
def opened(tmp_path):
    for folder, text in (("gold", RIGHT), ("system", WRONG)):
        (tmp_path / folder).mkdir()
        for name in ("aa", "bb"):
            (tmp_path / folder / f"{name}.conllu").write_text(text)
    return Opening(str(tmp_path / "gold"), [str(tmp_path / "system")]).load()


def las_correct(workspace):
    return workspace.evaluation().scores.counts("LAS").correct


def correct_in_each(workspace):
    return [visit.result for visit in Study.of(workspace).results(las_correct)]


def test_the_open_treebank_is_not_read_twice(opened, monkeypatch):
    read, read_files = [], study.read_files
    monkeypatch.setattr(study, "read_files", lambda one: read.append(one.gold.path.stem) or read_files(one))
    assert correct_in_each(opened) == [1, 1]
    assert read == ["bb"]


@pytest.mark.parametrize("changed, like", [("system", "gold"), ("gold", "system")])
def test_a_changed_file_of_the_open_treebank_is_read_again(opened, tmp_path, changed, like):
    shutil.copy(tmp_path / like / "aa.conllu", tmp_path / changed / "aa.conllu")
    assert correct_in_each(opened) == [2, 1]


def test_trees_that_are_not_those_of_the_files_stay_out_of_the_study(opened):
    parse = opened.runs[0].alignment.system
    assert las_correct(opened.with_gold(parse)) == 2
    assert correct_in_each(opened.with_gold(parse)) == [1, 1]
    assert correct_in_each(opened.of_runs(opened.with_gold(parse).runs)) == [1, 1]
