"""A table whose columns are unclear opens once the user has named them."""

import pytest
from PySide6.QtWidgets import QDialogButtonBox

from tests.formats.test_columns import NAMES, english, expected_of, table
from treeviewer.gui.widgets.common import Chooser


@pytest.mark.slow
@pytest.mark.parametrize("is_added", [False, True])
def test_named_columns_open_the_file_and_outlast_a_reload(start, tmp_path, is_added):
    gold, system = english()
    both = [
        [s | {"g": g["head"]} for g, s in zip(*sides, strict=True)]
        for sides in zip(gold, system, strict=True)
    ]
    paths = tmp_path / "gold.conllu", tmp_path / "system.tsv"
    paths[0].write_text(table(gold, NAMES), "utf-8")
    paths[1].write_text(table(both, ["id", "form", "g", "head", "deprel"]), "utf-8")
    user = start(*paths[: 1 if is_added else 2])
    if is_added:
        user.window.files.add_systems([str(paths[1])])
        user.wait()
    choosers = user.dialog.findChildren(Chooser)
    accept = user.dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok)
    assert [chooser.value() for chooser in choosers] == ["id", "form", "head", "", "deprel"]
    user.choose(choosers[1], "")
    assert not accept.isEnabled()
    user.choose(choosers[1], "form")
    user.choose(choosers[3], "head")
    assert not accept.isEnabled()
    user.choose(choosers[2], "")
    user.click(accept)
    session = user.window.session
    user.window.files.reopen(session.current.workspace.inputs)
    user.wait()
    assert session.current.evaluation.comparison.right.sum() == expected_of(gold, system)["LAS"][0]
