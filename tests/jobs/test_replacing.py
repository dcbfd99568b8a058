"""Only treeviewer's own output is replaced, and what it writes tells nothing private."""

import json
import shlex
import shutil
from pathlib import Path

import pytest

import treeviewer
from tests.support import sample

FAULTS = Path(__file__).parents[1] / "faults"
MARKED = [
    *(f"draw gold.conllu pred.conllu -o out.{kind}" for kind in ("png", "svg", "pdf", "tex")),
    "draw gold.conllu pred.conllu --standalone -o out.tex",
    *(f"keep study.treeviewer --table relations -o out.{kind}" for kind in ("tex", "csv", "md")),
    *(f"score gold.conllu pred.conllu --by distance --chart out.{kind}" for kind in ("png", "svg", "pdf")),
    pytest.param("report gold.conllu pred.conllu -o out.html", marks=pytest.mark.slow),
]
UNMARKED = [
    *(f"correct gold.conllu pred.conllu --take error=any -o out.{kind}" for kind in ("conllu", "patch")),
    *(f"draw gold.conllu pred.conllu -o out.{kind}" for kind in ("conllu", "txt")),
    shlex.join(["roles", "label", *[str(sample("roles.gold"))] * 2, "-o", "out.conllu"]),
]


@pytest.fixture
def call(run, tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(shutil.copytree(FAULTS / "export-overwrites-outside", tmp_path / "work") / "study")
    return lambda line: run(*shlex.split(line))


@pytest.mark.slow
@pytest.mark.parametrize("line", MARKED)
def test_marked_output_is_replaced_on_any_machine_and_other_files_are_not(call, tmp_path, line):
    path = Path(line.split()[-1])
    path.write_text("My own work")
    outcome = call(line)
    assert (outcome.status, "did not write" in outcome.err, path.read_text()) == (2, True, "My own work")
    path.unlink()
    assert call(line).status == 0
    first = path.read_bytes()
    assert not (tmp_path / "home" / "written").exists()
    assert (call(f"{line} --punct upos").status, path.read_bytes() != first) == (0, True)


@pytest.mark.slow
@pytest.mark.parametrize("line", UNMARKED)
def test_other_output_is_replaced_until_it_is_edited(call, line):
    path = Path(line.split()[-1])
    assert call(line).status == call(line).status == 0
    path.write_bytes(edited := path.read_bytes() + b"# checked\n")
    assert (call(line).status, path.read_bytes()) == (2, edited)


def test_other_output_is_replaced_by_a_different_result(call):
    assert [call(f"draw gold.conllu --sentence {at} -o out.conllu").status for at in (1, 2)] == [0, 0]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["tex", "md"])
def test_a_document_with_a_pasted_table_is_not_replaced(call, kind):
    line, path = f"keep study.treeviewer --table relations -o out.{kind}", Path(f"out.{kind}")
    call(line)
    path.write_bytes(path.read_bytes() + b"\nAs the table shows, we win.\n")
    assert call(line).status == 2


def test_a_colleagues_project_replaces_a_hand_written_file_only_by_force(call):
    paper = Path("../paper/results.tex")
    before, outcome = paper.read_bytes(), call("export study.treeviewer")
    assert (outcome.status, "--force" in outcome.err, paper.read_bytes()) == (1, True, before)
    assert call("export study.treeviewer --force").status == call("export study.treeviewer").status == 0
    assert "booktabs" in paper.read_text("utf-8")


def test_python_replaces_no_project_and_no_parsers_output(call):
    result = treeviewer.compare("gold.conllu", shutil.copy("pred.conllu", "copy.conllu"))
    for name in ("study.treeviewer", "pred.conllu"):
        with pytest.raises(treeviewer.TreeviewerError, match="did not write"):
            result.correct(name, take="error=any")


@pytest.mark.slow
def test_what_is_made_for_others_has_no_home_path_name_or_note(run, tmp_path, monkeypatch, qapp):
    folder = shutil.copytree(FAULTS / "report-shows-home-path", tmp_path / "login" / "study")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder.parent))
    files, project = [folder / "gold.conllu", folder / "pred.conllu"], folder / "p.treeviewer"
    text = treeviewer.compare(*files).sentence(1).text
    note = {"kind": "sentence", "text": "Secret", "sentence": text, "author": "login"}
    stored = {"format_version": 2, "gold": "gold.conllu", "systems": ["pred.conllu"], "notes": [note]}
    project.write_text(json.dumps(stored))

    def written(*arguments, name):
        assert run(*arguments, "-o", tmp_path / name).status == 0
        return (tmp_path / name).read_text("utf-8")

    for given, shown in (([project], "pred.conllu"), (files, "~/study/pred.conllu")):
        outcome = run("score", *given, "--format", "json")
        assert (outcome.json["systems"][0]["file"], bool(outcome.json["problems"])) == (shown, True)
        assert "login" not in outcome.out + outcome.err
    for command, name in (("report", "r.html"), ("draw", "f.tex")):
        plain, noted = written(command, project, name=name), written(command, project, "--notes", name=name)
        assert ("Secret" in plain, "Secret" in noted, "login" in plain + noted) == (False, True, False)
