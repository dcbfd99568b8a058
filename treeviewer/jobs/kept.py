"""Writing a project's kept exports again."""

import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct

from treeviewer.base import progress
from treeviewer.base.errors import TreeviewerError, quoted
from treeviewer.base.files import protect_inputs
from treeviewer.base.outputs import NotOwnOutputError, write_output
from treeviewer.base.records import replace
from treeviewer.jobs.figures import figure_file
from treeviewer.jobs.gaps import ReadFile, files_of, gaps_of, refuse_new_gaps, unread_files
from treeviewer.jobs.job import Job
from treeviewer.jobs.running import run
from treeviewer.jobs.writing import Rendered, as_file
from treeviewer.project.exports import Export
from treeviewer.project.file import Setup
from treeviewer.project.store import Store
from treeviewer.scoring.options import Scoring
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.sheets.printing import CHART_FORMATS
from treeviewer.workspace.inputs import Inputs
from treeviewer.workspace.opening import entry_named
from treeviewer.workspace.pooling import with_pooling
from treeviewer.workspace.study import Study
from treeviewer.workspace.workspace import Workspace

_NOT_OWN = (
    "treeviewer did not write this file, or it was changed since. "
    "Move it away, or replace it with `treeviewer export --force`."
)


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
    chosen = _chosen(export)
    of = export.treebank if chosen is None else ", ".join(chosen) or "all treebanks"
    return ", ".join(
        filter(None, [what, "pooled" if export.pool else of, export.where and f"where {export.where}"])
    )


def _chosen(export: Export) -> tuple[str, ...] | None:
    """The treebanks of a table over several, where none stands for all."""
    analysis = export.table and ANALYSES.get(export.table.analysis)
    if export.treebanks is None and analysis and analysis.covers == "treebanks":
        return ()
    return export.treebanks


def _with_choice(inputs: Inputs, export: Export) -> Inputs:
    chosen = _chosen(export)
    if chosen is None:
        opened = [entry.name for entry in inputs.treebanks if entry.gold == inputs.gold.path]
        chosen = (export.treebank,) if export.treebank else tuple(opened[:1])
    return replace(inputs, chosen=tuple(entry_named(name, inputs.treebanks).name for name in chosen))


def export_of(workspace: Workspace, system: str | None, where: str, **what: object) -> Export:
    """An export of what is open. The system is named, so that no other can silently replace it."""
    inputs = workspace.inputs
    treebank = next(
        (entry.name for entry in (*inputs.studied, *inputs.treebanks) if entry.gold == inputs.gold.path), None
    )
    export = Export(system=workspace.system_named(system), where=where, treebank=treebank, **what)  # type: ignore[arg-type]
    return replace(
        export,
        treebanks=(inputs.chosen or export.treebanks) if _chosen(export) == () else export.treebanks,
        versus=workspace.versus,
        scoring=workspace.scoring,
        table_scoring=workspace.table_scoring,
        suspect_method=workspace.suspect_method,
        baseline=inputs.lineup.baseline,
        hidden=inputs.lineup.hidden,
        pool=inputs.is_pooled,
    )


def export_file(workspace: Workspace, export: Export, path: Path) -> Rendered:
    """Of the workspace, only the files and the verdicts count. Every setting is the export's."""
    workspace.system_named(export.versus)
    inputs = _with_choice(workspace.inputs, export)
    lineup = replace(inputs.lineup, baseline=export.baseline, hidden=export.hidden)
    workspace = replace(
        workspace,
        inputs=replace(
            inputs, lineup=lineup.among(inputs.all_names if inputs.treebanks else workspace.names)
        ),
        scoring=export.scoring,
        table_scoring=export.table_scoring,
        suspect_method=export.suspect_method,
        versus=export.versus,
    )
    if export.figure:
        return figure_file(workspace, export, export.figure, path)
    table = export.table
    assert table
    seed = SEED if table.seed is None else table.seed
    job = Job(
        table.analysis,
        table.options,
        export.system,
        export.where,
        seed,
        table.printing,
        table.sort,
        table.descending,
    )
    return as_file(run(workspace, job), path)


