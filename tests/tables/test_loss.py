"""The whole loss, the gap between systems, the groupings of mistakes, and the opening."""

import json

import pytest

import treeviewer
from tests.support import conllu, corpus, sample, workspace
from treeviewer.tables import opening as opening_module
from treeviewer.tables.analysis import Request
from treeviewer.tables.loss import Loss, Share, loss_of
from treeviewer.tables.opening import opening
from treeviewer.tables.statement import Statement

RIGHT = "she/3/nsubj/PRON has/3/aux/AUX left/0/root/VERB home/3/obl/NOUN"
AUX_AS_VERB = "she/2/nsubj/PRON has/0/root/VERB left/2/xcomp/VERB home/3/obl/NOUN"
OBL_AS_OBJ = "she/3/nsubj/PRON has/3/aux/AUX left/0/root/VERB home/3/obj/NOUN"


@pytest.fixture
def files(tmp_path):
    """Of 400 words, `tagger` has 90 wrong in 30 swaps and 10 wrong labels; the others only wrong labels."""
    texts = {
        "gold": [RIGHT] * 100,
        "tagger": [AUX_AS_VERB] * 30 + [OBL_AS_OBJ] * 10 + [RIGHT] * 60,
        "labeller": [RIGHT] * 60 + [OBL_AS_OBJ] * 40,
        "second": [RIGHT] * 80 + [OBL_AS_OBJ] * 20,
    }
    for name, sentences in texts.items():
        (tmp_path / name).write_text(conllu(*sentences))
    return {name: tmp_path / name for name in texts}


def test_the_causes_add_up_and_open_their_words(files):
    result = treeviewer.compare(files["gold"], files["tagger"])
    causes = result.findings()["causes"]
    assert [(one["title"], one["mistakes"], one["words"], one["points"]) for one in causes] == [
        ("Choice of root", 30, 90, 22.5),
        ("Label only", 10, 10, 2.5),
    ]
    assert [result.where(one["query"]).table().height for one in causes] == [90, 10]


def test_mistagged_auxiliaries_come_first(files, run):
    result = treeviewer.compare(files["gold"], files["tagger"])
    first = result.findings()["opening"][0]
    assert first["text"] == (
        "Mistakes with a wrong tag, AUX → VERB, hold 22.5 of the 25.0 points lost: "
        "100% of the words tagged so have a wrong arc, against 0% of those tagged correctly."
    )
    assert first["words"] == result.where(first["query"]).table().height == 90
    for kind in ("text", "markdown"):
        assert run("findings", files["gold"], files["tagger"], "--format", kind).out.startswith(first["text"])


@pytest.mark.slow
def test_auxiliaries_mistagged_in_a_real_parse_come_first(tmp_path):
    """In every second sentence, each auxiliary becomes a verb and takes the place of its head."""
    sentences = corpus("en_ewt/udpipe-projective.goldtok.conllu").read_text("utf-8").split("\n\n")
    for at in range(0, len(sentences), 2):
        lines = [line.split("\t") for line in sentences[at].split("\n")]
        words = {cells[0]: cells for cells in lines if cells[0].isdecimal()}
        for word in words.values():
            if (word[3], word[7]) == ("AUX", "aux") and (head := words.get(word[6])):
                word[3], word[6:8], head[6:8] = "VERB", head[6:8], [word[0], "xcomp"]
        sentences[at] = "\n".join(map("\t".join, lines))
    (tmp_path / "system").write_text("\n\n".join(sentences), "utf-8")
    found = treeviewer.compare(corpus("en_ewt/gold.conllu"), tmp_path / "system").findings()
    assert found["opening"][0]["text"].startswith("Mistakes with a wrong tag, AUX → VERB")


def test_a_statement_on_segmentation_has_the_points_of_the_bar():
    found = treeviewer.compare(sample("hebrew.gold"), sample("hebrew.udpipe-raw")).findings()
    part = next(one for one in found["causes"] if one["title"] == "Tokenisation")
    assert found["opening"][0]["points"] == part["points"]


