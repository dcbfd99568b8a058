"""The tables over all treebanks. They fill the window, and stay as they are while one treebank is in view."""

from collections.abc import Hashable
from contextlib import suppress

from msgspec import Struct
from PySide6.QtCore import QMargins, Qt, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.records import replace
from treeviewer.gui.panels.notices import Banner
from treeviewer.gui.panels.sheet_panel import SheetPanel
from treeviewer.gui.state.following import Follower
from treeviewer.gui.state.session import Session
from treeviewer.gui.state.study_tables import (
    SoFar,
    files_key,
    is_stacked,
    link_finder,
    table_key,
    table_over_treebanks,
)
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import ElidedLabel, column, padded, row
from treeviewer.gui.widgets.controls import Button, tab_row
from treeviewer.gui.widgets.flags import without_flags
from treeviewer.gui.widgets.flow import Flow
from treeviewer.gui.widgets.palette import EDGE, GAP, TIGHT
from treeviewer.project.exports import Export
from treeviewer.query.link import Link
from treeviewer.tables.analysis import Analysis, Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.sheets.sheet import Sheet
from treeviewer.workspace.workspace import Workspace

_KEPT = 40
_BESIDE_A_CHART = 5
"""The columns that fit."""
_FIRST_TAB = "Treebanks"
_OF_ONE_TREEBANK = {
    "recurring": "findings",
    "peculiar": "findings",
    "causes-by-treebank": "causes",
    "relations-by-treebank": "relations",
    "factors-by-treebank": "factors",
    "wins": "ranking",
}
"""A table over treebanks stands in the tab of the table that says the same of one."""


class _Result(Struct, frozen=True):
    sheet: Sheet
    left_out: tuple[str, ...]


