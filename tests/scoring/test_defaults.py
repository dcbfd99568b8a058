"""Scores that the official rules give, but that a user would misread. `--strict` still gives them."""

import csv
import io

import pytest

import treeviewer
from tests.support import FAULTS, conllu, corpus, official


def files(fault, *names):
    return [FAULTS / fault / f"{name}.conllu" for name in names]


def line(text, start):
    return next(row.split() for row in text.splitlines() if row.startswith(start))


def without_score(result):
    return {name for name, counts in result.scores.items() if counts.score is None}


def test_a_metric_of_a_column_that_the_gold_lacks_has_no_score():
    gold, perfect, bad = files("gold-lacks-columns", "gold", "perfect-tree", "bad-tree")
    of_columns = {"XPOS", "UFeats", "Lemmas", "ELAS", "EULAS"}
    assert without_score(treeviewer.compare(gold, perfect)) == of_columns | {"AllTags", "MLAS", "BLEX"}
    assert without_score(treeviewer.compare(gold, bad)) == of_columns
    assert "the gold has no XPOS, features, lemmas or enhanced" in repr(treeviewer.compare(gold, perfect))


def test_upos_is_not_scored_between_two_tagsets():
    gold, system = (
        conllu(*[f"a/2/nsubj/{noun} b/0/root/{verb}"] * 30) for noun, verb in (("NN", "VB"), ("NOUN", "VERB"))
    )
    result = treeviewer.compare(gold, system)
    assert {"UPOS", "AllTags", "MLAS"} <= without_score(result)
    assert "UPOS of the gold's tagset" in repr(result)


def test_tags_that_a_system_lacks_are_not_listed_as_errors(run):
    outcome = run("errors", *files("untagged-json", "gold", "sys"), "--of", "upos")
    assert outcome.status == 2 and "sys has no UPOS" in outcome.err


def test_a_ranking_has_no_best_where_only_one_system_is_measured(run):
    named = files("gold-lacks-columns", "gold", "perfect-tree", "bad-tree")
    out = run("compare", *named, "--table", "ranking", "--format", "markdown").out
    assert line(out, "| perfect-tree")[-4:] == ["n/a", "|", "n/a", "|"]
    assert line(out, "| bad-tree")[-4:] == ["33.33", "|", "33.33", "|"]


@pytest.mark.parametrize("names", [("gold", "sys"), ("sud-gold", "sud-sys")])
def test_content_word_metrics_need_the_labels_of_ud(names):
    result = treeviewer.compare(*files("clas-on-other-labels", *names))
    assert {"CLAS", "MLAS", "BLEX"} <= without_score(result)
    assert result.scores["LAS"].f1 in (20, 40)
    assert "labels of Universal Dependencies" in repr(result)


def test_programs_get_no_percentage_for_what_is_not_measured_but_keep_the_counts(run):
    pair = files("untagged-json", "gold", "sys")
    metrics = run("score", *pair, "--format", "json").json["systems"][0]["metrics"]
    for name, correct in (("XPOS", 3), ("UPOS", 0)):
        percentages = [metrics[name][key] for key in ("precision", "recall", "f1", "aligned_accuracy")]
        assert (metrics[name]["correct"], metrics[name]["gold"], percentages) == (correct, 3, [None] * 4)
    rows = {
        row["Metric"]: row for row in csv.DictReader(io.StringIO(run("score", *pair, "--format", "csv").out))
    }
    assert (rows["XPOS"]["F1"], rows["XPOS"]["Correct"]) == ("", "3")
    assert not {"XPOS", "UPOS"} & treeviewer.compare(*pair).scores.to_dict().keys()
    grouped = run("score", *pair, "--by", "sentence.length", "--format", "json").json
    assert grouped["systems"][0]["groups"][0]["metrics"]["XPOS"]["f1"] is None


