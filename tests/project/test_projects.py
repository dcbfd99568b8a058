"""Notes must outlast new files, crashes, full disks and second windows."""

import errno
import os
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest

from tests.support import conllu, read, sample, workspace
from treeviewer.base.errors import InputError, TreeviewerError
from treeviewer.project.change import Change
from treeviewer.project.file import Setup, load
from treeviewer.project.notes import Anchors, Note, Place
from treeviewer.project.recovery import stored_sets
from treeviewer.project.store import Store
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
        ([("a", "go/0/root on/1/x"), ("b2", "x/0/root")], None),
        ([("b", "go/0/root onn/1/x")], Place(0, 1)),
        ([("new-7", "go/0/root on/1/x"), ("new-9", "go/0/root on/1/x")], Place(1, 3)),
        ([("b", "other/0/root text/1/x")], None),
    ],
    ids=[
        "reordered",
        "ids dropped and arcs corrected",
        "tokens corrected",
        "deleted, with a twin",
        "respelled",
        "ids renamed",
        "id reused",
    ],
)
def test_a_note_finds_its_word_again(sentences, place):
    note = Anchors(read(named(("a", "go/0/root on/1/x"), ("b", "go/0/root on/1/x")))).on_word(1, 2, "Hm")
    assert Anchors(read(named(*sentences))).place(note) == place


@pytest.mark.parametrize(
    ("before", "after", "place"),
    [
        (["m-1", "m-2"], ["m-2"], None),
        (["m-2", "m-3"], ["1"], Place(0, 1)),
        (["2", "3"], ["1"], Place(0, 1)),
    ],
)
def test_a_note_goes_to_another_id_only_where_all_were_given_anew(before, after, place):
    old, new = (Anchors(read(named(*((i, "Thanks/0/root !/1/x") for i in ids)))) for ids in (before, after))
    assert new.place(old.on_word(0, 2, "Hm")) == place


def test_the_verdict_of_a_deleted_sentence_is_not_counted_on_its_twin():
    loaded = Opening(str(Path(__file__).with_name("note-jumps-to-twin") / "p.treeviewer")).load()
    assert note_sheet(loaded.evaluation()).frame["state"].to_list() == ["unplaced"]
    assert without_gold_errors(loaded.evaluation())["LAS"].f1 == 80


GOLD, SYSTEM = conllu("a/0/root b/1/obj c/1/obl"), conllu("a/0/root b/1/obj c/2/obl")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("tag", "gold", "system", "state"),
    [
        ("parser", GOLD, SYSTEM, ""),
        ("parser", GOLD, SYSTEM.replace("obl", "nmod"), "outdated"),
        ("parser", GOLD.replace("obl", "nmod"), SYSTEM, "outdated"),
        ("parser", GOLD, GOLD, "fixed"),
        ("gold", GOLD, SYSTEM.replace("obl", "nmod"), ""),
        ("gold", GOLD, GOLD, ""),
        ("gold", GOLD.replace("obl", "nmod"), SYSTEM, "outdated"),
    ],
    ids=range(7),
)
def test_a_verdict_holds_as_long_as_the_arcs_that_it_is_about(tag, gold, system, state):
    first = workspace(GOLD, SYSTEM)
    project = judge(first, first.runs[0].alignment, [2], tag).applied_to(first.project)
    later = workspace(gold, system).with_notes(project).evaluation()
    assert note_sheet(later).frame["state"].to_list() == [state]
    assert later.select("has(verdict)").count == (state == "")


def test_that_the_gold_is_wrong_holds_for_all_systems_whatever_else_was_said():
    both = workspace(GOLD, SYSTEM, SYSTEM.replace("obl", "nmod"))
    first, second = (
        judge(both, run.alignment, [2], tag) for run, tag in zip(both.runs, ["gold", "parser"], strict=True)
    )
    for evaluation in both.with_notes(first.then(second).applied_to(both.project)).evaluations:
        assert evaluation.select("verdict=gold").count == 1
        assert without_gold_errors(evaluation)["LAS"].f1 == 100


def test_a_note_typed_without_a_uid_can_be_deleted(tmp_path):
    path = Path(shutil.copy(Path(__file__).with_name("note-jumps-to-twin") / "p.treeviewer", tmp_path))
    path.chmod(0o644)
    store = Store.open(path)
    store.apply(Change({store.project.notes[0].uid: None}))
    assert load(path).notes == ()


def test_a_rescued_note_that_is_deleted_stays_deleted(project):
    project.chmod(0o444)
    with pytest.raises(TreeviewerError, match="read-only"):
        Store.open(project).apply(adding("second"))
    project.chmod(0o644)
    Store.open(project).apply(Change({"second": None}))
    assert [note.text for note in Store.open(project).project.notes] == ["first"]


def test_the_notes_of_a_replaced_project_can_be_recovered(project):
    Store().save_as(project, Setup())
    assert {note.text for stored in stored_sets() for note in stored.project.notes} == {"first"}


def test_no_command_writes_over_a_file_of_the_project_or_a_read_only_one(tmp_path, run):
    gold, system, other, kept = (tmp_path / f"{name}.conllu" for name in ("g", "a", "other", "kept"))
    for path in (gold, system, other, kept):
        path.write_text(GOLD if path == gold else SYSTEM)
    kept.chmod(0o444)
    Store().save_as(project := tmp_path / "p.treeviewer", Setup(gold, (system,)))
    for target, message in ((system, "input file"), (kept, "read-only")):
        outcome = run("draw", project, other, "-o", target)
        assert outcome.status and message in outcome.err
        assert target.read_text("utf-8") == SYSTEM


@pytest.mark.parametrize("name", ["none.conllu", "none.svg"])
def test_a_query_with_no_match_writes_no_file(tmp_path, run, name):
    outcome = run("draw", sample("english.gold"), "--where", "gold.form=zzz", "-o", tmp_path / name)
    assert outcome.status and "No sentence matches" in outcome.err
    assert not (tmp_path / name).exists()


def test_unnamed_notes_return_with_their_gold_file_even_after_editing_or_naming(tmp_path):
    Store.for_gold(tmp_path / "gold", "abc").apply(adding("kept"))
    assert Store.for_gold(tmp_path / "other", "abc").project.notes == ()
    store = Store.for_gold(tmp_path / "gold", "edited")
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
from treeviewer.project.store import Store
from treeviewer.project.change import Change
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


@pytest.mark.slow
def test_two_processes_lose_nothing(project):
    for process in [writer(project, name, 25) for name in "ab"]:
        process.communicate()
    assert len(texts(project)) == 51


@pytest.mark.slow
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
        (lambda text: text.replace('"include"', '"some"'), "not a value of punct"),
        (lambda text: text.replace('"train"', '"surprise"'), "unknown key"),
        (lambda text: text.replace('"format_version": 3', '"format_version": 99'), "Update treeviewer"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_and_left_untouched(project, damage, message):
    store = Store.open(project)
    project.write_text(content := damage(project.read_text("utf-8")))
    with pytest.raises(InputError, match=message):
        Store.open(project)
    with pytest.raises(InputError, match=message):
        store.apply(adding("second"))
    assert project.read_text("utf-8") == content


def test_loading_a_small_project_asks_for_little_memory(project):
    tracemalloc.start()
    try:
        load(project)
        assert tracemalloc.get_traced_memory()[1] < 5 << 20
    finally:
        tracemalloc.stop()
