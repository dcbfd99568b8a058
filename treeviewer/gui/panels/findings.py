"""Under the table of findings: the ways to the tab's other tables."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from treeviewer.base.errors import TreeviewerError
from treeviewer.base.records import replace
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import row
from treeviewer.gui.widgets.controls import Button
from treeviewer.gui.widgets.palette import TIGHT
from treeviewer.tables.analysis import Analysis, Request
from treeviewer.tables.catalogue import ANALYSES
from treeviewer.tables.sheets.sheet import Sheet

TAB = "Findings"
_MEANINGS = {
    "findings": "The mistakes, grouped by what happened to the tree",
    "contexts": "Combinations of tags, relations and lengths with more errors than expected",
    "context-differences": "Combinations of tags, relations and lengths where one system beats the other",
}


def _for(analysis: Analysis, request: Request) -> Request:
    """With that table's own options, at their defaults."""
    options = {one.key: one.default(request.workspace) for one in analysis.options if not one.of_systems}
    return replace(request, options=options)


class OtherFindings(QWidget):
    """A pill for each table that is not in view, which counts its rows once a worker has them."""

    def __init__(self, session: Session, chosen: Callable[[str], None], results: dict[object, Sheet]) -> None:
        """`results` has the sheets by their keys, and gets those computed here."""
        super().__init__()
        self._session, self._chosen, self._results = session, chosen, results
        self.pills: dict[str, Button] = {}
        self.setLayout(row(spacing=TIGHT))

    def offer(self, analyses: Sequence[Analysis], request: Request | None = None) -> None:
        """With a request, those that are not known yet are computed, one after the other."""
        self._session.tasks.drop("other findings")
        if len(self._session.current.workspace.runs) > 1:
            request = None  # The choice of a baseline leaves no room for counts.
        for analysis in (one for one in ANALYSES.values() if one.tab == TAB):
            if analysis.name not in self.pills and (layout := self.layout()):
                chosen = partial(self._chosen, analysis.name)
                meaning = _MEANINGS.get(analysis.name, analysis.title)
                self.pills[analysis.name] = Button("", meaning, chosen, look="pill")
                layout.addWidget(self.pills[analysis.name])
        titles, waiting = {analysis.name: analysis.title for analysis in analyses}, []
        for analysis in analyses if request else ():
            if request and (sheet := self._results.get(analysis.key(_for(analysis, request)))):
                titles[analysis.name] += f": {sheet.height or 'none found'}"
            else:
                titles[analysis.name] += "…"
                waiting.append(analysis)
        for name, pill in self.pills.items():
            pill.show_text(titles.get(name, ""))
        self.setVisible(bool(analyses))
        if request and waiting:
            self._compute(waiting[0], _for(waiting[0], request), lambda: self.offer(analyses, request))

    def _compute(self, analysis: Analysis, request: Request, then: Callable[[], None]) -> None:
        def done(sheet: Sheet) -> None:
            self._results[analysis.key(request)] = sheet
            then()

        def failed(_: TreeviewerError) -> None:  # A click on it says why.
            self.pills[analysis.name].show_text(analysis.title)

        self._session.tasks.submit("other findings", lambda: analysis.sheet(request), done, failed=failed)
