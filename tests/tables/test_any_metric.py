"""Breakdowns by any metric, and tables of queries, against a plain recount of the files."""

import json
import re
from collections import defaultdict

import pytest
from pytest import approx

import treeviewer
from tests.support import sample, workspace
from treeviewer.base.records import replace
from treeviewer.scoring.metrics import metric_names
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES

GOLD, A, B, RAW = (sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap", "udpipe-raw"))
FUNCTIONAL = {"aux", "cop", "mark", "det", "clf", "case", "cc"}
COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel")


def words(path):
    found = []
    for number, block in enumerate(path.read_text("utf-8").strip().split("\n\n")):
        lines = (line.split("\t") for line in block.splitlines() if re.match(r"\d+\t", line))
        found += [dict(zip(COLUMNS, cells, strict=False)) | {"sentence": number} for cells in lines]
    return [word | {"rel": word["deprel"].split(":")[0]} for word in found]


def is_content(word):
    return word["rel"] not in {*FUNCTIONAL, "punct"}


RULES = {  # The words that count, and the columns that must be right.
    "UPOS": (lambda _: True, ["upos"]),
    "LA": (lambda _: True, ["rel"]),
    "CLAS": (is_content, ["head", "rel"]),
    "BLEX": (is_content, ["head", "rel", "lemma"]),
}


def recount(system, metric, column, side):
    counts, same = RULES[metric]
    found = defaultdict(list)
    for pair in zip(words(GOLD), words(system), strict=True):
        if counts(pair[side]):
            found[pair[side][column]].append(all(pair[0][name] == pair[1][name] for name in same))
    return {key: 100 * sum(hits) / len(hits) for key, hits in found.items()}


def column(frame, name):
    return {key: value for key, value in frame["key", name].rows() if value is not None}


@pytest.mark.slow
@pytest.mark.parametrize("metric", RULES)
def test_a_metric_is_broken_down_as_a_recount_has_it(run, metric):
    result = treeviewer.compare(GOLD, A, B, names=["a", "b"])
    recall, precision = (recount(A, metric, "upos", side) for side in (0, 1))
    assert column(result.analysis("factors", by="gold.upos", metric=metric), metric) == approx(recall)
    assert column(result.analysis("factors", by="system.upos", metric=metric), metric) == approx(precision)
    sided = result.analysis("factors", by="upos", metric=metric)
    assert (column(sided, "recall"), column(sided, "precision")) == (approx(recall), approx(precision))
    both = result.analysis("factors", by="gold.upos", metric=metric, baseline="a")
    assert column(both, "score:b") == approx(recount(B, metric, "upos", 0))
    both = result.analysis("factors", by="upos", metric=metric, baseline="a")
    assert column(both, "score:a") == approx(column(sided, "f1"))
    printed = run("score", GOLD, A, "--by", "upos", "--metric", metric, "--format", "json")
    groups = printed.json["systems"][0]["groups"]
    assert {one["key"]: one["recall"] for one in groups if one["recall"] is not None} == approx(recall)
    assert "no effect" not in printed.err


@pytest.mark.slow
@pytest.mark.parametrize("metric", metric_names())
@pytest.mark.parametrize(
    ("by", "where"),
    [("sentence.length_bin", ""), ("gold.upos", ""), ("sentence.length_bin", "relation=obl,nsubj")],
)
def test_a_row_has_the_score_of_its_selection(metric, by, where):
    request = Request(workspace(GOLD, RAW, A), None, where, {"by": by, "metric": metric})
    alone = ANALYSES["factors"].sheet(request)
    both = ANALYSES["factors"].sheet(replace(request, options=request.options | {"baseline": RAW.stem}))
    for row, key in enumerate(alone.frame["key"].head(3)):
        selected = replace(request, where=f'{where} {by}="{key}"').systems
        expected = selected.metrics(RAW.stem, [metric])[metric].score
        assert alone.frame[metric][row] == approx(expected)
        assert column(both.frame, f"score:{RAW.stem}").get(key) == approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("by", ["gold.rel", "rel"])
def test_a_column_that_a_file_lacks_gives_no_score(run, tmp_path, by):
    bare = tmp_path / "bare.conllu"
    bare.write_text(re.sub(r"(?m)^(\d+\t[^\t]+\t)[^\t]+", r"\1_", A.read_text("utf-8")), "utf-8")
    result = treeviewer.compare(GOLD, bare, A, names=["bare", "a"])
    alone = result.analysis("factors", by=by, metric="Lemmas")
    assert not any(column(alone, name) for name in ("Lemmas", "recall", "precision", "f1") if name in alone)
    both = result.analysis("factors", by=by, metric="Lemmas", baseline="a")
    assert column(both, "score:a") and not column(both, "score:bare")
    assert "lemmas" in run("score", GOLD, bare, "--by", by, "--metric", "Lemmas").out.split("n/a")[-1]


QUERIES = {
    "Nouns": "gold.upos=NOUN",
    "Called nouns": "system.upos=NOUN",
    "Long": "sentence.length>12",
    "Obliques": "relation=obl",
    "Wrong heads": "error=head",
}


@pytest.fixture
def project(tmp_path):
    path = tmp_path / "paper.treeviewer"
    stored = {"format_version": 1, "gold": str(GOLD), "systems": [str(RAW), str(B)]}
    path.write_text(json.dumps(stored | {"names": ["raw", "b"], "queries": QUERIES}))
    return path


@pytest.mark.slow
@pytest.mark.parametrize("metric", ["LAS", "UPOS"])
def test_each_saved_query_has_the_score_of_its_selection(run, project, metric):
    call = ["score", project, "--format", "json"]
    rows = run(*call, "--table", "queries", "--metric", metric).json["tables"][0]["rows"]
    measures = ["recall", "precision", "F1", "F1" if metric == "LAS" else "recall", "recall"]
    for row, (name, query), measure in zip(rows, QUERIES.items(), measures, strict=True):
        assert row["key"] == f"{name} ({measure})"
        for system in run(*call, "--where", query).json["systems"]:
            assert row[f"score:{system['name']}"] == approx(system["metrics"][metric][measure.lower()])


def test_a_cell_opens_the_words_that_it_counted(project):
    sheet = ANALYSES["queries"].sheet(Request(treeviewer.compare(project)._workspace))
    links = [sheet.link(row, "score:b") for row in range(sheet.height)]
    assert [link.query for link in links] == list(QUERIES.values())
    assert [link.system for link in links] == ["b", "b", "b", "b", "raw"]
    assert "The output of raw chooses the words of “Wrong heads (recall)”." in sheet.note
    assert "none is tested" in sheet.note


@pytest.mark.slow
def test_queries_are_chosen_or_spelled_out_and_kept(run, project, tmp_path):
    text = 'Nouns; Semicolons: gold.form=";",the'
    frame = treeviewer.compare(project).analysis("queries", queries=text)
    assert frame["key"].to_list() == ["Nouns", "Semicolons"]
    assert frame["words"][0] == sum(word["upos"] == "NOUN" for word in words(GOLD))
    table = tmp_path / "queries.tex"
    run("keep", project, "--table", "queries", "--option", f"queries={text}", "-o", table)
    table.unlink()
    run("export", project)
    assert "Selection & Words & raw & b" in table.read_text("utf-8")
    alone = run("score", project, "--table", "queries", "--system", "b", "--format", "json").json
    assert [key for key in alone["tables"][0]["rows"][0] if ":" in key] == ["score:b"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "There are no saved queries"),
        ("Nouns", "No saved query is called"),
        ("A: gold.upos=X; A: gold.upos=Y", "Two of the queries"),
        ("Bad: gold.nothing=1", "The row .Bad. cannot be made"),
    ],
)
def test_bad_queries_are_refused_by_name(text, message):
    with pytest.raises(treeviewer.TreeviewerError, match=message):
        treeviewer.compare(GOLD, A).analysis("queries", queries=text)


@pytest.mark.slow
@pytest.mark.parametrize("table", ["changes", "change-causes"])
@pytest.mark.parametrize("runs", [("gold", "b", "b2"), ("b", "b2", "gold")])
def test_changes_count_all_runs_of_a_group(tmp_path, table, runs):
    files = {"gold": tmp_path / "right.conllu", "b": B, "b2": tmp_path / "b2.conllu"}
    files["gold"].write_bytes(GOLD.read_bytes())
    files["b2"].write_bytes(B.read_bytes())
    loaded = treeviewer.compare(GOLD, A, groups={"new": [files[run] for run in runs]})._workspace
    arcs = ([(word["head"], word["rel"]) for word in words(path)] for path in (GOLD, A, B))
    right = [(gold == a, gold == b) for gold, a, b in zip(*arcs, strict=True)]
    sheet = ANALYSES[table].sheet(Request(loaded))
    assert sheet.frame["fixed"].sum() == right.count((False, True))
    assert sheet.frame["broken"].sum() == right.count((True, False))
    assert sheet.title == "From english.udpipe to new"
    link = sheet.link(0, "broken")
    opened = replace(loaded, versus=link.versus).evaluation(link.system).select(link.query)
    assert opened.count == sheet.frame["broken"][0]
