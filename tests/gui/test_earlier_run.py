import pytest

from tests.support import conllu


def parse(*labels):
    """Four sentences whose subjects have these labels."""
    nouns = ("Cats", "Dogs", "Owls", "Bees")
    return conllu(*(f"{noun}/2/{label} sleep/0/root" for noun, label in zip(nouns, labels, strict=True)))


@pytest.fixture
def rewrite(start, tmp_path):
    (tmp_path / "gold.conllu").write_text(parse(*["nsubj"] * 4))
    (system := tmp_path / "parser.conllu").write_text(parse("obj", "obj", "obj", "nsubj"))
    user = start(tmp_path / "gold.conllu", system)

    def write(text):
        system.write_text(text)
        user.window.files.check_disk()
        user.window.files.check_disk()
        return user.wait()

    write.user = user
    return write


@pytest.mark.slow
def test_the_change_is_said_and_its_words_open(rewrite):
    user = rewrite.user
    bar = user.window.run_banner
    assert not bar.isVisible()
    for sentence in range(3):
        user.session.cursor.go_to(sentence, 2 * sentence)
        user.wait().press("1")
    rewrite(parse("nsubj", "obj", "iobj", "advmod"))
    assert bar.message.text() == (
        "parser has changed on disk. LAS 62.50 → 62.50 (+0.00). "
        "1 of your 3 marked mistakes is fixed, 1 still wrong, 1 wrong otherwise."
    )
    assert user.session.current.workspace.names == ["parser"]
    assert [button.text() for button in bar.buttons] == ["1 Word Fixed", "1 Word Broken", "Show Notes"]
    for button, form in zip(bar.buttons, ("Cats", "Bees"), strict=False):
        state = user.click(button).session.current
        assert state.evaluation.column("gold.form").filter(state.selection.rows).to_list() == [form]
        assert state.workspace.names == ["parser", "parser (earlier)"]
    user.click(bar.buttons[2])
    fates = user.window.browser.notes.table.sheet.frame["now"].to_list()
    assert fates == ["fixed", "still wrong", "wrong otherwise"]

    rewrite(parse(*["nsubj"] * 4))
    assert "LAS 62.50 → 100.00 (+37.50). 2 of your 2 marked mistakes are fixed." in bar.message.text()
    assert user.session.current.workspace.names == ["parser"]


@pytest.mark.slow
def test_the_same_trees_again_are_no_news_and_lose_no_earlier_run(rewrite):
    better = parse("nsubj", "obj", "obj", "nsubj")
    rewrite(better)
    user = rewrite("# saved again\n" + better)
    assert not user.window.run_banner.isVisible()
    user.menu("File", "Compare with the Earlier Run")
    assert "62.50 → 75.00" in user.window.run_banner.message.text()


def test_a_system_that_is_chosen_before_it_arrives_is_not_drawn_yet(rewrite):
    user = rewrite.user
    user.session.looks.also_shown = ["parser (earlier)"]
    user.window.diagram.rebuild()
    assert len(user.window.diagram.built.whole.trees) == 2


@pytest.mark.slow
def test_the_bar_offers_to_write_kept_exports_again(rewrite, tmp_path):
    user, table = rewrite.user, tmp_path / "scores.tex"
    user.window.analysis.show_analysis("metrics")
    dialog = user.wait().press("Ctrl+T").dialog
    dialog.keep.setChecked(True)
    user.click(dialog.save).name_file(table)
    assert "62.50" in table.read_text("utf-8")
    rewrite(parse("obj", "nsubj", "nsubj", "nsubj"))
    user.click(next(one for one in user.window.run_banner.buttons if one.text() == "Write Kept Exports"))
    assert "87.50" in table.read_text("utf-8")


@pytest.mark.slow
def test_news_of_a_run_leaves_the_status_bars_message_alone(rewrite):
    rewrite.user.session.message.emit("Wrote 1 export.")
    assert rewrite(parse(*["nsubj"] * 4)).window.status.currentMessage() == "Wrote 1 export."
