"""Every table runs over folders, and a figure for some treebanks is never passed off as one for all."""

import csv
import io
import shutil
from statistics import fmean

import pytest

import treeviewer
from tests.support import ROOT
from treeviewer.base import progress
from treeviewer.workspace.opening import Opening
from treeviewer.workspace.study import Study

FAULTS = ROOT / "tests" / "faults"
FOLDERS = [FAULTS / "first-treebank" / name for name in ("gold", "A", "B")]
PARTIAL = [FAULTS / "partial-average" / name for name in ("gold", "good", "bad")]
NAMES = ["aa", "bb", "cc"]
LISTS = [
    ["errors"],
    ["errors", "--top", "2"],
    ["search", "--where", "gold.rel=nsubj"],
    ["search", "--by", "upos"],
    ["review"],
    ["score", "--table", "confusions"],
    ["score", "--table", "metrics"],
    ["compare", "--table", "pairs"],
    ["compare", "--table", "changes"],
]


def rows(printed):
    found = csv.DictReader(io.StringIO(printed.out))
    return [{key: cell for key, cell in row.items() if cell and key != "Signature"} for row in found]


def files(name, folders=FOLDERS):
    return [folder / f"{name}.conllu" for folder in folders]


@pytest.fixture
def spoilt(tmp_path):
    """A has a bad file for the first treebank."""
    shutil.copytree(FAULTS / "first-treebank", tmp_path / "study")
    (tmp_path / "study" / "A" / "aa.conllu").write_text("Out of memory\n")
    return [tmp_path / "study" / name for name in ("gold", "A", "B")]


@pytest.mark.slow
@pytest.mark.parametrize("command", LISTS, ids=" ".join)
def test_each_treebanks_rows_are_those_of_its_files_alone(run, command):
    command, *options = *command, "--format", "csv"
    expected = [
        {"Treebank": name, **row}
        for name in NAMES
        for row in rows(run(command, *files(name), "--names", "A,B", *options))
    ]
    assert rows(run(command, *FOLDERS, *options)) == expected
    narrowed = rows(run(command, *FOLDERS, *options, "--treebank", "cc,aa"))
    assert narrowed == [row for row in expected if row["Treebank"] != "bb"]
    one = rows(run(command, *FOLDERS, *options, "--treebank", "bb"))
    assert one == [row for row in expected if row["Treebank"] == "bb"]


@pytest.mark.slow
def test_one_treebank_is_named_in_every_format(run):
    assert "This is bb, one of 3" in run("errors", *FOLDERS, "--treebank", "bb").out
    assert run("score", *FOLDERS, "--treebank", "bb", "--format", "json").json["treebank"] == "bb"
    assert "This is bb, one of 3" in str(treeviewer.compare(*FOLDERS, treebank="bb").scores)
    assert "one of 3" not in run("score", *FOLDERS).out


@pytest.mark.slow
def test_lists_in_json_name_each_words_treebank(run):
    words = run("errors", *FOLDERS, "--format", "json").json["words"]
    alone = {name: run("errors", *files(name), "--format", "json").json["words"] for name in NAMES}
    assert words == [{"treebank": name, **word} for name in NAMES for word in alone[name]]


@pytest.mark.slow
def test_another_system_never_stands_in_for_a_bad_file(run, spoilt):
    printed = run("errors", *spoilt, "--format", "csv")
    assert rows(printed) == [
        row for row in rows(run("errors", *FOLDERS, "--format", "csv")) if row["Treebank"] != "aa"
    ]
    assert "aa.conllu" in printed.err
    assert "aa has no usable file for A" in run("errors", *spoilt).out
    of_b = ["--system", "B", "--format", "csv"]
    assert rows(run("errors", *spoilt, *of_b)) == rows(run("errors", *FOLDERS, *of_b))


@pytest.mark.slow
def test_a_kept_ranking_is_of_all_treebanks(run, tmp_path):
    table, project = tmp_path / "ranking.tex", tmp_path / "p.treeviewer"
    run("keep", *FOLDERS, "--table", "ranking", "--project", project, "-o", table)
    kept = table.read_text()
    bold = [line for line in kept.splitlines() if r"\textbf" in line or r"\bfseries" in line]
    assert [line.split()[0] for line in bold] == ["B"]
    table.unlink()
    run("export", project)
    assert table.read_text() == kept


@pytest.mark.slow
@pytest.mark.parametrize(("chosen", "expected"), [("bb", {"bb"}), ("aa,cc", {"aa", "cc"})])
def test_a_kept_table_keeps_its_treebanks(run, tmp_path, chosen, expected):
    table, project = tmp_path / "metrics.csv", tmp_path / "p.treeviewer"
    run("keep", *FOLDERS, "--treebank", chosen, "--table", "metrics", "--project", project, "-o", table)
    table.unlink()
    run("export", project)
    assert {row["Treebank"] for row in csv.DictReader(table.read_text("utf-8-sig").splitlines())} == expected
    assert treeviewer.compare(project).treebanks == NAMES


