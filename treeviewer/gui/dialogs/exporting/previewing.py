"""What the export dialogs share: a form beside a preview that follows it, and the buttons."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QDialog, QLayout, QPushButton, QWidget

from treeviewer.gui.dialogs.exporting.keeping import Keeper
from treeviewer.gui.dialogs.exporting.preview import Preview
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import column, row
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.palette import EDGE, GAP


class PreviewDialog(Guarded, QDialog):
    def __init__(self, window: QWidget, session: Session, keeper: Keeper, title: str) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self._window, self._session, self._keeper = window, session, keeper
        self._timer = QTimer(self, singleShot=True, interval=30)
        self._timer.timeout.connect(self._refresh)
        self.preview, self.keep = Preview(), QCheckBox("&Keep in the project")
        self.keep.setToolTip(
            "The project remembers this export, so that Write Kept Exports can update it when the files "
            "change"
        )
        self.save, self.copy = QPushButton("&Save…", default=True), QPushButton("&Copy", autoDefault=False)
        self.save.clicked.connect(lambda: self._ask_path())
        self.copy.clicked.connect(self._copy)
        self.resize(min(1100, window.width() - 60), min(600, window.height() - 60))
        self.finished.connect(lambda _: self._leave())

    def _lay_out(self, form: QWidget | QLayout, *below: QWidget | QLayout, beside_buttons: QLayout) -> None:
        close = QPushButton("Close", autoDefault=False)
        close.clicked.connect(self.reject)
        buttons = row(beside_buttons, self.copy, close, self.save, spacing=GAP)
        right = column(self.preview, *below, buttons, spacing=GAP, grow=self.preview)
        self.setLayout(whole := row(form, right, margin=EDGE, spacing=EDGE))
        buttons.setStretch(0, 1)
        whole.setStretch(1, 1)

    def _refresh(self) -> None:
        """Draw the preview, as a task of the channel "preview"."""
        raise NotImplementedError

    def _copy(self) -> None:
        raise NotImplementedError

    def _ask_path(self) -> None:
        raise NotImplementedError

    def _leave(self) -> None:
        self._timer.stop()
        self._session.tasks.drop("preview")
