"""One system's main scores, beside the filters that change them."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QWidget

from treeviewer.base.errors import counted
from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.gui.state.headlines import (
    ScoreFigure,
    attachment,
    further_figures,
    heading,
    other_headlines,
    score,
)
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import ElidedLabel, column, label, padded, resized, row, tooltip
from treeviewer.gui.widgets.controls import Button, Surface, Switch
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import EDGE, GAP, TIGHT
from treeviewer.query.link import Link
from treeviewer.scoring.counts import Counts
from treeviewer.scoring.options import MWE_MODES
from treeviewer.tables.listings import without_gold_errors

_MOST_FIGURES = 10


class Headline(Guarded, QWidget):
    followed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._query = ""
        self.title, self.score = label(soft=True, size=0.9, bold=True), label(size=2.3, bold=True)
        self.other = label(soft=True, size=0.85)
        self.score.setFixedHeight(self.score.fontMetrics().ascent() + TIGHT)
        self.setLayout(column(self.title, self.score, self.other))
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_figure(self, figure: ScoreFigure) -> None:
        self._query = figure.query
        self.title.setText(figure.title)
        self.score.setText(figure.value)
        self.score.setAccessibleName(figure.title)
        self.other.setText(figure.below)
        self.setToolTip(tooltip(figure.help))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.followed.emit(Link(self._query))


class Figures(Guarded, QWidget):
    """Titles with numbers that open their sentences, as many as fit whole."""

    followed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.figures: list[ScoreFigure] = []
        self.rows = [(QWidget(self), label(), Button(look="link")) for _ in range(_MOST_FIGURES)]
        self.asides = [ElidedLabel(soft=True) for _ in self.rows]
        for at, (line, title, value) in enumerate(self.rows):
            line.setLayout(row(title, self.asides[at], value, grow=self.asides[at]))
            value.clicked.connect(partial(self._follow, at))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Expanding)

    def _follow(self, at: int) -> None:
        self.followed.emit(Link(self.figures[at].query))

    def show_figures(self, figures: list[ScoreFigure]) -> None:
        self.figures = figures[:_MOST_FIGURES]
        for (_, title, value), aside, figure in zip(self.rows, self.asides, self.figures, strict=False):
            aside.show_text(figure.aside)
            title.setText(figure.title)
            value.setText(figure.value)
            value.explain(figure.help)
        self.resizeEvent(None)

    def resizeEvent(self, event: object) -> None:
        least = self.fontMetrics().height() + 2
        shown = min(self.height() // least, max(self.height() // (least + 2), 2), len(self.figures))
        height = min(self.height() // max(shown, 1), least + TIGHT + 1)
        for at, (line, _, _) in enumerate(self.rows):
            line.setGeometry(0, at * height, self.width(), height)
            line.setVisible(at < shown)


class MetricsPanel(Surface):
    followed = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.name, self.words = ElidedLabel(cut=Qt.TextElideMode.ElideMiddle), label(soft=True)
        self.name.setFont(resized(self.font(), 1, bold=True))
        self.uas, self.las, self.others, self.figures = (
            Headline(),
            Headline(),
            (Headline(), Headline()),
            Figures(),
        )
        for part in (self.uas, self.las, *self.others, self.figures):
            part.followed.connect(self.followed)
        sides = {"include": "With", "exclude": "Without"}
        self.punct = Switch("Score punctuation (.)", partial(session.choose_scoring, "punct"), sides)
        sides = {"annotated": "With", "exclude": "Without", "only": "Only"}
        self.mwe = Switch("Score the arcs inside MWEs", partial(session.choose_scoring, "mwe"), sides)
        self._mwe_title, self.mwe_note = ElidedLabel(), label(wrap=True, soft=True, size=0.85)
        self.caveat = label(wrap=True, size=0.9, bold=True)
        self.unofficial, self.corrected = label(wrap=True, size=0.9), label(wrap=True, size=0.9)
        self.all = Button("All measures", "Show every official metric in the Measures tab", look="link")
        self.options = Button("Scoring options", "All scoring options", look="link")
        self._arrange()
        session.changed.connect(self._enter)
        session.refused.connect(self._show_filters)
        for signal in (session.changed, session.notes_changed, session.looks.changed):
            signal.connect(self._show_unofficial)
            signal.connect(self._show_corrected)

    def _arrange(self) -> None:
        filters = column(
            row(label("Punctuation"), None, self.punct),
            row(self._mwe_title, None, self.mwe),
            self.mwe_note,
            spacing=TIGHT,
        )
        ruled = Surface(padded(filters, 0, GAP - 1), above=True, below=True)
        main, headlines = QWidget(), row(self.uas, self.las, *self.others)
        main.setLayout(
            padded(
                column(headlines, self.corrected, ruled, self.figures, spacing=GAP - 2, grow=self.figures),
                EDGE,
            )
        )
        top = column(row(self.name, None, self.words), self.caveat, self.unofficial, spacing=2)
        self._links = QWidget()
        self._links.setLayout(padded(row(self.all, None, self.options), EDGE, TIGHT, GAP))
        self.setLayout(column(padded(top, EDGE, GAP + 1, TIGHT), main, self._links, grow=main))
        self.setMinimumWidth(268)

    def take_menu(self, scoring: QMenu) -> None:
        self.options.clicked.connect(
            lambda: self.options.open_menu(lambda m: m.addActions(scoring.actions()))
        )

    def _enter(self) -> None:
        state = self._session.current
        name, words = heading(state)
        self.name.show_text(name)
        self.words.setText(words)
        # A relation's three figures need the room, and so do the two lines on false MWEs.
        self._links.setVisible(not state.is_of_relation and state.workspace.scoring.mwe != "only")
        others = other_headlines(state)
        for headline, name in ((self.uas, "UAS"), (self.las, "LAS")):
            headline.show_figure(attachment(state, name))
            headline.setVisible(not others)
        for at, headline in enumerate(self.others):
            headline.setVisible(at < len(others))
            if at < len(others):
                headline.show_figure(others[at])
        say = state.evaluation.sides.say
        self.figures.show_figures([replace(one, title=say(one.title)) for one in further_figures(state)])
        repaired = state.workspace.is_repaired(state.evaluation.run)
        repairs = "Scored after repairs; see Problems. " if repaired else ""
        self.caveat.setText((repairs + state.evaluation.coverage).strip())
        self.caveat.setVisible(bool(self.caveat.text()))
        self._show_filters()

    def _show_filters(self) -> None:
        if state := self._session.state:
            scoring = state.workspace.scoring
            self.punct.select("include" if scoring.punct == "include" else "exclude")
            self.mwe.select(scoring.mwe)
            self.mwe_note.setText(visible(state.mwe_note))
            self.mwe_note.setVisible(scoring.mwe != "annotated")
            rewritten = scoring.mwe not in self.mwe.buttons
            self._mwe_title.show_text(MWE_MODES[scoring.mwe] if rewritten else "MWEs")
            self._mwe_title.setToolTip(tooltip(f"Multiword expressions. {state.mwe_note}"))

    def _show_corrected(self) -> None:
        state = self._session.state
        self.corrected.setVisible(bool(state and state.corrected))
        if state and state.corrected:
            workspace = state.workspace
            figures = ", ".join(f"{name} {score(counts.f1)}" for name, counts in state.corrected.items())
            self.corrected.setText(f"Corrected gold: {figures}")
            words = counted(len(workspace.corrections.edits), "word")
            signature = workspace.corrected.evaluation(state.evaluation.name).signature
            self.corrected.setToolTip(tooltip(f"Unofficial: with your corrections of {words}.\n{signature}"))

    def _show_unofficial(self) -> None:
        def show(scores: dict[str, Counts]) -> None:
            figures = ", ".join(f"{name} {score(counts.f1)}" for name, counts in scores.items())
            self.unofficial.setText(f"Unofficial, without the words where the gold is wrong: {figures}")

        session = self._session
        self.unofficial.setVisible(session.preferences.unofficial)
        if session.state and session.preferences.unofficial:
            evaluation = session.current.evaluation
            self.unofficial.setText("Unofficial: …")
            session.tasks.submit("unofficial", lambda: without_gold_errors(evaluation), show)
