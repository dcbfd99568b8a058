"""The one function that runs a job."""

from collections.abc import Callable

from treeviewer.base.records import replace
from treeviewer.jobs import listings, roles, scores, systems
from treeviewer.jobs.job import Job, Output
from treeviewer.jobs.tables import read_by_fields, table_of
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
    """Tables and documents are computed when they are written."""
    output = _COMMANDS[job.command](workspace, job)
    reads = {*output.reads, *read_by_fields(job.where, workspace.scoring.exclude, by=job.by)}
    if workspace.evaluation(job.system).depends_on_system(job.where):
        reads.add("system")
    return replace(output, reads=reads, problems=workspace.problems)
