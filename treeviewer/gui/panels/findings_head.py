"""Above the kinds of mistake: the opening, the bar of the whole loss, and how the mistakes are grouped."""

from collections.abc import Callable, Hashable, Sequence

from msgspec import Struct
from PySide6.QtWidgets import QHeaderView, QWidget
from shiboken6 import isValid

from treeviewer.analysis.mistakes.sorting import SORTINGS
from treeviewer.analysis.mistakes.tags import has_tags
from treeviewer.gui.panels.loss_bar import LossBar
from treeviewer.gui.panels.opening import Opening
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import ElidedLabel, column, label, padded, resized, row
from treeviewer.gui.widgets.controls import Surface, Switch
from treeviewer.gui.widgets.palette import EDGE, GAP, TIGHT, WIDE
from treeviewer.query.building import conjuncts
from treeviewer.query.link import Link
from treeviewer.query.syntax import Term
from treeviewer.tables.analysis import Request
from treeviewer.tables.loss import Loss, Share, cause_query, loss_of
from treeviewer.tables.opening import opening
from treeviewer.tables.statement import Statement
from treeviewer.workspace.evaluation import Evaluation

_WIDEST_TOTAL = 200
_TIGHT, _ROOM_FOR_A_STATEMENT, _ROOMY = 290, 50, 440
"""Heights of the pane."""


class _Key(Struct, frozen=True):
    scores: Hashable
    systems: Hashable


class GroupBy(Surface):
    """It stands in the table's first heading, so that it takes no row from the table."""

    def __init__(self, header: QHeaderView, chosen: Callable[[], object]) -> None:
        self.value, self._header, self._chosen = "kind", header, chosen
        self.switch = Switch("Group by", self._choose, {name: one.title for name, one in SORTINGS.items()})
        super().__init__(padded(row(label("Group by", soft=True), self.switch, None, spacing=GAP), GAP))
        self.setParent(header)
        for part in self.findChildren(QWidget):  # A font that is only inherited is lost with a new theme.
            part.setFont(resized(self.font(), 0.92))
        self.switch.select(self.value)
        header.sectionResized.connect(self._place)
        header.geometriesChanged.connect(self._place)

    def _choose(self, value: str) -> None:
        self.value = value
        self._chosen()

    def offer(self, is_offered: bool, evaluation: Evaluation) -> None:
        by_tag = self.switch.buttons["tag"]
        title = evaluation.sides.say(SORTINGS["tag"].title)
        by_tag.show_text(title if has_tags(evaluation.comparison) else "")
        if self.value == "tag" and by_tag.isHidden():
            self.value = "kind"
            self.switch.select(self.value)
        self.setVisible(is_offered)
        self._header.setMinimumHeight(self.sizeHint().height() + 1 if is_offered else 0)
        self._place()

    def _place(self) -> None:
        if not isValid(self._header):  # A header that is being destroyed still signals.
            return
        width = max(self._header.sectionSize(0), self.sizeHint().width())
        self.setGeometry(0, 0, width - 1, self._header.height() - 1)


class FindingsHead(QWidget):
    def __init__(self, session: Session, followed: Callable[[Link], None]) -> None:
        super().__init__()
        self._session, self._followed = session, followed
        self._request: Request | None = None
        self._loss_key: Hashable = None
        self._opening_key: Hashable = None
        self._opened: tuple[_Key | None, Sequence[Statement]] = None, ()
        self.opening, self.bar = Opening(followed), LossBar(self._choose)
        self.total, self.of_what = ElidedLabel(), ElidedLabel(soft=True)
        self.total.setFont(resized(self.font(), 0.96, bold=True))
        self.of_what.setFont(self.bar.font())
        self.caveat = label("", soft=True)
        self.caveat.setFont(self.bar.font())
        self._strip = QWidget()
        totals = column(None, self.total, self.of_what, None)
        strip = row(totals, self.caveat, self.bar, spacing=WIDE, grow=self.bar)
        self._strip_layout = padded(strip, EDGE, TIGHT - 1, 0)
        self._strip.setLayout(self._strip_layout)
        self.setLayout(column(self.opening, self._strip))
        self._room = _ROOMY
        self.opening.changed.connect(lambda: self.fit(self._room))

    def fit(self, room: int) -> None:
        """In a low pane the bar is flat and the statements take turns, so that the kinds keep some rows."""
        self._room = room
        self.opening.make_room(room >= _ROOMY)
        self.bar.flatten(room < _TIGHT + (_ROOM_FOR_A_STATEMENT if self.opening.statements else 0))
        self._show(self.bar.loss)

    @property
    def causes(self) -> tuple[str, ...]:
        """Those that a click has narrowed the lists to. So Esc and the history undo it too."""
        state = self._session.current
        for term in set(conjuncts(state.request.query)) - set(conjuncts(state.subject)):
            if isinstance(term, Term) and (term.name.text, term.operator) == ("mistake.cause", "="):
                return tuple(value.text for value in term.values)
        return ()

    def follow(self, request: Request | None) -> None:
        """Show the bar for this request, or nothing at all."""
        self._request = request
        self.setVisible(request is not None)
        key = self._key(request) if request else None
        if key is None or key != self._opening_key:
            self._opening_key = None
            self._session.tasks.drop("opening")
            # Each names its system, so after a click on another one they stay until the new ones come.
            still_hold = key and self._opened[0] and key.scores == self._opened[0].scores
            self.opening.show_statements(self._opened[1] if still_hold else ())
        if request and key != self._loss_key:
            self._loss_key = key
            self._session.tasks.submit("loss", lambda: loss_of(request), self._show, failed=self._fail)
        self.bar.show_loss(self.bar.loss, self.causes if request else ())

    def open(self) -> None:
        """The statements are slow, so they are asked for once the table is there."""
        if (request := self._request) is None or request.where:
            return
        if (key := self._key(request)) in (self._opening_key, self._opened[0]):
            return
        self._opening_key = key

        def done(statements: list[Statement]) -> None:
            self._opened = key, statements
            self.opening.show_statements(statements)

        with self._session.tasks.after_paint():
            self._session.tasks.submit("opening", lambda: opening(request), done)

    def _key(self, request: Request) -> _Key:
        workspace, where = request.workspace, request.where
        systems = request.system, workspace.versus, request.options.get("baseline")
        return _Key((workspace.key([where]), where, workspace.suspect_method), systems)

    def _fail(self, _: Exception) -> None:
        """The table says why."""
        self._show(Loss("", "", []))

    def _show(self, loss: Loss) -> None:
        self._strip.setVisible(bool(loss.shares))
        is_flat = self.bar.is_flat
        total = loss.total if loss.is_gap or not is_flat else f"{loss.total} {loss.of_what}"
        lines = (self.total, total), (self.of_what, "" if is_flat else loss.of_what)
        width = max(one.fontMetrics().horizontalAdvance(text) for one, text in lines)
        for one, text in lines:
            one.show_text(text)
            one.setVisible(bool(text))
            one.setFixedWidth(min(width + 2, _WIDEST_TOTAL))
        self.caveat.setText(loss.caveat)
        self.caveat.setVisible(bool(loss.caveat))
        self._strip_layout.activate()  # A label widens at once, and would lie under the bar until that moves.
        self.bar.show_loss(loss, self.causes if self._request else ())

    def _choose(self, share: Share) -> None:
        """A second click takes it back."""
        if self.causes == (share.cause,):
            self._session.change(query=self._session.current.subject, scope=None, errors_only=None)
        else:
            self._followed(Link(cause_query([share.cause])))
