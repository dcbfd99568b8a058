import json
import shutil

import pytest
from PySide6.QtWidgets import QDialogButtonBox

from tests.support import sample
from treeviewer.project.file import Setup
from treeviewer.project.store import Store

GOLD, A, B = (sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap"))


def titles(user):
    return [column.title for column in user.window.analysis.table.sheet.columns]


def relations(user):
    return user.click_tab(user.window.analysis.tabs, "Relations")


@pytest.fixture
def seeds(start, tmp_path):
    files = {"old/seed1": A, "old/seed2": B, "new/seed1": A, "new/seed2": GOLD}
    for folder, source in files.items():
        (tmp_path / folder).mkdir(parents=True)
        shutil.copy(source, tmp_path / folder / "pred.conllu")
    return start(GOLD, *(tmp_path / folder / "pred.conllu" for folder in files))


def test_one_system_shows_none_of_this(user):
    assert relations(user).window.analysis.option_choosers == {}
    assert user.window.groups_banner.isHidden()


@pytest.mark.slow
def test_seeds_are_grouped_on_request_and_counted_for_a_word(seeds):
    banner = seeds.window.groups_banner
    assert "old (2 runs), new (2 runs)" in banner.message.text()
    seeds.click(banner.buttons[0])
    assert titles(relations(seeds))[:4] == ["Relation", "Words", "old", "new"]
    seeds.query("runs.wrong.old=2 knockon=false").press("N")
    assert "Runs that get it wrong: old 2 of 2, new 1 of 2." in seeds.said
    seeds.window.files.reload()
    assert (list(seeds.wait().session.current.workspace.groups), banner.isHidden()) == (["old", "new"], True)


@pytest.mark.slow
def test_a_cell_opens_its_words_in_its_system(start):
    user = relations(start(GOLD, A, B))
    sheet = user.window.analysis.table.sheet
    user.click_cell(user.window.analysis.table, 0, titles(user).index("english.udpipe-swap"))
    state = user.session.current
    assert (state.evaluation.name, state.selection.count) == ("english.udpipe-swap", sheet.frame["words"][0])
    assert "Precision" in titles(user.choose(user.window.analysis.option_choosers["baseline"], ""))


@pytest.mark.slow
def test_the_dialog_names_orders_hides_and_saves(start, tmp_path):
    Store().save_as(project := tmp_path / "p.treeviewer", Setup(GOLD, (A, B, sample("english.udpipe-raw"))))
    user = relations(start(project)).menu("File", "Name and Group")
    dialog = user.dialog
    first, second, third = dialog.rows
    for one in (first, second):
        one.name.setText("same")
    assert not dialog.buttons.button(QDialogButtonBox.StandardButton.Ok).isEnabled()
    assert "Two systems are called" in dialog.message.text()
    first.name.setText("plain")
    user.choose(dialog.baseline, "same")
    second.name.setText("swap")
    third.shown.setChecked(False)
    user.click(second.up).click(dialog.buttons.button(QDialogButtonBox.StandardButton.Ok))
    assert titles(user)[2:5] == ["swap", "plain", "Δ"]
    assert user.session.current.evaluation.name == "plain"
    stored = json.loads(project.read_text("utf-8"))
    assert (stored["names"][:2], stored["baseline"], stored["hidden"]) == (
        ["swap", "plain"],
        "swap",
        ["english.udpipe-raw"],
    )
