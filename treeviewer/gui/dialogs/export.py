"""Exporting the diagram, with a preview of exactly what will be written."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, QRectF, Qt, QTimer
from PySide6.QtGui import QBrush, QColor, QGuiApplication, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QPushButton, QSpinBox, QWidget

from treeviewer.base.errors import counted
from treeviewer.base.files import format_of
from treeviewer.figures.figure import Figure
from treeviewer.figures.layout import LAYOUTS, Style
from treeviewer.figures.options import PIXELS_PER_CM, WIDTH_TITLES, FigureOptions
from treeviewer.figures.qt.exporting import (
    FORMATS,
    as_image,
    export_many,
    figure_of,
    numbered_paths,
    paint,
    render,
)
from treeviewer.gui.diagram.scenes import Subject
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import Chooser, column, label, row
from treeviewer.gui.widgets.guard import Guarded
from treeviewer.gui.widgets.saving import save_in_background, suggested_path
from treeviewer.sentence.view import CELLS

_CROPS = {
    "": "Whole sentence",
    "errors": "From first to last error",
    "focus": "Only the errors",
    "word": "One word and its heads",
    "span": "A span of words",
}
_SWITCHES = {
    "notes": ("&Notes", True),
    "legend": ("Le&gend", True),
    "scores": ("Scores and &id", True),
    "matches": ("&Mark the matches", False),
    "greyscale": ("Gre&yscale", False),
    "transparent": ("&Transparent", False),
    "editable": ("Editable te&xt", False),
    "document": ("Whole &document", False),
    "separate": ("A PDF for eac&h match", False),
}
_ONLY_FOR = {"editable": "svg", "document": "tex", "separate": "pdf"}


def copy_figure(session: Session, options: FigureOptions | None = None) -> None:
    """Copy the figure as the window shows it, unless other options are given."""
    preferences, subject, sentence = session.preferences, Subject.of(session), session.cursor.sentence
    chosen = options or FigureOptions(
        Style(preferences.layout, tuple(preferences.rows)), "focus" if preferences.focus else None
    )

    def copied(image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        session.message.emit("Copied the figure.")

    session.tasks.submit(
        "copy", lambda: as_image(figure_of(subject.view(sentence), chosen), chosen), copied, step="Copying"
    )


def _switch(title: str, on: bool) -> QCheckBox:
    box = QCheckBox(title)
    box.setChecked(on)
    return box


class _Preview(Guarded, QWidget):
    image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor("#8a909b"))
            size = self.image.deviceIndependentSize()
            area = QRectF(
                (self.width() - size.width()) / 2,
                (self.height() - size.height()) / 2,
                size.width(),
                size.height(),
            )
            painter.fillRect(area, QColor("#ffffff"))
            painter.fillRect(area, QBrush(QColor("#d5d8de"), Qt.BrushStyle.Dense6Pattern))
            painter.drawImage(area.topLeft(), self.image)


class ExportDialog(Guarded, QDialog):
    def __init__(self, window: QWidget, session: Session) -> None:
        super().__init__(window)
        self.setWindowTitle("Export Figure")
        self._session, self._subject, self._sentence = session, Subject.of(session), session.cursor.sentence
        self._window = window
        self._timer = QTimer(self, singleShot=True, interval=30)
        self._timer.timeout.connect(self._refresh)
        self.preview, self.size_note, self.warning = _Preview(), label(soft=True), label(wrap=True)
        self.preview.setAccessibleName("Preview")
        self.preview.setMinimumSize(420, 260)
        form = self._controls()
        form.setHorizontalSpacing(10)
        self.shrink = QPushButton("Keep Only the Selected Word's &Arcs", autoDefault=False)
        self.shrink.clicked.connect(self._shrink)
        self.shrink.hide()
        matches = len(self._subject.state.order)
        self.save, self.copy = QPushButton("&Save…", default=True), QPushButton("&Copy", autoDefault=False)
        self.save_all = QPushButton(f"Save All {matches:,} List&ed…", autoDefault=False)
        close = QPushButton("Close", autoDefault=False)
        self.save_all.setEnabled(matches > 1)
        self.save.clicked.connect(lambda: self._ask_path(many=False))
        self.save_all.clicked.connect(lambda: self._ask_path(many=True))
        self.copy.clicked.connect(self._copy)
        close.clicked.connect(self.reject)
        right = column(
            self.preview,
            row(self.warning, self.shrink, grow=self.warning),
            row(self.size_note, None, self.save_all, self.copy, self.save, close),
            spacing=6,
            grow=self.preview,
        )
        layout = row(column(form, None), right, margin=10, spacing=12)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.resize(min(1100, window.width() - 60), min(560, window.height() - 60))
        self.finished.connect(lambda _: self._leave())

    def _controls(self) -> QFormLayout:
        session, remembered = self._session, self._session.preferences.figure
        preferences, span = session.preferences, session.current.workspace.gold.span(session.cursor.sentence)

        def chooser(name: str, choices: dict[str, str], value: object) -> Chooser:
            result = Chooser(name, lambda _: self._timer.start(), choices, 240)
            result.select(str(value) if value in choices else next(iter(choices)))
            return result

        ends = [
            word - span.start + 1
            for word in (session.cursor.span_start, session.cursor.word)
            if word is not None and word in span
        ]
        self.format = chooser("Format", FORMATS, remembered.get("format"))
        self.layouts = chooser("Layout", LAYOUTS, preferences.layout)
        self.crop = chooser(
            "Crop", _CROPS, "span" if len(ends) == 2 else "focus" if preferences.focus else ""
        )
        self.width_preset = chooser("Width", {"": "Natural"} | WIDTH_TITLES, remembered.get("width"))
        self.first, self.last = (
            QSpinBox(minimum=1, maximum=len(span), value=v)
            for v in (sorted(ends) if len(ends) == 2 else (1, len(span)))
        )
        self.word = QSpinBox(minimum=1, maximum=len(span), value=ends[-1] if ends else 1, prefix="word ")
        self.to = label("to")
        self.dpi = QSpinBox(minimum=48, maximum=1200, singleStep=48, suffix=" dpi", value=192)
        if isinstance(dpi := remembered.get("dpi"), int):
            self.dpi.setValue(min(max(dpi, 48), 1200))
        self.caption = QLineEdit(placeholderText="The sentence's own, if any")
        self.rows = {name: _switch(title, name in preferences.rows) for name, title in CELLS.items()}
        self.switches = {
            name: _switch(title, bool(remembered.get(name, on))) for name, (title, on) in _SWITCHES.items()
        }
        for spin, name in (
            (self.word, "Word"),
            (self.first, "First word"),
            (self.last, "Last word"),
            (self.dpi, "Resolution"),
        ):
            spin.setAccessibleName(name)
            spin.valueChanged.connect(lambda _: self._timer.start())
        for box in (*self.rows.values(), *self.switches.values()):
            box.toggled.connect(lambda _: self._timer.start())
        self.caption.textChanged.connect(lambda _: self._timer.start())
        form, rows = QFormLayout(), list(self.rows.values())
        form.addRow("&Format", self.format)
        form.addRow("&Layout", self.layouts)
        form.addRow("C&rop", self.crop)
        form.addRow("", row(self.word, self.first, self.to, self.last, None))
        form.addRow("&Width", self.width_preset)
        form.addRow("Res&olution", self.dpi)
        form.addRow("Ca&ption", self.caption)
        form.addRow("Rows", column(row(*rows[:2]), row(*rows[2:]), spacing=4))
        form.addRow("Options", column(*self.switches.values(), spacing=4))
        return form

    def options(self) -> FigureOptions:
        on = {name: box.isChecked() for name, box in self.switches.items()}
        first, last = sorted((self.first.value(), self.last.value()))
        crops: dict[str, int | tuple[int, int]] = {"span": (first, last), "word": self.word.value()}
        return FigureOptions(
            Style(
                self.layouts.value(),
                tuple(name for name, box in self.rows.items() if box.isChecked()),
                on["notes"],
            ),
            crops.get(self.crop.value(), self.crop.value() or None),
            on["legend"],
            on["scores"],
            self.caption.text() or None,
            on["greyscale"],
            on["transparent"],
            self.dpi.value(),
            self.width_preset.value() or None,
            not on["editable"],
            on["matches"],
        )

    def resizeEvent(self, event: object) -> None:
        self._timer.start()

    def _refresh(self) -> None:
        options, kind, subject, sentence = self.options(), self.format.value(), self._subject, self._sentence
        self.dpi.setEnabled(kind == "png")
        for widget in (self.word, self.first, self.to, self.last):
            widget.setVisible(self.crop.value() == ("word" if widget is self.word else "span"))
        for name, only in _ONLY_FOR.items():
            self.switches[name].setVisible(kind == only)
        room, ratio = self.preview.size(), self.devicePixelRatioF()

        def draw() -> tuple[Figure, QImage]:
            figure = figure_of(subject.view(sentence), options)
            scale = min((room.width() - 16) / figure.width, (room.height() - 16) / figure.height, 1.3) * ratio
            image = QImage(
                max(int(figure.width * scale), 1),
                max(int(figure.height * scale), 1),
                QImage.Format.Format_ARGB32_Premultiplied,
            )
            image.fill(Qt.GlobalColor.transparent)
            with QPainter(image) as painter:
                paint(painter, figure, options, scale)
            image.setDevicePixelRatio(ratio)
            return figure, image

        def show(drawn: tuple[Figure, QImage]) -> None:
            figure, self.preview.image = drawn
            width, height = (side * figure.scale(options) for side in (figure.width, figure.height))
            pixels = (
                f", {width * options.dpi / 96:,.0f} × {height * options.dpi / 96:,.0f} pixels"
                if kind == "png"
                else ""
            )
            self.size_note.setText(f"{width / PIXELS_PER_CM:.1f} × {height / PIXELS_PER_CM:.1f} cm{pixels}")
            self.warning.setText(f"⚠ {warning}" if (warning := figure.warning(options)) else "")
            self.shrink.setVisible(bool(warning) and self.crop.value() != "word")
            self.preview.update()

        self._session.tasks.submit("preview", draw, show)

    def _shrink(self) -> None:
        self.crop.select("word")
        if self.layouts.value() == "side-by-side":
            self.layouts.select("mirrored")
        self._timer.start()

    def _leave(self) -> None:
        self._timer.stop()
        self._session.tasks.drop("preview")
        settings: dict[str, str | bool | int] = {
            "format": self.format.value(),
            "width": self.width_preset.value(),
            "dpi": self.dpi.value(),
        }
        self._session.preferences.figure = {
            **settings,
            **{name: box.isChecked() for name, box in self.switches.items()},
        }

    def _copy(self) -> None:
        kind, options = self.format.value(), self.options()
        if kind in ("tex", "svg"):
            content = render(
                self._subject.view(self._sentence),
                options,
                kind,
                document=self.switches["document"].isChecked(),
            )
            data = QMimeData()
            data.setText(content.decode())
            if kind == "svg":
                data.setData("image/svg+xml", content)
            QGuiApplication.clipboard().setMimeData(data)
            self._session.message.emit("Copied the figure.")
        else:
            copy_figure(self._session, options)
        self.accept()

    def _ask_path(self, *, many: bool) -> None:
        session, subject, sentence, options = self._session, self._subject, self._sentence, self.options()
        kind, (document, separate) = (
            self.format.value(),
            (self.switches[name].isChecked() for name in ("document", "separate")),
        )
        workspace = subject.state.workspace

        def save_one(path: Path) -> None:
            save_in_background(
                session,
                path,
                lambda: render(subject.view(sentence), options, format_of(path, FORMATS), document=document),
            )

        def save_all(path: Path) -> None:
            # A span of IDs and a caption belong to one sentence.
            general = replace(
                options, crop=None if isinstance(options.crop, tuple | int) else options.crop, caption=None
            )
            sentences = subject.state.order.tolist()
            session.tasks.submit(
                f"export {path}",
                lambda: export_many(
                    sentences,
                    subject.view,
                    general,
                    path,
                    workspace.protected,
                    document=document,
                    separate=separate,
                ),
                lambda written: session.message.emit(
                    f"Saved {counted(len(sentences), 'figure')}: {written[0]}"
                    + (" and on" if len(written) > 1 else "")
                ),
                step="Drawing",
            )

        def ask_and_save_all(path: Path) -> None:
            is_one_file = path.suffix.lower() == ".pdf" and not separate
            sentences = subject.state.order.tolist()
            numbered = () if is_one_file else numbered_paths(path, sentences).values()
            prompts.ask_to_replace(window, numbered, lambda: save_all(path))

        window = self._window
        name = "figures" if many else f"sentence {workspace.gold.name_of(sentence)}"
        self.accept()
        prompts.ask_save(
            self._window,
            "Save Figure",
            suggested_path(session, name, kind),
            {kind: FORMATS[kind]} | FORMATS,
            ask_and_save_all if many else save_one,
        )
