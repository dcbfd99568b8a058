"""The best that could be chosen among several candidates or systems."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from treeviewer.base import progress
from treeviewer.query.link import Link
from treeviewer.scoring.counts import percent, titled
from treeviewer.scoring.statistics.significance import Sample, gap_closed
from treeviewer.tables.sheets.chart import Chart, Series
from treeviewer.tables.sheets.sheet import Column, Row, Sheet
from treeviewer.workspace.ranks import Ranks
from treeviewer.workspace.system_comparison import SystemComparison


def oracle_sheet(compared: SystemComparison) -> Sheet:
    """The best that could be chosen among the first k candidates, or else among the first k systems."""
    evaluation, candidates = compared.current, compared.current.run.candidates
    samples: Iterable[Sample]
    if candidates:
        names = [f"{evaluation.name}, rank {rank + 1}" for rank in range(candidates.longest)]
        samples = Ranks(compared, candidates).samples()
    else:
        names = compared.workspace.names
        samples = map(compared.sample, progress.track(compared.systems, "Finding the oracle"))
    records: list[dict[str, Any]] = []
    links: list[Link] = []
    best: Sample | None = None
    for k, (name, sample) in enumerate(zip(names, samples, strict=True)):
        best = sample if best is None or best.score is None else best
        wins = sample.correct > best.correct
        found = None if best.right is None or sample.right is None else best.right | sample.right
        # An exclusion by a system's output leaves each candidate words of its own to be counted.
        missed = None if best.wrong is None or sample.wrong is None else best.wrong | sample.wrong
        best = Sample(
            np.where(wins, sample.correct, best.correct),
            np.where(wins, sample.total, best.total),
            best.beyond,
            found,
            missed,
        )
        records.append(
            {
                "k": k + 1,
                "name": name,
                "score": sample.score,
                "oracle": best.score,
                "found": None
                if found is None or missed is None
                else percent(int(found.sum()), int((found | missed).sum())),
            }
        )
        links.append(Link(system=evaluation.name if candidates else name))
    for record in records:
        record["gap"] = gap_closed(records[0]["score"], record["score"], records[-1]["oracle"])
    columns = [
        Column("k", "k", "count", "How many candidates are chosen from"),
        Column("name", "Candidate"),
        Column(
            "score",
            titled(compared.metric, compared.measure),
            "score",
            "The score of the k-th candidate alone",
        ),
        Column("oracle", "Oracle", "score", "With the best of the first k trees for each sentence"),
        Column(
            "found",
            "Gold arcs found",
            "score",
            "The share of gold arcs that occur in at least one of the first k candidates",
        ),
        Column(
            "gap",
            "Its gap closed",
            "difference",
            "The percentage of the gap between the first candidate and the oracle that this candidate "
            "alone closes",
        ),
    ]
    series = [
        Series(column.title, [record[column.key] for record in records], links) for column in columns[3:5]
    ]
    chart = Chart(
        "lines",
        [str(record["k"]) for record in records],
        series,
        "Candidates",
        f"{titled(compared.metric, compared.measure)} (%)",
    )
    return Sheet.of(
        f"Oracle of {evaluation.name if candidates else ', '.join(names)}",
        columns,
        map(Row, records, links),
        note=" ".join(dict.fromkeys(compared.unmeasured.values())),
        signature=compared.workspace.signature(),
        chart=chart,
    )
