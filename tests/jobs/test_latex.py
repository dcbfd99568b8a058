import pytest

from tests.jobs.typesetting import compiled
from tests.support import sample, workspace
from treeviewer.base.errors import TreeviewerError
from treeviewer.project.file import Project
from treeviewer.project.printing import Printing
from treeviewer.tables.analysis import Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.sheets.latex import LatexTable, as_latex
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.tables.systems.matrix import MANY_SYSTEMS
from treeviewer.workspace.opening import Opening

SHEET = Sheet.of(
    "Scores",
    [
        Column("name", "System"),
        Column("las", "LAS", "figure"),
        Column("change", "Change", "difference"),
        Column("words", "Words", "count", detail=True),
    ],
    [
        Row({"name": "base-1", "las": "80.00 ± 0.25", "change": Cell(-1.5, mark="†"), "words": 1200}),
        Row({"name": "new_2", "las": Cell("81.50", bold=True), "change": 0.5, "words": 1300}),
    ],
    signature="punct:include|version:1",
)


def body(source):
    return source.split("\\midrule\n")[1].split("\n\\bottomrule")[0].splitlines()


def test_a_table_is_set_as_in_a_paper():
    source = as_latex(SHEET)
    assert body(source) == [
        r"base-1 & 80.00\,$\pm$\,0.25 & $-$1.50\rlap{\textsuperscript{\dag{}}} \\",
        r"new\_2 & \textbf{81.50} & +0.50 \\",
    ]
    assert [line for line in source.splitlines() if "punct" in line] == ["% punct:include|version:1"]
    assert r"{\scriptsize\sloppy punct:include" in as_latex(SHEET, Printing(signed=True))


@pytest.mark.parametrize("show", [("words", "name"), ("4", "1"), (" WORDS", "system", "words")])
def test_columns_and_rows_are_chosen(show):
    source = as_latex(SHEET, Printing(show, top=1))
    assert body(source) == [r"1,200 & base-1 \\"]
    assert "The first 1 of 2." in source


def test_an_unknown_column_is_refused_with_those_that_there_are():
    with pytest.raises(TreeviewerError, match="It has: name, las, change, words"):
        as_latex(SHEET, Printing(("uas",)))


def test_a_table_says_where_it_fits():
    def table(count, width=None):
        columns = [Column(str(at), "F1", "score") for at in range(count)]
        row = Row({column.key: 88.88 for column in columns})
        return LatexTable(Sheet.of("Wide", columns, [row]), Printing(width=width))

    assert "fits an ACL column" in table(7).source()
    assert "table*" in table(9).source()
    assert [len(band[0].columns) for band in table(9, "column").pages[0]] == [5, 5]
    assert table(20).warning is None


def test_a_command_warns_of_a_table_that_is_wider_than_asked(run):
    call = [
        "score",
        sample("english.gold"),
        sample("english.udpipe"),
        "--format",
        "latex",
        "--width",
        "column",
    ]
    assert run(*call).err == ""
    long_name = ["--names", "W" * 30, "--baseline", "W" * 30]
    assert "too wide for a column" in run(*call, *long_name).err


@pytest.mark.slow
def test_every_table_compiles_and_fits_where_it_says(tmp_path):
    trees = [sample(f"english.{name}") for name in ("gold", "udpipe", "udpipe-swap")]
    for folder, path in zip(("gold", "first", "second"), trees, strict=True):
        (tmp_path / folder).mkdir()
        for name in ("en_mini", "en_same"):
            (tmp_path / folder / f"{name}.conllu").write_bytes(path.read_bytes())
    opened = [
        workspace(*trees, train=trees[0]),
        workspace(sample("roles.gold"), sample("roles.labelled"), sample("roles.gold")),
        Opening(str(tmp_path / "gold"), [str(tmp_path / "first"), str(tmp_path / "second")]).load(),
        Opening(str(trees[0]), [str(trees[1])] * MANY_SYSTEMS, names="ABCDEFGHIJ"[:MANY_SYSTEMS]).load(),
        workspace(trees[0]),
        workspace(*trees).with_notes(Project(queries={"Nouns": "gold.upos=NOUN", "Long": "gold.length>6"})),
    ]
    runs = [str(path) for path in trees[1:]]
    groups = Opening(str(trees[0]), groups={"Base": runs, "New": [runs[0], str(trees[0])]}).load()
    groups = groups.with_notes(opened[-1].project)
    asked = [(analysis, next(filter(analysis.applies, opened))) for analysis in ANALYSES.values()]
    asked += [(one, groups) for one in ANALYSES.values() if one.counter or one.name in ("ranking", "pairs")]
    pages = {"column": [], "page": [], "slide": []}
    for analysis, files in asked:
        sheet = analysis.sheet(Request(files)).complete()
        table = LatexTable(sheet, Printing(top=25))
        assert table.warning is None, analysis.name
        pages[table.width].append(table.source())
        whole = LatexTable(sheet, Printing(("all",), 5, signed=True))
        pages["slide" if whole.warning else whole.width].append(whole.source())
    starts = {"column": "", "page": r"\onecolumn", "slide": r"\hsize=60cm"}
    text = "".join(
        starts[width] + "".join(f"\n\\noindent\n{source}\\par\\bigskip\n" for source in sources)
        for width, sources in pages.items()
    )
    assert compiled(tmp_path, text) == []
