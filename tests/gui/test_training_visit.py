import pytest

from tests.tables.test_training import GOLD, SYSTEM, TRAIN


@pytest.fixture
def user(start, tmp_path):
    for name, text in {"gold": GOLD, "system": SYSTEM, "train": TRAIN}.items():
        (tmp_path / name).write_text(text)
    user = start(tmp_path / "gold", tmp_path / "system")
    user.window.files.set_training(str(tmp_path / "train"))
    user.wait().query("gold.upos=NUM").press("N", "N").window.show_analysis("conventions")
    return user.wait()


def open_training(user):
    table = user.window.analysis.table
    user.click_cell(table, 0, [column.key for column in table.sheet.columns].index("train_words"))
    state = user.session.current
    assert state.workspace.gold.file.endswith("train")
    assert (state.selection.count, state.evaluation.is_alone) == (20, True)
    assert "training file" in user.window.banner.message.text()


@pytest.mark.slow
def test_a_count_opens_the_training_sentences_and_back_returns(user):
    place, store = user.place, user.session.store
    open_training(user)
    assert user.session.store is not store
    user.query("gold.upos=VERB").press("Alt+Left")
    assert user.session.current.selection.count == 20
    user.press("Alt+Left")
    state = user.session.current
    assert (state.workspace.names, state.selection.query, user.place) == (["system"], "gold.upos=NUM", place)
    assert user.session.store is store
    assert user.window.analysis.analysis.name == "conventions"
    assert not user.window.banner.isVisible()
    open_training(user)
    user.click(user.window.banner.buttons[0]).press("Alt+Left")
    assert (user.session.current.workspace.names, user.session.current.selection.query) == (["system"], "")


@pytest.mark.slow
def test_other_files_end_the_visit(user, tmp_path):
    open_training(user)
    user.open(tmp_path / "system").press("Alt+Left", "Alt+Left")
    assert user.session.current.workspace.gold.file.endswith("system")
    assert not user.window.banner.isVisible()


@pytest.mark.slow
def test_the_mark_on_a_kind_opens_the_training_sentences(user):
    user.press("Escape").window.show_analysis("findings")
    table = user.wait().window.analysis.table
    table.setFixedSize(480, 120)
    user.wait()
    assert table.verticalHeader().defaultSectionSize() < 2 * table.fontMetrics().height()
    table.grab()
    user.click(table.viewport(), table.itemDelegate().badges[0].center().toPoint())
    assert user.session.current.workspace.gold.file.endswith("train")
    assert user.session.current.selection.count == 20


@pytest.mark.slow
def test_a_training_file_with_the_same_conventions_says_so_once(start, tmp_path):
    for name, text in {"gold": GOLD, "system": SYSTEM, "train": GOLD}.items():
        (tmp_path / name).write_text(text)
    user, messages = start(tmp_path / "gold", tmp_path / "system"), []
    user.session.message.connect(messages.append)
    user.window.files.set_training(str(tmp_path / "train"))
    user.wait().window.show_analysis("conventions")
    panel = user.wait().window.analysis
    assert "The training file was added. See the Training tab." in messages
    assert panel.table._empty_text == panel.table.sheet.note != "" and not panel.note.isVisible()


@pytest.mark.slow
def test_undo_goes_on_after_a_visit(user):
    assert len(user.press("A").type("mine").press("Return").notes) == 1
    open_training(user)
    assert not user.window.annotator.undo_stack.canUndo()
    user.press("A").type("in training").press("Return", "Alt+Left")
    assert [text for _, _, text in user.notes] == ["mine"]
    assert user.press("Ctrl+Z").notes == []
    assert len(user.press("Ctrl+Shift+Z").notes) == 1
