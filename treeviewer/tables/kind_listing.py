"""Which mistakes the findings list, and how they are grouped."""

from collections.abc import Mapping

from msgspec import Struct

from treeviewer.analysis.causes import CAUSE_NAMES, CAUSE_TITLES
from treeviewer.analysis.mistakes.sorting import SORTINGS, Sorting
from treeviewer.analysis.mistakes.tags import has_tags
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.query.building import equals
from treeviewer.query.syntax import Node, unparse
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

    @property
    def terms(self) -> list[Node]:
        """What every link needs beside its own."""
        return [equals("mistake.cause", *self.causes)] if self.causes else []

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
        rows = evaluation.select(unparse(*self.terms)).rows
        return rows if selected is None else rows & selected


ALL_KINDS = Listing()
