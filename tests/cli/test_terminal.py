"""Trees and tables with no display."""

import os
import re
import subprocess
import sys

import pytest
from wcwidth import wcswidth

from tests.support import CASES, conllu, sample
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.tables.sheets.text import as_text

GOLD = "I/2/nsubj ate/0/root fish/2/obj with/5/case forks/2/obl"
SYSTEM = "I/2/obj ate/0/root fish/2/obj with/5/case forks/3/nmod"
ENGLISH = sample("english.gold"), sample("english.udpipe")
BARE = "--rows", "none", "--no-legend", "--no-scores"


@pytest.fixture
def files(tmp_path):
    def written(gold=GOLD, system=SYSTEM):
        for name, text in (("gold", gold), ("parser", system)):
            (tmp_path / name).write_text(text if "\t" in text else conllu(text), "utf-8")
        return tmp_path / "gold", tmp_path / "parser"

    return written


@pytest.fixture
def terminal(monkeypatch):
    def of_width(columns, **variables):
        monkeypatch.setattr(type(sys.stdout), "isatty", lambda _: True, raising=False)
        monkeypatch.delenv("NO_COLOR", raising=False)
        for name, value in {"COLUMNS": str(columns), "TERM": "xterm", **variables}.items():
            monkeypatch.setenv(name, value)

    return of_width


def uncoloured(text):
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def test_a_worked_picture(run, files):
    assert run("draw", *files(), "-o", "-", *BARE).out.splitlines() == [
        "Gold                     parser",
        " ┏━━━► (nsubj)  1 I       <obj> ◄━┓",
        "─╂─┬─► root     2 ate      root ◄─┸───┬─",
        " ┃ ╰─► obj      3 fish      obj ◄───┰─╯",
        " ┃ ╭─► case     4 with     case ◄─╮ ╏",
        " ┗━┷━► (obl)    5 forks  [nmod] ◄╍┷╍┛",
    ]


def test_a_file_has_what_a_pipe_gets(run, files, tmp_path):
    run("draw", *files(), "-o", tmp_path / "tree.txt")
    assert (tmp_path / "tree.txt").read_text("utf-8") == run("draw", *files(), "-o", "-").out != ""


@pytest.mark.slow
@pytest.mark.parametrize("command", [["draw", "-o", "-"], ["errors", "--trees", "--top", "1"]])
def test_qt_is_not_imported(command):
    code = (
        "import sys; from treeviewer.cli.main import main; "
        "sys.exit(main(sys.argv[1:]) or 'PySide6' in sys.modules)"
    )
    done = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", code, *command, *map(os.fspath, ENGLISH)], capture_output=True
    )
    assert (done.returncode, "►" in done.stdout.decode()) == (0, True)


@pytest.mark.parametrize("language", ["chinese", "hebrew", "french"])
def test_columns_line_up(run, language):
    printed = run("draw", sample(f"{language}.gold"), sample(f"{language}.udpipe-raw"), "-o", "-").out
    places = {wcswidth(line.partition("◄")[0]) for line in printed.splitlines() if "◄" in line}
    assert len(places) == 1


@pytest.mark.parametrize("command", [["draw", "-o", "-", "--note", "1=\x1b[2J"], ["errors", "--trees"]])
def test_text_cannot_act_on_the_terminal(run, files, terminal, command):
    odd = "\x1b]0;x\x07\x9b2J\u202e[bold]:smile:"
    terminal(200)
    printed = uncoloured(run(*command, *files(GOLD.replace("fish", odd), SYSTEM.replace("fish", odd))).out)
    assert "[bold]:smile:" in printed
    assert not set(printed) & set("\x1b\x07\x9b\u202e")


def test_colour_is_for_terminals_and_can_be_refused(run, files, terminal):
    piped = run("draw", *files(), "-o", "-").out
    terminal(200)
    coloured = run("draw", *files(), "-o", "-").out
    terminal(200, NO_COLOR="1")
    refused = run("draw", *files(), "-o", "-").out
    assert ["\x1b" in piped, *(bool(re.search(r"[\[;]3\dm", one)) for one in (coloured, refused))] == [
        False,
        True,
        False,
    ]
    assert uncoloured(coloured) == uncoloured(refused) == piped


