"""The options of the export dialog. The rare ones are behind More."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QLineEdit, QSpinBox, QWidget

from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.options import WIDTH_TITLES, Crop, FigureOptions
from treeviewer.diagram.qt.exporting import FORMATS
from treeviewer.diagram.style import Style
from treeviewer.gui.state.preferences import Preferences
from treeviewer.gui.widgets.common import Chooser, column, row
from treeviewer.gui.widgets.controls import Button
from treeviewer.scoring.tag_differences import CELLS

_CROPS = {
    "mistake": "Folded to fit",
    "chosen": "Those that I chose",
    "": "The whole sentence",
    "errors": "From first to last error",
    "focus": "Only the errors",
}
_SHOWN = {
    "title": "&Title",
    "scores": "Sc&ores",
    "sentence_id": "Sentence &id",
    "signature": "Signat&ure",
    "legend": "Le&gend",
    "counts": "Counts",
    "notes": "&Notes",
    "highlight": "Selection",
}
_RARE = {
    "matches": "&Mark the matches",
    "greyscale": "Gre&yscale",
    "transparent": "Transparent",
    "editable": "Editable te&xt",
    "document": "Whole &document",
    "separate": "A PDF for eac&h match",
}
_ONLY_FOR = {"editable": "svg", "document": "tex", "separate": "pdf"}
_HELP = {
    "signature": "How the scores were computed. When off, it is in the file's metadata",
    "counts": "How many errors each fold hides",
    "highlight": "The yellow mark on the selected word and its arcs",
}


def _grid(boxes: list[QCheckBox]) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(4)
    for at, box in enumerate(boxes):
        grid.addWidget(box, *divmod(at, 2))
    return grid


class FigureForm(QWidget):
    changed = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences, remembered = preferences, preferences.figure
        self.format = self._chooser("Format", FORMATS, remembered.get("format"))
        self.width_preset = self._chooser(
            "Width", {"": "As on screen"} | WIDTH_TITLES, remembered.get("width")
        )
        self.layouts = self._chooser("Layout", LAYOUTS, preferences.layout)
        self.crop = self._chooser("Words", _CROPS, None)
        self.caption = QLineEdit(placeholderText="The sentence's own, if any")
        self.caption.textChanged.connect(self.changed)
        self.dpi = QSpinBox(minimum=48, maximum=1200, singleStep=48, suffix=" dpi", value=192)
        if isinstance(dpi := remembered.get("dpi"), int):
            self.dpi.setValue(min(max(dpi, 48), 1200))
        self.dpi.setAccessibleName("Resolution")
        self.dpi.valueChanged.connect(self.changed)
        self.rows = {name: self._switch(title, name in preferences.rows) for name, title in CELLS.items()}
        # In settings of version 0.1.0, one switch stood for all three.
        stored = dict.fromkeys(("sentence_id", "signature"), remembered.get("scores", True)) | remembered
        self.switches = {
            name: self._switch(title, bool(stored.get(name, name in _SHOWN)), _HELP.get(name, ""))
            for name, title in (_SHOWN | _RARE).items()
        }
        self._rare = QWidget()
        self.more = Button("More", "More options", self._toggle_more, look="link")
        self._arrange()
        self.width_preset.activated.connect(self._suit_the_width)
        self.format.activated.connect(self._follow_format)
        self._suit_the_width()
        self._follow_format()
        # What changes the figure must not be hidden.
        if not any(self.is_on(name) for name in _RARE):
            self._rare.hide()
        self.more.setText("More" if self._rare.isHidden() else "Less")

    def _chooser(self, name: str, choices: dict[str, str], value: object) -> Chooser:
        result = Chooser(name, lambda _: self.changed.emit(), choices, 240)
        result.select(str(value) if value in choices else next(iter(choices)))
        return result

    def _switch(self, title: str, on: bool, help: str = "") -> QCheckBox:
        box = QCheckBox(title)
        box.setChecked(on)
        box.setToolTip(help)
        box.toggled.connect(self.changed)
        return box

    def _arrange(self) -> None:
        form, rare = QFormLayout(), QFormLayout(self._rare)
        form.addRow("&Format", self.format)
        form.addRow("&Width", self.width_preset)
        form.addRow("&Layout", self.layouts)
        form.addRow("Wo&rds", self.crop)
        form.addRow("Ca&ption", self.caption)
        form.addRow("Show", _grid([self.switches[name] for name in _SHOWN]))
        rare.addRow("Rows", _grid(list(self.rows.values())))
        rare.addRow("Pixels", self.dpi)
        rare.addRow("Options", column(*(self.switches[name] for name in _RARE), spacing=4))
        for layout in (form, rare):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(8)
        self.setLayout(column(form, row(self.more, None), self._rare, None, spacing=12))

    def _toggle_more(self) -> None:
        self._rare.setVisible(self._rare.isHidden())
        self.more.setText("More" if self._rare.isHidden() else "Less")

    def _suit_the_width(self) -> None:
        """Half a column holds no three words."""
        if self.width_preset.value() == "column" and self.layouts.value() == "side-by-side":
            self.layouts.select("stacked")

    def _follow_format(self) -> None:
        self.dpi.setEnabled(self.format.value() == "png")
        for name, only in _ONLY_FOR.items():
            self.switches[name].setVisible(self.format.value() == only)

    def is_on(self, name: str) -> bool:
        return self.switches[name].isChecked()

    def options(self, crop: Crop) -> FigureOptions:
        on, rows = self.is_on, tuple(name for name, box in self.rows.items() if box.isChecked())
        return FigureOptions(
            Style(self.layouts.value(), rows, on("notes")),
            crop,
            legend=on("legend"),
            scores=on("scores"),
            caption=self.caption.text() or None,
            greyscale=on("greyscale"),
            transparent=on("transparent"),
            dpi=self.dpi.value(),
            width=self.width_preset.value() or None,
            outlines=not on("editable"),
            matches=on("matches"),
            title=on("title"),
            sentence_id=on("sentence_id"),
            signature=on("signature"),
            counts=on("counts"),
            highlight=on("highlight"),
        )

    def remember(self) -> None:
        self._preferences.figure = {
            "format": self.format.value(),
            "width": self.width_preset.value(),
            "dpi": self.dpi.value(),
            **{name: box.isChecked() for name, box in self.switches.items()},
        }
