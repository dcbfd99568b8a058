import random

import pytest
from msgspec.structs import replace

from tests.diagram.support import fit, lay_out
from tests.support import CASES, conllu, corpus, sample, workspace
from treeviewer.diagram.layouts.layout import Room
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.qt.painter import measure
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.diagram.sentence.roles import sentence_propositions, with_roles
from treeviewer.diagram.shapes import Text
from treeviewer.diagram.style import Style
from treeviewer.project.notes import Place
from treeviewer.scoring.tag_differences import CELLS

pytestmark = pytest.mark.usefixtures("qapp")


def view_of(*files, sentence=0, **options):
    current, *others = workspace(*files).evaluations or [workspace(*files).evaluation()]
    return sentence_view(current, sentence, others=others, **options)


def fitted(view, cells, height, **options):
    return fit(view, Style("vertical", tuple(cells)), Room(height=height), measure, **options).panels[0]


def texts_of(panel):
    return [shape for shape in panel.shapes if isinstance(shape, Text)]


def assert_texts_apart(panel):
    texts = sorted(texts_of(panel), key=lambda text: text.bounds.top)
    for at, text in enumerate(texts):
        box = text.bounds.grown(-0.1, -0.1)
        assert box.left >= 0 and box.right <= panel.width and 0 <= box.top < box.bottom <= panel.height
        for other in texts[at + 1 :]:
            if other.bounds.top >= box.bottom:
                break
            assert not box.overlaps(other.bounds), (text, other)


def random_sentence(rng, forms):
    """With crossing arcs and cycles, and some words cut in two."""
    forms = [part for form in forms for part in ([form[:1], form[1:]] if rng.random() < 0.1 else [form])]
    labels, tags = ["obj", "fixed", "flat", "compound:prt", "nmod:poss"], ["X", "PROPN"]
    heads = [0, *(rng.randint(1, len(forms)) for _ in forms[1:])]
    return " ".join(
        f"{form}/{head}/{rng.choice(labels)}/{rng.choice(tags)}"
        for form, head in zip(forms, heads, strict=True)
    )


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_no_two_texts_overlap(seed):
    rng = random.Random(seed)
    forms = rng.choices(["of", "internationalisation", "汉字", "שלום", "word", "!?"], k=rng.randint(1, 30))
    gold = " ".join(f"{form}/{rng.randint(min(at, 1), at)}/obj" for at, form in enumerate(forms))
    loaded = workspace(conllu(gold), *(conllu(random_sentence(rng, forms)) for _ in range(1 + seed % 3)))
    notes = [
        replace(loaded.anchors.note(kind, "A remark. " * 9, Place(0, rng.randrange(len(forms)))), side=side)
        for kind, side in (("word", "gold"), ("arc", "gold"), ("arc", "system"), ("span", "gold"))
    ]
    view = sentence_view(loaded.evaluation(), 0, others=loaded.evaluations[1:], notes=notes[: seed % 5])
    view, cells = in_focus(view, rng.randrange(len(forms))), tuple(rng.sample(list(CELLS), seed % 3))
    assert_texts_apart(fitted(view, cells, 300))
    for layout in ("vertical", "difference"):
        assert_texts_apart(*lay_out(view, Style(layout, cells), measure))


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["vertical", "difference"])
def test_no_two_texts_overlap_in_the_samples(layout):
    views = [
        view_of(*(sample(f"{language}.{one}") for one in ("gold", "udpipe-raw", "udpipe")), sentence=sentence)
        for language in ("hebrew", "chinese", "french")
        for sentence in (0, 2)
    ]
    roles = workspace(sample("roles.gold"), sample("roles.labelled")).evaluation()
    views += [with_roles(sentence_view(roles, 1), sentence_propositions(roles, 1)[0])]
    views += [view_of(*(CASES / f"empty-nodes/{one}.conllu" for one in ("gold", "system")), enhanced=True)]
    for view in (*views, view_of(sample("hebrew.gold"))):
        assert_texts_apart(*lay_out(view, Style(layout, tuple(CELLS)), measure))


def test_each_arc_joins_the_rows_of_its_words_on_its_own_side():
    view = view_of(conllu("a/3/det b/0/root c/2/obj"), conllu("a/2/det b/0/root c/2/obj"))
    (panel,) = lay_out(view, Style("vertical"), measure)
    words = {spot.row: spot.bounds for spot in panel.spots if spot.kind == "word"}

    def row_at(point):
        return next(row for row, box in words.items() if box.top <= point[1] <= box.bottom)

    arcs = {
        (line.points[-1][0] > words[0].right, row_at(line.points[0]), row_at(line.points[-1]))
        for line in panel.lines
    }
    assert arcs == {(False, 2, 0), (False, 1, 1), (False, 1, 2), (True, 1, 0), (True, 1, 1), (True, 1, 2)}


