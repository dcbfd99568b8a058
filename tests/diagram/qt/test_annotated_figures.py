"""Seeded figures with two notes each. All formats share the geometry that is checked here."""

import random
import subprocess
from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace

from tests.diagram.qt.test_exporting import compile_latex, needs, pixels
from tests.support import corpus, sample, workspace
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.qt.exporting import figure_of, render
from treeviewer.diagram.sentence.view import NO_ROW
from treeviewer.diagram.shapes import Box, Line, Rect, Text
from treeviewer.diagram.style import Style
from treeviewer.jobs.drawing import FigureJob, run_figure
from treeviewer.project.notes import Place

pytestmark = pytest.mark.usefixtures("qapp")
WIDTHS = [None, "column", "page", "slide"]
TEXTS = [
    "Too low",
    "The parser takes the nearest noun for the head",
    "Two readings:\n(a) of the verb\n(b) of the noun",
    "The guidelines allow both analyses here, and the training file has each of them about equally often.",
]
SAMPLES = [
    ("english", "udpipe"),
    ("french", "udpipe-raw"),
    ("hebrew", "udpipe-raw"),
    ("chinese", "udpipe-raw"),
]
WIDE = [
    "de_gsd",
    "cs_cac",
    "br_keb",
    "ru_taiga",
    "el_gdt",
    "ko_kaist",
    "ug_udt",
    "ur_udtb",
    "gl_treegal",
    "pcm_nsc",
]


def annotated(loaded, count, seed):
    """Views of a mistake, each with a note on it and one anywhere, and with a layout."""
    rng, comparison = random.Random(seed), loaded.evaluation().comparison
    for row in rng.choices(np.flatnonzero(comparison.wrong[: len(loaded.gold)]).tolist(), k=count):
        sentence = int(comparison.sentence[row])
        other = rng.choice([None, row, *rng.choices(loaded.gold.span(sentence), k=4)])
        notes = [
            replace(
                loaded.anchors.note(
                    "sentence" if word is None else rng.choice(["word", "arc"]), text, Place(sentence, word)
                ),
                side=rng.choice(["gold", "system"]),
                dx=rng.choice([0, 0, 0, -300, 80]),
                dy=rng.choice([0, 0, 0, 30]),
            )
            for word, text in zip((row, other), rng.sample(TEXTS, 2), strict=True)
        ]
        job = FigureJob(sentence, FigureOptions(), row=row, notes=tuple(notes))
        yield run_figure(loaded, job), rng.choice(list(LAYOUTS))


def of_sample(name, system):
    return workspace(sample(f"{name}.gold"), sample(f"{name}.{system}"))


def of_wide(name):
    return workspace(*(corpus(f"wide/{folder}/{name}.conllu.xz") for folder in ("gold", "Stanford-18")))


def moved(box, x, y):
    return Rect(box.left + x, box.top + y, box.right + x, box.bottom + y)


def callout_faults(figure):
    shapes = [(x, y, shape) for x, y, part in figure.parts for shape in part]
    boxes = [(shape, moved(shape.bounds, x, y)) for x, y, shape in shapes if not isinstance(shape, Line)]
    callouts = [box for shape, box in boxes if isinstance(shape, Box) and shape.fill == "note"]
    if len(callouts) != 2:
        yield f"{len(callouts)} callouts"
    if any(one.overlaps(other) for one, other in combinations(callouts, 2)):
        yield "callouts overlap"
    texts = [box for shape, box in boxes if isinstance(shape, Text)]
    for callout in callouts:
        if not (
            1 <= callout.left < callout.right <= figure.width - 1
            and 1 <= callout.top < callout.bottom < figure.height
        ):
            yield "a callout is clipped"
    for shape, box in boxes:
        around = [one for one in callouts if one.overlaps(box)]
        is_own = isinstance(shape, Text) and shape.font.size == 13 and not shape.font.bold
        if around and isinstance(shape, Text) and not (is_own and around[0].contains(box.right, box.bottom)):
            yield f"a callout covers {shape.text}"
    for x, y, line in (one for one in shapes if isinstance(one[2], Line)):
        for start, end in pairwise(line.points) if line.colour == "note edge" else ():
            points = np.linspace(start, end, 60) + np.array([x, y])
            for box in (box.grown(-1, -1) for box in callouts + texts):
                if ((points > box[:2]) & (points < box[2:])).all(axis=1).any():
                    yield "a leader runs behind a box or a text"


