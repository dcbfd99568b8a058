from tests.support import sample


def test_the_list_sorts_searches_and_keeps_errors_only(user):
    lists = user.window.browser.lists
    header = lists.sentences.horizontalHeader()
    user.click(
        header.viewport(), header.rect().translated(header.sectionViewportPosition(1) + 12, 8).topLeft()
    )
    assert user.place[0] == "en-17"
    assert (
        len(
            user.click(
                lists.errors_only, lists.errors_only.rect().translated(8, 8).topLeft()
            ).session.current.order
        )
        == 64 - 14
    )
    assert user.press("Ctrl+F").type("OWLS").place[0] == "en-01"
    assert lists.count.text().startswith("1 of 64")


def test_the_word_list_shows_matches_in_context(user):
    user.query("book").click_tab(user.window.browser.tabs, "Words")
    model = user.window.browser.lists.words.model()
    assert [model.index(0, column).data().strip() for column in range(1, 5)] == [
        "book",
        "about owls .",
        "obj",
        "nmod",
    ]


def test_the_counts_in_the_metrics_panel_and_the_list_agree(start):
    user = start(sample("hebrew.gold"), sample("hebrew.udpipe-raw"))
    table, listed = user.window.metrics.table, user.session.current.sentences
    for row, column in ((2, "head"), (3, "label"), (4, "unaligned")):
        assert (
            user.click_cell(table, row, 1).session.current.selection.count
            == listed[column].sum()
            == int(table.sheet.frame["Corpus"][row])
        )
