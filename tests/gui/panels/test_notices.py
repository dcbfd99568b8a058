"""The window rewords every message that names a flag, and has no rewording that is out of date."""

import ast
import re
from functools import cache

import pytest

from tests.support import ROOT, conllu
from treeviewer.formats.reading import ReadOptions
from treeviewer.gui.widgets.flags import IN_THE_WINDOW, without_flags
from treeviewer.workspace.opening import Opening

# What a message may have in place of `self.option` or `self._option`.
OPTIONS = {"choice.py": ("--columns", "--gold-columns"), "content.py": ("--encoding", "--gold-encoding")}
NOT_REWORDED = (
    # Commands to type, of this program or another.
    "`treeviewer export --force`",
    "git checkout --ours",
    "allennlp predict with --output-file",
    "predict.py without --topn",
    # The window asks with a dialog instead.
    "Name its {}, as in --",
    "Name the file's encoding, as in --",
    "To replace the invalid bytes, give --",
    # The window cannot make these requests.
    "Leave out the third --by",
    "Leave out --where",
    "Give either --pool",
    "--treebank needs folders",
    "or give --queries",
    # Notes of tables that only commands print.
    "--system names another",
    "--top lists more",
)


def texts(node, option):
    """Without docstrings and the help of options."""
    if isinstance(node, ast.JoinedStr):
        parts = (
            getattr(one.value, "attr", "") if isinstance(one, ast.FormattedValue) else one
            for one in node.values
        )
        yield "".join(
            one.value if isinstance(one, ast.Constant) else option if one.endswith("option") else "{}"
            for one in parts
        )
    elif isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    elif not (isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Option"):
        for child in ast.iter_child_nodes(node):
            yield from texts(child, option)


@cache
def messages_with_flags():
    package = ROOT / "treeviewer"
    return {
        text
        for path in package.rglob("*.py")
        if path.relative_to(package).parts[0] not in ("cli", "api") and path.name != "flags.py"
        for option in OPTIONS.get(path.name, ["{}"])
        for text in texts(ast.parse(path.read_text("utf-8")), option)
        if " " in text and re.search(r"(^|\W)--[a-z]", text)
    }


@pytest.mark.slow
def test_no_message_names_a_flag_in_the_window():
    shown = [text for text in messages_with_flags() if not any(part in text for part in NOT_REWORDED)]
    assert [text for text in shown if "--" in without_flags(text)] == []


@pytest.mark.slow
def test_every_rewording_and_every_exception_has_its_message():
    messages = "\n".join(messages_with_flags())
    assert [part for part in (*IN_THE_WINDOW, *NOT_REWORDED) if part not in messages] == []


def test_a_refusal_names_the_control_instead_of_the_flag(start, tmp_path):
    (path := tmp_path / "gold.conllu").write_text(conllu("a/2/det b/1/obj"))
    user = start()
    user.window.files.open(Opening(str(path), [str(path)], options=ReadOptions(strict=True)))
    assert user.wait().dialog.text().endswith("untick Strict under File > Open.")
