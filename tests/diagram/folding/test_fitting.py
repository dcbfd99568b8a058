import json
import re

import pytest
from msgspec.structs import replace
from PySide6.QtGui import QImage

import treeviewer
from tests import legibility
from tests.diagram.qt.test_exporting import svg_texts
from tests.diagram.support import fit, lay_out
from tests.support import CASES, conllu, corpus, sample, workspace
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.diagram.layouts.layout import Room
from treeviewer.diagram.options import FigureOptions, as_crop
from treeviewer.diagram.qt.painter import measure
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.diagram.shapes import Line
from treeviewer.diagram.style import Style
from treeviewer.project.file import Project, Setup, dumps
from treeviewer.project.notes import Place

pytestmark = pytest.mark.usefixtures("qapp")
ENGLISH = sample("english.gold"), sample("english.udpipe")
GOLD = (
    "The/3/det old/3/amod sailor/4/nsubj watched/0/root a/7/det small/7/amod boat/4/obj "
    "with/11/case his/11/nmod new/11/amod telescope/4/obl"
)
SYSTEM = GOLD.replace("telescope/4/obl", "telescope/7/nmod").replace("old/3", "old/1")


def sailor():
    return sentence_view(workspace(conllu(GOLD), conllu(SYSTEM)).evaluation(), 0)


def line(tree):
    """The words, and each fold as the count of its errors."""
    words = sorted(tree.words, key=lambda word: word.start)
    return [word.fold.wrong if word.fold else word.form for word in words]


def test_a_mistake_keeps_its_word_both_heads_and_its_preposition():
    view = FigureOptions(crop="mistake", word=11).cropped(sailor())
    assert line(view.trees[0]) == line(view.trees[1]) == [1, "watched", 0, "boat", "with", 0, "telescope"]
    assert [" ".join(w.fold.lines) for w in view.trees[0].words if w.fold] == [
        "The old sailor",
        "a small",
        "his new",
    ]


def test_an_arc_starts_on_the_fold_of_its_head():
    gold, system = FigureOptions(crop="4,8,11").cropped(sailor()).trees
    heads = {system.words[arc.dependent].form: arc.head for arc in system.arcs}
    assert 6 in system.words[heads["telescope"]].fold.columns
    for tree in (gold, system, *FigureOptions(crop="1,4").cropped(sailor()).trees):
        assert {arc.dependent for arc in tree.arcs} == {at for at, w in enumerate(tree.words) if not w.fold}


def test_a_sentence_that_fits_is_not_folded():
    view = in_focus(sailor(), 10)
    (panel, _) = lay_out(view, Style(), measure)
    assert fit(view, Style(), Room(panel.width, panel.height), measure).folding.kept is None
    assert (
        fit(view, Style(), Room(panel.width - 60, panel.height), measure).panels[0].width <= panel.width - 60
    )


@pytest.mark.parametrize(
    ("text", "crop"),
    [
        ("3", 3),
        ("3-9", (3, 9)),
        ("3,5-7,12", {3, 5, 6, 7, 12}),
        ("3,", {3}),
        ("focus", "focus"),
        ([3, 9], {3, 9}),
    ],
)
def test_crops_as_they_are_typed(text, crop):
    assert as_crop(text) == crop