class Exporter:
    """Writes a project's exports from its own files, which it reads once.

    Until the project has a file, its files are those that are open.
    """

    def __init__(self, store: Store, shown: Inputs | None = None) -> None:
        self._project, self._path, self._is_named = store.project, store.path, store.is_named
        self._inputs = (
            shown if shown and not store.is_named else Inputs.of_setup(store.project.setup, str(store.path))
        )
        self._open_files = shown.protected if shown else []
        self._read: dict[tuple[str | None, bool], Workspace] = {}
        self._of_studies: dict[tuple[str, ...], list[ReadFile]] = {}

    def _inputs_of(self, treebank: str | None, pool: bool) -> Inputs:
        """An export stays pooled, or by treebank, when the project is switched."""
        inputs = with_pooling(self._inputs, pool)
        return inputs if treebank is None else inputs.at(entry_named(treebank, inputs.treebanks))

    def workspace(self, treebank: str | None, pool: bool = False) -> Workspace:
        if (treebank, pool) not in self._read:
            loaded = Workspace.load(self._inputs_of(treebank, pool), Scoring())
            self._read[treebank, pool] = loaded.with_notes(self._project, self._path)
        return self._read[treebank, pool]

    def _files(self, export: Export) -> list[ReadFile]:
        """Those that the export reads."""
        workspace, chosen = self.workspace(export.treebank, export.pool), _chosen(export)
        if chosen is None:
            return files_of(workspace)
        if chosen not in self._of_studies:
            study = Study(_with_choice(workspace.inputs, export), Scoring())
            self._of_studies[chosen] = [
                file for visit in study.visits(files_of) for file in visit.result or unread_files(visit.entry)
            ]
        return self._of_studies[chosen]

    def keep(
        self, shown: Workspace, export: Export, path: Path, *, force: bool = False
    ) -> tuple[Export, str | None]:
        """Write a new export of what is `shown`. The result is what the project keeps, and any warning."""
        if _reading(shown.inputs) != _reading(self._inputs_of(export.treebank, export.pool)):
            raise TreeviewerError(
                f"{self._path} has different files, names or reading options. Open only the project, or "
                "keep this export in a new project."
            )
        files = self._files(export)
        if not force and (old := self._project.exports.get(path)) and os.path.exists(path):
            refuse_new_gaps(files, old.gaps)
        export = replace(export, gaps=gaps_of(files))
        return export, self._write(export, path, force=force)

    def write(self, paths: list[Path] | None = None, *, force: bool = False) -> Iterator[Outcome]:
        """Write all kept exports, or those named. One that fails does not stop the others."""
        exports = self._project.exports
        for path in progress.track(list(exports) if paths is None else paths, "Writing the exports"):
            export = exports[path]
            try:
                files = self._files(export)
                if not self._is_named and (export.gaps or {}).keys() - gaps_of(files).keys():
                    raise TreeviewerError(
                        "This export was kept with other files. Open those files, or save a project."
                    )
                refuse_new_gaps(files, export.gaps)
                yield Outcome(path, warning=self._write(export, path, force=force))
            except NotOwnOutputError:
                yield Outcome(path, _NOT_OWN)
            except TreeviewerError as error:
                yield Outcome(path, str(error).removeprefix(f"{path}: "))

    def _write(self, export: Export, path: Path, *, force: bool) -> str | None:
        workspace = self.workspace(export.treebank, export.pool)
        protect_inputs(path, [*workspace.protected, *self._open_files])
        made = export_file(workspace, export, path)
        write_output(path, made.content, force=force)
        return made.warning


def _reading(inputs: Inputs) -> tuple[Setup, list[str]]:
    """The files, their names and how they are read, without the settings that an export has itself."""
    plain = replace(inputs, names=(), lineup=replace(inputs.lineup, baseline=None, hidden=()))
    return plain.setup(Scoring()), inputs.run_names
