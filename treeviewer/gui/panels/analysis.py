"""The analysis tabs, made from the workspace's list of analyses."""

from functools import partial
from typing import cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QWidget

from treeviewer.analysis.breakdown import is_sideless
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.gui.panels import findings
from treeviewer.gui.panels.analysis_tabs import AnalysisTabs
from treeviewer.gui.panels.findings_head import FindingsHead, GroupBy
from treeviewer.gui.panels.relation_filter import FilterChip
from treeviewer.gui.state.session import Session, WorkspaceChanges
from treeviewer.gui.widgets.chart_view import ChartView
from treeviewer.gui.widgets.common import Chooser, ElidedLabel, column, label, padded, resized, row, tooltip
from treeviewer.gui.widgets.controls import Button, Surface, tab_row
from treeviewer.gui.widgets.palette import EDGE, GAP, TIGHT
from treeviewer.gui.widgets.sheet_view import SheetView
from treeviewer.jobs.kept import export_of
from treeviewer.project.exports import Export, KeptTable
from treeviewer.query.link import Link
from treeviewer.tables.analysis import BASELINE, Analysis, Option, Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.findings import CAUSE, GROUP_BY
from treeviewer.tables.sheets.sheet import Sheet

_CHART_FIRST = {"factors", "curve"}
_KEPT = 9
_ONE_LINE = 70
"""The characters of a note that fit beside the ways to other findings."""
_TAB_OF_TOPIC = {"mwes": "MWEs", "tags": "Measures"}


