"""What the API's results show in a notebook's cell."""

import base64
import copy
import html
import json
import os
import pickle
import re
import subprocess
import sys

import polars as pl
import pytest

import treeviewer
from tests.support import ROOT, conllu, sample
from treeviewer.diagram.figure import compose
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.qt.display import DRAWING_PACKAGES
from treeviewer.diagram.shapes import Text, estimated_width

GOLD, SYSTEM, SWAP = map(sample, ("english.gold", "english.udpipe", "english.udpipe-swap"))
FOLDERS = [ROOT / "tests" / "faults" / "average" / name for name in ("gold", "full")]
MARKUP = "<script>$x$</script>"


@pytest.fixture(scope="module")
def result():
    return treeviewer.compare(GOLD, SYSTEM)


def text_of(page):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", page)).split())


def pictures(page):
    return [base64.b64decode(one).decode() for one in re.findall(r'svg\+xml;base64,([^"]*)"', page)]


def translated(*systems, **options):
    gold = "# text_en = Cats sleep\n" + conllu("Katzen/2/nsubj schlafen/0/root")
    return treeviewer.compare(gold, *systems, **options)


def test_findings_show_the_loss_and_drawn_examples(result, qapp):
    findings = result.findings()
    page = findings._repr_html_()
    assert f"{100 * (696 - 535) / 696:.2f} points lost" in text_of(page)
    first = findings["kinds"][0]
    assert first["title"] in text_of(page)
    assert f"<title>Sentence {first['examples'][0]['sent_id']}</title>" in pictures(page)[0]
    assert len(repr(findings)) < 3000 < len(repr(dict(findings)))


def test_dictionaries_and_lists_stay_what_they_were():
    result = treeviewer.compare(GOLD, SYSTEM, train=GOLD).where("sentence.id=en-01")
    found = [(result.findings(), dict), (result.review(), list), (result.sentence(1).precedents(6), dict)]
    for value, kind in found:
        assert isinstance(value, kind)
        assert json.dumps(value) == json.dumps(kind(value))
        for twin in (pickle.loads(pickle.dumps(value)), copy.deepcopy(value)):
            assert (type(twin), twin) == (kind, value)


def test_what_the_user_changed_is_not_shown_as_it_was(result):
    findings, frame = result.findings(), result.analysis("causes")
    findings.clear()
    assert (repr(findings), findings._repr_html_()) == ("{}", None)
    assert type(frame) is pl.DataFrame and "Causes of errors" in frame._repr_html_()
    assert (
        "Causes of errors"
        not in frame.head(2)._repr_html_() + pickle.loads(pickle.dumps(frame))._repr_html_()
    )
    frame[0, frame.columns[0]] = "mine"
    assert "mine" in frame._repr_html_()


def test_systems_stand_side_by_side():
    both = treeviewer.compare(GOLD, SYSTEM, SWAP, names=["a", "b"])
    a, b = (treeviewer.compare(GOLD, one).scores["LAS"].f1 for one in (SYSTEM, SWAP))
    for shown in (text_of(both._repr_html_()), " ".join(repr(both).split())):
        assert f"LAS {a:.2f} {b:.2f} {b - a:+.2f} CLAS" in shown


def test_a_groups_sample_names_the_run_that_it_is_of():
    group = treeviewer.compare(GOLD, groups={"seeds": [SYSTEM, SWAP]})
    assert repr(group.sample(1)).startswith("A sample of 1 mistake of english.udpipe\n")


def test_a_sample_is_drawn_explained_and_translated(qapp):
    drawn = translated(conllu("Katzen/2/obj schlafen/0/root")).sample(5)
    page = drawn._repr_html_()
    assert len(pictures(page)) == 1
    for part in ("A sample of 1 mistake", "In the gold it is nsubj", "Cats sleep"):
        assert part in text_of(page)
    assert "In the gold it is nsubj" in repr(drawn)


@pytest.mark.slow
@pytest.mark.parametrize("query", ["", "gold.rel=nsubj", "gold.rel=vocative"])
@pytest.mark.parametrize(
    "systems",
    [
        [],
        ["Katzen/2/nsubj schlafen/0/root"],
        ["Katzenschlafen/0/root"],
        ["Katzen/0/_ schlafen/1/_", "Katzen/2/obj schlafen/0/root"],
    ],
)
def test_unusual_results_show_too(systems, query, qapp):
    found = translated(*map(conllu, systems)).where(query)
    shown = [found, found.sentence(1), found.search(), found.review()]
    for one in [*shown, found.findings(), found.sample(1)] if systems else shown:
        assert repr(one) and 'class="treeviewer' in one._repr_html_()


