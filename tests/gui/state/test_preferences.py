import json

import pytest

from treeviewer.base.folders import data_folder
from treeviewer.gui.state.preferences import Preferences
from treeviewer.scoring.options import Scoring


def loaded(text):
    data_folder().mkdir()
    (data_folder() / "settings.json").write_text(text)
    return Preferences.load()


@pytest.mark.parametrize("text", ["", "[]", '{"theme": "da', "[" * 100_000], ids=len)
def test_an_unreadable_file_gives_the_defaults(text):
    assert loaded(text) == Preferences()


@pytest.mark.parametrize(
    "damage",
    [
        {"focus": "yes"},
        {"layout": "spiral"},
        {"splitters": [1]},
        {"recent": [[]]},
        {"figure": []},
        {"new": 1},
    ],
    ids=str,
)
def test_a_bad_setting_costs_no_other(damage):
    assert loaded(json.dumps({**damage, "theme": "dark"})) == Preferences(theme="dark")


@pytest.mark.parametrize("scoring", [{"punct": "some"}, {"ignore_case": "yes"}], ids=str)
def test_a_bad_scoring_gives_the_official_one(scoring):
    assert loaded(json.dumps({"scoring": scoring, "recent": [["/g"]]})).scoring_for(["/g"]) == Scoring()


def test_the_released_scoring_goes_to_the_files_opened_last():
    preferences = loaded(json.dumps({"scoring": {"punct": "upos"}, "recent": [["/g", "/s"], ["/h", "/s"]]}))
    assert preferences.scoring_for(["/g", "/s"]) == Scoring(punct="upos")
    assert preferences.scoring_for(["/h", "/s"]) == Scoring()


def test_scoring_and_file_names_that_are_not_utf8_come_back():
    preferences = Preferences()
    preferences.opened(["/data/caf\udce9/gold.conllu"])
    preferences.keep_scoring(preferences.recent[0], Scoring(punct="upos", ignore_case=True))
    preferences.save()
    assert Preferences.load() == preferences
    assert Preferences.load().scoring_for(preferences.recent[0]) == Scoring(punct="upos", ignore_case=True)
