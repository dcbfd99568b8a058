"""What counts as an error in what is looked at: arcs, or else MWEs, tags or roles."""

from collections.abc import Collection
from typing import Literal

from msgspec import Struct

from treeviewer.base.columns import Mask
from treeviewer.diagram.sentence.faults import MWES, ROLES, fault_rows, looked_at
from treeviewer.query.syntax import named_in
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.workspace.evaluation import Evaluation, Selection

Name = Literal["arcs", "mwes", "tags", "roles"]
_OF_ARCS = {"error", "cause", "knockon", "mistake"}


class Topic(Struct, frozen=True, eq=False):
    name: Name
    wrong: Mask
    """The rows that are wrong. An MWE has one. With arcs, the files' wrong roles and MWEs count too."""
    cells: tuple[str, ...] = ()
    """With tags: which of the lemma, tags and features."""


def _topic(aspects: Collection[str], wrong: Mask) -> Topic:
    if ROLES in aspects or MWES in aspects:
        return Topic("roles" if ROLES in aspects else "mwes", wrong)
    return Topic("tags", wrong, tuple(cell for cell in CELLS if cell in aspects))


def topic_of_files(evaluation: Evaluation) -> Topic:
    """Arcs, unless they are all right and something else is not."""
    arcs, others = evaluation.comparison.wrong, fault_rows(evaluation)
    return (
        _topic(looked_at(evaluation), others)
        if others.any() and not arcs.any()
        else Topic("arcs", arcs | others)
    )


def topic_of(evaluation: Evaluation, selection: Selection, of_files: Topic) -> Topic:
    named = {name.split(".")[0] for name in named_in(selection.query)}
    if evaluation.is_alone or not named or named & _OF_ARCS:
        return of_files
    aspects = looked_at(evaluation, selection.query) - (looked_at(evaluation) - CELLS.keys())
    aspects |= named & {MWES, ROLES}
    if aspects and ((wrong := fault_rows(evaluation, selection.query)) & selection.rows).any():
        return _topic(aspects, wrong)
    return of_files
