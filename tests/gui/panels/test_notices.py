import ast
import re

from tests.support import ROOT
from treeviewer.gui.panels.notices import without_flags


def test_no_warning_about_a_pair_of_files_names_a_flag_in_the_window():
    sources = [*(ROOT / "treeviewer" / "alignment").glob("*.py"), ROOT / "treeviewer/scoring/advice.py"]
    texts = [
        node.value
        for source in sources
        for node in ast.walk(ast.parse(source.read_text("utf-8")))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
    flagged = [text for text in texts if re.search(r" --\w", text)]
    assert flagged and [text for text in flagged if "--" in without_flags(text)] == []
