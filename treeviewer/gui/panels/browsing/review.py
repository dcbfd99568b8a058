"""The list of gold words that are worth a look."""

from PySide6.QtCore import QSignalBlocker

from treeviewer.gui.panels.browsing.list_rows import Entry, EntryList, in_context
from treeviewer.gui.state.reviewing import Reviewing
from treeviewer.gui.state.session import Session
from treeviewer.gui.state.view_state import ViewState


def _entry(review: Reviewing, state: ViewState, place: int) -> Entry:
    if review.cases is None:
        return Entry("", "")
    case = review.cases.case(place)
    is_done, verdict = case.word in review.done, review.done.get(case.word)
    return Entry(
        f"{state.workspace.gold.sentence[case.word] + 1}",
        *in_context(state, case.word, "accent"),
        case.reason,
        badge="" if not is_done else state.evaluation.sides.verdict(verdict)[:16] if verdict else "Corrected",
        look="right" if is_done else "plain",
    )


class ReviewList(EntryList):
    def __init__(self, session: Session) -> None:
        review = session.review
        super().__init__("Review", lambda state, place: _entry(review, state, place), lines_below=2)
        self._session = session
        self.set_lines(3, 4)
        self.row_entered.connect(review.go_to)
        review.changed.connect(self._fill)
        session.cursor.moved.connect(self._follow)
        session.cursor.pointed.connect(self._follow)

    def _fill(self) -> None:
        cases, state = self._session.review.cases, self._session.current
        with QSignalBlocker(self):
            self.entries.fill(state, 0 if cases is None else len(cases))
        hint = (
            "Press Esc to clear the query."
            if state.selection.query
            else "More systems or a training file may help."
        )
        self.set_empty_text("" if cases is None or len(cases) else f"Nothing stands out. {hint}")
        self._follow()

    def _follow(self) -> None:
        if (place := self._session.review.place) is not None:
            self.mark(place, centred=True)  # So that the next cases can be seen.
