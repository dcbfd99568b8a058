"""Several treebanks or folds by several systems. One bad file spoils only its own cell."""

from collections.abc import Mapping
from itertools import chain, combinations
from statistics import fmean
from typing import Any

from msgspec import Struct, field

from treeviewer.base import progress
from treeviewer.base.errors import InputError
from treeviewer.base.lazy import lazy
from treeviewer.comparison.scoring import Scoring
from treeviewer.measures.averages import average_interval, average_p
from treeviewer.measures.counts import Counts
from treeviewer.measures.resampling import SEED
from treeviewer.measures.runs import MeanCounts, RunScores, deviation
from treeviewer.measures.significance import FEWEST_SENTENCES, LEVEL, Sample, holm, two_sided
from treeviewer.project.file import Lineup, Project, TreebankEntry
from treeviewer.project.notes import Anchors
from treeviewer.sheets.chart import Chart, Series
from treeviewer.sheets.link import Link
from treeviewer.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.tables.systems import DAGGER, runs_note, runs_rewording, span
from treeviewer.treebank.problems import ProblemGroup, ProblemKind, ProblemLog
from treeviewer.workspace.inputs import Inputs, read_files, read_training
from treeviewer.workspace.system_comparison import SystemComparison, all_pairs
from treeviewer.workspace.workspace import Workspace


class TreebankScores(Struct):
    entry: TreebankEntry
    signature: str = ""
    metrics: dict[str, dict[str, Counts]] = field(default_factory=dict)
    samples: dict[str, Sample] = field(default_factory=dict)
    """Of the runs that have a score. Empty where the selection would bias a test."""
    failures: dict[str, str] = field(default_factory=dict)
    beaten: set[str] = field(default_factory=set)
    """The systems that are significantly below the best."""
    untagged: dict[str, str] = field(default_factory=dict)
    """The systems that leave the metric's columns empty, each with a note that says so."""
    problems: list[ProblemGroup] = field(default_factory=list)


class Collection(Struct, frozen=True, dict=True):
    rows: list[TreebankScores]
    metric: str
    signature: str
    seed: int = SEED
    lineup: Lineup = field(default_factory=Lineup)

    @lazy
    def runs(self) -> dict[str, list[str]]:
        return self.lineup.systems(
            list(dict.fromkeys(name for row in self.rows for name in row.entry.systems))
        )

    @property
    def systems(self) -> list[str]:
        return list(self.runs)

    @property
    def problems(self) -> list[ProblemGroup]:
        return [group for row in self.rows for group in row.problems]

    def scores(self, system: str) -> list[float]:
        found = (row.metrics[system][self.metric].f1 for row in self.rows if system in row.metrics)
        return [score for score in found if score is not None]

    def average(self, system: str) -> float | None:
        """Unweighted, over the treebanks that the system has a score for."""
        return fmean(scores) if (scores := self.scores(system)) else None

    def deviation(self, system: str) -> float | None:
        """Between the averages of a group's runs."""
        found = (row.metrics[system][self.metric] for row in self.rows if system in row.metrics)
        scores = [
            [run.f1 or 0 for run in one.runs]
            for one in found
            if isinstance(one, MeanCounts) and one.f1 is not None
        ]
        return deviation([fmean(run) for run in zip(*scores, strict=True)])

    @lazy
    def ranked(self) -> dict[str, float]:
        """The averages that can be compared: those over every treebank that any system has a score for."""
        scored = sum(
            any(one[self.metric].f1 is not None for one in row.metrics.values()) for row in self.rows
        )
        return {
            name: fmean(scores) for name in self.systems if 0 < len(scores := self.scores(name)) == scored
        }

    @lazy
    def _samples(self) -> dict[str, list[list[Sample]]]:
        """By system, run and treebank."""
        found = {
            name: [[row.samples[run] for row in self.rows if run in row.samples] for run in self.runs[name]]
            for name in self.ranked
        }
        return {name: runs for name, runs in found.items() if set(map(len, runs)) == {len(self.scores(name))}}

    @lazy
    def _of_groups(self) -> RunScores | None:
        return RunScores(self._samples, self.seed) if self.lineup.groups and self._samples else None

    @lazy
    def intervals(self) -> dict[str, tuple[float, float] | None]:
        return {
            name: self._of_groups.interval(name) if self._of_groups else average_interval(runs[0], self.seed)
            for name, runs in self._samples.items()
        }

    def _p(self, a: str, b: str) -> float | None:
        if self._of_groups is None:
            return average_p(self._samples[a][0], self._samples[b][0], self.seed)
        found = self._of_groups.difference(a, b)
        return (
            two_sided("bootstrap", found.p["bootstrap"])
            if found.p and found.differing >= FEWEST_SENTENCES
            else None
        )

    @lazy
    def p_against_best(self) -> dict[str, float | None]:
        """For the other ranked averages, with Holm's correction over all their pairs."""
        pairs = list(combinations(self._samples, 2))
        found = holm([self._p(a, b) for a, b in pairs])
        best = max(sorted(self.ranked), key=self.ranked.__getitem__, default=None)
        return {a if b == best else b: p for (a, b), p in zip(pairs, found, strict=True) if best in (a, b)}

    @property
    def beaten(self) -> set[str]:
        return {name for name, p in self.p_against_best.items() if p is not None and p < LEVEL}

    def to_json(self) -> dict[str, Any]:
        def cell(row: TreebankScores, name: str) -> dict[str, Any]:
            metrics = {metric: counts.to_json() for metric, counts in row.metrics.get(name, {}).items()}
            return {
                "name": name,
                "metrics": metrics or None,
                "error": row.failures.get(name),
                "below_best": name in row.beaten,
            }

        return {
            "signature": self.signature,
            "treebanks": [
                {
                    "name": row.entry.name,
                    "signature": row.signature,
                    "systems": [cell(row, name) for name in self.systems],
                }
                for row in self.rows
            ],
            "averages": [
                {
                    "name": name,
                    "metric": self.metric,
                    "score": self.average(name),
                    "treebanks": len(self.scores(name)),
                    "ranked": name in self.ranked,
                    "interval": self.intervals.get(name),
                    "p_holm": self.p_against_best.get(name),
                    "below_best": name in self.beaten,
                }
                | (
                    {"runs": len(self.runs[name]), "mean": self.average(name), "sd": self.deviation(name)}
                    if self.lineup.groups
                    else {}
                )
                for name in self.systems
            ],
        }


