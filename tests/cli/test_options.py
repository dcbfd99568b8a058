"""Every option of every command changes the result, or is refused or warned of.

A new option fails here until VALUES has a value for it and some call in CALLS shows it acting.
"""

import argparse
import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.support import blocks, conllu, sample, with_cells
from treeviewer.cli.main import COMMANDS, parser_for
from treeviewer.cli.unused import PURPOSES
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.workspace.inputs import read_files, read_training

FILES = "gold a b c"
ROLES = "roles labelled other"
OF_ONE_TREEBANK = {name: one for name, one in ANALYSES.items() if one.covers != "treebanks"}


def each_table(command, files):
    return [f"{files} --table {name}" for name, one in OF_ONE_TREEBANK.items() if one.command == command]


# The first call of a command is tried with every option, and the others with all but those in SHARED.
CALLS = {
    "score": [
        FILES,
        f"{FILES} --by gold.upos",
        f"{FILES} --by gold.upos --format json",
        f"{FILES} --where change=fixed",
        "gold a --where frequency>0 --train gold",
        f"{FILES} --table relations",
        f"{FILES} --format latex",
        f"{FILES} --table relations --baseline b",
        "gold a --group g b c --by length_bin",
        "corrected.treeviewer",
        "queries.treeviewer --table queries",
        "golds first second",
    ],
    "findings": [f"{FILES} --format latex", FILES, f"{FILES} --format json", f"{FILES} --format csv"],
    "errors": [
        f"{FILES} --format latex",
        FILES,
        f"{FILES} --trees",
        f"{FILES} --sample 3",
        "noted.treeviewer --notes",
        "golds first second",
    ],
    "search": [
        f"{FILES} --where gold.child(rel=det)",
        f"{FILES} --where gold.child() --format json",
        f"{FILES} --by system.rel --format latex",
        "gold --where gold.child(rel=det)",
    ],
    "review": [
        f"{FILES} --format latex",
        f"{FILES} --format json",
        f"{FILES} --where system.rel=det --train c",
    ],
    "compare": [
        FILES,
        f"{FILES} --format json",
        f"{FILES} --format csv",
        f"{FILES} --format latex",
        *each_table("compare", FILES),
        "gold a b --group g c a",
        f"{FILES} --table curve --axis 3,2,1 --chart out/c.svg",
        "golds first second",
    ],
    "draw": [
        f"{FILES} -o out/f.svg --note 1=see --sentence 1 --where gold.upos=NOUN",
        *(f"gold a -o out/f.{kind}" for kind in ("png", "tex", "conllu")),
        "gold a -o -",
        "gold a -o out/f.pdf --where sentence.number<2",
        "roles labelled -o out/f.tex",
        "gold a -o out/f.tex --crop 1,2",
        "translated a -o out/f.tex --word 6",
    ],
    "keep": [
        f"{FILES} --project out/p.treeviewer --table factors -o out/t.tex",
        f"{FILES} --project out/p.treeviewer --table ranking -o out/t.csv",
    ],
    "export": ["kept.treeviewer"],
    "report": ["gold a b c -o out/r.html", "noted.treeviewer -o out/r.html"],
    "suspects": ["gold a --gold gold", "gold a --format latex", "gold a --gold gold --format csv"],
    "correct": [f"{FILES} --take error=head -o out/c.conllu"],
    "roles score": [
        ROLES,
        f"{ROLES} --by role --format latex",
        f"{ROLES} --by role --format json",
        f"{ROLES} --table role-pairs",
    ],
    "roles label": [
        "train roles -o out/l --clusters 3 --table distributions",
        "train roles -o out/l --method baseline",
        "train roles -o out/l --arguments find --table threshold --format latex",
    ],
    "window": [f"{FILES} --screenshot out/w.png", "--screenshot out/w.png"],
}
# These are part of every signature.
SHARED = {
    "--punct",
    "--mwe",
    "--mwe-relations",
    "--convert",
    "--labels",
    "--ignore-case",
    "--sentences",
    "--exclude",
    "--k-best",
}
# These act on files that are odd, and have a test of their own below.
READING = {
    "--input-format": "conll09",
    "--encoding": "cp1251",
    "--gold-encoding": "cp1251",
    "--strict": "",
    "--columns": "id,form,head",
    "--gold-columns": "id,form,head",
}
# These change a project, and are tested with the kept exports.
KEEPING = {"--keep", "--forget", "--force"}
# These are tested with the pooled folders.
POOLING = {"--pool", "--no-pool"}
# These say what the systems are, and have a test of their own below.
NAMING = {"--names", "--group", "--sides"}
# These need several treebanks, or a query on their fields. `score` shows them acting.
SELDOM = {"--train", "--versus", "--system", "--treebank", "--treebank-group"}
# These need scores or groups, which some commands never print.
SELDOM |= {"--decimals", "--deviation"}
VALUES = {
    "--arguments": "find",
    "--axis": "1,2,40",
    "--axis-title": "Epochs",
    "--baseline": "c",
    "--by": {"": "gold.direction", "findings": "word"},
    "--caption": "Look",
    "--chart": "out/chart.svg",
    "--clusters": "3",
    "--crop": "1-2",
    "--decimals": "3",
    "--deviation": "none",
    "--distributions": "8",
    "--dpi": "50",
    "--exclude": "gold.upos=NOUN",
    "--fail-under": "100",
    "--format": "markdown",
    "--gold": "b",
    "--convert": "spacy-ud",
    "--labels": "full",
    "--layout": "side-by-side",
    "--measure": "recall",
    "--method": {"suspects": "bigram", "roles label": "baseline"},
    "--metric": "UAS",
    "--mwe": "exclude",
    "--mwe-relations": "compound",
    "--note": "2=here",
    "--of": "upos",
    "--output": {
        "draw": "out/g.tex",
        "report": "out/s.html",
        "roles label": "out/m",
        "keep": "out/u.md",
        "correct": "out/c.patch",
    },
    "--option": "metric=UAS",
    "--project": "out/q.treeviewer",
    "--predicate": "2",
    "--punct": "upos",
    "--queries": "Nouns",
    "--relation": "obl",
    "--rows": "lemma",
    "--scale": "names",
    "--screenshot": "out/x.png",
    "--seed": "7",
    "--sample": "2",
    "--sentence": "2",
    "--size": "1280x720",
    "--sentences": "parsed",
    "--show": "2",
    "--system": {"roles score": "other", "suspects": "a", "": "c"},
    "--table": {
        "score": "causes",
        "compare": "curve",
        "keep": "curve",
        "roles score": "role-errors",
        "roles label": "distributions",
    },
    "--take": "error=any",
    "--test": "mcnemar",
    "--text": "gold",
    "--threshold": "0.99",
    "--top": "0",
    "--train": {"review": "a", "": "train"},
    "--treebank": "y",
    "--treebank-group": "g=y",
    "--upper": "99",
    "--versus": {"roles score": "other", "suspects": "a", "": "c"},
    "--where": "gold.upos=VERB",
    "--width": {"draw": "column", "": "slide"},
    "--word": "2",
    "--without": "path",
}


