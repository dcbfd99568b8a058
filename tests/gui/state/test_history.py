from treeviewer.gui.state.history import QueryHistory, Step


def test_a_new_query_drops_those_ahead():
    history = QueryHistory()
    for query in ("a", "b", "b"):
        history.record(Step(query))
    assert history.step(-1).query == "a"
    history.record(Step("a"))
    assert history.can_step(1)
    history.record(Step("c"))
    assert not history.can_step(1)
    assert [history.step(-1).query, history.step(-1).query, history.can_step(-1)] == ["a", "", False]
