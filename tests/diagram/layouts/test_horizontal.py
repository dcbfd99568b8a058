from itertools import combinations

import pytest
from msgspec.structs import replace

from tests.diagram.support import lay_out
from tests.support import CASES, conllu, corpus, sample, with_cells, workspace
from treeviewer.diagram.folding.cropping import crop, crop_to_words
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.qt.painter import measure
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.view import Status
from treeviewer.diagram.shapes import Text
from treeviewer.diagram.style import Style
from treeviewer.diagram.theme import LOOKS
from treeviewer.project.notes import Place

pytestmark = pytest.mark.usefixtures("qapp")


def assert_clear(view, style):
    """No text or callout overlaps another, and all of it is inside the panel."""
    for panel in lay_out(view, style, measure):
        boxes = [spot.bounds for spot in panel.spots if spot.kind != "row"]
        boxes += [s.bounds.grown(0, -1) for s in panel.front if isinstance(s, Text) and s.font.size == 11]
        boxes.sort()
        for at, box in enumerate(boxes):
            assert 0 <= box.left < box.right <= panel.width and 0 <= box.top < box.bottom <= panel.height, (
                view.name
            )
            for other in boxes[at + 1 :]:
                if other.left >= box.right:
                    break
                assert not box.grown(-0.1, -0.1).overlaps(other), (view.name, style, box, other)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "system", "step"),
    [
        ("en_ewt", "udpipe-projective.raw", 14),
        ("en_ewt", "spacy-sm.raw", 31),
        ("he_iahltwiki", "udpipe.raw", 5),
        ("zh_gsdsimp", "udpipe.raw", 7),
        ("la_circse", "udpipe.raw", 5),
        ("la_circse", "udpipe.goldtok", 5),
        ("conll2018/th_pud", "Uppsala-18", 17),
        ("conll2018/fr_sequoia", "ArmParser", 7),
    ],
)
def test_no_labels_overlap_on_corpus_sentences(folder, system, step):
    table = workspace(corpus(f"{folder}/gold.conllu"), corpus(f"{folder}/{system}.conllu")).evaluation()
    for number, sentence in enumerate(range(0, table.gold.sentence_count, step)):
        view = sentence_view(table, sentence, enhanced=number % 5 == 0)
        style = Style(list(LAYOUTS)[number % 3], ("upos", "feats")[: 1 + number % 2])
        for shown in (view, crop_to_words(view), crop(view, 1, 4)):
            assert_clear(shown, style)


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", ["system-cycle", "system-head-out-of-range", "long-sentence", "missing-sentence", "empty-nodes"]
)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_no_labels_overlap_in_odd_trees(case, layout):
    table = workspace(CASES / case / "gold.conllu", CASES / case / "system.conllu").evaluation()
    for sentence in range(table.gold.sentence_count):
        for enhanced in (False, True):
            assert_clear(sentence_view(table, sentence, enhanced=enhanced), Style(layout))


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
def test_callouts_cover_nothing_wherever_they_are_moved(layout):
    loaded = workspace(sample("english.gold"), sample("english.udpipe"))
    notes = [
        replace(
            loaded.anchors.note(kind, "A remark that is long enough to wrap. " * 2, Place(0, word)),
            side=side,
            dx=dx,
            dy=dy,
        )
        for kind, word in (("word", 3), ("word", 4), ("arc", 5), ("sentence", None), ("span", 0))
        for side, dx, dy in (("gold", 0, 0), ("system", -900, -50), ("system", 900, 30))
    ]
    view = sentence_view(loaded.evaluation(), 0, notes=notes)
    assert_clear(view, Style(layout))
    assert len(
        {spot.uid for panel in lay_out(view, Style(layout), measure) for spot in panel.spots if spot.uid}
    ) == len(notes)


def word_centres(view, tree):
    (panel,) = lay_out(view, Style("stacked"), measure)
    return {
        spot.row: spot.bounds.centre[0] for spot in panel.spots if spot.kind == "word" and spot.tree == tree
    }


def test_aligned_words_share_columns_and_own_tokens_stand_under_their_text():
    table = workspace(
        conllu("an/2/det e-mail/0/root came/2/acl"), conllu("an/3/det e-/3/dep mail/0/root came/3/acl")
    ).evaluation()
    gold, system = (word_centres(sentence_view(table, 0), tree) for tree in (0, 1))
    assert (gold[0], gold[2]) == (system[0], system[2])
    assert gold[0] < system[3] < gold[1] < system[4] < gold[2]


def test_hebrew_runs_right_to_left():
    centres = word_centres(sentence_view(workspace(sample("hebrew.gold")).evaluation(), 0), 0)
    assert list(centres.values()) == sorted(centres.values(), reverse=True)


def test_arcs_that_leave_the_sentence_are_stubs_and_breaks_are_marked():
    table = workspace(
        conllu("go/0/root", "now/0/root then/1/conj"), conllu("go/0/root now/1/advmod", "then/0/root")
    ).evaluation()
    system = sentence_view(table, 1).trees[1]
    assert ([arc.text for arc in system.arcs], system.breaks) == (["advmod ← go (earlier)", "root"], (1,))


def test_each_kind_of_error_is_marked():
    gold, system = (
        "a/2/det b/0/root c/2/obj d/2/obl ./2/punct/PUNCT",
        "a/2/amod b/0/root c/4/obj d/2/obl ./1/punct",
    )
    trees = sentence_view(workspace(conllu(gold), conllu(system), punct="upos").evaluation(), 0).trees
    assert [arc.status.name for arc in trees[0].arcs] == [
        "MISSED",
        "CORRECT",
        "MISSED",
        "CORRECT",
        "UNSCORED",
    ]
    assert [arc.status.name for arc in trees[1].arcs] == ["LABEL", "CORRECT", "HEAD", "CORRECT", "UNSCORED"]


def test_kinds_of_arcs_differ_in_shape_alone():
    for first, second in combinations((LOOKS[status] for status in Status), 2):
        assert (first.dash, first.box) != (second.dash, second.box)


def test_folding_keeps_the_errors_and_their_heads():
    view = crop_to_words(
        sentence_view(workspace(sample("english.gold"), sample("english.udpipe")).evaluation(), 0)
    )
    assert [word.form for word in sorted(view.trees[1].words, key=lambda word: word.start)] == [
        "…",
        "read",
        "…",
        "kids",
        "…",
        "book",
        "…",
    ]


def test_enhanced_graphs_are_compared_item_by_item():
    def text(*deps):
        cells = iter(deps)
        return with_cells(
            conllu("we/2/nsubj sang/0/root and/4/cc left/2/conj"), lambda c: [*c[:8], next(cells), "_"]
        )

    table = workspace(
        text("2:nsubj|4:nsubj", "0:root", "4:cc", "2:conj:and"), text("2:nsubj", "0:root", "2:cc", "2:conj")
    ).evaluation()
    gold, system = sentence_view(table, 0, enhanced=True).trees
    assert [arc.status.name for arc in gold.arcs] == ["CORRECT", "MISSED", "CORRECT", "MISSED", "MISSED"]
    assert [arc.status.name for arc in system.arcs] == ["CORRECT", "CORRECT", "HEAD", "LABEL"]
    assert system.scores == "ELAS 44.4"
