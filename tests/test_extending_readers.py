"""One registration makes a reader work from the command line, the API and the window."""

import gzip
import json

import pytest
from PySide6.QtWidgets import QComboBox

import treeviewer
from tests.gui.conftest import start  # noqa: F401
from tests.support import conllu, read
from treeviewer.formats import registry
from treeviewer.formats.interface import Reader
from treeviewer.formats.records import Record, treebank_of
from treeviewer.formats.registry import input_formats, register_reader
from treeviewer.formats.writing import as_conllu

GOLD = conllu("Dogs/2/nsubj bark/0/root", "Café/2/nsubj opens/0/root")
# All heads are right, and three of the four labels.
SYSTEM = '[["Dogs", 2, "obj"], ["bark", 0, "root"]]\n[["Café", 2, "nsubj"], ["opens", 0, "root"]]\n'


def columns_of(words):
    rows = [[cell if cell is None else str(cell) for cell in word] for word in words]
    return dict(zip(("form", "head", "deprel", "id"), zip(*rows, strict=True), strict=False))


def read_triples(request):
    sentences = (
        Record(columns_of(json.loads(text)), line=line)
        for first_line, block in request.content.blocks()
        for line, text in enumerate(block.splitlines(), first_line)
    )
    return treebank_of(sentences, "triples", request)


TRIPLES = Reader(
    "triples", "Triples", (".json",), lambda content: content.first_text.startswith("[["), read_triples
)


@pytest.fixture
def registered(monkeypatch):
    monkeypatch.setattr(registry, "_readers", dict(registry._readers))
    register_reader(TRIPLES)


@pytest.fixture
def files(tmp_path):
    paths = tmp_path / "gold" / "en.conllu", tmp_path / "system" / "en.json"
    for path, text in zip(paths, (GOLD, SYSTEM), strict=True):
        path.parent.mkdir()
        path.write_text(text, "utf-8")
    return paths


def test_it_is_unknown_until_registered(files, run):
    assert "triples" not in input_formats()
    assert "looks like JSON" in run("score", *files).err
    assert run("score", *(path.parent for path in files)).status == 2


@pytest.mark.parametrize("options", [[], ["--input-format", "auto,triples"]])
def test_the_command_line(registered, files, run, options):
    metrics = run("score", *files, "--format", "json", *options).json["systems"][0]["metrics"]
    assert (metrics["UAS"]["correct"], metrics["LAS"]["correct"]) == (4, 3)


def test_help_messages_and_strict_know_it(registered, files, run):
    assert "triples" in run("score", "--help").out
    assert "triples" in run("score", *files, "--input-format", "other").err
    assert "The file is Triples, not CoNLL-U" in run("score", *files, "--strict").err


def test_folders_pair_its_files(registered, files, run):
    assert "75.00" in run("score", *(path.parent for path in files)).out


def test_the_api_also_packed_and_in_utf16(registered, files):
    assert treeviewer.compare(*files).scores["LAS"].correct == 3
    files[1].write_bytes(gzip.compress(SYSTEM.encode("utf-16")))
    assert treeviewer.compare(*files).scores["LAS"].correct == 3


def test_the_window_and_its_dialogs(registered, files, start):  # noqa: F811
    user = start(*files)
    assert user.las == "75.00"
    choosers = user.press("Ctrl+O").dialog.findChildren(QComboBox)
    assert [chooser.itemText(chooser.findData("triples")) for chooser in choosers] == ["Triples"] * 2
    assert "*.json" in user.press("Tab", "Space").dialog.nameFilters()[1]


def test_its_trees_are_checked_and_warnings_name_their_line(registered):
    treebank = read('[["a", 0, "root"]]\n[["b", 2, "dep"], ["c", 1, "dep"], ["d", 9, "dep"]]\n')
    found = [(group.kind.name, group.examples[0].line) for group in treebank.problems]
    assert found == [("UNUSABLE_HEAD", 2), ("CYCLE", 2)]


def test_records_may_be_ranges_and_hold_any_text(registered):
    treebank = read('[["du", null, null, "1-2"], ["de", 2, "case", 1], ["l\\te", 0, "root", 2]]\n')
    rows = [line.split("\t")[:2] for line in as_conllu(treebank, [0]).strip().split("\n")]
    assert rows == [["1-2", "du"], ["1", "de"], ["2", "l e"]]


def test_a_name_is_registered_once(registered):
    with pytest.raises(ValueError, match="triples"):
        register_reader(TRIPLES)
