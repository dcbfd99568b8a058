"""Role scores as sheets. Each count of arguments carries the query that finds them."""

from dataclasses import replace
from typing import Any

import polars as pl

from treeviewer.analysis.breakdown import is_sideless, sided_breakdown
from treeviewer.analysis.factors import sided_sheet
from treeviewer.analysis.overviews import confusion_sheet
from treeviewer.base.columns import Mask
from treeviewer.measures.counts import percent
from treeviewer.query.selection import select
from treeviewer.roles.boundaries import BOUNDARIES
from treeviewer.roles.role_table import RoleTable
from treeviewer.roles.scores import ROLE_METRICS, chosen_rows, role_metrics
from treeviewer.sheets.sheet import Chart, Column, Link, Series, Sheet

BREAKDOWNS = {
    "role": "Role",
    "role.predicate": "Predicate",
    "role.path": "Path",
    "role.phrase": "Phrase type",
    "role.position": "Position",
    "role.voice": "Voice",
    "role.path_right": "Path parsed right",
}
_GOLD, _SYSTEM = "has(gold.role)", "has(system.role)"
_RIGHT, _FOUND = "role.error=none", "role.error=none,label"
_ERRORS = {
    "missed": "A gold argument that the system lacks",
    "spurious": "A predicted argument that the gold lacks",
    "label": "The right word with another role",
}


def summary_sheet(table: RoleTable, rows: Mask | None = None) -> Sheet:
    system = f"({_SYSTEM} or role.text_missing=true)" if table.missing.any() else _SYSTEM
    # The other metrics count predicates, which are no rows of the table.
    queries = {
        "Roles": (_RIGHT, _GOLD, system, "role.error=any"),
        "Arguments": (_FOUND, _GOLD, system, "role.error=missed,spurious"),
        "Role accuracy": (_RIGHT, _FOUND, _FOUND, "role.error=label"),
    }
    records: list[dict[str, Any]] = [
        {"key": name, "meaning": ROLE_METRICS[name], **counts.to_json()}
        | dict(zip(("@correct", "@gold", "@system", "@"), queries.get(name, ()), strict=False))
        for name, counts in role_metrics(table, rows).items()
    ]
    columns = [
        Column("key", "Metric", help="What is counted"),
        Column("precision", "Precision", "score", "Correct items, of the system's"),
        Column("recall", "Recall", "score", "Correct items, of the gold's"),
        Column("f1", "F1", "score", "The harmonic mean of precision and recall"),
        Column("correct", "Correct", "count", "Items on which both files agree"),
        Column("gold", "Gold", "count", "Items in the gold"),
        Column("system", "System", "count", "Items in the system's output, and in sentences that it lacks"),
    ]
    note = "V, C-V and labels on the predicate's own word are not scored."
    return Sheet.of("Semantic roles", columns, records, note=note)


def _class_sheet(
    table: RoleTable, rows: Mask | None, name: str, classes: dict[str, str], title: str, axis: str
) -> Sheet:
    """How the rows divide among some values of a field."""
    chosen = chosen_rows(table, rows)
    counts = {value: int((select(table, f"{name}={value}") & chosen).sum()) for value in classes}
    records = [
        {
            "key": value,
            "count": count,
            "share": percent(count, sum(counts.values())),
            "meaning": classes[value],
            "@": f"{name}={value}",
        }
        for value, count in counts.items()
    ]
    columns = [
        Column("key", axis, help=table.field(name).help),
        Column("count", "Arguments", "count", "How many arguments are in this class"),
        Column("share", "Share", "score", "Those, of all in this table"),
        Column("meaning", "Meaning", help="What the class stands for"),
    ]
    series = Series("Arguments", list(counts.values()), [Link(f"{name}={value}") for value in classes])
    return Sheet.of(title, columns, records, chart=Chart("bars", list(classes), [series], axis, "Arguments"))


def role_error_sheet(table: RoleTable, rows: Mask | None = None) -> Sheet:
    return _class_sheet(table, rows, "role.error", _ERRORS, "Kinds of role errors", "Error")


def boundary_sheet(table: RoleTable, rows: Mask | None = None) -> Sheet:
    title = "Boundaries of the predicted arguments"
    return _class_sheet(table, rows, "role.boundary", BOUNDARIES, title, "Boundary")


def role_confusion_sheet(table: RoleTable, rows: Mask | None = None) -> Sheet:
    sheet = confusion_sheet(table, "role", "role", chosen_rows(table, rows))
    columns = [
        replace(column, help=column.help or table.field(f"{column.key}.role").help)
        for column in sheet.columns
    ]
    return replace(sheet, columns=columns)


def role_breakdown_sheet(table: RoleTable, field_name: str, rows: Mask | None = None) -> Sheet:
    """By any field. One without its side, such as `role`, gives recall by the gold's value and precision
    by the system's."""
    chosen, sideless = chosen_rows(table, rows), is_sideless(table, field_name)
    entry = table.field(f"gold.{field_name}" if sideless else field_name)
    title = BREAKDOWNS.get(field_name, field_name)
    breakdown = sided_breakdown(
        table, [field_name], chosen & table.in_gold, chosen & table.predicted, table.right
    )
    either = pl.coalesce("query", "query_system")
    ours, theirs = (pl.col("query"), pl.col("query_system")) if sideless else (either, either)
    if field_name != "role":  # Other fields have values on rows that a side does not count.
        ours, theirs = ours + f" {_GOLD}", theirs + f" {_SYSTEM}"
    frame = breakdown.frame.with_columns(query=ours, query_system=theirs, whole_row=either)

    def finished(sheet: Sheet) -> Sheet:
        slow = sheet.refine
        return replace(
            sheet,
            title=f"Roles by {title.lower() if field_name in BREAKDOWNS else title}",
            columns=[replace(column, help=column.help or entry.help) for column in sheet.columns],
            frame=sheet.frame.with_columns(pl.col("whole_row").alias("@")),
            chart=sheet.chart and replace(sheet.chart, kind="lines" if entry.numeric else "bars"),
            refine=slow and (lambda: finished(slow())),
        )

    return finished(sided_sheet(replace(breakdown, frame=frame), title, table.sentence, "Roles"))
