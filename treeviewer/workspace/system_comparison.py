"""Several systems under one scoring and selection, and the tests of each pair."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.columns import Mask
from treeviewer.base.errors import counted
from treeviewer.base.recent import Recent
from treeviewer.base.records import replace
from treeviewer.query.relation_filter import split_query
from treeviewer.scoring.advice import case_note
from treeviewer.scoring.counts import Counts, Measure
from treeviewer.scoring.lacking import lacking_note
from treeviewer.scoring.metrics import METRICS, Scorer
from treeviewer.scoring.statistics.resampling import ROUNDS, SEED
from treeviewer.scoring.statistics.runs import RunScores, mean_metrics
from treeviewer.scoring.statistics.significance import (
    FEWEST_SENTENCES,
    FLOOR,
    LEVEL,
    TESTS,
    Difference,
    Sample,
    difference,
    holm,
    permuted,
    two_sided,
)
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.workspace import Workspace

_BIASED = "{} depends on a system's output, which would bias a test. {} by gold fields only."
_OF_RELATION = "For a relation, the metrics that ignore labels, such as UAS, have only a recall."
POWER = 0.8


class SystemComparison(Struct, frozen=True):
    """The systems under one scoring and selection, on the same sentences."""

    workspace: Workspace
    current: Evaluation
    where: str = ""
    metric: str = "LAS"
    seed: int = SEED
    official: bool = False
    """Whether a metric that measures nothing has the official scorer's figure."""

    @property
    def systems(self) -> list[Evaluation]:
        """Every run, also those of groups."""
        return self.workspace.evaluations

    @property
    def bias(self) -> str:
        """Why nothing can be tested, if that is so."""
        if self.current.depends_on_system(self.workspace.scoring.exclude or ""):
            return _BIASED.format("Which words are excluded", "Exclude")
        # A relation's F1 is fair, since each system has its own words in it.
        depends = self.current.depends_on_system(split_query(self.where)[1])
        return _BIASED.format("The selection", "Select") if depends else ""

    @property
    def is_biased(self) -> bool:
        return bool(self.bias)

    @property
    def meant(self) -> str | None:
        """The system whose output the selection depends on, if any."""
        return self.current.name if self.current.depends_on_system(self.where) else None

    @property
    def measure(self) -> Measure:
        measure = self.current.measure_of(self.where)
        return METRICS[self.metric].measure_for_relation(measure) if self._has_relation else measure

    @property
    def _has_relation(self) -> bool:
        return bool(split_query(self.where)[0])

    @property
    def unmeasured(self) -> dict[str, str]:
        """The systems for which the metric measures nothing, each with a note that says why."""
        found = (
            (self.workspace.system_of(run.name), run.scores.lacking(self.metric)) for run in self.systems
        )
        return {name: lacking_note({name: lacks}) for name, lacks in found if lacks}

    def remarks(self, systems: Iterable[str]) -> list[str]:
        """What a reader of these systems' scores must know: what is not scored, and what case costs."""
        runs = [self.workspace.evaluation(run) for name in systems for run in self.workspace.runs_of(name)]
        costs = ((run.name, case_note(run.comparison)) for run in runs)
        cases = [note if len(runs) == 1 else f"{name}: {note}" for name, note in costs if note]
        of_relation = (
            [_OF_RELATION] if self._has_relation and self.current.measure_of(self.where) == "f1" else []
        )
        return [*dict.fromkeys(filter(None, (run.coverage for run in runs))), *cases, *of_relation]

    @property
    def signature(self) -> str:
        return self.workspace.signature(f"rounds:{ROUNDS}", f"seed:{self.seed}")

    def rows(self, system: Evaluation) -> Mask | None:
        return system.rows_as_in(self.current, self.where)

    def _scorer(self, run: Evaluation) -> Scorer:
        run = run.about(self.where)
        return (
            Scorer(replace(run.comparison, strict=True), run.relation_rows) if self.official else run.scores
        )

    def sample(self, system: Evaluation) -> Sample:
        return self._scorer(system).sample(self.metric, self.rows(system), self.measure)

    def metrics(self, system: str, names: Sequence[str] | None = None) -> dict[str, Counts]:
        """The metrics of a run or, as `MeanCounts`, of a group."""
        groups, found, measure = self.workspace.groups, [], self.current.measure_of(self.where)
        for run in map(self.workspace.evaluation, groups.get(system, [system])):
            rows = self.rows(run)
            found.append(self._scorer(run).all(slice(None) if rows is None else rows, names, measure))
        return mean_metrics(found) if system in groups else found[0]

    def intervals(self) -> dict[str, tuple[float, float] | None]:
        """The interval of each system's score. None where the selection would bias it."""
        systems = self.workspace.systems
        if self.is_biased:
            return dict.fromkeys(systems)
        samples = {run.name: self.sample(run) for run in progress.track(self.systems, "Scoring")}
        if not self.workspace.groups:
            return {name: sample.interval(self.seed) for name, sample in samples.items()}
        scores = _run_scores(samples, systems, self.seed)
        return {name: scores.interval(name) for name in systems}


