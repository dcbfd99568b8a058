"""What a figure has by default at a paper's width, and what its file must be like."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import treeviewer
from tests.diagram.qt.test_exporting import ENGLISH, pixels, svg_texts
from tests.support import ROOT, sample

pytestmark = pytest.mark.usefixtures("qapp")
FAULTS = ROOT / "tests" / "faults"
GLOSSED = FAULTS / "gloss-row" / "gold.conllu", FAULTS / "gloss-row" / "system.conllu"


@pytest.fixture
def drawn(run, tmp_path):
    def texts(*arguments):
        assert run("draw", *arguments, "-o", tmp_path / "f.svg").status == 0
        return "\n".join(svg_texts(tmp_path / "f.svg"))

    return texts


@pytest.mark.slow
@pytest.mark.parametrize("width", ["column", "page"])
def test_a_papers_width_is_clean_unless_more_is_asked_for(drawn, tmp_path, width):
    extras, figure = ["selected word", "another mistake", "punct:include"], [*ENGLISH, "--word", "6"]
    assert not any(extra in drawn(*figure, "--width", width) for extra in extras)
    assert "punct:include" in (tmp_path / "f.svg").read_text("utf-8")
    for more in (["--width", width, "--highlight", "--signature"], ["--width", "slide"], []):
        assert all(extra in drawn(*figure, *more) for extra in extras)


@pytest.mark.slow
def test_glosses_and_the_translation_show_by_themselves(drawn, tmp_path):
    gloss, translation = "neighbour-1SG", "‘My neighbour sold a bicycle.’"
    assert {gloss, translation} <= {*drawn(*GLOSSED, "--width", "column").splitlines()}
    assert translation in drawn(*GLOSSED, "--translation")
    assert translation not in drawn(*GLOSSED, "--no-translation")
    treeviewer.compare(*GLOSSED).sentence(1).draw(tmp_path / "p.svg", translation=False)
    assert {gloss, translation} & {*svg_texts(tmp_path / "p.svg")} == {gloss}


def test_a_callout_keeps_its_sides_in_a_column(run, tmp_path):
    files = (FAULTS / "callout-clipped" / f"{name}.conllu" for name in ("gold", "pred"))
    note = "1=The parser made the subject the root of the sentence"
    run("draw", *files, "--note", note, "--width", "column", "-o", tmp_path / "f.png")
    assert (pixels(tmp_path / "f.png")[:, [0, 1, -2, -1]] == 255).all()


def test_an_svg_draws_each_text_once(drawn, tmp_path):
    drawn(*ENGLISH)
    assert not [one for one in ElementTree.parse(tmp_path / "f.svg").iter() if one.tag.endswith("text")]
    hebrew = drawn(sample("hebrew.gold"), "--editable-text").splitlines()
    assert hebrew.count("root") == 1 and hebrew.count(next(text for text in hebrew if text > "א")) == 1


def test_python_warns_of_tiny_text(tmp_path):
    with pytest.warns(UserWarning, match="readable"):
        treeviewer.compare(*ENGLISH).sentence("en-17").draw(tmp_path / "f.pdf", width="column")


@pytest.mark.slow
def test_a_chart_saved_by_the_user_has_truetype_fonts(tmp_path):
    treeviewer.compare(*ENGLISH).chart("relations").savefig(tmp_path / "c.pdf")
    content = (tmp_path / "c.pdf").read_bytes()
    assert b"/FontFile2" in content and b"/Type3" not in content


@pytest.mark.slow
@pytest.mark.skipif(not os.path.isdir("/usr/share/fonts/truetype/dejavu"), reason="DejaVu is not installed")
def test_letters_that_no_font_has_are_refused(tmp_path):
    command = [sys.executable, "-m", "treeviewer", "draw", sample("chinese.gold"), "-o", tmp_path / "f.png"]
    fonts = {
        "FONTCONFIG_FILE": str(FAULTS / "missing-font-boxes" / "fonts.conf"),
        "XDG_CACHE_HOME": str(tmp_path),
    }
    done = subprocess.run(command, env=os.environ | fonts, capture_output=True, encoding="utf-8")
    assert (done.returncode, (tmp_path / "f.png").exists()) == (2, False)
    assert "Chinese" in done.stderr and "Install the font Noto Sans CJK SC" in done.stderr


def test_a_chart_with_a_letter_that_no_font_has_is_refused():
    from tests.diagram.qt.test_writing_systems import chart
    from treeviewer.tables.charts.files import chart_file

    with pytest.raises(treeviewer.TreeviewerError, match="U\\+30001"):
        chart_file(chart(["\U00030001"]), "pdf", "")