def options_of(command):
    name, _, subcommand = command.partition(" ")
    parser = parser_for(name)
    if subcommand:
        parser = subcommands(parser)[subcommand]
    informative = argparse._HelpAction, argparse._VersionAction
    return {
        a.option_strings[-1]: a
        for a in parser._actions
        if a.option_strings and not isinstance(a, informative)
    }


def subcommands(parser):
    return next((a.choices for a in parser._actions if isinstance(a, argparse._SubParsersAction)), {})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    def first(name):
        return "".join(blocks(sample(f"english.{name}"))[:4])

    texts = {"gold": first("gold"), "a": first("udpipe"), "b": first("udpipe-swap")}
    texts["c"] = with_cells(
        texts["a"], lambda cells: [*cells[:7], cells[7].replace("det", "dep"), *cells[8:]]
    )
    texts |= {name: sample(f"roles.{name}").read_text("utf-8") for name in ("labelled", "train")}
    texts["roles"] = texts["other"] = sample("roles.gold").read_text("utf-8")
    for place, name in (("golds", "gold"), ("first", "a"), ("second", "b")):
        (tmp_path / place).mkdir()
        texts |= {
            f"{place}/x": texts[name],
            f"{place}/y": "\n\n".join(texts[name].split("\n\n")[:3]) + "\n\n",
        }
    texts["translated"] = "# text_de = Ein Satz.\n" + texts["gold"]
    texts["short"] = conllu("Cats/2/nsubj/NOUN sleep/0/root/VERB")
    texts["guess"] = conllu("Cats/2/obj/NOUN sleep/0/root/VERB")
    notes = [
        {
            "kind": "word",
            "text": f"on {form}",
            "sentence": "Cats sleep",
            "word": word,
            "form": form,
            "uid": form,
        }
        for word, form in ((1, "Cats"), (2, "sleep"))
    ]
    texts["noted.treeviewer"] = json.dumps(
        {"format_version": 1, "gold": "short", "systems": ["guess"], "notes": notes}
    )
    correction = notes[0] | {
        "kind": "correction",
        "cells": [{"column": "deprel", "was": "nsubj", "value": "obj"}],
    }
    texts["corrected.treeviewer"] = json.dumps(
        {"format_version": 2, "gold": "short", "systems": ["guess"], "notes": [correction]}
    )
    queries = {"Nouns": "gold.upos=NOUN", "Verbs": "gold.upos=VERB"}
    texts["queries.treeviewer"] = json.dumps(
        {"format_version": 2, "gold": "gold", "systems": ["a", "b", "c"], "queries": queries}
    )
    exports = {"out/t.csv": {"table": {"analysis": "metrics"}}}
    texts["kept.treeviewer"] = json.dumps(
        {"format_version": 2, "gold": "short", "systems": ["guess"], "exports": exports}
    )
    for name, text in texts.items():
        (tmp_path / name).write_text(text, "utf-8")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def charts(monkeypatch):
    """The charts that would be drawn, since matplotlib is too slow for so many calls."""
    drawn = []

    def record(chart, kind, footer, width=None, about=""):
        drawn.append((chart, footer))
        return repr((chart.labels, [(one.name, one.values) for one in chart.series], footer, width)).encode()

    for module in ("tables.charts.files", "jobs.report"):
        monkeypatch.setattr(f"treeviewer.{module}.chart_file", record)
    return drawn


