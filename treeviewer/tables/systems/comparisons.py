"""The tables of several systems: differences, ranking, changes and agreement."""

from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import Any

import numpy as np
import polars as pl

from treeviewer.analysis.causes import CAUSE_TITLES
from treeviewer.base import progress
from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.query.building import (
    all_of,
    equals,
    link_to,
)
from treeviewer.query.grouping import group_by
from treeviewer.query.link import NO_LINK, Link
from treeviewer.query.syntax import unparse
from treeviewer.scoring.counts import Counts, percent, titled
from treeviewer.scoring.statistics.runs import mean
from treeviewer.scoring.statistics.significance import ONE_SIDED, TESTS, gap_closed
from treeviewer.tables.metrics import unmeasured_note
from treeviewer.tables.sheets.chart import Chart
from treeviewer.tables.sheets.sheet import BELOW, Cell, Column, Row, Sheet
from treeviewer.tables.systems.common import (
    change_link,
    gap_columns,
    interval_cells,
    interval_column,
    pair_link,
    runs_caution,
    runs_note,
    score_cells,
    score_column,
)
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.system_comparison import Corrected, Pair, SystemComparison, leading_pair

_CHARTED_CHANGES = 14
_OF_A_GROUP = "A group counts once, and has a word wrong where most of its runs do."
_OF_GROUPS = ("a", "b", "difference", "p_holm_two_sided", "interval", "error_reduction")


def _drawn(of_runs: bool) -> str:
    return "sentences and runs" if of_runs else "sentences"


def pair_sheet(
    pairs: Sequence[Pair],
    signature: str,
    test: str = "permutation",
    about: Pair | None = None,
    meant: str | None = None,
    systems: Mapping[str, Sequence[str]] | None = None,
) -> Sheet:
    """`systems` has the runs of each, where some are groups."""
    runs, of_runs = systems or {name: [name] for pair in pairs for name in (pair.a, pair.b)}, pairs[0].of_runs
    test = "bootstrap" if of_runs else test
    metric, meaning = (
        pairs[0].metric,
        f"The {TESTS[test]} p, adjusted by Holm's method for the number of pairs",
    )
    corrected = [Column("p_holm", "p, Holm", "p", meaning)]
    if test in ONE_SIDED:
        corrected = [
            Column(
                "p_holm_two_sided",
                "p, Holm, two-sided",
                "p",
                f"{meaning}. Significance is decided by this value",
            ),
            Column("p_holm", "p, Holm, one-sided", "p", meaning),
        ]
    columns = [
        Column("a", "A"),
        Column("b", "B"),
        Column(
            "difference", f"{metric}, B − A", "difference", "The difference in points, from unrounded scores"
        ),
        *corrected,
        interval_column(
            "95% interval",
            f"The interval of the difference, by the paired bootstrap over {_drawn(of_runs)}",
        ),
        Column("fixed", "Fixed", "count", "Gold words that only B parses correctly"),
        Column("broken", "Broken", "count", "Gold words that only A parses correctly"),
        Column("permutation", "Permutation", "p", "Two-sided: the systems' sentences are swapped at random"),
        Column(
            "bootstrap", "Bootstrap, one-sided", "p", "How often the worse system wins or ties a resample"
        ),
        Column(
            "mcnemar",
            "McNemar",
            "p",
            "Two-sided and exact; assumes that the words of a sentence are independent",
        ),
        Column(
            "t",
            "t-test, one-sided",
            "p",
            "Treats the sentence scores of the two systems as independent samples",
        ),
        Column(
            "error_reduction",
            "Error reduction",
            "difference",
            "The relative error reduction from A to B, in percent",
        ),
        Column(
            "detectable_at_80",
            "Gap needed, 80% power",
            "score",
            "The smallest true difference that is significant on 80% of such test sets",
        ),
        Column("margin_of_error", "Margin of error", "score", "1.96 standard errors of the difference"),
    ]
    columns = [column for column in columns if not of_runs or column.key in _OF_GROUPS]

    def p_cell(value: Corrected) -> Cell:
        return Cell(value.p, mark=BELOW if value.is_bound and (value.p or 0) >= 0.0001 else None)

    def row(pair: Pair) -> Row:
        def link(*changes: str) -> Link:
            return pair_link(runs, pair.a, pair.b, metric, meant, *changes)

        cells = pair.to_json() | pair.p | interval_cells(pair.result.interval, "+")
        cells |= {
            "difference": Cell(cells["difference"], bold=bool(pair.is_significant(test))),
            "p_holm": p_cell(pair.corrected[test]),
            "p_holm_two_sided": p_cell(pair.corrected_two_sided[test]),
            "fixed": Cell(cells["fixed"], link("fixed")),
            "broken": Cell(cells["broken"], link("broken")),
        }
        if pair.why_void:
            cells = {"a": pair.a, "b": pair.b}
        return Row(cells, link("fixed", "broken"), pair.in_words(test, len(pairs)))

    verdict = (about or leading_pair(pairs)).in_words(test, len(pairs))
    is_tested = any(pair.result.p and not pair.why_void for pair in pairs)
    notes = [verdict, runs_caution(runs) if is_tested else "", *(pair.why_void for pair in pairs)]
    note = " ".join(dict.fromkeys(filter(None, notes)))
    return Sheet.of("Differences between systems", columns, map(row, pairs), note=note, signature=signature)


