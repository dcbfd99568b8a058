import csv
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support import conllu, sample
from treeviewer.project.file import load
from treeviewer.project.store import Store

GOLD = conllu("Cats/2/nsubj/NOUN sleep/0/root/VERB ./2/punct/PUNCT", "Dogs/2/nsubj/NOUN bark/0/root/VERB")
WRONG = GOLD.replace("nsubj", "obj", 1)


@pytest.fixture
def call(run, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    Path("gold.conllu").write_text(GOLD)
    Path("a.conllu").write_text(WRONG)

    def called(line):
        return run(*shlex.split(line))

    assert called("keep gold.conllu a.conllu --project p.treeviewer --table metrics -o t.csv").status == 0
    return called


def las(name="t.csv"):
    rows = csv.DictReader(Path(name).read_text("utf-8-sig").splitlines())
    return next(float(row["F1"]) for row in rows if row["Metric"] == "LAS")


def stored():
    return json.loads(Path("p.treeviewer").read_text("utf-8"))


def test_exports_follow_the_files(call):
    call("keep p.treeviewer --table metrics --punct upos -o bare.csv")
    assert (las(), las("bare.csv")) == (80, 75)
    Path("a.conllu").write_text(WRONG.replace("nsubj", "obj"))
    outcome = call("export p.treeviewer")
    assert (outcome.status, outcome.out.split(), las(), las("bare.csv")) == (0, ["t.csv", "bare.csv"], 60, 50)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", ["--word 1 --note 2=verb", "--crop 1,3", "--crop 1-2 --layout mirrored --no-legend"]
)
def test_a_kept_figure_is_the_one_that_was_drawn(call, options):
    call(f"draw p.treeviewer --sentence 1 {options} -o drawn.svg")
    assert call(f"draw p.treeviewer --sentence 1 {options} -o kept.svg --keep").status == 0
    Path("kept.svg").unlink()
    assert call("export p.treeviewer kept.svg").out == "kept.svg\n"
    assert Path("kept.svg").read_bytes() == Path("drawn.svg").read_bytes()


def test_a_figure_whose_error_is_gone_says_so(call):
    call("draw p.treeviewer --sentence 1 --word 1 -o f.tex --keep")
    assert call("export p.treeviewer").err == ""
    Path("a.conllu").write_text(GOLD)
    outcome = call("export p.treeviewer")
    assert (outcome.status, "Cats' is now fixed" in outcome.err) == (0, True), outcome.err


@pytest.mark.slow
def test_what_can_no_longer_be_made_is_named_and_the_rest_is_written(call):
    call("draw p.treeviewer --sentence 2 -o f.tex --keep")
    call("keep p.treeviewer --table metrics -o last.csv")
    before = Path("f.tex").read_bytes()
    for name in ("gold.conllu", "a.conllu"):
        Path(name).write_text(GOLD.replace("Dogs", "Geese").replace("bark", "honk"))
    outcome = call("export p.treeviewer")
    assert "f.tex was not written: The gold file no longer has the figure's sentence" in outcome.err
    assert (outcome.status, las("last.csv"), Path("f.tex").read_bytes()) == (1, 100, before)


def test_an_input_is_never_written_over(call):
    Path("t.csv").unlink()
    Path("t.csv").hardlink_to("gold.conllu")
    outcome = call("export p.treeviewer")
    assert (outcome.status, "this is an input file" in outcome.err) == (1, True)
    assert Path("t.csv").read_text("utf-8") == GOLD


def test_exports_are_listed_and_forgotten(call):
    assert (stored()["format_version"], list(stored()["exports"])) == (3, ["t.csv"])
    assert call("export p.treeviewer --list").out == "t.csv  Table: Official metrics\n"
    call("export p.treeviewer t.csv --forget")
    assert ("exports" in stored(), las()) == (False, 80)


def edit_project(**changes):
    Path("p.treeviewer").write_text(json.dumps(stored() | changes))


