"""What `score` prints."""

from treeviewer.analysis.breakdown import groups_json, is_sideless, word_breakdown
from treeviewer.analysis.features import feature_scores
from treeviewer.analysis.metric_breakdown import scored_breakdown
from treeviewer.base import progress
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.jobs.job import Document, Job, Output, Table
from treeviewer.jobs.tables import each_system, request_of, table_of
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.measures.kappa import kappas
from treeviewer.scoring.measures.mwe_recognition import mwe_scores
from treeviewer.scoring.measures.trees import tree_scores
from treeviewer.scoring.metrics import METRICS
from treeviewer.scoring.statistics.runs import mean_metrics
from treeviewer.tables.analysis import BASELINE, signed
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.metrics import metric_sheet
from treeviewer.tables.needs import LABELLED_ALIKE
from treeviewer.tables.paper import for_paper
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.workspace import Workspace


def score(workspace: Workspace, job: Job) -> Output:
    baseline = job.options.get("baseline") or BASELINE.default(workspace)
    if job.table:
        is_of_one = job.system and "baseline" not in job.options
        return Output(job, _tables(workspace, job, job.table, None if is_of_one else baseline))
    if baseline and len(job.by) > 2:
        raise TreeviewerError(
            "Systems side by side are broken down by one field or two. Leave out the third --by."
        )
    if job.by or baseline:
        tables = _tables(workspace, job, "factors" if job.by else "metrics", baseline)
    else:
        tables = [Table(lambda _: _metric_sheet(workspace, job))]
    main = tables[0]
    if job.options.get("all"):
        for name in ("trees", "features", "kappa") if job.where else ("trees", "features", "mwes", "kappa"):
            tables += _tables(workspace, job, name, baseline)
    elif workspace.evaluation(job.system).sides.are_neutral and not job.by:
        only_text = ["csv", "markdown", "latex"]
        tables += [
            replace(one, reads=(), not_in=only_text, first_of_several=None)
            for one in each_system(workspace, job, "kappa")
        ]

    def document() -> Document:
        found = {"signature": workspace.signature(), "systems": _systems(workspace, job)}
        return found | {"side_by_side": main.sheet(None).records()} if baseline else found

    # By a field of one side, JSON has all metrics. By one of both sides, it has the chosen one.
    is_sided = any(is_sideless(workspace.evaluation(job.system), name) for name in job.by)
    document_reads = main.reads if baseline else ["metric"] if is_sided else ()
    return Output(job, tables, document, document_reads, reads=["by"])


def _tables(workspace: Workspace, job: Job, name: str, baseline: str | None) -> list[Table]:
    """A breakdown sets several systems side by side, by default against the first. None is for one system."""
    if not ANALYSES[name].counter:
        return each_system(workspace, job, name)
    if baseline == "" and len(workspace.runs) > 1 and len(job.by) <= 2 and LABELLED_ALIKE.met(workspace):
        baseline = workspace.names[0]
    if baseline:
        return [table_of(workspace, job, name, baseline=baseline)]
    return each_system(workspace, job, name, baseline="")


def _metric_sheet(workspace: Workspace, job: Job) -> Sheet:
    compared, current = request_of(workspace, job).systems, workspace.evaluation(job.system)
    with progress.in_background([workspace.signature]) as (signature,):  # It hashes the whole gold.
        results = {name: compared.metrics(name) for name in workspace.names}
        sides = current.sides if len(results) == 1 else None
        sheet = for_paper("metrics", metric_sheet(results, compared.remarks(results), sides))
        return signed(sheet, signature.result(), job.where)


def _systems(workspace: Workspace, job: Job) -> list[Document]:
    compared = request_of(workspace, job).systems
    results = {name: compared.metrics(name) for name in workspace.names}
    runs = {one.name: _run(one, results[one.name], compared.rows(one), job) for one in workspace.evaluations}
    if not workspace.groups:
        return list(runs.values())
    return [
        {
            "name": name,
            "runs": len(members),
            "metrics": {
                metric: counts.to_json()
                for metric, counts in mean_metrics([results[run] for run in members]).items()
            },
            "each_run": [runs[run] for run in members],
        }
        for name, members in workspace.systems.items()
    ]


def _run(system: Evaluation, metrics: dict[str, Counts], rows: Mask | None, job: Job) -> Document:
    entry: Document = {"name": system.name, "file": system.run.source.name}
    entry["metrics"] = {name: counts.to_json() for name, counts in metrics.items()}
    kept = system.comparison.kept_sentences
    entry["sentences"] = {"scored": int(kept.sum()), "gold": len(kept)}
    if job.options.get("all"):
        entry["metrics"] |= {
            name: score.to_json() for name, score in tree_scores(system.comparison, rows).items()
        }
        entry["features"] = {name: score.to_json() for name, score in feature_scores(system, rows).items()}
        if rows is None:
            entry["mwes"] = {name: counts.to_json() for name, counts in mwe_scores(system.comparison).items()}
    if job.options.get("all") or system.sides.are_neutral:
        entry["kappa"] = {name: one.to_json() for name, one in kappas(system.comparison, rows).items()}
    if job.by:
        system = system.about(job.where)
        measure, metric = system.measure_of(job.where), job.options.get("metric", "LAS")
        words = word_breakdown(system, job.by, rows)
        if system.relation and words.is_sided:
            measure = METRICS[metric].measure_for_relation(measure)
        breakdown, right = scored_breakdown(system, system.scores, words, metric, measure)
        entry["groups"] = groups_json(breakdown, right, system.scores, job.by, measure)
    return entry