@pytest.mark.parametrize("crop", ["3,x", "7-5,1", "0,1", "1,2-999999999", "1,99"])
def test_bad_crops_are_refused(crop):
    with pytest.raises(treeviewer.TreeviewerError):
        FigureOptions(crop=crop).cropped(sailor())


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["stacked", "difference"])
def test_mistakes_fit_a_column_with_their_prepositions(layout):
    evaluation = workspace(*ENGLISH).evaluation()
    for row in mistakes_of(evaluation.comparison).leader[::2].tolist():
        options = FigureOptions(
            Style(layout), "mistake", width="column", word=int(evaluation.gold.position[row])
        )
        view = sentence_view(evaluation, int(evaluation.gold.sentence[row]))
        figure, has_prepositions = legibility.exported(view, options, evaluation.gold, row)
        assert has_prepositions and legibility.smallest_type(figure, options) > 5.999, row


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["he_iahltwiki", "zh_gsdsimp"])
def test_own_tokens_and_graphs_fold_without_overlaps(folder):
    evaluation = workspace(
        corpus(f"{folder}/gold.conllu"), corpus(f"{folder}/udpipe.raw.conllu")
    ).evaluation()
    for number, row in enumerate(legibility.wrong_heads(evaluation, 40)):
        view = sentence_view(evaluation, int(evaluation.comparison.sentence[row]), enhanced=number % 5 == 0)
        style = Style(("side-by-side", "stacked", "mirrored", "difference")[number % 4])
        for panel in fit(in_focus(view, row), style, Room(620, 330), measure).panels:
            assert panel.spots_of(row) and not legibility.overlapping(panel.front)


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["side-by-side", "stacked", "mirrored", "difference"])
def test_leaders_touch_no_arrowhead(layout):
    loaded = workspace(*ENGLISH)
    notes = [
        loaded.anchors.note(kind, "A note", Place(0, word)) for word in range(9) for kind in ("word", "arc")
    ]
    for panel in lay_out(sentence_view(loaded.evaluation(), 0, notes=notes), Style(layout), measure):
        lines = [shape for shape in panel.shapes if isinstance(shape, Line)]
        for leader in (one for one in lines if one.colour == "note edge"):
            (_, start), (x, end) = leader.points[-2:]
            for tip_x, tip_y in (one.points[-1] for one in lines if one.arrow):
                assert abs(tip_x - x) > 6 or not min(start, end) - 7 <= tip_y <= max(start, end) + 7


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flag", "gone"),
    [
        ("title", "Gold"),
        ("sentence-id", "en-01"),
        ("signature", "punct:include"),
        ("legend", "wrong head"),
        ("counts", "^1$"),
        ("scores", "UAS"),
    ],
)
def test_each_text_can_be_switched_off_alone(run, tmp_path, flag, gone):
    wanted = ["Gold", "en-01", "punct:include", "wrong head", "^1$", "UAS"]
    kept = ["--sentence-id", "--signature"] * (flag == "scores")
    assert not run("draw", *ENGLISH, "--crop", "2,6", f"--no-{flag}", *kept, "-o", tmp_path / "f.svg").err
    found = svg_texts(tmp_path / "f.svg")
    assert [one for one in wanted if not any(re.search(one, text) for text in found)] == [gone]


def test_a_hidden_signature_is_in_the_metadata(tmp_path):
    result = treeviewer.compare(*ENGLISH)
    for kind in ("png", "svg", "pdf", "tex"):
        result.sentence("en-01").draw(tmp_path / f"f.{kind}", word=6, crop="mistake", signature=False)
    assert "punct:include" in QImage(str(tmp_path / "f.png")).text("Description")
    assert re.search("<desc>.*punct:include", (tmp_path / "f.svg").read_text("utf-8"))
    assert re.search("^% punct:include", (tmp_path / "f.tex").read_text("utf-8"), re.MULTILINE)
    assert "punct:include".encode("utf-16-be") in (tmp_path / "f.pdf").read_bytes()


@pytest.mark.slow
def test_a_choice_of_words_is_written_only_where_there_is_one_and_is_drawn(run, tmp_path):
    note, path = workspace(*ENGLISH).anchors.note("word", "Hm", Place(0, 5)), tmp_path / "p.treeviewer"
    setup = Setup(ENGLISH[0], ENGLISH[1:])
    plain = json.loads(dumps(Project(setup, notes=(note,)), path))
    assert "kept" not in plain["notes"][0]
    path.write_text(dumps(Project(setup, notes=(replace(note, kept=(1, 6)),)), path))
    for name, crop in (("stored", "mistake"), ("typed", "1,6")):
        run("draw", path, "--word", "6", "--crop", crop, "-o", tmp_path / f"{name}.svg")
    assert svg_texts(tmp_path / "stored.svg") == svg_texts(tmp_path / "typed.svg")


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", ["system-cycle", "system-head-out-of-range", "missing-sentence", "empty-nodes"]
)
def test_odd_trees_fold_around_any_word(case):
    evaluation = workspace(CASES / case / "gold.conllu", CASES / case / "system.conllu").evaluation()
    for row in range(min(len(evaluation.comparison), 24)):
        view = sentence_view(evaluation, int(evaluation.comparison.sentence[row]), enhanced=row % 3 == 0)
        for layout in ("side-by-side", "stacked", "mirrored", "difference"):
            panels = fit(in_focus(view, row), Style(layout), Room(220, 200), measure).panels
            assert any(panel.spots_of(row) for panel in panels)
            assert not any(legibility.overlapping(panel.front) for panel in panels)


@pytest.mark.slow
@pytest.mark.parametrize(("folder", "rows"), [("he_iahltwiki", (2827, 6547)), ("la_circse", (424, 1289))])
def test_long_labels_from_folds_and_other_sentences_fit_a_column(folder, rows):
    evaluation = workspace(
        corpus(f"{folder}/gold.conllu"), corpus(f"{folder}/udpipe.raw.conllu")
    ).evaluation()
    for row in rows:
        options = FigureOptions(crop="mistake", width="column", word=int(evaluation.gold.position[row]))
        view = sentence_view(evaluation, int(evaluation.gold.sentence[row]))
        figure, has_prepositions = legibility.exported(view, options, evaluation.gold, row)
        assert has_prepositions and legibility.smallest_type(figure, options) > 5.999, row
        assert "wrong XPOS" not in [text.text for text in figure.texts]  # That row is not drawn.
