"""Exports are opened by the programs that users open them with, where those are installed."""

import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage

from tests.support import CASES, ROOT, conllu, corpus, sample

pytestmark = pytest.mark.usefixtures("qapp")
ENGLISH = sample("english.gold"), sample("english.udpipe")
PACKAGES = ["tikz.sty", "standalone.cls", "lmodern.sty", "booktabs.sty", "fontspec.sty"]
HOSTILE = ["<s>", "&", "$_$", "%", r"\input{x}", "a\x01b", "#", "~^", "=1+1", "]]>", "</title><script>"]


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"{program} is not installed")


@pytest.fixture
def hostile(tmp_path):
    def text(head):
        rows = (
            f"{n}\t{form}\t{form}\t{form}\t_\t_\t{head(n)}\t{form}\t_\t_\n"
            for n, form in enumerate(HOSTILE, 1)
        )
        return f"# sent_id = <b>&\x02\n{''.join(rows)}\n"

    (tmp_path / "gold").write_text(text(lambda n: n - 1))
    (tmp_path / "system").write_text(text(lambda n: min(n - 1, 1)))
    notes = [argument for n, form in enumerate(HOSTILE[:6], 1) for argument in ("--note", f"{n}=note {form}")]
    files = [tmp_path / "gold", tmp_path / "system", "--names", "sys_<i>&"]  # Windows has no such file name.
    return files, [*notes, "--caption", " ".join(HOSTILE)]


def pixels(path):
    image = QImage(str(path)).convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4).astype(int)


def svg_texts(path):
    """Those that are drawn as text, and those that the description has for their outlines."""
    root = ElementTree.parse(path)
    return [one.text for one in root.iterfind(".//{*}text")] + root.findtext("{*}desc").splitlines()[1:]


def pdf_text(path):
    return subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize("options", [[], ["--editable-text"]])
def test_svg_keeps_text_as_text(run, hostile, tmp_path, options):
    assert run("draw", *hostile[0], *hostile[1], *options, "-o", tmp_path / "f.svg").status == 0
    texts = set(svg_texts(tmp_path / "f.svg"))
    assert {form.replace("\x01", "�") for form in HOSTILE} | {"note <s>", "sys_<i>&", "wrong head"} <= texts


@pytest.mark.slow
@needs("pdftotext")
def test_pdf_keeps_text_as_text_and_has_a_page_for_each_match(run, hostile, tmp_path):
    run("draw", *hostile[0], *hostile[1], "-o", tmp_path / "f.pdf")
    assert all(form in pdf_text(tmp_path / "f.pdf") for form in ("note <s>", "$_$", r"\input{x}"))
    run("draw", *ENGLISH, "--where", "sentence.number<=3", "-o", tmp_path / "many.pdf")
    assert re.findall(r"en-\d+", pdf_text(tmp_path / "many.pdf")) == ["en-01", "en-02", "en-03"]


