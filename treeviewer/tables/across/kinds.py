"""What each kind of mistake costs one system in each treebank."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct

from treeviewer.analysis.mistakes.costs import LEADS
from treeviewer.analysis.mistakes.sorting import KindHeading, terms_in_gold
from treeviewer.base.columns import Floats, Ints
from treeviewer.base.lazy import lazy
from treeviewer.base.records import replace
from treeviewer.query.building import link_to
from treeviewer.query.link import Link
from treeviewer.query.syntax import Node
from treeviewer.tables.across.grid import (
    Grid,
    label_shortfall,
    left_out_note,
    mildest,
    nothing_counted,
    other_settings_note,
    run_meant,
    why_unvisited,
)
from treeviewer.tables.analysis import Request
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.examples import Example
from treeviewer.tables.kind_listing import KindCosts, Listing
from treeviewer.workspace.signatures import joint_signature
from treeviewer.workspace.study import Study, Visit
from treeviewer.workspace.workspace import Workspace

FIRST = 10
"""The kinds of a treebank that count as its costliest."""


class TreebankKinds(Struct, frozen=True):
    """The kinds that occur in one treebank, in the order of its own findings."""

    signature: str
    measure: str
    shortfall: str
    terms: frozenset[str]
    """The labels and tags that its gold could have."""
    headings: list[KindHeading]
    mistakes: Ints
    unled: Ints
    """The mistakes of which only knock-on words are selected."""
    words: Ints
    points: Floats
    shared: Floats | None
    """The mistakes that another system makes too, on average."""
    wrong_tags: Ints | None
    examples: dict[str, Example]
    """Of the costliest kinds, by their names."""


def count_kinds(workspace: Workspace, run: str, where: str, listing: Listing) -> TreebankKinds | None:
    if run not in workspace.names:
        return None
    request = Request(workspace, run, where)
    evaluation, kinds = request.evaluation, KindCosts(request.evaluation, request.rows, listing)
    comparison, costs, order = evaluation.comparison, kinds.costs, kinds.order
    shared, wrong_tags = kinds.shared, kinds.wrong_tags
    return TreebankKinds(
        evaluation.signature,
        points_lost.lost_title(comparison),
        label_shortfall(evaluation),
        terms_in_gold(comparison),
        [kinds.headings[at] for at in order],
        np.array(costs.mistakes, np.int32)[order],
        costs.unled[order],
        np.array(costs.words, np.int32)[order],
        np.array([costs.points(at) for at in order]),
        None if shared is None else shared[order] / len(evaluation.other_systems),
        None if wrong_tags is None else wrong_tags[order],
        {name: best[0] for name, best in kinds.examples(1, order[:FIRST]).items()},
    )


class KindsAcross(Struct, frozen=True, dict=True):
    """A kind that does not occur in a treebank costs nothing there, unless that has other labels or tags."""

    study: Study
    run: str
    listing: Listing
    counted: dict[str, TreebankKinds]
    """By treebank."""
    left_out: dict[str, str]
    """The other treebanks, each with the reason."""

    @classmethod
    def of(cls, request: Request) -> "KindsAcross":
        study, listing = Study.of(request.workspace), Listing.of(request.options)
        run = run_meant(study, request.system)
        visits = study.results(partial(count_kinds, run=run, where=request.where, listing=listing))
        return cls.of_visits(study, run, listing, visits)

    @classmethod
    def of_visits(
        cls, study: Study, run: str, listing: Listing, visits: Sequence[Visit[Any]]
    ) -> "KindsAcross":
        passed = mildest(visit.result.shortfall for visit in visits if visit.result)
        counted, left_out = {}, {}
        for visit in visits:
            if visit.result is None:
                left_out[visit.entry.name] = why_unvisited(visit)
            elif visit.result.shortfall == passed:
                counted[visit.entry.name] = visit.result
            else:
                left_out[visit.entry.name] = visit.result.shortfall
        if not counted:
            raise nothing_counted(left_out)
        return cls(study, run, listing, counted, left_out)

    @lazy
    def headings(self) -> list[KindHeading]:
        """The costliest first, with lone punctuation last. A kind that most treebanks cannot have is low."""
        found, costs = dict[str, KindHeading](), dict[str, float]()
        for part in self.counted.values():
            for heading, points in zip(part.headings, part.points.tolist(), strict=True):
                found.setdefault(heading.name, heading)
                costs[heading.name] = costs.get(heading.name, 0) + points
        return sorted(found.values(), key=lambda one: (one.is_last, -round(costs[one.name], 9), one.name))

    @lazy
    def ranks(self) -> Ints:
        """By kind and treebank, the place in the treebank's own list; -1 where it does not occur."""
        row_of = {heading.name: row for row, heading in enumerate(self.headings)}
        ranks = np.full((len(row_of), len(self.counted)), -1, np.int32)
        for at, part in enumerate(self.counted.values()):
            ranks[[row_of[one.name] for one in part.headings], at] = np.arange(len(part.headings))
        return ranks

    def amounts(self, name: str) -> Floats:
        """A field of `TreebankKinds` by kind and treebank; NaN where a treebank lacks that field."""
        columns = [
            np.full(len(ranks), np.nan) if own is None else np.append(own, [0.0])[ranks]
            for ranks, part in zip(self.ranks.T, self.counted.values(), strict=True)
            for own in [getattr(part, name)]
        ]
        return np.column_stack(columns)

    @lazy
    def grid(self) -> Grid:
        schemes = {part.terms for part in self.counted.values()}
        can_have = {terms: [terms.issuperset(one.terms) for one in self.headings] for terms in schemes}
        possible = np.array([can_have[part.terms] for part in self.counted.values()], bool).T
        points = np.where(possible | (self.ranks >= 0), self.amounts("points"), np.nan)
        return Grid(list(self.counted), points, np.broadcast_to(1.0, points.shape), self.link)

    @property
    def among_first(self) -> Ints:
        """For each kind, in how many treebanks it is among the costliest."""
        counts: Ints = ((self.ranks >= 0) & (self.ranks < FIRST)).sum(axis=1)
        return counts

    @lazy
    def worst(self) -> Ints:
        """For each kind, the treebank in which it costs most."""
        worst: Ints = np.nan_to_num(self.grid.values).argmax(axis=1)
        return worst

    def of_kind(self, kind: int) -> Node:
        return self.listing.query(self.headings[kind].name)

    @lazy
    def _unled(self) -> Floats:
        return self.amounts("unled")

    def leading(self, kind: int, treebanks: int | slice = slice(None)) -> list[Node]:
        """As `Costs.leading`, in one treebank or in all."""
        return [] if self._unled[kind, treebanks].any() else [LEADS]

    def example(self, kind: int, treebank: int) -> Example | None:
        return self.counted[self.grid.treebanks[treebank]].examples.get(self.headings[kind].name)

    def link(self, kind: int, treebank: int, *narrowing: Node) -> Link | None:
        if self.ranks[kind, treebank] < 0:
            return None
        link, example = link_to(self.of_kind(kind), *narrowing, system=self.run), self.example(kind, treebank)
        return replace(link, treebank=self.grid.treebanks[treebank], word=example.row if example else None)

    @property
    def measure(self) -> str:
        return points_lost.widest_title(part.measure for part in self.counted.values())

    @property
    def signature(self) -> str:
        return joint_signature([part.signature for part in self.counted.values()])

    @property
    def remarks(self) -> str:
        signatures = {name: part.signature for name, part in self.counted.items()}
        notes = (
            self.listing.note,
            left_out_note(self.left_out),
            other_settings_note(signatures, self.signature),
        )
        return " ".join(filter(None, notes))
