"""Several treebanks or folds by several systems. One bad file spoils only its own cell."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import combinations
from statistics import fmean
from typing import Any

from msgspec import Struct, field

from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.project.file import Lineup, TreebankEntry
from treeviewer.query.link import Link
from treeviewer.scoring.counts import MEASURES, Counts, Measure, titled
from treeviewer.scoring.statistics.averages import average_interval, average_p
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.scoring.statistics.runs import MeanCounts, RunScores, deviation
from treeviewer.scoring.statistics.significance import FEWEST_SENTENCES, LEVEL, Sample, holm, two_sided
from treeviewer.tables.sheets.chart import DOTS_NOTE, Chart, Dot, Series
from treeviewer.tables.sheets.sheet import SUMMARY, Cell, Column, Row, Sheet
from treeviewer.tables.systems.common import DAGGER, runs_caution, runs_note, span
from treeviewer.treebank.problems import ProblemGroup
from treeviewer.workspace.signatures import joint_signature, settings_in
from treeviewer.workspace.study import Study, Visit
from treeviewer.workspace.system_comparison import SystemComparison, all_pairs
from treeviewer.workspace.workspace import Workspace

_OFFICIAL = "§"


class TreebankScores(Struct):
    entry: TreebankEntry
    signature: str = ""
    metrics: dict[str, dict[str, Counts]] = field(default_factory=dict)
    shown: dict[str, Counts] = field(default_factory=dict)
    """Each system's counts of the table's metric."""
    samples: dict[str, Sample] = field(default_factory=dict)
    """Of the runs that have a score. Empty where the selection would bias a test."""
    failures: dict[str, str] = field(default_factory=dict)
    beaten: set[str] = field(default_factory=set)
    """The systems that are significantly below the best."""
    unmeasured: dict[str, str] = field(default_factory=dict)
    """The systems for which the metric measures nothing, each with a note that says why."""
    official: dict[str, Counts] = field(default_factory=dict)
    """Each system's metric as the official scorer has it, also where it measures nothing."""
    problems: list[ProblemGroup] = field(default_factory=list)


class Collection(Struct, frozen=True, dict=True):
    rows: list[TreebankScores]
    metric: str
    signature: str
    seed: int = SEED
    lineup: Lineup = field(default_factory=Lineup)
    treebank_groups: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @lazy
    def parts(self) -> dict[str, "Collection"]:
        """Each named group of treebanks, as a collection of its own."""
        return {
            name: replace(
                self, rows=[row for row in self.rows if row.entry.name in members], treebank_groups={}
            )
            for name, members in self.treebank_groups.items()
        }

    @lazy
    def shared(self) -> "Collection | None":
        """Where a system has no average, the treebanks for which every system has a score."""
        rows = [
            row
            for row in self.rows
            if all(name in row.official and row.official[name].score is not None for name in self.systems)
        ]
        is_needed = self.measures_anything and len(self.ranked) < len(self.systems)
        return replace(self, rows=rows, treebank_groups={}) if rows and is_needed else None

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

    @lazy
    def measures_anything(self) -> bool:
        return any(name not in row.unmeasured for row in self.rows for name in row.metrics)

    def counts(self, system: str) -> list[Counts]:
        """What its average is of. As in the shared tasks, an n/a counts with its official score."""
        found = (row.official[system] for row in self.rows if system in row.official)
        return [one for one in found if one.score is not None and self.measures_anything]

    def scores(self, system: str) -> list[float]:
        return [one.score or 0 for one in self.counts(system)]

    def unmeasured(self, system: str) -> int:
        """The treebanks in its average on which the metric measures nothing."""
        return sum(system in row.unmeasured for row in self.rows) if self.measures_anything else 0

    def average(self, system: str) -> float | None:
        """Unweighted. None where it lacks a treebank that another system has, which may be the hard one."""
        return self.ranked.get(system)

    def deviation(self, system: str) -> float | None:
        """Between the averages of a group's runs."""
        scores = [
            [run.score or 0 for run in one.runs] for one in self.counts(system) if isinstance(one, MeanCounts)
        ]
        return deviation([fmean(run) for run in zip(*scores, strict=True)]) if system in self.ranked else None

    @lazy
    def ranked(self) -> dict[str, float]:
        """The averages that can be compared: those over every treebank that any system has a score for."""
        scored = sum(any(one.score is not None for one in row.official.values()) for row in self.rows)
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
            "averages": self._averages_json(),
            "shared": self.shared and self.shared._averages_json(),
            "groups": [
                {
                    "name": name,
                    "treebanks": list(self.treebank_groups[name]),
                    "averages": part._averages_json(),
                }
                for name, part in self.parts.items()
            ],
        }

    def _averages_json(self) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "metric": self.metric,
                "score": self.average(name),
                "treebanks": len(self.scores(name)),
                "unmeasured": self.unmeasured(name),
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
        ]