def compile_latex(path):
    engine = re.search(r"program = (\w+)", path.read_text("utf-8"))[1]
    if not shutil.which(engine) or subprocess.run(["kpsewhich", *PACKAGES], capture_output=True).returncode:
        pytest.skip(f"{engine} with TikZ is not installed")
    done = subprocess.run(
        [engine, "-halt-on-error", "-no-shell-escape", path.name],
        cwd=path.parent,
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    log = done.stdout.decode(errors="replace") + path.with_suffix(".log").read_text(errors="replace")
    assert done.returncode == 0, log[-1500:]
    assert "Missing character" not in log
    return pdf_text(path.with_suffix(".pdf"))


@pytest.mark.slow
@needs("pdftotext")
@pytest.mark.parametrize("layout", ["stacked", "mirrored", "side-by-side", "vertical"])
def test_tikz_compiles_and_keeps_text_as_text(run, hostile, tmp_path, layout):
    run(
        "draw",
        *hostile[0],
        *hostile[1],
        "--layout",
        layout,
        "--standalone",
        "--width",
        "page",
        "-o",
        tmp_path / "f.tex",
    )
    text = compile_latex(tmp_path / "f.tex").replace(" ", "")
    assert all(form in text for form in ("note<s>", "note&", "$_$", r"\input{x}", "wronghead"))


@pytest.mark.slow
@needs("pdftotext")
@pytest.mark.parametrize(
    "files",
    [
        ("he_iahltwiki/gold.conllu", "he_iahltwiki/udpipe.raw.conllu"),
        ("zh_gsdsimp/gold.conllu", "zh_gsdsimp/udpipe.raw.conllu"),
        ("conll2018/fa_seraji/gold.conllu", "conll2018/fa_seraji/Stanford-18.conllu"),
        ("conll2018/th_pud/gold.conllu", "conll2018/th_pud/Uppsala-18.conllu"),
    ],
    ids=lambda files: files[0],
)
def test_tikz_compiles_in_other_scripts(run, tmp_path, files):
    run(
        "draw",
        *map(corpus, files),
        "--sentence",
        "5",
        "--crop",
        "1-9",
        "--standalone",
        "-o",
        tmp_path / "f.tex",
    )
    assert "Gold" in compile_latex(tmp_path / "f.tex")


@needs("pdftotext")
def test_latex_table_compiles(run, hostile, tmp_path):
    table = run("errors", *hostile[0], "--format", "latex").out
    preamble = (
        r"\documentclass[varwidth=60cm]{standalone}\usepackage[T1]{fontenc}\usepackage{lmodern,booktabs}"
    )
    (tmp_path / "t.tex").write_text(
        f"% !TEX program = pdflatex\n{preamble}\\begin{{document}}\n{table}\\end{{document}}"
    )
    assert r"\input{x}" in compile_latex(tmp_path / "t.tex")


def browse(tmp_path, *arguments):
    quiet = (
        "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync"
    )
    as_root = ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = [
        "chromium",
        "--headless",
        *quiet.split(),
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        *as_root,
        f"--user-data-dir={tmp_path / 'profile'}",
        *arguments,
    ]
    return subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout


@pytest.mark.slow
@needs("rsvg-convert")
@needs("chromium")
def test_svg_looks_like_the_png_in_librsvg_and_in_a_browser(run, tmp_path):
    files = CASES / "right-to-left" / "gold.conllu", CASES / "right-to-left" / "system.conllu"
    for suffix in ("png", "svg"):
        run("draw", *files, "--note", "1=(שלום) 中文", "--dpi", "96", "-o", tmp_path / f"f.{suffix}")
    subprocess.run(["rsvg-convert", "f.svg", "-o", "rsvg.png"], cwd=tmp_path, check=True)
    browse(
        tmp_path,
        "--window-size=1200,900",
        f"--screenshot={tmp_path / 'browser.png'}",
        (tmp_path / "f.svg").as_uri(),
    )
    expected = pixels(tmp_path / "f.png")[:-1, :-1]
    for name in ("rsvg.png", "browser.png"):
        found = pixels(tmp_path / name)[: expected.shape[0], : expected.shape[1]]
        assert (np.abs(found - expected).max(axis=2) > 130).mean() < 0.004, name


def test_greyscale_transparency_and_width(run, tmp_path):
    outcome = run(
        "draw",
        *ENGLISH,
        "--sentence",
        "en-17",
        "--greyscale",
        "--transparent",
        "--width",
        "column",
        "--dpi",
        "254",
        "-o",
        tmp_path / "f.png",
    )
    image = pixels(tmp_path / "f.png")
    assert image.shape[1] in (770, 771)
    assert image[0, 0, 3] == 0
    assert np.ptp(image[..., :3], axis=2).max() <= 1
    assert "readable" in outcome.err


def test_a_file_for_each_match(run, tmp_path):
    run("draw", *ENGLISH, "--where", "sentence.number=2,12", "-o", tmp_path / "f.png")
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["f-02.png", "f-12.png"]


@pytest.mark.slow
def test_exports_that_cannot_be_made_leave_nothing(run, tmp_path):
    gold = tmp_path / "gold.tex"
    gold.write_text(text := conllu(" ".join(["word/0/root", *["word/1/dep"] * 900])))
    for target, message in (
        (gold, "input file"),
        (tmp_path / "no" / "f.tex", "cannot be written"),
        (tmp_path / "f.png", "too large"),
        (tmp_path / "f.bmp", "format"),
    ):
        outcome = run("draw", gold, "-o", target)
        assert outcome.status == 2
        assert message in outcome.err
    assert (list(tmp_path.iterdir()), gold.read_text("utf-8")) == ([gold], text)


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_charts_take_any_label(run, hostile, tmp_path, suffix):
    assert run("score", *hostile[0], "--by", "form", "--chart", tmp_path / f"c.{suffix}").status == 0
    content = (tmp_path / f"c.{suffix}").read_bytes()
    assert content.startswith({"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF"}[suffix])
    assert suffix != "svg" or (ElementTree.fromstring(content) is not None and b"punct:include" in content)


@pytest.mark.slow
def test_report_stands_alone(run, tmp_path):
    run(
        "report",
        corpus("en_ewt/gold.conllu"),
        corpus("en_ewt/udpipe-projective.goldtok.conllu"),
        "-o",
        tmp_path / "r.html",
    )
    page = (tmp_path / "r.html").read_text("utf-8")
    assert len(page.encode()) < 5_000_000
    assert all(
        part in page for part in ("71.10", "punct:include|mwe:annotated", "Causes of errors", "<figure>")
    )
    assert not re.search(r'(src|href)="(?!data:)', page)


@pytest.mark.slow
@needs("chromium")
def test_report_opens_in_a_browser_with_text_as_text(run, hostile, tmp_path):
    run("report", *hostile[0], "-o", tmp_path / "r.html")
    page = browse(tmp_path, "--dump-dom", (tmp_path / "r.html").as_uri())
    assert "<h1>sys_&lt;i&gt;&amp; against gold</h1>" in page
    assert "<script" not in page
    assert "<s>" not in page


@pytest.mark.slow
@needs("pdftotext")
def test_tikz_keeps_notes_on_arcs_and_labels_no_larger_than_words(run, tmp_path):
    project = (
        (ROOT / "tests" / "project" / "format-1.treeviewer")
        .read_text("utf-8")
        .replace('"word",', '"arc",', 1)
    )
    (tmp_path / "p.treeviewer").write_text(project.replace("../..", ROOT.as_posix()))
    run("draw", tmp_path / "p.treeviewer", "--notes", "--standalone", "-o", tmp_path / "f.tex")
    assert "An object" in compile_latex(tmp_path / "f.tex")
    boxes = subprocess.run(
        ["pdftotext", "-bbox", tmp_path / "f.pdf", "-"], capture_output=True, text=True
    ).stdout
    found = re.findall(r'yMin="([\d.]+)" xMax="[\d.]+" yMax="([\d.]+)">(\w+)<', boxes)
    heights = {text: float(bottom) - float(top) for top, bottom, text in found}
    assert heights["nsubj"] < heights["owls"]


@pytest.mark.slow
@needs("pdftotext")
@pytest.mark.parametrize("layout", ["stacked", "difference"])
def test_folded_tikz_compiles_and_keeps_text_as_text(run, hostile, tmp_path, layout):
    options = "--layout", layout, "--word", "9", "--crop", "1,9", "--standalone"
    run("draw", *hostile[0], *options, "-o", tmp_path / "f.tex")
    text = compile_latex(tmp_path / "f.tex").replace(" ", "")
    assert all(form in text for form in ("=1+1", "$_$", "wronghead"))