class Overview(SheetPanel):
    _advanced = Signal(object, object)
    """From a worker: its request, and how far it has come."""

    def __init__(self, session: Session, follower: Follower) -> None:
        super().__init__(session, "overview")
        self._follower = follower
        self._results: dict[Hashable, _Result] = {}
        self._setup: object = None
        self._files: object = None
        self._seen: Hashable = None
        self._read: Hashable = None
        """The files' stamps at the last look, and when the table in view was asked for."""
        self._running: Request | None = None
        self._so_far, self._total = SoFar(), 0
        self._advanced.connect(self._advance, Qt.ConnectionType.QueuedConnection)
        self.count = ElidedLabel(soft=True)
        """How far the table has come, and then its signature."""
        self.count.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.cancel = Button("Cancel", "Stop reading the treebanks (Esc)", session.tasks.cancel, look="link")
        self.groups = Button(
            "Group treebanks…", "Define a group of treebanks that gets its own average", look="link"
        )
        self.left_out = Banner()
        self.table.keep_rows_named()
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)  # A long list of treebanks loses only its end.
        self.note.setMaximumHeight(5 * self.note.fontMetrics().lineSpacing())
        self._choices = Flow(QMargins(), self.views, self.groups)
        body, controls, foot = QWidget(), QWidget(), QWidget()
        body.setLayout(both := padded(row(self.table, self.chart), GAP))
        for at in (0, 1):
            both.setStretch(at, 1)
        progress = self.count, self.cancel, self.compute
        controls.setLayout(
            padded(
                row(self._choices, *progress, spacing=GAP, grow=self.count),
                EDGE,
                TIGHT,
            )
        )
        controls.setMinimumHeight(self.compute.sizeHint().height() + 2 * TIGHT)
        foot.setLayout(padded(row(self.note), EDGE, TIGHT))
        top = tab_row(self.tabs.bar, self.chip, self.chart_button, self.more)
        self.setLayout(column(top, controls, self.left_out, body, foot, grow=body))
        session.changed.connect(self._enter)
        session.notes_changed.connect(self._enter)

    @property
    def _workspace(self) -> Workspace:
        return self._session.current.request.study

    @property
    def _request(self) -> Request:
        system = self._session.current.evaluation.name
        return Request(self._workspace, system, self._scope, self._chosen_options())

    @property
    def _is_whole(self) -> bool:
        return self._key in self._results

    def available(self) -> list[Analysis]:
        workspace = self._workspace
        found = [one for one in ANALYSES.values() if one.for_treebanks().applies(workspace)]
        return sorted(found, key=is_stacked)

    @property
    def counterpart(self) -> Analysis | None:
        """Of the table in view, for one treebank."""
        return self.analysis and ANALYSES[_OF_ONE_TREEBANK.get(self.analysis.name, self.analysis.name)]

    def _tab_of(self, analysis: Analysis) -> str:
        return ANALYSES[_OF_ONE_TREEBANK.get(analysis.name, analysis.name)].tab

    def _title_of(self, analysis: Analysis) -> str:
        return f"{analysis.title}, of each treebank" if is_stacked(analysis) else analysis.title

    def _show_options(self, widgets: list[QWidget]) -> None:
        self._choices.offer(widgets)

    def _shows_both(self) -> bool:
        """The scores of a few systems leave room for their chart."""
        sheet = self.table.sheet
        return self.tabs.current == _FIRST_TAB and sheet is not None and len(sheet.columns) <= _BESIDE_A_CHART

    def _enter(self) -> None:
        inputs = self._workspace.inputs
        files = [entry.gold for entry in inputs.studied]
        if files != self._files:
            self._files, self._setup, self._key, self._running = files, None, None, None
            self._session.tasks.drop(self._channel)
            self._results.clear()
            self._chosen.clear()
            self.tabs.current = _FIRST_TAB
        if not self._session.is_overview:
            return
        tabs = {self._tab_of(analysis) for analysis in self.available()}
        in_order = dict.fromkeys([_FIRST_TAB, *(analysis.tab for analysis in ANALYSES.values())])
        names = [tab for tab in in_order if tab in tabs]
        offered = [analysis.name for analysis in self.available()]
        if (setup := (offered, inputs.all_names, inputs.lineup)) != self._setup:
            self._setup = setup
            self.tabs.offer(names, self.tabs.current)
        else:
            self._refresh()

    def check_disk(self) -> None:
        """Compute the table in view again once a changed file rests, whichever treebank it is of."""
        if not (self._session.is_overview and self._is_whole):
            return
        seen, self._seen = self._seen, files_key(self._workspace)
        if self._seen == seen != self._read:
            self._refresh()

    def _refresh(self, *, asked: bool = False) -> None:
        if (analysis := self.analysis) is None or not self._session.is_overview:
            return
        tasks, request = self._session.tasks, self._request
        self.chip.show_query(self._scope)
        self.groups.setVisible(
            self.tabs.current == _FIRST_TAB and len(request.workspace.inputs.treebanks) > 1
        )
        key, self._read = table_key(analysis, request), files_key(request.workspace)
        if key == self._key and not asked:
            return
        self._key, self._so_far, self._running = key, SoFar(), None
        self._total = len(request.workspace.inputs.studied)
        tasks.drop(self._channel)
        known = self._results.get(key)
        self._name_left_out(known.left_out if known else ())
        if known:
            self._show(known.sheet)
            self._show_progress(known.sheet.signature)
        elif analysis.slow and not asked:
            self._show(None, "These measures take a while. Press Compute.")
            self._show_progress("", may_start=True)
        else:
            self._start(analysis, request, key)

    def _start(self, analysis: Analysis, request: Request, key: Hashable) -> None:
        def advanced(so_far: SoFar) -> None:
            with suppress(RuntimeError):  # The window is gone.
                self._advanced.emit(request, so_far)

        def done(sheet: Sheet) -> None:
            self._running, self._results[key] = None, _Result(sheet, self._so_far.left_out)
            for old in list(self._results)[:-_KEPT]:
                del self._results[old]
            self._show(sheet, refined=self.table.sheet is not None)
            self._show_progress(sheet.signature)

        def failed(error: TreeviewerError) -> None:
            self._running = None
            self._show(None, str(error))
            self._show_progress("", may_start=True)

        def stopped() -> None:
            self._running = None
            self.table.set_empty_text("Cancelled.")
            self._show_progress(f"Stopped after {self._done}", may_start=True)

        self._running = request
        self._show(None, "Reading the treebanks…")
        self._show_progress(self._done)
        self._session.tasks.submit(
            self._channel,
            lambda: table_over_treebanks(analysis, request, advanced),
            done,
            step="Reading treebanks",
            failed=failed,
            stopped=stopped,
        )

    @property
    def _done(self) -> str:
        return f"{self._so_far.done:,} of {counted(self._total, 'treebank')}"

    def _advance(self, request: Request, so_far: SoFar) -> None:
        if request is not self._running:
            return
        before, self._so_far = self._so_far, so_far
        self._show_progress(self._done)
        if so_far.left_out != before.left_out:
            self._name_left_out(so_far.left_out)
        if so_far.rows:
            note = "The table is not complete: it has only the treebanks that were read."
            if so_far.done == self._total:
                note = "All treebanks were read, but the table is not complete yet."
            self._show(replace(so_far.rows, chart=None, own_note=note), refined=self.table.sheet is not None)

    def _show_progress(self, text: str, *, may_start: bool = False) -> None:
        self.count.show_text(text.replace("|", " | "))
        self.cancel.setVisible(self._running is not None)
        self.compute.setVisible(may_start)

    def _name_left_out(self, messages: tuple[str, ...]) -> None:
        def show_all() -> None:
            box = prompts.message_box(self, QMessageBox.Icon.Warning, "These files were left out.")
            box.setDetailedText("\n\n".join(map(without_flags, messages)))
            prompts.present(box)

        if len(messages) > 1:
            answers = {f"Show All {len(messages):,}": show_all}
            self.left_out.show_message("", messages[0], answers, stays=True)
        elif messages:
            self.left_out.show_message("", messages[0])
        else:
            self.left_out.hide()

    def _follow(self, link: Link) -> None:
        analysis, sheet, cell = self.analysis, self.table.sheet, self.table.currentIndex()
        if analysis and is_stacked(analysis) and sheet and link.treebank and cell.column() > 0:
            find = link_finder(analysis, self._request, sheet, cell.row(), sheet.columns[cell.column()].key)
            self._follower.follow_in(link.treebank, find, self._scope)
        else:
            super()._follow(link)

    def as_export(self) -> Export | None:
        export = super().as_export() if self._is_whole else None
        return export and replace(export, treebanks=self._workspace.inputs.chosen)
