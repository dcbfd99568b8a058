"""Notes must outlast new files, crashes, full disks and second windows."""

import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import conllu, read, sample, workspace
from treeviewer.base.errors import InputError, TreeviewerError
from treeviewer.project.file import Setup, dumps, load
from treeviewer.project.notes import Anchors, Note, Place
from treeviewer.project.store import Change, Store
from treeviewer.tables.listings import note_sheet, without_gold_errors
from treeviewer.workspace.opening import Opening
from treeviewer.workspace.verdicts import judge

FORMAT_1 = Path(__file__).with_name("format-1.treeviewer")


def adding(text):
    return Change({text: Note("sentence", text, "Hello", uid=text)})


def texts(path):
    return {note.text for note in load(path).notes}


@pytest.fixture
def project(tmp_path):
    store = Store()
    store.apply(adding("first"))
    store.save_as(tmp_path / "work.treeviewer", Setup(sample("english.gold")))
    return store.path


def test_format_1_opens_whole():
    loaded = Opening(str(FORMAT_1)).load()
    assert loaded.signature().startswith("punct:upos|mwe:annotated|mwe-relations:fixed|")
    assert loaded.evaluation().select("verdict=parser").count == 1
    assert note_sheet(loaded.evaluation()).frame["note", "state"].rows() == [
        ("Parser error", ""),
        ("An object", ""),
        ("Gone", "unplaced"),
    ]
    assert json.loads(dumps(loaded.project, FORMAT_1)) == json.loads(FORMAT_1.read_text())


def test_a_moved_folder_still_opens(tmp_path, run):
    (folder := tmp_path / "here").mkdir()
    gold, system = (Path(shutil.copy(sample(f"english.{name}"), folder)) for name in ("gold", "udpipe"))
    Store().save_as(folder / "p.treeviewer", Setup(gold, (system,)))
    folder.rename(tmp_path / "there")
    assert "76.87" in run("score", tmp_path / "there" / "p.treeviewer").out


def named(*sentences):
    return "".join(f"# sent_id = {name}\n" * bool(name) + conllu(text) for name, text in sentences)


@pytest.mark.parametrize(
    ("sentences", "place"),
    [
        ([("b", "go/0/root on/1/x"), ("a", "go/0/root on/1/x")], Place(0, 1)),
        ([("", "x/0/root"), ("", "go/2/x on/0/root"), ("", "go/2/x on/0/root")], Place(2, 4)),
        ([("b", "g/0/root o/1/x on/1/x")], Place(0, 2)),
        ([("b", "other/0/root text/1/x")], None),
    ],
    ids=["reordered", "ids dropped and arcs corrected", "tokens corrected", "id reused"],
)
def test_a_note_finds_its_word_again(sentences, place):
    note = Anchors(read(named(("a", "go/0/root on/1/x"), ("b", "go/0/root on/1/x")))).on_word(1, 2, "Hm")
    assert Anchors(read(named(*sentences))).place(note) == place


def test_a_verdict_is_outdated_once_either_arc_changes():
    gold, system = conllu("a/0/root b/1/obj c/1/obl"), conllu("a/0/root b/1/obj c/2/obl")
    first = workspace(gold, system)
    project = judge(first, first.runs[0].alignment, 2, "gold").applied_to(first.project)
    judged = first.with_notes(project).evaluation()
    assert judged.select("verdict=gold").count == 1
    assert without_gold_errors(judged)["LAS"].f1 == 100
    for files in ((gold, system.replace("obl", "nmod")), (gold.replace("obl", "nmod"), system)):
        later = workspace(*files).with_notes(project).evaluation()
        assert later.select("has(verdict)").count == 0
        assert note_sheet(later).frame["state"].to_list() == ["outdated"]


def test_unnamed_notes_return_with_their_gold_file_even_after_naming_or_moving(tmp_path):
    Store.for_gold(tmp_path / "gold", "abc").apply(adding("kept"))
    assert Store.for_gold(tmp_path / "other", "xyz").project.notes == ()
    for path, fingerprint in ((tmp_path / "gold", "edited"), (tmp_path / "moved", "abc")):
        store = Store.for_gold(path, fingerprint)
        assert [note.text for note in store.project.notes] == ["kept"]
    store.save_as(tmp_path / "named.treeviewer", Setup(), store.path)
    assert Store.for_gold(tmp_path / "gold", "abc").path == tmp_path / "named.treeviewer"


def test_two_windows_do_not_overwrite_each_other(project):
    one, two = Store.open(project), Store.open(project)
    one.apply(adding("one"))
    one.apply(Change({"first": None}))
    two.apply(adding("two"))
    assert texts(project) == {note.text for note in two.project.notes} == {"one", "two"}


WRITER = """
import os, sys
from pathlib import Path
from treeviewer.project.notes import Note
from treeviewer.project.store import Change, Store
store, name = Store.open(Path(sys.argv[1])), sys.argv[2]
if name == "dies":
    os.fsync = lambda descriptor: (os.ftruncate(descriptor, 40), os._exit(9))
for number in range(int(sys.argv[3])):
    text = f"{name}{number}"
    store.apply(Change({text: Note("sentence", text, "Hello", uid=text)}))
    print(number, flush=True)
"""


def writer(project, name, notes):
    return subprocess.Popen([sys.executable, "-c", WRITER, project, name, str(notes)], stdout=subprocess.PIPE)


def test_two_processes_lose_nothing(project):
    for process in [writer(project, name, 25) for name in "ab"]:
        process.communicate()
    assert len(texts(project)) == 51


def test_a_process_killed_while_saving_loses_nothing(project):
    writer(project, "dies", 1).communicate()
    assert texts(project) == {"first"}
    with writer(project, "n", 100_000) as process:
        for _ in range(20):
            process.stdout.readline()
        process.kill()
    assert {"first", "n19"} <= texts(project)
    Store.open(project).apply(adding("the lock is free"))


def test_a_full_disk_is_reported_and_the_next_save_catches_up(project, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    store = Store.open(project)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        with pytest.raises(TreeviewerError, match="No space left"):
            store.apply(adding("second"))
    assert store.is_at_risk
    assert (texts(project), list(project.parent.glob("*.tmp"))) == ({"first"}, [])
    store.apply(adding("third"))
    assert texts(project) == {"first", "second", "third"}


def test_notes_for_a_read_only_folder_return_next_time(project, monkeypatch):
    replace_file = Path.replace

    def refuse(scratch, target):
        if target == project:
            raise PermissionError(errno.EACCES, "Permission denied")
        return replace_file(scratch, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", refuse)
        store = Store.open(project)
        with pytest.raises(TreeviewerError, match="Permission denied"):
            store.apply(adding("second").then(Change({"first": None})))
    assert not store.is_at_risk
    Store.open(project).save()
    assert texts(project) == {"second"}


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:-30], "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: "[" * 100_000, "damaged"),
        (lambda text: text.replace('"word": 0', '"word": "six"'), "wrong type"),
        (lambda text: text.replace('"include"', '"some"'), "no value of punct"),
        (lambda text: text.replace('"train"', '"surprise"'), "unknown key"),
        (lambda text: text.replace('"format_version": 1', '"format_version": 2'), "Update treeviewer"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_untouched(project, damage, message):
    store = Store.open(project)
    project.write_text(content := damage(project.read_text()))
    with pytest.raises(InputError, match=message):
        Store.open(project)
    with pytest.raises(InputError, match=message):
        store.apply(adding("second"))
    assert project.read_text() == content
