from treeviewer.gui.state.history import QueryHistory


def test_a_new_query_drops_those_ahead():
    history = QueryHistory()
    for query in ("a", "b", "b"):
        history.record(query)
    assert history.step(-1) == "a"
    history.record("a")
    assert history.can_step(1)
    history.record("c")
    assert not history.can_step(1)
    assert [history.step(-1), history.step(-1), history.can_step(-1)] == ["a", "", False]
