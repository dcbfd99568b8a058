"""The fields of the hovered or selected word on both sides, and what else is known of its error."""

import html

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QTextBrowser, QWidget

from treeviewer.base.records import replace
from treeviewer.base.text import visible
from treeviewer.diagram.sentence.explanation import Inspection, inspect
from treeviewer.diagram.sentence.roles import role_remarks, sentence_propositions
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import padded, row, tooltip
from treeviewer.gui.widgets.controls import Surface
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import EDGE, GAP, WIDE, current_theme

_HINT = "Point at a word to see its fields."


def _text(value: str) -> str:
    # The mark keeps a right-to-left word from taking its neighbours along.
    return html.escape(visible(value[:300])).replace("”", "\u200e”")


class Details(Guarded, QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shown: Inspection | None = None
        self.explanation, self.fields = QTextBrowser(), QTextBrowser()
        for browser, name in ((self.explanation, "What went wrong"), (self.fields, "The word's fields")):
            browser.setAccessibleName(name)
            browser.setObjectName("plain")
            browser.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
            browser.document().setDocumentMargin(0)
        self.fields.setLineWrapMode(QTextBrowser.LineWrapMode.NoWrap)
        self.fields.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.fields.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        both = padded(row(self.fields, self.explanation, spacing=EDGE), WIDE, GAP)
        both.setStretch(0, 3)
        both.setStretch(1, 2)
        self.setLayout(row(Surface(both, edge="rule")))
        self.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 2 * GAP + 4)
        self.hide()
        for signal in (
            session.cursor.moved,
            session.cursor.pointed,
            session.notes_changed,
            session.looks.changed,
        ):
            signal.connect(self._request)

    def _request(self) -> None:
        session = self._session
        self.setVisible(session.preferences.details)
        word = session.cursor.word if session.cursor.hovered is None else session.cursor.hovered
        if session.state is None or word is None or not session.preferences.details:
            session.tasks.drop("inspect")
            self._show(None)
            return
        if node := session.cursor.node:
            session.tasks.drop("inspect")
            cells = (("Form", node.form), *node.cells)
            fields = [
                (title, one, "", False) if node.in_gold else (title, "", one, False) for title, one in cells
            ]
            self._show(Inspection(node.form, node.statement, [], fields))
            return
        evaluation, sentence, predicate = (
            session.current.evaluation,
            session.cursor.sentence,
            session.cursor.predicate,
        )

        def work() -> Inspection:
            found = inspect(evaluation, word)
            chosen = [
                one for one in sentence_propositions(evaluation, sentence) if one.predicate_row == predicate
            ]
            return replace(
                found,
                remarks=[*(r for one in chosen for r in role_remarks(evaluation, one, word)), *found.remarks],
            )

        session.tasks.submit("inspect", work, self._show)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._session.state:
            self._show(self._shown)

    def resizeEvent(self, event: object) -> None:
        self._show(self._shown)

    def _show(self, found: Inspection | None) -> None:
        self._shown, theme = found, current_theme()
        alone = self._session.state is not None and self._session.state.evaluation.is_alone
        self.explanation.setToolTip(
            tooltip("\n".join(": ".join(remark) for remark in found.remarks) if found else "")
        )
        soft = f'style="color: {theme["soft"]}"'
        if found is None:
            self.explanation.setHtml(f"<span {soft}>{_HINT}</span>")
            self.fields.clear()
            return
        remarks = "<br>".join(
            f"<span {soft}>{title}:</span> {'; '.join(map(_text, text.splitlines()))}"
            for title, text in found.remarks
        )
        self.explanation.setHtml(remarks or _text(found.explanation))
        say = self._session.current.evaluation.sides.say
        lines = [
            ["", *(title for title, *_ in found.fields)],
            [say("Gold"), *(gold for _, gold, _, _ in found.fields)],
        ]
        if not alone:
            lines.append([say("Predicted"), *(system for _, _, system, _ in found.fields)])
        differs = [False, *(entry[3] for entry in found.fields)]

        def table(longest: int) -> str:
            def cell(line: int, at: int, value: str) -> str:
                style = ""
                if not line or not at:
                    style = f"color: {theme['soft']}"
                elif differs[at] and line == 2:
                    style = f"color: {theme['head']}; font-weight: bold"
                room = max(longest, 30) if at < 4 or differs[at] else longest
                shortened = value if len(value) <= room else value[: room - 1] + "…"
                return (
                    f'<td style="padding-right: 9px; white-space: pre; {style}">'
                    f"\u200e{_text(shortened)}\u200e</td>"
                )

            cells = (
                "".join(cell(line, at, value) for at, value in enumerate(values))
                for line, values in enumerate(lines)
            )
            return '<table cellspacing="0">' + "".join(f"<tr>{line}</tr>" for line in cells) + "</table>"

        # Long features are shortened until the table fits; the tooltip has them whole.
        advance, room = self.fontMetrics().horizontalAdvance, self.fields.viewport().width() - 12
        columns = [max(values, key=len) for values in zip(*lines, strict=True)]

        def width(longest: int) -> float:
            return sum(
                1.06 * advance(text[: max(longest, 30) if at < 4 or differs[at] else longest]) + 12
                for at, text in enumerate(columns)
            )

        self.fields.setHtml(table(next((n for n in (70, 48, 32, 22, 14, 10) if width(n) <= room), 8)))
        self.fields.setToolTip(table(300))
