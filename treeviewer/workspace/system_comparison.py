"""Several systems under one scoring and selection, and the tests of each pair."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any

from treeviewer.base import progress
from treeviewer.base.columns import Mask
from treeviewer.measures.resampling import ROUNDS, SEED
from treeviewer.measures.significance import TESTS, Difference, Sample, difference, holm
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.workspace import Workspace

BIASED = "The selection depends on a system's output, which would bias a test. Select by gold fields only."
LEVEL = 0.05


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
class Pair:
    a: str
    b: str
    metric: str
    result: Difference
    corrected: dict[str, float | None]
    reason: str | None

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
            "smallest_detectable": result.detectable,
            "p": result.p,
            "p_holm": result.p and self.corrected,
            "reason": self.reason,
        }

    def in_words(self, test: str, pairs: int) -> str:
        lead, p = self.result.difference, self.corrected[test]
        if lead is None or p is None:
            return self.reason or "There are too few words for this test."
        if not lead:
            return f"{self.a} and {self.b} have the same {self.metric}."
        better, worse = (self.b, self.a) if lead > 0 else (self.a, self.b)
        corrected = f", with Holm's correction for {pairs:,} pairs" * (pairs > 1)
        chance = "under 0.1%" if p < 0.001 else f"about {p:.1%}"
        verdict = "so the difference is significant" if p < LEVEL else "so it may well be chance"
        return (
            f"{better} leads {worse} by {abs(lead):.2f} points of {self.metric}. Were they equally "
            "good, a gap this "
            f"large would turn up in {chance} of such test sets ({TESTS[test].lower()} "
            f"test{corrected}), {verdict}."
        ).replace("t-test test", "t-test")


def pairs_of(
    samples: dict[str, Sample], metric: str, *, seed: int = SEED, reason: str | None = None
) -> list[Pair]:
    """Every pair, the later system as b. With a reason against testing, there is no p and no interval."""
    names = list(combinations(samples, 2))
    results = [
        difference(samples[a], samples[b], test=reason is None, seed=seed)
        for a, b in progress.track(names, "Testing pairs")
    ]
    corrected = {test: holm([result.p[test] if result.p else None for result in results]) for test in TESTS}
    return [
        Pair(a, b, metric, result, {test: values[at] for test, values in corrected.items()}, reason)
        for at, ((a, b), result) in enumerate(zip(names, results, strict=True))
    ]


def all_pairs(compared: SystemComparison) -> list[Pair]:
    compared.workspace.require_systems(2)
    samples = {system.name: compared.sample(system) for system in compared.systems}
    return pairs_of(
        samples, compared.metric, seed=compared.seed, reason=BIASED if compared.is_biased else None
    )
