import json
import shutil

import pytest

import treeviewer
from tests.support import sample
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.formats.source import Source
from treeviewer.project.file import Lineup, Project, dumps
from treeviewer.workspace.naming import names_beside, seed_groups, unique_names
from treeviewer.workspace.opening import Opening

GOLD, A, B = (str(sample(f"english.{name}")) for name in ("gold", "udpipe", "udpipe-swap"))


@pytest.mark.parametrize(
    ("files", "names"),
    [
        ("x/a/pred y/b/pred", "a/pred b/pred"),
        ("r/a/out/pred r/b/out/pred other", "a/pred b/pred other"),
        ("a/1/test/pred a/2/test/pred b/1/test/pred", "a/1/pred a/2/pred b/1/pred"),
        ("a/b/out/pred b/a/out/pred", "a/b/out/pred b/a/out/pred"),
    ],
)
def test_namesakes_are_told_apart_by_the_folders_that_differ(files, names):
    assert unique_names([f"/{file}.conllu" for file in files.split()]) == names.split()


@pytest.mark.parametrize(
    ("files", "groups"),
    [
        ("bert/seed1/pred lstm/seed1/pred bert/seed2/pred lstm/seed2/pred", {"bert": [0, 2], "lstm": [1, 3]}),
        ("bert-s1 bert-s22 lstm_seed=1 lstm_seed=2 base", {"bert": [0, 1], "lstm": [2, 3]}),
        ("bert/run1 bert/run2", {"bert": [0, 1]}),
        ("epoch1 epoch2 layers2 layers4 steps100 steps200", {}),
        ("mbert_1234 mbert_3456 mbert_5678 xlmr_1234", {"mbert": [0, 1, 2]}),
        ("xlm17_1 xlm17_2 xlm100_1 xlm100_2", {"xlm17": [0, 1], "xlm100": [2, 3]}),
        ("bert/42/pred2 bert/7/pred2 lstm-1-best lstm-2-best", {"pred2": [0, 1], "lstm-best": [2, 3]}),
        ("size500 size2k Stanford-18/en HIT-18/en", {}),
        ("pred pred", {}),
    ],
)
def test_only_seeds_suggest_groups(files, groups):
    assert seed_groups([f"/r/{file}.conllu" for file in files.split()]) == groups


def test_a_numbered_name_is_refused_where_folders_tell_the_systems_apart(run, tmp_path):
    files = [tmp_path / name / "out" / "pred.conllu" for name in "ab"]
    for source, file in zip((A, B), files, strict=True):
        file.parent.mkdir(parents=True)
        shutil.copy(source, file)
    assert run("findings", GOLD, *files, "--system", "b/pred", "--format", "json").json["system"] == "b/pred"
    refused = run("findings", GOLD, *files, "--system", "pred (2)")
    assert refused.status == 2 and "No system is called" in refused.err


def saved(opening, path):
    inputs, scoring, _ = opening.resolve()
    path.write_text(dumps(Project(inputs.setup(scoring)), path), "utf-8")
    return json.loads(path.read_text("utf-8"))


def test_a_project_stores_names_and_groups_only_where_it_has_them(tmp_path):
    path = tmp_path / "p.treeviewer"
    plain = saved(Opening(GOLD, [A, B]), path)
    assert not {"names", "groups", "baseline", "hidden"} & set(plain)
    assert "groups" in saved(Opening(GOLD, [A], names=["base"], groups={"new": [A, B]}), path)
    runs = ["english.udpipe (2)", "english.udpipe-swap"]
    assert Opening(str(path)).load().systems == {"base": ["base"], "new": runs}
    assert Opening(str(path), names=["x", "y"]).load().systems == {"x": ["x"], "y": runs}


def test_names_and_groups_outlast_other_files_coming_and_going():
    inputs = Opening(GOLD, [GOLD], names=["top"], groups={"new": [A, B]}).resolve()[0]
    changed = inputs.with_systems([*inputs.systems[::2], Source.of(sample("english.udpipe-raw"))])
    assert changed.names == ("top", "english.udpipe-swap", "english.udpipe-raw")
    assert changed.lineup == Lineup({"new": ("english.udpipe-swap",)})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([A, B, "--names", "a"], "1 name cannot name 2 systems"),
        ([A, B, "--names", "a,a"], "Two systems are called"),
        ([A, B, "--names", "a,"], "name is empty"),
        ([A, "--names", "a", "--group", "a", B], "Two systems are called"),
        (["--group", "a"], "has no files"),
        (["--group", A, B], "a name first"),
        (["--group", "a", A, "--group", "a", B], "same name"),
    ],
)
def test_slips_in_names_are_refused(run, arguments, message):
    outcome = run("score", GOLD, *arguments)
    assert (outcome.status, message in outcome.err) == (2, True)


def test_a_group_is_a_list():
    with pytest.raises(TreeviewerError, match="a list of runs"):
        treeviewer.compare(GOLD, groups={"a": A})


def test_a_system_with_the_golds_name_is_called_after_its_folder(tmp_path):
    gold, system = (tmp_path / folder / "de_gsd.conllu" for folder in ("gold", "stanza"))
    for file, text in ((gold, GOLD), (system, A)):
        file.parent.mkdir()
        shutil.copy(text, file)
    workspace = Opening(str(gold), [str(system)]).load()
    assert list(workspace.names) == ["stanza"]
    assert Opening(str(gold)).load().inputs.with_systems([Source.of(str(system))]).run_names == ["stanza"]
    assert names_beside("/gold/de.conllu", ["/a/de.conllu", "/b/de.conllu", "/b/x.conllu"]) == ["a", "b", "x"]
    setup, project = workspace.inputs.setup(workspace.scoring), tmp_path / "p.treeviewer"
    # Kept exports name their system, so a project keeps the name that it was saved with.
    for stored, name in ((setup, "stanza"), (replace(setup, names=()), "de_gsd")):
        project.write_text(dumps(Project(stored), project), "utf-8")
        assert list(Opening(str(project)).load().names) == [name]
