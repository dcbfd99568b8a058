import gc

import polars as pl

from treeviewer.base.columns import codes, dictionary


def test_a_code_keeps_its_text_after_its_column_is_gone():
    def coded(*texts):
        # A dictionary of its own, which no other test's column can keep alive.
        numbers = codes(pl.Series(texts, dtype=dictionary("short-lived"))).tolist()
        gc.collect()
        return numbers

    noun, verb = coded("NOUN", "VERB")
    adjective, *again = coded("ADJ", "VERB", "NOUN")
    assert again == [verb, noun]
    assert adjective not in again
