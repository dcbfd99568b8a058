"""Qt menus and the help's list of keys, from the table of actions."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from treeviewer.base.text import markdown
from treeviewer.gui.actions.entries import Action, Menu
from treeviewer.gui.actions.menu_bar import MENUS
from treeviewer.gui.dialogs.command_palette import Command
from treeviewer.gui.frame import Frame
from treeviewer.gui.widgets.common import menu_text
from treeviewer.gui.widgets.keys import named_keys
from treeviewer.project.notes import VERDICTS

_IN_THE_DIAGRAM = {
    "Select the next word": "Left, Right",
    "Extend the selection": "Shift+Left, Shift+Right, Shift+click",
    "Next or previous sentence": "Down, Up",
    "Move the word's note": "Ctrl+arrows",
    "Zoom": "Ctrl+wheel",
    "Pan, or move a note": "drag",
    "Edit a note, or add one to a word": "double click",
}


def _plain(title: str) -> str:
    return re.sub("&(.)", r"\1", title)


class Menus:
    def __init__(self, window: Frame) -> None:
        self._window = window
        self._made: list[tuple[Action | Menu, QAction]] = []
        self.named: dict[str, QAction] = {}
        self.top = {_plain(menu.title): window.menuBar().addMenu(menu.title) for menu in MENUS}
        for menu in MENUS:
            self._fill(self.top[_plain(menu.title)], menu)

    def _fill(self, widget: QMenu, menu: Menu) -> None:
        self._made.append((menu, widget.menuAction()))
        widget.setToolTipsVisible(True)
        for rare in menu.in_palette:
            self._made.append((rare, self._add(self._window, rare)))  # The window listens for its keys.
        if callable(entries := menu.entries):
            widget.aboutToShow.connect(lambda: self._refill(widget, entries(self._window)))
            return
        for entry in entries:
            if isinstance(entry, Menu):
                self._fill(widget.addMenu(entry.title), entry)
            elif entry:
                self._made.append((entry, self._add(widget, entry)))
            else:
                widget.addSeparator()

    def _refill(self, widget: QMenu, entries: Iterable[Action | None]) -> None:
        widget.clear()
        for entry in entries:
            self._update(entry, self._add(widget, entry)) if entry else widget.addSeparator()

    def _add(self, widget: QWidget, entry: Action) -> QAction:
        action = widget.addAction(entry.title)
        action.setShortcuts([QKeySequence(key) for key in entry.keys.split()])
        action.setCheckable(entry.checked is not None)
        action.setToolTip(entry.help)
        action.triggered.connect(lambda: self._run(entry))
        if entry.name:
            self.named[entry.name] = action
        return action

    def _update(self, entry: Action | Menu, action: QAction) -> None:
        enabled = entry.enabled(self._window)
        action.setEnabled(enabled)
        action.setVisible(enabled or not entry.optional)
        if isinstance(entry, Action) and entry.name in VERDICTS and (state := self._window.session.state):
            action.setText(menu_text(state.evaluation.sides.verdict(entry.name)))
        if isinstance(entry, Action) and entry.checked:
            action.setChecked(enabled and entry.checked(self._window))

    def update(self) -> None:
        for entry, action in self._made:
            self._update(entry, action)

    def _run(self, entry: Action) -> None:
        entry.run(self._window)
        self.update()

    def commands(
        self,
        menus: Iterable[Action | Menu | None] = MENUS,
        place: tuple[str, ...] = (),
        *,
        in_menu: bool = True,
    ) -> Iterator[Command]:
        """All that can be done now."""
        for entry in menus:
            if entry is None or not entry.enabled(self._window):
                continue
            if isinstance(entry, Action):
                keys = named_keys(next(iter(entry.keys.split()), ""))
                yield Command(
                    _plain(entry.title), " › ".join(place), keys, partial(self._run, entry), in_menu
                )
            else:
                entries = entry.entries(self._window) if callable(entry.entries) else entry.entries
                inside = (*place, _plain(entry.title))
                yield from self.commands(entries, inside)
                yield from self.commands(entry.in_palette, inside, in_menu=False)


def actions_of(menu: Menu) -> Iterator[Action]:
    for entry in () if callable(menu.entries) else (*menu.entries, *menu.in_palette):
        if isinstance(entry, Menu):
            yield from actions_of(entry)
        elif entry:
            yield entry


def keys_page() -> str:
    sections = {
        menu.title: {
            action.title: ", ".join(action.keys.split()) for action in actions_of(menu) if action.keys
        }
        for menu in MENUS
    }
    lines = [
        "# Keys",
        "",
        "Single-letter keys work whenever you are not typing text. In a table, Enter opens the cell.",
        named_keys("Ctrl+K finds any command by its name, including commands that are not in a menu."),
    ]
    for title, keys in ({"In the diagram": _IN_THE_DIAGRAM} | sections).items():
        if keys:
            lines += ["", f"## {title.replace('&', '')}", "", "| Action | Keys |", "|:--|:--|"]
            lines += [
                f"| {name.replace('&', '').removesuffix('…')} | {markdown(named_keys(key))} |"
                for name, key in keys.items()
            ]
    return "\n".join(lines) + "\n"
