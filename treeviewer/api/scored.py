"""The base class of `Result` and `Sentence`."""

from treeviewer.base.forks import require_threads
from treeviewer.workspace.evaluation import Evaluation
from treeviewer.workspace.workspace import Workspace


class Scored:
    """One system of a workspace. Reaching either in a forked child raises, where polars would hang."""

    def __init__(self, workspace: Workspace, system: str | None) -> None:
        self._scored = workspace, workspace.evaluation(system)

    @property
    def _workspace(self) -> Workspace:
        require_threads()
        return self._scored[0]

    @property
    def _evaluation(self) -> Evaluation:
        require_threads()
        return self._scored[1]
