"""What `roles score` prints."""

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.jobs.job import Document, Job, Output
from treeviewer.jobs.tables import each_system, records, request_of, table_of
from treeviewer.roles.scores import reported_metrics
from treeviewer.tables.answers import role_pairs
from treeviewer.workspace.workspace import Workspace


def score(workspace: Workspace, job: Job) -> Output:
    if len(job.by) > 2:
        raise TreeviewerError("Roles are broken down by one field or two. Leave out the third --by.")
    name = job.table or ("role-factors" if job.by else "roles")
    pairs = table_of(workspace, job, "role-pairs")
    tables = [pairs] if name == "role-pairs" else each_system(workspace, job, name)
    if name == "roles" and len(workspace.systems) > 1:
        tables.append(replace(pairs, not_in=["csv"]))
    return Output(job, tables, None if job.table else lambda: _document(workspace, job), ["by", "system"])


def _document(workspace: Workspace, job: Job) -> Document:
    entries = {name: _system(workspace, replace(job, system=name)) for name in workspace.names}
    request = request_of(workspace, job)
    document = {
        "signature": workspace.signature(),
        "metrics": entries[request.evaluation.name]["metrics"],
        "systems": list(entries.values()),
    }
    if len(workspace.systems) > 1:
        document["signature"] = request.systems.signature
        document["pairs"] = [pair.to_json() for pair in role_pairs(request)]
    return document


def _system(workspace: Workspace, job: Job) -> Document:
    request = request_of(workspace, job)
    system = request.evaluation
    metrics = reported_metrics(system.roles, request.role_rows)
    entry: Document = {
        "name": system.name,
        "file": system.run.source.name,
        "metrics": {name: counts.to_json() for name, counts in metrics.items()},
        "boundaries": records(workspace, job, "role-boundaries"),
    }
    if job.by:
        entry["groups"] = records(workspace, job, "role-factors")
    return entry
