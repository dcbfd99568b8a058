from pathlib import Path

import pytest

import treeviewer
from tests.support import corpus, sample

GOLD = Path(__file__).parents[1] / "cases" / "empty-nodes" / "gold.conllu"


def test_they_are_found_through_the_word_before():
    result = treeviewer.compare(GOLD)
    found = result.search("gold.empty_nodes>0").select("form", "gold.empty_form")
    assert found.rows() == [("another", "made"), ("can", "swim")]
    assert result.search("gold.child(empty_form=swim)")["form"].to_list() == ["swim"]
    assert treeviewer.compare(sample("french.gold")).search("has(gold.empty_upos)").is_empty()


def test_several_in_a_row_and_one_before_all_words():
    lines = GOLD.read_text("utf-8").splitlines(keepends=True)
    node = "{}\t{}\t_\tX\t_\t_\t_\t_\t3:dep\t_\n"
    text = "".join(
        [*lines[:2], node.format("0.1", "so"), *lines[2:9], node.format("6.2", "up"), *lines[9:11]]
    )
    words = treeviewer.compare(text).where("gold.empty_nodes>0")
    assert words.table("gold.form", "gold.empty_nodes", "gold.empty_form").rows() == [
        ("One", 1, "so"),
        ("another", 2, "made up"),
    ]


def test_all_of_ewt_are_found():
    path = corpus("en_ewt/gold.conllu")
    ids = (line.split("\t")[0] for line in path.read_text("utf-8").splitlines() if "\t" in line)
    expected = sum("." in one and not one.startswith("#") for one in ids)
    assert treeviewer.compare(path).table("gold.empty_nodes").to_series().sum() == expected > 0


@pytest.mark.slow
@pytest.mark.parametrize("files", [1, 2])
def test_they_are_selected_by_key_and_mouse(start, files):
    user = start(*[GOLD] * files)
    user.query("gold.empty_form=made")
    diagram = user.window.diagram
    diagram.setFocus()
    user.press("Right")
    assert "Empty node 6.1, “made”: conj of “made”." in user.said
    user.press("Left")
    assert "“another”" in user.said
    user.click(diagram.viewport(), user.point_of(lambda spot: spot.kind == "node"))
    assert "Empty node 6.1" in user.said
