import pytest

import treeviewer
from tests.support import conllu, corpus, with_cells, workspace
from treeviewer.base.errors import TreeviewerError
from treeviewer.query.building import conjoin
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.workspace.training_alone import training_alone


def pages(label, count, first=0):
    """Sentences in which a numeral after its noun has this label."""
    return [
        f"see/0/root/VERB Page/1/obj/NOUN {number}/2/{label}/NUM ./1/punct/PUNCT"
        for number in range(first, first + count)
    ]


GOLD = conllu(*pages("nmod", 12), *pages("nummod", 1, 12))
SYSTEM = conllu(*pages("nummod", 8), *pages("dep", 1, 8), *pages("nmod", 3, 9), *pages("nummod", 1, 12))
TRAIN = conllu(*pages("nummod", 20, 100), *pages("nmod", 1, 200))


def relabelled(text, old, new):
    return with_cells(text, lambda cells: [*cells[:7], new if cells[7] == old else cells[7], *cells[8:]])


@pytest.fixture
def files(tmp_path):
    for name, text in {"gold": GOLD, "system": SYSTEM, "train": TRAIN}.items():
        (tmp_path / name).write_text(text)
    return [tmp_path / name for name in ("gold", "system", "train")]


@pytest.mark.slow
def test_a_convention_in_json_and_its_words_in_both_files(run, files):
    gold, system, train = files
    found = run("findings", gold, system, "--train", train, "--format", "json").json
    (one,) = found["conventions"]
    assert one["title"] == "A numeral after its head, a noun: the gold has nmod, training has nummod"
    assert [one[key] for key in ("gold", "train", "words", "followed")] == ["nmod", "nummod", 12, 8]
    assert one["points"] == pytest.approx(100 * 8 / 52)
    assert (one["gold_sentences"], one["train_sentences"]) == ([12, 1], [1, 20])
    assert found["opening"][0]["text"].startswith("Training has nummod where the gold has nmod")
    listed = run("search", train, "--where", one["train_query"], "--format", "csv").out
    assert len(listed.splitlines()) == 1 + 20
    result = treeviewer.compare(gold, system, train=train)
    assert result.findings()["conventions"] == [one]
    assert (result.search(one["query"]).height, result.training().search(one["train_query"]).height) == (
        12,
        20,
    )
    assert "conventions" not in treeviewer.compare(gold, system).findings()


def test_conventions_need_no_system(run, files):
    gold, _, train = files
    (one,) = run("findings", gold, "--train", train, "--format", "json").json["conventions"]
    assert (one["words"], one["followed"], one["points"]) == (12, None, None)
    printed = run("findings", gold, "--train", train)
    assert "nummod" in printed.out
    assert "Followed" not in printed.out
    assert not printed.err
    assert "needs a system file" in run("findings", gold).err


@pytest.mark.slow
@pytest.mark.parametrize("mwe", ["annotated", "flattened"])
@pytest.mark.parametrize(("where", "words", "wrong"), [("", 12, 9), ("sentence.number>2", 10, 7)])
def test_each_count_opens_its_words(where, words, wrong, mwe):
    loaded = workspace(GOLD, SYSTEM, train=conllu(*pages("nummod", 40, 100), *pages("nmod", 1, 200)), mwe=mwe)
    expected = {
        "conventions": {"words": words, "followed": wrong - 1, "train_words": 40, "train_exceptions": 1},
        "constructions": {"words": words, "wrong": wrong, "train_words": 1},
    }
    for name, counts in expected.items():
        sheet = ANALYSES[name].sheet(Request(loaded, where=where))
        assert sheet.frame.select(list(counts)).to_dicts() == [counts]
        for key, count in counts.items():
            link = sheet.link(0, key)
            shown, scope = (training_alone(loaded), "") if link.in_training else (loaded, where)
            assert shown.evaluation().select(conjoin(scope, link.query)).count == count


