"""test_extending_options.py runs these on a copy of the program that has `any_label` and `draft`."""

import json

import pytest

from tests.support import conllu

SIGNED = "|any-label:yes|"


@pytest.fixture
def files(tmp_path):
    """Of four words, three have the right head, and two of those the right label."""
    (tmp_path / "gold").write_text(conllu("a/2/det b/0/root c/2/obj d/3/nmod"))
    (tmp_path / "system").write_text(conllu("a/2/amod b/0/root c/2/obj d/1/nmod"))
    return tmp_path / "gold", tmp_path / "system"


def test_the_commands_the_project_and_its_kept_exports(run, files, tmp_path):
    def las(*arguments):
        return run("score", *arguments, "--format", "json").json["systems"][0]["metrics"]["LAS"]["f1"]

    assert (las(*files), las(*files, "--any-label")) == (50, 75)
    project, table, figure = tmp_path / "p.treeviewer", tmp_path / "t.md", tmp_path / "f.tex"
    run("keep", *files, "--any-label", "--table", "relations", "-o", table, "--project", project)
    run("draw", project, "--draft", "--keep", "-o", figure)
    stored = json.loads(project.read_text("utf-8"))
    assert stored["scoring"]["any_label"] and stored["exports"]["f.tex"]["figure"]["options"]["draft"]
    assert las(project) == 75
    table.unlink()
    figure.unlink()
    assert run("export", project).status == 0
    assert "any-label:yes" in table.read_text("utf-8") and "A draft" in figure.read_text("utf-8")
    warned = run("draw", project, "--draft", "-o", "-").err
    assert "--draft has no effect here. It is for TikZ." in warned


def test_the_window(start, files, tmp_path):
    user = start(*files)
    assert user.las == "50.00"
    # The arcs were judged and cached before the option was chosen.
    assert user.menu("Scoring", "Any Label").wait().las == "75.00"
    assert SIGNED in user.session.current.evaluation.signature
    form = user.press("Ctrl+E").dialog.form
    user.choose(form.format, "tex")
    assert form.controls.switches["draft"].isVisible()
    form.controls.switches["draft"].click()
    user.press("Return").name_file(tmp_path / "figure").wait()
    assert "A draft" in (tmp_path / "figure.tex").read_text("utf-8")
    assert user.session.preferences.figure["draft"] is True
