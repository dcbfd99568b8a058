"""The relation filter: another view of the query in the box."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QListWidgetItem

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.text import visible
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import Chooser, column, row, tooltip
from treeviewer.gui.widgets.controls import Button
from treeviewer.gui.widgets.palette import GAP
from treeviewer.query.relation_filter import RelationFilter, split_query, with_filter

_SIDES = {"gold": "In the gold", "system": "Predicted", "either": "On either side"}
_NAME = Qt.ItemDataRole.UserRole
_LISTED = 400


class RelationButton(Button):
    def __init__(self, session: Session) -> None:
        super().__init__("All relations", icon="filter", arrow="down")
        self._session = session
        self.setAccessibleName("Relation filter")
        self.popup = QFrame(self, Qt.WindowType.Popup)
        self.popup.setFrameShape(QFrame.Shape.StyledPanel)
        self.search = QLineEdit(placeholderText="Find a relation")
        self.search.setAccessibleName("Find a relation")
        self.search.textChanged.connect(lambda _: self._fill())
        self.side = Chooser("Which side must have the relation", self._choose_side, _SIDES)
        self.relations = QListWidget()
        self.relations.setAccessibleName("Relations")
        self.relations.itemClicked.connect(self._toggle)
        clear = Button("All", "Show all relations", lambda: self._apply(()))
        self.popup.setLayout(
            column(self.search, self.relations, row(self.side, None, clear), margin=GAP, spacing=GAP)
        )
        self.popup.resize(250, 380)
        for widget in (self.search, self.relations):
            widget.installEventFilter(self)
        self.clicked.connect(self.open)
        session.changed.connect(self._enter)

    def _query(self) -> str:
        session = self._session
        try:
            split_query(query := (session.request or session.current.request).query)
        except TreeviewerError:
            return session.current.selection.query
        return query

    def _filter(self) -> RelationFilter:
        return split_query(self._query())[0]

    def _enter(self) -> None:
        found = split_query(self._session.current.selection.query)[0]
        names = found.relations
        shown = (
            "All relations"
            if not names
            else names[0][:14]
            if len(names) == 1
            else f"{names[0][:10]} +{len(names) - 1}"
        )
        self.show_text(shown)
        for at, title in enumerate(_SIDES.values()):
            self.side.setItemText(at, self._session.current.evaluation.sides.say(title))
        self.setToolTip(
            tooltip(f"{_SIDES[found.side]}: {', '.join(names)}" if names else "Filter by relation (R)")
        )
        if names:
            self.side.select(found.side)

    def open(self) -> None:
        with QSignalBlocker(self.search):
            self.search.clear()
        self._fill()
        self.popup.move(self.mapToGlobal(self.rect().bottomLeft()))
        self.popup.show()
        self.search.setFocus()

    def _fill(self) -> None:
        text, side = self.search.text().strip().lower(), self.side.value()
        found = [
            (name, counts[side]) for name, counts in self._session.current.relations if text in name.lower()
        ]
        found.sort(key=lambda entry: (entry[0].lower() != text, not entry[0].lower().startswith(text)))
        self.relations.clear()
        for name, count in found[:_LISTED]:
            item = QListWidgetItem(f"{visible(name)}  ({count:,})", self.relations)
            item.setData(_NAME, name)
            item.setFlags(Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable)
        self.relations.setCurrentRow(0 if text else -1)
        self._tick()

    def _tick(self) -> None:
        chosen = self._filter().relations
        for item in map(self.relations.item, range(self.relations.count())):
            item.setCheckState(
                Qt.CheckState.Checked if item.data(_NAME) in chosen else Qt.CheckState.Unchecked
            )

    def _toggle(self, item: QListWidgetItem | None) -> None:
        if item:
            chosen, name = self._filter().relations, item.data(_NAME)
            self._apply(
                tuple(other for other in chosen if other != name) if name in chosen else (*chosen, name)
            )

    def _choose_side(self, _: str) -> None:
        self._apply(self._filter().relations)
        self._fill()

    def _apply(self, relations: tuple[str, ...]) -> None:
        self._session.change(query=with_filter(self._query(), RelationFilter(relations, self.side.value())))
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