def test_a_figure_needs_no_file(tmp_path, qapp):
    sentence = translated(conllu("Katzen/2/obj schlafen/0/root")).sentence(1)
    options = {"notes": {1: "The subject"}, "layout": "mirrored", "rows": ["lemma"], "width": "page"}
    figure = sentence.draw(**options)
    (svg,) = pictures(figure._repr_html_())
    assert "The subject" in svg and "Cats sleep" in svg
    assert "Cats sleep" not in pictures(sentence.draw(translation=False)._repr_html_())[0]
    pickle.loads(pickle.dumps(figure)).save(tmp_path / "saved.svg")
    assert sentence.draw(tmp_path / "drawn.svg", **options) is None
    assert (tmp_path / "saved.svg").read_bytes() == (tmp_path / "drawn.svg").read_bytes()
    with pytest.raises(treeviewer.TreeviewerError, match="no word 9"):
        sentence.draw(word=9)


def test_users_text_stays_text_and_styles_stay_in_the_cell(qapp):
    gold, system = (
        treeviewer.trees([[MARKUP, "b"]], [[2, 0]], [[label, "root"]], upos=[["X", "X"]], sent_id=[MARKUP])
        for label in ("nsubj", MARKUP)
    )
    found = treeviewer.compare(gold, system, names=[MARKUP], train=gold)
    sentence = found.sentence(1)
    shown = [found, found.scores, found.findings(), found.sample(1), found.search(), sentence]
    for one in [*shown, sentence.precedents(1)]:
        page = one._repr_html_()
        assert "<script" not in page and MARKUP in text_of(page)
        assert " id=" not in page and "mathjax_ignore" in page
        rules = re.findall(r"([^{}]+)\{", re.search(r"(?s)<style>(.*?)</style>", page)[1])
        assert all(re.match(r"\s*(div)?\.treeviewer", part) for rule in rules for part in rule.split(","))


@pytest.mark.slow
def test_a_cell_is_bounded(result, qapp):
    page = result.sample(1000)._repr_html_()
    assert f"And {99 - len(pictures(page))} more." in page and len(page) < 3_000_000
    assert result.search()._repr_html_().count("<tr>") == 1 + 40
    words, heads = [[f"word{number}" for number in range(250)]], [list(range(250))]
    trees = [treeviewer.trees(words, heads, [["root"] + [label] * 249]) for label in ("obj", "obl")]
    page = treeviewer.compare(*trees).sentence(1)._repr_html_()
    assert "too large for a cell" in page and len(page) < 100_000


def test_findings_of_many_treebanks_have_a_bar_and_examples(qapp):
    page = treeviewer.compare(*FOLDERS).findings()._repr_html_()
    assert f"{(0 + 75) / 2:.2f} points lost" in text_of(page)
    assert pictures(page) and "in hard" in text_of(page)


def test_without_qts_libraries_a_cell_shows_text_and_what_to_install(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "PySide6.QtSvg", None)
    result = treeviewer.compare(GOLD, SYSTEM)
    sentence, colab = result.sentence(1), "!apt-get update && apt-get install -y libegl1"
    figure = sentence.draw(notes={6: "An object"})
    for one in (result.findings(), result.sample(2), sentence, figure):
        page = one._repr_html_()
        assert text_of(page).count(colab) == 1 and "<pre>" in page and not pictures(page)
    assert "An object" in page and sentence._repr_svg_() is None
    for save in (figure.save, sentence.draw):
        with pytest.raises(treeviewer.TreeviewerError, match=colab):
            save(tmp_path / "figure.pdf")
    assert set(DRAWING_PACKAGES.split()) < set(
        (ROOT / "resources" / "debian-packages.txt").read_text().split()
    )


WITHOUT_FONTS = """
import sys, treeviewer
sentence = treeviewer.compare(treeviewer.sample(sys.argv[1])).sentence(1)
print(sentence._repr_html_())
sentence.draw("figure.png")
"""


