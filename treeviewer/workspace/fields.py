"""The one list of fields, with those that need other systems, training data or notes."""

from collections.abc import Hashable, Mapping
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from treeviewer.analysis.causes import CAUSE_FIELDS, CAUSE_NAMES, causes
from treeviewer.analysis.mistakes.fields import MISTAKE_FIELDS, in_most, number_column, shared_by
from treeviewer.analysis.mwes import MWE_FIELDS
from treeviewer.analysis.suspects import suspect_column, suspect_scores
from treeviewer.analysis.training.evidence import SEEN, TrainingEvidence, evidence_of
from treeviewer.base.columns import Floats, Ints, Mask, codes, dictionary, gather, named, optional, take
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.lazy import lazy
from treeviewer.base.recent import Recent
from treeviewer.query.fields import BOOLEAN, YES_NO, Field, flag
from treeviewer.query.word_fields import binned, bins
from treeviewer.query.word_table import BASE_FIELDS, WordTable
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.metrics import METRICS, Scorer, metric_named
from treeviewer.scoring.tag_differences import CELLS, wrong_cells
from treeviewer.treebank.shape import NO_HEAD
from treeviewer.workspace.snapshot import Snapshot
from treeviewer.workspace.verdicts import current_verdicts

CHANGES = ("fixed", "broken", "none")
_FREQUENCIES = (0, 1, 2, 3, 6, 11, 101, 1001)


class SystemWords(WordTable):
    """One system's table, with all that its fields read: the other systems, training data and notes."""

    def __init__(
        self,
        snapshot: Snapshot,
        name: str,
        peers: Mapping[str, Comparison],
        columns: Recent[pl.Series] | None = None,
    ) -> None:
        """`peers` has the comparison of every system, this one's too."""
        super().__init__(peers[name], FIELDS, columns)
        self.snapshot, self.name, self.peers = snapshot, name, peers
        self.scores = Scorer(self.comparison)

    def column_key(self, name: str) -> Hashable:
        snapshot = self.snapshot
        verdicts = snapshot.revisions.verdicts if self.field(name).reads_notes else None
        return name, snapshot.versus, snapshot.suspect_method, verdicts

    @property
    def runs_by_system(self) -> dict[str, list[Comparison]]:
        systems = self.snapshot.systems or {self.name: [self.name]}
        return {name: [self.peers[run] for run in runs] for name, runs in systems.items()}

    @property
    def other_systems(self) -> list[list[Comparison]]:
        """The runs of each system but this run's own."""
        own = self.snapshot.system_of(self.name)
        return [runs for name, runs in self.runs_by_system.items() if name != own]

    @lazy
    def suspect_scores(self) -> Floats:
        return self.suspect_scores_by(self.snapshot.suspect_method)

    def suspect_scores_by(self, method: str) -> Floats:
        snapshot, parsed = self.snapshot, self.comparison.alignment.system
        return suspect_scores(snapshot.require_training(), parsed, method, snapshot.scoring)

    @property
    def training(self) -> TrainingEvidence:
        return evidence_of(self.gold, self.snapshot.require_training(), self.comparison.scoring)


def _has_comparable_training(table: SystemWords) -> bool:
    return table.snapshot.train is not None and not table.training.obstacle


def _comparable_training(table: SystemWords, field: str) -> TrainingEvidence:
    if obstacle := table.training.obstacle:
        raise TreeviewerError(f"{obstacle} The field {field} cannot be computed.")
    return table.training


def _seen(table: SystemWords, _: str) -> pl.Series:
    return named(table.comparison.gold.rows(_comparable_training(table, "seen").seen, -1), SEEN)


def _convention(table: SystemWords, _: str) -> pl.Series:
    numbers = table.comparison.gold.rows(_comparable_training(table, "convention").convention, 0)
    return optional(numbers, numbers > 0)