def test_word_marks_its_mistake(run, files):
    swapped = files(
        "he/2/nsubj said/0/root go/2/ccomp now/3/advmod", "he/3/nsubj said/3/dep go/0/root now/3/obj"
    )
    lines = run("draw", *swapped, "-o", "-", "--word", "2", *BARE).out.splitlines()[1:]
    assert ["".join(re.findall("[»•]", line)) for line in lines] == ["•", "»", "•", ""]
    assert "sentence '1' has 4 words" in run("draw", *swapped, "-o", "-", "--word", "5").err


def test_text_has_one_layout(run, files):
    assert "only the vertical" in run("draw", *files(), "-o", "-", "--layout", "stacked").err


@pytest.mark.slow
@pytest.mark.parametrize(
    "case", ["system-cycle", "system-head-out-of-range", "missing-sentence", "empty-nodes"]
)
@pytest.mark.parametrize("graph", [[], ["--enhanced"]])
def test_odd_trees_are_drawn(run, case, graph):
    pair = CASES / case / "gold.conllu", CASES / case / "system.conllu"
    outcome = run("draw", *pair, "-o", "-", "--where", "gold.position=1", *graph)
    assert (outcome.status, "Gold" in outcome.out) == (0, True)


def test_each_mistake_is_said_and_drawn(run, files):
    printed = run("errors", *files(), "--trees").out
    assert "forks” was attached to “fish” as nmod. In the gold it is obl of “ate”." in printed
    assert (printed.count("»I« ate"), printed.count("Gold ")) == (1, 2)
    first = run("errors", *files(), "--trees", "--top", "1").out
    assert ("the first 1 of 2 mistakes" in first, first.count("Gold ")) == (True, 1)


def test_a_long_sentence_is_folded_around_its_mistake(run, files):
    gold = " ".join(["top/0/root", *(f"w{n}/1/dep" for n in range(2, 61))])
    printed = run("errors", *files(gold, gold.replace("w60/1", "w60/30")), "--trees").out
    rows = [line for line in printed.splitlines() if "►" in line or "⋮" in line]
    assert len(rows) <= 16
    assert {"top", "w30", "w60"} <= {word for line in rows for word in line.split()}


@pytest.mark.slow
@pytest.mark.parametrize("columns", [50, 80])
@pytest.mark.parametrize("command", ["errors", "compare", "findings", "score"])
def test_tables_keep_to_the_terminal(run, terminal, command, columns):
    arguments = command, *ENGLISH, sample("english.udpipe-swap")
    piped = run(*arguments).out
    terminal(columns)
    shown = run(*arguments).out
    assert max(map(wcswidth, shown.splitlines())) <= columns
    numbers = r"(?<!\S)[+-]?\d[\d,.]*(?!\S)"
    assert set(re.findall(numbers, piped)) <= set(re.findall(numbers, shown))


def test_text_cells_wrap_and_numbers_do_not():
    columns = [Column("text", "Text"), Column("words", "Wrong words", "count")]
    sheet = Sheet.of("T", columns, [Row({"text": "one two thirteen 汉字汉字 six", "words": 1234567})])
    assert as_text(sheet, 20).splitlines()[2:] == [
        "Text           Wrong",
        "               words",
        "---------  ---------",
        "one two    1,234,567",
        "thirteen",
        "汉字汉字",
        "six",
    ]


@pytest.mark.parametrize(("flags", "count"), [((), "1 error"), (("--sides", "A,B"), "1 difference")])
def test_a_fold_counts_what_it_hides(run, files, flags, count):
    gold = " ".join(["top/0/root", *(f"w{n}/1/dep" for n in range(2, 61))])
    system = gold.replace("w3/1", "w3/2").replace("w50/1", "w50/49")
    printed = run("errors", *files(gold, system), "--trees", "--top", "1", *flags).out
    assert re.findall(r"⋮ \d+ words, (\d+ \w+)", printed) == [count]
