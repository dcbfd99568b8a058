"""An unclosed change of direction in a form must not reverse the rest of its line."""

import pytest
from PySide6.QtWidgets import QLabel

from tests.support import conllu


@pytest.fixture(params=["\u202e", "\u2067"], ids=["override", "isolate"])
def control(request):
    return request.param


@pytest.fixture
def files(tmp_path, control):
    words = f"We/2/nsubj saw{control}/0/root men{control}/2/obj with/5/case hats{control}/{{}}"
    for name, arc in (("gold", "3/nmod"), ("system", "2/obl")):
        (tmp_path / f"{name}.conllu").write_text(conllu(*[words.format(arc)] * 3), "utf-8")
    return tmp_path / "gold.conllu", tmp_path / "system.conllu"


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        *(["errors", "--format", kind] for kind in ("text", "csv", "markdown", "latex")),
        ["score", "--by", "gold.form"],
        ["findings"],
        ["errors", "--trees"],
        ["draw", "-o", "-"],
    ],
    ids=" ".join,
)
def test_tables_and_the_terminal(command, files, control, run):
    printed = run(command[0], *files, *command[1:]).out
    assert "hats" in printed and control not in printed


@pytest.mark.slow
@pytest.mark.parametrize(("command", "name"), [("report", "r.html"), ("draw", "f.svg"), ("draw", "f.tex")])
def test_the_report_and_figures(command, name, files, control, run, tmp_path, qtbot):
    assert run(command, *files, "-o", tmp_path / name).status == 0
    written = (tmp_path / name).read_text("utf-8")
    assert "hats" in written and control not in written


@pytest.mark.slow
def test_the_labels_of_the_window(files, control, start):
    window = start(*files).window
    texts = [label.text() for label in window.findChildren(QLabel)]
    assert any("hats" in text for text in texts)
    assert not [text for text in texts if control in text]