def score_collection(
    inputs: Inputs, scoring: Scoring, project: Project, metric: str = "LAS", where: str = "", seed: int = SEED
) -> Collection:
    # A group's folder in which no file pairs up is in no row, and is still missed.
    names = list(dict.fromkeys([*inputs.all_names, *chain(*inputs.lineup.groups.values())]))
    rows = [
        _row(entry, names, inputs, scoring, project, metric, where, seed)
        for entry in progress.track(inputs.treebanks, "Scoring treebanks")
    ]
    # The rule that `exclude` picks, and repairs, can differ from one treebank to the next.
    usual = [row.signature for row in rows if row.signature and not row.entry.scoring] or [
        row.signature for row in rows
    ]
    return Collection(rows, metric, max(usual, key=usual.count), seed, inputs.lineup)


def _row(
    entry: TreebankEntry,
    names: list[str],
    inputs: Inputs,
    scoring: Scoring,
    project: Project,
    metric: str,
    where: str,
    seed: int,
) -> TreebankScores:
    row, inputs = TreebankScores(entry), inputs.at(entry)

    system_of = {run: name for name, runs in inputs.lineup.systems(names).items() for run in runs}

    def fail(runs: list[str], error: InputError) -> None:
        row.failures |= {system_of[run]: str(error) for run in runs}
        log = ProblemLog(error.file)
        log.advise(ProblemKind.NOT_SCORED, error.line, f"{error.cause} {error.remedy}")
        row.problems += log.groups

    for name in names:
        if name not in entry.systems:
            fail(
                [name],
                InputError(
                    str(entry.gold), None, f"{name} has no file for this treebank.", "It is left out."
                ),
            )
    try:
        gold, runs, failures = read_files(inputs)
    except InputError as error:
        fail(list(entry.systems), error)
        return row
    for name, failure in failures.items():
        fail([name], failure)
    # Without one of its runs, a group's mean would be of another system than in the other rows.
    runs = tuple(run for run in runs if system_of[run.name] not in row.failures)
    if not runs:
        return row
    train = read_training(inputs)
    workspace = Workspace(inputs, gold, runs, Anchors(gold), entry.scoring or scoring, train, project)
    compared = SystemComparison(workspace, workspace.evaluation(), where, metric, seed)
    row.signature, row.untagged = compared.signature, compared.untagged
    row.problems += workspace.problems
    row.metrics = {name: compared.metrics(name) for name in workspace.systems}
    for system in compared.systems:
        if not compared.is_biased and (sample := compared.sample(system)).score is not None:
            row.samples[system.name] = sample._replace(right=None)
    best = max(sorted(row.metrics), key=lambda name: row.metrics[name][metric].f1 or 0)
    for pair in all_pairs(compared) if len(row.metrics) > 1 else ():
        if best in (pair.a, pair.b) and pair.is_significant():
            row.beaten |= {pair.a, pair.b} - {best}
    return row


