"""Which of a CoNLL-2009 system's two trees is scored."""

import pytest

from tests.support import CASES, counts, with_cells, workspace
from treeviewer.treebank.problems import ProblemKind

FOLDER = CASES / "conll09-system-in-head"
GOLD, SYSTEM = ((FOLDER / f"{name}.conll09").read_text("utf-8") for name in ("gold", "system"))
# Right arcs of 21, counted in the files: the system's HEAD, and the PHEAD that came with the gold.
IN_HEAD, IN_PHEAD = 17, 14


def scored(gold, *systems):
    loaded = workspace(gold, *systems)
    (said,) = (group.summary() for group in loaded.problems if group.kind is ProblemKind.HEAD_OR_PHEAD)
    return counts(loaded.evaluations[0].comparison, ["LAS"])["LAS"][0], said.split("taken from ")[1].split()[
        0
    ]


def parse_in_phead(beside):
    """The system's parse in PHEAD, with the HEAD of another text."""
    others = iter(line.split("\t") for line in beside.splitlines() if line)

    def moved(cells):
        other = next(others)
        return [*cells[:8], other[8], cells[8], other[10], cells[10], *cells[12:]]

    return with_cells(SYSTEM, moved)


def test_head_is_the_systems():
    assert scored(GOLD, SYSTEM) == (IN_HEAD, "HEAD")


def test_a_perfect_system_does_not_get_the_score_of_the_golds_phead():
    assert scored(GOLD, GOLD) == (21, "HEAD")


def test_one_file_is_both_sides():
    path = FOLDER / "gold.conll09"
    assert scored(path) == scored(path, path) == (IN_PHEAD, "PHEAD")


@pytest.mark.parametrize("blank", ["_", "-1", "0"])
def test_phead_where_head_is_empty(blank):
    empty = with_cells(GOLD, lambda c: [*c[:8], blank, c[9], "_", *c[11:]])
    assert scored(GOLD, parse_in_phead(empty)) == (IN_HEAD, "PHEAD")


def test_phead_where_head_repeats_the_gold():
    system = parse_in_phead(GOLD)
    plain = with_cells(GOLD, lambda c: [*c[:3], c[4], "_", "_", c[8], c[10], "_", "_"])
    assert scored(GOLD, system) == scored(plain, system) == (IN_HEAD, "PHEAD")
    assert scored(GOLD, system.split("\n\n", 1)[1]) == (10, "PHEAD")


def test_a_correction_of_the_gold_does_not_change_the_column():
    gold = (GOLD.strip() + "\n\n") * 5
    system = (parse_in_phead(GOLD).strip() + "\n\n") * 5
    assert scored(gold.replace("\tdet\t", "\tamod\t", 1), system) == (5 * IN_HEAD - 1, "PHEAD")
