"""Decimals, transposing, deviations, and tables that are too long or too wide for a page."""

import csv
import re

import pytest

import treeviewer
from tests.jobs.typesetting import compiled
from tests.support import sample
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.project.printing import Printing
from treeviewer.tables.sheets.latex import LatexTable, as_latex
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.tables.sheets.writing import written

SHEET = Sheet.of(
    "Scores",
    [
        Column("name", "Treebank"),
        Column("a", "old", "score", deviation="sd"),
        Column("b", "new", "score"),
        Column("span", "95%", "figure", bounds=("low", "high")),
        Column("p", "p", "p"),
        Column("words", "Words", "count"),
    ],
    [
        Row(
            {"name": "en", "a": Cell(80.149, mark="†"), "sd": 0.26, "b": Cell(81.46, bold=True), "p": 0.0123}
            | {"span": "-0.15 to +2.35", "low": -0.149, "high": 2.349, "words": 1200}
        ),
        Row({"name": "de", "a": Cell(70.04, bold=True), "sd": 1.0, "b": 70.01, "words": 7}),
    ],
    note="Mean ± standard deviation of 3 runs.",
    signature="version:1",
)


def markdown(**options):
    lines = written(SHEET, "markdown", Printing(**options)).replace("\\", "").splitlines()
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines if line.startswith("| ")]


def test_decimals_are_of_the_unrounded_numbers_and_leave_counts_and_p_alone():
    assert markdown(decimals=1)[2:] == [
        ["en", "80.1 ± 0.3†", "**81.5**", "-0.1 to +2.3", "0.0123", "1,200"],
        ["de", "**70.0 ± 1.0**", "70.0", "", "n/a", "7"],
    ]
    assert markdown(decimals=0)[2][1:3] == ["80 ± 0†", "**81**"]


@pytest.mark.parametrize("decimals", [None, 0, 3])
def test_a_transposed_table_has_the_same_cells_with_their_marks(decimals):
    plain, turned = markdown(decimals=decimals), markdown(decimals=decimals, transpose=True)
    del plain[1], turned[1]
    assert turned == [list(column) for column in zip(*plain, strict=True)]


def test_csv_is_transposed_with_all_its_digits_unless_decimals_are_chosen():
    def rows(**options):
        return list(csv.reader(written(SHEET, "csv", Printing(("name", "a"), **options)).splitlines()))

    assert rows(transpose=True) == [
        ["Treebank", "en", "de", "Signature"],
        ["old", "80.149", "70.04", "version:1"],
        ["old (sd)", "0.26", "1.0", "version:1"],
        ["old (mark)", "†", "", "version:1"],
    ]
    assert rows(decimals=1)[1] == ["en", "80.1", "0.3", "†", "version:1"]


@pytest.mark.parametrize("transpose", [False, True])
def test_a_deviation_is_small_or_left_out(transpose):
    dagger = r"\rlap{\textsuperscript{\dag{}}}"
    small, none = (as_latex(SHEET, Printing(deviation=one, transpose=transpose)) for one in ("small", "none"))
    assert r"80.15\textsubscript{$\pm$0.26}" + dagger in small
    assert f"80.15{dagger}" in none
    assert "Mean of 3 runs." in none


@pytest.mark.parametrize("decimals", [-1, 7, 1.0, True, "2"])
def test_impossible_decimals_are_refused(decimals):
    with pytest.raises(TreeviewerError, match="from 0 to 6"):
        Printing(decimals=decimals)


@pytest.mark.slow
def test_the_command_python_and_a_kept_export_agree(run, tmp_path):
    files = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")]
    flags = ["--table", "ranking", "--decimals", "1", "--transpose"]
    printed = run("compare", *files, *flags, "--format", "latex").out
    assert re.search(r"^LAS & \\textbf\{\d\d\.\d\} & ", printed, re.MULTILINE)
    assert treeviewer.compare(*files).latex("ranking", decimals=1, transpose=True) == printed
    project, table = tmp_path / "paper.treeviewer", tmp_path / "table.tex"
    run("keep", *files, *flags, "--project", project, "-o", table)
    table.unlink()
    run("export", project)
    assert table.read_text("utf-8").endswith(printed)
    assert "--transpose has no effect" in run("compare", *files, *flags, "--format", "json").err


def scores(rows, systems, *, deviations=False, name="language_treebank{}"):
    columns = [
        Column(f"s{at}", f"parser-{at}", "score", deviation=f"sd{at}" if deviations else "")
        for at in range(systems)
    ]
    cells = {one.key: Cell(88.88, mark="†") for one in columns} | {"s0": Cell(88.88, bold=True)}
    cells |= {one.deviation: 0.88 for one in columns}
    listed = [Row({"name": name.format(row), **cells}) for row in range(rows)]
    return Sheet.of("Scores", [Column("name", "Treebank"), *columns], listed, note="A long note. " * 15)


def with_long_titles(sheet):
    titles = ["Treebank", "HIT-SCIR-18", "Stanford-18", "conll18-baseline"]
    columns = [replace(one, title=title) for one, title in zip(sheet.columns, titles, strict=True)]
    return replace(sheet, columns=columns)


SHAPES = [  # A table and its options; where it goes, its pages, and the blocks of each band on the first.
    (scores(31, 3), {}, "column", 1, [1]),
    (scores(79, 3), {}, "page", 1, [2]),
    (scores(79, 1, name="tb{}"), {}, "column", 1, [2]),
    (scores(79, 3), {"width": "column"}, "column", 2, [1]),
    (scores(4, 3, deviations=True, name="system{}"), {}, "column", 1, [1]),
    (scores(5, 12), {}, "page", 1, [1, 1]),
    (scores(5, 12, name="genre{}"), {"transpose": True}, "column", 1, [1]),
    (scores(31, 3, name="tb{}"), {"transpose": True}, "page", 1, [1, 1, 1]),
    (scores(79, 12, deviations=True), {}, "page", 4, [1]),
    (with_long_titles(scores(31, 3, name="no_nynorsk{}")), {}, "column", 1, [1]),
    (with_long_titles(scores(79, 3, name="no_nynorsk{}")), {}, "page", 1, [2]),
    (scores(0, 3), {"transpose": True}, "column", 1, [1]),
]


@pytest.mark.parametrize(("sheet", "options", "width", "pages", "bands"), SHAPES)
def test_a_table_breaks_and_loses_no_cell(sheet, options, width, pages, bands):
    table = LatexTable(sheet, Printing(**options))
    assert (table.width, len(table.pages), list(map(len, table.pages[0]))) == (width, pages, bands)
    assert table.warning is None
    assert table.source().count("88.88") == sheet.height * (len(sheet.columns) - 1)


@pytest.mark.slow
def test_broken_tables_compile_within_the_page(tmp_path):
    body = ""
    for number, (sheet, options, width, *_) in enumerate(SHAPES):
        (tmp_path / f"t{number}.tex").write_text(as_latex(sheet, Printing(**options)), "utf-8")
        kind, caption = "table*" if width == "page" else "table", "A caption. " * 12
        body += rf"\begin{{{kind}}}\centering\input{{t{number}}}\caption{{{caption}}}\end{{{kind}}}"
    assert compiled(tmp_path, body + r"Text.\clearpage\noindent\input{t3}") == []
