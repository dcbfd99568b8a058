import pytest

from tests.support import sample


@pytest.mark.slow
def test_the_list_sorts_searches_and_keeps_errors_only(user):
    lists = user.window.browser.lists
    user.press("Ctrl+F").choose(lists.order, "-words")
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
    assert user.window.browser.count.text().strip() == "1"


def test_the_word_list_shows_matches_in_context(user):
    user.query("book").click_tab(user.window.browser.tabs, "Words")
    model = user.window.browser.lists.words.model()
    assert model.cells(0) == ["She read the kids a book about owls .", "obj of read", "nmod of kids"]


@pytest.mark.slow
def test_the_counts_in_the_metrics_panel_and_the_list_agree(start):
    user = start(sample("hebrew.gold"), sample("hebrew.udpipe-raw"))
    listed, figures = user.session.current.sentences, user.window.metrics.figures
    for title, column in (("Wrong heads", "head"), ("Wrong labels only", "label")):
        number = next(value for _, name, value in figures.rows if name.text() == title)
        shown = int(number.text())
        number.click()
        assert user.wait().session.current.selection.count == listed[column].sum() == shown
        user.press("Esc")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "direction"), [("hebrew", -1), ("chinese", 1)])
def test_a_word_of_the_running_text_is_clicked_where_it_is_written(start, name, direction):
    user = start(sample(f"{name}.gold"), sample(f"{name}.udpipe-raw"))
    text = user.window.header.text
    first, last = text.words[0], text.words[-2]
    assert direction * (text.bounds_of(last.row).left() - text.bounds_of(first.row).left()) > 0
    assert (text.bounds_of(first.row).left() > text.width() / 2) == (direction < 0)
    for word in (last, first):
        chosen = user.click(text, text.bounds_of(word.row).center().toPoint()).session.cursor.word
        assert text.words[chosen].start == word.start
