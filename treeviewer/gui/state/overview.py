"""With a table of treebanks, a window has one of them open, and shows either that or the overview of all."""

from treeviewer.base.records import replace
from treeviewer.gui.state.view_state import ViewRequest
from treeviewer.workspace.workspace import Workspace


def first_request(workspace: Workspace, system: str | None, query: str) -> ViewRequest:
    """It starts with the overview, unless one treebank was asked for."""
    inputs = workspace.inputs
    entry = next((entry for entry in inputs.studied if entry.gold == inputs.gold.path), None)
    if entry is None:
        return ViewRequest(workspace, system, query)
    alone = replace(workspace, inputs=replace(inputs, chosen=(entry.name,)))
    chosen = inputs.chosen if inputs.is_study else ()
    return ViewRequest(alone, system, query, overview=inputs.is_study, chosen=chosen)


def treebank_choices(request: ViewRequest) -> dict[str, str]:
    """What can be in view, by name. The overview has none."""
    inputs = request.study.inputs
    if not inputs.treebanks:
        return {}
    count, total = len(inputs.studied), len(inputs.treebanks)
    title = f"{count} of {total} treebanks" if count < total else f"All {total} treebanks"
    return {"": title if total > 1 else "All treebanks"} | {
        entry.name: entry.name for entry in inputs.studied
    }


def treebank_with(system: str | None, request: ViewRequest) -> str:
    """The one to have open under the overview: the same, unless it lacks the system."""
    inputs = request.workspace.inputs
    if system is None or system in request.workspace.names:
        return inputs.chosen[0]
    having = (
        entry.name
        for entry in request.study.inputs.studied
        if system in entry.systems and entry.name not in inputs.chosen
    )
    return next(having, inputs.chosen[0])
