"""Which system wins where, and where it falls far behind."""

from statistics import fmean

from treeviewer.base.records import replace
from treeviewer.query.link import NO_LINK, Link
from treeviewer.scoring.statistics.significance import LEVEL
from treeviewer.tables.sheets.chart import DOTS_NOTE, Chart, Dot, Series
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.tables.systems.treebanks import Collection

FAR = 5
"""The points below a treebank's best score from which a system is far behind."""
_TIE = 1e-9


def _gaps(collection: Collection) -> dict[str, dict[str, float]]:
    """By system and treebank, the points below the best. A system that has no rival there has none."""
    gaps: dict[str, dict[str, float]] = {name: {} for name in collection.systems}
    for row in collection.rows:
        scores = {name: one.score for name, one in row.shown.items() if one.score is not None}
        for name, score in scores.items() if len(scores) > 1 else ():
            gaps[name][row.entry.name] = max(scores.values()) - score
    return gaps


def wins_sheet(collection: Collection) -> Sheet:
    gaps, rows = _gaps(collection), {row.entry.name: row for row in collection.rows}
    contested = {treebank for own in gaps.values() for treebank in own}
    means = {
        name: fmean(own.values()) if own and len(own) == len(contested) else None
        for name, own in gaps.items()
    }

    def link(system: str, treebank: str) -> Link:
        return Link(system=collection.runs[system][0], treebank=treebank)

    def is_clear(system: str, treebank: str) -> bool:
        rivals = {name for name, own in gaps.items() if treebank in own} - {system}
        return rivals <= rows[treebank].beaten

    def row(system: str) -> Row:
        own = gaps[system]
        wins = [treebank for treebank, gap in own.items() if gap < _TIE]
        behind = sorted((one for one in own if one not in wins), key=lambda one: -own[one])
        far = [treebank for treebank in behind if own[treebank] >= FAR - _TIE]
        at_worst = link(system, behind[0]) if behind else None
        cells: dict[str, Cell | str | float | None] = {
            "system": system,
            "treebanks": len(own),
            "wins": len(wins),
            "clear": sum(is_clear(system, treebank) for treebank in wins),
            "gap": means[system],
            "far": Cell(len(far), at_worst if far else None),
            "furthest": Cell(behind[0] if behind else None, at_worst),
            "largest": Cell(max(own.values(), default=None), at_worst),
            "wins_in": Cell(", ".join(wins), link(system, wins[0]) if wins else NO_LINK),
            "far_in": Cell(", ".join(f"{one} ({own[one]:.2f})" for one in far), at_worst if far else NO_LINK),
        }
        return Row(cells, Link(system=collection.runs[system][0]))

    is_even = all(len(own) == len(contested) for own in gaps.values())
    columns = [
        Column("system", "System"),
        Column(
            "treebanks",
            "Treebanks",
            "count",
            "The treebanks in which this system and another one have a score",
            detail=is_even,
        ),
        Column("wins", "Wins", "count", "The treebanks in which no system scores higher"),
        Column(
            "clear",
            "Clear wins",
            "count",
            "The treebanks in which every other system scores significantly lower",
        ),
        Column("gap", "Mean gap", "score", "The points below each treebank's best score"),
        Column(
            "far", "Far behind", "count", f"The treebanks in which it is at least {FAR} points below the best"
        ),
        Column("furthest", "Furthest in", help="The treebank with its largest gap"),
        Column("largest", "Gap there", "score"),
        Column("wins_in", "Wins in", detail=True, wraps=True),
        Column("far_in", "Far behind in", detail=True, wraps=True),
    ]
    uneven = "" if is_even else " A system with a missing treebank has no mean gap."
    note = (
        f"A gap is the {collection.metric} points below a treebank's best score, and {FAR} or more is far. "
        f"In a clear win, every other system is lower at p < {LEVEL}. A tie is a win for each.{uneven}"
    )
    order = sorted(gaps, key=lambda name: (means[name] is None, means[name] or 0))
    dots = [[Dot(one, gap, link(name, one)) for one, gap in gaps[name].items()] for name in order]
    axis = f"{collection.metric} points below the best"
    chart = Chart("spread", order, [Series(axis, [means[name] for name in order], dots=dots)], "System", axis)
    title = f"Wins and gaps in {collection.metric}"
    sheet = Sheet.of(title, columns, map(row, order), note=note, signature=collection.signature, chart=chart)
    return replace(sheet, own_chart_note=DOTS_NOTE + uneven)
