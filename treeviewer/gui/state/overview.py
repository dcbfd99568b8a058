"""With a table of treebanks, a window has one of them open, and shows either that or the overview of all."""

from treeviewer.base.records import replace
from treeviewer.gui.state.view_state import ViewRequest
from treeviewer.workspace.workspace import Workspace


def alone(workspace: Workspace) -> Workspace:
    """With only the open treebank chosen, so that no table of it is of all."""
    inputs = workspace.inputs
    names = [entry.name for entry in inputs.studied if entry.gold == inputs.gold.path]
    return replace(workspace, inputs=replace(inputs, chosen=(names[0],))) if names else workspace


def first_request(workspace: Workspace, system: str | None, query: str) -> ViewRequest:
    """It starts with the overview, unless one treebank was asked for."""
    inputs, opened = workspace.inputs, alone(workspace)
    if inputs.is_study and opened is not workspace:
        return ViewRequest(opened, system, query, overview=True, chosen=inputs.chosen)
    return ViewRequest(opened, system, query)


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


def treebanks_with(system: str | None, request: ViewRequest) -> list[str]:
    """Those to have open under the overview: the same one, unless it lacks the system."""
    same = list(request.workspace.inputs.chosen)
    if system is None or system in request.workspace.names:
        return same or [entry.name for entry in request.study.inputs.studied]
    entries = request.study.inputs.studied
    return [one.name for one in entries if system in one.systems and one.name not in same] or same