def collection_sheet(collection: Collection) -> Sheet:
    systems, metric = collection.systems, collection.metric
    keys = {name: f"system{index}" for index, name in enumerate(systems)}
    notes: list[str] = []

    def sheet_row(
        title: str,
        scores: Mapping[str, float | None],
        deviations: Mapping[str, float | None],
        marks: Mapping[str, str],
        treebank: str | None = None,
    ) -> Row:
        rivals = collection.ranked if treebank is None else scores
        best = max((score for score in rivals.values() if score is not None), default=None)
        cells = {
            keys[name]: Cell(
                score,
                None if treebank is None else Link(system=collection.runs[name][0], treebank=treebank),
                bold=len(systems) > 1 and name in rivals and best is not None and score == best,
                mark=marks.get(name),
            )
            for name, score in scores.items()
        }
        spread = {f"{keys[name]}_sd": value for name, value in deviations.items()}
        return Row({"name": title, **cells, **spread}, Link(treebank=treebank))

    rows = []
    for row in collection.rows:
        title = row.entry.name
        if row.signature and row.signature != collection.signature:
            notes.append(f"‡ {title}: {row.signature}.")
            title += " ‡"
        scores = {name: metrics[metric].f1 for name, metrics in row.metrics.items()}
        found = {name: metrics[metric] for name, metrics in row.metrics.items()}
        deviations = {name: one.sd for name, one in found.items() if isinstance(one, MeanCounts)}
        made = sheet_row(title, scores, deviations, dict.fromkeys(row.beaten, DAGGER), row.entry.name)
        rows.append(made.voided(keys[name] for name in row.untagged))
    untagged = {name: note for row in collection.rows for name, note in row.untagged.items()}
    notes += untagged.values()
    averages = {name: collection.average(name) for name in systems}
    partial = [name for name in systems if len(collection.scores(name)) < len(collection.rows)]
    marks = {name: DAGGER * (name in collection.beaten) + "*" * (name in partial) for name in systems}
    deviations = {name: collection.deviation(name) for name in systems}
    made = sheet_row("Average", averages, deviations, {name: mark for name, mark in marks.items() if mark})
    rows.append(made.voided(keys[name] for name in untagged))
    intervals = {name: bounds for name, bounds in collection.intervals.items() if name not in untagged}
    for name in partial:
        unranked = "" if name in collection.ranked else ", and is not ranked"
        covered = f"{len(collection.scores(name))} of {len(collection.rows)} treebanks"
        notes.append(f"* {name}: the average is over {covered}{unranked}.")
    if spans := [f"{name} {span(bounds)}" for name, bounds in intervals.items() if bounds]:
        notes.append(f"95% intervals of the averages: {'; '.join(spans)}.")
    rewording = [runs_rewording(collection.runs)]
    if collection.beaten or any(row.beaten for row in collection.rows):
        test = "multi-bootstrap" if collection.lineup.groups else "permutation test"
        notes.insert(0, f"{DAGGER} Below the best at p < {LEVEL} ({test}, Holm's correction in each row).")
        rewording.append((notes[0], ""))
    columns = [
        Column("name", "Treebank"),
        *(
            Column(
                key, name, "score", f"{metric} F1", deviation=f"{key}_sd" * (name in collection.lineup.groups)
            )
            for name, key in keys.items()
        ),
    ]
    series = Series(
        f"Average {metric}",
        [None if name in untagged else collection.ranked.get(name) for name in systems],
        [Link(system=collection.runs[name][0]) for name in systems],
        [intervals.get(name) for name in systems],
    )
    chart = Chart("lines", systems, [series], "System", f"Average {metric} (%)", rewording=rewording)
    return Sheet.of(
        f"{metric} by treebank",
        columns,
        rows,
        note=" ".join([runs_note(collection.runs), *notes]).strip(),
        signature=collection.signature,
        chart=chart,
    )