@pytest.fixture
def call(run, folder, charts, monkeypatch):
    """Gives all that a call puts out, and apart from that its messages."""

    def start_of_window(start, path):
        path.write_text(repr(start if start.opening else (start.layout, start.size, start.rows)))
        return []

    monkeypatch.setattr("treeviewer.gui.application.save_screenshot", start_of_window)
    monkeypatch.setattr("treeviewer.jobs.report._examples", lambda *_, **__: [])

    def called(command, line):
        shutil.rmtree("out", ignore_errors=True)
        Path("out").mkdir()
        outcome = run(*shlex.split(f"{command.replace('window', '')} {line}"))
        # A PDF holds the time, so only its size is compared.
        written = {
            path.name: path.stat().st_size if path.suffix == ".pdf" else path.read_bytes()
            for path in Path("out").iterdir()
        }
        return (outcome.status, outcome.out, written), outcome.err

    return called


def test_every_command_is_covered():
    names = {
        f"{name} {sub}".strip()
        for name in [*COMMANDS, "window"]
        for sub in subcommands(parser_for(name)) or [""]
    }
    assert {name for name in names if options_of(name)} == set(CALLS)


@pytest.fixture
def read_once(monkeypatch):
    """Reading takes most of a call, and the files stay the same."""
    known = {}

    def once(read):
        def cached(inputs):
            files = (inputs.gold, *inputs.systems) if read is read_files else (inputs.train,)
            key = read, tuple(one and one.name for one in files), inputs.names, inputs.options
            return known[key] if key in known else known.setdefault(key, read(inputs))

        return cached

    for read in (read_files, read_training):
        monkeypatch.setattr(f"treeviewer.workspace.snapshot.{read.__name__}", once(read))