def test_nothing_remarkable_gives_no_opening(files):
    assert treeviewer.compare(files["gold"], files["labeller"]).findings()["opening"] == []
    assert treeviewer.compare(sample("english.gold"), sample("english.udpipe")).findings()["opening"] == []


def test_the_opening_has_the_weightiest_three_about_different_words(monkeypatch):
    spans = {"small": (9, 9), "large": (1, 4), "within": (2, 4), "next": (5, 6), "last": (7, 8)}
    statements = [
        Statement(name, f"sentence.number>={low} sentence.number<={high}", 0, high - low + 1)
        for name, (low, high) in spans.items()
    ]
    monkeypatch.setattr(opening_module, "SOURCES", [lambda _: statements])
    request = Request(workspace(conllu(*[RIGHT] * 9), conllu(*[OBL_AS_OBJ] * 9)))
    assert [one.text for one in opening(request)] == ["large", "next", "last"]


def test_mistakes_are_grouped_by_tag_and_by_word(files, run):
    result = treeviewer.compare(files["gold"], files["tagger"])

    def kinds(by):
        return [(one["kind"], one["mistakes"], one["wrong_tag"]) for one in result.findings(by=by)["kinds"]]

    assert kinds("tag") == [("AUX>VERB", 30, 30)]
    assert kinds("word") == [("has", 30, 30), ("home", 10, 0)]
    swap, label = (one["commonest"] for one in result.findings()["kinds"])
    assert (swap["title"], label["title"]) == ("30 tagged AUX → VERB", "10 at “home”")
    assert result.where(swap["query"]).table().height == 30
    printed = run("findings", files["gold"], files["tagger"], "--by", "tag", "--format", "json").out
    assert json.loads(printed)["kinds"] == result.findings(by="tag")["kinds"]
    assert result.analysis("findings", cause="label")["words"].to_list() == [10]
    for options in ({"by": "colour"}, {"cause": "weather"}):
        with pytest.raises(treeviewer.TreeviewerError, match="Use "):
            result.analysis("findings", **options)


def test_grouping_by_tag_is_refused_without_tags(tmp_path):
    for name, label in {"gold": "obj", "system": "obl"}.items():
        (tmp_path / name).write_text(conllu(f"a/0/root b/1/{label}"))
    result = treeviewer.compare(tmp_path / "gold", tmp_path / "system")
    assert result.findings()["kinds"][0]["wrong_tag"] is None
    with pytest.raises(treeviewer.TreeviewerError, match="needs the same UPOS"):
        result.findings(by="tag")


@pytest.mark.slow
def test_adjectives_tagged_as_names_lead_on_english_pud():
    system = corpus("conll2018/en_pud/HIT-SCIR-18.conllu")
    result = treeviewer.compare(system.with_name("gold.conllu"), system)
    first = result.findings(by="tag")["kinds"][0]
    assert (first["kind"], first["mistakes"]) == ("ADJ>PROPN", 65)
    kind = next(one for one in result.findings()["kinds"] if one["kind"] == "label/amod/compound")
    assert (kind["mistakes"], kind["commonest"]["title"]) == (87, "57 tagged ADJ → PROPN")


def test_the_gap_has_what_was_gained_and_lost(files):
    found = treeviewer.compare(files["gold"], files["tagger"], files["labeller"]).findings()
    gap = found["gap"]
    assert (gap["baseline"], gap["system"], gap["points"]) == ("tagger", "labeller", 15)
    assert [(one["title"], one["points"]) for one in gap["causes"]] == [
        ("Choice of root", 22.5),
        ("Label only", -7.5),
    ]
    assert found["opening"][0]["text"] == (
        "labeller leads tagger by 15.00 points of LAS: it gains 22.50 in “Choice of root”, "
        "and loses 7.50 in “Label only”."
    )
    assert found["opening"][1]["text"].startswith("tagger: Mistakes with a wrong tag")


