import os
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.support import CASES, conllu, corpus, sample

ENGLISH = sample("english.gold"), sample("english.udpipe")
ROLES = sample("roles.gold"), sample("roles.labelled")


def spawn(*arguments, **environment):
    bare = {
        key: value
        for key, value in os.environ.items()
        if key not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    command = [sys.executable, "-m", "treeviewer", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", env=bare | environment, timeout=120)


def test_json_of_score(run):
    document = run("score", *ENGLISH, "--all", "--format", "json").json
    (system,) = document["systems"]
    assert (
        document["signature"] == "punct:include|mwe:annotated|labels:universal|trees:65931960|version:0.2.0"
    )
    assert (system["name"], Path(system["file"]).expanduser(), document["problems"]) == (
        "english.udpipe",
        ENGLISH[1],
        [],
    )
    assert round(system["metrics"]["LAS"]["f1"], 2) == 76.87
    assert system["metrics"]["ELAS"]["f1"] is None
    assert {"LA", "UEM", "LEM", "UTEDS", "LTEDS", "LeafAncestor"} <= set(system["metrics"])


@pytest.mark.slow
def test_by_with_and_without_a_side(run):
    files = corpus("en_ewt/gold.conllu"), corpus("en_ewt/udpipe-projective.goldtok.conllu")
    sided, plain = (
        {
            group["key"]: group
            for group in run("score", *files, "--by", name, "--format", "json").json["systems"][0]["groups"]
        }
        for name in ("rel", "gold.rel")
    )
    assert (sided["obl"]["gold"], sided["obl"]["system"]) == (
        {"correct": 608, "total": 1158},
        {"correct": 608, "total": 978},
    )
    assert (plain["obl"]["metrics"]["LAS"]["correct"], plain["obl"]["metrics"]["LAS"]["gold"]) == (608, 1158)


def test_hits_can_differ_between_the_sides(run, tmp_path):
    (tmp_path / "g").write_text(conllu("a/0/root b/1/obj c/2/amod d/1/obl"))
    (tmp_path / "s").write_text(conllu("a/0/root b/4/obj c/2/amod d/1/obl"))
    groups = run("score", tmp_path / "g", tmp_path / "s", "--by", "depth", "--format", "json").json[
        "systems"
    ][0]["groups"]
    found = [
        (g["key"], g["gold"]["correct"], g["gold"]["total"], g["system"]["correct"], g["system"]["total"])
        for g in groups
    ]
    assert found == [("1", 1, 1, 1, 1), ("2", 1, 2, 1, 1), ("3", 1, 1, 0, 1), ("4", 0, 0, 1, 1)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "by", [["gold.length"], ["system.upos", "error"], ["sentence.length_bin"], ["gold.feats.Number"]]
)
def test_groups_add_up_to_the_whole(run, by):
    options = [argument for name in by for argument in ("--by", name)]
    (system,) = run("score", ENGLISH[0], sample("english.udpipe-raw"), *options, "--format", "json").json[
        "systems"
    ]
    for name in ("Tokens", "LAS", "MLAS"):
        for key in ("correct", "gold", "system"):
            assert (
                sum(group["metrics"][name][key] for group in system["groups"]) == system["metrics"][name][key]
            )


def test_json_of_errors(run):
    words = run("errors", *ENGLISH, "--where", "sentence.id=en-01 error=head", "--format", "json").json[
        "words"
    ]
    assert [(w["sentence"], w["sent_id"], w["id"], w["form"], w["error"]) for w in words] == [
        (1, "en-01", 6, "book", "head")
    ]
    assert (words[0]["gold"]["head"], words[0]["system"]["head"], words[0]["system"]["rel"]) == (2, 4, "nmod")


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["text", "json", "csv", "markdown", "latex"])
@pytest.mark.parametrize(
    "command",
    [
        ["score", *ENGLISH, sample("english.udpipe-raw"), "--by", "gold.upos", "--all"],
        ["score", *ENGLISH, "--where", "nothing", "--by", "rel"],
        ["score", *ENGLISH, "--table", "causes", "--where", "error=none"],
        ["errors", *ENGLISH, "--where", "nothing"],
        ["compare", *ENGLISH, ENGLISH[1], "--where", "nothing"],
        ["suspects", *ENGLISH, "--gold", ENGLISH[0]],
        ["roles", "score", *ROLES, ROLES[1], "--by", "role.path"],
        ["roles", "score", *ROLES, ROLES[1]],
    ],
    ids=lambda command: " ".join(part for part in command if isinstance(part, str)),
)
def test_every_format_carries_the_signature(run, command, kind):
    outcome = run(*command, "--format", kind)
    assert outcome.status == 0, outcome.err
    assert "punct:include" in outcome.out or (kind == "csv" and outcome.out.endswith("Signature,Selection\n"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", ENGLISH[0]], "needs a system file"),
        (["score", ENGLISH[0], "nowhere"], "no such file"),
        (["score", ENGLISH[0], CASES], "folder"),
        (["score", "-", "-"], "only one file"),
        (["score", *ENGLISH, "--by", "deepth"], "no field"),
        (["score", *ENGLISH, "--encoding", "rot13"], "Unknown encoding"),
        (["score", *ENGLISH, "--input-format", "tiger"], "Unknown format"),
        (["score", *ENGLISH, "--system", "other"], "No system"),
        (["score", *ENGLISH, "--fail-under", "nan"], "invalid"),
        (["score", *ENGLISH, "--exclude", "gold.x=1"], "no field"),
        (["score", *ENGLISH, "--table", "causes", "--by", "rel"], "one table"),
        (["score", ENGLISH[0], ""], "name is empty"),
        (["report", *ENGLISH, "-o", "x.pdf"], "End it in .html"),
        (["score", *ENGLISH, ENGLISH[1], "--exclude", "change=fixed"], "cannot be left out"),
        (["compare", *ENGLISH], "at least 2"),
        (["draw", *ENGLISH, "--sentence", "0", "-o", "x.png"], "no sentence"),
        (["draw", *ENGLISH, "--note", "99=x", "-o", "x.png"], "no word 99"),
        (["roles", "score", *ENGLISH], "roles"),
        (["scores"], "Did you mean score?"),
    ],
)
def test_bad_usage_is_a_message_and_status_2(run, qapp, arguments, message):
    outcome = run(*arguments)
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_two_queries_must_both_hold(run):
    words = run(
        "errors", *ENGLISH, "--where", "error=head", "--where", "sentence.number=1", "--format", "json"
    ).json["words"]
    assert [word["form"] for word in words] == ["book"]


def test_fail_under(run):
    assert [run("score", *ENGLISH, "--fail-under", bar).status for bar in (76.8, 76.9)] == [0, 1]


@pytest.mark.parametrize(
    ("files", "options", "warning"),
    [
        (
            [CASES / "root-uppercase" / "gold.conllu", CASES / "root-uppercase" / "system.conllu"],
            [],
            "--ignore-case, LAS is 68.00",
        ),
        ([ENGLISH[0], ENGLISH[0]], [], "same file"),
        ([sample("french.gold"), sample("french.udpipe")], ["--punct", "ptb"], "leaves out no word"),
    ],
)
def test_warnings(run, files, options, warning):
    assert warning in run("score", *files, *options).err


@pytest.mark.slow
def test_other_label_sets_and_many_warnings_are_one_line(run):
    gold = corpus("en_ewt/gold.conllu")
    assert "LAS means little" in run("score", gold, corpus("en_ewt/spacy-sm.raw.conllu")).err
    assert (
        "(61 more like it)"
        in run("score", gold, corpus("en_ewt/maltparser.goldtok.conllu")).err.splitlines()[0]
    )


@pytest.mark.slow
def test_roles_from_labelling_to_score(run, tmp_path):
    files = corpus("up_en_ewt/en_ewt-up-dev.conllu"), corpus("up_en_ewt/en_ewt-up-test.conllu")
    assert run("roles", "label", *files, "-o", tmp_path / "out").status == 0
    metrics = run("roles", "score", files[1], tmp_path / "out", "--format", "json").json["metrics"]
    assert (metrics["Roles"]["gold"], metrics["Arguments"]["f1"]) == (9419, 100)
    assert metrics["Roles"]["f1"] == pytest.approx(77.6, abs=0.5)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
@pytest.mark.parametrize(
    ("environment", "cause"),
    [
        ({}, "no display"),
        ({"QT_QPA_PLATFORM": "lacking"}, "cannot use the display"),
        ({"DISPLAY": ":none"}, "does not answer"),
    ],
)
def test_without_a_window_the_scores_are_printed(environment, cause):
    done = spawn(*ENGLISH, **environment)
    assert done.returncode == 0
    assert "76.87" in done.stdout
    assert all(part in done.stderr for part in (cause, "--screenshot", "draw"))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="hides a library from the Linux loader")
