"""A file that is not UTF-8 opens once the user has chosen its encoding, which a project remembers."""

import json

from PySide6.QtWidgets import QDialogButtonBox, QLabel

from tests.support import conllu
from treeviewer.gui.widgets.common import Chooser
from treeviewer.project.file import load


def test_the_line_is_shown_in_the_chosen_encoding_and_the_project_keeps_it(start, tmp_path):
    for encoding in ("cp1251", "koi8-r"):
        (tmp_path / encoding).write_text(conllu("Собаки/2/nsubj лают/0/root"), encoding)
    project = tmp_path / "p.treeviewer"
    project.write_text(json.dumps({"format_version": 1, "gold": "cp1251", "systems": ["koi8-r"]}))
    user = start(project)

    def reads_right():
        return any("Собаки" in label.text() for label in user.dialog.findChildren(QLabel))

    for encoding in ("cp1251", "koi8-r"):
        assert not reads_right()
        user.choose(user.dialog.findChild(Chooser), encoding)
        assert reads_right()
        user.click(user.dialog.findChild(QDialogButtonBox).button(QDialogButtonBox.StandardButton.Ok))
    assert user.session.current.workspace.runs[0].alignment.system.words["form"][0] == "Собаки"
    assert (load(project).setup.options.gold_encoding, load(project).setup.options.encoding) == (
        "cp1251",
        "koi8-r",
    )
