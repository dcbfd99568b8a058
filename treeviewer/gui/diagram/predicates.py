"""The choice of the predicate whose roles the diagram shows."""

from PySide6.QtWidgets import QWidget

from treeviewer.diagram.sentence.roles import choose_proposition, sentence_propositions
from treeviewer.gui.diagram.scenes import CHOOSER_WIDTH
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import Chooser


class PredicateChooser(Chooser):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(
            "Predicate", lambda row: session.cursor.choose_predicate(int(row)), widest=CHOOSER_WIDTH - 20
        )
        self._session = session
        self.setParent(parent)
        self.hide()

    def follow_cursor(self) -> None:
        """Offer the sentence's predicates, and give the cursor the one that suits its word."""
        state, cursor = self._session.current, self._session.cursor
        found = sentence_propositions(state.evaluation, cursor.sentence)
        self.setVisible(bool(found))
        if chosen := choose_proposition(found, cursor.predicate, cursor.word, state.selection.role_rows):
            cursor.predicate = chosen.predicate_row
            titles = {
                str(
                    one.predicate_row
                ): f"Predicate {n} of {len(found)}: {one.gold_roleset or one.system_roleset}"
                for n, one in enumerate(found, 1)
            }
            self.offer(titles)
            self.select(str(chosen.predicate_row))

    def choose_next(self) -> None:
        if self.isVisible():
            self._session.cursor.choose_predicate(
                int(self.itemData((self.currentIndex() + 1) % self.count()))
            )
