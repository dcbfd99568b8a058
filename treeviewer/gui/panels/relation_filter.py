"""The relation filter: another view of the query in the box."""

from collections.abc import Hashable

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QLineEdit,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.text import visible
from treeviewer.gui.state.headlines import score, side_titles
from treeviewer.gui.state.relations import RelationEntry
from treeviewer.gui.state.session import Session
from treeviewer.gui.state.study_tables import files_key, relations_over_treebanks
from treeviewer.gui.widgets.common import column, padded, row
from treeviewer.gui.widgets.controls import Button, Surface, Switch
from treeviewer.gui.widgets.models import RIGHT
from treeviewer.gui.widgets.palette import GAP, TIGHT, WIDE, colours
from treeviewer.query.building import conjoin
from treeviewer.query.relation_filter import RelationFilter, split_query, with_filter
from treeviewer.workspace.study import STEP

_NAME = Qt.ItemDataRole.UserRole
_LISTED = 400


def _shortened(text: str, widget: QWidget, width: int) -> str:
    return widget.fontMetrics().elidedText(visible(text), Qt.TextElideMode.ElideRight, width)


class RelationButton(Button):
    def __init__(self, session: Session) -> None:
        super().__init__("All relations", "Filter by relation (R)", icon="filter", arrow="down")
        self._session = session
        self._items: dict[str, QTreeWidgetItem] = {}
        self._of_treebanks: tuple[Hashable, list[str]] = None, []
        """The relations of all treebanks, and what they were read from."""
        self.popup = QFrame(self, Qt.WindowType.Popup)
        self.search = QLineEdit(placeholderText="Find a relation")
        self.search.setAccessibleName("Find a relation")
        self.search.textChanged.connect(lambda _: self._fill())
        modes = {"only": "Only these", "but": "All but these"}
        self.mode = Switch("The ticked relations", lambda _: self._apply(self._filter().relations), modes)
        self.relations = QTreeWidget(columnCount=3)
        self.relations.setRootIsDecorated(False)
        self.relations.setItemsExpandable(False)
        self.relations.setAccessibleName("Relations")
        self.relations.setObjectName("plain")
        self.relations.itemClicked.connect(self._toggle)
        header = self.relations.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        clear = Button("Clear", "Show all relations", lambda: self._apply(()), look="link")
        parts = column(self.search, self.relations, row(self.mode, None, clear), margin=GAP, spacing=GAP)
        self.popup.setLayout(column(Surface(parts, edge="edge")))
        self.popup.resize(320, 440)
        for widget in (self.search, self.relations):
            widget.installEventFilter(self)
        self.clicked.connect(self.open)
        session.changed.connect(self._enter)

    def _query(self) -> str:
        session = self._session
        try:
            return session.latest_request.subject
        except TreeviewerError:
            return session.current.subject

    def _filter(self) -> RelationFilter:
        return split_query(self._query())[0]

    def _enter(self) -> None:
        found = self._session.current.about.relation
        self.show_text(_shortened(found.title or "All relations", self, 130))

    def open(self) -> None:
        with QSignalBlocker(self.search):
            self.search.clear()
        self.mode.select("but" if self._filter().all_but else "only")
        if self._session.is_overview:
            self._read_treebanks()
        self._fill()
        self.popup.move(self.mapToGlobal(self.rect().bottomLeft()))
        self.popup.show()
        self.search.setFocus()

    def _read_treebanks(self) -> None:
        request, tasks = self._session.current.request, self._session.tasks
        if (key := (files_key(request.study), request.scoring)) == self._of_treebanks[0]:
            return
        self._of_treebanks = None, []

        def done(names: list[str]) -> None:
            self._of_treebanks = key, names
            chosen = self.relations.currentItem()
            name = chosen.data(0, _NAME) if chosen else None
            self._fill()
            if name in self._items:
                self.relations.setCurrentItem(self._items[name])

        tasks.submit("relations", lambda: relations_over_treebanks(request.study), done, step=STEP)

    def _entries(self) -> list[RelationEntry]:
        """Of all treebanks, only the names. Until all are read, the open one lends its own."""
        state = self._session.current
        if not state.request.overview:
            return state.relations
        names = self._of_treebanks[1] or sorted(entry.name for entry in state.relations)
        return [RelationEntry(name, 0, 0, None) for name in names]

    def _fill(self) -> None:
        state, text = self._session.current, self.search.text().strip().lower()
        is_alone = state.evaluation.is_alone
        found = [entry for entry in self._entries() if text in entry.name.lower()]
        found.sort(key=lambda entry: (entry.name.lower() != text, not entry.name.lower().startswith(text)))
        self.relations.clear()
        counted = "Words" if is_alone else state.evaluation.sides.say("Errors")
        self.relations.setHeaderLabels(["Relation", counted, "F1"])
        self.relations.setColumnHidden(1, state.request.overview)
        self.relations.setColumnHidden(2, is_alone or state.request.overview)
        items = self._items = {}
        for entry in found[:_LISTED]:
            count = entry.words if is_alone else entry.errors
            item = items[entry.name] = QTreeWidgetItem([visible(entry.name), f"{count:,}", score(entry.f1)])
            item.setData(0, _NAME, entry.name)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
            item.setForeground(2, colours()["soft"])
        for name, item in items.items():  # A subtype stands under its relation.
            parent = items.get(name.rpartition(":")[0])
            (parent.addChild if parent else self.relations.addTopLevelItem)(item)
        for item in (self.relations.headerItem(), *items.values()):
            for at in (1, 2):
                item.setData(at, Qt.ItemDataRole.TextAlignmentRole, RIGHT)
        self.relations.expandAll()
        if text and items:
            self.relations.setCurrentItem(next(iter(items.values())))
        self._tick()

    def _tick(self) -> None:
        chosen = self._filter().relations
        for name, item in self._items.items():
            item.setCheckState(0, Qt.CheckState.Checked if name in chosen else Qt.CheckState.Unchecked)

    def _toggle(self, item: QTreeWidgetItem | None) -> None:
        if item:
            chosen, name = self._filter().relations, item.data(0, _NAME)
            self._apply(
                tuple(other for other in chosen if other != name) if name in chosen else (*chosen, name)
            )

    def _apply(self, relations: tuple[str, ...]) -> None:
        chosen = RelationFilter(relations, self.mode.buttons["but"].isChecked())
        self._session.change(query=with_filter(self._query(), chosen))
        self._tick()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._toggle(self.relations.currentItem())
            self.popup.hide()
        elif event.key() == Qt.Key.Key_Space:
            self._toggle(self.relations.currentItem())
            self.search.selectAll()
        elif watched is self.search and event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Up):
            self.relations.keyPressEvent(event)
        else:
            return False
        return True