@pytest.mark.parametrize("labelled", ["neither", "gold", "system"])
def test_las_needs_labels_in_both_files(labelled):
    with_labels, without = conllu("a/2/nsubj b/0/root"), conllu("a/2/_ b/0/_")
    result = treeviewer.compare(
        *(with_labels if side == labelled else without for side in ("gold", "system"))
    )
    assert {"LAS", "LA", "LEM", "CLAS"} <= without_score(result)
    assert result.scores["UAS"].f1 == 100


@pytest.mark.slow
def test_a_parser_without_labels_is_analysed_by_its_heads_alone(run, tmp_path):
    (gold := tmp_path / "gold").write_text(conllu("a/2/nsubj/NOUN b/0/root/VERB c/2/obj/NOUN d/2/obl/NOUN"))
    (bare := tmp_path / "bare").write_text(conllu("a/2/_/NOUN b/0/_/VERB c/2/_/NOUN d/3/_/NOUN"))
    result = treeviewer.compare(gold, bare)
    assert [(kind["title"], kind["points"]) for kind in result.findings()["kinds"]] == [
        ("An oblique of a verb is attached to a noun", 25)
    ]
    assert result.scores["LAS"].correct == 0
    for more in (
        ["--table", "findings"],
        ["--table", "relations"],
        ["--table", "causes"],
        ["--by", "gold.upos"],
    ):
        out = run("score", gold, bare, *more).out
        assert "UAS" in out and "LAS" not in out


@pytest.mark.slow
@pytest.mark.parametrize(
    "pair",
    [
        files("gold-lacks-columns", "gold", "perfect-tree"),
        files("clas-on-other-labels", "gold", "sys"),
        files("untagged-json", "gold", "sys"),
        files("sud-default", "gold", "sys"),
        files("elas-empty-nodes", "gold", "system"),
    ],
)
def test_strict_gives_the_official_figures(pair):
    scores = treeviewer.compare(*pair, strict=True).scores
    for name, (correct, gold, system) in official(*(path.read_text("utf-8") for path in pair)).items():
        assert scores[name].f1 == pytest.approx(200 * correct / (gold + system or 1))


def test_sud_is_scored_with_whole_labels():
    pair = files("sud-default", "gold", "sys")
    result = treeviewer.compare(*pair)
    assert (result.scores["LAS"].f1, result.findings()["words"]) == (60, 6)
    assert "labels:full" in result.signature and not result.problems
    assert treeviewer.compare(*pair, labels="universal").scores["LAS"].f1 == 100


def test_gold_words_with_no_head_are_not_scored():
    result = treeviewer.compare(*files("gold-partly-annotated", "gold", "system"))
    las = result.scores["LAS"]
    assert (las.correct, las.gold, las.system, result.scores["UPOS"].gold) == (13, 15, 15, 17)
    assert result.findings()["words"] == 2
    assert "unannotated:skipped" in result.signature
    assert "Not scored: 2 gold words with no head." in repr(result)


def test_paths_through_empty_nodes_are_scored_beside_the_official_elas():
    scores = treeviewer.compare(*files("elas-empty-nodes", "gold", "system")).scores
    assert (scores["ELAS"].f1, round(scores["IWPT-ELAS"].f1, 2)) == (100, 71.43)
    assert "IWPT-ELAS" not in treeviewer.compare(*files("untagged-json", "gold", "sys")).scores


def test_empty_nodes_that_head_each_other_end_no_path():
    gold = (FAULTS / "elas-empty-nodes" / "gold.conllu").read_text("utf-8")
    counts = treeviewer.compare(gold, gold.replace("2:conj:and", "5.1:conj")).scores["IWPT-ELAS"]
    assert (counts.correct, counts.gold, counts.system) == (4, 7, 4)


def test_the_table_itself_says_what_the_case_of_a_label_costs(run, tmp_path):
    for name, root in (("gold", "root"), ("upper", "ROOT"), ("lower", "root")):
        (tmp_path / name).write_text(conllu(f"a/2/nsubj b/0/{root}"))
    gold, upper, lower = (tmp_path / name for name in ("gold", "upper", "lower"))
    tables = [
        run("score", gold, upper).out,
        run("compare", gold, upper, lower, "--table", "ranking").out,
        repr(treeviewer.compare(gold, upper).scores),
    ]
    assert all("50.00" in table and "With --ignore-case, LAS is 100.00" in table for table in tables)


