"""The analysis tabs of the open files."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QMargins, Signal
from PySide6.QtWidgets import QMenu, QWidget

from treeviewer.analysis.breakdown import is_sideless
from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.gui.panels import findings
from treeviewer.gui.panels.findings_head import FindingsHead, GroupBy
from treeviewer.gui.panels.sheet_panel import NOTHING, SheetPanel
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import column, row
from treeviewer.gui.widgets.controls import Button, tab_row
from treeviewer.gui.widgets.flow import Flow
from treeviewer.gui.widgets.palette import EDGE, GAP, TIGHT
from treeviewer.query.link import Link
from treeviewer.tables.analysis import BASELINE, Analysis, Request, TableOption
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.findings import CAUSE, GROUP_BY
from treeviewer.tables.sheets.sheet import Sheet

_CHART_FIRST = {"factors", "curve"}
_KEPT = 9
_TAB_OF_TOPIC = {"mwes": "MWEs", "tags": "Measures"}


class AnalysisPanel(SheetPanel):
    enlarged = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "analysis")
        self._charted = set(_CHART_FIRST)
        self._results: dict[object, Sheet] = {}
        self._files = self._opening = 0
        self._treebanks: object = ()
        self._baseline: str | None = None
        self._queries: Mapping[str, str] = {}
        self.enlarge = Button("", "Give the analysis the whole window (F4)", icon="enlarge", look="flat")
        self.enlarge.setCheckable(True)
        self.enlarge.toggled.connect(self._enlarge)
        self.head = FindingsHead(session, lambda link: self.followed.emit(link, self._scope))
        self.group_by = GroupBy(self.table.horizontalHeader(), self._refresh)
        self.others = findings.OtherFindings(session, self.show_analysis, self._results)
        self._lay_out()
        session.changed.connect(self._enter)
        session.notes_changed.connect(self._enter)

    def _lay_out(self) -> None:
        self._controls = Flow(QMargins(EDGE, GAP, EDGE, 0), self.views, self.compute)
        self._foot, body = Flow(QMargins(EDGE, TIGHT, EDGE, TIGHT), self.others, note=self.note), QWidget()
        body.setLayout(both := row(self.table, self.chart, spacing=GAP))
        both.setContentsMargins(GAP, 0, 0, 0)
        for at in (0, 1):
            both.setStretch(at, 1)
        top = tab_row(self.tabs.bar, self.chip, self.chart_button, self.more, self.enlarge)
        self.setLayout(column(top, self.head, self._controls, body, self._foot, grow=body))
        self.setMinimumWidth(300)

    def resizeEvent(self, event: object) -> None:
        self.head.fit(self.height())

    @property
    def _lists_kinds(self) -> bool:
        return self.analysis is not None and self.analysis.name == "findings"

    def _chosen_options(self) -> dict[str, str]:
        options = super()._chosen_options()
        if self._lists_kinds and self.group_by.value != "kind":
            options[GROUP_BY.key] = self.group_by.value
        if self._lists_kinds and self.head.causes:
            options[CAUSE.key] = ",".join(self.head.causes)
        return options

    def available(self) -> list[Analysis]:
        return [
            one for one in ANALYSES.values() if one.covers != "treebanks" and one.applies(self._workspace)
        ]

    def _show_options(self, widgets: list[QWidget]) -> None:
        """The findings start right under the tabs, so their choices stand below them."""
        in_findings = self.tabs.current == findings.TAB
        if in_findings:
            self.views.hide()
        self._controls.offer([] if in_findings else widgets)
        self._foot.offer(widgets if in_findings else [])

    def _offered_options(self) -> list[TableOption]:
        return [option for option in super()._offered_options() if option not in (GROUP_BY, CAUSE)]

    def _default(self, option: TableOption) -> str:
        default = super()._default(option)
        if option is BASELINE:  # Several systems stand side by side until the user asks for one.
            return default or next(iter(self._workspace.systems))
        return default

    def _enter(self) -> None:
        workspace = self._workspace
        if self._session.is_overview:
            return
        known, self._queries = self._queries, workspace.project.queries
        if workspace.revisions.files != self._files:
            self._results.clear()  # They hold on to their files.
            self._files = workspace.revisions.files
            if workspace.inputs.lineup.baseline != self._baseline:
                self._baseline = workspace.inputs.lineup.baseline
                self._options.pop(("", BASELINE.key), None)
            names = list(dict.fromkeys(analysis.tab for analysis in self.available()))
            if not names:
                self.enlarge.setChecked(False)
            self.setVisible(bool(names))
            self.tabs.offer(names, self._tab_to_show(names))
        elif known != self._queries and self.tabs.current == "Factors":
            self._arrange()  # The saved queries bring a table, and are the choices of its option.
        else:
            self._refresh()

    def _tab_to_show(self, names: list[str]) -> str:
        """One that the files have just brought; or, for other files, the one that tells their story."""
        state, shown = self._session.current, self.tabs.names
        earlier, self._opening = self._opening, state.workspace.revisions.opening
        treebanks, self._treebanks = self._treebanks, state.workspace.inputs.treebanks
        is_same_table = bool(treebanks) and treebanks == self._treebanks
        if earlier != self._opening and not is_same_table:
            self._chosen.pop(findings.TAB, None)
            shown = []
        # Beside a gold file, the findings say what a training file has brought.
        leading = ("Roles", "Suspects") if state.evaluation.is_alone else ("Roles",)
        news: list[str] = [name for name in leading if name in names and name not in shown]
        return next(
            iter(news), self.tabs.current if shown else _TAB_OF_TOPIC.get(state.lead.name, findings.TAB)
        )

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
        self.compute.setVisible(waits)
        in_findings = analysis.tab == findings.TAB
        others = [
            one
            for one in self.available()
            if in_findings and one.tab == analysis.tab and one.name not in (analysis.name, "causes")
        ]
        plain = replace(request, options={})
        self.others.offer(others, plain if known else None)

        def done(sheet: Sheet, refined: bool = False) -> None:
            show = partial(self._show, sheet, NOTHING, refined=refined)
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
            self.compute.setVisible(True)

        if known is None and not waits:
            tasks.submit(
                "analysis",
                lambda: analysis.sheet(request),
                done,
                step="Analysing",
                failed=failed,
                stopped=failed,
            )

    def _show(self, sheet: Sheet | None, otherwise: str = "", *, refined: bool = False) -> None:
        super()._show(sheet, otherwise, refined=refined)
        if sheet and self._note_replaces_table:
            self.table.set_empty_text(sheet.note)

    @property
    def _note_replaces_table(self) -> bool:
        """In these tabs, the note of an empty table says why it is empty."""
        sheet = self.table.sheet
        return sheet is not None and not sheet.height and self.tabs.current in (findings.TAB, "Training")

    def _sheet_note(self) -> str:
        return "" if self._note_replaces_table else super()._sheet_note()

    def _show_note(self, text: str) -> None:
        """Beside the ways to other findings, it is the table's brief note if there is one."""
        sheet, is_small = self.table.sheet, not self.enlarge.isChecked()
        super()._show_note(text)
        if (
            self.tabs.current == findings.TAB
            and is_small
            and sheet
            and text == sheet.note
            and not sheet.where
        ):
            self.note.setText(sheet.brief or text)

    def _has_chart(self) -> bool:
        sheet = self.table.sheet
        if sheet and self.views.value() not in _CHART_FIRST and any(one.bar for one in sheet.columns):
            return False  # It would repeat the table's bars.
        return super()._has_chart()

    def _shows_both(self) -> bool:
        return self.enlarge.isChecked()

    def _enlarge(self, large: bool) -> None:
        self._share_room()
        self._renew_note()
        self.enlarged.emit(large)

    def _follow(self, link: Link) -> None:
        self.enlarge.setChecked(False)
        super()._follow(link)

    def _fill_menu(self, menu: QMenu) -> None:
        super()._fill_menu(menu)
        if self._lists_kinds:
            menu.addAction("Show the Causes as a Table", partial(self.show_analysis, "causes"))
