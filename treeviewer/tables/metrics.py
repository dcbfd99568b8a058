"""The tables of the official metrics, of Cohen's kappa and of the measures on whole trees."""

from collections.abc import Mapping, Sequence

from treeviewer.base.columns import Mask
from treeviewer.base.records import replace
from treeviewer.query.link import NO_LINK, Link
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.lacking import columns_note, lacking_note
from treeviewer.scoring.measures.kappa import COLUMNS, kappas
from treeviewer.scoring.measures.trees import TREE_MEASURES, tree_scores
from treeviewer.scoring.metrics import METRICS
from treeviewer.scoring.statistics.runs import MeanCounts
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.sides import Sides

Results = Mapping[str, Mapping[str, Counts]]
"""For each system by its name, its metrics."""

_PERCENTAGES = (
    Column("precision", "Precision", "score", "Correct items as a share of the system's total"),
    Column("recall", "Recall", "score", "Correct items as a share of the gold's total"),
    Column("f1", "F1", "score", "The harmonic mean of precision and recall"),
)
_COUNTS = (
    Column("correct", "Correct", "count", "The hits"),
    Column("gold", "Gold", "count", "The gold's total"),
    Column("system", "System", "count", "The system's total"),
)


def unmeasured_note(results: Results, gold: str = "the gold") -> str:
    """Why some of these metrics are n/a."""
    return lacking_note(
        {
            name: [lack for one in metrics.values() for lack in one.lacking]
            for name, metrics in results.items()
        },
        gold,
    )


def metric_sheet(results: Results, remarks: Sequence[str] = (), sides: Sides | None = None) -> Sheet:
    say = (sides or Sides()).say
    everything = [counts for metrics in results.values() for counts in metrics.values()]
    measure = "f1" if any(one.measure == "f1" for one in everything) else everything[0].measure
    of_runs = any(isinstance(one, MeanCounts) for one in everything)
    columns = [
        Column("metric", "Metric"),
        *(
            replace(column, deviation="sd") if of_runs and column.key == measure else column
            for column in _PERCENTAGES
            if measure in ("f1", column.key)
        ),
        Column(
            "aligned_accuracy", "Aligned accuracy", "score", "Correct items as a share of the aligned words"
        ),
        # No query finds just the words that these count.
        *(replace(column, links=lambda _: NO_LINK) for column in _COUNTS),
    ]
    rows = [
        Row(
            {"name": name, "metric": metric, **counts.to_json()},
            Link(METRICS[metric].losses),
            METRICS[metric].help,
        )
        for name, metrics in results.items()
        for metric, counts in metrics.items()
    ]
    note = " ".join(filter(None, [*remarks, unmeasured_note(results, say("the gold"))]))
    if len(results) > 1:
        return Sheet.of("Scores", [Column("name", "Name"), *columns], rows, note=note)
    sheet = Sheet.of("Scores", columns, rows, note=note).worded(say)
    return replace(sheet, system=next(iter(results)), joint=" of ")


_KAPPA_METRICS = {"Labels": "LA", "UPOS": "UPOS", "XPOS": "XPOS"}


def differing(name: str) -> str:
    """The query for the words that lower a kappa."""
    return f"{METRICS[_KAPPA_METRICS[name]].losses} error!=unaligned"


def kappa_sheet(evaluation: Evaluation, rows: Mask | None) -> Sheet:
    columns = [
        Column("name", "Of"),
        Column("kappa", "Kappa", "number", "1 is full agreement, and 0 is the agreement expected by chance"),
        Column("observed", "Agreement", "score", "The percentage of words with the same value"),
        Column("expected", "By chance", "score", "The percentage of agreement expected by chance"),
        Column("words", "Words", "count", "The scored words that both sides have", links=lambda _: NO_LINK),
    ]
    found = kappas(evaluation.comparison, rows)
    records = (Row({"name": name, **one.to_json()}, Link(differing(name))) for name, one in found.items())
    note = columns_note(
        evaluation.comparison, evaluation.name, COLUMNS.values(), evaluation.sides.say("the gold")
    )
    return Sheet.of("Cohen's kappa", columns, records, note=note)


def tree_sheet(evaluation: Evaluation, rows: Mask | None) -> Sheet:
    columns = [
        Column("name", "Measure"),
        Column("score", "Score", "score"),
        Column("sentences", "Sentences", "count", "Sentences with the same words on both sides and no cycle"),
        Column(
            "skipped",
            "Skipped",
            "count",
            "The other sentences. Edit distances also leave out sentences of over 200 words",
        ),
        Column("help", "Meaning"),
    ]
    columns = [replace(one, links=lambda _: NO_LINK) if one.kind == "count" else one for one in columns]
    scores = tree_scores(evaluation.comparison, rows)
    records = (
        Row({"name": name, "help": TREE_MEASURES[name], **score.to_json()}, Link("sentence.errors>0"))
        for name, score in scores.items()
    )
    note = columns_note(evaluation.comparison, evaluation.name, ["deprel"], evaluation.sides.say("the gold"))
    return Sheet.of("Measures on whole trees", columns, records, note=note)
