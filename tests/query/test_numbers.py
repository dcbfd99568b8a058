import polars as pl
import pytest

import treeviewer
from tests.support import workspace
from treeviewer.query.syntax import QueryError
from treeviewer.tables.breakdowns.factors import factor_sheet

HUNDREDTHS = [f"{number / 100:.2f}" for number in range(101)]


def with_misc(values):
    """One sentence for each value."""
    cells = ("_" if value is None else f"SpaceAfter=No|Prob={value}" for value in values)
    return "".join(f"1\tw{at}\t_\t_\t_\t_\t0\troot\t_\t{cell}\n\n" for at, cell in enumerate(cells))


def table_of(system, gold=None):
    return workspace(with_misc(gold or [None] * len(system)), with_misc(system)).evaluation()


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("system.misc.Prob<0.5", [0, 4]),
        ("system.misc.Prob>=9", [2, 3]),
        ("system.misc.Prob>gold.position", [2, 3]),
        ("gold.position>system.misc.Prob", [0, 1, 4]),
        ("system.misc.Prob=0.50", [1]),
        ("system.misc.Prob=0.5", []),
        ("system.misc.Prob=NA", [5]),
        ("system.misc.Prob!=9", [0, 1, 3, 4, 5, 6]),
        ("system.misc.Prob~^1", [0, 3]),
        ("gold.misc.Prob<1", []),
    ],
)
def test_order_is_of_numbers_and_equality_of_text(query, rows):
    table = table_of(["1e-3", "0.50", "9", "10", "-2", "NA", "nan", None])
    assert table.select(query).rows.nonzero()[0].tolist() == rows


@pytest.mark.parametrize("query", ["system.misc.SpaceAfter<1", "system.misc.Prob<1"])
def test_text_has_no_order(query):
    with pytest.raises(QueryError, match=r"is not a number: it has .(No|0,5)"):
        table_of(["0,5", "0,7", "1"]).select(query)


def groups(table, name, count="words"):
    sheet = factor_sheet(table, [name])
    sizes = sheet.frame[count].to_list()
    assert [table.select(sheet.link(row, count).query).count for row in range(sheet.height)] == sizes
    return list(zip(sheet.frame["key"], sizes, strict=True))


def test_a_few_numbers_are_ordered():
    assert groups(table_of(["10", "10", "9", "-1"]), "system.misc.Prob") == [("-1", 1), ("9", 1), ("10", 2)]


def test_many_numbers_are_binned_and_each_bin_opens_its_words():
    found = groups(table_of([*HUNDREDTHS, "NA", "-inf", None]), "system.misc.Prob")
    assert found[:4] == [("-inf", 1), ("[0, 0.1)", 10), ("[0.1, 0.2)", 10), ("[0.2, 0.3)", 10)]
    assert found[-3:] == [("[0.9, 1]", 11), ("(none)", 1), ("NA", 1)]


@pytest.mark.parametrize("scale", [1e-9, -3.7, 1e20, 1e306])
def test_bins_hold_every_number_at_any_scale(scale):
    found = groups(table_of([repr(scale * number) for number in range(-5, 40)]), "system.misc.Prob")
    assert 4 < len(found) < 15
    assert sum(size for _, size in found) == 45


@pytest.mark.parametrize("gold", [None, ["0.25"] * 100 + ["2"]])
def test_both_sides_share_their_bins(gold):
    table = table_of(HUNDREDTHS, gold)
    assert groups(table, "misc.Prob", "system")[0] == (("[0, 0.2)", 20) if gold else ("[0, 0.1)", 10))
    assert sum(size for _, size in groups(table, "misc.Prob", "gold")) == 101


@pytest.mark.parametrize(
    ("values", "kind", "ordered"),
    [
        (["10", "9", None], pl.Int64, [None, 9, 10]),
        (["10", "9.5"], pl.Float64, [9.5, 10]),
        (["10", "9", "NA"], pl.String, ["10", "9", "NA"]),
    ],
)
def test_a_table_has_numbers_where_that_loses_nothing(values, kind, ordered):
    result = treeviewer.compare(with_misc(values), with_misc(values))
    column = result.table("system.misc.Prob")["system.misc.Prob"]
    assert (column.dtype, column.sort().to_list()) == (kind, ordered)
