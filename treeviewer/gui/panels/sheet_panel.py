"""Tabs of analyses, each with its options, its table and its chart. A subclass says what they are of."""

from itertools import pairwise
from typing import cast

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QWidget

from treeviewer.gui.panels.analysis_tabs import AnalysisTabs
from treeviewer.gui.panels.relation_filter import FilterChip
from treeviewer.gui.state.session import Session, WorkspaceChanges
from treeviewer.gui.widgets.chart_view import ChartView
from treeviewer.gui.widgets.common import Chooser, label, tooltip
from treeviewer.gui.widgets.controls import Button, Surface
from treeviewer.gui.widgets.flags import without_flags
from treeviewer.gui.widgets.sheet_view import SheetView
from treeviewer.jobs.kept import export_of
from treeviewer.project.exports import Export, KeptTable
from treeviewer.query.link import Link
from treeviewer.tables.analysis import BASELINE, Analysis, TableOption
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.sheets.chart import DOTS_NOTE
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.workspace.workspace import Workspace

NOTHING = "There is nothing of this kind."


class SheetPanel(Surface):
    followed = Signal(object, str)
    """A link, and the selection within which it was counted."""
    export_wanted = Signal()

    def __init__(self, session: Session, channel: str) -> None:
        """Its tasks run in this channel."""
        super().__init__()
        self._session, self._channel = session, channel
        self._chosen: dict[str, str] = {}
        self._options: dict[tuple[str, str], str] = {}
        self._charted: set[str] = set()
        self.chip = FilterChip(session)
        self._key: object = None
        self.tabs = AnalysisTabs(self._arrange)
        self.views = Chooser("Table (;)", self.show_analysis, widest=320)
        self.option_choosers: dict[str, Chooser] = {}
        self.compute = QPushButton("Compute")
        self.compute.clicked.connect(lambda: self._refresh(asked=True))
        self.chart_button = Button(
            "", "Show the chart or the table", self._toggle_chart, icon="chart", look="flat"
        )
        self.chart_button.setCheckable(True)
        self.more = Button("", "Copy or save the table", icon="export", look="flat")
        self.more.clicked.connect(lambda: self.more.open_menu(self._fill_menu))
        self.table, self.chart = SheetView("Analysis", session), ChartView(session, f"chart of {channel}")
        self.note = label(wrap=True, soft=True, size=0.92)
        for view in (self.table, self.chart):
            view.followed.connect(self._follow)
        self.table.row_chosen.connect(self._show_row_note)

    def _refresh(self, *, asked: bool = False) -> None:
        """Show the table that is chosen, and compute it unless it is known."""
        raise NotImplementedError

    def available(self) -> list[Analysis]:
        raise NotImplementedError

    def _tab_of(self, analysis: Analysis) -> str:
        return analysis.tab

    def _title_of(self, analysis: Analysis) -> str:
        return analysis.title

    @property
    def _workspace(self) -> Workspace:
        return self._session.current.workspace

    def _chosen_options(self) -> dict[str, str]:
        return {key: chooser.value() for key, chooser in self.option_choosers.items()}

    @property
    def analysis(self) -> Analysis | None:
        return ANALYSES.get(self.views.value()) if self.tabs.names else None

    @property
    def _scope(self) -> str:
        """The query that the table is about."""
        return self._session.current.subject if self.analysis and self.analysis.selective else ""

    def show_analysis(self, name: str) -> None:
        tab = self._tab_of(ANALYSES[name])
        self._chosen[tab] = name
        self.tabs.choose(tab)

    def step_view(self) -> None:
        if self.views.count():
            self.show_analysis(self.views.itemData((self.views.currentIndex() + 1) % self.views.count()))

    def _arrange(self) -> None:
        tab = self.tabs.current
        choices = {one.name: self._title_of(one) for one in self.available() if self._tab_of(one) == tab}
        self.views.offer(choices)
        self.views.select(self._chosen[tab] if self._chosen.get(tab) in choices else next(iter(choices), ""))
        self.views.setVisible(len(choices) > 1)
        self.option_choosers = {}
        widgets: list[QWidget] = []
        for option in self._offered_options():
            if option.takes != "choice":
                widgets.append(label(option.label, soft=True))
            self.option_choosers[option.key] = self._chooser(tab, option)
            widgets.append(self.option_choosers[option.key])
        self._show_options(widgets)
        for first, second in pairwise([self.views, *self.option_choosers.values()]):
            self.setTabOrder(first, second)
        self._refresh()

    def _show_options(self, widgets: list[QWidget]) -> None:
        raise NotImplementedError

    def _offered_options(self) -> list[TableOption]:
        several = len(self._workspace.runs) > 1
        options = self.analysis.options if self.analysis else ()
        return [option for option in options if several or not option.of_systems]

    def _chooser(self, tab: str, option: TableOption) -> Chooser:
        workspace = self._workspace
        tab = "" if option is BASELINE else tab  # One baseline serves all tabs.

        def chosen(value: str) -> None:
            self._options[tab, option.key] = value
            if option.setting:
                self._session.change_workspace(**cast(WorkspaceChanges, {option.key: value}))
            else:
                self._refresh()

        choices = option.choices(workspace)
        chooser = Chooser(option.label, chosen, choices, widest=320)
        chooser.setEditable(option.takes != "choice")
        chooser.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if editor := chooser.lineEdit():
            editor.returnPressed.connect(lambda: chosen(chooser.value()))
            editor.setPlaceholderText("none" if option.takes == "number" else "")
        default = self._default(option)
        value = default if option.setting else self._options.get((tab, option.key), default)
        chooser.select(value if value in choices or option.takes != "choice" else default)
        return chooser

    def _default(self, option: TableOption) -> str:
        return option.default(self._workspace)

    def _show(self, sheet: Sheet | None, otherwise: str = "", *, refined: bool = False) -> None:
        self.table.set_empty_text(without_flags(otherwise) if sheet is None else NOTHING)
        self.table.show_sheet(sheet, keep_place=refined)
        self._share_room()
        self.chart.show_chart(sheet.chart if sheet else None, refined=refined)
        self._renew_note()

    def _sheet_note(self) -> str:
        """Of the table, of the chart, or of both, as they are shown."""
        if (sheet := self.table.sheet) is None:
            return ""
        if self.table.isHidden():
            return sheet.chart_note
        if sheet.chart is None or self.chart.isHidden():
            return sheet.note
        if sheet.chart.kind == "spread":  # It comes first, since the table's note may be long.
            return f"{DOTS_NOTE} Point at a dot to see its name. {sheet.note}".strip()
        return f"{sheet.note} {sheet.chart.whiskers_note}".strip()

    def _show_note(self, text: str) -> None:
        self.note.setText(text)
        self.note.setToolTip(tooltip(text))
        self.note.setVisible(bool(text))

    def _show_row_note(self, row: int) -> None:
        if self.table.sheet and (text := self.table.sheet.row_note(row)):
            self._show_note(text)

    def _has_chart(self) -> bool:
        sheet = self.table.sheet
        return bool(sheet and sheet.chart and sheet.chart.labels)

    def _shows_both(self) -> bool:
        return False

    def _share_room(self) -> None:
        has_chart, both = self._has_chart(), self._shows_both()
        charted = has_chart and self.views.value() in self._charted
        self.chart_button.setVisible(has_chart and not both)
        self.chart_button.setChecked(charted)
        self.table.setVisible(both or not charted)
        self.chart.setVisible(has_chart and (both or charted))

    def _toggle_chart(self) -> None:
        self._charted ^= {self.views.value()}
        self._share_room()
        self._renew_note()

    def _renew_note(self) -> None:
        note = self._sheet_note()
        in_chip = self.table.sheet.selection_note if self.table.sheet else ""
        self._show_note(note.replace(in_chip, "").strip())

    def _follow(self, link: Link) -> None:
        self.followed.emit(link, self._scope)

    def _fill_menu(self, menu: QMenu) -> None:
        self.table.fill_menu(menu)
        menu.addAction("Export for a Paper…", self.export_wanted.emit).setEnabled(
            self.table.sheet is not None
        )

    def as_export(self) -> Export | None:
        """What makes the table again, as it is shown."""
        analysis, state = self.analysis, self._session.current
        if analysis is None:
            return None
        options = self._chosen_options()
        key, descending = self.table.sorted_by or (None, False)
        table = KeptTable(analysis.name, options, sort=key, descending=descending)
        return export_of(self._workspace, state.evaluation.name, self._scope, table=table)
