"""Several queries as one table, with a row for each and the systems as columns."""

import re

import numpy as np

from treeviewer.analysis.breakdown import word_sides
from treeviewer.base.columns import Mask
from treeviewer.base.errors import TreeviewerError, quoted, suggestion
from treeviewer.base.records import replace
from treeviewer.query.building import conjoin
from treeviewer.query.link import Link
from treeviewer.query.syntax import QueryError, unparse
from treeviewer.query.titles import query_words
from treeviewer.scoring.lacking import lacking_note
from treeviewer.tables.analysis import BASELINE, Request, TableOption
from treeviewer.tables.breakdowns.factors import measure_name
from treeviewer.tables.breakdowns.keyed_counts import Counter, KeyedCounts, sample_shares
from treeviewer.tables.breakdowns.side_by_side import SideBySide
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.system_comparison import SystemComparison
from treeviewer.workspace.workspace import Workspace

_ENTRY = re.compile(r"""(?:[^;"]|"(?:[^"\\]|\\.)*"|")+""")
_FORM = "NAME: QUERY; NAME: QUERY"


def _choices(workspace: Workspace) -> dict[str, str]:
    return {"": ""} | {name: name for name in workspace.project.queries}


def _baselines(workspace: Workspace) -> dict[str, str]:
    """The systems stand side by side unasked."""
    return dict(sorted(BASELINE.choices(workspace).items(), key=lambda choice: not choice[0]))


QUERY_OPTIONS = (TableOption("queries", "Only", _choices, "text"), replace(BASELINE, choices=_baselines))


def _chosen(request: Request) -> dict[str, str]:
    """Queries by name: those that the option names or spells out, or else all the saved ones."""
    saved, text = request.workspace.project.queries, request.options["queries"]
    found = {}
    for entry in [text] if text in saved else filter(None, map(str.strip, _ENTRY.findall(text))):
        name, colon, query = entry.partition(": ")
        if entry in saved:
            name, query = entry, saved[entry]
        elif not colon:
            hint = suggestion(entry, saved) or f" Name saved queries, or write {_FORM}."
            raise TreeviewerError(f"No saved query is called {quoted(entry)}.{hint}")
        if name in found:
            raise TreeviewerError(f"Two of the queries are called {quoted(name)}. Give each its own name.")
        found[name] = query
    if not (found or saved):
        raise TreeviewerError(
            f"There are no saved queries. Open a project that has some, or give --queries '{_FORM}'."
        )
    return found or dict(saved)


def _selection(request: Request, name: str, query: str) -> SystemComparison:
    try:
        request.evaluation.select(query)
    except QueryError as error:
        raise TreeviewerError(f"The row {quoted(name)} cannot be made. {error}") from error
    return replace(request, where=conjoin(request.where, query)).systems


def count_queries(request: Request) -> Counter:
    """Each row is what `score --where` gives for its query, so it has that selection's measure."""
    queries, metric = _chosen(request), request.options["metric"]
    selections = [_selection(request, name, query) for name, query in queries.items()]
    measures = [measure_name(one.measure) for one in selections]
    labels = [query_words(query) if name == query else name for name, query in queries.items()]
    is_mixed = len(set(measures)) > 1
    if is_mixed:
        labels = [f"{label} ({measure})" for label, measure in zip(labels, measures, strict=True)]
    # The words of such a row are the same for all systems, and only the current system's trees find them.
    current = request.evaluation.name
    of_current = [one.is_biased and bool(one.meant) and one.measure != "precision" for one in selections]
    links = [
        Link(query, current if is_current else None)
        for query, is_current in zip(queries.values(), of_current, strict=True)
    ]
    named = ", ".join(f"“{label}”" for label, link in zip(labels, links, strict=True) if link.system)
    note = named and f"The output of {current} chooses the words of {named}."

    def count(run: Evaluation, _: Mask | None) -> KeyedCounts:
        run = request.workspace.evaluation(run.name)
        sides = [word_sides(run.about(one.where), one.rows(run)) for one in selections]
        words = [
            both.system if one.measure == "precision" else both.gold
            for both, one in zip(sides, selections, strict=True)
        ]

        def word_link(row: int) -> Link:
            return replace(links[row], query=conjoin(links[row].query or "", unparse(words[row].query)))

        return KeyedCounts(
            "Selection",
            metric if is_mixed else f"{metric} {measures[0]}",
            list(queries),
            labels,
            links.__getitem__,
            sample_shares([one.sample(run) for one in selections]),
            np.array([np.count_nonzero(one.rows) for one in words]),
            range(len(queries)),
            None if "precision" in measures else word_link,
            is_biased=any(one.is_biased for one in selections),
            why_unmeasured=f"{note} {lacking_note({run.name: run.scores.lacking(metric)})}".strip(),
        )

    return count


def query_sheet(request: Request) -> Sheet:
    """Of the current run alone."""
    return SideBySide(request.systems, request.evaluation.name, count_queries(request), alone=True).sheet()
