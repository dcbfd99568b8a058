import pytest

from tests.support import conllu, workspace
from treeviewer.diagram.arcs import _label_place
from treeviewer.diagram.folding.boxes import FoldTexts, has_only_dots
from treeviewer.diagram.folding.choosing import choose
from treeviewer.diagram.folding.priorities import Priorities
from treeviewer.diagram.layouts.layout import Room, Settings
from treeviewer.diagram.layouts.registry import LAYOUTS, SIDE_BY_SIDE, VERTICAL
from treeviewer.diagram.options import FigureOptions
from treeviewer.diagram.sentence.building import sentence_view
from treeviewer.diagram.sentence.focus import in_focus
from treeviewer.diagram.shapes import estimated_width
from treeviewer.project.notes import Place

GOLD = (
    "Sailors/2/nsubj watched/0/root a/5/det small/5/amod boat/2/obj with/12/case their/12/nmod "
    "rather/9/advmod new/12/amod long/12/amod brass/12/compound telescope/2/obl very/14/advmod well/2/advmod"
)
SYSTEM = GOLD.replace("telescope/2/obl", "telescope/5/nmod").replace("Sailors/2/nsubj", "Sailors/2/obj")
NEEDED = {"watched", "boat", "telescope"}


def fitted(layout, room, reach="all"):
    view = in_focus(sentence_view(workspace(conllu(GOLD), conllu(SYSTEM)).evaluation(), 0), 11)
    return layout.fit(view, Settings(estimated_width), room, reach).view.trees[0]


def unfolded(tree):
    return {word.form for word in tree.words if not word.fold}


@pytest.mark.slow
@pytest.mark.parametrize("name", LAYOUTS)
def test_the_preposition_is_the_first_word_to_be_unfolded(name):
    layout = LAYOUTS[name]
    rooms = [Room(height=size / 2) if layout.is_tall else Room(width=size) for size in range(260, 700, 20)]
    extras = [unfolded(fitted(layout, room)) - NEEDED for room in rooms]
    assert len({len(words) for words in extras}) > 2
    # A word that has a fold to itself may come out for nothing.
    assert all("with" in words for words in extras if words - {"Sailors"})


def test_rows_can_be_folded_to_the_errors_and_each_word_keeps_its_arc():
    tree = fitted(VERTICAL, Room(height=2000), "errors")
    assert unfolded(tree) == {*NEEDED, "with", "Sailors"}
    tree = fitted(VERTICAL, Room(height=300))
    assert {tree.words[arc.dependent].form for arc in tree.arcs} == unfolded(tree) > NEEDED


def view_of(gold, system, row):
    return in_focus(sentence_view(workspace(conllu(gold), conllu(system)).evaluation(), 0), row)


@pytest.mark.slow
def test_function_words_of_the_heads_come_first_then_the_phrase_and_far_mistakes_last():
    gold = (
        "Yesterday/7/advmod several/4/amod weathered/4/amod fishermen/7/nsubj have/7/aux repeatedly/7/advmod "
        "looked/0/root at/11/case unusually/10/advmod colourful/11/amod boats/7/obl with/15/case "
        "extraordinarily/14/advmod powerful/15/amod telescopes/7/obl"
    )
    system = gold.replace("telescopes/7", "telescopes/11").replace("Yesterday/7", "Yesterday/4")
    view, first_seen = view_of(gold, system, 14), {}
    for width in range(260, 1300, 20):
        for form in unfolded(SIDE_BY_SIDE.fit(view, Settings(estimated_width), Room(width)).view.trees[0]):
            first_seen.setdefault(form, width)
    widths = [first_seen[form] for form in ("with", "at", "have", "powerful", "Yesterday")]
    assert widths == sorted(widths) and widths[2] < widths[3] < widths[4]


def test_gaps_tighten_before_anything_folds():
    view, settings = view_of(GOLD, SYSTEM, 11), Settings(estimated_width)
    width = SIDE_BY_SIDE.lay_out(view, settings)[0].width - 50
    tight = SIDE_BY_SIDE.fit(view, settings, Room(width))
    assert tight.folding.kept is None and tight.panels[0].width <= width


def test_a_word_that_is_narrower_than_its_fold_is_shown():
    gold = "Sailors/0/root ,/3/punct boats/1/nmod with/6/case enormous/6/amod telescopes/1/nmod"
    view = view_of(gold, gold.replace("boats/1/nmod", "boats/1/appos"), 2)
    tree = SIDE_BY_SIDE.fit(view, Settings(estimated_width, ()), Room(), "mistake").view.trees[0]
    assert unfolded(tree) == {"Sailors", ",", "boats"}