@pytest.mark.slow
def test_python_is_of_all_treebanks():
    result = treeviewer.compare(*FOLDERS).system("B")
    alone = [treeviewer.compare(*files(name, FOLDERS[::2])) for name in NAMES]
    assert result.scores["LAS"].f1 == pytest.approx(fmean(one.scores["LAS"].f1 for one in alone))
    assert result.treebank("cc").scores["LAS"] == alone[2].scores["LAS"]
    assert result.table("gold.form").height == sum(one.table().height for one in alone)
    assert len(list(result.sentences())) == sum(len(list(one.sentences())) for one in alone)
    with pytest.raises(treeviewer.TreeviewerError, match=r"result.treebank\('aa'\)"):
        result.sentence(1)


@pytest.mark.slow
def test_a_system_that_lacks_a_treebank_has_no_average(run):
    printed = run("score", *PARTIAL, "--format", "json")
    good, bad = printed.json["averages"]
    assert (good["score"] is None, bad["score"], bad["treebanks"]) == (False, None, 1)
    assert "nogold.conllu" in printed.err
    average = next(line for line in run("score", *PARTIAL).out.splitlines() if line.startswith("Average"))
    assert average.split()[-1] == "n/a*"
    easy = run("score", *PARTIAL, "--treebank", "easy", "--format", "json").json["systems"]
    assert [one["score"] for one in printed.json["shared"]] == [one["metrics"]["LAS"]["f1"] for one in easy]
    assert "Shared (1)" in run("score", *PARTIAL).out
    result = treeviewer.compare(*PARTIAL).system("bad")
    assert "no average" in repr(result)
    with pytest.raises(treeviewer.TreeviewerError, match="no usable file for hard"):
        _ = result.scores


def test_a_study_can_be_cancelled():
    def cancel(_step, done):
        if done:
            raise progress.Cancelled

    study = Study.of(Opening(str(FOLDERS[0]), list(map(str, FOLDERS[1:]))).load())
    with progress.listening(cancel), pytest.raises(progress.Cancelled):
        study.results(bool)


@pytest.mark.slow
def test_the_report_is_of_all_treebanks(run, tmp_path):
    run("report", *FOLDERS, "-o", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert "A, B against 3 treebanks" in page
    assert all(name in page for name in NAMES)


@pytest.mark.slow
def test_the_curve_is_of_the_averages(run, tmp_path):
    averages = run("score", *FOLDERS, "--format", "json").json["averages"]
    curve = treeviewer.compare(*FOLDERS).analysis("curve", axis="8,2")
    assert curve["name", "LAS", "x"].rows() == [
        ("A", averages[0]["score"], 8),
        ("B", averages[1]["score"], 2),
    ]


@pytest.mark.slow
def test_a_sample_is_drawn_in_each_treebank(run):
    options = "--sample", "1", "--format", "json"
    words = run("errors", *FOLDERS, *options).json["words"]
    alone = {name: run("errors", *files(name), *options).json["words"] for name in NAMES}
    assert words == [{"treebank": name, **word} for name in NAMES for word in alone[name]]


def test_one_treebank_names_its_bad_file(run, spoilt):
    assert "A/aa.conllu" in run("score", *spoilt, "--treebank", "aa").err.replace("\\", "/")
    assert "aa.conllu" in treeviewer.compare(*spoilt).system("B").treebank("aa").problems[0].file


def test_a_gold_folder_alone_is_searched(run, spoilt):
    (spoilt[0] / "bb.conllu").write_text("Not a treebank\n")
    options = "--where", "gold.rel=nsubj", "--format", "csv"
    printed = run("search", spoilt[0], *options)
    assert rows(printed) == [
        {"Treebank": name, **row}
        for name in ("aa", "cc")
        for row in rows(run("search", files(name)[0], *options))
    ]
    assert "bb.conllu" in printed.err


@pytest.mark.parametrize("pool", [False, True])
def test_python_finds_folders_inside_the_home_folder(tmp_path, monkeypatch, pool):
    """Messages shorten such a path with ~, which is not a name to open."""
    shutil.copytree(FAULTS / "first-treebank", tmp_path / "study")
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    at_home = treeviewer.compare(*(tmp_path / "study" / folder.name for folder in FOLDERS), pool=pool)
    assert repr(at_home) == repr(treeviewer.compare(*FOLDERS, pool=pool))
