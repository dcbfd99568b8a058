"""What users stored with any release opens whole."""

import hashlib
import json
import os
import shutil

import pytest

import treeviewer
from tests.gui import conftest
from tests.released.observing import RELEASES, stored

start = conftest.start
since_format_2 = pytest.mark.parametrize("folder", ["36ccb67"], indirect=True)


@pytest.fixture(params=RELEASES)
def folder(request, tmp_path, monkeypatch):
    copy = shutil.copytree(stored(request.param), tmp_path / "stored")
    monkeypatch.setenv("TREEVIEWER_HOME", str(copy / "home"))
    return copy


def document(path):
    content = json.loads(path.read_text("utf-8"))
    if "notes" in content:
        content["notes"].sort(key=lambda note: note.get("order", 0))
    return content


def within(now, before):
    """What is there now, less the keys that were added since."""
    if isinstance(now, dict) and isinstance(before, dict):
        return {key: within(now[key], before[key]) for key in before if key in now}
    if isinstance(now, list) and isinstance(before, list) and len(now) == len(before):
        return [within(*pair) for pair in zip(now, before, strict=True)]
    return now


def notes_of(project):
    return [(note["kind"], note["form"], note["text"]) for note in document(project)["notes"]]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def digest(path):
    return hashlib.sha256(os.path.realpath(path).encode()).hexdigest()[:16]


def test_a_project_has_its_files_scoring_and_verdicts(folder):
    result = treeviewer.compare(folder / "study.treeviewer")
    assert result.systems == (["old", "new"] if result.groups else ["first", "second"])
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


def test_saving_a_project_again_loses_nothing(run, folder):
    for path in folder.glob("*.treeviewer"):
        before = document(path)
        del before["format_version"]
        assert run("keep", path, "--table", "relations", "-o", folder / "new.csv").status == 0
        assert "new.csv" in document(path)["exports"]
        assert within(document(path), before) == before


def test_reading_rewrites_nothing(run, folder):
    before = contents(folder)
    for path in folder.glob("*.treeviewer"):
        assert run("score", path).status == run("errors", path, "--notes").status == 0
        assert treeviewer.compare(path).notes().height == len(document(path)["notes"])
    assert {path: path.read_bytes() for path in before} == before


def test_the_window_has_every_note_and_rewrites_no_project(start, folder):
    project, (unnamed,) = folder / "study.treeviewer", (folder / "home" / "projects").glob("*.treeviewer")
    before = project.read_bytes(), unnamed.read_bytes()
    for home, files in (
        (unnamed, [folder / "gold/en.conllu", folder / "first/en.conllu"]),
        (project, [project]),
    ):
        user = start(*files)
        assert user.notes == notes_of(home)
        user.window.close()
    assert (project.read_bytes(), unnamed.read_bytes()) == before


@since_format_2
def test_a_project_has_its_groups_and_sides(run, folder):
    assert list(treeviewer.compare(folder / "study.treeviewer").groups["new"]) == ["second", "third"]
    assert (
        "difference:new"
        in run("score", folder / "study.treeviewer", "--format", "json").json["side_by_side"][0]
    )
    sides = run("score", folder / "sides.treeviewer", "--format", "json").json["systems"][0]
    assert (sides["name"], "kappa" in sides) == ("B", True)


@since_format_2
def test_the_corrections_give_the_same_copy(run, folder):
    assert run("correct", folder / "study.treeviewer", "-o", folder / "again.conllu").status == 0
    copy = (folder / "again.conllu").read_bytes()
    assert copy == (folder / "corrected.conllu").read_bytes() != (folder / "gold/en.conllu").read_bytes()


@since_format_2
@pytest.mark.parametrize("name", ["study", "sides", "treebanks"])
def test_every_kept_export_is_written_again(run, folder, name):
    """Also over a file that the release wrote."""
    project = folder / f"{name}.treeviewer"
    before = project.read_bytes()
    outcome = run("export", project)
    assert outcome.status == 0, outcome.err
    assert all((folder / file).stat().st_size for file in document(project)["exports"])
    assert project.read_bytes() == before


@since_format_2
def test_kept_exports_keep_their_options(run, folder):
    def rows(name):
        return [line for line in (paper / name).read_text("utf-8").splitlines() if "version:" not in line]

    paper = folder / "paper"
    before = rows("confusions.csv")
    shutil.rmtree(paper)
    paper.mkdir()
    assert run("export", folder / "study.treeviewer").status == 0
    assert rows("confusions.csv") == before
    assert "An object of" in (paper / "object.svg").read_text("utf-8")
    assert "\\documentclass" in (paper / "comet.tex").read_text("utf-8")
    assert "seed:7" in (paper / "ranking.tex").read_text("utf-8")


@pytest.mark.parametrize("found_by", ["text", "path"])
def test_unnamed_notes_come_back_with_their_gold_file(start, folder, found_by):
    (project,) = (folder / "home" / "projects").glob("*.treeviewer")
    notes, gold = notes_of(project), folder / "gold" / "en.conllu"
    if found_by == "path":
        project.rename(project.with_name(f"{digest(gold)}-{'0' * 16}.treeviewer"))
    assert len(notes) >= 8
    assert start(gold, folder / "first" / "en.conllu").notes == notes


def test_a_gold_file_leads_to_the_project_that_its_notes_were_saved_as(start, folder):
    (unnamed,) = (folder / "home" / "projects").glob("*.treeviewer")
    unnamed.with_suffix(".named").write_text(str(folder / "treebanks.treeviewer"), "utf-8")
    notes = start(folder / "gold" / "en.conllu", folder / "first" / "en.conllu").notes
    assert notes == notes_of(folder / "treebanks.treeviewer") != notes_of(unnamed)


def test_the_settings_are_all_kept(start, folder):
    path = folder / "home" / "settings.json"
    before, written = document(path), path.stat().st_mtime
    del before["geometry"], before["splitters"]  # These follow the screen.
    before.pop("scoring", None)  # It has moved into `scorings`.
    start().window.close()
    assert path.stat().st_mtime > written
    assert within(document(path), before) == before
