"""Projects under git, behind links and on shared file systems."""

import os
import shutil
import subprocess

import filelock
import pytest

from tests.project.test_projects import GOLD, adding, texts
from tests.support import read
from treeviewer.base.errors import InputError
from treeviewer.project import homes
from treeviewer.project.change import Change
from treeviewer.project.file import Setup, load
from treeviewer.project.notes import Anchors, Note, digest
from treeviewer.project.recovery import find_offer
from treeviewer.project.store import Store


@pytest.fixture
def linked(tmp_path):
    """A gold file, a folder deep down, and a link to that folder beside the gold file."""
    if os.name == "nt":
        pytest.skip("Windows makes symbolic links only with special rights")
    (real := tmp_path / "deep" / "down" / "real").mkdir(parents=True)
    (link := tmp_path / "link").symlink_to(real, target_is_directory=True)
    (gold := tmp_path / "gold").write_text(GOLD)
    return gold, real, link


@pytest.mark.parametrize("saved_through_link", [True, False])
def test_a_project_opens_through_a_link_and_from_inside(linked, saved_through_link):
    gold, real, link = linked
    Store().save_as((link if saved_through_link else real) / "p.treeviewer", Setup(gold))
    assert [load(folder / "p.treeviewer").setup.gold for folder in (real, link)] == [gold, gold]


def test_an_older_project_that_was_saved_through_a_link_is_mended_by_its_next_save(linked):
    gold, real, link = linked
    (link / "p.treeviewer").write_text('{"format_version": 2, "gold": "../gold"}')
    Store.open(link / "p.treeviewer").apply(adding("new"))
    assert load(real / "p.treeviewer").setup.gold == gold


def test_a_linked_data_folder_keeps_its_name(linked, tmp_path):
    Store().save_as(project := tmp_path / "p.treeviewer", Setup(linked[2] / "gold"))
    assert '"gold": "link/gold"' in project.read_text("utf-8")


def test_a_gold_file_does_not_follow_its_project_to_another_gold(tmp_path):
    anna = Store.for_gold(tmp_path / "anna", "abc")
    anna.apply(adding("Anna's"))
    anna.save_as(project := tmp_path / "p.treeviewer", Setup(tmp_path / "anna"))
    Store().save_as(project, Setup(tmp_path / "ben"))
    store = Store.for_gold(tmp_path / "anna", "abc")
    assert not store.is_named
    assert [note.text for note in find_offer(store, Anchors(read(GOLD)), tmp_path / "anna").notes] == [
        "Anna's"
    ]


def test_a_file_system_without_locks_is_saved_to(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise NotImplementedError("FileSystem does not appear to support flock")

    monkeypatch.setattr(filelock.FileLock, "acquire", refuse)
    (store := Store()).save_as(tmp_path / "p.treeviewer", Setup())
    store.apply(adding("saved"))
    assert texts(store.path) == {"saved"}


def notes(*names):
    return Change({digest(name): Note("sentence", name, "a b c", uid=digest(name)) for name in names})


def merged(folder, base, ours, theirs, *style):
    """What git makes of two branches, with the number of its conflicts."""
    if not shutil.which("git"):
        pytest.skip("needs git")
    Store(project=base.applied_to(Store().project)).save_as(first := folder / "base.treeviewer", Setup())
    paths = [shutil.copy(first, folder / f"{name}.treeviewer") for name in ("ours", "theirs")]
    for path, change in zip(paths, (ours, theirs), strict=True):
        Store.open(path).apply(change)
    return paths[0], subprocess.run(
        ["git", "merge-file", *style, paths[0], first, paths[1]], check=False
    ).returncode


@pytest.mark.slow
def test_two_branches_that_each_add_notes_usually_merge(tmp_path):
    old, clean = [f"old {number}" for number in range(30)], 0
    for trial in range(20):
        ours, theirs = ([f"{side} {trial} {number}" for number in range(2)] for side in ("ours", "theirs"))
        path, conflicts = merged(tmp_path, notes(*old), notes(*ours), notes(*theirs))
        if not conflicts:
            found = [note.text for note in load(path).notes]
            assert (found[:30], set(found[30:])) == (old, {*ours, *theirs})
            clean += 1
    assert clean > 10


@pytest.mark.parametrize("style", [(), ("--diff3",)])
def test_conflict_marks_are_named_and_both_sides_are_offered(tmp_path, style):
    path, _ = merged(tmp_path, notes(), notes("ours"), notes("theirs"), *style)
    content = path.read_text("utf-8")
    with pytest.raises(InputError, match="git's conflict marks") as refusal:
        Store.open(path)
    assert content.splitlines()[refusal.value.line - 1].startswith("<<<<<<<")
    assert path.read_text("utf-8") == content
    shutil.rmtree(homes.folder("copies"))  # As on a machine that never saw either branch.
    shutil.copy(tmp_path / "base.treeviewer", path)
    offer = find_offer(Store.open(path), Anchors(read(GOLD)), None)
    assert {note.text for note in offer.notes} == {"ours", "theirs"}