@pytest.mark.slow
def test_the_signature_tells_two_golds_apart_but_not_their_comments():
    gold = conllu("a/2/nsubj/NOUN b/0/root/VERB")
    others = [
        gold.replace("nsubj", "obj"),
        gold.replace("NOUN", "PROPN"),
        conllu("a/0/nsubj/NOUN b/1/root/VERB"),
        conllu("a/2/nsubj/VERB b/0/root/NOUN"),
    ]
    signatures = [treeviewer.compare(text, gold).signature for text in (gold, *others, f"# c\n{gold}")]
    assert len(set(signatures[:-1])) == 5 and signatures[-1] == signatures[0]


def test_the_average_over_folders_has_the_official_figure_and_is_marked(run, tmp_path):
    tagged, bare = conllu("a/2/nsubj/NOUN b/0/root/VERB"), conllu("a/2/nsubj b/0/root")
    for folder, texts in {"gold": (tagged, tagged), "system": (tagged, bare)}.items():
        (tmp_path / folder).mkdir()
        for name, text in zip(("one", "two"), texts, strict=True):
            (tmp_path / folder / f"{name}.conllu").write_text(text)
    out = run("score", tmp_path / "gold", tmp_path / "system", "--metric", "UPOS").out
    assert [line(out, name)[1] for name in ("one", "two", "Average")] == ["100.00", "n/a", "50.00§"]


class TestSelections:
    @pytest.mark.slow
    def test_gold_words_have_a_recall_and_no_precision(self, run):
        pair = files("selection-precision", "gold", "sys")
        las = treeviewer.compare(*pair).where("gold.rel=obj").scores["LAS"]
        assert (las.recall, las.precision, las.f1, las.score) == (100, None, None, 100)
        relations = ["--table", "relations"]
        for more in (
            [],
            relations,
            ["--by", "rel"],
            [*relations, "--baseline", "sys"],
            ["--baseline", "sys"],
        ):
            out = run("score", *pair, "--where", "gold.rel=obj", *more).out
            assert "recall" in out.lower() and "Precision" not in out and "F1" not in out

    def test_the_systems_words_have_a_precision_and_no_recall(self):
        las = (
            treeviewer.compare(*files("selection-precision", "gold", "sys"))
            .where("system.rel=obj")
            .scores["LAS"]
        )
        assert (las.recall, las.precision, las.f1) == (None, 50, None)

    def test_a_group_of_gold_words_has_no_precision(self, run):
        document = run(
            "score", *files("selection-precision", "gold", "sys"), "--by", "gold.rel", "--format", "json"
        )
        las = next(one for one in document.json["systems"][0]["groups"] if one["key"] == "obj")["metrics"][
            "LAS"
        ]
        assert (las["recall"], las["precision"]) == (100, None)

    @pytest.mark.slow
    @pytest.mark.parametrize("current", ["a", "b"])
    @pytest.mark.parametrize("query", ["sentence.parsed=true", "error=any", "system.rel=nsubj", "melts"])
    def test_identical_systems_get_identical_numbers(self, run, query, current):
        named = files("selection-inflates-others", "gold", "a", "b")
        a, b = run("score", *named, "--where", query, "--system", current, "--format", "json").json["systems"]
        assert a["metrics"] == b["metrics"]
        assert query != "sentence.parsed=true" or a["metrics"]["LAS"]["f1"] == 40

    @pytest.mark.slow
    def test_a_selection_of_all_sentences_changes_no_score_of_raw_text(self, run):
        named = [
            corpus(f"conll2018/fr_sequoia/{name}.conllu") for name in ("gold", "Stanford-18", "ArmParser")
        ]
        whole, selected = (
            [one["metrics"] for one in run("score", *named, *more, "--format", "json").json["systems"]]
            for more in ([], ["--where", "sentence.errors>=0"])
        )
        assert whole == selected
