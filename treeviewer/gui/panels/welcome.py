"""What the window shows before any file is open."""

from collections.abc import Callable
from pathlib import PurePath

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLabel, QPushButton

from treeviewer.base.packaged import RESOURCES
from treeviewer.base.text import visible
from treeviewer.gui.state.files import Files
from treeviewer.gui.widgets.common import column, label, row, tooltip
from treeviewer.gui.widgets.controls import Button, Surface
from treeviewer.gui.widgets.keys import named_keys


def recent_title(files: list[str]) -> str:
    first = PurePath(files[0])
    more = f" and {len(files) - 2} more" if len(files) > 2 else ""
    return f"{first.parent.name}/{first.name}" + (
        f"  ·  {PurePath(files[1]).name}{more}" if len(files) > 1 else ""
    )


class Welcome(Surface):
    def __init__(self, files: Files, recent: list[list[str]], open_files: Callable[[], None]) -> None:
        super().__init__()
        icon, title = QLabel(), label("treeviewer", size=2.4, bold=True)
        icon.setPixmap(QIcon(str(RESOURCES / "icon.svg")).pixmap(72, 72))
        self.open, self.sample = QPushButton("Open Gold and Predicted…"), QPushButton("Open Sample")
        self.open.clicked.connect(lambda: open_files())
        self.sample.clicked.connect(lambda: files.open_sample())
        for big in (self.open, self.sample):
            big.setMinimumSize(200, 38)
        self.open.setDefault(True)
        self.sample.setAutoDefault(True)
        hint = label(
            (
                f"Or drop files here, or paste trees with {named_keys('Ctrl+V')}.\nCoNLL-U, CoNLL-X, "
                "CoNLL-2009 and more; compressed files too."
            ),
            soft=True,
        )
        parts: list[QLabel | QPushButton] = [icon, title, label("See where a dependency parser goes wrong.")]
        self.recent = []
        for paths in recent[:5]:
            entry = Button(visible(recent_title(paths)), look="link")
            entry.setToolTip(tooltip("\n".join(paths)))
            entry.clicked.connect(lambda _=False, paths=paths: files.open_paths(paths))
            self.recent.append(entry)
        heading = label("Recent" if recent else "", bold=True)
        for text in (*parts, hint, heading):
            if isinstance(text, QLabel):
                text.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        buttons = row(None, self.open, self.sample, None, margin=12, spacing=10)
        below = column(*(row(None, entry, None) for entry in self.recent), spacing=6)
        self.setLayout(column(None, *parts, buttons, hint, label(), heading, below, None, spacing=6))