@pytest.mark.slow
@pytest.mark.parametrize("name", LAYOUTS)
def test_in_the_least_room_a_noted_word_keeps_its_callout_and_every_word_its_arcs(name):
    loaded, layout = workspace(conllu(GOLD), conllu(SYSTEM)), LAYOUTS[name]
    note = loaded.anchors.note("word", "Look", Place(0, 7))
    view = in_focus(sentence_view(loaded.evaluation(), 0, notes=[note]), 11)
    room, settings = Room(height=100) if layout.is_tall else Room(150), Settings(estimated_width)
    views = [
        layout.fit(view, settings, room).view,
        layout.fit_exactly(view, settings, room, frozenset({11})).view,
    ]
    for shown in (*views, FigureOptions(crop="focus").cropped(view)):
        assert [mark.text for mark in shown.marks] == ["Look"]
        for tree in shown.trees:
            assert (
                {tree.words[arc.dependent].form for arc in tree.arcs} == unfolded(tree) - {"…"} >= {"rather"}
            )


def test_a_very_long_sentence_is_folded_in_the_terminal(run, tmp_path):
    gold = "w/0/root " + " ".join(f"w{n}/1/dep" for n in range(2, 901))
    for name, text in (("gold", gold), ("system", gold.replace("w500/1/", "w500/2/"))):
        (tmp_path / name).write_text(conllu(text))
    printed = run("draw", tmp_path / "gold", tmp_path / "system", "-o", "-").out
    assert "w500" in printed and "⋮" in printed and printed.count("\n") < 170


def test_the_relative_pronoun_and_the_word_between_the_heads_come_before_neighbours():
    gold = (
        "Photographs/0/root of/4/case extraordinary/4/amod gatherings/1/nmod of/7/case weathered/7/amod "
        "fishermen/4/nmod which/12/obj/PRON/PronType=Int,Rel enthusiastic/10/amod collectors/12/nsubj "
        "occasionally/12/advmod purchase/1/acl"
    )
    view, first_seen = view_of(gold, gold.replace("purchase/1", "purchase/7"), 11), {}
    for width in range(300, 1300, 20):
        for form in unfolded(SIDE_BY_SIDE.fit(view, Settings(estimated_width), Room(width)).view.trees[0]):
            first_seen.setdefault(form, width)
    assert first_seen["which"] < first_seen["gatherings"] < first_seen["collectors"]


def test_a_picture_may_shrink_a_little_for_the_rest_of_the_mistake():
    gold = "so/3/advmod very/1/advmod left/0/root he/5/nsubj said/3/parataxis"
    system = "so/5/advmod very/1/advmod left/5/ccomp he/5/nsubj said/0/root"
    priorities = Priorities(view_of(gold, system, 4))
    kept = choose(priorities, priorities.essentials(), lambda _, give: give > 1, [], [], give=1.1)[-1]
    assert kept == {0, 2, 4}


def test_no_line_of_a_fold_starts_with_a_comma_or_a_full_stop():
    gold = "Sailors/0/root ,/3/punct fishermen/1/conj ./1/punct"
    lines, _ = FoldTexts(view_of(gold, gold, 0), estimated_width).wrapped(0, 4, 60, 4)
    assert lines == ("Sailors,", "fishermen.")


def padded(words, head):
    """With six words after each, which hang on the word in this place, from 0."""
    found = []
    for form, at, label in (word.split("/") for word in words.split()):
        found += [f"{form}/{int(at) and 7 * int(at) - 6}/{label}", *[f"padding/{7 * head + 1}/dep"] * 6]
    return " ".join(found)


@pytest.mark.parametrize(
    ("gold", "change", "word", "clues"),
    [
        (
            "buy/0/root figs/1/obj nuts/2/conj and/5/cc plums/2/conj",
            ("nuts/2/conj", "nuts/2/appos"),
            2,
            {"and", "plums"},
        ),
        ("go/0/root when/3/advmod asked/1/advcl", ("advcl", "ccomp"), 2, {"when"}),
        ("cats/2/nsubj see/0/root dogs/2/obj", ("obj", "nsubj"), 2, {"cats"}),
    ],
)
def test_the_clues_to_an_arc_come_before_its_neighbours(gold, change, word, clues):
    view = view_of(padded(gold, word), padded(gold.replace(*change), word), 7 * word)
    assert clues <= unfolded(SIDE_BY_SIDE.fit(view, Settings(estimated_width), Room(600)).view.trees[0])


def test_spare_width_gives_text_to_some_folds_where_not_all_have_room():
    view, settings = view_of(GOLD, SYSTEM, 11), Settings(estimated_width)
    counts = set()
    for width in range(280, 520, 10):
        found = SIDE_BY_SIDE.fit_exactly(view, settings, Room(width), frozenset({1, 4, 11}))
        dots = [has_only_dots(word.fold) for word in found.view.trees[0].words if word.fold]
        assert all(dots) or found.panels[0].width <= width
        counts.add(sum(dots))
    assert counts >= {0, 2, 3, 4}


def test_a_label_keeps_as_clear_of_a_crossing_arc_as_it_can():
    assert _label_place((0, 200), 1, 40, [(76, 2)]) - 20 == 76 + 8
    assert _label_place((0, 60), 1, 40, [(12, 2)]) - 20 == 12 + 6