@pytest.mark.parametrize("library", ["libEGL.so.1", "libxcb-cursor.so.0"])
def test_a_missing_library_is_named(tmp_path, library):
    (tmp_path / library).touch()
    done = spawn(*ENGLISH, DISPLAY=":none", LD_LIBRARY_PATH=str(tmp_path))
    assert (done.returncode, library in done.stderr, "76.87" in done.stdout) == (0, True, True)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--size=12x7", "not a size between 900x600"),
        ("--word=0", "start at 1"),
        ("--word=99", "IDs are 1 to 9"),
    ],
)
def test_a_window_that_cannot_start_as_asked_says_why(tmp_path, option, message):
    done = spawn(*ENGLISH, option, "--screenshot", tmp_path / "w.png")
    assert done.returncode == 2 and message in done.stderr


@pytest.mark.slow
def test_screenshot_needs_no_display_and_leaves_no_settings(tmp_path):
    done = spawn(*ENGLISH, "--sentence", "en-02", "--screenshot", tmp_path / "w.png")
    assert (done.returncode, done.stderr) == (0, "")
    assert [path.name for path in tmp_path.iterdir()] == ["w.png"]
    assert spawn(ENGLISH[0], "nowhere.conllu", "--screenshot", tmp_path / "x.png").returncode == 2