def try_flags(call, command, line, flags):
    """The flags that change the call's result. Each other one must be refused or warned of."""
    before, messages = call(command, line)
    assert call(command, line)[0] == before, "Only a call that repeats itself can show a change."
    assert (before[0], "no effect" in messages) == (0, False), (line, messages)
    options, acted, faults = options_of(command), set(), []
    for flag in flags:
        value = "" if options[flag].nargs == 0 else VALUES[flag]
        value = value.get(command, value.get("")) if isinstance(value, dict) else value
        given = f"{flag} {value}".strip()
        # In these files, the table context-differences is empty, so it has no rows or columns to cut.
        if f"{given} " in f"{line} " or (flag in ("--top", "--show") and "context-differences" in line):
            continue
        after, messages = call(command, f"{line} {given}")
        warned = f"{flag} has no effect" in messages
        assert "usage:" not in messages
        if after[0] == 2:
            continue
        if after != before:
            acted.add(flag)
        if warned == (after != before):
            faults.append(f"{line} {given}: {'acts, yet is warned of' if warned else 'is ignored'}")
    assert faults == []
    return acted


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("score", "gold a --by gold.upos --format json"),
        ("score", "gold a c --table relations --format latex"),
        ("compare", f"{FILES} --table changes"),
        ("compare", f"{FILES} --table agreement"),
        ("compare", "gold a c --table ranking"),
        ("findings", f"{FILES} --format json"),
        ("errors", f"{FILES} --sample 3"),
        ("search", f"{FILES} --by system.rel"),
        ("roles score", f"{ROLES} --by role --format json"),
    ],
)
def test_an_output_declares_what_it_reads(call, read_once, command, line):
    flags = [flag for flag, action in options_of(command).items() if action.dest in PURPOSES]
    try_flags(call, command, line, [flag for flag in flags if flag != "--train"])


@pytest.mark.slow
@pytest.mark.parametrize("command", CALLS)
def test_no_option_is_silently_ignored(call, read_once, command):
    options, acted = options_of(command), {*READING, *NAMING, *KEEPING, *POOLING}
    left_out = {*READING, *NAMING, *POOLING, "--force"}
    for line in CALLS[command]:
        acted |= try_flags(call, command, line, [flag for flag in options if flag not in left_out])
        left_out |= SHARED if command == "score" else SHARED | {"--train", "--treebank", "--treebank-group"}
    assert set(options) - acted <= (set() if command == "score" else SELDOM)


@pytest.mark.slow
@pytest.mark.parametrize("command", [name for name in CALLS if name not in ("window", "export")])
def test_the_options_for_reading_act_on_odd_files(call, folder, command):
    for name in ("gold", "roles"):
        path = folder / name
        path.write_bytes(path.read_bytes() + b"# \xff\xfe\n")
    line = CALLS[command][0]
    assert call(command, line)[0][0] == 2
    line += " --encoding utf-8 --gold-encoding utf-8"
    before = call(command, line)
    assert "encoding" in before[1] or command == "window"
    assert before[0][0] == 0
    for flag, value in READING.items():
        # The warning names the option of the side whose file is odd.
        if not flag.endswith("encoding") or f"with {flag}" in before[1]:
            assert call(command, f"{line} {flag} {value}") != before, flag


