import gc

import pytest
from msgspec.structs import replace

from tests.support import conllu, read, sample, workspace
from treeviewer.base.errors import TreeviewerError
from treeviewer.project.change import Change
from treeviewer.project.notes import Place
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.workspace.verdicts import judge

GOLD = conllu("a/2/det b/0/root c/2/obj d/3/nmod")
SYSTEM = conllu("a/2/det b/0/root c/2/obj d/2/obl")


def changed(loaded, change):
    return loaded.with_notes(change.applied_to(loaded.project))


def with_verdict(loaded, tag="gold"):
    return changed(loaded, judge(loaded, loaded.runs[0].alignment, [3], tag))


def las(loaded):
    counts = loaded.evaluation().scores.counts("LAS")
    return counts.correct, counts.gold


def test_a_snapshot_keeps_its_notes_and_scores():
    before = workspace(GOLD, SYSTEM, exclude="verdict=gold")
    assert las(before) == (3, 4)
    after = with_verdict(before)
    assert (las(before), las(after)) == ((3, 4), (3, 3))


def test_a_key_changes_with_what_is_read_and_with_nothing_else():
    first = workspace(GOLD, SYSTEM)
    note = first.anchors.note("word", "why?", Place(0, 1))
    noted, judged = changed(first, Change({note.uid: note})), with_verdict(first)
    assert first.key() == noted.key() == judged.key()
    assert first.key(["verdict=gold"]) == noted.key(["verdict=gold"]) != judged.key(["verdict=gold"])
    assert first.key(fields=["verdict"]) != judged.key(fields=["verdict"])
    assert first.key(["gold.form=verdict"]) == judged.key(["gold.form=verdict"])
    assert first.key() != first.with_gold(read(SYSTEM)).key()
    assert first.key() != first.with_files(workspace(GOLD, SYSTEM)).key()
    assert first.key() != replace(first, scoring=replace(first.scoring, punct="upos")).key()


def test_shared_columns_follow_the_verdicts_and_the_pair():
    first = workspace(GOLD, SYSTEM, GOLD, SYSTEM)
    assert first.evaluation().select("verdict=gold").count == 0
    assert with_verdict(first).evaluation().select("verdict=gold").count == 1
    assert first.evaluation("system3").select("change=broken").count == 0
    assert replace(first, versus="system2").evaluation("system3").select("change=broken").count == 1


def test_another_gold_must_have_the_same_words():
    loaded = workspace(GOLD, SYSTEM)
    assert las(loaded.with_gold(read(SYSTEM))) == (4, 4)
    with pytest.raises(TreeviewerError, match="different words or sentences"):
        loaded.with_gold(read(conllu("a/2/det b/0/root", "c/0/root d/1/nmod")))


@pytest.mark.slow
def test_a_workspace_is_freed_without_the_garbage_collector():
    def alive():
        return {(id(one), type(one)) for one in gc.get_objects()}

    gc.collect()
    gc.disable()
    try:
        loaded = workspace(sample("roles.gold"), sample("roles.labelled"), exclude="gold.upos=PUNCT")
        for name in ("relations", "causes", "roles", "mwes", "metrics"):
            ANALYSES[name].sheet(Request(loaded))
        evaluation = loaded.evaluation()
        held = {
            (id(one), type(one)) for one in (loaded, evaluation, evaluation.roles, evaluation.run.alignment)
        }
        assert held <= alive()
        del loaded, evaluation
        assert not held & alive()
    finally:
        gc.enable()
