"""treeviewer correct, and the same from Python."""

import gzip
import json
import shutil
import subprocess
from pathlib import Path

import pytest

import treeviewer
from tests.support import FAULTS, conllu, with_cells
from treeviewer.project.change import Change
from treeviewer.project.file import load
from treeviewer.project.store import Store
from treeviewer.workspace.opening import Opening

GOLD = conllu("I/2/nsubj saw/0/root men/2/obj with/5/case hats/2/obl")
SYSTEM = conllu("I/2/nsubj saw/0/root men/2/obj with/5/case hats/3/nmod")
TAKE = ("correct", "gold", "system", "--take", "error=any", "-o")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = [{"column": "deprel", "was": "obl", "value": "nmod"}]
    cells += [{"column": "head", "was": "2", "value": "3", "former": "saw", "form": "men"}]
    note = {"kind": "correction", "text": "", "sentence": "I saw men with hats", "word": 5, "form": "hats"}
    project = {"format_version": 2, "gold": "gold", "systems": ["system"], "notes": [note | {"cells": cells}]}
    for name, text in {"gold": GOLD, "system": SYSTEM, "p.treeviewer": json.dumps(project)}.items():
        Path(name).write_text(text)


def test_a_projects_corrections_are_written_and_both_scores_given(run):
    first, second = run("correct", "p.treeviewer", "-o", "copy").out.splitlines()
    assert Path("copy").read_text("utf-8") == SYSTEM
    assert ("LAS 80.00" in first, "gold:corrected" in first) == (True, False)
    assert ("LAS 100.00" in second, "gold:corrected" in second) == (True, True)


def test_scores_are_official_unless_asked(run):
    plain, asked = (run("score", "p.treeviewer", *more).out for more in ([], ["--corrected"]))
    assert ("80.00" in plain, "80.00" in asked, "gold:corrected" in asked) == (True, False, True)
    result = treeviewer.compare("p.treeviewer")
    assert (result.scores["LAS"].correct, result.corrected().scores["LAS"].correct) == (4, 5)


def correct_in_the_window():
    store = Store.for_gold(Path("gold").absolute(), Opening("gold").load().fingerprint)
    store.apply(Change({note.uid: note for note in load(Path("p.treeviewer")).notes}))


def test_corrections_that_have_no_project_are_used_for_their_own_gold_file(run):
    correct_in_the_window()
    assert "1 correction made in the window" in run("correct", "gold", "-o", "copy").err
    assert Path("copy").read_text("utf-8") == SYSTEM
    plain, asked = (run("score", "gold", "system", *more).out for more in ([], ["--corrected"]))
    assert ("80.00" in plain, "80.00" in asked, "gold:corrected" in asked) == (True, False, True)
    shutil.copy("gold", "twin")
    assert "no corrections" in run("correct", "twin", "-o", "twins-copy").err


def test_the_api_takes_as_the_command_does():
    assert treeviewer.compare("gold", "system").correct("copy", take="error=any").corrected == (5,)
    assert Path("copy").read_text("utf-8") == SYSTEM


def test_what_the_file_has_is_counted_as_applied(run):
    Path("gold").write_text(SYSTEM)
    assert "already has 1 correction" in run("correct", "p.treeviewer", "-o", "copy").err


def test_taking_says_what_it_skipped(run):
    Path("system").write_text(conllu("I/0/root saw/0/root men/2/obj with/5/case hats/3/nmod"))
    messages = run(*TAKE, "copy").err
    assert ("Skipped 1 word" in messages, "Line 1" in messages, "second root" in messages) == (True,) * 3
    assert Path("copy").read_text("utf-8") == SYSTEM


@pytest.mark.slow
@pytest.mark.parametrize(
    ("deps", "after", "stale"),
    [
        ("2:obl", "3:nmod", False),
        ("2:obl:with", "3:nmod:with", False),
        ("2:obl|3:nmod", "3:nmod", False),
        ("3:nmod:with", "3:nmod:with", False),
        ("2:obl|2:xcomp", "2:xcomp|3:nmod", True),
        ("1:ref", "1:ref", True),
        ("_", "_", False),
    ],
)
def test_deps_follows_the_basic_arc_and_the_rest_is_warned_of(run, deps, after, stale):
    def with_graph(text, last):
        return with_cells(text, lambda row: [*row[:8], last if row[0] == "5" else ":".join(row[6:8]), row[9]])

    Path("gold").write_text(with_graph(GOLD, deps))
    assert ("stale for 1 word: line 5" in run(*TAKE, "copy").err) == stale
    assert Path("copy").read_text("utf-8") == with_graph(SYSTEM, after)


