"""Kept exports name their systems, and follow when those are renamed."""

from pathlib import Path

from treeviewer.project.exports import Export
from treeviewer.project.file import Project, Setup
from treeviewer.workspace.naming import unique_names


def _runs(setup: Setup) -> list[tuple[str, Path]]:
    in_table = [run for entry in setup.treebanks for run in entry.systems.items()]
    names = setup.names or unique_names(list(map(str, setup.systems)))
    return in_table or list(zip(names, setup.systems, strict=False))


def renamed_exports(project: Project, old: Setup, new: Setup) -> dict[Path, Export]:
    """Those that change. A run is told by its file, and a group by its runs."""
    now = _runs(new)
    names = {
        name: other
        for name, file in _runs(old)
        if (name, file) not in now
        for other, same in now
        if same == file
    }
    groups = {frozenset(runs): name for name, runs in new.lineup.groups.items()}
    for name, runs in old.lineup.groups.items():
        names[name] = groups.get(frozenset(names.get(run, run) for run in runs), name)
    renamed = {path: export.renamed(names) for path, export in project.exports.items()}
    return {path: export for path, export in renamed.items() if export != project.exports[path]}
