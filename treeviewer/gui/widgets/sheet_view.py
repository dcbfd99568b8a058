"""Any sheet as a table whose numbers can be clicked, copied and saved."""

import math
import re
from collections.abc import Collection
from functools import partial
from itertools import takewhile

from PySide6.QtCore import QModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu

from treeviewer.base.text import visible
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import TableView, popup_menu
from treeviewer.gui.widgets.models import DISPLAY, LEFT, RIGHT, Index, RowModel
from treeviewer.gui.widgets.saving import copy_table, save_sheet
from treeviewer.gui.widgets.sheet_cells import (
    BADGES,
    BAR,
    LABELS,
    PADDING,
    PREFERRED,
    WRAP,
    SheetCells,
    badge_key,
    example_column,
)
from treeviewer.tables.sheets.sheet import Column, Sheet
from treeviewer.tables.sheets.writing import WRITERS, as_csv

_MEASURED_ROWS = 40
_WIDEST = 330
_NARROWEST = 125
_WORDY = 30
"""A first column with texts of so many characters takes all spare room."""
_WORDY_WIDTH = 430
_FEWEST_ROWS = 3
_LONGEST_ROW_NAME = 32


def _is_tested(sheet: Sheet) -> bool:
    return any(column.kind == "p" for column in sheet.columns)


def _in_two_lines(title: str) -> str:
    """Broken between the parts of a name, near its middle."""
    joints = (joint.end() for joint in re.finditer(r"[-._/ ](?=\w)", title))
    at = min(joints, key=lambda at: abs(2 * at - len(title)), default=0)
    return f"{title[:at]}\n{title[at:]}" if at else title


class _SheetModel(RowModel):
    sheet: Sheet | None = None
    left_out: Collection[int] = ()
    """The columns for which there is no room. A row's tooltip has them."""
    breaks_titles = False

    def cells(self, row: int) -> list[str]:
        return [self.sheet.text(row, column) for column in self.sheet.columns] if self.sheet else []

    @property
    def naming_columns(self) -> list[Column]:
        """The texts with which each row starts."""
        return list(takewhile(lambda column: column.kind == "text", self.sheet.columns if self.sheet else ()))

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> object:
        if orientation == Qt.Orientation.Horizontal:
            value = super().headerData(section, orientation, role)
            return _in_two_lines(value) if self.breaks_titles and role == DISPLAY and value else value
        if role != DISPLAY or self.sheet is None or section >= self.sheet.height:
            return None
        name = " · ".join(self.sheet.text(section, column) for column in self.naming_columns[:2])
        return visible(name if len(name) <= _LONGEST_ROW_NAME else f"{name[:_LONGEST_ROW_NAME]}…")

    def help(self, row: int, column: int) -> str:
        link = self.sheet and self.sheet.link(row, self.sheet.columns[column].key)
        lines = [
            super().help(row, column),
            *(f"{self.headers[at][0]}: {self.cells(row)[at]}" for at in sorted(self.left_out)),
            self.sheet and self.sheet.row_note(row),
            link and link.query and f"Click: {link.query}",
        ]
        return "\n".join(line for line in lines if isinstance(line, str) and line)


