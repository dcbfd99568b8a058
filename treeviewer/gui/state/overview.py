"""With a table of treebanks, a window has one of them open, and shows either that or the overview of all."""

from collections.abc import Sequence

from treeviewer.base.errors import InputError
from treeviewer.base.records import replace
from treeviewer.gui.state.view_state import ViewRequest
from treeviewer.project.file import TreebankEntry
from treeviewer.project.store import Store
from treeviewer.workspace.opening import load_workspace, narrowed
from treeviewer.workspace.workspace import Workspace


def _alone(workspace: Workspace) -> Workspace:
    """With only the open treebank chosen, so that no table of it is of all."""
    inputs = workspace.inputs
    names = [entry.name for entry in inputs.studied if entry.gold == inputs.gold.path]
    return replace(workspace, inputs=replace(inputs, chosen=(names[0],))) if names else workspace


def first_request(workspace: Workspace, system: str | None, query: str) -> ViewRequest:
    """It starts with the overview, unless one treebank was asked for."""
    inputs, opened = workspace.inputs, _alone(workspace)
    if inputs.is_study and opened is not workspace:
        return ViewRequest(opened, system, query, overview=True, chosen=inputs.chosen)
    return ViewRequest(opened, system, query)


def first_readable(shown: Workspace, names: Sequence[str], store: Store) -> Workspace:
    """Of these treebanks of the same table."""
    scoring, failures = shown.table_scoring or shown.scoring, []
    for name in names:
        try:
            return load_workspace(narrowed(shown.inputs, [name]), scoring, store)
        except InputError as error:
            failures.append(error)
    raise failures[0]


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
    """Those to have open under the overview, the best first. Its tables offer the open treebank's systems."""
    workspace = request.workspace

    def merit(entry: TreebankEntry) -> tuple[bool, int, bool]:
        is_open = entry.name in workspace.inputs.chosen
        systems = [run.name for run in workspace.runs] if is_open else list(entry.systems)
        return system in systems, len(systems), is_open

    return [entry.name for entry in sorted(request.study.inputs.studied, key=merit, reverse=True)]
