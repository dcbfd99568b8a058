"""Project files as people edit them: what opens, and what is said of the rest."""

import json
from pathlib import Path

import pytest
from msgspec.structs import replace

from treeviewer.base.errors import InputError
from treeviewer.project.change import Change
from treeviewer.project.file import Project, load

NOTE = {"kind": "word", "text": "Grüße", "sentence": "Hello"}
TREEBANK = {"name": "en", "gold": "gold", "systems": {"a": "a"}}


@pytest.fixture
def opened(tmp_path):
    def write_and_load(codec="utf-8", **keys):
        path = tmp_path / "p.treeviewer"
        path.write_text(json.dumps({"format_version": 1, **keys}), codec)
        return load(path)

    return write_and_load


def test_absent_and_null_keys_take_their_defaults(opened):
    keys = "gold systems train input_format encoding k_best scoring treebanks queries notes".split()
    assert opened() == opened(**dict.fromkeys(keys)) == Project()


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16"])
def test_a_file_saved_with_a_byte_order_mark_opens(opened, codec):
    assert opened(codec, notes=[NOTE]).notes[0].text == "Grüße"


@pytest.mark.parametrize(("end", "line"), [('\n "train" null\n}', 4), ('\n\n "train": "a', 5)])
def test_a_slip_has_its_line(tmp_path, end, line):
    (path := tmp_path / "p.treeviewer").write_text(
        '{\n "format_version": 3,\n "gold": "ääääääää",' + end, "utf-8"
    )
    with pytest.raises(InputError, match="damaged") as refusal:
        load(path)
    assert refusal.value.line == line


def test_notes_without_a_uid_stay_apart(opened):
    assert len({note.uid for note in opened(notes=[NOTE, NOTE]).notes}) == 2


def test_a_treebank_may_carry_a_comment(opened, tmp_path):
    (entry,) = opened(treebanks=[TREEBANK | {"comment": "mine"}]).setup.treebanks
    assert (entry.gold, entry.scoring) == (Path(tmp_path, "gold"), None)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"notes": [NOTE, NOTE | {"word": "six"}]},
            "wrong type, expected `int`, got `str` at `notes[1].word`",
        ),
        ({"notes": [{"kind": "word", "text": ""}]}, "lacks the key `sentence` at `notes[0]`"),
        ({"notes": [NOTE | {"colour": "red"}]}, "unknown key `colour` at `notes[0]`"),
        ({"notes": [NOTE | {"kind": "poem"}]}, "unknown kind"),
        ({"notes": [NOTE | {"length": 0}]}, "impossible place"),
        ({"notes": [NOTE | {"dx": float("nan")}]}, "damaged"),
        ({"notes": [NOTE | {"dx": 10**400}]}, "at `notes[0].dx`"),
        ({"notes": [NOTE | {"text": "\ud800"}]}, "damaged"),
        ({"scoring": {"punkt": "upos"}}, "unknown key `punkt`"),
        ({"scoring": {"mwe_relations": [1]}}, "at `scoring.mwe_relations[0]`"),
        ({"treebanks": [TREEBANK | {"scoring": {"punkt": "upos"}}]}, "unknown key `punkt`"),
        ({"systems": "one.conllu"}, "expected `array`, got `str` at `systems`"),
        ({"\x1b[2J": None}, "unknown key"),
        ({"format_version": 99, "from_the_future": 1}, "Update treeviewer"),
    ],
)
def test_the_message_says_what_is_wrong_and_where(opened, keys, message):
    with pytest.raises(InputError) as refusal:
        opened(**keys)
    assert message in str(refusal.value)
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize("edit", [{"kept": (1, 2)}, {"dx": 4.0}, {"author": "me"}, {"column": "upos"}])
def test_a_field_that_the_file_left_out_can_be_edited(opened, edit):
    project = opened(notes=[NOTE])
    edited = replace(project.notes[0], **edit)
    change = Change({edited.uid: edited})
    assert change.rebased(change.undoing(project), project, insist=True).applied_to(project).notes == (
        edited,
    )
