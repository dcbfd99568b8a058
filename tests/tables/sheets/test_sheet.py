import polars as pl
import pytest
from msgspec.structs import replace

from treeviewer.query.link import NO_LINK, Link
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet

COLUMNS = [Column("name", "Name"), Column("count", "Count", "count")]
SHEET = Sheet.of(
    "Counts",
    COLUMNS,
    [
        Row({"name": "a", "count": Cell(2, Link("a2"), mark="*")}, Link("a"), "of a", "A"),
        Row({"name": "b", "count": Cell(None, NO_LINK)}, Link("b")),
        Row({"name": "c", "count": Cell(7, bold=True)}, Link("c", system="other"), id="C"),
        Row({"name": "d", "count": 2}),
    ],
)
# For each row: its count as shown, whether that is bold, its query, and the row's query, note and id.
EXPECTED = {
    "a": ("2*", False, "a2", "a", "of a", "A"),
    "b": ("n/a", False, None, "b", None, None),
    "c": ("7", True, "c", "c", None, "C"),
    "d": ("2", False, None, None, None, None),
}


def described(sheet):
    count = sheet.columns[-1]
    return [
        (
            sheet.text(row, count),
            sheet.is_bold(row, count),
            *(link and link.query for link in (sheet.link(row, "count"), sheet.link(row))),
            sheet.row_note(row),
            sheet.row_id(row),
        )
        for row in range(sheet.height)
    ]


@pytest.mark.parametrize(
    ("change", "names"),
    [
        (lambda sheet: sheet, "abcd"),
        (lambda sheet: sheet.head(0), ""),
        (lambda sheet: sheet.head(9), "abcd"),
        (lambda sheet: sheet.sorted("count"), "adcb"),
        (lambda sheet: sheet.sorted("count", descending=True), "cadb"),
        (lambda sheet: sheet.filtered(pl.col("count") > 2), "c"),
        (lambda sheet: sheet.filtered(pl.col("count") > 9).sorted("name"), ""),
        (lambda sheet: sheet.sorted("name", descending=True).sorted("count").head(3), "dac"),
    ],
)
def test_links_and_styles_follow_their_rows(change, names):
    changed = change(replace(SHEET, refine=lambda: SHEET))
    for sheet in (changed, changed.complete()):
        assert "".join(sheet.frame["name"]) == names
        assert described(sheet) == [EXPECTED[name] for name in names]


def test_a_long_sheet_makes_only_the_links_that_are_asked_for():
    asked = []

    def link(row):
        asked.append(row)
        return Link(str(row))

    sheet = Sheet("Long", COLUMNS[1:], pl.DataFrame({"count": range(100_000)}), row_links=link)
    assert sheet.sorted("count", descending=True).head(10).link(1, "count") == Link("99998")
    assert asked == [99_998]


def test_a_difference_that_rounds_to_zero_has_no_minus():
    assert [Column("d", "Δ", "difference").show(value) for value in (-0.004, -0.006)] == ["+0.00", "-0.01"]
