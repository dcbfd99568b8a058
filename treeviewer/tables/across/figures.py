"""Any breakdown's figures for each system in each treebank, from the counters of `keyed_counts`."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct

from treeviewer.analysis.causes import knows_labels
from treeviewer.base.columns import Floats, Ints
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.query.link import Link
from treeviewer.scoring.lacking import TAG_COLUMNS, lacking, lacking_note
from treeviewer.scoring.statistics.keyed import run_scores
from treeviewer.tables.across.grid import (
    Grid,
    label_shortfall,
    mildest,
    nothing_counted,
    run_meant,
    why_unvisited,
)
from treeviewer.tables.analysis import Request
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.breakdowns.keyed_counts import Counter, by_cause
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.signatures import joint_signature
from treeviewer.workspace.study import Study, Visit
from treeviewer.workspace.workspace import Workspace

FEW_WORDS = 20
"""A score over fewer words weighs in proportion to them."""
_COLUMN_OF_FIELD = {name: name for name in (*TAG_COLUMNS, "deprel")} | {"rel": "deprel"}


class Key(Struct, frozen=True):
    """A row of a breakdown in one treebank."""

    label: str
    rank: Any
    link: Link | None


class RunFigures(Struct, frozen=True):
    keys: list[Hashable]
    values: Floats
    sizes: Ints
    subject: str
    measure: str
    is_cost: bool
    shortfall: str


class TreebankFigures(Struct, frozen=True):
    signature: str
    keys: dict[Hashable, Key]
    runs: dict[str, RunFigures]
    refused: dict[str, str]
    """The runs that have no figures, each with the reason."""
    meant: str | None
    """The run whose output the selection depends on. Only there do links find what was counted."""


class TreebankBreakdown(Struct, frozen=True):
    """What is counted in each treebank."""

    counter: Callable[[Request], Counter]
    fields: tuple[str, ...] = ()
    """Those that it groups by."""
    reads_labels: bool = True


def _count_causes(_: Request) -> Counter:
    return by_cause


CAUSES = TreebankBreakdown(_count_causes)


def _check_columns(evaluation: Evaluation, fields: Sequence[str]) -> None:
    """A breakdown by an empty column would have one meaningless row, or scores of zero."""
    for parts in (name.lower().split(".") for name in fields):
        columns = [_COLUMN_OF_FIELD[part] for part in parts if part in _COLUMN_OF_FIELD][:1]
        lacks = [
            one
            for one in lacking(evaluation.comparison, columns)
            if "gold" not in parts or one.side == "gold"
        ]
        if lacks:
            raise TreeviewerError(lacking_note({"the system": lacks}).removeprefix("n/a: "))


def count_figures(
    workspace: Workspace,
    breakdown: TreebankBreakdown,
    runs: Sequence[str],
    current: str,
    where: str,
    options: Any,
) -> TreebankFigures | None:
    is_there = current in workspace.names
    request = Request(workspace, current if is_there else None, where, options)
    compared = replace(request.systems, metric="LAS")
    if compared.meant and not is_there:
        return None
    found, count = (
        TreebankFigures(workspace.signature(), {}, {}, {}, compared.meant),
        breakdown.counter(request),
    )
    for run in (workspace.evaluation(name) for name in runs if name in workspace.names):
        try:
            _check_columns(run, breakdown.fields)
            counts = count(run.about(where), compared.rows(run))
        except TreeviewerError as error:
            found.refused[run.name] = str(error) if run.comparison.has_labels else label_shortfall(run)
            continue
        if counts.why_unmeasured:
            found.refused[run.name] = counts.why_unmeasured.removeprefix("n/a: ")
            continue
        for at, key in enumerate(counts.keys):
            if key not in found.keys:
                rank = counts.ranks[at] if counts.ranks else None
                found.keys[key] = Key(counts.labels[at], rank, counts.links(at))
        shortfall = label_shortfall(run) if breakdown.reads_labels else ""
        if counts.is_cost and not shortfall and not knows_labels(run.comparison):
            shortfall = "labels that the rules of the causes do not know"
        found.runs[run.name] = RunFigures(
            list(counts.keys),
            run_scores([counts.shares], len(counts.keys))[0],
            counts.sizes,
            counts.subject,
            points_lost.lost_title(run.comparison) if counts.is_cost else counts.measure,
            counts.is_cost,
            shortfall,
        )
    return found


def _shown_systems(study: Study, request: Request) -> dict[str, list[str]]:
    """The option `systems` names one, or none for all. A table without it has all where it has a baseline."""
    lineup, options = study.inputs.lineup, request.options
    systems = lineup.systems(study.runs)
    if name := options.get("systems"):
        return {name: systems[name]}
    if "systems" in options or options["baseline"]:
        return {name: runs for name, runs in systems.items() if name not in lineup.hidden}
    run = run_meant(study, request.system)
    return {run: [run]}


class FiguresAcross(Struct, frozen=True, dict=True):
    study: Study
    systems: dict[str, list[str]]
    """Those that are shown, with their runs."""
    visits: Sequence[Visit[TreebankFigures | None]]

    @classmethod
    def of(cls, request: Request, breakdown: TreebankBreakdown) -> "FiguresAcross":
        study = Study.of(request.workspace)
        systems = _shown_systems(study, request)
        count = partial(
            count_figures,
            breakdown=breakdown,
            runs=[run for runs in systems.values() for run in runs],
            current=run_meant(study, request.system),
            where=request.where,
            options=dict(request.options),
        )
        found = cls(study, systems, study.results(count))
        if not found.figures:
            raise nothing_counted(found.left_out)
        return found

    @property
    def treebanks(self) -> list[str]:
        return [visit.entry.name for visit in self.visits]

    @lazy
    def _parts(self) -> dict[str, TreebankFigures]:
        return {visit.entry.name: visit.result for visit in self.visits if visit.result}

    @lazy
    def _reasons(self) -> dict[tuple[str, str], str]:
        """Why a treebank has no figures for a system."""
        passed = mildest(run.shortfall for part in self._parts.values() for run in part.runs.values())

        def reason(visit: Visit[TreebankFigures | None], run: str) -> str:
            if visit.result is None or run not in visit.result.runs:
                return (visit.result and visit.result.refused.get(run)) or why_unvisited(visit)
            shortfall = visit.result.runs[run].shortfall
            return "" if shortfall == passed else shortfall

        return {
            (visit.entry.name, system): why
            for visit in self.visits
            for system, runs in self.systems.items()
            for run in runs
            if (why := reason(visit, run))
        }

    @lazy
    def figures(self) -> dict[tuple[str, str], list[RunFigures]]:
        """By treebank and system, those of each run."""
        return {
            (treebank, system): [part.runs[run] for run in runs]
            for treebank, part in self._parts.items()
            for system, runs in self.systems.items()
            if (treebank, system) not in self._reasons
        }

    @lazy
    def scored(self) -> list[str]:
        """The treebanks in which some system has figures."""
        return list(dict.fromkeys(treebank for treebank, _ in self.figures))

    @property
    def left_out(self) -> dict[str, str]:
        return {
            f"{system} in {treebank}" if treebank in self.scored else treebank: why
            for (treebank, system), why in self._reasons.items()
        }

    def is_whole(self, system: str, treebanks: Sequence[str]) -> bool:
        """Whether it has each of these that another system has. The one that it lacks may be the hard one."""
        return all((treebank, system) in self.figures for treebank in treebanks if treebank in self.scored)

    @lazy
    def about(self) -> RunFigures:
        """The subject and the measure."""
        runs = [run for runs in self.figures.values() for run in runs]
        if runs[0].is_cost:
            return replace(runs[0], measure=points_lost.widest_title(run.measure for run in runs))
        return runs[0]

    @lazy
    def sizes(self) -> dict[Hashable, int]:
        sizes: dict[Hashable, int] = {}
        for run in (run for runs in self.figures.values() for run in runs):
            for key, size in zip(run.keys, run.sizes.tolist(), strict=True):
                sizes[key] = sizes.get(key, 0) + size
        return sizes

    @property
    def _costs(self) -> dict[Hashable, float]:
        runs = [
            dict(zip(run.keys, run.values, strict=True)) for runs in self.figures.values() for run in runs
        ]
        return {key: sum(run.get(key, 0) for run in runs) for key in self.sizes}

    @lazy
    def keys(self) -> dict[Hashable, Key]:
        """In their own order if they have one, and else the largest first."""
        found = {
            key: one for part in self._parts.values() for key, one in part.keys.items() if key in self.sizes
        }
        is_ordered = all(one.rank is not None for one in found.values())
        amounts = self._costs if self.about.is_cost else self.sizes
        order = sorted(
            found, key=lambda key: (found[key].rank if is_ordered else -amounts[key], found[key].label)
        )
        return {key: found[key] for key in order}

    @lazy
    def grids(self) -> dict[str, Grid]:
        return {system: self._grid(system) for system in self.systems}

    def _grid(self, system: str) -> Grid:
        """A group's figure is the mean of its runs'."""
        keys, treebanks, is_cost = list(self.keys), self.treebanks, self.about.is_cost
        row_of, first = {key: row for row, key in enumerate(keys)}, self.systems[system][0]
        values, words = np.full((len(keys), len(treebanks)), np.nan), np.zeros((len(keys), len(treebanks)))
        for at, treebank in enumerate(treebanks):
            if runs := self.figures.get((treebank, system)):
                # A cause that does not occur costs nothing, but a score over no words is none.
                of_runs = np.full((len(runs), len(keys)), 0.0 if is_cost else np.nan)
                for run, own in zip(runs, of_runs, strict=True):
                    rows = [row_of[key] for key in run.keys]
                    own[rows] = run.values
                    words[rows, at] += run.sizes
                values[:, at], words[:, at] = of_runs.mean(axis=0), words[:, at] / len(runs)

        def link(row: int, at: int) -> Link | None:
            part = self._parts.get(treebanks[at])
            if not part or part.meant not in (None, first) or np.isnan(values[row, at]):
                return None
            own = part.keys.get(keys[row])
            return own.link and replace(own.link, system=first, treebank=treebanks[at]) if own else None

        weights = np.ones_like(words) if is_cost else np.minimum(words / FEW_WORDS, 1)
        return Grid(treebanks, values, weights, link)

    @property
    def signatures(self) -> dict[str, str]:
        return {treebank: self._parts[treebank].signature for treebank in self.scored}

    @property
    def signature(self) -> str:
        return joint_signature(list(self.signatures.values()))