class RelationParts(QWidget):
    """Above the lists: which of a relation's words they hold."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        parts = {"errors": "Errors", "gold": "Missed", "system": "False", "all": "All"}
        self.switch = Switch("List the relation's words", self._choose, parts)
        self.setLayout(padded(row(self.switch, None), WIDE, GAP, TIGHT))
        self.hide()
        session.changed.connect(self._enter)

    def _narrowed(self, side: str) -> str:
        state = self._session.current
        return conjoin(state.subject, state.about.relation.errors(side))

    def _choose(self, part: str) -> None:
        subject = self._session.current.subject
        query = subject if part in ("errors", "all") else self._narrowed(part)
        self._session.change(query=query, scope=subject, errors_only=None if part == "errors" else False)

    def _enter(self) -> None:
        state = self._session.current
        self.setVisible(state.is_of_relation)
        if state.is_of_relation:
            parts = {self._narrowed(side): side for side in ("gold", "system")}
            parts[state.subject] = "errors" if state.errors_only else "all"
            self.switch.select(parts.get(state.selection.query, ""))
            for part, title in {"errors": state.evaluation.sides.say("Errors"), **side_titles(state)}.items():
                self.switch.buttons[part].show_text(title)


class FilterChip(Button):
    """Says what the tables are about, and clears that."""

    def __init__(self, session: Session) -> None:
        super().__init__(clicked=lambda: session.change(query=""), arrow="close", look="pill")
        self.hide()

    def show_query(self, query: str) -> None:
        relation, rest = split_query(query)
        self.show_text(_shortened(" · ".join(filter(None, [relation.title, rest])), self, 110))
        self.explain(f"The tables and scores are about {query}\nClick to clear the filter (Esc)")
