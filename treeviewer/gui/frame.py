"""The frame: the panels in their places. Actions work on it, and `Window` adds the menus that run them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QLineEdit, QMainWindow, QSplitter, QStackedWidget, QWidget

from treeviewer.base.packaged import RESOURCES
from treeviewer.gui.diagram.view import Diagram
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.dialogs.help import HelpWindow
from treeviewer.gui.dialogs.opening import ask_to_open
from treeviewer.gui.dialogs.recovering import Recoverer
from treeviewer.gui.panels.analysis import AnalysisPanel
from treeviewer.gui.panels.browser import Browser
from treeviewer.gui.panels.inspector import Inspector
from treeviewer.gui.panels.metrics import MetricsPanel
from treeviewer.gui.panels.notices import Banner, StatusBar
from treeviewer.gui.panels.toolbar import Toolbar
from treeviewer.gui.panels.welcome import Welcome
from treeviewer.gui.state.files import Files
from treeviewer.gui.state.preferences import Preferences
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import column
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import apply_theme


class Frame(Guarded, QMainWindow):
    def __init__(self, keys_page: Callable[[], str], *, remember: bool) -> None:
        super().__init__()
        self._keys_page = keys_page
        self._help: HelpWindow | None = None
        self.pastes = 0
        self.session = session = Session(self, Preferences.load() if remember else Preferences())
        apply_theme(session.preferences.theme)
        self.files, self.annotator = Files(session, remember=remember), Annotator(session, self)
        self.recoverer = Recoverer(session, self.annotator, self)
        self.notes_banner = Banner()
        """Its own bar, so that no message about the files hides one about the notes."""
        self.toolbar, self.banner, self.status = Toolbar(session), Banner(), StatusBar(session)
        self.diagram, self.inspector = Diagram(session), Inspector(session)
        self.browser, self.analysis, self.metrics = (
            Browser(session, self.annotator),
            AnalysisPanel(session),
            MetricsPanel(session),
        )
        self.welcome = Welcome(
            self.files, session.preferences.recent, lambda: ask_to_open(self, session, self.files)
        )
        self._arrange()
        self.analysis.enlarged.connect(self._enlarge_analysis)

    def _arrange(self) -> None:
        self.upper, self.panels, self.split = QWidget(), QSplitter(), QSplitter(Qt.Orientation.Vertical)
        self.upper.setLayout(column(self.diagram, self.inspector, grow=self.diagram))
        parts = {
            self.panels: {self.browser: 430, self.analysis: 540, self.metrics: 310},
            self.split: {self.upper: 620, self.panels: 380},
        }
        for splitter, shares in parts.items():
            splitter.setChildrenCollapsible(False)
            for index, widget in enumerate(shares):
                splitter.addWidget(widget)
                splitter.setStretchFactor(index, int(widget is not self.metrics))
            splitter.setSizes(list(shares.values()))
        self.pages, centre = QStackedWidget(), QWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self.split)
        centre.setLayout(column(self.banner, self.notes_banner, self.pages, grow=self.pages))
        self.setCentralWidget(centre)
        self.addToolBar(self.toolbar)
        self.toolbar.hide()
        self.setStatusBar(self.status)
        self.setWindowTitle("treeviewer")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))

    def _enlarge_analysis(self, large: bool) -> None:
        self.panels.show()
        self.upper.setVisible(not large)
        self.browser.setVisible(not large)
        self.metrics.setVisible(not large and not self.session.current.evaluation.is_alone)

    def toggle_panels(self) -> None:
        self.analysis.enlarge.setChecked(False)
        self.panels.setVisible(self.panels.isHidden())

    @staticmethod
    def focus_on(field: QLineEdit) -> None:
        field.setFocus()
        field.selectAll()

    def search_list(self) -> None:
        self.panels.show()
        self.focus_on(self.browser.search_field())

    def step_analysis(self, direction: int) -> None:
        self.panels.show()
        self.analysis.step_tab(direction)

    def step_list(self) -> None:
        self.panels.show()
        self.browser.step()

    def step_focus(self) -> None:
        panes = {
            self.upper: self.diagram,
            self.browser: self.browser.current_view(),
            self.analysis: self.analysis.table,
            self.metrics: self.metrics.table,
        }
        shown = [pane for pane in panes if pane.isVisible()]
        focus = QApplication.focusWidget()
        here = next((at for at, pane in enumerate(shown) if focus and pane.isAncestorOf(focus)), -1)
        target = panes[shown[(here + 1) % len(shown)]]
        (target if target.isVisible() else self.analysis.chart_button).setFocus()

    def show_help(self, page: str) -> None:
        self._help = self._help or HelpWindow(self, self._keys_page())
        self._help.show_page(page)