@pytest.mark.slow
def test_output_is_utf8_in_any_locale():
    done = spawn(
        "errors",
        sample("chinese.gold"),
        sample("chinese.udpipe"),
        LC_ALL="C",
        PYTHONUTF8="0",
        PYTHONCOERCECLOCALE="0",
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert any("\u4e00" <= character <= "\u9fff" for character in done.stdout)


@pytest.mark.slow
def test_a_closed_pipe_is_no_error():
    command = [sys.executable, "-m", "treeviewer", "errors", *ENGLISH, "--format", "json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_shell_completion(run):
    script = run("setup", "completion", "bash").out
    ask = "COMP_WORDS=(treeviewer score --punct u); COMP_CWORD=3; _shtab_treeviewer; echo ${COMPREPLY[*]}"
    assert (
        subprocess.run(["bash"], input=f"{script}\n{ask}", capture_output=True, text=True).stdout
        == "upos unicode\n"
    )
    assert "complete -o default" in script


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_desktop_entry(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    run("setup", "desktop")
    assert f'Exec="{sys.executable}" -m treeviewer %F' in (
        tmp_path / "applications" / "treeviewer.desktop"
    ).read_text("utf-8")
    entry = (tmp_path / "applications" / "treeviewer.desktop").read_text("utf-8")
    types = ElementTree.parse(tmp_path / "mime" / "packages" / "treeviewer.xml").getroot()
    assert f"MimeType={''.join(one.get('type') + ';' for one in types)}\n" in entry


def test_csv_names_the_selection_that_its_numbers_are_of(run):
    files = sample("english.gold"), sample("english.udpipe")
    header, first, *_ = run("score", *files, "--where", "gold.rel=obl", "--format", "csv").out.splitlines()
    assert header.endswith("Signature,Selection") and first.endswith(",gold.rel=obl")
    assert "Selection" not in run("score", *files, "--format", "csv").out