def _frequency(table: SystemWords) -> Ints:
    counts = np.append(np.bincount(codes(table.snapshot.require_training().words["form"])), [0])
    sides = table.comparison.gold, table.comparison.system
    gold, system = (side.rows(codes(side.annotated.words["form"]), 0) for side in sides)
    return counts.take(np.where(table.comparison.in_gold, gold, system), mode="clip")


def _paired(table: SystemWords, *, whole_groups: bool) -> list[list[Comparison]]:
    """The runs before, and those after."""
    snapshot = table.snapshot
    names = snapshot.paired_runs(table.name).values() if whole_groups else zip(snapshot.pair(table.name))
    return [[table.peers[run] for run in runs] for runs in names]


def _changes(table: SystemWords, sides: list[list[Comparison]]) -> Ints:
    """Each row's place in CHANGES. A word that is not scored for a system is neither right nor wrong."""
    size = len(table.gold)
    before, after = (in_most([~run.right[:size] for run in runs]) for runs in sides)
    changed = (before != after) & np.all([run.scored[:size] for runs in sides for run in runs], axis=0)
    return table.comparison.gold.rows(np.where(changed, np.where(after, 1, 0), 2), -1)


def _change(table: SystemWords, _: str, *, whole_groups: bool = False) -> pl.Series:
    return named(_changes(table, _paired(table, whole_groups=whole_groups)), CHANGES)


def _change_cause(table: SystemWords, _: str, *, whole_groups: bool = False) -> pl.Series:
    sides, size = _paired(table, whole_groups=whole_groups), len(table.gold)

    def in_first_wrong(runs: list[Comparison]) -> Ints:
        found = np.select([~run.right[:size] for run in runs], [causes(run)[:size] for run in runs], -1)
        return table.comparison.gold.rows(found, -1)

    change = _changes(table, sides)
    return named(np.select([change == 0, change == 1], list(map(in_first_wrong, sides)), -1), CAUSE_NAMES)


def _scored_for_all(table: SystemWords) -> Mask:
    scored = np.all([peer.scored[: len(table.gold)] for peer in table.peers.values()], axis=0)
    return table.comparison.gold.rows(scored, False)


def _systems_wrong(table: SystemWords, _: str) -> pl.Series:
    size, systems = len(table.gold), table.runs_by_system.values()
    wrong = np.sum([in_most([run.wrong[:size] for run in runs]) for runs in systems], axis=0)
    return optional(table.comparison.gold.rows(wrong, 0), _scored_for_all(table))


def _runs_wrong(table: SystemWords, group: str) -> pl.Series:
    snapshot, size = table.snapshot, len(table.gold)
    systems, name = table.runs_by_system, group or snapshot.system_of(table.name)
    if name not in systems:
        raise TreeviewerError(f"No group is called {quoted(name)}. There are: {', '.join(systems)}.")
    runs = systems[name]
    wrong, scored = (
        np.sum([run.wrong[:size] for run in runs], 0),
        np.all([run.scored[:size] for run in runs], 0),
    )
    return optional(table.comparison.gold.rows(wrong, 0), table.comparison.gold.rows(scored, False))


def _systems_agree(table: SystemWords) -> Mask:
    size = len(table.gold)
    arcs = [
        (peer.system_head[:size], peer.system.rows(codes(peer.system.label), 0)[:size])
        for peer in table.peers.values()
    ]
    head, label = arcs[0]
    agree = np.all([(other == head) & (name == label) for other, name in arcs], axis=0)
    return take(agree & (head != NO_HEAD) & (head < size), table.comparison.gold.word, False)


def _shared(table: SystemWords, _: str) -> pl.Series:
    return number_column(table.comparison, shared_by(table.comparison, table.other_systems))


def _verdict(table: SystemWords, cell: str) -> pl.Series:
    verdicts = dict(current_verdicts(table.snapshot, table.comparison.alignment, [cell]))
    slots = np.full(len(table.comparison), -1, np.int32)
    slots[list(verdicts)] = np.arange(len(verdicts))
    return gather(pl.Series([note.text for note in verdicts.values()], dtype=dictionary("verdict")), slots)


