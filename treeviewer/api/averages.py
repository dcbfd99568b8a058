"""A system's metrics as their averages over many treebanks."""

from collections.abc import Sequence

from msgspec import Struct

from treeviewer.api.scores import Scores
from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.records import replace
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.statistics.runs import MeanCounts
from treeviewer.tables.analysis import Request
from treeviewer.workspace.signatures import joint_signature
from treeviewer.workspace.study import Visit
from treeviewer.workspace.workspace import Workspace


class Measured(Struct, frozen=True):
    """One treebank. It has no metrics where it lacks the system."""

    signature: str
    metrics: dict[str, Counts]
    official: dict[str, Counts]


def measured(workspace: Workspace, system: str, query: str) -> Measured:
    if system not in (*workspace.systems, *workspace.names):
        return Measured(workspace.signature(), {}, {})
    compared = Request(workspace, system, query).systems
    official = replace(compared, official=True)
    return Measured(workspace.signature(), compared.metrics(system), official.metrics(system))


def signature_of(visits: Sequence[Visit[Measured]]) -> str:
    return joint_signature([visit.result.signature for visit in visits if visit.result])


def average_scores(visits: Sequence[Visit[Measured]], system: str, query: str) -> Scores:
    """As in the table of treebanks, an n/a counts with the official scorer's figure, unless all are n/a."""
    found = [visit.result for visit in visits if visit.result]
    if lacking := [visit.entry.name for visit in visits if visit.result and not visit.result.metrics]:
        raise TreeviewerError(
            f"{system} has no average, since it has no usable file for {', '.join(lacking)}. "
            "Name the other treebanks with `treebank=`."
        )

    def average(metric: str) -> Counts:
        own = [one.metrics[metric] for one in found]
        official = [
            counts
            for one in found
            if (counts := one.official[metric]).score is not None and counts.gold + counts.system
        ]
        return MeanCounts.of(official if any(counts.score is not None for counts in own) else own)

    shared = [metric for metric in found[0].metrics if all(metric in one.metrics for one in found)]
    remark = f"Mean ± standard deviation over {counted(len(found), 'treebank')}; the counts are sums."
    return Scores(system, {name: average(name) for name in shared}, signature_of(visits), query, [remark])
