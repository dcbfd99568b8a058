"""Any breakdown with a column for each system, and the differences from a baseline."""

from collections.abc import Hashable, Mapping

import numpy as np
import polars as pl
from msgspec import Struct

from treeviewer.analysis.breakdown import INTERVALS
from treeviewer.base import progress
from treeviewer.base.columns import Ints
from treeviewer.base.records import replace
from treeviewer.query.link import NO_LINK, Link
from treeviewer.scoring.statistics.keyed import MOST_TESTS, Shares, Tested, run_scores, tested
from treeviewer.scoring.statistics.significance import FEWEST_SENTENCES, LEVEL
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.breakdowns.factors import charted_rows
from treeviewer.tables.breakdowns.keyed_counts import Counter, KeyedCounts
from treeviewer.tables.examples import Example
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import BELOW, Column, PerRow, Sheet
from treeviewer.tables.systems.common import DAGGER, are_best, numbers, runs_caution, runs_note, span
from treeviewer.workspace.system_comparison import SystemComparison

_BARS = 12

Tests = Mapping[str, Mapping[int, Tested]]
"""By system and row."""


class _SharedRows(Struct, frozen=True):
    """The keys of all runs together, in the order in which they are shown."""

    labels: list[str]
    sizes: Ints
    sources: list[tuple[KeyedCounts, int]]
    """For each row, the first run that has its key, and the key's place there."""
    shares: dict[str, Shares]
    """Each run's counts, under the numbers of these rows."""

    @classmethod
    def of(cls, runs: Mapping[str, KeyedCounts], gaps: Mapping[Hashable, float]) -> "_SharedRows":
        """Keys with larger `gaps` come first, where there are any."""
        found: dict[Hashable, tuple[KeyedCounts, int]] = {}
        sizes: dict[Hashable, int] = {}
        for run in runs.values():
            for at, (key, size) in enumerate(zip(run.keys, run.sizes.tolist(), strict=True)):
                found.setdefault(key, (run, at))
                sizes[key] = sizes.get(key, 0) + size
        ordered = all(run.ranks is not None for run in runs.values() if run.keys)

        def place(key: Hashable) -> tuple[bool, float, object, str]:
            run, at = found[key]
            rank = run.ranks[at] if ordered and run.ranks else -sizes[key]
            return key in run.last, -gaps.get(key, 0), rank, run.labels[at]

        row_of = {key: row for row, key in enumerate(sorted(found, key=place))}
        sources = [found[key] for key in row_of]
        rows = {name: np.array([row_of[key] for key in run.keys], np.int64) for name, run in runs.items()}
        return cls(
            [run.labels[at] for run, at in sources],
            np.array([sizes[key] for key in row_of], np.int64),
            sources,
            {name: [one.rekeyed(rows[name]) for one in run.shares] for name, run in runs.items()},
        )

    def links(self, row: int) -> Link | None:
        run, at = self.sources[row]
        return run.links(at)

    def word_links(self, row: int) -> Link | None:
        run, at = self.sources[row]
        return run.word_links(at) if run.word_links else None


