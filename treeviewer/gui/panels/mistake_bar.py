"""The bar under the trees: the mistake in one sentence, the way to the next, and the verdict on it."""

import time
from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QSizePolicy, QWidget

from treeviewer.analysis.training.precedents import Precedents
from treeviewer.base.errors import counted
from treeviewer.gui.dialogs.annotating import Annotator
from treeviewer.gui.dialogs.precedents import show_precedents
from treeviewer.gui.panels.details import Details
from treeviewer.gui.state.accounts import Account, account_of, account_of_case
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import (
    ElidedLabel,
    WrappedLabel,
    column,
    label,
    left_to_right,
    padded,
    resized,
    row,
)
from treeviewer.gui.widgets.controls import Button, Surface
from treeviewer.gui.widgets.palette import EDGE, GAP, WIDE
from treeviewer.project.notes import VERDICTS
from treeviewer.query.link import Link
from treeviewer.tables.precedents import brief, in_words
from treeviewer.workspace.sides import GOLD_IS_CORRECT

_AFTER_PAINT = 0.015  # Seconds. The diagram comes first, and would share the interpreter with this work.
_ROOM_FOR_KEYS, _ROOM_FOR_TITLES = 1360, 1250


class MistakeBar(Surface):
    followed = Signal(object)

    def __init__(self, session: Session, annotator: Annotator) -> None:
        super().__init__(fill="chrome", above=True, below=True)
        self._session, self._annotator = session, annotator
        self._query = self._tag_query = ""
        self.previous, self.next = Button(icon="left", look="flat"), Button(icon="right", look="flat")
        self.place = label()
        self.place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.place.setMinimumWidth(self.fontMetrics().horizontalAdvance("Mistake 10 of 10"))
        self._stepper = Surface(
            row(self.previous, self.place, self.next, margin=1, spacing=2), "field", edge="edge"
        )
        self._stepper.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.statement, self.remarks = WrappedLabel(), ElidedLabel(soft=True)
        self.statement.setFont(resized(self.font(), 1.04, bold=True))
        self.statement.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.alike = Button("", "List all mistakes of this kind", self._follow, look="link")
        self.tags = ElidedLabel(soft=True)
        self.same_tags = Button("", "List the mistakes with these two tags", self._follow_tags, look="link")
        self.precedents = Button("", "Examples from the training file", self._show_precedents, look="link")
        self._precedents: Precedents | None = None
        for small in (self.remarks, self.alike, self.tags, self.same_tags, self.precedents):
            small.setFont(resized(self.font(), 0.94))
        for link in (self.alike, self.same_tags, self.precedents):
            link.setFixedHeight(link.fontMetrics().height())
        self.verdicts = {
            tag: Button(
                title, f"{title}, for the whole mistake ({key})", partial(self._judge, tag), key=str(key)
            )
            for key, (tag, title) in enumerate(VERDICTS.items(), 1)
        }
        self.own_verdict = Button(
            "", "Your own tag. Click to remove it", lambda: annotator.give_verdict(None)
        )
        self.note, self.more = Button("Note", icon="note"), Button("Details", arrow="down")
        for one in (*self.verdicts.values(), self.own_verdict):
            one.setCheckable(True)
        self.details = Details(session)
        self._below, self._words = QWidget(), QWidget()
        below = self.remarks, self.alike, self.same_tags, self.tags, self.precedents
        self._below.setLayout(row(*below, None, spacing=WIDE))
        # Three lines hold nearly every explanation with its remarks, so the trees keep their place.
        height = 2 * self.statement.fontMetrics().height() + self.remarks.fontMetrics().height()
        self._words.setLayout(room := row(column(None, self.statement, self._below, None)))
        room.addStrut(height)
        self._words.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        verdicts = row(*self.verdicts.values(), self.own_verdict)
        line = row(self._stepper, self._words, verdicts, row(self.note, self.more), spacing=EDGE)
        line.setStretch(1, 1)
        self.setLayout(padded(column(line, self.details, spacing=GAP), WIDE, 4))
        self._make_room()
        cursor = session.cursor
        for signal in (
            cursor.moved,
            cursor.pointed,
            session.notes_changed,
            session.looks.changed,
            session.review.changed,
        ):
            signal.connect(self._request)
        session.review.changed.connect(self._make_room)

    def _make_room(self) -> None:
        """A case's reasons get two lines."""
        self.remarks.set_lines(2 if self._session.review.is_shown else 1)

    def take_actions(self, actions: Mapping[str, QAction]) -> None:
        for name, one in {
            "previous": self.previous,
            "next": self.next,
            "note": self.note,
            "details": self.more,
        }.items():
            one.stand_for(actions[name])

    def resizeEvent(self, event: object) -> None:
        """In a narrow window the keys, and then two titles, give way to the statement."""
        for key, one in enumerate(self.verdicts.values(), 1):
            one.key = str(key) if self.width() >= _ROOM_FOR_KEYS else ""
            one.updateGeometry()
        for one, title in ((self.note, "Note"), (self.more, "Details")):
            one.setText(title if self.width() >= _ROOM_FOR_TITLES else "")

    def _follow(self) -> None:
        self.followed.emit(Link(self._query))

    def _follow_tags(self) -> None:
        self.followed.emit(Link(self._tag_query))

    def _show_precedents(self) -> None:
        if self._precedents:
            show_precedents(self.window(), self._session, self._precedents, self.followed.emit)

    def _judge(self, tag: str) -> None:
        """A click on the present verdict takes it back."""
        self._annotator.give_verdict(tag if self.verdicts[tag].isChecked() else None)
        self._show_verdict()

    def _request(self) -> None:
        session, cursor = self._session, self._session.cursor
        if (state := session.state) is None:
            return
        self._show_place()
        self._show_verdict()
        # A verdict goes to the selected word, so the pointer must not change what is said of it.
        word = cursor.hovered if cursor.word is None else cursor.word
        if node := cursor.node:
            session.tasks.drop("account")
            self._show(Account(node.statement, tuple(value for _, value in node.cells)))
            return
        if word is None:
            session.tasks.drop("account")
            self._show(self._without_a_word())
            return
        asked = state, cursor.sentence, word, cursor.predicate
        cases, place = session.review.cases, session.review.place_of(word)

        def work() -> Account:
            time.sleep(_AFTER_PAINT)
            return (
                account_of(*asked) if cases is None or place is None else account_of_case(state, cases, place)
            )

        session.tasks.submit("account", work, self._show)

    def _without_a_word(self) -> Account:
        state = self._session.current
        if state.evaluation.is_alone:
            return Account("Select a word to read about it.", ("To score a parse, use File > Add Systems.",))
        walk = state.walks["next"]
        if walk.per_sentence[self._session.cursor.sentence]:
            return Account("Select a word to read about it.", (f"Press N to go to the next {walk.noun}.",))
        among = " among its matches" if state.selection.query and walk.noun != "match" else ""
        return Account(f"This sentence has no {walk.noun}{among}.", ("Press N to go to the next one.",))

    def _show_place(self) -> None:
        state, cursor, review = self._session.current, self._session.cursor, self._session.review
        if review.cases is not None:
            place, size = review.place_of(cursor.word), len(review.cases)
            self.place.setText(counted(size, "case") if place is None else f"Case {place + 1:,} of {size:,}")
            self._stepper.show()
            return
        walk = state.walks["next"]
        stops = walk.stops_in(cursor.sentence)
        at, noun = walk.place_of(cursor.word, stops), walk.noun
        if at is not None:
            self.place.setText(f"{noun[0].upper()}{noun[1:]} {at + 1} of {len(stops)}")
        else:
            ending = "" if len(stops) < 2 else "es" if noun == "match" else "s"
            self.place.setText(f"{len(stops) or 'No'} {noun}{ending}")
        self._stepper.setVisible(not state.evaluation.is_alone or bool(state.selection.query))

    def _show_verdict(self) -> None:
        state, word = self._session.current, self._annotator.gold_word()
        wrong = word is not None and bool(state.errors[word] or not state.evaluation.comparison.right[word])
        verdict = None if word is None else state.verdict_on(word)
        review, say = self._session.review, state.evaluation.sides.verdict
        is_case = review.place_of(word) is not None
        verdict = "parser" if is_case and verdict == GOLD_IS_CORRECT else verdict
        for key, (tag, one) in enumerate(self.verdicts.items(), 1):
            title = say(GOLD_IS_CORRECT if review.is_shown and tag == "parser" else tag)
            one.show_text(title[:24])
            one.explain(f"{title}, for the whole {state.walks['mistakes'].noun} ({key})")
            one.setVisible(review.is_shown or not state.evaluation.is_alone)
            one.setEnabled(wrong or is_case or tag == verdict)
            one.setChecked(tag == verdict)
        self.own_verdict.show_text(say(verdict)[:20] if verdict and verdict not in VERDICTS else "")
        self.own_verdict.setChecked(True)

    def _show(self, account: Account) -> None:
        self.statement.show_text(left_to_right(account.statement))
        self.remarks.show_text(left_to_right("   ".join(account.remarks)))
        self.remarks.setVisible(bool(account.remarks))
        self.alike.show_text(account.link)
        self.same_tags.show_text(account.tags if account.tag_query else "")
        self.tags.show_text("" if account.tag_query else left_to_right(account.tags))
        self.tags.setVisible(bool(self.tags.text()))
        self._precedents = found = account.precedents
        self.precedents.show_text(brief(found) if found else "")
        self.precedents.explain(in_words(found) if found else "Examples from the training file")
        self._below.setVisible(bool(account.remarks or account.link or account.tags or found))
        self._query, self._tag_query = account.query, account.tag_query
