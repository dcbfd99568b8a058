"""What users stored with the release opens whole."""

import hashlib
import json
import os
import shutil

import pytest

import treeviewer
from tests.released import internals
from tests.released.observing import STORED

start = internals.start


@pytest.fixture
def folder(tmp_path, monkeypatch):
    copy = shutil.copytree(STORED, tmp_path / "stored")
    monkeypatch.setenv("TREEVIEWER_HOME", str(copy / "home"))
    return copy


def document(path):
    return json.loads(path.read_text("utf-8"))


def within(now, before):
    """What is there now, less the keys that were added since."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {key: within(now[key], before[key]) for key in before if key in now}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return [within(*pair) for pair in zip(now, before, strict=True)]
    return now


def notes_of(project):
    return [(note["kind"], note["form"], note["text"]) for note in document(project)["notes"]]


def digest(path):
    return hashlib.sha256(os.path.realpath(path).encode()).hexdigest()[:16]


def test_a_project_has_its_files_scoring_and_verdicts(folder):
    result = treeviewer.compare(folder / "study.treeviewer")
    assert result.systems == ["first", "second"]
    assert {"punct:upos", "labels:full"} <= set(result.signature.split("|"))
    verdicts = result.where("has(verdict)").table("gold.form", "verdict").rows()
    assert verdicts == [("kids", "gold"), ("book", "my tag")]
    assert result.where("frequency>0").table().height


def test_a_project_lists_every_note_in_its_place(run, folder):
    rows = run("errors", folder / "study.treeviewer", "--notes", "--format", "json").json["tables"][0]["rows"]
    before = document(folder / "study.notes.json")
    assert within(rows, before) == before


def test_a_project_of_treebanks_has_them_all(folder):
    assert treeviewer.compare(folder / "treebanks.treeviewer").analysis("treebanks").height >= 2


@pytest.mark.parametrize("name", ["study", "treebanks"])
def test_saving_a_project_again_loses_nothing(folder, name):
    path = folder / f"{name}.treeviewer"
    before = document(path)
    del before["format_version"]
    assert within(json.loads(internals.saved_again(path)), before) == before


@pytest.mark.parametrize("found_by", ["text", "path"])
def test_unnamed_notes_come_back_with_their_gold_file(start, folder, found_by):
    (project,) = (folder / "home" / "projects").glob("*.treeviewer")
    notes, gold = notes_of(project), folder / "gold" / "en.conllu"
    if found_by == "path":
        project.rename(project.with_name(f"{digest(gold)}-{'0' * 16}.treeviewer"))
    assert len(notes) == 8
    assert start(gold, folder / "first" / "en.conllu").notes == notes


def test_a_gold_file_leads_to_the_project_that_its_notes_were_saved_as(start, folder):
    (unnamed,) = (folder / "home" / "projects").glob("*.treeviewer")
    unnamed.with_suffix(".named").write_text(str(folder / "treebanks.treeviewer"), "utf-8")
    notes = start(folder / "gold" / "en.conllu", folder / "first" / "en.conllu").notes
    assert notes == notes_of(folder / "treebanks.treeviewer") != notes_of(unnamed)


def test_the_settings_are_all_kept(folder):
    path = folder / "home" / "settings.json"
    before = document(path)
    internals.save_settings_again()
    assert within(document(path), before) == before
