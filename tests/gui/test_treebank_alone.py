import json
from collections import Counter

import pytest

from tests.support import sample

GOLD = sample("english.gold")
ROWS = [line.split("\t") for line in GOLD.read_text("utf-8").splitlines()]
TAGS = Counter(row[3] for row in ROWS if row[0].isdecimal())


def test_counts_open_their_words(start):
    user = start(GOLD)
    panel = user.window.analysis
    user.choose(panel.option_choosers["by"], "upos")
    assert dict(panel.table.sheet.frame.select("key", "count").rows()) == TAGS
    user.click_cell(panel.table, 0, 1)
    assert user.window.session.current.selection.count == max(TAGS.values())


@pytest.mark.slow
def test_a_comparison_has_no_tab_of_counts(user):
    assert "Counts" not in user.window.analysis.tabs.names


@pytest.mark.slow
def test_notes_are_listed_and_reported(start, run, tmp_path):
    user, project, report = start(GOLD), tmp_path / "p.treeviewer", tmp_path / "r.html"
    user.click_word(1)
    user.press("A")
    user.type("look again")
    user.press("Return", "Ctrl+S")
    user.name_file(project)
    (table,) = json.loads(run("errors", project, "--notes", "--format", "json").out)["tables"]
    assert [(row["note"], row["id"]) for row in table["rows"]] == [("look again", 2)]
    assert run("errors", project).status == 2
    assert run("report", project, "--notes", "-o", report).status == 0
    page = report.read_text("utf-8")
    assert all(
        text in page for text in ("look again", "Counts by part of speech", f"{TAGS.total()} words in")
    )
    assert "against" not in page and ">LAS<" not in page
