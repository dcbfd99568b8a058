"""Sentences of the training file in the window, as a single treebank, and the way back to the comparison."""

from pathlib import PurePath

from treeviewer.gui.frame import Frame
from treeviewer.gui.panels.browsing.browser import TABS
from treeviewer.gui.state.history import QueryHistory
from treeviewer.query.link import Link
from treeviewer.workspace.training_alone import training_alone

_TOPIC = "training"


class TrainingVisit:
    def __init__(self, window: Frame) -> None:
        self._window = window
        self._opening: int | None = None
        """The revision under which the training file is in view."""
        self._on_return: tuple[str, str | None] | None = None
        """The list and the table to show again."""
        self.is_turning = False
        """Whether the window is just entering the training file, or leaving it."""
        window.follower.training_wanted.connect(self._enter)
        window.session.changed.connect(self._follow)

    def _enter(self, link: Link) -> None:
        window, session = self._window, self._window.session
        if not window.files.may_leave():
            return
        workspace, query = training_alone(session.current.workspace), link.query or ""
        history, place = session.history, (session.cursor.sentence, session.cursor.word)
        tabs = TABS[window.browser.tabs.currentIndex()], window.analysis.analysis
        also_shown = session.looks.also_shown

        def arrive() -> None:
            self.is_turning, self._opening = True, workspace.revisions.opening
            session.history = QueryHistory(query, leave)
            if link.word is not None:
                session.cursor.go_to(int(workspace.gold.sentence[link.word]), link.word)

        def leave() -> None:
            if window.files.may_leave():
                go_back(come_back)

        def come_back() -> None:
            self.is_turning, self._opening = True, None
            self._on_return = tabs[0], tabs[1].name if tabs[1] else None
            session.history, session.looks.also_shown = history, also_shown
            session.cursor.go_to(*place)

        go_back = window.files.detour(workspace, query, arrive)

    def _follow(self) -> None:
        window, session = self._window, self._window.session
        workspace, is_turning = session.current.workspace, self.is_turning
        self.is_turning = False
        if workspace.revisions.opening != self._opening:
            session.history.leave = None
            window.banner.dismiss(_TOPIC)
        elif is_turning and (leave := session.history.leave):
            text = f"These sentences are from the training file, {PurePath(workspace.gold.file).name}."
            window.banner.show_message(_TOPIC, text, {"Back to the Comparison": leave}, stays=True)
        if self._on_return:
            (list_tab, analysis), self._on_return = self._on_return, None
            window.browser.show_tab(list_tab)
            if analysis:
                window.analysis.show_analysis(analysis)
