"""Stored projects of each format. Never write these files anew with later code."""

import json
import shutil
from pathlib import Path

import pytest

from treeviewer.project.change import Change
from treeviewer.project.file import dumps, load
from treeviewer.project.notes import Note
from treeviewer.project.store import Store
from treeviewer.workspace.opening import Opening

FIRST, SECOND = (Path(__file__).with_name(f"format-{number}.treeviewer") for number in (1, 2))


def test_format_2_opens_whole():
    opened = Opening(str(SECOND)).load()
    lineup, notes = opened.inputs.lineup, opened.project.notes
    assert opened.systems == {"seeds": ["seed1", "seed2"], "base": ["base"], "copy": ["copy"]}
    assert (lineup.baseline, lineup.hidden, opened.inputs.gold_name) == ("base", ("copy",), "First")
    assert (opened.scoring.convert, notes[4].column) == ("spacy-ud", "upos")
    assert opened.inputs.options.columns == opened.inputs.options.gold_columns is not None
    assert opened.corrections.edits == {3: {"head": "6", "deprel": "nmod", "lemma": "child"}}
    assert (notes[0].author, notes[0].date, notes[0].kept) == ("AB", "2026-01-05", (2, 5, 6))
    assert [path.name for path in opened.project.exports] == ["relations.tex", "book.svg"]


def holds(written, stored):
    if isinstance(stored, dict):
        return all(key in written and holds(written[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(written) == len(stored) and all(map(holds, written, stored))
    return written == stored


@pytest.mark.parametrize("path", [FIRST, SECOND])
def test_saving_keeps_the_format_and_all_that_it_held(path):
    assert holds(json.loads(dumps(load(path), path)), json.loads(path.read_text("utf-8")))


def test_format_1_becomes_2_with_the_first_signed_note_and_not_by_reading(tmp_path):
    path = Path(shutil.copy(FIRST, tmp_path))
    store = Store.open(path)
    store.refresh()
    store.save()
    assert path.read_bytes() == FIRST.read_bytes()
    store.apply(Change({"new": Note("sentence", "Later", "Hello", uid="new")}).signed("AB", store.project))
    written, stored = (json.loads(one.read_text("utf-8")) for one in (path, FIRST))
    assert (written["format_version"], written["notes"].pop()["author"]) == (2, "AB")
    assert holds(written | {"format_version": 1}, stored)
