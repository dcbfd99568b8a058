"""The table of all metrics."""

from collections.abc import Mapping, Sequence

from treeviewer.base.records import replace
from treeviewer.query.link import NO_LINK, Link
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.lacking import lacking_note
from treeviewer.scoring.metrics import METRICS
from treeviewer.scoring.statistics.runs import MeanCounts
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.workspace.sides import Sides

Results = Mapping[str, Mapping[str, Counts]]
"""For each system by its name, its metrics."""

_PERCENTAGES = (
    Column("precision", "Precision", "score", "Correct, of the system's total"),
    Column("recall", "Recall", "score", "Correct, of the gold's total"),
    Column("f1", "F1", "score", "Twice the correct, of both totals"),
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
    measure, of_runs = everything[0].measure, any(isinstance(one, MeanCounts) for one in everything)
    columns = [
        Column("metric", "Metric"),
        *(
            replace(column, deviation="sd") if of_runs and column.key == measure else column
            for column in _PERCENTAGES
            if measure in ("f1", column.key)
        ),
        Column("aligned_accuracy", "Aligned accuracy", "score", "Correct, of the aligned words"),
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
