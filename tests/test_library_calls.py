"""Calls that only some of the allowed versions of a library get wrong, so that other tests may miss them."""

import ast

from tests.support import ROOT


def is_python_number(node):
    if isinstance(node, ast.UnaryOp):
        return is_python_number(node.operand)
    return isinstance(node, ast.Constant) or (isinstance(node, ast.Call) and ast.unparse(node.func) == "len")


def test_no_bare_number_is_appended_to_an_array():
    """numpy 2.6 warns that the result's type will change. Write `np.append(array, [0])`."""
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "treeviewer").rglob("*.py"))
    calls = [
        node
        for source in sources
        if "np.append" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "np.append"
    ]
    assert calls
    assert [ast.unparse(call) for call in calls if any(map(is_python_number, call.args))] == []