class AnalysisPanel(Surface):
    followed = Signal(object, str)
    """A link, and the selection within which it was counted."""
    enlarged = Signal(bool)
    export_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._chosen: dict[str, str] = {}
        self._options: dict[tuple[str, str], str] = {}
        self._charted = set(_CHART_FIRST)
        self.chip = FilterChip(session)
        self._key: object = None
        self._results: dict[object, Sheet] = {}
        self._files = self._opening = 0
        self._baseline: str | None = None
        self.tabs = AnalysisTabs(self._arrange)
        self.views = Chooser("Table (;)", self.show_analysis)
        self.option_choosers: dict[str, Chooser] = {}
        self._option_row, self._foot_options = row(spacing=GAP), row(spacing=GAP)
        self.compute = QPushButton("Compute")
        self.compute.clicked.connect(lambda: self._refresh(asked=True))
        self.chart_button = Button(
            "", "Show the chart or the table", self._toggle_chart, icon="chart", look="flat"
        )
        self.enlarge = Button("", "Give the analysis the whole window (F4)", icon="enlarge", look="flat")
        for toggle in (self.chart_button, self.enlarge):
            toggle.setCheckable(True)
        self.enlarge.toggled.connect(self._enlarge)
        self.more = Button("", "Copy or save the table", icon="export", look="flat")
        self.more.clicked.connect(lambda: self.more.open_menu(self._fill_menu))
        self.table, self.chart = SheetView("Analysis", session), ChartView(session)
        self.head = FindingsHead(session, lambda link: self.followed.emit(link, self._scope))
        self.group_by = GroupBy(self.table.horizontalHeader(), self._refresh)
        self.others = findings.OtherFindings(session, self.show_analysis, self._results)
        self.note, self.short_note = label(wrap=True, soft=True), ElidedLabel(soft=True)
        for note in (self.note, self.short_note):
            note.setFont(resized(self.font(), 0.92))
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)  # A long note loses only its end.
        self.note.setMaximumHeight(5 * self.note.fontMetrics().lineSpacing())
        for view in (self.table, self.chart):
            view.followed.connect(self._follow)
        self.table.row_chosen.connect(self._show_row_note)
        self._lay_out()
        session.changed.connect(self._enter)
        session.notes_changed.connect(self._refresh)

    def _lay_out(self) -> None:
        self._controls, self._foot, body = QWidget(), QWidget(), QWidget()
        choices = row(self.views, self._option_row, self.compute, None, spacing=GAP)
        self._controls.setLayout(padded(choices, EDGE, GAP, 0))
        foot = padded(row(self.short_note, self.others, self._foot_options, spacing=GAP), 0)
        body.setLayout(both := row(self.table, self.chart, spacing=GAP))
        both.setContentsMargins(GAP, 0, 0, 0)
        for layout, at in ((foot, 0), (both, 0), (both, 1)):
            layout.setStretch(at, 1)
        self._foot.setLayout(padded(column(self.note, foot, spacing=2), EDGE, TIGHT))
        top = tab_row(self.tabs.bar, self.chip, self.chart_button, self.more, self.enlarge)
        self.setLayout(column(top, self.head, self._controls, body, self._foot, grow=body))
        self.setMinimumWidth(300)

    def resizeEvent(self, event: object) -> None:
        self.head.fit(self.height())
        self._renew_note()

    @property
    def _lists_kinds(self) -> bool:
        return self.analysis is not None and self.analysis.name == "findings"

    def _chosen_options(self) -> dict[str, str]:
        options = {key: chooser.value() for key, chooser in self.option_choosers.items()}
        if self._lists_kinds and self.group_by.value != "kind":
            options[GROUP_BY.key] = self.group_by.value
        if self._lists_kinds and self.head.causes:
            options[CAUSE.key] = ",".join(self.head.causes)
        return options

    @property
    def analysis(self) -> Analysis | None:
        return ANALYSES.get(self.views.value()) if self.tabs.names else None

    @property
    def _scope(self) -> str:
        """The query that the table is about."""
        return self._session.current.subject if self.analysis and self.analysis.selective else ""

    def _available(self) -> list[Analysis]:
        return [
            analysis for analysis in ANALYSES.values() if analysis.applies(self._session.current.workspace)
        ]

    def show_analysis(self, name: str) -> None:
        analysis = ANALYSES[name]
        self._chosen[analysis.tab] = name
        self.tabs.choose(analysis.tab)

    def step_view(self) -> None:
        if self.views.count():
            self.show_analysis(self.views.itemData((self.views.currentIndex() + 1) % self.views.count()))

    def _enter(self) -> None:
        workspace = self._session.current.workspace
        if workspace.revisions.files != self._files:
            # Results hold on to their files, so only the table of all treebanks outlasts them.
            for key in list(self._results):
                if key != self._key or self.views.value() != "treebanks":
                    del self._results[key]
            self._files = workspace.revisions.files
            if workspace.inputs.lineup.baseline != self._baseline:
                self._baseline = workspace.inputs.lineup.baseline
                self._options.pop(("", BASELINE.key), None)
            names = list(dict.fromkeys(analysis.tab for analysis in self._available()))
            if not names:
                self.enlarge.setChecked(False)
            self.setVisible(bool(names))
            self.tabs.offer(names, self._tab_to_show(names))
        else:
            self._refresh()

    def _tab_to_show(self, names: list[str]) -> str:
        """One that the files have just brought; or, for other files, the one that tells their story."""
        state, shown = self._session.current, self.tabs.names
        earlier, self._opening = self._opening, state.workspace.revisions.opening
        if "Treebanks" in names and ("Treebanks" not in shown or self.tabs.current == "Treebanks"):
            return "Treebanks"
        if earlier != self._opening:
            self._chosen.pop(findings.TAB, None)
            shown = []
        # Beside a gold file, the findings say what a training file has brought.
        leading = ("Roles", "Suspects") if state.evaluation.is_alone else ("Roles",)
        news: list[str] = [name for name in leading if name in names and name not in shown]
        return next(
            iter(news), self.tabs.current if shown else _TAB_OF_TOPIC.get(state.lead.name, findings.TAB)
        )

    def _arrange(self) -> None:
        tab = self.tabs.current
        choices = {analysis.name: analysis.title for analysis in self._available() if analysis.tab == tab}
        self.views.offer(choices)
        self.views.select(self._chosen[tab] if self._chosen.get(tab) in choices else next(iter(choices), ""))
        self.views.setVisible(len(choices) > 1 and tab != findings.TAB)
        for options in (self._option_row, self._foot_options):
            while item := options.takeAt(0):
                if widget := item.widget():
                    widget.hide()
                    widget.deleteLater()
        # The findings start right under the tabs, so their options stand below them.
        options = self._foot_options if tab == findings.TAB else self._option_row
        self.option_choosers = {}
        previous: QWidget = self.views
        for option in self._offered_options():
            chooser = self.option_choosers[option.key] = self._chooser(tab, option)
            if option.takes != "choice":
                options.addWidget(label(option.label, soft=True))
            options.addWidget(chooser)
            self.setTabOrder(previous, previous := chooser)
        self._refresh()

    def _offered_options(self) -> list[Option]:
        if self.analysis is None:
            return []
        several = len(self._session.current.workspace.runs) > 1
        options = [option for option in self.analysis.options if option not in (GROUP_BY, CAUSE)]
        return [option for option in options if several or not option.of_systems]

    def _chooser(self, tab: str, option: Option) -> Chooser:
        workspace = self._session.current.workspace
        tab = "" if option is BASELINE else tab  # One baseline serves all tabs.

        def chosen(value: str) -> None:
            self._options[tab, option.key] = value
            if option.setting:
                self._session.change_workspace(**cast(WorkspaceChanges, {option.key: value}))
            else:
                self._refresh()

        choices = option.choices(workspace)
        chooser = Chooser(option.label, chosen, choices, widest=200 if option is BASELINE else 165)
        chooser.setEditable(option.takes != "choice")
        chooser.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if editor := chooser.lineEdit():
            editor.returnPressed.connect(lambda: chosen(chooser.value()))
            editor.setPlaceholderText("none" if option.takes == "number" else "")
        default = option.default(workspace)
        if option is BASELINE:  # Several systems stand side by side until the user asks for one.
            default = default or next(iter(workspace.systems))
        value = default if option.setting else self._options.get((tab, option.key), default)
        chooser.select(value if value in choices or option.takes != "choice" else default)
        return chooser

    def _refresh(self, *, asked: bool = False) -> None:
        analysis, tasks = self.analysis, self._session.tasks
        if analysis is None:
            tasks.drop("analysis")
            self._key = None
            self.head.follow(None)
            self._show(None)
            return
        state = self._session.current
        self.group_by.offer(self._lists_kinds, state.evaluation)
        options = self._chosen_options()
        if measure := self.option_choosers.get("measure"):
            is_sided = "by" not in options or any(
                is_sideless(state.evaluation, options[key]) for key in ("by", "and")
            )
            measure.setVisible(bool(options["baseline"]) and is_sided)
        request = Request(state.workspace, state.evaluation.name, self._scope, options)
        self.chip.show_query(self._scope)
        self.head.follow(request if self._lists_kinds else None)
        key = analysis.key(request)
        if self._lists_kinds and (key in self._results or (key == self._key and self.table.sheet)):
            self.head.open()
        if key == self._key and not asked:
            return
        self._key = key
        tasks.drop("analysis")
        known = self._results.get(key)
        waits = known is None and analysis.slow and not asked
        self._show(known, "These measures take a while. Press Compute." if waits else "Computing…")
        self._offer_compute(waits)
        in_findings = analysis.tab == findings.TAB
        others = [
            one
            for one in self._available()
            if in_findings and one.tab == analysis.tab and one.name not in (analysis.name, "causes")
        ]
        plain = replace(request, options={})
        self.others.offer(others, plain if known else None)

        def done(sheet: Sheet, refined: bool = False) -> None:
            show = partial(self._show, sheet, "There is nothing of this kind.", refined=refined)
            if self._lists_kinds and not refined:
                self.head.open()
            if refine := sheet.refine:
                with tasks.after_paint():
                    show()
                    tasks.submit("analysis", refine, partial(done, refined=True), step="Completing the table")
            else:
                show()
                self._results[key] = sheet
                for old in list(self._results)[:-_KEPT]:
                    del self._results[old]
                self.others.offer(others, plain)

        def failed(error: TreeviewerError | None = None) -> None:
            self._show(None, str(error or "Cancelled."))
            self._offer_compute(True)

        if known is None and not waits:
            tasks.submit(
                "analysis",
                lambda: analysis.sheet(request),
                done,
                step="Analysing",
                failed=failed,
                stopped=failed,
            )

    def _offer_compute(self, offered: bool) -> None:
        self.compute.setVisible(offered)
        self._controls.setVisible(offered or not self.views.isHidden() or bool(self._option_row.count()))

    def _show(self, sheet: Sheet | None, otherwise: str = "", *, refined: bool = False) -> None:
        empty = (
            sheet.note if sheet and self.tabs.current == findings.TAB else "There is nothing of this kind."
        )
        self.table.set_empty_text(otherwise if sheet is None else empty)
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
        whiskers = sheet.chart.whiskers_note if sheet.chart and not self.chart.isHidden() else ""
        return f"{sheet.note} {whiskers}".strip()

    def _show_note(self, text: str) -> None:
        """It stands beside the ways to other findings, unless those of several systems leave no room."""
        in_findings = self.tabs.current == findings.TAB
        short = in_findings and (self.head.is_tight or len(self._session.current.workspace.runs) < 2)
        sheet = self.table.sheet
        is_brief = (
            in_findings and sheet and text == sheet.note and not (sheet.where or self.enlarge.isChecked())
        )
        self.note.setText((sheet.brief if sheet and is_brief else "") or text)
        self.note.setToolTip(tooltip(text))
        self.short_note.set_lines(2 if short and len(text) > _ONE_LINE else 1)
        self.short_note.show_text(self.note.text() if short else "")
        self.note.setVisible(not short and bool(text))
        self.short_note.setVisible(in_findings)
        self._foot.setVisible(in_findings or bool(text))

    def _show_row_note(self, row: int) -> None:
        if self.table.sheet and (text := self.table.sheet.row_note(row)):
            self._show_note(text)

    def _share_room(self) -> None:
        sheet, large = self.table.sheet, self.enlarge.isChecked()
        has_chart = bool(sheet and sheet.chart and sheet.chart.labels)
        if sheet and self.views.value() not in _CHART_FIRST and any(one.bar for one in sheet.columns):
            has_chart = False  # It would repeat the table's bars.
        charted = has_chart and self.views.value() in self._charted
        self.chart_button.setVisible(has_chart and not large)
        self.chart_button.setChecked(charted)
        self.table.setVisible(large or not charted)
        self.chart.setVisible(has_chart and (large or charted))

    def _toggle_chart(self) -> None:
        self._charted ^= {self.views.value()}
        self._share_room()
        self._renew_note()

    def _renew_note(self) -> None:
        note = self._sheet_note()
        in_chip = self.table.sheet.selection_note if self.table.sheet else ""
        self._show_note(note.replace(in_chip, "").strip())

    def _enlarge(self, large: bool) -> None:
        self._share_room()
        self._renew_note()
        self.enlarged.emit(large)

    def _follow(self, link: Link) -> None:
        self.enlarge.setChecked(False)
        self.followed.emit(link, self._scope)

    def _fill_menu(self, menu: QMenu) -> None:
        sheet = self.table.sheet
        self.table.fill_menu(menu)
        if self._lists_kinds:
            menu.addAction("Show the Causes as a Table", partial(self.show_analysis, "causes"))
        menu.addAction("Export for a Paper…", self.export_wanted.emit).setEnabled(sheet is not None)

    def as_export(self) -> Export | None:
        """What makes the table again, as it is shown."""
        analysis, state = self.analysis, self._session.current
        if analysis is None:
            return None
        options = self._chosen_options()
        key, descending = self.table.sorted_by or (None, False)
        table = KeptTable(analysis.name, options, sort=key, descending=descending)
        return export_of(state.workspace, state.evaluation.name, self._scope, table=table)
