"""The table of roles, with its fields: a row for each predicate, argument and role of either file."""

from string import ascii_uppercase
from typing import Any

import numpy as np
import polars as pl

from treeviewer.base.columns import Ints, Mask, gather, named, take
from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.query.fields import Field, FieldTable, flag
from treeviewer.query.word_table import SIDES, WordTable
from treeviewer.roles.boundaries import BOUNDARIES, boundary_classes, spans
from treeviewer.roles.features import FEATURES, POSITIONS, VOICES, Syntax
from treeviewer.roles.matching import ROLE_ERRORS, Matching
from treeviewer.scoring.comparison import Side
from treeviewer.scoring.labels import compared_labels


class RoleTable(FieldTable):
    """Trees are taken as annotated: the punctuation and MWE settings do not act on roles."""

    def __init__(self, words: WordTable) -> None:
        super().__init__([*ROLE_FIELDS, *map(_of_argument, words.fields.values())])
        self.words = words
        self.searched = words.searched
        self.matching = Matching(words.comparison)
        self.problems = self.matching.problems
        items = self.matching.items
        self.word_row: Ints = items["word"].to_numpy()
        self.predicate_row: Ints = items["predicate"].to_numpy()
        self.sentence: Ints = items["sentence"].to_numpy()
        """Each row's gold sentence, ascending; -1 in a sentence that only the system has."""
        self.in_gold: Mask = items["gold"].is_not_null().to_numpy()
        self.predicted: Mask = items["system"].is_not_null().to_numpy()
        self.right: Mask = self.matching.error == 0
        self.syntax = {side: Syntax(words.side(side).annotated) for side in SIDES}

    def __len__(self) -> int:
        return len(self.word_row)

    @property
    def visible(self) -> Mask:
        return self.words.comparison.kept[self.predicate_row]

    @lazy
    def missing(self) -> Mask:
        """The gold arguments in text that the system file lacks."""
        return self.words.comparison.missing[self.predicate_row]

    @lazy
    def in_system(self) -> Mask:
        """The rows in the system's total. Missing ones are, so that leaving them out cannot pay."""
        return self.predicted | self.missing

    def fold(self, name: str, value: str) -> str:
        return self.words.fold(name, value)

    def words_on(self, side: str) -> tuple[Side, Ints]:
        found, word = self.words.words_on(side)
        return found, word[self.word_row]

    def pairs(self, side: str, rows: Ints | slice = slice(None)) -> tuple[Ints, Ints]:
        """The predicates and arguments of these rows as words of one file; -1 where it lacks them."""
        word = self.words.side(side).word
        return word[self.predicate_row[rows]], word[self.word_row[rows]]


def _of_argument(entry: Field[Any]) -> Field[RoleTable]:
    def compute(table: RoleTable, argument: str) -> pl.Series:
        name = entry.name.rstrip(ascii_uppercase) + argument
        return table.words.column(name).gather(table.word_row)

    names = entry.arguments
    return replace(entry, compute=compute, arguments=names and (lambda table: names(table.words)))


def _feature(name: str, values: tuple[str, ...] = ()) -> Field[RoleTable]:
    """By the gold tree, so that all systems share the groups; by the system's for words of its own."""

    def compute(table: RoleTable, _: str) -> pl.Series:
        gold = table.syntax["gold"].feature(name, *table.pairs("gold"))
        lacking = gold.is_null().to_numpy()
        if not lacking.any():
            return gold
        predicates, words = (np.where(lacking, part, -1) for part in table.pairs("system"))
        return gold.fill_null(table.syntax["system"].feature(name, predicates, words))

    return Field(f"role.{name}", FEATURES[name], compute, values=values)


def _predicate(table: RoleTable, _: str) -> pl.Series:
    gold, system = (table.syntax[side].feature("predicate", *table.pairs(side)) for side in SIDES)
    return gold.zip_with(pl.Series(table.matching.sides[0][table.matching.proposition]), system)


def _predicate_tag(table: RoleTable, _: str) -> pl.Series:
    gold, system = (gather(table.syntax[side].treebank.words["upos"], table.pairs(side)[0]) for side in SIDES)
    return gold.fill_null(system)


def _path_right(table: RoleTable) -> Mask:
    comparison = table.words.comparison
    gold, system, partner = (
        comparison.alignment.gold,
        comparison.alignment.system,
        comparison.alignment.partner,
    )
    labels = (compared_labels(treebank.words["deprel"], comparison.scoring) for treebank in (gold, system))
    head = take(partner, gold.parent, -1)
    right = (head >= 0) & (take(system.parent, partner, -1) == head)
    if comparison.has_labels:
        right &= comparison.agree(*labels)[: len(gold)]
    return table.syntax["gold"].paths(*table.pairs("gold")).all_arcs(right)


def _boundary(table: RoleTable, _: str) -> pl.Series:
    alignment = table.words.comparison.alignment
    if not (alignment.gold.has_trees and alignment.system.has_trees):  # A span is read off a tree.
        return named(np.full(len(table), -1), tuple(BOUNDARIES))
    frames = []
    for side, present in (("gold", table.in_gold), ("system", table.predicted)):
        rows = np.flatnonzero(present)
        pair, word = spans(table.syntax[side], *table.pairs(side, rows))
        member = word if side == "gold" else table.words.comparison.system_row[word]
        columns = {"item": rows[pair], "predicate": table.predicate_row[rows[pair]], "member": member}
        frames.append(pl.DataFrame(columns).cast(pl.Int32))
    return named(boundary_classes(frames[0], frames[1], len(table)), tuple(BOUNDARIES))


ROLE_FIELDS: list[Field[RoleTable]] = [
    Field("gold.role", "The argument's role in the gold", lambda t, _: t.matching.items["gold"]),
    Field("system.role", "Its predicted role", lambda t, _: t.matching.items["system"], uses_system=True),
    Field(
        "role.error",
        "missed, spurious, label (the correct word with another role), any or none",
        lambda t, _: named(t.matching.error, ROLE_ERRORS),
        values=ROLE_ERRORS,
        aliases={"any": ROLE_ERRORS[1:]},
        uses_system=True,
    ),
    Field("role.predicate", FEATURES["predicate"], _predicate),
    Field("role.predicate_upos", "The predicate's universal (coarse) tag", _predicate_tag),
    _feature("path"),
    _feature("phrase"),
    _feature("position", POSITIONS),
    _feature("voice", VOICES),
    Field(
        "role.system_path",
        "The path in the system's tree",
        lambda t, _: t.syntax["system"].feature("path", *t.pairs("system")),
        uses_system=True,
    ),
    flag(
        "role.path_right",
        "Whether every arc on the gold path has the correct head and label in the system's tree",
        _path_right,
        uses_system=True,
    ),
    Field(
        "role.boundary",
        "How a predicted argument's span lies to the gold arguments of its predicate",
        _boundary,
        values=tuple(BOUNDARIES),
        uses_system=True,
    ),
    flag(
        "role.sense_right",
        "Whether the predicate has the correct sense",
        lambda t: t.matching.right_sense[t.matching.proposition],
        uses_system=True,
    ),
    flag(
        "role.perfect",
        "Whether all arguments of the predicate are correct; in CoNLL-2009 files, its sense too",
        lambda t: t.matching.perfect[t.matching.proposition],
        uses_system=True,
    ),
    flag(
        "role.text_missing",
        "Whether the system file lacks the predicate's text",
        lambda t: t.missing,
        uses_system=True,
    ),
]
