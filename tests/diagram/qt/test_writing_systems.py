"""Figures, charts and LaTeX tables in many scripts."""

import re
import subprocess

import matplotlib
import pytest

from tests.diagram.qt.test_exporting import compile_latex, needs
from tests.support import CASES, ROOT, conllu, sample
from treeviewer.base.text import in_right_to_left_line, runs_from_left
from treeviewer.base.writing_systems import cjk_language
from treeviewer.tables.charts.files import chart_file
from treeviewer.tables.sheets.chart import Chart, Series
from treeviewer.tables.sheets.latex import as_latex
from treeviewer.tables.sheets.sheet import Column, Row, Sheet

pytestmark = pytest.mark.usefixtures("qapp")
WORDS = {
    "Tamil": "தமிழ்மொழி",
    "Bengali": "কিন্তু।",
    "Ethiopic": "አማርኛ።",
    "Armenian": "հայերեն",
    "Georgian": "ქართული",
    "Telugu": "తెలుగు",
    "Hebrew": "עברית",
    "Arabic": "عربي،",
}
OTHERS = ["ħobż", "λόγος", "слово", "骨头"]
BRACKETS = [CASES / "rtl-brackets" / f"{side}.conllu" for side in ("gold", "system")]


@pytest.fixture
def noto():
    from matplotlib.font_manager import fontManager

    if not {f"Noto Sans {name}" for name in (*WORDS, "CJK SC")} <= {
        font.name for font in fontManager.ttflist
    }:
        pytest.skip("the Noto fonts are not installed")


def treebank(folder, *sentences):
    path = folder / "gold.conllu"
    trees = (" ".join(f"{word}/{at}/dep" for at, word in enumerate(words)) for words in sentences)
    path.write_text(conllu(*trees), "utf-8")
    return path


def document(folder, engine, packages, snippet):
    path = folder / "d.tex"
    opening = rf"\documentclass[varwidth=90cm]{{standalone}}{packages}\begin{{document}}"
    path.write_text(f"% !TEX program = {engine}\n{opening}\n{snippet}\\end{{document}}", "utf-8")
    return path


def table(words):
    return as_latex(Sheet.of("Words", [Column("key", "Word")], [Row({"key": word}) for word in words]))


def chart(words):
    return Chart("bars", list(words), [Series("LAS", [50] * len(words))], "Word", "LAS")


def pdf_fonts(path):
    done = subprocess.run(["pdffonts", path], capture_output=True, text=True, check=True)
    assert done.stderr == ""
    return done.stdout


@pytest.mark.parametrize(
    ("word", "runs"),
    [
        ("(", [")"]),
        ("»", ["«"]),
        ("(1948)", ["(", "1948", ")"]),
        ("CNN),", [",", "(", "CNN"]),
        ('צה"ל', ["ל", '"', "צה"]),
        ("-5", ["-5"]),
    ],
)
def test_a_word_in_a_right_to_left_line(word, runs):
    assert runs_from_left(word) == runs
    assert in_right_to_left_line(word) == (word if "צ" in word else "".join(runs))


def test_brackets_face_the_word_that_they_enclose(run, tmp_path):
    run("draw", BRACKETS[0], "-o", tmp_path / "f.tex")
    texts = re.findall(r"at \(([\d.]+),[\d.]+\) \{\\tvfit(.*)", (tmp_path / "f.tex").read_text("utf-8"))
    from_left = "".join(text for _, text in sorted(texts, key=lambda found: float(found[0])))
    assert re.findall("[()]|חדשים", from_left)[:3] == ["(", "חדשים", ")"]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("这是骨头", "zh-Hans"),
        ("這是骨頭", "zh-Hant"),
        ("これは骨です", "ja"),
        ("이것은 骨", "ko"),
        ("日文的の字常常出现在广告里面", "zh-Hans"),
        ("bone", ""),
    ],
)
def test_the_language_of_han_characters(text, language):
    assert cjk_language([text]) == language


@needs("pdffonts")
@pytest.mark.parametrize(("other", "region"), [("这是", "sc"), ("這是", "tc"), ("これは", "jp")])
def test_han_characters_get_the_shapes_of_their_treebank(run, noto, tmp_path, other, region):
    gold = treebank(tmp_path, ["直", "骨"], [other])
    for suffix in ("pdf", "tex"):
        run("draw", gold, "--sentence", "1", "-o", tmp_path / f"f.{suffix}")
    assert set(re.findall(r"CJK(\w\w)", pdf_fonts(tmp_path / "f.pdf").replace(" ", ""))) <= {
        region,
        region.upper(),
    }
    assert "CJK" in pdf_fonts(tmp_path / "f.pdf")
    assert f"Noto Sans CJK {region.upper()}" in (tmp_path / "f.tex").read_text("utf-8")


