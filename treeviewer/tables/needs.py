"""What the files must have for a table to be made of them."""

from collections.abc import Callable

from msgspec import Struct

from treeviewer.roles.annotation import has_roles
from treeviewer.scoring.measures.mwe_recognition import lacking_for_mwes
from treeviewer.workspace.workspace import Workspace


class Need(Struct, frozen=True):
    """Something that the files must have."""

    met: Callable[[Workspace], bool]
    what: str
    """Completes "This needs …"."""


SYSTEM = Need(lambda workspace: bool(workspace.runs), "a system file beside the gold file")
LABELLED_ALIKE = Need(
    lambda workspace: len({one.comparison.has_labels for one in workspace.evaluations}) < 2,
    "labels in every system file, or in none",
)


SEVERAL = Need(lambda w: len(w.runs) > 1, "at least 2 system files beside the gold file")
RIVALS = Need(lambda w: len(w.systems) > 1, f"{SEVERAL.what}, not all of one group")
CANDIDATES = Need(
    lambda w: SEVERAL.met(w) or (w.inputs.options.k_best and bool(w.runs)), f"{SEVERAL.what}, or k-best lists"
)
GOLD_LABELS = Need(lambda w: w.gold.has_labels, "labels in the gold file")
LABELS = Need(
    lambda w: all(one.comparison.has_labels for one in w.evaluations),
    "labels in the gold file and in each system's",
)
MWES = Need(
    lambda w: not any(lacking_for_mwes(one.comparison) for one in w.evaluations),
    "multiword expressions in the gold file and in each system's: marks, or the labels that make them",
)
TREES = Need(
    lambda w: w.gold.has_trees and all(run.alignment.system.has_trees for run in w.runs),
    "trees in the gold file and in each system's",
)
OF_EACH_TREEBANK = (GOLD_LABELS, LABELS, MWES, TREES)
"""In folders, a treebank that lacks one of these is left out of the table, and the others make it."""
TRAINING = Need(
    lambda w: w.train is not None, "a training file: give --train, or use File > Add Training File"
)
TREEBANKS = Need(lambda w: bool(w.inputs.treebanks), "folders of treebanks, or a project that lists some")
MANY_TREEBANKS = Need(
    lambda w: bool(w.runs) and len(w.inputs.treebanks) > 1, f"{TREEBANKS.what}, with at least 2 treebanks"
)
RIVALS_IN_TREEBANKS = Need(
    lambda w: len(w.inputs.lineup.systems(w.inputs.all_names)) > 1, "a folder for each of at least 2 systems"
)
ROLES = Need(
    lambda w: has_roles(w.gold) and any(has_roles(run.alignment.system) for run in w.runs),
    "semantic roles in the gold file and in a system's, as in CoNLL-2009 or Universal PropBank",
)
