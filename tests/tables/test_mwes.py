import pytest

from tests.scoring.test_mwes import cupt
from tests.support import compare, conllu, corpus
from treeviewer.analysis.mwes import MWE_FIELDS
from treeviewer.query.selection import select
from treeviewer.query.word_table import BASE_FIELDS, WordTable
from treeviewer.tables.mwes import mwe_category_sheet, mwe_list_sheet, mwe_summary_sheet

SHEETS = (mwe_summary_sheet, mwe_category_sheet, mwe_list_sheet)
WORDS = " ".join(f"{form}/{min(at, 1)}/dep" for at, form in enumerate("abcdefghijk"))
GOLD = cupt(WORDS, "1:VID 1 2:VID * 2 3:IRV 3 3 * * *")
SYSTEM = cupt(WORDS, "1:IRV 1 * * * * 2:IRV 2 2 3:VID 3")


def table_of(gold, system, **scoring):
    return WordTable(compare(gold, system, **scoring), [*BASE_FIELDS, *MWE_FIELDS])


def forms(table, query):
    return "".join(table.column("gold.form").filter(select(table, query)))


def test_each_expression_is_marked_on_one_word():
    table = table_of(GOLD, SYSTEM)
    found = {kind: forms(table, f"mwe.found={kind}") for kind in ("exact", "missed", "partial", "spurious")}
    assert found == {"exact": "a", "missed": "c", "partial": "f", "spurious": "j"}
    assert (forms(table, "mwe.gold=VID"), forms(table, "mwe.system=IRV")) == ("ac", "ag")
    assert forms(table, "mwe.size>2") == "f"


def test_overlapping_expressions_are_marked_on_different_words():
    table = table_of(cupt(WORDS, "1:X;2:X 1 2" + " *" * 8), cupt(WORDS, "1:X 1" + " *" * 9))
    assert (forms(table, "mwe.found=exact"), forms(table, "mwe.found=partial")) == ("b", "c")


def test_the_summary():
    assert [row[:4] for row in mwe_summary_sheet(table_of(GOLD, SYSTEM)).cells()] == [
        ["By expression", "3", "3", "1"],
        ["By expression and category", "3", "3", "0"],
        ["By token", "7", "7", "4"],
        ["By component", "4", "4", "1"],
    ]


def test_the_list_gives_the_text_and_opens_each_expression():
    table = table_of(GOLD, SYSTEM)
    sheet = mwe_list_sheet(table)
    assert [row[2:] for row in sheet.cells()] == [
        ["missed", "VID", "c … e", ""],
        ["partial", "IRV", "f g h", "g h i"],
        ["spurious", "VID", "", "j k"],
    ]
    assert [forms(table, sheet.link(row).query) for row in range(3)] == ["c", "f", "j"]


def test_an_expression_in_a_sentence_that_the_gold_lacks():
    table = table_of(conllu("Yes/0/root"), conllu("Yes/0/root", "Ann/0/root Lee/1/flat"))
    sheet = mwe_list_sheet(table)
    assert sheet.cells() == [["n/a", "", "spurious", "flat", "", "Ann Lee"]]
    assert select(table, sheet.link(0).query).sum() == 1


def test_files_without_mwes():
    table = table_of(conllu(WORDS), conllu(WORDS))
    sheets = [make(table) for make in SHEETS]
    assert [len(sheet.cells()) for sheet in sheets] == [4, 0, 0]
    assert all(column.help for sheet in sheets for column in sheet.columns)
    assert not select(table, "has(mwe.found)").any()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("gold", "system", "punct"),
    [
        ("parseme_fr/gold.cupt", "parseme_fr/lexicon-baseline.cupt", "include"),
        ("fr_sequoia/gold.conllu", "fr_sequoia/udpipe.raw.conllu", "upos"),
    ],
)
def test_counts_of_expressions_are_what_their_queries_find(gold, system, punct):
    table = table_of(corpus(gold), corpus(system), punct=punct)
    summary, categories, listed = (make(table).complete() for make in SHEETS)
    for sheet, rows in ((summary, 2), (categories, categories.frame.height)):
        for row, record in enumerate(sheet.records()[:rows]):
            counts = {column.key: record[column.key] for column in sheet.columns if column.kind == "count"}
            opened = {key: select(table, sheet.link(row, key).query).sum() for key in counts}
            assert opened == counts
            assert select(table, sheet.link(row).query).any() == (record["f1"] < 100)
    assert listed.frame.height == categories.frame["partial", "missed", "spurious"].sum_horizontal().sum()
    assert all(select(table, listed.link(row).query).sum() == 1 for row in range(listed.height))


@pytest.mark.parametrize(("mode", "form"), [("collapsed", "Lee"), ("exclude", "Lee"), ("only", "Ann")])
def test_the_marked_word_is_one_that_is_scored(mode, form):
    text = conllu("Ann/2/flat Lee/0/root")
    assert forms(table_of(text, text, mwe=mode), "mwe.found=exact") == form


def test_a_systems_expressions_are_not_judged_where_the_gold_is_not_annotated():
    gold = cupt(WORDS, "1:VID 1 * * * _ _ _ _ _ _")
    system = cupt(WORDS, "1:VID 1 * * 2:IRV 2 * 3:VID 3 4:IRV 4")
    table = table_of(gold, system)
    assert forms(table, "mwe.found=spurious") == "e"
    assert mwe_summary_sheet(table).cells()[0][1:4] == ["1", "2", "1"]
    assert [group.title for group in table.gold.problems] == ["MWEs not annotated"]
    assert compare(gold, system, mwe="flattened").right[6:].all()
    assert mwe_summary_sheet(table_of(gold.replace("\t_\n", "\t*\n"), system)).cells()[0][2] == "4"


def test_nor_are_those_on_its_own_tokens_in_a_sentence_that_is_not_annotated():
    first = cupt("a/0/root b/1/dep", "1:VID 1")
    gold, system = first + cupt("cd/0/root", "_"), first + cupt("c/0/root d/1/dep", "1:VID 1")
    assert mwe_summary_sheet(table_of(gold, system)).cells()[0][1:3] == ["1", "1"]
