"""A run counts once in its group."""

import os
import shutil

import pytest

import treeviewer
from tests.support import ROOT

GOLD, RUN = (ROOT / "tests" / "faults" / "same-run-thrice" / f"{name}.conllu" for name in ("gold", "run"))


def test_one_file_thrice_is_refused(run):
    outcome = run("compare", GOLD, "--group", "m", RUN, RUN, RUN)
    assert (outcome.status, outcome.out) == (2, "")
    assert "run.conllu more than once" in outcome.err


@pytest.mark.skipif(os.name == "nt", reason="Windows makes symbolic links only with special rights")
def test_so_is_a_link_to_a_run(tmp_path):
    (link := tmp_path / "link.conllu").symlink_to(RUN)
    with pytest.raises(treeviewer.TreeviewerError, match="more than once"):
        treeviewer.compare(GOLD, groups={"m": [RUN, link]})


def test_so_is_one_folder_twice(run):
    gold, system = (ROOT / "tests" / "faults" / "first-treebank" / name for name in ("gold", "A"))
    assert "more than once" in run("score", gold, "--group", "m", system, system).err


def test_equal_runs_get_a_warning(run, tmp_path):
    copy = shutil.copy(RUN, tmp_path / "copy.conllu")
    outcome = run("compare", GOLD, "--group", "m", RUN, copy)
    assert (outcome.status, outcome.err.count("is equal to run")) == (0, 1)
    assert "is equal to" not in run("compare", GOLD, RUN, "--group", "m", GOLD, copy).err