def _run_scores(samples: Mapping[str, Sample], systems: Mapping[str, Sequence[str]], seed: int) -> RunScores:
    return RunScores({name: [[samples[run]] for run in runs] for name, runs in systems.items()}, seed)


class Corrected(Struct, frozen=True):
    """A p after Holm's correction."""

    p: float | None
    is_bound: bool = False
    """Whether it rests on a p at the floor of the resampling, and so is only an upper bound."""

    @property
    def is_low(self) -> bool:
        return self.p is not None and self.p < LEVEL

    def __str__(self) -> str:
        p = self.p or 0
        return f"p < {max(p, 0.0001):.4f}" if self.is_bound or p < 0.0001 else f"p = {p:.4f}"


class Pair(Struct, frozen=True):
    a: str
    b: str
    metric: str
    result: Difference
    corrected: dict[str, Corrected]
    corrected_two_sided: dict[str, Corrected]
    reason: str | None
    of_runs: bool = False
    """Whether some system is a group. The only test is then the multi-bootstrap, as `bootstrap`."""
    why_void: str = ""
    """Why the numbers measure nothing, if that is so."""

    def is_significant(self, test: str = "permutation") -> bool | None:
        """None where it cannot be said. Only the permutation test is exact, so it has to agree."""
        tests = ("bootstrap",) if self.of_runs else (test, "permutation")
        if self.p[tests[0]] is None or self.result.differing < FEWEST_SENTENCES:
            return None
        return all(self.corrected_two_sided[name].is_low for name in tests)

    @property
    def p(self) -> dict[str, float | None]:
        return self.result.p or dict.fromkeys(TESTS)

    def to_json(self) -> dict[str, Any]:
        result = self.result
        return {
            "a": self.a,
            "b": self.b,
            "metric": self.metric,
            "difference": result.difference,
            "interval": result.interval and list(result.interval),
            "fixed": result.fixed,
            "broken": result.broken,
            "error_reduction": result.error_reduction,
            "margin_of_error": result.detectable(0.5),
            "detectable_at_80": result.detectable(POWER),
            "p": result.p,
            "p_holm": result.p and {test: one.p for test, one in self.corrected.items()},
            "p_two_sided": result.p and {test: two_sided(test, p) for test, p in result.p.items()},
            "p_holm_two_sided": result.p and {test: one.p for test, one in self.corrected_two_sided.items()},
            "significant": result.p
            and {test: None if p is None else self.is_significant(test) for test, p in result.p.items()},
            "reason": self.why_void or self.reason,
        } | ({"test": "multi-bootstrap"} if self.of_runs else {})

    def in_words(self, test: str, pairs: int) -> str:
        if self.why_void:
            return self.why_void
        test = "bootstrap" if self.of_runs else test
        lead, p = self.result.difference, two_sided(test, self.p[test])
        if lead is None or p is None:
            return self.reason or "There are too few words for this test."
        if not lead:
            return f"{self.a} and {self.b} have the same {self.metric}."
        better, worse = (self.b, self.a) if lead > 0 else (self.a, self.b)
        opening = f"{better} leads {worse} by {abs(lead):.2f} points of {self.metric}."
        if self.is_significant(test) is None:
            sentences = counted(self.result.differing, "sentence")
            return f"{opening} Their counts differ in only {sentences}, too few to rule out chance."
        corrected = self.corrected_two_sided[test]
        if self.is_significant(test):
            verdict = "so the difference is significant"
        elif corrected.is_low:
            verdict = "but the permutation test does not agree, so it may well be chance"
        else:
            verdict = "so it may well be chance"
        chance = "under 0.1%" if p < 0.001 else f"about {p:.1%}"
        name = {"t": "t-test", "mcnemar": "McNemar test"}.get(test, f"{test} test")
        name, trials = ("multi-bootstrap", "runs and test sets") if self.of_runs else (name, "test sets")
        correction = f". With Holm's correction for {pairs:,} pairs, {corrected}" if pairs > 1 else ""
        return (
            f"{opening} If they were equally good, a gap this large would occur in {chance} of such "
            f"{trials} (two-sided {name}){correction}, {verdict}."
        )


