"""The window, the commands, the API and the report give the recount's numbers for one project."""

import html
import re

import pytest

import treeviewer
from tests.properties.cases import make_case


def shown(score):
    return "n/a" if score is None else f"{score:.2f}"


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(100, 103))
def test_every_surface_agrees(seed, tmp_path, run, start):
    case = make_case(seed, tmp_path)
    where, relations = case.where.text, case.sheet("relations")
    score = case.score(case.current, "LAS")
    counts, asked = (
        case.counts(case.current, "LAS"),
        [case.project, "--system", case.current, "--where", where],
    )

    systems = {one["name"]: one for one in run("score", *asked, "--format", "json").json["systems"]}
    assert (
        tuple(systems[case.current]["metrics"]["LAS"][key] for key in ("correct", "gold", "system")) == counts
    )
    ranked = {
        one["name"]: shown(one["score"]) for one in run("compare", *asked, "--format", "json").json["systems"]
    }
    assert ranked == {name: shown(case.score(name, "LAS")) for name in "abc"}
    table = run("score", *asked, "--table", "relations", "--format", "json").json["tables"][0]
    assert table["rows"] == relations.records()
    assert len(run("errors", *asked, "--format", "json").json["words"]) == counts[1] - counts[0]

    result = treeviewer.compare(case.project).system(case.current).where(where)
    assert (result.scores["LAS"].correct, result.scores["LAS"].gold, result.scores["LAS"].system) == counts
    assert result.analysis("relations").to_dicts() == relations.records()

    assert run("report", *asked, "-o", tmp_path / "report.html").status == 0
    rows = re.findall(r"(?s)<tr>(.*?)</tr>", (tmp_path / "report.html").read_text("utf-8"))
    cells = [
        [html.unescape(re.sub("<.*?>", "", cell)) for cell in re.findall(r"<td.*?>(.*?)</td>", row)]
        for row in rows
    ]
    assert all(row in cells for row in relations.cells())
    assert {row[1] for row in cells if row[:1] == [case.current]} - set("abc") == {shown(score)}
    assert [shown(score) in row for row in cells if row[:1] == ["LAS"]] == [True]

    user = start(case.project)
    user.choose(user.window.toolbar.system, case.current)
    assert user.las == shown(case.recount.score(case.current, "LAS"))
    if where:
        user.query(where)
        assert shown(score) in next(row for row in user.all_metrics().sheet.cells() if row[0] == "LAS")
    user.window.analysis.show_analysis("relations")
    user.choose(user.wait().window.analysis.option_choosers["baseline"], "")
    assert user.window.analysis.table.sheet.cells() == relations.cells()