def test_an_export_keeps_its_whole_scoring(call):
    edit_project(scoring={"punct": "upos"})
    assert call("keep p.treeviewer --table metrics -o bare.csv").status == 0
    edit_project(scoring={"exclude": "gold.upos=NOUN"})
    assert (call("export p.treeviewer").status, las(), las("bare.csv")) == (0, 80, 75)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("analysis", "show", "titles"),
    [
        ("causes", ["key", "own"], ["Cause", "Mistakes"]),
        ("oracle", ["own"], ["LAS"]),
        ("pairs", ["smallest_detectable"], ["Margin of error"]),
        ("treebanks", ["system1", "system0"], ["b", "a"]),
    ],
)
def test_an_export_keeps_its_columns_under_their_former_keys(call, analysis, show, titles):
    Path("b.conllu").write_text(GOLD)
    systems = {"a": "a.conllu", "b": "b.conllu"}
    table = {"analysis": analysis, "printing": {"show": show}, "sort": show[-1]}
    stored = {"format_version": 3, "exports": {"old.csv": {"table": table}}}
    stored["treebanks"] = [{"name": "one", "gold": "gold.conllu", "systems": systems}]
    Path("old.treeviewer").write_text(json.dumps(stored))
    assert call("export old.treeviewer").status == 0
    assert Path("old.csv").read_text("utf-8-sig").split(",")[: len(titles)] == titles


def test_an_export_of_format_2_has_the_projects_scoring_and_its_own_departures(call):
    table = {"table": {"analysis": "metrics"}}
    exports = {"t.csv": table | {"scoring": {"punct": "include"}}, "bare.csv": table | {"scoring": {}}}
    edit_project(format_version=2, scoring={"punct": "upos"}, exports=exports)
    before = Path("p.treeviewer").read_bytes()
    assert (call("export p.treeviewer").status, las(), las("bare.csv")) == (0, 80, 75)
    assert Path("p.treeviewer").read_bytes() == before
    call("keep p.treeviewer --table metrics -o new.csv")
    edit_project(scoring={})
    assert (call("export p.treeviewer").status, las(), las("bare.csv")) == (0, 80, 75)


@pytest.mark.slow
@pytest.mark.parametrize("version", [2, 3])
@pytest.mark.parametrize("name", ["a.conllu", "gold.conllu"])
def test_a_half_written_file_replaces_nothing(call, name, version):
    if version == 2:
        edit_project(format_version=2, exports={"t.csv": {"table": {"analysis": "metrics"}}})
    Path(name).write_text(GOLD[: GOLD.index("\n\n") + 2])
    for line in (
        "export p.treeviewer",
        "export p.treeviewer --force",
        "keep p.treeviewer --table metrics -o t.csv",
    ):
        outcome = call(line)
        assert (outcome.status > 0, f"{name}, as if it were still" in outcome.err, las()) == (True, True, 80)
    Path("t.csv").unlink()
    assert (
        call("keep p.treeviewer --table metrics -o t.csv").status == call("export p.treeviewer").status == 0
    )


@pytest.mark.slow
def test_the_ids_of_a_figure_follow_their_words(call):
    fault = Path(__file__).parents[1] / "faults" / "kept-callout-moves"
    for name in ("gold.conllu", "a.conllu"):
        shutil.copy(fault / "gold.conllu", name)
    assert call("draw p.treeviewer --note 5=time --crop 4-5 -o kept.svg --keep").status == 0
    for name in ("gold.conllu", "a.conllu"):
        shutil.copy(fault / "gold-v2.conllu", name)
    call("draw p.treeviewer --note 6=time --crop 5-6 -o drawn.svg")
    assert call("export p.treeviewer kept.svg").status == 0
    assert Path("kept.svg").read_bytes() == Path("drawn.svg").read_bytes()


@pytest.mark.slow
def test_a_figure_has_the_notes_that_it_was_kept_with(call):
    note = {"kind": "word", "sentence": "Cats sleep .", "word": 1, "form": "Cats"}
    edit_project(notes=[note | {"text": "Shown"}])
    call("draw p.treeviewer --notes -o with.tex --keep")
    call("draw p.treeviewer -o without.tex --keep")
    edit_project(notes=[note | {"text": "Private"}])
    assert call("export p.treeviewer").status == 0
    found = [
        re.findall("Shown|Private", Path(name).read_text("utf-8")) for name in ("with.tex", "without.tex")
    ]
    assert found == [["Shown"], []]


def test_a_pdf_has_no_date_and_no_random_number(call):
    call("draw p.treeviewer -o f.pdf --keep")
    first = Path("f.pdf").read_bytes()
    assert call("export p.treeviewer").status == 0
    assert (Path("f.pdf").read_bytes(), re.findall(rb"Date[ =]", first)) == (first, [])