def _corrected(results: list[Difference], test: str, *, both_sides: bool) -> list[Corrected]:
    found = [result.p[test] if result.p else None for result in results]
    lowest = [0.0 if p == FLOOR else p for p in found]
    high, low = (holm([two_sided(test, p) if both_sides else p for p in side]) for side in (found, lowest))
    return [Corrected(p, p != least) for p, least in zip(high, low, strict=True)]


def pairs_of(
    samples: dict[str, Sample],
    metric: str,
    systems: Mapping[str, Sequence[str]] | None = None,
    *,
    seed: int = SEED,
    reason: str | None = None,
    only_permutation: bool = False,
) -> list[Pair]:
    """Every pair, the later system as b. With a reason against testing, there is no p and no interval.

    The samples are of runs, and `systems` has the runs of each system.
    """
    grouped = _run_scores(samples, systems, seed) if systems and list(systems) != list(samples) else None
    names = list(combinations(systems or samples, 2))

    def tested(a: str, b: str) -> Difference:
        if grouped:
            return grouped.difference(a, b, test=reason is None)
        if only_permutation and reason is None:
            return permuted(samples[a], samples[b], seed)
        return difference(samples[a], samples[b], test=reason is None, seed=seed)

    results = [tested(a, b) for a, b in progress.track(names, "Testing pairs")]
    plain, doubled = (
        {test: _corrected(results, test, both_sides=both) for test in TESTS} for both in (False, True)
    )
    return [
        Pair(
            a,
            b,
            metric,
            result,
            {test: plain[test][at] for test in TESTS},
            {test: doubled[test][at] for test in TESTS},
            reason,
            grouped is not None,
        )
        for at, ((a, b), result) in enumerate(zip(names, results, strict=True))
    ]


_tested = Recent[list[Pair]](4)


def all_pairs(compared: SystemComparison, *, only_permutation: bool = False) -> list[Pair]:
    """`only_permutation` is enough to tell which are significant, and much faster."""
    workspace = compared.workspace
    workspace.require_systems(2)

    def pairs(reason: str | None = None) -> list[Pair]:
        samples = {system.name: compared.sample(system) for system in compared.systems}
        found = pairs_of(
            samples,
            compared.metric,
            workspace.systems,
            seed=compared.seed,
            reason=reason,
            only_permutation=only_permutation,
        )
        reasons = compared.unmeasured
        return [replace(one, why_void=reasons.get(one.a) or reasons.get(one.b, "")) for one in found]

    if compared.is_biased or only_permutation:
        return pairs(compared.bias or None)
    # The tests are slow, and the same whichever system is current.
    asked = compared.where, compared.metric, compared.seed, workspace.suspect_method
    return _tested.get((workspace.key([compared.where]), repr(workspace.systems), asked), pairs)


def pair_to_describe(compared: SystemComparison, pairs: list[Pair]) -> Pair:
    """The pair that the user chose by system or `versus`, or else the leader and the runner-up."""
    workspace, current = compared.workspace, compared.current.name
    is_chosen = workspace.versus or current != workspace.names[0]
    chosen = set(map(workspace.system_of, workspace.pair(current))) if is_chosen else None
    return next((pair for pair in pairs if {pair.a, pair.b} == chosen), None) or leading_pair(pairs)


def leading_pair(pairs: Sequence[Pair]) -> Pair:
    first = pairs[0].a
    ahead = {first: 0.0} | {pair.b: pair.result.difference or 0 for pair in pairs if pair.a == first}
    best = set(sorted(ahead, key=lambda name: -ahead[name])[:2])
    return next(pair for pair in pairs if {pair.a, pair.b} == best)
