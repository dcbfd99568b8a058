"""A layout is added by one object."""

import pytest

from tests.support import sample
from treeviewer.base.errors import TreeviewerError
from treeviewer.diagram.layouts.arrangements import Stacked
from treeviewer.diagram.layouts.registry import LAYOUTS, layout_named
from treeviewer.diagram.style import Style

ENGLISH = sample("english.gold"), sample("english.udpipe")


class GoldLast(Stacked):
    name, title = "gold-last", "Gold last"

    def arrange(self, drawing):
        panel = drawing.panel()
        for tree in reversed(range(len(drawing.view.trees))):
            drawing.upright(panel, tree, drawing.headroom(tree))
        return [panel]


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(LAYOUTS, GoldLast.name, GoldLast())


def gold_is_last(path):
    text = path.read_text("utf-8")
    return text.index("udpipe") < text.index("Gold")


@pytest.mark.parametrize("kind", ["svg", "tex"])
def test_the_command_draws_it(qapp, run, tmp_path, kind):
    path = tmp_path / f"figure.{kind}"
    flags = ["--editable-text"] if kind == "svg" else []
    for layout in ("stacked", "gold-last"):
        assert not run("draw", *ENGLISH, "--layout", layout, *flags, "-o", path.with_stem(layout)).err
        assert gold_is_last(path.with_stem(layout)) == (layout == "gold-last")


@pytest.mark.slow
def test_the_window_the_dialog_and_a_kept_figure_have_it(user, tmp_path):
    button = user.window.header.layouts["gold-last"]
    assert "Gold last" in button.toolTip()
    (panel,) = user.click(button).window.diagram.scene.panels
    assert panel.headings[-1].name == "Gold"
    dialog, path = user.press("Ctrl+E").dialog, tmp_path / "kept.tex"
    assert dialog.options().style.layout == "gold-last"
    dialog.keep.setChecked(True)
    user.choose(dialog.form.format, "tex").click(dialog.save).name_file(path)
    path.unlink()
    user.press("Ctrl+Shift+E")
    assert gold_is_last(path)


@pytest.mark.parametrize("ask", [layout_named, Style])
def test_an_unknown_layout_is_refused(ask):
    with pytest.raises(TreeviewerError, match=r"is not a layout\. Use side-by-side, .*gold-last"):
        ask("radial")
