"""The options of the export dialog. The rare ones are behind More."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QGridLayout, QWidget

from treeviewer.base.options import Option
from treeviewer.diagram.layouts.layout import Layout
from treeviewer.diagram.layouts.registry import LAYOUTS, STACKED, layout_named
from treeviewer.diagram.options import FIGURE_OPTIONS, PAPER_WIDTHS, Crop, FigureOptions
from treeviewer.diagram.qt.exporting import FORMATS
from treeviewer.diagram.sentence.cells import READING_AIDS, ROW_TITLES, misc_rows
from treeviewer.gui.state.preferences import Preferences
from treeviewer.gui.widgets.common import Chooser, column, row
from treeviewer.gui.widgets.controls import Button
from treeviewer.gui.widgets.option_controls import OptionControls
from treeviewer.scoring.tag_differences import CELLS
from treeviewer.treebank.treebank import Treebank

_PRINT_DPI = 600
_CROPS = {
    "mistake": "Folded to fit",
    "chosen": "The words clicked in the preview",
    "": "The whole sentence",
    "errors": "From first to last error",
    "focus": "Only the errors",
}
_OF_THE_FILE = [
    Option(name="document", label="Whole &document", is_switch=True, rare=True, only_for=("tex",)),
    Option(name="separate", label="A PDF for eac&h match", is_switch=True, rare=True, only_for=("pdf",)),
]


def _grid(boxes: list[QCheckBox]) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(4)
    for at, box in enumerate(boxes):
        grid.addWidget(box, *divmod(at, 2))
    return grid


class FigureForm(QWidget):
    changed = Signal()

    def __init__(self, preferences: Preferences, gold: Treebank) -> None:
        super().__init__()
        self._preferences, remembered = preferences, preferences.figure
        self.format = self._chooser("Format", FORMATS, remembered.get("format"))
        titles = {name: layout.title for name, layout in LAYOUTS.items()}
        self.layouts = self._chooser("Layout", titles, remembered.get("layout", preferences.layout))
        self.crop = self._chooser("Words", _CROPS, None)
        self.controls = controls = OptionControls([*FIGURE_OPTIONS, *_OF_THE_FILE], self.changed.emit)
        self.width_preset, self.caption = controls.choosers["width"], controls.texts["caption"]
        dpi = controls.numbers["dpi"]
        dpi.setRange(48, 1200)
        dpi.setSingleStep(48)
        dpi.setSuffix(" dpi")
        dpi.setAccessibleName("Resolution")
        shown = preferences.rows_for(gold)
        # Only a row that was switched in this dialog is remembered, so that glosses still show by themselves.
        self._in_window = shown
        offered = dict.fromkeys([*CELLS, *(name for name in misc_rows(gold) if name in READING_AIDS), *shown])
        self.rows = {
            name: self._switch(ROW_TITLES.get(name, name), bool(remembered.get(f"row {name}", name in shown)))
            for name in offered
        }
        # The window's query was asked to find the sentence, so its matches start unmarked.
        controls.restore({"matches": False, "translation": True, "highlight": True})
        usual = controls.values()
        # In settings of version 0.1.0, one switch stood for all three.
        controls.restore(
            dict.fromkeys(("sentence_id", "signature"), remembered.get("scores", True)) | remembered
        )
        self._rare = QWidget()
        self.more = Button("More", "More options", self._toggle_more, look="link")
        self._arrange()
        self.width_preset.activated.connect(self._suit_the_width)
        self.width_preset.activated.connect(self._clean_for_paper)
        self.format.activated.connect(self._follow_format)
        self._suit_the_width()
        self._follow_format()
        # What changes the figure must not be hidden.
        if all(
            controls.value(name) == usual[name] for name in controls.switches if controls.options[name].rare
        ):
            self._rare.hide()
        self.more.setText("More" if self._rare.isHidden() else "Less")

    @property
    def chosen_layout(self) -> Layout:
        return layout_named(self.layouts.value())

    def _chooser(self, name: str, choices: dict[str, str], value: object) -> Chooser:
        result = Chooser(name, lambda _: self.changed.emit(), choices, 240)
        result.select(str(value) if value in choices else next(iter(choices)))
        return result

    def _switch(self, title: str, on: bool) -> QCheckBox:
        box = QCheckBox(title)
        box.setChecked(on)
        box.toggled.connect(self.changed)
        return box

    def _arrange(self) -> None:
        form, rare = QFormLayout(), QFormLayout(self._rare)
        form.addRow("&Format", self.format)
        form.addRow("&Layout", self.layouts)
        form.addRow("Wo&rds", self.crop)
        rare.addRow("Rows", _grid(list(self.rows.values())))
        options, switches = self.controls.options, self.controls.switches
        for name, control in self.controls.widgets.items():
            if name == "width":  # It comes first, since the layout and the words follow from it.
                form.insertRow(1, options[name].label, control)
            elif name not in switches:
                (rare if options[name].rare else form).addRow(options[name].label, control)
        form.addRow("Show", _grid([box for name, box in switches.items() if not options[name].rare]))
        rare.addRow(
            "Options", column(*(box for name, box in switches.items() if options[name].rare), spacing=4)
        )
        for layout in (form, rare):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(8)
        self.setLayout(column(form, row(self.more, None), self._rare, None, spacing=12))

    def _toggle_more(self) -> None:
        self._rare.setVisible(self._rare.isHidden())
        self.more.setText("More" if self._rare.isHidden() else "Less")

    def _suit_the_width(self) -> None:
        """Half a column holds no three words."""
        if self.width_preset.value() == "column" and self.chosen_layout.has_panes:
            self.layouts.select(STACKED.name)

    def _clean_for_paper(self) -> None:
        is_clean = self.width_preset.value() in PAPER_WIDTHS
        self.controls.restore({"highlight": not is_clean, "signature": not is_clean and self.is_on("scores")})
        if is_clean and (dpi := self.controls.numbers["dpi"]).value() == FigureOptions().dpi:
            dpi.setValue(_PRINT_DPI)

    def _follow_format(self) -> None:
        for name, control in self.controls.widgets.items():
            acts = self.controls.options[name].acts_on(self.format.value())
            if name in self.controls.switches:
                control.setVisible(acts)
            else:
                control.setEnabled(acts)

    def is_on(self, name: str) -> bool:
        return self.controls.switches[name].isChecked()

    def options(self, crop: Crop) -> FigureOptions:
        rows = tuple(name for name, box in self.rows.items() if box.isChecked())
        return FigureOptions.of(
            self.controls.values() | {"layout": self.layouts.value(), "rows": rows, "crop": crop}
        )

    def remember(self, *, was_exported: bool) -> None:
        """Until a figure is exported, its layout and rows follow the window's."""
        remembered = self._preferences.figure
        remembered |= {"format": self.format.value(), **self.controls.settings()}
        if was_exported:
            remembered["layout"] = self.layouts.value()
            for name, box in self.rows.items():
                if f"row {name}" in remembered or box.isChecked() != (name in self._in_window):
                    remembered[f"row {name}"] = box.isChecked()