def ranking_sheet(compared: SystemComparison, upper: float | None = None) -> Sheet:
    metrics = list(dict.fromkeys([compared.metric, "UAS", "LAS", "CLAS", "MLAS", "BLEX"]))
    workspace, intervals = compared.workspace, compared.intervals()
    records: list[dict[str, Any]] = []
    found: dict[str, dict[str, Counts]] = {}
    for name, runs in progress.track(list(workspace.systems.items()), "Ranking systems"):
        found[name] = compared.metrics(name, metrics)
        parsed, on_parsed = zip(*(_parsed(compared, workspace.evaluation(run)) for run in runs), strict=True)
        records.append(
            {"name": name, "runs": len(runs), "parsed": mean(parsed), "on_parsed": mean(on_parsed)}
            | score_cells(found[name])
            | interval_cells(intervals[name])
        )
    for record in records:
        record["gap"] = gap_closed(records[0][compared.metric], record[compared.metric], upper)
    records.sort(key=lambda record: -(record[compared.metric] or 0))
    columns = [
        Column("name", "System"),
        *([Column("runs", "Runs", "count")] if workspace.groups else []),
        score_column(compared, compared.metric),
        interval_column("95% interval", f"By the bootstrap over {_drawn(bool(workspace.groups))}"),
        *(score_column(compared, name) for name in metrics[1:]),
    ]
    if any(record["parsed"] < 100 for record in records):
        columns += [
            Column(
                "parsed",
                "Fully parsed",
                "score",
                "The percentage of gold sentences for which the system produced a full tree",
            ),
            Column(
                "on_parsed",
                f"{compared.metric} on those",
                "score",
                "The system's score on those sentences only",
            ),
        ]
    columns += gap_columns(upper)
    scores = {name: [record[name] for record in records] for name in metrics}
    # A system cannot be called the best by a metric that does not measure one of the others.
    best = {name: max(found) for name, found in scores.items() if None not in found}

    def row(record: dict[str, Any]) -> Row:
        run = workspace.systems[record["name"]][0]
        parsed = link_to(equals("sentence.parsed", "true"), system=run)
        cells = {
            name: Cell(record[name], bold=name in best and record[name] == best[name]) for name in metrics
        }
        cells |= {key: Cell(record[key], parsed) for key in ("parsed", "on_parsed")}
        return Row(record | cells, Link(system=run))

    notes = [compared.bias, *compared.remarks(found), unmeasured_note(found)]
    note = " ".join(filter(None, [runs_note(workspace.systems), *notes]))
    sheet = Sheet.of("Systems", columns, map(row, records), note=note, signature=compared.signature)
    names = [record["name"] for record in records]
    series = sheet.series(compared.metric, compared.metric, [intervals[name] for name in names])
    chart = Chart(
        "dots",
        names,
        [series],
        "System",
        f"{titled(compared.metric, compared.measure)} (%)",
    )
    return replace(sheet, chart=chart)


