"""What counts as an error in what is looked at: arcs, or else MWEs, tags or roles."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from treeviewer.base.columns import Mask
from treeviewer.query.syntax import named_in
from treeviewer.sentence.faults import MWES, ROLES, fault_rows, looked_at
from treeviewer.workspace.evaluation import Evaluation, Selection

Name = Literal["arcs", "mwes", "tags", "roles"]
_OF_ARCS = {"error", "cause", "knockon", "mistake"}


@dataclass(frozen=True, eq=False)
class Topic:
    name: Name
    wrong: Mask
    """The rows that are wrong. An MWE has one. With arcs, the files' wrong roles and MWEs count too."""


def _name(aspects: Collection[str]) -> Name:
    return "roles" if ROLES in aspects else "mwes" if MWES in aspects else "tags"


def topic_of_files(evaluation: Evaluation) -> Topic:
    """Arcs, unless they are all right and something else is not."""
    arcs, others = evaluation.comparison.wrong, fault_rows(evaluation)
    return Topic(_name(looked_at(evaluation)) if others.any() and not arcs.any() else "arcs", arcs | others)


def topic_of(evaluation: Evaluation, selection: Selection, of_files: Topic) -> Topic:
    named = {name.split(".")[0] for name in named_in(selection.query)}
    if evaluation.is_alone or not named or named & _OF_ARCS:
        return of_files
    aspects = (looked_at(evaluation, selection.query) - looked_at(evaluation)) | named & {MWES, ROLES}
    if aspects and ((wrong := fault_rows(evaluation, selection.query)) & selection.rows).any():
        return Topic(_name(aspects), wrong)
    return of_files
