"""Following a number to its sentences, and going between one treebank and the overview of all."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from treeviewer.base.records import replace
from treeviewer.gui.state.files import Arrival, Files
from treeviewer.gui.state.history import Step
from treeviewer.gui.state.overview import treebanks_with
from treeviewer.gui.state.session import RequestChanges, Session
from treeviewer.gui.state.view_state import ViewRequest
from treeviewer.query.building import conjoin
from treeviewer.query.link import Link
from treeviewer.workspace.workspace import Workspace


class Follower(QObject):
    training_wanted = Signal(object)
    """A link into the training file."""

    def __init__(self, session: Session, files: Files) -> None:
        super().__init__(session)
        self._session, self._files = session, files
        session.step_wanted.connect(self.show_step)

    def follow(self, link: Link, scope: str = "") -> None:
        """Open what a number stands for."""
        request = self._session.latest_request
        if link.in_training:
            self.training_wanted.emit(link)
        elif link.treebank and link.treebank != request.treebank:
            self.follow_in(link.treebank, lambda _: link, scope)
        elif request.overview:  # The number is of no one treebank, so the tables narrow to its words.
            query = request.query if link.query is None else conjoin(scope, link.query)
            self.show_step(Step(query, None, link.system))
        else:
            self._session.show(*self._followed(request, link, scope))

    def follow_in(self, treebank: str, find: Callable[[Workspace], Link], scope: str) -> None:
        """A link that is known only once its treebank has been read."""
        self._files.open_treebank(
            [treebank], lambda there: self._followed(there, find(there.workspace), scope)
        )

    def _followed(self, request: ViewRequest, link: Link, scope: str) -> Arrival:
        workspace = request.workspace
        versus = link.versus if link.versus in workspace.names else None
        if versus and versus != (workspace.versus or workspace.names[0]):
            workspace = replace(workspace, versus=versus)
        system = link.system if link.system in workspace.names else request.system
        changes: RequestChanges = {"workspace": workspace, "system": system}
        if link.query is not None:
            # A count that was clicked must be the count that is listed, so the list's own filters go.
            query = conjoin(scope, link.query)
            changes |= {"query": query, "search": "", "errors_only": False, "scope": request.subject}

        def arrive() -> None:
            if versus:  # What changed can only be seen with both systems in view.
                self._session.looks.also_shown = [versus]
            if link.word is not None:
                self._go_to_example(link.word)

        return replace(request, **changes), arrive if versus or link.word is not None else None

    def _go_to_example(self, word: int) -> None:
        state = self._session.current
        if word < len(state.workspace.gold) and state.selection.rows[word]:
            self._session.cursor.go_to(int(state.workspace.gold.sentence[word]), word)

    def show_step(self, step: Step) -> None:
        """Show one treebank or the overview of all, with a query."""
        request = self._session.latest_request
        if step.treebank and step.treebank == request.treebank:
            self._session.tasks.drop("load")  # Another treebank may be on its way.
            self._session.change(query=step.query)
            return

        def wanted(there: ViewRequest) -> Arrival:
            system = step.system if step.system in there.workspace.names else there.system
            unfiltered = replace(there, search="", scope=None, errors_only=None)
            return replace(unfiltered, system=system, query=step.query, overview=step.treebank is None), None

        names = [step.treebank] if step.treebank else treebanks_with(step.system, request)
        self._files.open_treebank(names, wanted)
