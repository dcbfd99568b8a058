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


def in_order(text):
    """A file of format 3, with its notes in the order in which they were made."""
    written = json.loads(text)
    assert written["format_version"] == 3
    return written | {"notes": sorted(written["notes"], key=lambda note: note["order"])}


@pytest.mark.parametrize("path", [FIRST, SECOND])
def test_saving_gives_format_3_with_all_that_the_file_held(path):
    stored = json.loads(path.read_text("utf-8"))
    assert holds(in_order(dumps(load(path), path)), stored | {"format_version": 3})


def test_format_1_becomes_3_with_the_first_change_and_not_by_reading(tmp_path):
    path = Path(shutil.copy(FIRST, tmp_path))
    store = Store.open(path)
    store.refresh()
    store.save()
    assert path.read_bytes() == FIRST.read_bytes()
    store.apply(Change({"new": Note("sentence", "Later", "Hello", uid="new")}).signed("AB", store.project))
    written, stored = in_order(path.read_text("utf-8")), json.loads(FIRST.read_text("utf-8"))
    assert written["notes"].pop()["author"] == "AB"
    assert holds(written | {"format_version": 1}, stored)