def test_the_opening_tells_of_the_system_that_is_behind(files):
    found = treeviewer.compare(files["gold"], files["labeller"], files["tagger"]).findings()["opening"]
    assert [(one["system"], one["words"]) for one in found] == [("tagger", 90), ("tagger", 90)]
    assert found[1]["text"].startswith("tagger: Mistakes with a wrong tag")


def test_a_group_is_the_mean_of_its_runs(files, run):
    line = files["gold"], files["tagger"], "--group", "both", files["labeller"], files["second"]
    gap = json.loads(run("findings", *line, "--baseline", "tagger", "--format", "json").out)["gap"]
    assert [one["points"] for one in gap["causes"]] == [one["points"] for one in gap["kinds"]] == [22.5, -5]


def test_equal_systems_have_no_statement_on_their_gap(files):
    found = treeviewer.compare(files["gold"], files["labeller"], files["labeller"]).findings()
    assert (found["opening"], found["gap"]["causes"]) == ([], [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("wrong", "where", "significant", "caveat"),
    [
        (40, "", True, ""),
        (11, "", False, "not significant"),
        (40, "sentence.number<=22", False, "not significant"),
        (40, "system.rel=obj", None, "not tested"),
    ],
)
def test_a_gap_that_may_be_chance_says_so(tmp_path, wrong, where, significant, caveat):
    """a is wrong in the first 10 sentences, and b in some of those that follow."""
    texts = {
        "gold": [RIGHT] * 50,
        "a": [OBL_AS_OBJ] * 10 + [RIGHT] * 40,
        "b": [RIGHT] * 10 + [OBL_AS_OBJ] * wrong + [RIGHT] * (40 - wrong),
    }
    for name, sentences in texts.items():
        (tmp_path / name).write_text(conllu(*sentences))
    result = treeviewer.compare(*(tmp_path / name for name in texts)).where(where)
    found = result.findings()
    assert found["gap"]["significant"] is significant
    assert loss_of(Request(result._workspace, None, where, {"baseline": "a"})).caveat == caveat
    assert ("against a (not significant)" in found._repr_html_()) == (significant is False)


def test_side_by_side_the_kinds_that_differ_most_come_first(tmp_path):
    texts = {
        "gold": [RIGHT] * 12,
        "a": [AUX_AS_VERB] * 8 + [RIGHT] * 4,
        "b": [AUX_AS_VERB] * 8 + [OBL_AS_OBJ] * 4,
    }
    for name, sentences in texts.items():
        (tmp_path / name).write_text(conllu(*sentences))
    table = treeviewer.compare(*(tmp_path / name for name in texts)).analysis("findings", baseline="a")
    assert table["difference:b"].to_list() == pytest.approx([100 * 4 / 48, 0])


def test_small_gains_and_small_losses_are_joined_apart():
    points = {"pp": 0.2, "np": 0.1, "root": -6, "other": -3, "label": -0.5, "mwe": -0.2}
    fitted = Loss("", "", [Share(*one) for one in points.items()], is_gap=True).fitted(10)
    assert [(part.name, [one.cause for one in part.joined]) for part, _ in fitted] == [
        ("Other", ["pp", "np"]),
        ("Root", []),
        ("Other", ["other", "label", "mwe"]),
    ]
    assert [part.points for part, _ in fitted] == pytest.approx([0.3, -6, -3.7])
    assert [width for _, width in fitted] == pytest.approx([1, 9 * 6 / 9.7, 9 * 3.7 / 9.7])


@pytest.mark.parametrize("room", [0, 1, 2, 5, 100])
def test_the_parts_fill_the_room_and_add_up_to_the_loss(room):
    fitted = Loss("", "", [Share("root", 5), Share("pp", 4), Share("np", 1)]).fitted(room)
    assert sum(width for _, width in fitted) == pytest.approx(room)
    assert sum(part.points for part, _ in fitted) == 10
