"""The whole loss by cause, and the gap between two systems."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from treeviewer.analysis.causes import CAUSE_TITLES, CAUSES
from treeviewer.analysis.mistakes.costs import costs_by_cause
from treeviewer.base.columns import Mask
from treeviewer.base.records import replace
from treeviewer.query.building import conjoin, equals
from treeviewer.query.syntax import unparse
from treeviewer.tables.analysis import Request
from treeviewer.tables.kind_listing import KindCosts, Listing
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.system_comparison import pairs_of

_SHORT = {
    "unparsed": "Missing",
    "tokenisation": "Tokens",
    "split": "Splits",
    "punctuation": "Punct.",
    "mwe": "MWEs",
    "label": "Labels",
    "root": "Root",
    "reversed": "Swaps",
    "coordination": "Coord.",
    "pp": "PP",
    "clause": "Clauses",
    "argument": "Args",
    "np": "NP",
    "function": "Function",
    "adverbial": "Adverbs",
    "other": "Other",
}
_ROUNDING = 1e-9
_MOST_WIDENED = 1.25
"""How much wider than its scale a part of the bar may be drawn, to hold its name."""

_Lost = Callable[[Evaluation, Mask | None], Mapping[str, float]]


class Share(Struct, frozen=True):
    """The mistakes whose leading word has one cause, which are a stretch of the bar."""

    cause: str
    points: float
    """Of a gap, what the system gains; below 0, what it loses."""
    words: int = 0
    mistakes: int = 0
    joined: tuple["Share", ...] = ()
    """The small shares that it stands for, if any."""

    @property
    def name(self) -> str:
        return _SHORT[self.cause]

    def to_json(self, where: str) -> dict[str, Any]:
        counts = {"mistakes": self.mistakes, "words": self.words, "points": self.points}
        return {
            "title": CAUSE_TITLES[self.cause],
            "query": conjoin(where, cause_query([self.cause])),
            **counts,
        }


def cause_query(causes: Sequence[str]) -> str:
    return unparse(equals("mistake.cause", *causes))


def loss_by_cause(request: Request) -> list[Share]:
    """The costliest first. They add up to the loss."""
    costs = costs_by_cause(request.evaluation.comparison, request.rows)
    parts = [
        Share(cause.name, costs.points(at), costs.words[at], costs.mistakes[at])
        for at, cause in enumerate(CAUSES)
        if costs.words[at]
    ]
    return sorted(parts, key=lambda part: -part.words)


class Gap(Struct, frozen=True):
    """What a system gains on a baseline. A group is the mean of its runs."""

    baseline: str
    system: str
    gains: Mapping[str, float]
    """By cause: the points that the baseline loses, less those that the system loses. Largest gain first."""
    is_significant: bool | None
    """None where the selection would bias a test."""

    @property
    def points(self) -> float:
        return sum(self.gains.values())


def rivals(request: Request) -> tuple[str, str] | None:
    """The baseline, and the current system or else the next one."""
    workspace = request.workspace
    lineup, names = workspace.inputs.lineup, list(workspace.systems)
    if len(names) < 2 or len({one.comparison.has_labels for one in workspace.evaluations}) > 1:
        return None
    wanted = request.options.get("baseline"), lineup.baseline, *names
    baseline = next(name for name in wanted if name and name in names)
    current = workspace.system_of(request.evaluation.name)
    others = (name for name in (current, *names) if name != baseline and name not in lineup.hidden)
    return (baseline, system) if (system := next(others, None)) else None


def _gains(request: Request, pair: tuple[str, str], lost: _Lost) -> dict[str, float]:
    """By name, the mean points of the baseline's runs less those of the system's. Largest gain first."""
    workspace, gains = request.workspace, defaultdict[str, float](float)
    for system, sign in zip(pair, (1, -1), strict=True):
        runs = workspace.systems[system]
        for run in map(workspace.evaluation, runs):
            for name, points in lost(run, request.systems.rows(run)).items():
                gains[name] += sign * points / len(runs)
    differing = [(name, gain) for name, gain in gains.items() if abs(gain) > _ROUNDING]
    return dict(sorted(differing, key=lambda item: -item[1]))


def gap_of(request: Request) -> Gap | None:
    def lost(run: Evaluation, rows: Mask | None) -> dict[str, float]:
        costs = costs_by_cause(run.comparison, rows)
        return {cause.name: costs.points(at) for at, cause in enumerate(CAUSES)}

    if (pair := rivals(request)) is None:
        return None
    return Gap(*pair, _gains(request, pair, lost), _is_significant(request, pair))


def _is_significant(request: Request, pair: tuple[str, str]) -> bool | None:
    workspace = request.workspace
    compared = replace(request.systems, metric=request.evaluation.comparison.arc_metric)
    if compared.is_biased:
        return None
    systems = {name: workspace.systems[name] for name in pair}
    samples = {run: compared.sample(workspace.evaluation(run)) for runs in systems.values() for run in runs}
    (tested,) = pairs_of(samples, compared.metric, systems, seed=request.seed, only_permutation=True)
    return bool(tested.is_significant())


def gap_json(request: Request, listing: Listing, top: int | None) -> dict[str, Any] | None:
    """The causes, and the kinds in the order of their difference."""
    if (gap := gap_of(request)) is None:
        return None
    sorting, titles = listing.sorting, {}

    def lost(run: Evaluation, rows: Mask | None) -> dict[str, float]:
        kinds = KindCosts(run, rows, listing)
        titles.update({heading.name: heading.title for heading in kinds.headings})
        return {heading.name: kinds.costs.points(at) for at, heading in enumerate(kinds.headings)}

    def entry(title: str, query: str, gain: float) -> dict[str, Any]:
        return {"title": title, "query": conjoin(request.where, query), "points": gain}

    kinds = sorted(_gains(request, (gap.baseline, gap.system), lost).items(), key=lambda item: -abs(item[1]))
    return {
        "baseline": gap.baseline,
        "system": gap.system,
        "points": gap.points,
        "significant": gap.is_significant,
        "causes": [entry(CAUSE_TITLES[name], cause_query([name]), gain) for name, gain in gap.gains.items()],
        "kinds": [
            {"kind": name} | entry(titles[name], unparse(equals(sorting.field, name)), gain)
            for name, gain in kinds[:top]
        ],
    }


class Loss(Struct, frozen=True):
    """What the bar of the window and of the report shows."""

    total: str
    of_what: str
    shares: Sequence[Share]
    is_gap: bool = False
    caveat: str = ""
    """Why a gap may be chance."""

    def number(self, share: Share) -> str:
        return _signed(share.points) if self.is_gap else f"{share.points:.2f}"

    def fitted(
        self, room: float, needed: Callable[[Share], float] = lambda _: 1
    ) -> list[tuple[Share, float]]:
        """The parts and their widths. The smallest shares are joined, until each part has room for its name.

        Without `needed`, the room is counted in names.
        """
        ranked = sorted(self.shares, key=lambda share: -abs(share.points))
        whole, parts = sum(abs(share.points) for share in ranked), list[Share]()
        for count in range(len(ranked), 0, -1):
            named = ranked[:count]
            parts = self._joined(named)
            are_wide = all(needed(one) * whole <= _MOST_WIDENED * abs(one.points) * room for one in named)
            if are_wide and sum(map(needed, parts)) <= room:
                break
        squeeze = min(room / (sum(map(needed, parts)) or 1), 1)
        widths = {}
        for part in sorted(parts, key=lambda one: abs(one.points) / needed(one)):
            widths[part] = max(needed(part) * squeeze, room * abs(part.points) / whole)
            room, whole = room - widths[part], whole - abs(part.points)
        return [(part, widths[part]) for part in parts]

    def _joined(self, named: Sequence[Share]) -> list[Share]:
        """Gains and losses are joined apart, so that they do not cancel out."""
        parts: list[Share] = []
        for is_negative in (False, True):
            side = [share for share in self.shares if (share.points < 0) == is_negative]
            small = tuple(share for share in side if share not in named or share.cause == "other")
            if len(small) < 2:
                parts += side
            else:
                points, words = sum(one.points for one in small), sum(one.words for one in small)
                parts += [
                    *(one for one in side if one not in small),
                    Share("other", points, words, joined=small),
                ]
        return parts


def _signed(points: float) -> str:
    return f"{points:+z.2f}".replace("-", "−")


def loss_of(request: Request) -> Loss:
    """With a baseline among the options, it is the gap."""
    if request.options.get("baseline") and (gap := gap_of(request)):
        order = sorted(gap.gains.items(), key=lambda item: (item[1] < 0, -abs(item[1])))
        shares = [Share(cause, gain) for cause, gain in order]
        caveat = {None: "not tested", False: "not significant", True: ""}[gap.is_significant]
        return Loss(f"{_signed(gap.points)} {gap.system}", f"against {gap.baseline}", shares, True, caveat)
    parts = loss_by_cause(request)
    of_what = "points differ" if request.evaluation.sides.are_neutral else "points lost"
    return Loss(f"{sum(part.points for part in parts):.2f}", of_what, parts)
