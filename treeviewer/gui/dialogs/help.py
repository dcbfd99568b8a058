"""The manual, read from the package and so offline, with the keys listed from the table of actions."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QTextCursor, QTextDocument, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from treeviewer.base.packaged import DOCS
from treeviewer.gui.widgets.common import row
from treeviewer.gui.widgets.keys import named_keys
from treeviewer.gui.widgets.palette import EDGE, GAP, TIGHT, colours

PAGES = {
    "keys": "Keys",
    "tutorial": "Tutorial",
    "findings": "Mistakes and findings",
    "queries": "Queries",
    "scoring": "Scoring",
    "measures": "More measures",
    "hard-contexts": "Hard contexts",
    "training": "The training file",
    "systems": "Comparing systems",
    "many-treebanks": "Many treebanks",
    "annotators": "Two annotators, or one treebank",
    "roles": "Semantic roles",
    "formats": "Formats and repairs",
    "figures": "Figures and notes",
    "projects": "Projects",
    "paper": "Results for a paper",
    "review": "Reviewing the gold",
    "correcting": "Correcting the gold",
    "command-line": "Command line",
    "api": "Python API",
    "installing": "Installing",
    "performance": "Performance",
    "architecture": "Architecture",
}
_OF_THE_TERMINAL = ("command-line", "api")
"""Their Ctrl+C is Ctrl+C on macOS too."""


class HelpWindow(QDialog):
    def __init__(self, window: QWidget, keys: str) -> None:
        super().__init__(window)
        self._keys = keys
        self.setWindowTitle("treeviewer Help")
        self.pages, self.text = QListWidget(), QTextBrowser(openLinks=False)
        self.pages.setAccessibleName("Pages")
        self.text.setAccessibleName("Manual")
        self.text.setSearchPaths([str(DOCS)])
        self.text.document().setDocumentMargin(14)
        self.pages.addItems(list(PAGES.values()))
        self.pages.setFixedWidth(self.pages.sizeHintForColumn(0) + 2 * EDGE)
        self.pages.currentRowChanged.connect(self._load)
        self.text.anchorClicked.connect(self._follow)
        self.setLayout(row(self.pages, self.text, spacing=0))
        self.resize(min(980, window.width() - 60), min(700, window.height() - 60))

    def show_page(self, name: str) -> None:
        self.pages.setCurrentRow(list(PAGES).index(name))
        self.show()
        self.raise_()

    def _load(self, index: int) -> None:
        name = list(PAGES)[index]
        source = self._keys if name == "keys" else (DOCS / f"{name}.md").read_text("utf-8")
        source = source if name in _OF_THE_TERMINAL else named_keys(source)
        # Pictures of the window would not fit here, and the reader has the real one at hand.
        lines = (line for line in source.splitlines() if not line.startswith(("![", "<!--")))
        self.text.document().setMarkdown(
            "\n".join(lines), QTextDocument.MarkdownFeature.MarkdownDialectGitHub
        )
        self._rule_tables()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _rule_tables(self) -> None:
        for table in self.text.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                look.setBorderBrush(colours()["edge"])
                look.setCellPadding(TIGHT + 1)
                look.setTopMargin(GAP)
                look.setBottomMargin(EDGE)
                table.setFormat(look)

    def _follow(self, url: QUrl) -> None:
        if (name := url.path().removesuffix(".md")) in PAGES:
            self.show_page(name)
