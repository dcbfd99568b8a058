import pytest
from PySide6.QtGui import QGuiApplication, QImage

from tests.support import read


@pytest.mark.parametrize(
    ("kind", "start_of_file"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF"), ("tex", b"% Needs")]
)
def test_export_by_keys(user, tmp_path, kind, start_of_file):
    user.press("A").type("Remark").press("Return", "Ctrl+E")
    user.choose(user.dialog.format, kind).press("Return").name_file(tmp_path / "figure")
    content = (tmp_path / f"figure.{kind}").read_bytes()
    assert content.startswith(start_of_file)
    assert kind in ("png", "pdf") or all(
        part in content for part in (b"Remark", b"en-01", b"wrong head", b"LAS 77.8")
    )


def test_the_preview_warns_of_small_text_and_offers_a_crop_that_fits(user, qtbot):
    dialog = user.press("Ctrl+E").dialog
    user.choose(dialog.width_preset, "column")
    qtbot.waitUntil(dialog.shrink.isVisible)
    assert "readable" in dialog.warning.text()
    user.click(dialog.shrink)
    qtbot.waitUntil(lambda: not dialog.warning.text())
    assert dialog.options().crop == 6


def test_export_all_matches(user, tmp_path):
    user.query("sentence.number<4").press("Ctrl+E")
    user.click(user.dialog.save_all).name_file(tmp_path / "all.png")
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["all-1.png", "all-2.png", "all-3.png"]


def test_copying_the_figure_and_a_table(user):
    assert user.press("Ctrl+Shift+C") and QGuiApplication.clipboard().image().width() > 1000
    user.click_tab(user.window.analysis.tabs, "Relations").click_cell(user.window.analysis.table, 0, 0).press(
        "Ctrl+C"
    )
    assert QGuiApplication.clipboard().text().splitlines()[1].startswith("obl\t")


def test_the_other_exports(user, tmp_path):
    user.press("1").query("gold.rel=iobj")
    names = {"Screenshot": "w.png", "Report": "r.html", "Analysis Table": "t.md", "Analysis Chart": "c.svg"}
    names |= {
        "Listed Words": "w.csv",
        "Notes": "n.csv",
        "Listed Gold": "g.conllu",
        "Listed Predicted": "p.conllu",
    }
    for title, name in names.items():
        user.menu("Export", title).name_file(tmp_path / name)
    assert QImage(str(tmp_path / "w.png")).size() == user.window.size()
    assert "Parser error" in (tmp_path / "r.html").read_text("utf-8")
    assert "Parser error,book,,en-01,6,2:obj,4:nmod" in (tmp_path / "n.csv").read_text()
    assert all((tmp_path / name).read_bytes().startswith(b"\xef\xbb\xbf") for name in ("w.csv", "n.csv"))
    assert all("punct:include" in (tmp_path / name).read_text("utf-8") for name in ("t.md", "c.svg", "w.csv"))
    assert (
        read(tmp_path / "g.conllu").sentence_count
        == read(tmp_path / "p.conllu").sentence_count
        == len(user.session.current.order)
    )
