"""The one list of fields, with those that need other systems, training data or notes."""

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from treeviewer.analysis.causes import CAUSE_FIELDS
from treeviewer.analysis.mwes import MWE_FIELDS
from treeviewer.analysis.suspects import suspect_column
from treeviewer.base.columns import Ints, Mask, codes, dictionary, gather, named, optional, take
from treeviewer.base.errors import TreeviewerError
from treeviewer.query.fields import Field, flag
from treeviewer.query.word_fields import binned, bins
from treeviewer.query.word_table import BASE_FIELDS
from treeviewer.treebank.shape import NO_HEAD
from treeviewer.treebank.treebank import Treebank
from treeviewer.workspace.verdicts import current_verdicts

if TYPE_CHECKING:
    from treeviewer.workspace.evaluation import Evaluation

CHANGES = ("fixed", "broken", "none")
_FREQUENCIES = (0, 1, 2, 3, 6, 11, 101, 1001)


def training_data(table: "Evaluation") -> Treebank:
    if table.workspace.train is None:
        raise TreeviewerError("This needs a training file: give --train, or use File > Add Training File.")
    return table.workspace.train


def _frequency(table: "Evaluation") -> Ints:
    counts = np.append(np.bincount(codes(training_data(table).words["form"])), 0)
    sides = table.comparison.gold, table.comparison.system
    gold, system = (side.rows(codes(side.annotated.words["form"]), 0) for side in sides)
    return counts.take(np.where(table.comparison.in_gold, gold, system), mode="clip")


def pair_of(table: "Evaluation") -> "tuple[Evaluation, Evaluation]":
    """The two systems of `change`: from the chosen or first one to the current, or else the next."""
    workspace = table.workspace
    workspace.require_systems(2)
    before = workspace.evaluation(workspace.versus)
    after = workspace.evaluation(table.name)
    return before, next(
        one for one in workspace.evaluations if one is not before
    ) if after is before else after


def _gold_words(table: "Evaluation", rows: Mask) -> Mask:
    return rows[: len(table.gold)]


def _change(table: "Evaluation", _: str) -> pl.Series:
    before, after = (
        _gold_words(table, one.comparison.right & one.comparison.scored) for one in pair_of(table)
    )
    change = np.where(before == after, 2, np.where(after, 0, 1))
    return named(table.comparison.gold.rows(change, -1), CHANGES)


def _systems_wrong(table: "Evaluation", _: str) -> pl.Series:
    wrong = np.sum([~_gold_words(table, one.comparison.right) for one in table.workspace.evaluations], axis=0)
    return optional(table.comparison.gold.rows(wrong, 0), table.comparison.in_gold)


def _systems_agree(table: "Evaluation") -> Mask:
    size = len(table.gold)
    arcs = [
        (
            one.comparison.system_head[:size],
            one.comparison.system.rows(codes(one.comparison.system.label), 0)[:size],
        )
        for one in table.workspace.evaluations
    ]
    head, label = arcs[0]
    agree = np.all([(other == head) & (name == label) for other, name in arcs], axis=0)
    return take(agree & (head != NO_HEAD) & (head < size), table.comparison.gold.word, False)


def _verdict(table: "Evaluation", _: str) -> pl.Series:
    verdicts = dict(current_verdicts(table))
    slots = np.full(len(table.comparison), -1, np.int32)
    slots[list(verdicts)] = np.arange(len(verdicts))
    return gather(pl.Series([note.text for note in verdicts.values()], dtype=dictionary("verdict")), slots)


FIELDS: list[Field[Any]] = [
    *BASE_FIELDS,
    *CAUSE_FIELDS,
    *MWE_FIELDS,
    Field(
        "suspect",
        "The predicted arc's support in the training file; low is suspicious",
        lambda table, _: suspect_column(table, table.suspect_scores),
        numeric=True,
        uses_system=True,
    ),
    Field(
        "verdict",
        "Your verdict on an error: parser, gold, ambiguous or a tag of your own",
        _verdict,
        uses_system=True,
        changes=True,
    ),
    Field(
        "frequency",
        "How often the form occurs in the training file",
        lambda t, _: pl.Series(_frequency(t)),
        numeric=True,
    ),
    Field(
        "frequency_bin",
        "That frequency as 0, 1, 2, 3-5 and so on",
        lambda table, _: binned(_frequency(table), _FREQUENCIES),
        values=bins(*_FREQUENCIES),
    ),
    Field("change", "Between two systems: fixed, broken or none", _change, values=CHANGES, uses_system=True),
    Field(
        "systems.wrong",
        "How many systems have the word wrong",
        _systems_wrong,
        numeric=True,
        uses_system=True,
    ),
    flag(
        "systems.agree", "Whether all systems give the same head and label", _systems_agree, uses_system=True
    ),
]
