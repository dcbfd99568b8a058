"""Which mistakes the findings list, how they are grouped, and what each kind costs."""

from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from treeviewer.analysis.causes import CAUSE_NAMES, CAUSE_TITLES
from treeviewer.analysis.mistakes.costs import costs_by
from treeviewer.analysis.mistakes.fields import shared_by
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.analysis.mistakes.sorting import SORTINGS, Sorting
from treeviewer.analysis.mistakes.tags import WORD, has_tags, tag_places
from treeviewer.base.columns import Floats, Ints, Mask
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.records import replace
from treeviewer.query.building import all_of, equals
from treeviewer.query.syntax import Node, unparse
from treeviewer.tables.examples import Example, best_examples
from treeviewer.workspace.evaluation import Evaluation


class Listing(Struct, frozen=True):
    by: str = "kind"
    causes: tuple[str, ...] = ()
    """Only the mistakes with one of these. Each system's own causes count, unlike in a selection."""

    @classmethod
    def of(cls, options: Mapping[str, str]) -> "Listing":
        causes = tuple(name.strip() for name in options.get("cause", "").split(",") if name.strip())
        if unknown := [name for name in causes if name not in CAUSE_NAMES]:
            raise TreeviewerError(f"{quoted(unknown[0])} is not a cause. Use {', '.join(CAUSE_NAMES)}.")
        return cls(options.get("by", "kind"), causes)

    @property
    def sorting(self) -> Sorting:
        return SORTINGS[self.by]

    def query(self, kind: str) -> Node:
        causes = [equals("mistake.cause", *self.causes)] if self.causes else []
        return all_of(equals(self.sorting.field, kind), *causes)

    @property
    def note(self) -> str:
        titles = ", ".join(CAUSE_TITLES[cause] for cause in self.causes)
        return titles and f"Only of {'this cause' if len(self.causes) == 1 else 'these causes'}: {titles}."

    def rows(self, evaluation: Evaluation, selected: Mask | None) -> Mask | None:
        if self.by == "tag" and not has_tags(evaluation.comparison):
            raise TreeviewerError(
                f"Grouping by tag needs the same UPOS tagset in the gold file and in {evaluation.name}. "
                "Group by kind or by word."
            )
        if not self.causes:
            return selected
        rows = evaluation.select(unparse(equals("mistake.cause", *self.causes))).rows
        return rows if selected is None else rows & selected


ALL_KINDS = Listing()


class KindCosts:
    """One run's kinds of mistake within a selection. A kind is known by its place among the headings."""

    def __init__(self, evaluation: Evaluation, rows: Mask | None, listing: Listing) -> None:
        self._evaluation, comparison = evaluation, evaluation.comparison
        found = listing.sorting.of(comparison)
        self.headings, self._number = found.headings, found.number
        self.costs = costs_by(listing.sorting, comparison, listing.rows(evaluation, rows))
        self.of_counted: Ints = found.number[self.costs.counted]
        """The kind of each counted mistake."""

    @property
    def order(self) -> list[int]:
        """The kinds that occur: the costliest first, and lone punctuation last."""
        costs, headings = self.costs, self.headings
        return sorted(
            np.flatnonzero(costs.words).tolist(),
            key=lambda at: (headings[at].is_last, -costs.words[at], -costs.mistakes[at], headings[at].name),
        )

    def _sums(self, by_mistake: Ints | Mask) -> Floats:
        return np.bincount(self.of_counted, by_mistake[self.costs.counted], len(self.headings)).astype(float)

    @property
    def shared(self) -> Floats | None:
        """By kind, the mistakes that another system makes too, summed over the other systems."""
        others = self._evaluation.other_systems
        return self._sums(shared_by(self._evaluation.comparison, others)) if others else None

    @property
    def wrong_tags(self) -> Ints | None:
        """By kind, the mistakes whose leading word has a wrong UPOS."""
        comparison = self._evaluation.comparison
        return self._sums(tag_places(comparison) == WORD).astype(np.int32) if has_tags(comparison) else None

    def examples(self, each: int = 1, kinds: Sequence[int] | None = None) -> dict[str, list[Example]]:
        """By the kinds' names. They have their leading word in the selection, if any of their kind has."""
        costs, mistakes = self.costs, mistakes_of(self._evaluation.comparison)
        is_fit = costs.is_led | (costs.unled == costs.mistakes)[self.of_counted]
        if kinds is not None:
            is_fit &= np.isin(self.of_counted, kinds)

        def selected(example: Example) -> Example:
            sentence = self._evaluation.gold.span(example.sentence - 1)
            words = example.row, *mistakes.words(mistakes.number[example.row], sentence)
            return replace(example, row=next(word for word in words if costs.wrong[word]))

        best = best_examples(self._evaluation, costs.counted[is_fit], self._number, each)
        return {self.headings[at].name: list(map(selected, found)) for at, found in best.items()}