def _of_cell(cell: str) -> list[Field[Any]]:
    return [
        flag(
            f"differs.{cell}",
            f"Whether an aligned word differs in {cell}",
            lambda table: wrong_cells(table.comparison, cell),
            uses_system=True,
        ),
        Field(
            f"verdict.{cell}",
            f"Your verdict on the word's {cell}",
            lambda table, _: _verdict(table, cell),
            uses_system=True,
            reads_notes=True,
        ),
    ]


def _lost(table: SystemWords, metric: str) -> pl.Series:
    return named(table.scores.lost(metric_named(metric).name).astype("int8"), BOOLEAN)


FIELDS: list[Field[Any]] = [
    *BASE_FIELDS,
    *CAUSE_FIELDS,
    *MISTAKE_FIELDS,
    Field(
        "mistake.shared",
        "How many other systems make the same mistake",
        _shared,
        numeric=True,
        uses_system=True,
    ),
    *MWE_FIELDS,
    Field(
        "lost.METRIC",
        "Whether the word is wrong by a metric, as in lost.MLAS",
        _lost,
        values=BOOLEAN,
        aliases=YES_NO,
        uses_system=True,
        arguments=lambda _: METRICS,
    ),
    Field(
        "suspect",
        "The predicted arc's support in the training file; low is suspicious",
        lambda table, _: suspect_column(table, table.suspect_scores),
        numeric=True,
        uses_system=True,
    ),
    Field(
        "verdict",
        "Your verdict: parser, gold, ambiguous or your own tag",
        lambda table, _: _verdict(table, ""),
        uses_system=True,
        reads_notes=True,
    ),
    *(entry for cell in CELLS for entry in _of_cell(cell)),
    Field(
        "frequency",
        "The form's frequency in the training file",
        lambda t, _: pl.Series(_frequency(t)),
        numeric=True,
    ),
    Field(
        "frequency_bin",
        "The training frequency in bins, such as 3-5",
        lambda table, _: binned(_frequency(table), _FREQUENCIES),
        values=bins(*_FREQUENCIES),
    ),
    Field(
        "seen",
        "The gold arc's closest match in training: pair, word, tags or never",
        _seen,
        values=SEEN,
        applies=_has_comparable_training,
    ),
    Field(
        "convention",
        "The number of the word's differing training convention",
        _convention,
        numeric=True,
        applies=_has_comparable_training,
    ),
    Field(
        "change",
        "The change between two systems: fixed, broken or none",
        _change,
        values=CHANGES,
        uses_system=True,
    ),
    Field(
        "change.cause",
        "The cause of the fixed or new error",
        _change_cause,
        values=CAUSE_NAMES,
        uses_system=True,
    ),
    Field(
        "runs.change",
        "The change between two groups, by the majority of their runs",
        partial(_change, whole_groups=True),
        values=CHANGES,
        uses_system=True,
        applies=lambda table: bool(table.snapshot.groups),
    ),
    Field(
        "runs.change.cause",
        "The change's cause, in the first wrong run",
        partial(_change_cause, whole_groups=True),
        values=CAUSE_NAMES,
        uses_system=True,
        applies=lambda table: bool(table.snapshot.groups),
    ),
    Field(
        "systems.wrong",
        "How many systems get the word wrong, if all score it",
        _systems_wrong,
        numeric=True,
        uses_system=True,
    ),
    Field(
        "runs.wrong",
        "How many of this system's runs get the word wrong",
        _runs_wrong,
        numeric=True,
        uses_system=True,
    ),
    Field(
        "runs.wrong.GROUP",
        "How many of this group's runs get the word wrong",
        _runs_wrong,
        numeric=True,
        uses_system=True,
        arguments=lambda table: table.snapshot.groups,
    ),
    flag(
        "systems.agree", "Whether all systems give the same head and label", _systems_agree, uses_system=True
    ),
]