def score_collection(
    study: Study, metric: str = "LAS", where: str = "", seed: int = SEED, *, every_metric: bool = False
) -> Collection:
    visits = study.results(
        partial(score_treebank, metric=metric, where=where, seed=seed, every_metric=every_metric)
    )
    return collection_of(visits, study, metric, seed)


def collection_of(
    visits: Sequence[Visit[TreebankScores]], study: Study, metric: str, seed: int
) -> Collection:
    """Of the treebanks that `score_treebank` has visited so far."""
    rows = [_row(visit) for visit in visits]
    # The rule that `exclude` picks, and repairs, can differ from one treebank to the next.
    signed = [row for row in rows if row.signature]
    usual = [row.signature for row in signed if not row.entry.scoring]
    signature = joint_signature([row.signature for row in signed], usual)
    return Collection(rows, metric, signature, seed, study.inputs.lineup, study.inputs.studied_groups)


def _row(visit: Visit[TreebankScores]) -> TreebankScores:
    row = visit.result or TreebankScores(visit.entry)
    return replace(row, failures=visit.failures, problems=visit.problems)


def score_treebank(
    workspace: Workspace, metric: str, where: str, seed: int, *, every_metric: bool = False
) -> TreebankScores:
    """Only JSON has `every_metric`."""
    row = TreebankScores(workspace.inputs.studied[0])
    compared = SystemComparison(workspace, workspace.evaluation(), where, metric, seed)
    row.signature, row.unmeasured = compared.signature, compared.unmeasured
    row.metrics = {
        name: compared.metrics(name, None if every_metric else [metric]) for name in workspace.systems
    }
    official = replace(compared, official=True)
    row.official = {name: official.metrics(name, [metric])[metric] for name in workspace.systems}
    for system in compared.systems:
        if not compared.is_biased and (sample := official.sample(system)).score is not None:
            row.samples[system.name] = replace(sample, right=None, wrong=None)
    row.shown = {name: compared.metrics(name, [metric])[metric] for name in workspace.systems}
    best = max(sorted(row.shown), key=lambda name: row.shown[name].score or 0)
    for pair in all_pairs(compared, only_permutation=True) if len(row.metrics) > 1 else ():
        if best in (pair.a, pair.b) and pair.is_significant():
            row.beaten |= {pair.a, pair.b} - {best}
    return row