def test_own_tokens_follow_the_gold_word_that_they_cover():
    view = view_of(
        conllu("an/2/det e-mail/0/root came/2/acl"), conllu("an/3/det e-/3/dep mail/0/root came/3/acl")
    )
    words = [text for text in texts_of(*lay_out(view, Style("vertical"), measure)) if text.font.size > 13]
    assert [word.text for word in sorted(words, key=lambda word: word.bounds.top)] == [
        "an",
        "e-mail",
        "e-",
        "mail",
        "came",
    ]


def assert_mistake_in_view(view, row, height):
    panel = fitted(in_focus(view, row), ["upos"], height)
    heads = {
        tree.words[arc.head].row
        for tree in view.trees
        for arc in tree.arcs
        if arc.head is not None and tree.words[arc.dependent].row == row
    }
    assert panel.height <= height
    assert {row, *heads} <= {spot.row for spot in panel.spots if spot.kind == "word"}
    assert_texts_apart(panel)
    return panel


def test_a_tall_sentence_is_folded_around_the_word_and_its_heads():
    gold = " ".join(["top/0/root", *(f"w{n}/1/dep" for n in range(2, 91))])
    view = view_of(conllu(gold), conllu(gold.replace("w80/1", "w80/40").replace("w20/1", "w20/2")))
    panel = assert_mistake_in_view(view, 79, 400)
    assert [text.text for text in texts_of(panel) if text.text.isdecimal()] == ["1"]
    first, *others = (spot.columns for spot in panel.spots if spot.kind == "fold")
    opened = fitted(in_focus(view, 79), ["upos"], 400, required=frozenset(first))
    assert [spot.columns for spot in opened.spots if spot.kind == "fold"] == others != []
    assert "fold" not in {spot.kind for spot in fitted(view, [], 3000).spots}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("folder", "system"),
    [("conll2018/en_pud", "HIT-SCIR-18"), ("he_iahltwiki", "udpipe.raw"), ("la_circse", "udpipe.goldtok")],
)
def test_real_wrong_heads_are_in_view(folder, system):
    table = workspace(corpus(f"{folder}/gold.conllu"), corpus(f"{folder}/{system}.conllu")).evaluation()
    comparison = table.comparison
    for row in random.Random(1).sample(
        (comparison.aligned & ~comparison.right_head).nonzero()[0].tolist(), 40
    ):
        assert_mistake_in_view(sentence_view(table, int(comparison.sentence[row])), row, 480)


def test_a_figure_that_is_folded_has_bars_that_count_their_errors():
    gold = " ".join(["top/0/root", *(f"w{n}/1/dep" for n in range(2, 31))])
    view = view_of(conllu(gold), conllu(gold.replace("w30/1", "w30/29").replace("w9/1", "w9/2")))
    (panel,) = lay_out(FigureOptions(crop="1,29,30").cropped(view), Style("vertical"), measure)
    assert [spot.columns for spot in panel.spots if spot.kind == "fold"] == [range(1, 28)]
    assert [text.text for text in texts_of(panel) if text.text.isdecimal()] == ["1"]


def test_lanes_move_closer_to_fit_a_width():
    chain = conllu(" ".join(["top/0/root", *(f"w{n}/1/dep" for n in range(2, 10))]))
    view = view_of(chain, chain)
    (free,) = lay_out(view, Style("vertical"), measure)
    (narrow,) = lay_out(view, Style("vertical"), measure, widest=free.width - 50)
    assert free.width - 51 < narrow.width <= free.width - 50
    assert_texts_apart(narrow)


@pytest.mark.parametrize("rows", [(), ("upos",)])
@pytest.mark.parametrize(("kind", "side"), [("word", "system"), ("arc", "gold"), ("arc", "system")])
def test_no_bracket_passes_behind_a_callout(kind, side, rows):
    loaded = workspace(conllu("as/0/root well/1/fixed as/1/fixed"), conllu("as/0/root well/1/fixed as/1/obj"))
    note = replace(loaded.anchors.note(kind, "A note that is long enough to wrap", Place(0, 0)), side=side)
    view = sentence_view(loaded.evaluation(), 0, notes=[note])
    (panel,) = lay_out(view, Style("vertical", rows), measure)
    (callout,) = (spot.bounds for spot in panel.spots if spot.uid)
    spines = [line.points[1][0] for line in panel.lines if getattr(line, "dash", ()) == (3, 2)]
    assert len(spines) == 2 and spines[0] < callout.left < callout.right < spines[1]