def _parsed(compared: SystemComparison, evaluation: Evaluation) -> tuple[float | None, float | None]:
    """The share of sentences with a full tree, and the score on those."""
    rows, comparison = compared.rows(evaluation), evaluation.comparison
    parsed = comparison.parsed[np.maximum(comparison.sentence, 0)] & (comparison.sentence >= 0)
    counts = evaluation.about(compared.where).scores.counts(
        compared.metric, parsed if rows is None else parsed & rows, compared.measure
    )
    return percent(int(comparison.parsed.sum()), len(comparison.parsed)), counts.score


def change_sheet(compared: SystemComparison, name: str) -> Sheet:
    """Fixed and broken words by `gold.rel`, or by `change.cause`."""
    evaluation = compared.current
    before, after = compared.workspace.pair(evaluation.name)
    scope = evaluation.select(compared.where).rows
    paired = compared.workspace.paired_runs(evaluation.name)
    (old, new), of_groups = paired, any(len(runs) > 1 for runs in paired.values())
    field, by_cause = "runs.change" if of_groups else "change", name == "change.cause"
    fixed, broken = (evaluation.select(f"{field}={change}").rows & scope for change in ("fixed", "broken"))
    grouping = group_by(evaluation, [f"{field}.cause" if by_cause else name], fixed | broken)

    def row(key: str, keys: list[str], fixed: int, broken: int) -> Row:
        def link(*changes: str) -> Link:
            return change_link(before, after, changes, compared.meant, grouping.query(keys), field=field)

        cells = {
            "key": Cell(CAUSE_TITLES[key] if by_cause else key),
            "fixed": Cell(fixed, link("fixed")),
            "broken": Cell(broken, link("broken")),
            "net": Cell(fixed - broken, NO_LINK),
        }
        return Row(cells, link("fixed", "broken"))

    groups = grouping.frame.select("key", "keys", fixed=grouping.count(fixed), broken=grouping.count(broken))
    groups = groups.sort(pl.col("fixed") + pl.col("broken"), "key", descending=[True, False])
    columns = [
        Column("key", "Cause" if by_cause else evaluation.sides.say("Gold relation")),
        Column("fixed", "Fixed", "count", f"Gold words that only {new} parses correctly"),
        Column("broken", "Broken", "count", f"Gold words that only {old} parses correctly"),
        Column("net", "Net", "count", "Fixed minus broken"),
    ]
    title = f"From {old} to {new}"
    note = f"{title}. {_OF_A_GROUP}" if of_groups else f"{title}."
    sheet = Sheet.of(title, columns, starmap(row, groups.rows()), note=note)
    top = sheet.head(_CHARTED_CHANGES)
    series = [top.series(key, key.title()) for key in ("fixed", "broken")]
    return replace(sheet, chart=Chart("bars", top.frame["key"].to_list(), series, columns[0].title, "Words"))


def agreement_sheet(compared: SystemComparison) -> Sheet:
    systems = compared.workspace.systems
    count = len(systems)
    unanimous = all_of(equals("systems.agree", "true"), equals("systems.wrong", count))
    say = compared.current.sides.say
    entries = {say("All agree, against the gold"): unparse(unanimous)}
    for wrong in range(count, -1, -1):
        entries[f"{say('Wrong')} in {wrong} of {counted(count, 'system')}"] = unparse(
            equals("systems.wrong", wrong)
        )
    scope = compared.current.select(compared.where).rows
    rows = [
        Row({"key": key, "words": int((compared.current.select(query).rows & scope).sum())}, Link(query))
        for key, query in entries.items()
    ]
    columns = [
        Column("key", say("Gold words")),
        Column("words", "Count", "count", "Scored gold words, by head and label"),
    ]
    title = f"Agreement between {', '.join(systems)}" if count > 1 else f"Agreement within {min(systems)}"
    return Sheet.of(title, columns, rows, note=_OF_A_GROUP if compared.workspace.groups else "")