def words_without_arcs(figure, layout):
    """The difference layout leaves out the system's right arcs by design."""
    labels = {(spot.tree, spot.row) for _, spot in figure.spots if spot.kind == "label"}
    for number, tree in enumerate(figure.trees):
        for word in tree.words:
            is_due = word.row != NO_ROW and (layout != "difference" or not number or word.status.is_error)
            if is_due and (number, word.row) not in labels:
                yield f"{word.form} has no arc in {tree.name}"


def marks(shapes):
    """The colours that mean something. Text, rules and notes speak for themselves."""
    found = set()
    for shape in shapes:
        if isinstance(shape, Line):
            found.add(shape.colour)
        elif isinstance(shape, Box) and shape.fill not in ("note", "note edge"):
            found |= {shape.fill, shape.stroke}
    return found - {None, "paper", "rule", "note edge"}


def legend_faults(view, options, figure):
    bare = figure_of(view, replace(options, legend=False))
    drawn, with_legend = ([part for _, _, part in one.parts] for one in (bare, figure))
    explained = marks(shape for part in with_legend if part not in drawn for shape in part)
    used = marks(shape for part in drawn for shape in part)
    if "another mistake" in (text.text for text in figure.texts):
        used -= {colour for colour in used - explained if colour.removeprefix("pale ") in explained}
    yield from (f"the legend lacks {colour}" for colour in used - explained)
    yield from (f"the legend has {colour} in vain" for colour in explained - used)
    is_pale = any(spot.line and spot.line.colour.startswith("pale") for _, spot in figure.spots)
    if options.width in ("column", "page") and (is_pale or "selected" in used):
        yield "not clean"


def faults(cases):
    for view, layout in cases:
        for width in WIDTHS:
            options = FigureOptions(Style(layout), "mistake", width=width)
            figure = figure_of(view, options)
            found = (
                *callout_faults(figure),
                *words_without_arcs(figure, layout),
                *legend_faults(view, options, figure),
            )
            yield from (f"{view.name}, {layout}, {width}: {fault}" for fault in found)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "system"), SAMPLES)
def test_figures_of_the_samples_are_whole_and_explained(name, system):
    assert list(faults(annotated(of_sample(name, system), 5, name))) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", WIDE)
def test_figures_of_real_treebanks_are_whole_and_explained(name):
    assert list(faults(annotated(of_wide(name), 20, name))) == []


def callout_area(path):
    """Where the fill of the callouts is: its first and last column and row, as shares of the picture."""
    is_note = np.abs(pixels(path)[..., :3] - (255, 249, 224)).max(axis=2) <= 1
    is_note = is_note[:-2, :-2] & is_note[2:, 2:] & is_note[2:, :-2] & is_note[:-2, 2:]
    rows, columns = np.nonzero(is_note)
    return np.array([columns.min(), rows.min(), columns.max(), rows.max()])


@pytest.mark.slow
@needs("pdftoppm")
@needs("rsvg-convert")
@pytest.mark.parametrize(
    ("name", "width"), list(zip(["de_gsd", "ru_taiga", "ko_kaist", "ug_udt"], WIDTHS, strict=True))
)
def test_every_format_has_the_callouts_where_the_preview_has_them(tmp_path, name, width):
    for view, layout in annotated(of_wide(name), 2, width or ""):
        options = FigureOptions(Style(layout), "mistake", width=width, dpi=192)
        for kind in ("png", "svg", "pdf", "tex"):
            (tmp_path / f"{kind}.{kind}").write_bytes(render(view, options, kind, document=True))
        ElementTree.parse(tmp_path / "svg.svg")
        compile_latex(tmp_path / "tex.tex")
        subprocess.run(["rsvg-convert", "-z", "2", "svg.svg", "-o", "svg.png"], cwd=tmp_path, check=True)
        for kind in ("pdf", "tex"):
            subprocess.run(
                ["pdftoppm", "-r", "192", "-png", "-singlefile", f"{kind}.pdf", kind],
                cwd=tmp_path,
                check=True,
            )
        expected = callout_area(tmp_path / "png.png")
        for kind, border in (("svg", 0), ("pdf", 0), ("tex", 4 * 192 / 72.27)):
            assert callout_area(tmp_path / f"{kind}.png") - border == pytest.approx(expected, abs=5), kind
