"""How the tables of many treebanks are cut and worded."""

import pytest

from tests.tables.test_across import folders, rewrite, sheet  # noqa: F401
from treeviewer.base.colours import LIGHT
from treeviewer.project.printing import Printing
from treeviewer.tables.charts.drawing import Drawing
from treeviewer.tables.charts.style import styled
from treeviewer.tables.sheets.chart import Chart, Series
from treeviewer.tables.sheets.printing import shown_chart, shown_table

pytestmark = pytest.mark.slow


def test_top_counts_the_same_relations_in_the_table_and_its_chart(folders):  # noqa: F811
    whole, printing = sheet(folders, "relations-by-treebank"), Printing(top=3)
    table, labels = shown_table(whole, printing), shown_chart(whole, printing).labels
    assert len(labels) == 3
    assert table.frame["key", "system"].rows() == [(label, system) for label in labels for system in "AB"]
    assert table.note.startswith(f"The first 3 of {whole.height // 2}.")


def test_named_sides_have_differences_and_no_mistakes(folders, run):  # noqa: F811
    printed = run("findings", *folders[:2], "--sides", "Ann,Bob").out
    assert "Differences that recur" in printed and "Kind of difference" in printed
    assert "mistake" not in printed.lower()


def test_a_wide_chart_has_room_for_the_end_of_a_long_label():
    labels = [f"Head and dependent swapped (nsubj, {label})" for label in ("flat", "nmod")]
    chart = Chart("bars", labels, [Series("Cost", [2, 1])], "Kind", "Cost")
    with styled(LIGHT, chart):
        (axes,) = Drawing(chart, LIGHT, (13, 6), 96).figure.axes
        assert [label.get_text() for label in axes.get_yticklabels()] == labels


def test_a_first_treebank_with_no_labels_leaves_the_relations_of_the_others(folders, run):  # noqa: F811
    for folder in folders:
        rewrite(folder / "aa.conllu", 7, lambda _: "_")
    outcome = run("score", *folders[:2], "--table", "relations")
    assert outcome.status == 0, outcome.err
    assert "the mean over 2 treebanks" in outcome.out and "n/a for aa" in outcome.out
