import gc
import random

import polars as pl
import pytest

from treeviewer.base.columns import VALUE, codes, dictionary, distinct, holds


@pytest.mark.slow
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


@pytest.mark.parametrize("rows", [0, 6, 6000])
def test_a_column_may_have_no_value_and_an_empty_dictionary(rows):
    column = pl.Series([None] * rows, dtype=dictionary("never used"))
    assert not holds(column, VALUE == "Perf").any()
    assert distinct(column)[0].to_list() == [None] * min(rows, 1)


@pytest.mark.parametrize("rows", [6, 6000])
@pytest.mark.parametrize("kind", ["dictionary", "enum", "text"])
def test_short_and_long_columns_agree_with_plain_python(rows, kind):
    names = [f"v{number}" for number in range(12)]
    dtype = {"dictionary": dictionary("test"), "enum": pl.Enum(names), "text": pl.String}[kind]
    pl.Series(names, dtype=dtype)  # The dictionary also has values that the column lacks.
    texts = random.Random(1).choices([*names[2:], None], k=rows)
    column = pl.Series(texts, dtype=dtype)
    values, slots = distinct(column)
    assert values.gather(slots).to_list() == texts
    assert len(values) == len(set(texts))
    for wanted in (names[:1], names[2:4], names[1:]):
        assert holds(column, VALUE.is_in(wanted)).tolist() == [text in wanted for text in texts]
    assert holds(column, VALUE != "v3").tolist() == [text not in ("v3", None) for text in texts]