def collection_sheet(collection: Collection) -> Sheet:
    systems, metric = collection.systems, collection.metric
    measure: Measure = next((one.measure for row in collection.rows for one in row.shown.values()), "f1")
    keys = {name: f"score:{name}" for name in systems}
    notes: list[str] = []

    def sheet_row(
        title: str,
        scores: Mapping[str, float | None],
        deviations: Mapping[str, float | None],
        marks: Mapping[str, str],
        treebank: str | None = None,
    ) -> Row:
        best = max((score for score in scores.values() if score is not None), default=None)
        cells = {
            keys[name]: Cell(
                score,
                None if treebank is None else Link(system=collection.runs[name][0], treebank=treebank),
                bold=len(systems) > 1 and best is not None and score == best,
                mark=marks.get(name),
            )
            for name, score in scores.items()
        }
        spread = {f"sd:{name}": value for name, value in deviations.items()}
        return Row(
            {"name": title, **cells, **spread}, Link(treebank=treebank), id=None if treebank else SUMMARY
        )

    rows = []
    for row in collection.rows:
        title = row.entry.name
        if row.signature and settings_in(row.signature) != settings_in(collection.signature):
            notes.append(f"‡ {title}: {row.signature}.")
            title += " ‡"
        scores = {name: counts.score for name, counts in row.shown.items()}
        deviations = {name: one.sd for name, one in row.shown.items() if isinstance(one, MeanCounts)}
        rows.append(sheet_row(title, scores, deviations, dict.fromkeys(row.beaten, DAGGER), row.entry.name))
    notes += dict.fromkeys(note for row in collection.rows for note in row.unmeasured.values())

    def partial_in(part: Collection) -> list[str]:
        return [name for name in systems if 0 < len(part.scores(name)) < len(part.rows)]

    def official_in(part: Collection) -> list[str]:
        return [name for name in part.ranked if part.unmeasured(name)]

    averaged = [(f"{name} ({len(part.rows)})", part) for name, part in collection.parts.items()]
    averaged.append(("Average", collection))
    if shared := collection.shared:
        averaged.append((f"Shared ({len(shared.rows)})", shared))
        notes.append("Shared: the average of the treebanks for which every system has a score.")
    for title, part in averaged:
        marked = ((DAGGER, part.beaten), ("*", partial_in(part)), (_OFFICIAL, official_in(part)))
        marks = {name: "".join(mark for mark, names in marked if name in names) for name in systems}
        averages = {name: part.average(name) for name in systems}
        deviations = {name: part.deviation(name) for name in systems}
        rows.append(
            sheet_row(title, averages, deviations, {name: mark for name, mark in marks.items() if mark})
        )
    intervals = collection.intervals
    if any(official_in(part) for _, part in averaged):
        notes.append(
            f"{_OFFICIAL} As in the shared tasks, the average has the official scorer's figure for each n/a."
        )
    for name in partial_in(collection):
        covered = f"{len(collection.scores(name))} of {len(collection.rows)} treebanks"
        notes.append(
            f"* {name}: the average is over {covered}."
            if name in collection.ranked
            else f"* {name} has no average, since it has a score for only {covered}."
        )
    if spans := [f"{name} {span(bounds)}" for name, bounds in intervals.items() if bounds]:
        notes.append(f"95% intervals of the averages: {'; '.join(spans)}.")
    chart_note = " ".join(filter(None, [DOTS_NOTE, runs_note(collection.runs, of_chart=True), *notes]))
    notes += (
        f"{name}: the average of {', '.join(members)}."
        for name, members in collection.treebank_groups.items()
    )
    if any(part.beaten for _, part in averaged) or any(row.beaten for row in collection.rows):
        test = "multi-bootstrap" if collection.lineup.groups else "permutation test"
        verdict = f"{DAGGER} Below the best at p < {LEVEL} ({test}, Holm's correction in each row)."
        notes.insert(0, f"{verdict} {runs_caution(collection.runs)}".strip())
    columns = [
        Column("name", "Treebank"),
        *(
            Column(
                key,
                name,
                "score",
                f"{metric} {MEASURES[measure]}",
                deviation=f"sd:{name}" if name in collection.lineup.groups else "",
            )
            for name, key in keys.items()
        ),
    ]
    sheet = Sheet.of(
        f"{titled(metric, measure)} by treebank",
        columns,
        rows,
        note=" ".join([runs_note(collection.runs), *notes]).strip(),
        signature=collection.signature,
    )
    return replace(sheet, chart=_chart(collection, titled(metric, measure)), own_chart_note=chart_note)


def _chart(collection: Collection, measure: str) -> Chart:
    dots = [
        [
            Dot(row.entry.name, score, Link(system=runs[0], treebank=row.entry.name))
            for row in collection.rows
            if name in row.shown and (score := row.shown[name].score) is not None
        ]
        for name, runs in collection.runs.items()
    ]
    averages = Series(measure, list(map(collection.average, collection.systems)), dots=dots)
    return Chart("spread", collection.systems, [averages], "System", f"{measure} (%)")
