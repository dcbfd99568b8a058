"""Writing a project's kept exports again."""

from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from treeviewer.base import progress
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.files import protect_inputs, write_file
from treeviewer.base.records import replace
from treeviewer.exports.figures import figure_file
from treeviewer.exports.tables import ExportFile, table_file
from treeviewer.project.exports import Export
from treeviewer.project.store import Store
from treeviewer.sheets.printing import CHART_FORMATS
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.workspace.opening import entry_named, load_workspace
from treeviewer.workspace.workspace import Workspace


class Outcome(Struct, frozen=True):
    path: Path
    failure: str | None = None
    """Why it was not written. An older file of that name is left as it is."""
    warning: str | None = None


def described(export: Export, path: Path) -> str:
    if export.figure:
        place = export.figure.place
        what = f"Figure of sentence {place.sent_id or quoted(place.sentence)}"
    else:
        assert export.table
        analysis, by = ANALYSES.get(export.table.analysis), export.table.options.get("by")
        kind = "Chart" if path.suffix.lower().removeprefix(".") in CHART_FORMATS else "Table"
        what = f"{kind}: {analysis.title if analysis else export.table.analysis}" + (
            f" by {by}" if by else ""
        )
    return ", ".join(filter(None, [what, export.treebank, export.where and f"where {export.where}"]))


def export_of(workspace: Workspace, system: str | None, where: str, **what: object) -> Export:
    """An export of what is open. The system is named, so that another never takes its place unseen."""
    inputs = workspace.inputs
    treebank = next((entry.name for entry in inputs.treebanks if entry.gold == inputs.gold.path), None)
    system = workspace.system_named(system)
    return Export(system=system, versus=workspace.versus, where=where, treebank=treebank, **what)  # type: ignore[arg-type]


def export_file(workspace: Workspace, export: Export, path: Path) -> ExportFile:
    if unknown := export.scoring.keys() - asdict(workspace.scoring).keys():
        raise TreeviewerError(f"{quoted(min(unknown))} is no option of scoring.")
    workspace.system_named(export.versus)
    workspace = replace(
        workspace,
        scoring=replace(workspace.scoring, **export.scoring),
        table_scoring=workspace.table_scoring and replace(workspace.table_scoring, **export.scoring),
        versus=export.versus,
    )
    if export.figure:
        return figure_file(workspace, export, export.figure, path)
    assert export.table
    return table_file(workspace, export, export.table, path)


def write_export(workspace: Workspace, export: Export, path: Path) -> str | None:
    """Write one export, and give its warning if it has one."""
    protect_inputs(path, workspace.protected)
    made = export_file(workspace, export, path)
    write_file(path, made.content)
    return made.warning


def write_kept(workspace: Workspace, paths: list[Path] | None = None) -> Iterator[Outcome]:
    """Write all kept exports, or those named. One that fails does not stop the others."""
    exports, inputs = workspace.project.exports, workspace.inputs
    opened: dict[str | None, Workspace] = {None: workspace}

    def of_treebank(name: str | None) -> Workspace:
        if name is not None and name not in opened:
            entry, store = (
                entry_named(name, inputs.treebanks),
                Store(workspace.project_path, workspace.project),
            )
            scoring = workspace.table_scoring or workspace.scoring
            is_open = entry.gold == inputs.gold.path
            opened[name] = (
                workspace if is_open else load_workspace(inputs.at(entry), scoring, store, or_another=False)
            )
        return opened[name]

    for path in progress.track(list(exports) if paths is None else paths, "Writing the exports"):
        try:
            export = exports[path]
            yield Outcome(path, warning=write_export(of_treebank(export.treebank), export, path))
        except TreeviewerError as error:
            yield Outcome(path, str(error).removeprefix(f"{path}: "))
