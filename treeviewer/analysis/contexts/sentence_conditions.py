"""What can be said of a whole sentence, as a query and as a test of all sentences at once."""

from collections.abc import Callable, Iterator
from functools import partial

import polars as pl
from msgspec import Struct

from treeviewer.base.columns import Mask, distinct
from treeviewer.query.building import equals, matches, negate
from treeviewer.query.syntax import Node
from treeviewer.query.word_table import documents, verb_counts
from treeviewer.treebank.treebank import Treebank

_MOST_VALUES = 50
_LONGEST_VALUE = 200
_OWN_KEYS = ("sent_id", "text")
_FINAL_PUNCTUATION = r"\p{P}$"
_LOWER_CASE_START = r"^\p{Ll}"


class SentenceCondition(Struct, frozen=True, eq=False):
    phrase: str
    """What follows the noun, as in "sentences with a multiword token"."""
    query: Node
    holds: Mask
    """Which sentences meet it."""


def multiword_condition(treebank: Treebank) -> SentenceCondition:
    query = equals("sentence.mwt", "true")
    return SentenceCondition("with a multiword token", query, treebank.has_multiword_token)


def sentence_conditions(treebank: Treebank) -> list[SentenceCondition]:
    """Those that some sentences meet and others do not. Of two with the same sentences, the plainer leads."""
    return [one for one in _all_conditions(treebank) if one.holds.any() and not one.holds.all()]


def _all_conditions(treebank: Treebank) -> Iterator[SentenceCondition]:
    yield multiword_condition(treebank)
    keys = treebank.comments["text"].str.extract(r"^#\s*([\w.\[\]:-]+)\s*=").drop_nulls().unique().sort()
    for key in keys.filter(~keys.is_in(_OWN_KEYS)):
        yield from _of_values(
            treebank.comment(key), f"whose {key} is", partial(equals, f"sentence.meta.{key}")
        )
    yield from _of_values(treebank.files, "from the file", partial(equals, "sentence.file"))
    yield from _of_values(
        treebank.sent_ids.str.extract(r"^(\p{L}+)"),
        "whose id starts with",
        lambda letters: matches("sentence.id", rf"^{letters}(\P{{L}}|$)"),
    )
    yield from _of_values(documents(treebank), "from the document", partial(equals, "sentence.doc"))
    yield SentenceCondition("with no verb", equals("sentence.verbs", 0), verb_counts(treebank) == 0)
    yield SentenceCondition(
        "with no final punctuation",
        negate(matches("sentence.text", _FINAL_PUNCTUATION)),
        ~treebank.texts.str.contains(_FINAL_PUNCTUATION).to_numpy(),
    )
    yield SentenceCondition(
        "with a lower-case start",
        matches("sentence.text", _LOWER_CASE_START),
        treebank.texts.str.contains(_LOWER_CASE_START).to_numpy(),
    )


def _of_values(column: pl.Series, phrase: str, query: Callable[[str], Node]) -> Iterator[SentenceCondition]:
    """One for each value, where there are few. To lack a value counts as having another."""
    if column.n_unique() - bool(column.null_count()) > _MOST_VALUES:
        return
    values, slots = distinct(column)
    for value, slot in sorted((value, slot) for slot, value in enumerate(values) if value):
        if len(value) <= _LONGEST_VALUE:
            yield SentenceCondition(f"{phrase} “{value}”", query(value), slots == slot)