class SideBySide:
    def __init__(
        self, compared: SystemComparison, baseline: str, count: Counter, *, alone: bool = False
    ) -> None:
        """With `alone`, the baseline is a run, and the only one that is shown."""
        workspace = compared.workspace
        hidden = set(workspace.inputs.lineup.hidden) - {baseline}
        self._compared, self._baseline = compared, baseline
        systems = {baseline: [baseline]} if alone else workspace.systems
        self._systems = {name: runs for name, runs in systems.items() if name not in hidden}
        shown = [workspace.evaluation(run) for runs in self._systems.values() for run in runs]
        counted = {
            run.name: count(run.about(compared.where), compared.rows(run))
            for run in progress.track(shown, "Counting")
        }
        self._about = counted[self._systems[baseline][0]]
        self._rows = _SharedRows.of(counted, self._gaps(counted) if self._about.by_difference else {})
        self._say = say = compared.current.sides.say
        if self._about.is_cost:  # These rows are named by the program, and not by values in the files.
            measure = points_lost.lost_title(*(run.comparison for run in shown))
            self._about = replace(self._about, measure=say(measure), subject=say(self._about.subject))
            self._rows = replace(self._rows, labels=list(map(say, self._rows.labels)))
        self._height = len(self._rows.labels)
        self._most_tested = min(INTERVALS, max(MOST_TESTS // max(len(self._systems) - 1, 1), 1))
        self._counted = counted
        self._why_unmeasured = list(dict.fromkeys(one.why_unmeasured for one in counted.values()))
        self._examples = self._find_examples() if self._about.examples else []
        self._scores = {
            name: run_scores([self._rows.shares[run] for run in runs], self._height)
            for name, runs in self._systems.items()
        }
        self._means = {name: scores.mean(axis=0) for name, scores in self._scores.items()}
        self._is_biased = compared.is_biased or self._about.is_biased
        # A number of words belongs to a row only where every run has the same.
        amounts = [dict(zip(run.keys, run.sizes.tolist(), strict=True)) for run in counted.values()]
        with_words = [{key: size for key, size in one.items() if size} for one in amounts]
        same = with_words[0] and all(one == with_words[0] for one in with_words) and self._about.word_links
        self._words = self._rows.sizes // len(counted) if same else None

    def _gaps(self, counted: Mapping[str, KeyedCounts]) -> dict[Hashable, float]:
        """For each key, how far its mean size in any system is from that in the baseline."""
        keys = list(dict.fromkeys(key for run in counted.values() for key in run.keys))
        sizes = {name: dict(zip(run.keys, run.sizes.tolist(), strict=True)) for name, run in counted.items()}
        means = {
            name: np.mean([[sizes[run].get(key, 0) for key in keys] for run in runs], axis=0)
            for name, runs in self._systems.items()
        }
        gaps = np.abs(np.array(list(means.values())) - means[self._baseline]).max(axis=0)
        return dict(zip(keys, gaps.round(9).tolist(), strict=True))

    def _find_examples(self) -> list[dict[str, Example]]:
        """For each row, those of the runs that have one, the baseline's first."""
        names = sorted(self._counted, key=lambda name: name != self._systems[self._baseline][0])
        found = {name: find() for name in names if (find := self._counted[name].examples)}
        keys = (run.keys[at] for run, at in self._rows.sources)
        return [{name: one[key] for name, one in found.items() if key in one} for key in keys]

    def _row_link(self, row: int) -> Link | None:
        """A row with an example opens at that example."""
        link = self._rows.links(row)
        for run, example in self._examples[row].items() if self._examples else ():
            if link and self._compared.meant in (None, run):
                return replace(link, system=run, word=example.row)
        return link

    def sheet(self) -> Sheet:
        quick = self._sheet({})
        if self._is_biased or not self._height:
            return quick
        return replace(quick, refine=lambda: self._sheet(self._tests()))

    def _tests(self) -> Tests:
        largest = np.argsort(-self._rows.sizes, kind="stable")[: self._most_tested]
        place = np.full(self._height, -1)
        place[largest] = np.arange(len(largest))
        systems = {
            name: [[one.rekeyed(place) for one in self._rows.shares[run]] for run in runs]
            for name, runs in self._systems.items()
        }
        sentences = self._compared.workspace.gold.sentence_count
        found = tested(systems, self._baseline, len(largest), sentences, self._compared.seed)
        return {name: dict(zip(largest.tolist(), rows, strict=True)) for name, rows in found.items()}

    def _links(self, system: str, *, against: bool = False) -> PerRow[Link | None]:
        """A group opens its first run."""
        run, meant = self._systems[system][0], self._compared.meant
        versus = self._systems[self._baseline][0] if against and not meant else None

        def link(row: int) -> Link:
            found = self._rows.links(row)
            # In another system, a selection on one system's output would find other words than were counted.
            if not (found and meant in (None, run)):
                return NO_LINK
            if found.system:  # Only that system's output finds the words that were counted.
                return found
            example = self._examples[row].get(run) if self._examples else None
            return replace(found, system=run, versus=versus, word=example.row if example else None)

        return link

    def _sheet(self, tests: Tests) -> Sheet:
        about = self._about
        columns, values = [Column("key", about.subject)], [pl.Series("key", self._rows.labels, pl.String)]
        if self._words is not None:
            columns.append(
                Column(
                    "words",
                    "Words",
                    "count",
                    "Scored gold words with this value",
                    links=self._rows.word_links,
                )
            )
            values.append(pl.Series("words", self._words))
        others = [name for name in self._systems if name != self._baseline]
        parts = [self._score(name, tests.get(name, {})) for name in self._systems]
        parts += [self._difference(name, tests.get(name, {}), alone=len(others) == 1) for name in others]
        for more_columns, more_values in parts:
            columns += more_columns
            values += more_values
        if self._examples:
            shown = [next(iter(found.values()), None) for found in self._examples]
            spans = [one.span if one else None for one in shown]
            help = (
                f"An example from the baseline, if it has this {self._say('mistake')}. The leading word is "
                "marked"
            )
            columns.append(Column("example", "Example", help=help, spans=spans.__getitem__, detail=True))
            values.append(pl.Series("example", [one.text if one else None for one in shown], pl.String))
        details = ("interval", "p") if len(others) == 1 else ("difference", "interval", "p")
        subject = about.subject if about.subject.islower() else about.subject[0].lower() + about.subject[1:]
        sheet = Sheet(
            f"{about.measure} by {subject}, {', '.join(self._systems)}",
            columns,
            pl.DataFrame(values),
            " ".join(filter(None, [self._note(bool(others)), *self._why_unmeasured])),
            self._compared.signature,
            brief=self._brief(bool(others)),
            row_links=self._row_link,
        ).with_details([f"{kind}:{name}" for kind in details for name in others])
        chart_note = " ".join(filter(None, [runs_note(self._systems, of_chart=True), *self._why_unmeasured]))
        return replace(sheet, chart=self._chart(sheet, tests), own_chart_note=chart_note)

    def _score(self, name: str, tests: Mapping[int, Tested]) -> tuple[list[Column], list[pl.Series]]:
        mean, runs = self._means[name], len(self._systems[name])
        best = are_best(np.column_stack(list(self._means.values())), is_cost=self._about.is_cost)
        bold = best[:, list(self._means).index(name)]
        column = Column(
            f"score:{name}",
            name,
            "score",
            f"{self._about.measure}: the mean and deviation of {runs} runs"
            if runs > 1
            else self._about.measure,
            links=self._links(name),
            bold=lambda row: bool(bold[row]),
            marks=None if name == self._baseline else _daggers(tests),
            deviation=f"sd:{name}" if runs > 1 else "",
        )
        deviations = [numbers(column.deviation, self._scores[name].std(axis=0, ddof=1))] if runs > 1 else []
        return [column], [numbers(column.key, mean), *deviations]

    def _difference(
        self, name: str, tests: Mapping[int, Tested], *, alone: bool
    ) -> tuple[list[Column], list[pl.Series]]:
        links, of, bounds = (
            self._links(name, against=True),
            "" if alone else f" {name}",
            (f"low:{name}", f"high:{name}"),
        )
        rows = [tests.get(row, Tested()) for row in range(self._height)]
        columns = [
            Column(
                f"difference:{name}", f"Δ{of}", "difference", f"{name} minus {self._baseline}", links=links
            ),
            Column(
                f"interval:{name}",
                f"95%{of}",
                "figure",
                "The interval of the difference",
                links=links,
                bounds=bounds,
            ),
            Column(
                f"p:{name}",
                f"p{of}",
                "p",
                "Two-sided, with Holm's correction for all tests in the table",
                links=links,
                marks=lambda row: BELOW if rows[row].is_bound else None,
            ),
        ]
        intervals = [row.difference_interval for row in rows]
        ends = np.array([interval or (np.nan, np.nan) for interval in intervals]).reshape(-1, 2).T
        return columns, [
            numbers(columns[0].key, self._means[name] - self._means[self._baseline]),
            pl.Series(columns[1].key, [span(interval, "+") for interval in intervals], pl.String),
            pl.Series(columns[2].key, [row.p for row in rows], pl.Float64),
            *map(numbers, bounds, ends),
        ]

    def _brief(self, compares: bool) -> str:
        mean = ", mean ± deviation" if runs_note(self._systems) else ""
        brief = f"{self._about.measure}{mean}."
        if compares and not self._is_biased:
            brief += f" {DAGGER} Differs at p < {LEVEL}."
        return brief

    def _note(self, compares: bool) -> str:
        grouped = runs_note(self._systems)
        if not compares:
            return grouped
        if self._is_biased:
            why = self._compared.bias or "The rows depend on the systems' output, so none is tested."
            return f"{grouped} Δ is from {self._baseline}. {why}".strip()
        method = "permutation test and multi-bootstrap" if grouped else "permutation test"
        most = self._most_tested
        tested_rows = f"the {most} largest rows" if self._height > most else "the rows"
        if len(self._systems) > 2:
            tested_rows = f"all systems and {tested_rows}"
        return (
            f"{grouped} {DAGGER} Differs from {self._baseline} at p < {LEVEL} ({method}, Holm's "
            f"correction over {tested_rows} in which at least {FEWEST_SENTENCES} sentences differ). "
            f"{runs_caution(self._systems)}"
        ).strip()

    def _chart(self, sheet: Sheet, tests: Tests) -> Chart:
        about = self._about
        rows: Ints = np.arange(self._height)
        if about.by_difference:
            rows = rows[:_BARS]
        elif about.on_a_scale or not about.ranks:  # The metrics are all shown, and have no sizes.
            rows = charted_rows(self._rows.sizes, None if about.on_a_scale else _BARS)
        top = sheet.take(rows)
        series = [
            top.series(
                f"score:{name}",
                name,
                [tests.get(name, {}).get(row, Tested()).interval for row in rows.tolist()],
            )
            for name in self._systems
        ]
        return Chart(
            "lines" if about.on_a_scale else "bars",
            top.frame["key"].to_list(),
            series,
            about.subject,
            about.measure if about.is_cost else f"{about.measure} (%)",
            [] if self._words is None else top.frame["words"].to_list(),
        )


def _daggers(tests: Mapping[int, Tested]) -> PerRow[str | None]:
    low = {row for row, one in tests.items() if one.p is not None and one.p < LEVEL}
    return lambda row: DAGGER if row in low else None
