"""One registration is enough for the command line, the API and the window."""

import pytest

import treeviewer
from tests.support import conllu, read, sample
from treeviewer.scoring.metrics import METRICS, Metric
from treeviewer.tables.analysis import Analysis, TableOption
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.sheets.sheet import Column, Row, Sheet

GOLD = conllu("a/2/det b/0/root c/2/obj d/3/nmod")
SYSTEM = conllu("a/3/det b/0/root c/2/obj d/1/obl")


def written(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.conllu").write_text(text)
    return [folder / f"{name}.conllu" for name in texts]


@pytest.mark.slow
def test_a_new_metric(monkeypatch, tmp_path, run, start):
    either = Metric(
        "HOL", "Right head or label", lambda s: s.words(s.comparison.right_head | s.comparison.right_label)
    )
    monkeypatch.setitem(METRICS, "HOL", either)
    files = written(tmp_path, gold=GOLD, a=SYSTEM, b=GOLD)
    assert run("score", *files, "--format", "json").json["systems"][0]["metrics"]["HOL"]["f1"] == 75
    assert run("compare", *files, "--metric", "HOL", "--format", "json").json["pairs"][0]["difference"] == 25
    assert treeviewer.compare(*files).scores["HOL"].correct == 3

    user = start(*files)
    table = user.all_metrics()
    row = [cells[0] for cells in table.sheet.cells()].index("HOL")
    assert table.sheet.cells()[row][3] == "75.00"
    user.click_cell(table, row, 1)
    assert (user.session.current.selection.count, user.place[1]) == (1, "d")


def test_a_new_analysis(monkeypatch, tmp_path, run, start):
    def compute(request):
        found = request.evaluation.select(f"error={request.options['error']}").count
        return Sheet.of("Tally", [Column("words", "Words", "count")], [Row({"words": found})])

    option = TableOption("error", "Error", lambda _: {"head": "Head", "label": "Label"})
    monkeypatch.setitem(ANALYSES, "tally", Analysis("tally", "Tally", "Tally", compute, options=(option,)))
    files = written(tmp_path, gold=GOLD, a=SYSTEM)
    tables = run("score", *files, "--table", "tally", "--format", "json").json["tables"]
    assert tables[0]["rows"] == [{"words": 2}]
    assert treeviewer.compare(*files).analysis("tally", error="label").item() == 0

    user = start(*files)
    panel = user.window.analysis
    panel.show_analysis("tally")
    assert user.wait() and panel.table.sheet.cells() == [["2"]]
    assert user.choose(panel.option_choosers["error"], "label") and panel.table.sheet.cells() == [["0"]]


def on_screen(user):
    """All that the panels show, with every analysis opened in turn."""
    window, shown = user.window, {}
    for name, analysis in ANALYSES.items():
        if analysis.applies(user.session.current.workspace) and not analysis.slow:
            window.analysis.show_analysis(name)
            shown[name] = user.wait().window.analysis.table.sheet.cells()
    window.analysis.show_analysis("relations")
    user.wait()
    for view in (window.browser.lists.sentences, window.browser.lists.words):
        model = view.model()
        shown[view.accessibleName()] = [model.cells(row) for row in range(model.rowCount())]
    trees, explanation = window.diagram.view.trees, user.said
    return shown | {"headline": user.las, "trees": trees, "explanation": explanation}


@pytest.mark.slow
def test_every_panel_follows_a_corrected_gold_and_the_window_keeps_its_place(start, tmp_path):
    text = sample("english.gold").read_text("utf-8")
    line = next(line for line in text.splitlines() if line.startswith("8\ttelescope"))
    cells = line.split("\t")
    (corrected,) = written(
        tmp_path, gold=text.replace(line, "\t".join([*cells[:6], "4", "nmod", *cells[8:]]))
    )
    systems = sample("english.udpipe"), sample("english.udpipe-swap")

    def at_the_word(gold):
        user = start(gold, *systems).query("gold.upos=NOUN").press("G").type("en-02").press("Return", "N")
        assert user.press("N").place == ("en-03", "house")
        return user.press("P")

    user = at_the_word(sample("english.gold"))
    assert user.place == ("en-02", "telescope")
    before = on_screen(user)
    user.session.change(workspace=user.session.current.workspace.with_gold(read(corrected)))
    assert user.wait().place == ("en-02", "telescope")
    assert user.window.analysis.table.sheet.cells() != before["relations"]
    after = on_screen(user)
    # The headline is of the selection: the 165 nouns, of which one more is now right.
    assert (before["headline"], after["headline"]) == (f"{100 * 109 / 165:.2f}", f"{100 * 110 / 165:.2f}")
    assert after == on_screen(at_the_word(corrected))
