"""Work that the first filter on a large file would need, done while the user looks at the first diagram."""

from PySide6.QtCore import QObject

from treeviewer.analysis.causes import causes
from treeviewer.analysis.mistakes.grouping import mistakes_of
from treeviewer.base import progress
from treeviewer.base.records import replace
from treeviewer.gui.state.tasks import Tasks
from treeviewer.gui.state.view_state import ViewState
from treeviewer.scoring.comparison import Comparison
from treeviewer.scoring.measures.mwe_recognition import all_expressions
from treeviewer.scoring.metrics import Scorer
from treeviewer.tables.summary import PANEL_METRICS

LARGE = 100_000
"""With fewer words, nothing takes long enough to be worth it."""


def prefetch(comparison: Comparison) -> None:
    """Fill those caches of the alignment that outlast a change of scoring."""
    for side in (comparison.gold, comparison.system):
        progress.report("Finding multiword expressions")
        _ = side.mwes.inside, all_expressions(comparison, side.name)
    causes(comparison)
    scoring = comparison.scoring
    labels = "full" if scoring.labels == "universal" else "universal"
    other = replace(comparison, scoring=replace(scoring, labels=labels))
    Scorer(other).all(names=PANEL_METRICS)
    mistakes_of(other)


class Prefetcher(QObject):
    def __init__(self, tasks: Tasks) -> None:
        super().__init__(tasks)
        self._tasks = tasks
        self._done: object = None
        self._waiting: Comparison | None = None
        tasks.changed.connect(self._start_if_idle)

    def follow(self, state: ViewState) -> None:
        revisions, comparison = state.workspace.revisions, state.evaluation.comparison
        key = revisions.files, revisions.gold, state.evaluation.name
        if key != self._done:
            self._done, self._waiting = key, comparison if len(comparison) >= LARGE else None

    def _start_if_idle(self) -> None:
        if (comparison := self._waiting) is not None and self._tasks.is_idle:
            self._waiting = None
            self._tasks.submit(
                "prefetch", lambda: prefetch(comparison), lambda _: None, failed=lambda _: None
            )
