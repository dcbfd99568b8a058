"""Files and queries that are about MWEs or tags, not arcs."""

import pytest

from tests.support import sample

COLUMNS = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


def cupt(*sentences):
    """Each word is form/MWE, and hangs under the first."""
    text = COLUMNS
    for sentence in sentences:
        for at, (form, mwe) in enumerate((word.split("/") for word in sentence.split()), 1):
            arc = "0\troot" if at == 1 else "1\tobj"
            text += f"{at}\t{form}\t{form}\tX\t_\t_\t{arc}\t_\t_\t{mwe}\n"
        text += "\n"
    return text


def test_an_mwe_taggers_output_opens_on_its_scores_and_errors(start, tmp_path):
    (tmp_path / "gold.cupt").write_text(cupt("give/1:VID up/1", "take/1:LVC part/1", "eat/* it/*"))
    (tmp_path / "system.cupt").write_text(cupt("give/1:VID up/1", "take/* part/*", "eat/1:VID it/1"))
    user = start(tmp_path / "gold.cupt", tmp_path / "system.cupt")
    metrics = user.window.metrics
    assert (metrics.others[0].score.text(), metrics.las.isVisible()) == ("50.00", False)
    assert user.window.analysis.analysis.tab == "MWEs"
    assert user.window.bar.place.text() == "Wrong MWE 1 of 1"
    assert user.said == "The expression “take part” (LVC) was missed."
    assert user.press("N").said.startswith("“eat it” was taken for an expression")
    assert user.press("N").place[1] == "take"


@pytest.mark.slow
def test_a_query_for_wrong_tags_walks_and_says_them(user):
    user.query("lost.UPOS=true").press("N")
    column, word = user.session.current.evaluation.column, user.session.cursor.word
    assert user.window.bar.place.text().startswith("Wrong tag")
    assert f"was tagged {column('system.upos')[word]}; it should be {column('gold.upos')[word]}." in user.said
    assert user.query("lost.UPOS=true error=head").window.bar.place.text().startswith("Mistake")


@pytest.mark.slow
def test_raw_text_with_many_words_split_otherwise_says_so_first(start):
    user = start(sample("hebrew.gold"), sample("hebrew.udpipe-raw"))
    assert [figure.title for figure in user.window.metrics.figures.figures[:2]] == [
        "Words F1",
        "Sentences F1",
    ]
    reason = user.window.analysis.head.opening.lines[0]
    assert reason.isVisible() and "of the words differently" in reason.message.text()
    assert user.query("lost.UPOS=true").window.bar.place.text().startswith("Wrong tag")
