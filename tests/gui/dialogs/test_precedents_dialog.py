import pytest

from tests.tables.test_precedents import GOLD, NOUN, RELABELLED, TRAIN


@pytest.mark.slow
def test_the_link_opens_drawn_examples_and_a_count_its_sentences(start, tmp_path):
    paths = [tmp_path / f"{name}.conllu" for name in ("gold", "system", "train")]
    for path, content in zip(paths, (GOLD, RELABELLED, TRAIN), strict=True):
        path.write_text(content, "utf-8")
    user = start(*paths[:2])
    link = user.window.bar.precedents
    assert user.click_word(NOUN) and link.isHidden()
    user.window.files.set_training(str(paths[2]))
    user.wait().click_word(NOUN)
    assert link.text() == "training has obl 4, nmod 1"
    dialog = user.click(link).dialog
    assert [count.text() for count in dialog.counts] == ["4 sentences", "1 sentence"]
    assert [one.accessibleName() for one in dialog.previews] == [
        "lay in Bed .",
        "a b lay in bed .",
        "read in bed .",
    ]
    assert not any(one.image.isNull() for one in dialog.previews)
    assert all(dialog.rect().contains(one.geometry()) for one in dialog.previews)
    user.click(dialog.counts[0])
    assert user.dialog is None and user.session.current.workspace.gold.file.endswith("train.conllu")
    assert user.session.current.selection.summary() == "4 words in 4 sentences"