def test_no_difference_is_good_news_only_where_something_was_compared():
    def note(train):
        return ANALYSES["conventions"].sheet(Request(workspace(GOLD, SYSTEM, train=train))).note

    assert note(GOLD).startswith("Good news")
    assert "too little in common" in note(conllu(*pages("nmod", 2)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("column", "change", "cause"),
    [
        (3, lambda _: "_", "has no UPOS tags"),
        (7, lambda _: "_", "has no labels"),
        (6, lambda _: "_", "has no trees"),
        (3, str.lower, "different schemes of UPOS tags"),
        (7, lambda label: f"x{label}", "different schemes of labels"),
    ],
)
def test_files_that_cannot_be_compared_give_no_figure(column, change, cause):
    train = with_cells(TRAIN, lambda cells: [*cells[:column], change(cells[column]), *cells[column + 1 :]])
    result = treeviewer.compare(GOLD, SYSTEM, train=train)
    found = result.findings()
    assert (found["conventions"], found["constructions"]) == (None, None)
    assert not any("raining" in one["text"] for one in found["opening"])
    for name in ("conventions", "constructions"):
        sheet = ANALYSES[name].sheet(Request(workspace(GOLD, SYSTEM, train=train)))
        assert not sheet.height
        assert cause in sheet.note
    with pytest.raises(TreeviewerError, match=cause):
        result.where("seen=never")


def test_a_system_without_labels_follows_nothing():
    system = with_cells(SYSTEM, lambda cells: [*cells[:7], "_", *cells[8:]])
    (one,) = treeviewer.compare(GOLD, system, train=TRAIN).findings()["conventions"]
    assert (one["words"], one["followed"], one["points"]) == (12, None, None)


@pytest.mark.slow
def test_the_report_has_the_conventions(run, files, tmp_path):
    gold, system, train = files
    assert not run("report", gold, system, "--train", train, "-o", tmp_path / "report.html").err
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "Conventions that differ" in page
    assert "A numeral after its head, a noun" in page


@pytest.mark.slow
@pytest.mark.parametrize("follows", [True, False])
def test_a_label_changed_throughout_training_comes_first(follows):
    files = ("gold", "udpipe-projective.goldtok", "dev.gold")
    gold, system, train = (corpus(f"en_ewt/{name}.conllu").read_text("utf-8") for name in files)
    system = relabelled(system, "amod", "nmod") if follows else system
    first = treeviewer.compare(gold, system, train=relabelled(train, "amod", "nmod")).findings()["opening"][0]
    assert first["text"].startswith("Training has nmod where the gold has amod")
    assert first["words"] > 0.8 * gold.count("\tamod\t")


@pytest.mark.slow
def test_seen_is_a_condition_of_hard_contexts():
    files = ("gold", "udpipe-projective.goldtok", "dev.gold")
    gold, system, train = (corpus(f"en_ewt/{name}.conllu") for name in files)
    result = treeviewer.compare(gold, system, train=train)
    (never,) = (one for one in result.findings()["contexts"] if one["query"] == "seen=never")
    assert (never["title"], never["words"], never["wrong"]) == (
        "A word whose arc is not in training",
        682,
        475,
    )


def test_a_kind_is_marked_where_training_prefers_the_systems_label():
    loaded = workspace(GOLD, SYSTEM, train=TRAIN)
    sheet = ANALYSES["findings"].sheet(Request(loaded))
    assert sheet.frame["preferred"].to_list() == ["training prefers nummod", None]
    assert training_alone(loaded).evaluation().select(sheet.link(0, "preferred").query).count == 20
    assert "preferred" not in ANALYSES["findings"].sheet(Request(workspace(GOLD, SYSTEM, train=GOLD))).frame


@pytest.mark.slow
def test_the_marks_between_two_releases_of_sequoia():
    names = "fr_sequoia/gold", "conll2018/fr_sequoia/HIT-SCIR-18", "conll2018/fr_sequoia/gold"
    gold, system, train = (corpus(f"{name}.conllu") for name in names)
    kinds = treeviewer.compare(gold, system, train=train).findings()["kinds"]
    marked = {kind["kind"]: kind["training_prefers"]["label"] for kind in kinds if kind["training_prefers"]}
    assert marked == {
        "label/nmod/nummod": "nummod",
        "label/csubj/xcomp": "xcomp",
        "label/ccomp/xcomp": "xcomp",
    }
