"""Role scores as sheets. Each count of arguments carries the query that finds them."""

from typing import TYPE_CHECKING, Any

from treeviewer.analysis.breakdown import Population, Populations, is_sideless, sided_breakdown
from treeviewer.base.columns import Mask
from treeviewer.base.records import replace
from treeviewer.query.building import (
    any_of,
    equals,
    has,
    link_to,
)
from treeviewer.query.link import Link
from treeviewer.query.selection import select
from treeviewer.query.syntax import unparse
from treeviewer.query.titles import field_title, fields_title
from treeviewer.roles.annotation import follows_conll09
from treeviewer.roles.boundaries import BOUNDARIES
from treeviewer.roles.scores import MacroScore, chosen_rows, reported_metrics
from treeviewer.scoring.counts import Counts, percent
from treeviewer.scoring.statistics.resampling import SEED
from treeviewer.tables.breakdowns.factors import sided_sheet
from treeviewer.tables.breakdowns.overviews import confusion_sheet
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import Cell, Column, Row, Sheet

if TYPE_CHECKING:
    from treeviewer.roles.role_table import RoleTable

_OFFERED = ("predicate", "path", "phrase", "position", "voice", "path_right")
BREAKDOWNS = {name: field_title(name) for name in ("role", *(f"role.{name}" for name in _OFFERED))}
_GOLD, _SYSTEM = has("gold.role"), has("system.role")
_RIGHT, _FOUND = equals("role.error", "none"), equals("role.error", "none", "label")
_ERRORS = {
    "missed": "A gold argument that is missing from the system's output",
    "spurious": "A predicted argument that is not in the gold",
    "label": "The correct word with a different role",
}


def summary_sheet(table: "RoleTable", rows: Mask | None = None) -> Sheet:
    system = any_of(_SYSTEM, equals("role.text_missing", "true")) if table.missing.any() else _SYSTEM
    # What the correct, gold and system counts open, and the row.
    # The other metrics count predicates, which are no rows of the table.
    queries = {
        "Roles": (_RIGHT, _GOLD, system, equals("role.error", "any")),
        "Arguments": (_FOUND, _GOLD, system, equals("role.error", "missed", "spurious")),
        "Role accuracy": (_RIGHT, _FOUND, _FOUND, equals("role.error", "label")),
    }

    def row(name: str, counts: Counts | MacroScore) -> Row:
        cells: dict[str, Any] = {"key": name, **counts.to_json()}
        if name not in queries:
            return Row(cells)
        *totals, errors = map(link_to, queries[name])
        for key, link in zip(("correct", "gold", "system"), totals, strict=True):
            cells[key] = Cell(cells[key], link)
        return Row(cells, errors)

    columns = [
        Column("key", "Metric", help="What is counted"),
        Column("precision", "Precision", "score", "Correct items as a share of the system's items"),
        Column("recall", "Recall", "score", "Correct items as a share of the gold's items"),
        Column("f1", "F1", "score", "The harmonic mean of precision and recall"),
        Column("correct", "Correct", "count", "Items on which both files agree"),
        Column("gold", "Gold", "count", "Items in the gold"),
        Column(
            "system",
            "System",
            "count",
            "Items in the system's output, and in sentences that are missing from it",
        ),
    ]
    note = "V, C-V and labels on the predicate's own word are not scored."
    if follows_conll09(table.words.gold):
        note = (
            "As in eval09.pl, roles on the predicate's own word count, and a perfect proposition needs the "
            "correct sense."
        )
        if rows is None:
            note += " Macro is half roles with senses, half attachment of all words with whole labels."
    metrics = (row(name, counts) for name, counts in reported_metrics(table, rows).items())
    return Sheet.of("Semantic roles", columns, metrics, note=note)


def _class_sheet(
    table: "RoleTable", rows: Mask | None, name: str, classes: dict[str, str], title: str, axis: str
) -> Sheet:
    """How the rows divide among some values of a field."""
    chosen = chosen_rows(table, rows)
    queries = {value: unparse(equals(name, value)) for value in classes}
    counts = {value: int((select(table, query) & chosen).sum()) for value, query in queries.items()}
    total = sum(counts.values())
    listed = (
        Row(
            {"key": value, "count": count, "share": percent(count, total), "meaning": classes[value]},
            Link(queries[value]),
        )
        for value, count in counts.items()
    )
    columns = [
        Column("key", axis, help=table.field(name).help),
        Column("count", "Arguments", "count", "How many arguments are in this class"),
        Column("share", "Share", "score", "These arguments as a share of all arguments in this table"),
        Column("meaning", "Meaning", help="What the class stands for"),
    ]
    sheet = Sheet.of(title, columns, listed)
    series = sheet.series("count", "Arguments")
    return replace(sheet, chart=Chart("bars", list(classes), [series], axis, "Arguments"))


def role_error_sheet(table: "RoleTable", rows: Mask | None = None) -> Sheet:
    return _class_sheet(table, rows, "role.error", _ERRORS, "Kinds of role errors", "Error")


def boundary_sheet(table: "RoleTable", rows: Mask | None = None) -> Sheet:
    title = "Boundaries of the predicted arguments"
    return _class_sheet(table, rows, "role.boundary", BOUNDARIES, title, "Boundary")


def role_confusion_sheet(table: "RoleTable", rows: Mask | None = None) -> Sheet:
    sheet = confusion_sheet(table, "role", "role", chosen_rows(table, rows))
    columns = [
        replace(column, help=column.help or table.field(f"{column.key}.role").help)
        for column in sheet.columns
    ]
    return replace(sheet, columns=columns)


def role_breakdown_sheet(
    table: "RoleTable", field_name: str, rows: Mask | None = None, second: str = "", seed: int = SEED
) -> Sheet:
    """By any field, or two. One without its side, such as `role`, gives recall by the gold's value and
    precision by the system's."""
    chosen, sideless = chosen_rows(table, rows), is_sideless(table, field_name)
    entry = table.field(f"gold.{field_name}" if sideless else field_name)
    names = [field_name, second] if second else [field_name]
    title = fields_title(names)
    sides = Populations(
        Population(chosen & table.in_gold, _GOLD, "gold.role"),
        Population(chosen & table.predicted, _SYSTEM, "system.role"),
        Population(chosen & table.missing, equals("role.text_missing", "true")),
    )
    breakdown = sided_breakdown(table, names, sides)

    def finished(sheet: Sheet) -> Sheet:
        return replace(
            sheet,
            subject=f"Roles by {title.lower() if field_name in BREAKDOWNS else title}",
            columns=[replace(column, help=column.help or entry.help) for column in sheet.columns],
            chart=sheet.chart
            and replace(sheet.chart, kind="lines" if entry.numeric and not second else "bars"),
        )

    return sided_sheet(breakdown, title, table.sentence, table.right, "Roles", seed=seed).changed(finished)
