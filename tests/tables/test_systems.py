import json
import shutil

import pytest

from tests.support import conllu, corpus, sample, workspace
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.workspace.naming import unique_names

GOLD = conllu("a/0/root b/1/obj c/1/obl", "d/0/root e/1/obj")
FIRST = conllu("a/0/root b/1/obj c/2/obl", "d/0/root e/1/obl")
SECOND = conllu("a/0/root b/3/obj c/1/obl", "d/0/root e/1/obj")
ENGLISH = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-raw")]


def sheet(name, loaded, where=""):
    return ANALYSES[name].sheet(Request(loaded, where=where))


def test_oracle_over_systems():
    frame = sheet("oracle", workspace(GOLD, FIRST, SECOND)).frame
    assert frame["score", "oracle", "found"].rows() == [(60, 60, 60), (80, 80, 100)]


def test_oracle_over_a_k_best_list(run, tmp_path):
    first, second = (text.split("\n\n") for text in (FIRST, SECOND))
    (tmp_path / "gold").write_text(GOLD)
    (tmp_path / "list").write_text("\n\n".join([first[0], second[0], first[1], first[1], second[1]]) + "\n\n")
    rows = run("compare", tmp_path / "gold", tmp_path / "list", "--k-best", "--format", "json").json[
        "tables"
    ][0]["rows"]
    assert [(row["oracle"], row["found"]) for row in rows] == [(60, 60), (60, 80), (80, 100)]


def test_change_and_agreement():
    table = workspace(GOLD, FIRST, SECOND, FIRST).evaluation()
    assert table.column("change").to_list() == ["none", "broken", "fixed", "none", "fixed"]
    assert table.column("systems.wrong").to_list() == [0, 1, 2, 0, 2]
    assert workspace(GOLD, FIRST, FIRST).evaluation().select("systems.agree=true error=any").count == 2


def test_a_selection_on_a_systems_output_is_not_tested(run):
    biased = run("compare", *ENGLISH, "--where", "error=head", "--format", "json").json["pairs"][0]
    fair = run("compare", *ENGLISH, "--where", "gold.upos=NOUN", "--format", "json").json["pairs"][0]
    assert (biased["p"], biased["interval"]) == (None, None)
    assert "bias" in biased["reason"]
    assert 0 < fair["p"]["permutation"] <= 1


def test_systems_are_compared_on_the_sentences_that_all_have():
    loaded = workspace(GOLD, FIRST, conllu("a/0/root b/3/obj c/1/obl"), sentences="common")
    assert sheet("pairs", loaded).frame["difference"].to_list() == [0]


@pytest.mark.slow
def test_learning_curve():
    files = [corpus(f"en_ewt/curve/train{size:04}.conllu") for size in (50, 100, 200, 400, 800, 2500)]
    curve = sheet("curve", workspace(corpus("en_ewt/curve/gold.conllu"), *files))
    assert curve.frame["LAS"].round(2).to_list() == [48.01, 56.01, 58.06, 61.87, 65.07, 68.89]
    assert curve.chart.series[0].links[2].system == "train0200"


def test_names_lose_their_extensions_and_stay_unique():
    files = ["a/out.conllu.gz", "b/out.conllu", "x/udpipe.raw.conllu", "c/lr0.5", "c/lr0.5"]
    assert unique_names(files) == ["a/out", "b/out", "udpipe.raw", "lr0.5", "lr0.5 (2)"]


@pytest.fixture
def folders(tmp_path):
    for folder, name in (("gold", "gold"), ("tokens", "udpipe"), ("raw", "udpipe-raw")):
        (tmp_path / folder).mkdir()
        for language in ("english", "hebrew"):
            shutil.copy(
                sample(f"{language}.{name}"),
                tmp_path / folder / f"{language}{'-ud-test' * (folder == 'gold')}.conllu",
            )
    return [tmp_path / folder for folder in ("gold", "tokens", "raw")]


def test_table_of_treebanks(run, folders):
    latex = run("score", *folders, "--format", "latex").out
    assert r"hebrew-ud-test & \textbf{80.33} & 33.93\rlap{\textsuperscript{\dag{}}}" in latex
    assert r"Average & \textbf{78.60} & 54.70" in latex


@pytest.mark.slow
def test_a_bad_file_spoils_only_its_own_cell(run, folders):
    (folders[2] / "hebrew.conllu").write_text("not a treebank")
    outcome = run("score", *folders)
    assert outcome.status == 0
    assert "raw has no average, since it has a score for only 1 of 2 treebanks" in outcome.out
    assert "80.33" in outcome.out
    assert "hebrew.conllu, line 1" in outcome.err
    assert run("score", *folders, "--fail-under", "1").status == 1


def test_a_treebank_may_have_its_own_scoring(run, folders, tmp_path):
    entry = {"gold": "gold/english-ud-test.conllu", "systems": {"ours": "tokens/english.conllu"}}
    treebanks = [{"name": "plain", **entry}, {"name": "own", **entry, "scoring": {"punct": "upos"}}]
    (project := tmp_path / "all.treeviewer").write_text(
        json.dumps({"format_version": 1, "treebanks": treebanks})
    )
    out = run("score", project).out
    assert "‡ own: punct:upos|" in out
    assert all(score in out for score in ("76.87", "76.79"))


def test_equal_changes_are_in_alphabetical_order():
    gold = conllu("a/0/root b/1/xcomp c/1/advmod d/1/obj")
    worse = conllu("a/0/root b/1/dep c/1/dep d/1/dep")
    assert sheet("changes", workspace(gold, worse, gold)).frame["key"].to_list() == ["advmod", "obj", "xcomp"]
