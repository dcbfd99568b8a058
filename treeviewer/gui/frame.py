"""The frame: the panels in their places. Actions work on it, and `Window` adds the menus that run them."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QMainWindow,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from treeviewer.base.packaged import RESOURCES
from treeviewer.diagram.layouts.registry import layout_named
from treeviewer.gui.diagram.view import Diagram
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.dialogs.correcting import Corrector
from treeviewer.gui.dialogs.exporting.keeping import Keeper
from treeviewer.gui.dialogs.help import HelpWindow
from treeviewer.gui.dialogs.opening import ask_to_open
from treeviewer.gui.dialogs.recovering import Recoverer
from treeviewer.gui.panels.analysis import AnalysisPanel
from treeviewer.gui.panels.browsing.browser import Browser
from treeviewer.gui.panels.header import Header
from treeviewer.gui.panels.metrics import MetricsPanel
from treeviewer.gui.panels.mistake_bar import MistakeBar
from treeviewer.gui.panels.notices import Banner, StatusBar
from treeviewer.gui.panels.overview import Overview
from treeviewer.gui.panels.sheet_panel import SheetPanel
from treeviewer.gui.panels.toolbar import Toolbar
from treeviewer.gui.panels.welcome import Welcome
from treeviewer.gui.state.files import Files
from treeviewer.gui.state.following import Follower
from treeviewer.gui.state.preferences import Preferences
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import column
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import apply_theme, set_up_style

_WIDTHS, _HEIGHTS = (415, 745, 280), (602, 398)


class Frame(Guarded, QMainWindow):
    commands_wanted = Signal()

    def __init__(self, keys_page: Callable[[], str], *, remember: bool) -> None:
        set_up_style()
        super().__init__()
        self._keys_page = keys_page
        self._help: HelpWindow | None = None
        self.pastes = 0
        self.session = session = Session(self, Preferences.load() if remember else Preferences())
        apply_theme(self, session.preferences.theme)
        self.files, self.annotator = Files(session, remember=remember), Annotator(session, self)
        self.follower = Follower(session, self.files)
        self.recoverer = Recoverer(session, self.annotator, self)
        self.keeper, self.run_banner = Keeper(self, session, self.annotator), Banner()
        self.notes_banner = Banner()
        """Its own bar, so that no message about the files hides one about the notes."""
        self.groups_banner = Banner()
        self.toolbar = Toolbar(session, self.files, self.follower)
        self.banner, self.status = Banner(), StatusBar(session)
        self.diagram, self.header, self.bar = (
            Diagram(session),
            Header(session),
            MistakeBar(session, self.annotator),
        )
        self.corrector = Corrector(session, self.annotator, self.diagram, self)
        self.correction_banner = banner = Banner()
        self.corrector.asked.connect(lambda text, answers: banner.show_message("", text, answers))
        self.corrector.settled.connect(banner.hide)
        banner.closed.connect(self.corrector.cancel)
        self.browser, self.analysis, self.metrics = (
            Browser(session, self.annotator),
            AnalysisPanel(session),
            MetricsPanel(session),
        )
        self.overview = Overview(session, self.follower)
        self.welcome = Welcome(
            self.files, session.preferences.recent, lambda: ask_to_open(self, session, self.files)
        )
        self._arrange()
        self.analysis.enlarged.connect(self._enlarge_analysis)
        self.metrics.all.clicked.connect(lambda: self.show_analysis("metrics"))
        session.looks.changed.connect(self.follow_looks)
        session.changed.connect(self._show_panes)

    @property
    def tables(self) -> SheetPanel:
        """Those in view: of all treebanks, or of the open files."""
        return self.overview if self.session.is_overview else self.analysis

    def _arrange(self) -> None:
        self.upper, self.panels, self.split = QWidget(), QSplitter(), QSplitter(Qt.Orientation.Vertical)
        self._beside, self._pair = QSplitter(), QSplitter()
        self.is_tall = False
        self._wide_shares: list[list[int]] = []
        self.upper.setLayout(column(self.header, self._beside, self.bar, grow=self._beside))
        self._pair.setParent(self.upper)
        self._pair.hide()
        self._fill(self._beside, {self.diagram: 1})
        self._fill(self.panels, dict(zip((self.browser, self.analysis, self.metrics), _WIDTHS, strict=True)))
        self._fill(self.split, dict(zip((self.upper, self.panels), _HEIGHTS, strict=True)))
        self.pages, centre = QStackedWidget(), QWidget()
        self.pages.addWidget(self.welcome)
        self.pages.addWidget(self.split)
        self.pages.addWidget(self.overview)
        banners = self.banner, self.notes_banner, self.run_banner, self.groups_banner
        # On a screen that is too low for the panes, they scroll, and the window still fits.
        self.scroller = scroller = QScrollArea(widgetResizable=True)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroller.setWidget(self.pages)
        centre.setLayout(column(*banners, self.correction_banner, scroller, grow=scroller))
        self.setCentralWidget(centre)
        self.addToolBar(self.toolbar)
        self.toolbar.hide()
        self.setStatusBar(self.status)
        self.setWindowTitle("treeviewer")
        self.setWindowIcon(QIcon(str(RESOURCES / "icon.svg")))

    def _fill(self, splitter: QSplitter, shares: dict[QWidget, int]) -> None:
        splitter.setChildrenCollapsible(False)
        splitter.setHandleWidth(1)
        for index, widget in enumerate(shares):
            splitter.insertWidget(index, widget)
            splitter.setStretchFactor(index, int(widget is not self.metrics))
        splitter.setSizes(list(shares.values()))

    def follow_looks(self) -> None:
        """A tall diagram has the lists and tables beside it, and a wide one under it."""
        tall = layout_named(self.session.preferences.layout).is_tall
        if tall and not self.is_tall:
            self._wide_shares = [self.panels.sizes(), self.split.sizes()]
            self.panels.setOrientation(Qt.Orientation.Vertical)
            self._fill(self._pair, {self.browser: 440, self.metrics: 280})
            self._fill(self.panels, {self._pair: 1000, self.analysis: 1000})
            self._fill(self._beside, {self.diagram: 940, self.panels: 1060})
        elif self.is_tall and not tall:
            below, heights = (shares if all(shares) else None for shares in self._wide_shares)
            self._pair.setParent(self.upper)
            self.panels.setOrientation(Qt.Orientation.Horizontal)
            panes: list[QWidget] = [self.browser, self.analysis, self.metrics]
            self._fill(self.panels, dict(zip(panes, below or _WIDTHS, strict=True)))
            self._fill(self.split, dict(zip((self.upper, self.panels), heights or _HEIGHTS, strict=True)))
        self.is_tall = tall
        self._show_panes()

    def _show_panes(self) -> None:
        large, state = self.analysis.enlarge.isChecked(), self.session.state
        shown = {
            self.upper: self.is_tall or not large,
            self._pair: self.is_tall and not large,
            self.bar: self.session.preferences.inspector and not large,
            self.metrics: not (large or (state and state.evaluation.is_alone)),
        }
        for pane in (*shown, self.header, self.diagram, self.browser):
            pane.setVisible(shown.get(pane, not large))

    def _enlarge_analysis(self) -> None:
        self.panels.show()
        self._show_panes()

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
        self.tables.tabs.step(direction)

    def show_analysis(self, name: str) -> None:
        self.panels.show()
        self.tables.show_analysis(name)

    def toggle_review(self) -> None:
        self.panels.show()
        self.browser.toggle_review()

    def step_list(self) -> None:
        self.panels.show()
        self.browser.step()

    def step_focus(self) -> None:
        panes = {
            self.diagram: self.diagram,
            self.browser: self.browser.current_view(),
            self.analysis: self.analysis.table,
            self.metrics: self.metrics.all,
        }
        shown = [pane for pane in panes if pane.isVisible()]
        focus = QApplication.focusWidget()
        here = next(
            (at for at, pane in enumerate(shown) if focus and (pane is focus or pane.isAncestorOf(focus))), -1
        )
        target = panes[shown[(here + 1) % len(shown)]]
        (target if target.isVisible() else self.analysis.chart_button).setFocus()

    def show_help(self, page: str) -> None:
        self._help = self._help or HelpWindow(self, self._keys_page())
        self._help.show_page(page)