def test_a_copy_in_another_folder_has_exports_of_its_own(call, tmp_path):
    for name in ("study", "copy", "paper"):
        Path(name).mkdir()
    for name in ("study/t.csv", "paper/t.csv"):
        call(f"keep gold.conllu a.conllu --project study/q.treeviewer --table metrics -o {name}")
    store = Store.open(Path("study/q.treeviewer"))
    store.save_as(Path("copy/q.treeviewer"), store.project.setup)
    written = call("export copy/q.treeviewer").out.split()
    assert list(map(Path, written)) == [Path("copy/t.csv"), Path("copy/paper/t.csv")]


def test_exports_move_with_the_project(call, tmp_path):
    Path("moved").mkdir()
    for name in ("gold.conllu", "a.conllu", "p.treeviewer"):
        Path(name).rename(f"moved/{name}")
    assert call("export moved/p.treeviewer").status == 0
    assert las("moved/t.csv") == 80


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("keep gold.conllu a.conllu --table metrics -o u.csv", "kept in a project"),
        ("keep p.treeviewer gold.conllu --table metrics -o u.csv", "has different files"),
        ("keep p.treeviewer --table metrics -o u.pdf", "has no chart"),
        ("keep p.treeviewer --table metrics -o u.txt", "does not show the format"),
        ("keep p.treeviewer --table factors --option by -o u.csv", "KEY=VALUE"),
        ("keep p.treeviewer --table metrics --show none -o u.csv", "has no column"),
        ("draw p.treeviewer --where error=any -o u.pdf --keep", "one --sentence"),
        ("export p.treeviewer u.csv", "does not keep u.csv"),
        ("export gold.conllu", "is not a project"),
    ],
)
def test_what_could_not_be_made_again_is_not_kept(call, line, cause):
    outcome = call(line)
    assert (outcome.status, cause in outcome.err) == (2, True), outcome.err
    assert [path.name for path in load(Path("p.treeviewer")).exports] == ["t.csv"]
    assert not list(Path().glob("u.*"))


@pytest.mark.parametrize("export", [{}, {"table": {"analysis": "metrics", "rows": 3}}, {"table": 3}])
def test_a_damaged_export_is_said_to_be(call, export):
    Path("p.treeviewer").write_text(json.dumps(stored() | {"exports": {"t.csv": export}}))
    assert "The project is damaged" in call("export p.treeviewer").err


@pytest.mark.slow
def test_each_treebank_keeps_its_own_exports(call):
    for folder, texts in {"golds": (GOLD, GOLD), "parser": (GOLD, WRONG)}.items():
        Path(folder).mkdir()
        for name, text in zip("xy", texts, strict=True):
            Path(folder, f"{name}.conllu").write_text(text)
    call("keep golds parser --project q.treeviewer --treebank x --table metrics -o x.csv")
    call("keep q.treeviewer --treebank y --table metrics -o y.csv")
    assert call("export q.treeviewer").out.split() == ["x.csv", "y.csv"]
    assert (las("x.csv"), las("y.csv")) == (100, 80)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "acts"),
    [(["causes"], False), (["causes", "--option", "baseline=udpipe"], True), (["ranking"], True)],
)
def test_a_seed_that_the_table_does_not_use_is_warned_of(run, tmp_path, table, acts):
    files = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")]
    output = ["--project", tmp_path / "p.treeviewer", "-o", tmp_path / "t.csv"]
    outcome = run("keep", *files, "--names", "udpipe,swap", "--table", *table, "--seed", 5, *output)
    assert (outcome.status, "--seed has no effect" not in outcome.err) == (0, acts)


def test_a_kept_table_keeps_its_versus(call):
    """The system c is correct. It fixes one word of a, and two of b."""
    Path("b.conllu").write_text(GOLD.replace("nsubj", "obj"))
    Path("c.conllu").write_text(GOLD)
    files = "gold.conllu a.conllu b.conllu c.conllu --project q.treeviewer"
    call(f"keep {files} --table metrics --system c --versus b --where change=fixed -o fixed.csv")
    Path("fixed.csv").unlink()
    assert call("export q.treeviewer").status == 0
    rows = csv.DictReader(Path("fixed.csv").read_text("utf-8-sig").splitlines())
    assert next(row["Correct"] for row in rows if row["Metric"] == "LAS") == "2"
