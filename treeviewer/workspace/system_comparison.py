"""Several systems under one scoring and selection, and the tests of each pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from treeviewer.base import progress
from treeviewer.base.columns import Mask
from treeviewer.base.errors import counted
from treeviewer.base.recent import Recent
from treeviewer.measures.resampling import ROUNDS, SEED
from treeviewer.measures.significance import (
    FEWEST_SENTENCES,
    FLOOR,
    LEVEL,
    TESTS,
    Difference,
    Sample,
    difference,
    holm,
    two_sided,
)
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.workspace import Workspace

BIASED = "The selection depends on a system's output, which would bias a test. Select by gold fields only."
POWER = 0.8


@dataclass(frozen=True)
class SystemComparison:
    """The systems under one scoring and selection, on the same sentences."""

    workspace: Workspace
    current: Evaluation
    where: str = ""
    metric: str = "LAS"
    seed: int = SEED

    @property
    def systems(self) -> list[Evaluation]:
        return self.workspace.evaluations

    @property
    def is_biased(self) -> bool:
        queries = (self.where, self.workspace.scoring.exclude or "")
        return any(map(self.current.depends_on_system, queries))

    @property
    def meant(self) -> str | None:
        """The system whose output the selection depends on, if any."""
        return self.current.name if self.current.depends_on_system(self.where) else None

    @property
    def signature(self) -> str:
        return self.workspace.signature(f"rounds:{ROUNDS}", f"seed:{self.seed}")

    def rows(self, system: Evaluation) -> Mask | None:
        return system.rows_as_in(self.current, self.where)

    def sample(self, system: Evaluation) -> Sample:
        return system.scores.sample(self.metric, self.rows(system))


@dataclass(frozen=True)
class Corrected:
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


@dataclass(frozen=True)
class Pair:
    a: str
    b: str
    metric: str
    result: Difference
    corrected: dict[str, Corrected]
    corrected_two_sided: dict[str, Corrected]
    reason: str | None

    def is_significant(self, test: str = "permutation") -> bool | None:
        """None where it cannot be said. Only the permutation test is exact, so it has to agree."""
        if self.p[test] is None or self.result.differing < FEWEST_SENTENCES:
            return None
        return all(self.corrected_two_sided[name].is_low for name in (test, "permutation"))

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
            "smallest_detectable": result.detectable(0.5),
            "detectable_at_80": result.detectable(POWER),
            "p": result.p,
            "p_holm": result.p and {test: one.p for test, one in self.corrected.items()},
            "p_two_sided": result.p and {test: two_sided(test, p) for test, p in result.p.items()},
            "p_holm_two_sided": result.p and {test: one.p for test, one in self.corrected_two_sided.items()},
            "significant": result.p and {test: self.is_significant(test) for test in TESTS},
            "reason": self.reason,
        }

    def in_words(self, test: str, pairs: int) -> str:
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
        correction = f". With Holm's correction for {pairs:,} pairs, {corrected}" * (pairs > 1)
        return (
            f"{opening} Were they equally good, a gap this large would turn up in {chance} of such "
            f"test sets (two-sided {name}){correction}, {verdict}."
        )


def _corrected(results: list[Difference], test: str, *, both_sides: bool) -> list[Corrected]:
    found = [result.p[test] if result.p else None for result in results]
    lowest = [0.0 if p == FLOOR else p for p in found]
    high, low = (holm([two_sided(test, p) if both_sides else p for p in side]) for side in (found, lowest))
    return [Corrected(p, p != least) for p, least in zip(high, low, strict=True)]


def pairs_of(
    samples: dict[str, Sample], metric: str, *, seed: int = SEED, reason: str | None = None
) -> list[Pair]:
    """Every pair, the later system as b. With a reason against testing, there is no p and no interval."""
    names = list(combinations(samples, 2))
    results = [
        difference(samples[a], samples[b], test=reason is None, seed=seed)
        for a, b in progress.track(names, "Testing pairs")
    ]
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
        )
        for at, ((a, b), result) in enumerate(zip(names, results, strict=True))
    ]


_tested = Recent[list[Pair]](4)


def all_pairs(compared: SystemComparison) -> list[Pair]:
    workspace = compared.workspace
    workspace.require_systems(2)

    def pairs(reason: str | None = None) -> list[Pair]:
        samples = {system.name: compared.sample(system) for system in compared.systems}
        return pairs_of(samples, compared.metric, seed=compared.seed, reason=reason)

    if compared.is_biased:
        return pairs(BIASED)
    # The tests are slow, and the same whichever system is current.
    asked = compared.where, compared.metric, compared.seed, workspace.suspect_method
    return _tested.get((workspace.key([compared.where]), tuple(workspace.names), asked), pairs)


def pair_to_describe(compared: SystemComparison, pairs: list[Pair]) -> Pair:
    """The pair that the user chose by system or `versus`, or else the leader and the runner-up."""
    workspace, current = compared.workspace, compared.current.name
    if workspace.versus or current != workspace.names[0]:
        return next(pair for pair in pairs if {pair.a, pair.b} == set(workspace.pair(current)))
    return leading_pair(pairs)


def leading_pair(pairs: Sequence[Pair]) -> Pair:
    first = pairs[0].a
    ahead = {first: 0.0} | {pair.b: pair.result.difference or 0 for pair in pairs if pair.a == first}
    best = set(sorted(ahead, key=lambda name: -ahead[name])[:2])
    return next(pair for pair in pairs if {pair.a, pair.b} == best)
