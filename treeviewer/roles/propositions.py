"""The predicates of one sentence with their arguments, for the diagram."""

from collections import defaultdict

import numpy as np
from msgspec import Struct

from treeviewer.base.columns import Ints
from treeviewer.roles.annotation import NO_SENSE
from treeviewer.roles.matching import ROLE_ERRORS
from treeviewer.roles.role_table import RoleTable


class Path(Struct, frozen=True):
    text: str
    """As in `↑xcomp↓nsubj`."""
    rows: tuple[int, ...]
    """The words along it as rows of the comparison, from the predicate to the argument."""


class Argument(Struct, frozen=True):
    row: int
    """Its row in the role table."""
    word_row: int
    gold_role: str | None
    system_role: str | None
    error: str
    """One of ROLE_ERRORS."""
    gold_path: Path | None
    """None where that side lacks one of the words, or its tree does not join them."""
    system_path: Path | None


class Proposition(Struct, frozen=True):
    predicate_row: int
    gold_roleset: str | None
    """None where the word is no predicate on that side; its lemma where no roleset is given."""
    system_roleset: str | None
    arguments: tuple[Argument, ...]


def propositions(table: RoleTable, sentence: int) -> list[Proposition]:
    """Those of a gold sentence, in the order of their rows."""
    matching = table.matching
    rows = _stretch(table.sentence, sentence)
    arguments: dict[int, list[Argument]] = defaultdict(list)
    items = matching.items[rows].select("predicate", "word", "gold", "system").iter_rows()
    paths = zip(_paths(table, "gold", rows), _paths(table, "system", rows), strict=True)
    for row, ((predicate, word, gold, system), both) in enumerate(zip(items, paths, strict=True), rows.start):
        arguments[predicate].append(
            Argument(row, word, gold, system, ROLE_ERRORS[matching.error[row]], *both)
        )
    predicates = matching.predicates[_stretch(matching.predicates["sentence"].to_numpy(), sentence)]
    return [
        Proposition(
            row,
            _roleset(table, "gold", row, gold),
            _roleset(table, "system", row, system),
            tuple(arguments[row]),
        )
        for row, gold, system in predicates.select("predicate", "gold", "system").iter_rows()
    ]


def _stretch(sentences: Ints, sentence: int) -> slice:
    # With bounds of another type, numpy would first convert the whole array.
    bounds = np.array([sentence, sentence + 1], sentences.dtype)
    return slice(*np.searchsorted(sentences, bounds).tolist())


def _roleset(table: RoleTable, side: str, row: int, written: str | None) -> str | None:
    if written != NO_SENSE:
        return written
    return str(table.syntax[side].lemma[int(table.words.side(side).word[row])])


def _paths(table: RoleTable, side: str, rows: slice) -> list[Path | None]:
    syntax, system_row = table.syntax[side], table.words.comparison.system_row
    paths = syntax.paths(*table.pairs(side, rows))
    found: list[Path | None] = []
    for pair, text in enumerate(paths.texts(syntax.treebank.words["deprel"])):
        words = paths.words(pair) if side == "gold" else system_row[paths.words(pair)]
        found.append(None if text is None else Path(text, tuple(words.tolist())))
    return found