@pytest.mark.slow
@pytest.mark.parametrize("command", [name for name in CALLS if NAMING & set(options_of(name))])
def test_names_and_groups_say_what_the_systems_are(call, command):
    gold, first, second = (ROLES if command == "roles score" else FILES).split()[:3]
    rest = {
        "draw": "-o out/f.tex",
        "report": "-o out/r.html",
        "keep": "--project out/p.treeviewer --table causes -o out/t.csv",
        "window": "--screenshot out/w.png",
        "correct": "--take error=any -o out/c.conllu",
        "search": "--by system.rel",
        "review": "--where system.sibling(form=book)",
        "score": "--table causes",
        "compare": "--table changes",
    }.get(command, "")
    for files in (f"{first} {second} --names x,y", f"--group x {first} --group y {second}"):
        (x, _), (y, _) = (call(command, f"{gold} {files} {rest} --system {name}") for name in "xy")
        assert (x[0], y[0]) == (0, 0)
        assert x != y or command == "compare"


def test_a_chart_has_every_system(call, charts):
    call("score", "gold a c --by length_bin --chart out/c.svg --format csv")
    call("score", "gold c --by length_bin --chart out/c.svg")
    (both, _), (alone, footer) = charts
    assert [one.name for one in both.series] == ["a", "c"]
    assert both.labels == alone.labels
    assert footer.split(".")[0].endswith(", c")


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", [name for name, one in OF_ONE_TREEBANK.items() if one.command in ("score", "compare")]
)
def test_a_table_names_its_systems(run, name):
    files = [sample(f"hebrew.{one}") for one in ("gold", "udpipe", "udpipe-raw")]
    command = ANALYSES[name].command
    options = ["--train", files[0], *(["--queries", "Nouns: gold.upos=NOUN"] if name == "queries" else [])]
    printed = run(command, *files[: 2 if command == "score" else 3], "--table", name, *options).out
    assert "hebrew.udpipe" in printed


def test_notes_follow_the_selection(call):
    (_, printed, _), _ = call("errors", "noted.treeviewer --notes --where gold.upos=VERB")
    (_, _, written), _ = call("report", "noted.treeviewer --notes -o out/r.html --where gold.upos=VERB")
    for text in (printed, written["r.html"].decode()):
        assert ("on sleep" in text, "on Cats" in text) == (True, False)


def test_roles_by_two_fields(run, folder):
    def groups(*by):
        return run("roles", "score", "roles", "labelled", *by, "--format", "json").json["systems"][0][
            "groups"
        ]

    one, two = groups("--by", "role"), groups("--by", "role", "--by", "gold.upos")
    assert len(two) > len(one)
    assert sum(row["gold"] for row in two) == sum(row["gold"] for row in one)


def test_a_command_of_one_treebank_says_which_it_took(call):
    rest = "draw -o out/f.tex"
    first, messages = call(rest, "golds first")
    assert "this is x, one of 2 treebanks" in messages
    assert call(rest, "golds first --treebank x") == (first, "")
    assert "There are: x, y" in call(rest, "golds first --treebank z")[1]


@pytest.mark.parametrize("command", ["score", "findings", "errors", "search", "draw", "window"])
def test_sides_name_both_files(call, command):
    line = CALLS[command][0].replace(FILES, "gold a")
    (status, out, written), _ = call(command, f"{line} --sides first,second")
    assert status == 0
    assert all(name in out + str(written) for name in ("first", "second"))


@pytest.mark.parametrize(
    "flags", [["--where=error=any"], ["--relation", "obl"], ["--where=error=any", "--relation=obl"]]
)
def test_the_warning_names_each_flag_that_set_the_option(run, tmp_path, flags):
    (tmp_path / "gold").write_text(conllu("a/0/root b/1/obl"))
    warnings = run("correct", tmp_path / "gold", *flags, "-o", tmp_path / "copy.conllu").err
    typed = [flag.partition("=")[0] for flag in flags if flag.startswith("--")]
    assert re.findall(r"(--\w+) has no effect", warnings) == typed


def test_the_help_lists_the_commands_before_the_options(run):
    text = run("--help").out
    assert text.index("findings") < text.index("--sample")
