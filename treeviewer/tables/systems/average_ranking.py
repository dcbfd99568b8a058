"""Systems ranked by their averages over many treebanks."""

from treeviewer.base.errors import counted
from treeviewer.scoring.statistics.significance import LEVEL, gap_closed
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.tables.systems.common import DAGGER, gap_columns, interval_cells, interval_column, runs_note
from treeviewer.tables.systems.treebanks import Collection, collection_sheet


def average_ranking_sheet(collection: Collection, upper: float | None = None) -> Sheet:
    """Where a system lacks a treebank, all are ranked on the treebanks that they share."""
    ranked = collection.shared or collection
    whole = collection_sheet(ranked)
    measure, averages = whole.subject.removesuffix(" by treebank"), ranked.ranked
    best, first = max(averages.values(), default=None), ranked.average(collection.systems[0])

    def row(name: str) -> Row:
        score = averages.get(name)
        mark = DAGGER if name in ranked.beaten else None
        gap = gap_closed(first, score, upper)
        average = Cell(score, bold=score is not None and score == best, mark=mark)
        spread = {"sd": ranked.deviation(name), **interval_cells(ranked.intervals.get(name))}
        return Row({"name": name, collection.metric: average, "gap": gap, **spread})

    columns = [
        Column("name", "System"),
        Column(collection.metric, measure, "score", deviation="sd" if collection.lineup.groups else ""),
        interval_column("95% interval", "By the bootstrap over each treebank's sentences"),
        *gap_columns(upper),
    ]
    scored = [one.entry.name for one in ranked.rows if one.metrics]
    notes = [runs_note(collection.runs), f"The unweighted average over {counted(len(scored), 'treebank')}."]
    if others := [one.entry.name for one in collection.rows if one.entry.name not in scored]:
        notes.append(f"Left out, since not every system has a score: {', '.join(others)}.")
    if any(map(ranked.unmeasured, averages)):
        notes.append("As in the shared tasks, it has the official scorer's figure for each n/a.")
    if ranked.beaten:
        test = "multi-bootstrap" if collection.lineup.groups else "permutation test"
        notes.append(f"{DAGGER} Below the best at p < {LEVEL} ({test}, Holm's correction).")
    order = sorted(collection.systems, key=lambda name: -averages.get(name, -1))
    note = " ".join(filter(None, notes))
    return Sheet.of(
        "Ranking", columns, map(row, order), note=note, signature=collection.signature, chart=whole.chart
    )
