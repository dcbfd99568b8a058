"""The statement on where one system beats another."""

from treeviewer.analysis.causes import CAUSE_TITLES
from treeviewer.tables.analysis import Request
from treeviewer.tables.breakdowns import points_lost
from treeviewer.tables.loss import cause_query, gap_of
from treeviewer.tables.statement import Statement

_NAMED = 2
_WORTH_NAMING = 0.2
"""Of the gap."""


def gap_statements(request: Request) -> list[Statement]:
    """Nothing where the two do not differ significantly."""
    gap = gap_of(request)
    if gap is None or not gap.points or not gap.is_significant:
        return []
    better, worse, sign = (gap.system, gap.baseline, 1) if gap.points > 0 else (gap.baseline, gap.system, -1)
    lead = abs(gap.points)
    gains = sorted(((sign * gain, cause) for cause, gain in gap.gains.items()), reverse=True)
    named = gains[:1] + [one for one in gains[1:_NAMED] if one[0] >= _WORTH_NAMING * lead]
    workspace = request.workspace
    ahead, behind = (workspace.evaluation(workspace.systems[name][0]) for name in (better, worse))
    of_recall = any(points_lost.recall_note(one.comparison) for one in (ahead, behind))
    metric = f"{behind.comparison.arc_metric} recall" if of_recall else behind.comparison.arc_metric

    def part(points: float, cause: str) -> str:
        return f"{abs(points):.2f} in “{CAUSE_TITLES[cause]}”"

    gained = " and ".join(part(*one) for one in named)
    text = f"{better} leads {worse} by {lead:.2f} points of {metric}: it gains {gained}"
    losses = [gain for gain, _ in gains if gain < 0]
    if (lost := -sum(losses)) >= _WORTH_NAMING * lead:
        text += f", and loses {part(*gains[-1]) if len(losses) == 1 else f'{lost:.2f} in other causes'}"
    query = cause_query([cause for _, cause in named])
    return [Statement(f"{text}.", query, behind.select(query).count, lead, behind.name)]
