import pytest


@pytest.mark.slow
def test_scoring_acts_on_numbers_list_and_diagram(user):
    user.click(user.window.metrics.punct.buttons["exclude"])
    assert (user.las, user.window.metrics.las.other.text()) == ("76.79", "76.87 with punct.")
    assert user.window.diagram.view.trees[1].arcs[-1].status.name == "UNSCORED"
    assert "LAS 75" in user.window.browser.lists.sentences.model().help(0, 0)
    user.menu("Scoring", "MWEs", "Flattened")
    assert not any(one.isChecked() for one in user.window.metrics.mwe.buttons.values())
    assert "mwe:flattened" in user.window.status.signature.text()


@pytest.mark.slow
def test_a_faulty_query_is_pointed_at_and_changes_nothing(user):
    count = user.query("gold.rel=obl").session.current.selection.count
    user.query("error=any gold.rell=x")
    assert user.session.current.selection.count == count == 46
    assert user.window.toolbar.query.selectedText() == "gold.rell"
    assert "Did you mean gold.rel?" in user.window.banner.message.text()


def test_tab_completes_a_query(user):
    user.press("Ctrl+L").type("system.re").press("Tab")
    assert user.window.toolbar.query.text() == "system.rel="
