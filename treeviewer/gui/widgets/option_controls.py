"""The controls of a form, from the annotated fields of a record."""

from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QSpinBox

from treeviewer.base.options import Option, natural
from treeviewer.gui.widgets.common import Chooser


class OptionControls:
    """A check box, a list, a number or a line of text for each option that has a label."""

    def __init__(self, options: Iterable[Option], changed: Callable[[], None]) -> None:
        self.options = {option.name: option for option in options if option.label}
        self.switches: dict[str, QCheckBox] = {}
        self.choosers: dict[str, Chooser] = {}
        self.numbers: dict[str, QSpinBox] = {}
        self.texts: dict[str, QLineEdit] = {}
        for name, option in self.options.items():
            if option.is_switch:
                self.switches[name] = QCheckBox(option.label)
                self.switches[name].setToolTip(option.hint)
                self.switches[name].setChecked(bool(option.default) != bool(option.opposite))
                self.switches[name].toggled.connect(lambda _: changed())
            elif option.choices:
                choices = {"": option.hint, **option.choices} if option.default is None else option.choices
                self.choosers[name] = Chooser(option.title, lambda _: changed(), choices, 240)
                self.choosers[name].select(option.default or "")
            elif option.parse is natural:
                self.numbers[name] = QSpinBox(maximum=1 << 30, value=option.default or 0)
                self.numbers[name].valueChanged.connect(lambda _: changed())
            else:
                self.texts[name] = QLineEdit(placeholderText=option.hint)
                self.texts[name].textChanged.connect(lambda _: changed())
        self.widgets = self.switches | self.choosers | self.numbers | self.texts

    def value(self, name: str) -> Any:
        option = self.options[name]
        if name in self.switches:
            return self.switches[name].isChecked() != bool(option.opposite)
        if name in self.numbers:
            box = self.numbers[name]
            return None if box.value() == box.minimum() and option.default is None else box.value()
        text = self.choosers[name].value() if name in self.choosers else self.texts[name].text()
        return option.parse(text) if text else option.default

    def values(self) -> dict[str, Any]:
        return {name: self.value(name) for name in self.options}

    def settings(self) -> dict[str, str | bool | int]:
        """What is worth remembering. A text belongs to one export, so it is left out."""
        return {
            **{self.options[name].opposite or name: box.isChecked() for name, box in self.switches.items()},
            **{name: chooser.value() for name, chooser in self.choosers.items()},
            **{name: box.value() for name, box in self.numbers.items()},
        }

    def restore(self, settings: dict[str, str | bool | int]) -> None:
        for name, switch in self.switches.items():
            switch.setChecked(bool(settings.get(self.options[name].opposite or name, switch.isChecked())))
        for name, chooser in self.choosers.items():
            if settings.get(name) in self.options[name].choices:
                chooser.select(str(settings[name]))
        for name, box in self.numbers.items():
            if isinstance(number := settings.get(name), int):
                box.setValue(min(max(number, box.minimum()), box.maximum()))