@pytest.mark.slow
@pytest.mark.skipif(not os.path.isdir("/usr/share/fonts/truetype/dejavu"), reason="DejaVu is not installed")
@pytest.mark.parametrize(
    ("folder", "name", "package"),
    [("", "english.gold", "core"), ("<dir>/usr/share/fonts/truetype/dejavu</dir>", "chinese.gold", "cjk")],
)
def test_without_a_font_a_cell_shows_text_and_what_to_install(folder, name, package, tmp_path):
    (tmp_path / "fonts.conf").write_text(f"<fontconfig>{folder}<cachedir>{tmp_path}</cachedir></fontconfig>")
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_FONTS, name],
        cwd=tmp_path,
        env=os.environ | {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf")},
        capture_output=True,
        encoding="utf-8",
    )
    line = f"apt-get install -y fonts-noto-{package}"
    assert line in done.stdout and "<pre>" in done.stdout
    assert line in done.stderr and not (tmp_path / "figure.png").exists()


# Each cell, with a part of what it shows and its number of pictures.
CELLS = [
    ("result", "LAS 76.87 76.58", 0),
    ("result.scores", "LAS 76.87 76.87 76.87", 0),
    ("result.findings()", "23.13 points lost", 3),
    ("result.where(relation='obl')", "Within the selection relation=obl", 3),
    ("result.sample(4)", "A sample of 4 mistakes", 4),
    ("result.analysis('pairs')", "Differences between systems", 0),
    ("result.review(5)", "Worth a look", 0),
    ("result.sentence('en-01')", "In the gold it is iobj", 1),
    ("result.sentence('en-01').precedents(6)", "the training file has obj", 0),
    ("result.sentence('en-01').draw(notes={6: 'An object'}, layout='mirrored')", "", 1),
    (f"treeviewer.compare(*{list(map(str, FOLDERS))})", "easy 100.00", 0),
]


@pytest.mark.slow
def test_a_notebook_runs_in_a_kernel_with_no_display(tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    pytest.importorskip("ipykernel")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    for name in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    files = list(map(str, (GOLD, SYSTEM, SWAP)))
    start = f"import treeviewer\nresult = treeviewer.compare(*{files}, train={files[0]!r})"
    sources = [start, *(source for source, _, _ in CELLS)]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    nbclient.NotebookClient(notebook, timeout=120, resources={"metadata": {"path": tmp_path}}).execute()
    for cell, (source, part, count) in zip(notebook.cells[1:], CELLS, strict=True):
        (output,) = cell.outputs
        page = output.data["text/html"]
        assert part in text_of(page) and len(pictures(page)) == count, source
        assert len(output.data["text/plain"]) < 3000, source


@pytest.mark.slow
def test_a_figure_too_wide_for_a_column_warns_once_with_a_remedy_that_works(result, qapp, tmp_path):
    with pytest.warns(UserWarning, match='crop="mistake"') as caught:
        result.sentence("en-17").draw(width="column").save(tmp_path / "whole.pdf")
        result.sentence("en-17").draw(width="column", crop="mistake").save(tmp_path / "folded.pdf")
    assert [one.filename for one in caught] == [__file__]


@pytest.mark.slow
def test_an_f1_beside_a_recall_is_named(result, qapp):
    assert re.search(
        r"UAS recall 47\.83 .* LAS F1 50\.00", text_of(result.where(relation="obl")._repr_html_())
    )


def texts_in(svg):
    return re.findall(r"<text[^>]*>([^<]*)</text>", svg)


def test_a_sentence_shows_the_gold_ids_and_a_figure_only_if_asked(qapp):
    gold, system = (
        conllu("a/2/det b/0/root cd/2/obj e/2/obl"),
        conllu("a/2/det b/0/root c/2/obj d/2/obj e/2/obl"),
    )
    sentence = treeviewer.compare(gold, system).sentence(1)

    def numbers(shown):
        return sorted(filter(str.isdigit, texts_in(pictures(shown._repr_html_())[0])))

    assert numbers(sentence) == numbers(sentence.draw(rows=["id"])) == list("1122344")
    assert numbers(sentence.draw()) == []


@pytest.mark.slow
def test_a_wide_right_to_left_sentence_starts_at_its_first_word_with_names_and_legend(qapp):
    gold, system = (conllu("שלום/0/root" + f" עולם/1/{label}" * 20) for label in ("obj", "obl"))
    sentence = treeviewer.compare(gold, system).sentence(1)
    assert 'class="wide picture" dir="rtl"' in sentence._repr_html_()
    figure = compose(sentence._example.view, FigureOptions(), estimated_width)
    lefts = {
        shape.text: left + shape.bounds.left
        for left, _, shapes in figure.parts
        for shape in shapes
        if isinstance(shape, Text)
    }
    assert figure.width > 1000
    assert min(lefts["Gold"], lefts["wrong label"]) > figure.width - 500
