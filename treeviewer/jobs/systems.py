"""What `compare` prints."""

from treeviewer.base.records import replace
from treeviewer.jobs.job import Document, Job, Output
from treeviewer.jobs.tables import request_of, table_of
from treeviewer.scoring.statistics.runs import deviation
from treeviewer.tables.systems.matrix import MANY_SYSTEMS
from treeviewer.workspace.system_comparison import SystemComparison, all_pairs
from treeviewer.workspace.workspace import Workspace


def compare(workspace: Workspace, job: Job) -> Output:
    if job.table:
        return Output(job, [table_of(workspace, job, job.table)])
    ranking, pairs, matrix, oracle = (
        table_of(workspace, job, name) for name in ("ranking", "pairs", "matrix", "oracle")
    )
    if len(workspace.runs) == 1 and workspace.inputs.options.k_best:
        return Output(job, [oracle])
    if workspace.groups and len(workspace.systems) == 1:
        tables = [ranking]
    else:
        tests = pairs if len(workspace.systems) < MANY_SYSTEMS else matrix
        # The sentence about one pair is in the table's note, which CSV lacks.
        as_csv = replace(
            pairs, not_in=["text", "markdown", "latex"], reads={*pairs.reads} - {"system", "versus"}
        )
        tables = [replace(ranking, not_in=["csv"]), replace(tests, not_in=["csv"]), as_csv]

    def document() -> Document:
        compared = replace(request_of(workspace, job).systems, metric=job.options.get("metric", "LAS"))
        tested = [pair.to_json() for pair in all_pairs(compared)]
        return {
            "signature": compared.signature,
            "systems": _systems(compared),
            "pairs": tested,
            "oracle": oracle.sheet(None).records(),
        }

    return Output(job, tables, document, ["seed", *oracle.reads])


def _systems(compared: SystemComparison) -> list[Document]:
    workspace, metric, entries = compared.workspace, compared.metric, []
    for name, interval in compared.intervals().items():
        runs = [workspace.evaluation(run) for run in workspace.systems[name]]
        score, files = compared.metrics(name, [metric])[metric].score, [one.run.source.name for one in runs]
        entry: Document = {
            "name": name,
            "file": files[0],
            "metric": metric,
            "score": score,
            "interval": interval,
        }
        if workspace.groups:
            scores = [compared.sample(run).score for run in runs]
            entry |= {
                "runs": len(runs),
                "mean": score,
                "sd": deviation(scores),
                "scores": scores,
                "files": files,
            }
        entries.append(entry)
    return entries
