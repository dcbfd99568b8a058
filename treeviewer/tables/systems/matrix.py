"""The tests of many systems as a matrix, with the ranks that each system may have."""

from collections.abc import Sequence

from treeviewer.query.link import NO_LINK, Link
from treeviewer.scoring.statistics.significance import LEVEL, TESTS
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet
from treeviewer.tables.systems.common import (
    DAGGER,
    pair_link,
    runs_caution,
    runs_note,
    score_cells,
    score_column,
)
from treeviewer.workspace.system_comparison import Pair, SystemComparison

MANY_SYSTEMS = 5
"""From here on, a row for each pair is too much to read."""


def matrix_sheet(compared: SystemComparison, pairs: Sequence[Pair], test: str) -> Sheet:
    metric, systems = compared.metric, compared.workspace.systems
    scores = {name: compared.metrics(name, [metric]) for name in systems}
    unmeasured = compared.unmeasured
    names = sorted(systems, key=lambda name: (name in unmeasured, -(scores[name][metric].score or 0)))
    pair_of = {frozenset((pair.a, pair.b)): pair for pair in pairs}

    def differs(a: str, b: str) -> bool:
        pair = pair_of[frozenset((a, b))]
        return bool(pair.why_void or pair.is_significant(test))

    def lead(ahead: str, behind: str) -> Cell:
        pair = pair_of[frozenset((ahead, behind))]
        if pair.why_void or (difference := pair.result.difference) is None:
            return Cell(None, NO_LINK)
        link = pair_link(compared.workspace.systems, behind, ahead, metric, compared.meant, "fixed", "broken")
        return Cell(abs(difference), link, mark=DAGGER if differs(ahead, behind) else None)

    def row(at: int, name: str) -> Row:
        best = 1 + sum(differs(name, other) for other in names[:at])
        worst = len(names) - sum(differs(name, other) for other in names[at + 1 :])
        ranks = str(best) if best == worst else f"{best}–{worst}"
        cells = score_cells(scores[name]) | {
            "number": at + 1,
            "name": name,
            "rank": None if compared.is_biased or name in unmeasured else ranks,
        }
        leads = {f"over:{other}": lead(name, other) for other in names[at + 1 :]}
        return Row(cells | leads, Link(system=systems[name][0]))

    columns = [
        Column("number", "#", "count"),
        Column("name", "System"),
        score_column(compared, metric),
        Column("rank", "Rank", "figure", "The range of ranks that the significance tests allow"),
        *(
            Column(f"over:{name}", str(number), "difference", f"The lead over {name}", blank=True)
            for number, name in enumerate(names[1:], 2)
        ),
    ]
    method = "multi-bootstrap" if pairs[0].of_runs else f"{TESTS[test].lower()} test"
    verdict = f"{DAGGER} p < {LEVEL} ({method}, Holm's correction for {len(pairs):,} pairs)."
    verdict = compared.bias or f"{verdict} {runs_caution(systems)}".strip()
    note = f"{runs_note(systems)} Each row's lead over the system of that number. {verdict}"
    note = " ".join([note, *dict.fromkeys(unmeasured.values())])
    rows = (row(at, name) for at, name in enumerate(names))
    return Sheet.of(
        "Differences between systems", columns, rows, note=note.strip(), signature=compared.signature
    )