@pytest.mark.slow
@needs("pdftotext")
@pytest.mark.parametrize("words", [["ħobż"], [*WORDS.values(), *OTHERS]], ids=["Maltese", "many"])
def test_tikz_has_a_font_for_every_letter(run, noto, tmp_path, words):
    run("draw", treebank(tmp_path, words), "--standalone", "-o", tmp_path / "f.tex")
    assert "ħobż" in compile_latex(tmp_path / "f.tex")


@pytest.mark.slow
@needs("pdftotext")
def test_snippets_choose_their_own_fonts(run, noto, tmp_path):
    words = [*WORDS.values(), *OTHERS]
    run("draw", treebank(tmp_path, words), "-o", tmp_path / "f.tex")
    snippets = [table(words), (tmp_path / "f.tex").read_text("utf-8")]
    assert all("XeLaTeX" in snippet.splitlines()[0] for snippet in snippets)
    packages = r"\usepackage{fontspec,booktabs,tikz-dependency}"
    assert compile_latex(document(tmp_path, "xelatex", packages, "".join(snippets))).count("հայերեն") == 2


@pytest.mark.slow
@needs("pdftotext")
def test_every_sign_of_our_own_tables_compiles_with_pdflatex(run, tmp_path):
    packages = ("analysis", "measures", "roles", "sentence", "sheets", "tables")
    sources = (path for name in packages for path in (ROOT / "treeviewer" / name).rglob("*.py"))
    code = (re.sub(r'(?s)""".*?"""', "", path.read_text("utf-8")) for path in sources)
    signs = {sign for text in code for sign in text if not sign.isascii()}
    pairs = run(
        "compare", *map(sample, ("english.gold", "english.udpipe", "english.gold")), "--format", "latex"
    ).out
    snippets = table(sorted(signs | {"−"})) + pairs
    assert "XeLaTeX" not in snippets
    preamble = r"\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs}"
    assert "−" in compile_latex(document(tmp_path, "pdflatex", preamble, snippets))


@pytest.mark.slow
@needs("pdffonts")
@pytest.mark.parametrize("more", [[], ["骨头"]], ids=["TrueType", "CJK"])
def test_a_chart_has_a_sound_font_for_every_script(noto, tmp_path, more):
    (tmp_path / "c.pdf").write_bytes(chart_file(chart([*WORDS.values(), *more]), "pdf", ""))
    fonts = pdf_fonts(tmp_path / "c.pdf")
    assert all(f"NotoSans{script}" in fonts for script in WORDS)
    assert "LastResort" not in fonts
    assert ("CJKsc" in fonts) == ("Type 3" in fonts) == bool(more)


def test_charts_ignore_and_keep_the_users_settings():
    plain = chart_file(chart(["a_b", "50%"]), "png", "")
    own = {
        "text.usetex": True,
        "savefig.bbox": "tight",
        "savefig.dpi": 30,
        "axes.grid": True,
        "font.weight": "bold",
    }
    with matplotlib.rc_context(own):
        assert chart_file(chart(["a_b", "50%"]), "png", "") == plain
        assert {key: matplotlib.rcParams[key] for key in own} == own


@needs("pdftotext")
@pytest.mark.slow
def test_a_snippet_compiles_with_the_preamble_that_the_release_asked_for(run, tmp_path):
    files = sample("english.gold"), sample("english.udpipe")
    run("draw", *files, "--note", "4=Not the object", "-o", tmp_path / "f.tex")
    source = (tmp_path / "f.tex").read_text("utf-8")
    bare_trees = re.sub(r"(?m)^% ", "", source.partition("to edit by hand:")[2])
    (tmp_path / "d.tex").write_text(
        "% !TEX program = pdflatex\n"
        r"\documentclass{article}\usepackage{tikz-dependency}\begin{document}\input{f}\par\input{f}\par"
        f"{bare_trees}\\end{{document}}",
        "utf-8",
    )
    text = compile_latex(tmp_path / "d.tex")
    assert (text.count("Not the object"), text.count("owls")) == (2, 6)
