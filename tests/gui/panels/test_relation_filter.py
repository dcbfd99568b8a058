import re

import pytest

from tests.support import FAULTS, conllu, sample

FALSE_OBL = FAULTS / "relation-filter-misses-false-positives"


def figures(user):
    return {one.title: one.value for one in user.window.metrics.figures.figures}


def opened(start, folder, gold, system):
    for name, sentences in (("gold", gold), ("system", system)):
        (folder / f"{name}.conllu").write_text(conllu(*sentences))
    return start(folder / "gold.conllu", folder / "system.conllu")


@pytest.mark.slow
@pytest.mark.parametrize("systems", [["udpipe"], ["udpipe-raw"], ["udpipe", "udpipe-swap"]])
def test_the_panel_is_the_relations_row_and_the_list_its_errors(start, systems):
    user = start(*(sample(f"english.{name}") for name in ("gold", *systems)))
    panel, parts = user.window.analysis, user.window.browser.lists.parts.switch.buttons
    user.session.change(system=user.session.current.workspace.names[-1])
    panel.show_analysis("relations")
    if len(systems) > 1:
        user.choose(user.wait().window.analysis.option_choosers["baseline"], "")
    (row,) = user.wait().window.analysis.table.sheet.frame.filter(key="obl").to_dicts()
    entry = next(one for one in user.session.current.relations if one.name == "obl")

    user.press("R").type("obl").press("Return")
    assert (user.las, user.window.metrics.uas.score.text()) == (f"{row['recall']:.2f}", f"{row['uas']:.2f}")
    missed, false = row["wrong"], row["system"] - row["system_correct"]
    assert figures(user) == {
        "Precision · F1": f"{row['precision']:.2f} · {row['f1']:.2f}",
        "Missed": str(missed),
        "False": str(false),
    }
    columns = (user.session.current.evaluation.column(one) for one in ("gold.rel", "system.rel", "error"))
    words = {at: word for at, word in enumerate(zip(*columns, strict=True)) if "obl" in word}
    errors = [at for at, word in words.items() if word[2] != "none"]
    assert sorted(user.session.current.words) == errors
    assert (entry.errors, entry.f1) == (len(errors), pytest.approx(row["f1"]))
    for part, count in (("gold", missed), ("system", false), ("all", len(words)), ("errors", len(errors))):
        assert len(user.click(parts[part]).session.current.words) == count
        assert parts[part].isChecked()
        assert panel.table.sheet.frame["key", "f1"].rows() == [("obl", row["f1"])]


def test_a_false_relation_is_an_error(start):
    user = start(FALSE_OBL / "gold.conllu", FALSE_OBL / "pred.conllu").press("R").type("obl").press("Return")
    assert user.place[1] == "Peru"
    assert figures(user) == {"Precision · F1": "50.00 · 66.67", "Missed": "0", "False": "1"}
    assert user.window.metrics.figures.figures[2].aside == "1 were nmod"


@pytest.mark.slow
def test_a_subtype_is_found_and_must_be_right(start, tmp_path):
    gold = ["was/2/aux:pass seen/0/root", "is/2/aux:pass told/0/root"]
    user = opened(start, tmp_path, gold, [gold[0], "is/2/aux told/0/root"])
    assert user.press("R").type("aux:pass").press("Return").place[1] == "is"
    assert "was labelled aux. In the gold it is aux:pass" in user.said
    assert (user.las, figures(user)["Missed"]) == ("50.00", "1")
    assert user.query("relation=aux").las == "100.00"
    assert not len(user.session.current.order)


@pytest.mark.slow
def test_a_click_narrows_the_lists_and_leaves_the_table(user):
    panel = user.query("relation=obl").window.analysis
    sheet, las = panel.table.sheet, user.las
    assert (sheet.where, panel.chip.text()) == ("relation=obl", "obl")
    user.click_cell(panel.table, 0, 0)
    assert len(user.session.current.words) == sheet.frame["mistakes"][0]
    assert panel.table.sheet is sheet
    assert user.las == las
    assert len(user.click(panel.chip).session.current.order) == 64
    assert (panel.chip.isVisible(), panel.table.sheet.where, user.las) == (False, "", "76.87")


@pytest.mark.slow
def test_the_picker_and_the_box_are_one_selection(user):
    toolbar = user.window.toolbar
    user.press("R").type("iobj").press("Space").type("obl").press("Return")
    assert toolbar.query.text() == "relation=iobj,obl"
    user.press("R").click(toolbar.relation.mode.buttons["but"]).press("Esc")
    assert (toolbar.query.text(), toolbar.relation.text()) == ("relation!=iobj,obl", "all but iobj, obl")
    errors = [entry.errors for entry in user.session.current.relations]
    assert errors == sorted(errors, reverse=True)


@pytest.mark.slow
def test_only_mwes_lists_those_of_either_tree(start, tmp_path):
    gold = ["Go/0/root", "Ann/0/root Lee/1/flat", "Tell/0/root Ann/1/iobj news/1/obj"]
    user = opened(start, tmp_path, gold, [*gold[:2], "Tell/0/root Ann/1/iobj news/2/flat"])
    metrics = user.window.metrics
    assert user.click(metrics.mwe.buttons["only"]).session.current.order.tolist() == [1, 2]
    assert metrics.mwe_note.text().startswith("MWEs are joined by flat.")
    assert user.press("N").place == ("3", "Ann")
    assert "Ann news" in user.said
    assert [one.label for one in user.window.diagram.view.trees[1].brackets] == ["flat false"]


@pytest.mark.slow
@pytest.mark.parametrize("relation", ["obl:agent", "nmod:poss", "punct", "nsubj"])
def test_findings_account_for_every_mistake_in_the_status_bar(user, qtbot, relation):
    user.query(f"relation={relation}")
    table = user.window.analysis.table
    qtbot.waitUntil(lambda: table.sheet is not None and table.sheet.where == f"relation={relation}")
    in_findings = sum(map(int, re.findall(r"(\d+) (?:mistakes?|more)\b", table.sheet.note)))
    assert f" {in_findings} mistakes " in user.window.statusBar().found.text()