class SheetView(TableView):
    followed = Signal(object)
    """The link of a cell that was clicked."""
    row_chosen = Signal(int)

    def __init__(self, name: str, session: Session) -> None:
        super().__init__(name)
        self._session = session
        self._model = _SheetModel(self)
        self.sorted_by: tuple[str, bool] | None = None
        self._widths: list[int] = []
        self._widths_under_two_lines: list[int] = []
        self.setModel(self._model)
        self._is_wordy = False
        self._cells = SheetCells(self)
        self.setItemDelegate(self._cells)
        self._is_on_badge = False
        self.clicked.connect(lambda index: self._open(index, of_badge=self._is_on_badge))
        self.horizontalHeader().sectionClicked.connect(self._sort)
        # The bar always keeps its room. Columns and rows follow the room, and could switch it for ever.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        bar = self.verticalScrollBar()
        bar.setEnabled(False)
        bar.rangeChanged.connect(lambda _, last: bar.setEnabled(last > 0))

    def keep_rows_named(self) -> None:
        """Once a wide table's names have scrolled out of view, they stand at its left edge."""

        def scrolled(left: int) -> None:
            names = self._model.naming_columns
            self.verticalHeader().setVisible(bool(names) and left > PADDING)

        self.horizontalScrollBar().valueChanged.connect(scrolled)

    def minimumSizeHint(self) -> QSize:
        """What stands around the table must leave it two rows."""
        size, rows = super().minimumSizeHint(), 2 * (self.fontMetrics().height() + 1)
        return size.expandedTo(QSize(0, self.horizontalHeader().sizeHint().height() + rows))

    def scrollTo(self, index: Index, hint: TableView.ScrollHint = TableView.ScrollHint.EnsureVisible) -> None:
        super().scrollTo(index, hint)
        if self.verticalHeader().isVisible():  # The names may have just come, and pushed the cell out again.
            self.updateGeometries()
            super().scrollTo(index, hint)

    def scrollContentsBy(self, across: int, down: int) -> None:
        super().scrollContentsBy(across, down)
        if across:  # Other numbers are now at the edges.
            self.viewport().update()

    @property
    def sheet(self) -> Sheet | None:
        """In the order shown."""
        return self._model.sheet

    @property
    def chosen_id(self) -> str:
        """Of the current row, or empty."""
        row = self.currentIndex().row()
        return (self.sheet.row_id(row) or "") if self.sheet and 0 <= row < self.sheet.height else ""

    def show_sheet(self, sheet: Sheet | None, *, keep_place: bool = False) -> None:
        place, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        columns = sheet.columns if sheet else ()
        if not keep_place or (self.sorted_by and self.sorted_by[0] not in (column.key for column in columns)):
            self.sorted_by = None
        key, descending = self.sorted_by or ("", False)
        if sheet and key:
            sheet = sheet.sorted(key, descending=descending)
        model = self._model
        model.sheet, model.left_out, self._widths = sheet, (), []
        arrow = " ▾" if descending else " ▴"
        model.headers = [(c.title + arrow if c.key == key else c.title, c.help) for c in columns]
        right = RIGHT | int(Qt.TextFlag.TextDontClip)  # A title may reach into its padding.
        model.alignments = [LEFT if column.kind == "text" or column.bar else right for column in columns]
        self._cells.show_sheet(sheet)
        self._choose_lines()
        model.restart(sheet.height if sheet else 0)
        rows = [
            [title for title, _ in model.headers],
            *map(model.cells, range(min(model.rowCount(), _MEASURED_ROWS))),
        ]
        advance = self.fontMetrics().horizontalAdvance
        # A title of few letters can be wider than any number under it.
        longest = [[cells[0], *sorted(cells, key=len)[-4:]] for cells in zip(*rows, strict=True)]
        self._is_wordy = bool(longest) and len(longest[0][-1]) >= _WORDY

        def width(column: Column, texts: list[str]) -> int:
            needed = min(max(advance(text[:80]) for text in texts) + 2, _WIDEST) + 2 * PADDING
            return max(needed, BAR + advance("00.00") + 3 * PADDING) if column.bar else needed

        self._widths = list(map(width, columns, longest))
        self._widths_under_two_lines = [
            width(column, [*_in_two_lines(title).split("\n"), *(cell for cell in cells if cell != title)])
            for column, (title, *cells) in zip(columns, longest, strict=True)
        ]
        self._spread()
        if keep_place:
            if place >= 0:
                self.selectRow(place)
            self.updateGeometries()
            self.verticalScrollBar().setValue(scrolled)

    def _choose_lines(self) -> None:
        """An example has a line of its own, unless too few rows would then be in view."""
        if example_column(self.sheet) is None:
            self.set_lines(1)
        elif self.viewport().height() > _FEWEST_ROWS * (2 * self.fontMetrics().height() + 1):
            self.set_lines(2, 6)
        else:
            self.set_lines(1, 3)

    def _left_out(self) -> set[int]:
        """An example stands under the first column, and so that both can be read, others give way."""
        if self.sheet is None:
            return set()
        if (example := example_column(self.sheet)) is None:
            return self._spare_columns(self.sheet)
        columns = self.sheet.columns
        left_out = {example, *(at for at, column in enumerate(columns) if column.key in (LABELS, *BADGES))}
        texts, counts = ([at for at, c in enumerate(columns) if c.kind == kind] for kind in ("text", "count"))
        scores = [at for at, c in enumerate(columns) if c.kind == "score" and not c.bar]
        spare = [([at], _WORDY_WIDTH + 2 * BAR) for at in (*texts[1:], *counts[1:])]
        if _is_tested(self.sheet):  # Each system keeps its score, whose dagger sums up the rest.
            kinds = ("figure", "p", "difference")
            spare += [
                ([at for at, c in enumerate(columns) if c.kind == kind], _WORDY_WIDTH) for kind in kinds
            ]
        else:
            spare += [([at], 2 * _NARROWEST) for at in scores]
        for group, wanted in spare:
            others = sum(width for other, width in enumerate(self._widths) if other and other not in left_out)
            if self.viewport().width() - others < wanted:
                left_out.update(group)
        return left_out

    def _spare_columns(self, sheet: Sheet) -> set[int]:
        """Intervals beside a p give way, and so does a last column of detail to long names of rows."""
        if (excess := sum(self._widths) - self.viewport().width()) <= 0:
            return set()
        if _is_tested(sheet):
            intervals = {at for at, column in enumerate(sheet.columns) if column.bounds}
            then_fits = sum(self._widths[at] for at in intervals) >= excess
            return intervals if self._is_wordy or then_fits else set()
        return {len(sheet.columns) - 1} if self._is_wordy and sheet.columns[-1].detail else set()

    def _narrowed(self, sheet: Sheet, shown: list[int]) -> dict[int, int]:
        """The widths. Titles, padding and bars give way before a text is cut or the table scrolls."""
        room, natural = self.viewport().width(), self._widths
        names_systems = example_column(sheet) is not None and _is_tested(sheet)
        breaks_titles = names_systems and room - sum(natural[at] for at in shown[1:]) < 2 * _NARROWEST
        if breaks_titles != self._model.breaks_titles:
            self._model.breaks_titles = breaks_titles
            self._model.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(natural) - 1)
            self.updateGeometry()
        widths = {at: (self._widths_under_two_lines if breaks_titles else natural)[at] for at in shown}
        numbers = (at for at in shown if sheet.columns[at].kind != "text")
        slack = {at: BAR // 2 if sheet.columns[at].bar else PADDING for at in numbers}
        excess = sum(widths.values()) - room
        if self._is_wordy and natural[0] > _WIDEST:
            excess += _WORDY_WIDTH - widths[0]
        if excess > 0 and (self._is_wordy or excess <= sum(slack.values())):
            for at, most in slack.items():
                widths[at] -= min(math.ceil(most * excess / sum(slack.values())), most)
        return widths

    def _spread(self) -> None:
        """Share out spare room. Where room is short, long texts give way to the numbers."""
        if not (self.sheet and self._widths):
            return
        left_out = self._left_out()
        widths = self._narrowed(self.sheet, [at for at in range(len(self._widths)) if at not in left_out])
        wrapping = [at for at in widths if self.sheet.columns[at].wraps]
        room = self.viewport().width() - sum(width for at, width in widths.items() if at not in wrapping)
        widths |= {at: max(room // len(wrapping), _NARROWEST) for at in wrapping}
        spare = self.viewport().width() - sum(widths.values())
        for at in (at for at in widths if self._is_wordy and self.sheet.columns[at].bar):
            widths[at] += (given := min(max(spare + widths[0] - _WORDY_WIDTH - 30, 0), BAR))
            spare -= given
        # A table that has to scroll in any case gains nothing from names that cannot be read.
        least = _NARROWEST if example_column(self.sheet) is None else 2 * _NARROWEST
        may_scroll = example_column(self.sheet) is None or _is_tested(self.sheet)
        scrolls = self._is_wordy and may_scroll and spare + widths[0] < least
        for at, width in () if scrolls else widths.items():
            if self.sheet.columns[at].kind == "text" and (spare < 0 or (self._is_wordy and not at)):
                widths[at] += (given := max(spare, min(_NARROWEST - width, 0)))
                spare -= given
        for at in range(len(self._widths)):
            self.setColumnHidden(at, at in left_out)
            if at in widths:
                self.setColumnWidth(at, widths[at] + min(max(spare, 0) // len(widths), 80))
        self._model.left_out = left_out if example_column(self.sheet) is None else set()
        self._fit_tall_rows(self.sheet, wrapping)

    def _fit_tall_rows(self, sheet: Sheet, wrapping: list[int]) -> None:
        """Those with wrapped texts, and those with the training file's mark, which needs a second line."""

        def height(text: str, at: int) -> int:
            area = QRect(0, 0, self.columnWidth(at) - 2 * PADDING, 0)
            return self.fontMetrics().boundingRect(area, int(WRAP), visible(text)).height() + PADDING

        usual = self.verticalHeader().defaultSectionSize()
        self.verticalHeader().setDefaultSectionSize(usual)  # It resets the rows.
        for row in sheet.frame[PREFERRED].is_not_null().arg_true() if PREFERRED in sheet.frame else ():
            self.setRowHeight(row, max(usual, 2 * self.fontMetrics().height() + 4))
        for row in range(sheet.height) if wrapping else ():
            cells = self._model.cells(row)
            self.setRowHeight(row, max(usual, *(height(cells[at], at) for at in wrapping)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index, shapes = self.indexAt(event.position().toPoint()), Qt.CursorShape
        opens = index.isValid() and self._cells.link(index.row(), index.column())
        self.viewport().setCursor(shapes.PointingHandCursor if opens else shapes.ArrowCursor)
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        badge = self._cells.badges.get(self.rowAt(int(event.position().y())))
        self._is_on_badge = badge is not None and badge.contains(event.position())
        super().mousePressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._choose_lines()
        super().resizeEvent(event)
        self._spread()

    def _sort(self, section: int) -> None:
        if sheet := self.sheet:
            column = sheet.columns[section]
            again = self.sorted_by is not None and self.sorted_by[0] == column.key
            self.sorted_by = (
                column.key,
                not self.sorted_by[1] if self.sorted_by and again else column.kind != "text",
            )
            self.setCurrentIndex(QModelIndex())
            self.show_sheet(sheet, keep_place=True)
            self.scrollToTop()

    def _open(self, index: QModelIndex, *, of_badge: bool) -> None:
        if self.sheet and index.isValid():
            key = badge_key(self.sheet, index.row()) if of_badge else self.sheet.columns[index.column()].key
            link = self.sheet.link(index.row(), key)
            self.row_chosen.emit(index.row())
            if link:
                self.followed.emit(link)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            with_shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._open(self.currentIndex(), of_badge=with_shift)
        elif event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def fill_menu(self, menu: QMenu) -> None:
        for title, kind in (
            ("for a Spreadsheet", "tabs"),
            ("as CSV", "csv"),
            ("as Markdown", "markdown"),
            ("as LaTeX", "latex"),
        ):
            menu.addAction(f"Copy Table {title}", partial(self.copy, kind)).setEnabled(self.sheet is not None)
        menu.addAction("Save Table…", self.save).setEnabled(self.sheet is not None)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        with popup_menu(self, event.globalPos()) as menu:
            self.fill_menu(menu)

    def copy(self, kind: str = "tabs") -> None:

        if sheet := self.sheet:
            write = WRITERS.get(kind, lambda whole: as_csv(whole, "\t"))
            copy_table(self._session, lambda: write(sheet.complete()))

    def save(self) -> None:
        if sheet := self.sheet:
            save_sheet(self, self._session, sheet)