def test_what_would_break_a_rule_is_skipped_and_listed(run):
    gold, system = (FAULTS / "correction-makes-invalid" / f"{name}.conllu" for name in ("gold", "system"))
    messages = run("correct", gold, system, *TAKE[3:], "copy").err
    assert ("Line 5" in messages, "one subject at most" in messages) == (True, True)
    assert Path("copy").read_bytes() == gold.read_bytes()


def test_one_word_of_a_mistake_takes_all_of_it():
    gold, system = (FAULTS / "review-two-objects" / f"{name}.conllu" for name in ("gold", "pred"))
    treeviewer.compare(gold, system).correct("copy", take="gold.rel=appos")
    assert Path("copy").read_bytes() == system.read_bytes()


def test_two_mistakes_that_are_only_valid_together_are_taken_together():
    Path("gold").write_text(conllu("a/2/nsubj b/0/root c/2/obj"))
    Path("system").write_text(conllu("a/2/obj b/0/root c/2/nsubj"))
    assert treeviewer.compare("gold", "system").correct("copy", take="error=any").corrected == (1, 3)


@pytest.mark.parametrize(
    ("head", "labels", "label"), [(2, "universal", ":poss"), (3, "universal", ":poss"), (2, "full", "")]
)
def test_a_label_that_counts_as_right_keeps_its_subtype(head, labels, label):
    sentence = "my/{}/nmod{} dog/3/nsubj barks/0/root"
    Path("gold").write_text(conllu(sentence.format(2, ":poss")))
    Path("system").write_text(conllu(sentence.format(head, "")))
    treeviewer.compare("gold", "system", labels=labels).correct("copy", take="gold.position=1")
    assert Path("copy").read_text("utf-8") == conllu(sentence.format(head, label))


def test_a_stored_correction_that_breaks_a_rule_is_written_with_a_warning(run):
    Path("p.treeviewer").write_text(Path("p.treeviewer").read_text().replace('"nmod"', '"root"'))
    assert "now breaks a rule of UD: only the top word" in run("correct", "p.treeviewer", "-o", "copy").err


@pytest.mark.parametrize("name", ["gold", "system", "p.treeviewer"])
def test_no_input_is_replaced(run, name):
    before = Path(name).read_bytes()
    assert run("correct", "p.treeviewer", "-o", name).status == 2
    assert Path(name).read_bytes() == before


@pytest.mark.parametrize(
    "text",
    [
        GOLD.replace("\t", " "),
        json.dumps(
            {"words": "I saw men with hats".split(), "heads": [2, 0, 2, 5, 2], "labels": list("abcde")}
        ),
    ],
)
def test_other_shapes_are_refused_with_the_way_out(run, text):
    Path("gold").write_text(text)
    outcome = run(*TAKE, "copy")
    assert (outcome.status, "as CoNLL-U" in outcome.err, Path("copy").exists()) == (2, True, False)


def test_a_compressed_gold_gives_a_copy_but_no_patch(run):
    Path("gold").write_bytes(gzip.compress(GOLD.encode()))
    run(*TAKE, "copy.gz")
    assert gzip.decompress(Path("copy.gz").read_bytes()).decode() == SYSTEM
    assert "Write a corrected copy instead" in run(*TAKE, "c.patch").err


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
@pytest.mark.parametrize("folder", [".", "data"])
def test_a_patch_applies_anywhere_above_the_file_in_its_repository(run, tmp_path, folder):
    subprocess.run(["git", "init", "-q"], check=True)
    Path("data").mkdir()
    Path("gold").rename("data/gold")
    run("correct", "data/gold", *TAKE[2:], "c.patch")
    subprocess.run(["git", "apply", tmp_path / "c.patch"], cwd=folder, check=True)
    assert Path("data/gold").read_text("utf-8") == SYSTEM
