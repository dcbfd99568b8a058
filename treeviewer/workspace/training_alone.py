"""The training file as a treebank to look at."""

from treeviewer.base.records import replace
from treeviewer.project.notes import Anchors
from treeviewer.scoring.options import Scoring
from treeviewer.workspace.inputs import Inputs
from treeviewer.workspace.workspace import Workspace


def training_alone(workspace: Workspace) -> Workspace:
    """With its labels and trees as the gold's are scored, and no word left out. No file is read."""
    train, inputs, applied = workspace.require_training(), workspace.inputs, workspace.applied_scoring
    assert inputs.train is not None
    scoring = Scoring(labels=applied.labels, ignore_case=applied.ignore_case)
    if applied.mwe in ("flattened", "structured", "labeled"):
        scoring = replace(scoring, mwe=applied.mwe, mwe_relations=applied.mwe_relations)
    options = replace(inputs.options, strict=False, k_best=False, pool=bool(train.parts) or None)
    alone = Inputs(inputs.train, options=options, gold_name="Training")
    return Workspace(alone, train, (), Anchors(train), scoring)
