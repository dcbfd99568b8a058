"""What the commands print that list words or mistakes: findings, errors, search, review and suspects."""

from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.jobs.job import Document, Job, Output, Table
from treeviewer.jobs.recurring import recurring_findings
from treeviewer.jobs.tables import request_of, shortened, table_of
from treeviewer.tables.analysis import signed
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.findings import findings_json, sample_query
from treeviewer.tables.listings import (
    cell_sheet,
    cells_json,
    error_rows,
    errors_json,
    notes_within,
    sample_sheet,
    word_sheet,
)
from treeviewer.tables.loss import rivals
from treeviewer.tables.opening import opening
from treeviewer.tables.review import review_gold, review_json, review_sheet
from treeviewer.tables.search import Matches
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.tables.training import training_json
from treeviewer.workspace.workspace import Workspace

KINDS_AS_TEXT = 15
WORDS_AS_TEXT = 50


def _notice(workspace: Workspace, job: Job, start: str) -> str:
    if len(workspace.runs) < 2 or job.system:
        return ""
    return f"{start} {workspace.evaluation(None).name}; --system names another."


def findings(workspace: Workspace, job: Job) -> Output:
    if workspace.train is not None and not workspace.runs:
        return Output(
            job,
            [table_of(workspace, job, "conventions")],
            lambda: {"signature": workspace.signature(), **training_json(request_of(workspace, job))},
            ["train"],
        )
    workspace.require_systems()
    # Unless a baseline is asked for, a group too has the findings of one run.
    baseline = job.options.get("baseline", "")
    if workspace.inputs.is_study and not baseline:
        found = recurring_findings(workspace, job, KINDS_AS_TEXT)
        return replace(found, notice=_notice(workspace, job, "these are the findings of"))
    tables = [shortened(table_of(workspace, job, "findings", baseline=baseline), KINDS_AS_TEXT)]
    request = request_of(workspace, job)
    given = {key: job.options[key] for key in ("by", "baseline") if key in job.options}
    request = ANALYSES["findings"].checked(request, given)
    against = pair[0] if (pair := rivals(request)) else ""
    tables.append(replace(table_of(workspace, job, "causes", baseline=against), not_in=["csv"]))
    if against and not baseline:
        differing = shortened(table_of(workspace, job, "findings", baseline=against), KINDS_AS_TEXT)
        tables.append(replace(differing, not_in=["csv"]))
    for name in ("contexts", "context-differences", "conventions", "constructions"):
        # These are slow, and each treebank has its own: --table gives them.
        if ANALYSES[name].applies(workspace) and not workspace.inputs.is_study:
            tables.append(replace(table_of(workspace, job, name), not_in=["csv"]))
    return Output(
        job,
        tables,
        lambda: findings_json(request, job.printing.top),
        [*(["baseline"] if against else []), "by", "top", "system", "train"],
        notice="" if baseline else _notice(workspace, job, "these are the findings of"),
        opening=lambda: [statement.text for statement in opening(request)],
    )


def errors(workspace: Workspace, job: Job) -> Output:
    system, cells = workspace.evaluation(job.system), job.options.get("of", ())
    notice, reads = _notice(workspace, job, "these are the errors of"), ["system", "top", "notes"]
    if is_sample := "sample" in job.options:
        job = replace(job, where=sample_query(system, job.where, job.options["sample"], job.seed))
        reads.append("seed")
    if job.options.get("notes"):
        notes = Table(lambda top: signed(notes_within(system, job.where).top(top), "", job.where))
        return Output(job, [notes], reads=reads, notice=notice)
    rows = error_rows(system, job.where, cells)
    sentences = len(set(system.comparison.sentence[rows].tolist()))

    def sheet(top: int | None) -> Sheet:
        title = f"{system.sides.errors}: {counted(len(rows), 'word')} in {counted(sentences, 'sentence')}"
        of_arcs = sample_sheet if is_sample else word_sheet
        whole = cell_sheet(system, rows, cells, title) if cells else of_arcs(system, rows, title)
        return signed(whole.top(top), system.signature, job.where)

    def document() -> Document:
        listed = rows[: job.printing.top]
        words = cells_json(system, listed, cells) if cells else errors_json(system, listed)
        return {"signature": system.signature, "system": system.name, "sentences": sentences, "words": words}

    return Output(job, [Table(sheet)], document, reads=reads, notice=notice)


def search(workspace: Workspace, job: Job) -> Output:
    system = workspace.evaluation(job.system)
    matches = Matches(system, job.where, job.by)
    return Output(
        job,
        [Table(lambda top: signed(matches.sheet(top), system.signature, job.where))],
        lambda: {"signature": system.signature, **matches.to_json(job.printing.top)},
        reads=["system", "top", "by"],
        notice=_notice(workspace, job, "the system is"),
    )


def review(workspace: Workspace, job: Job) -> Output:
    current, signature = workspace.evaluation(job.system), workspace.signature()
    found = review_gold(workspace).within(current.select(job.where).rows)
    table = Table(
        lambda top: signed(review_sheet(found, top), signature, job.where), rows_as_text=WORDS_AS_TEXT
    )
    reads = ["top", "train"]
    if current.depends_on_system(workspace.scoring.exclude or ""):
        reads.append("system")
    return Output(
        job, [table], lambda: {"signature": signature, **review_json(found, job.printing.top)}, reads=reads
    )


def suspects(workspace: Workspace, job: Job) -> Output:
    method = workspace.suspect_method
    signature = workspace.signature(f"method:{method}")

    def signed_table(name: str, where: str) -> Table:
        table = table_of(workspace, replace(job, where=where), name)
        return Table(lambda top: replace(table.sheet(top), signature=signature))

    ranked = replace(shortened(signed_table("suspects", job.where), WORDS_AS_TEXT), reads=["where"])
    thresholds = signed_table("thresholds", "")

    def document() -> Document:
        found = {"signature": signature, "method": method, "words": ranked.sheet(job.printing.top).records()}
        return found | {"thresholds": thresholds.sheet(None).records()} if workspace.runs else found

    tables = [thresholds, replace(ranked, not_in=["csv"])] if workspace.runs else [ranked]
    return Output(job, tables, document, ["top", "where"])
