import polars as pl
import pytest

from tests.support import conllu, read
from treeviewer.analysis.review.variation import variations
from treeviewer.base.columns import dictionary
from treeviewer.scoring.options import Scoring


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_markers_the_last_counts_whichever_was_read_first(order):
    but, into, beside = markers = [f"{word}{order}" for word in ("but", "into", "beside")]
    pl.Series(markers[::order]).cast(dictionary("lowered"))

    def sentence(preposition, label):
        return f"ran/0/root {but}/4/cc {preposition}/4/case town/1/{label}"

    usual = [sentence(into, "obl")] * 3
    gold = read(conllu(*usual, sentence(into, "conj"), sentence(beside, "nmod")))
    # Word 15 is "town" in the fourth sentence. The fifth has another preposition, so it may differ.
    assert variations(gold, None, Scoring()).select("word", "rel").rows() == [(15, "obl")]
