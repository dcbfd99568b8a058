"""The one function that runs a job."""

from collections.abc import Callable

from treeviewer.base.records import replace
from treeviewer.jobs import listings, roles, scores, systems
from treeviewer.jobs.job import Job, Output, Table
from treeviewer.jobs.tables import read_by_fields, table_of
from treeviewer.jobs.treebanks import is_table_of_scores, over_treebanks, table_of_scores
from treeviewer.tables.analysis import of_treebank
from treeviewer.workspace.opening import treebank_name
from treeviewer.workspace.workspace import Workspace


def _table_alone(workspace: Workspace, job: Job) -> Output:
    return Output(job, [table_of(workspace, job, job.table or "")])


_COMMANDS: dict[str | None, Callable[[Workspace, Job], Output]] = {
    None: _table_alone,
    "score": scores.score,
    "compare": systems.compare,
    "findings": listings.findings,
    "errors": listings.errors,
    "search": listings.search,
    "review": listings.review,
    "suspects": listings.suspects,
    "roles score": roles.score,
}


def run(workspace: Workspace, job: Job) -> Output:
    """Of all the chosen treebanks, if there are several. Tables and documents are computed when written."""
    if workspace.inputs.is_study:
        return over_treebanks(workspace, job, _run)
    output = _run(workspace, job)

    def named(table: Table) -> Table:
        return replace(table, sheet=lambda top: of_treebank(table.sheet(top), workspace))

    return replace(output, tables=list(map(named, output.tables)), treebank=treebank_name(workspace))


def _run(workspace: Workspace, job: Job) -> Output:
    is_of_scores = workspace.inputs.is_study and is_table_of_scores(job)
    output = (table_of_scores if is_of_scores else _COMMANDS[job.command])(workspace, job)
    reads = {*output.reads, *read_by_fields(job.where, workspace.scoring.exclude, by=job.by)}
    current = workspace.evaluation(job.system)
    if current.depends_on_system(job.where) and not is_of_scores:
        reads.add("system")
    system = current.name if "system" in reads else None
    return replace(output, reads=reads, problems=workspace.problems, system=system)
