"""Naming, ordering and grouping the systems, and choosing which stand side by side."""

from collections.abc import Mapping
from functools import partial

from msgspec import Struct
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QLineEdit,
    QScrollArea,
    QWidget,
)

from treeviewer.base.errors import TreeviewerError, counted
from treeviewer.base.records import replace
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets.common import Chooser, ElidedLabel, column, label, row
from treeviewer.gui.widgets.controls import Button
from treeviewer.gui.widgets.palette import EDGE, GAP, TIGHT, WIDE
from treeviewer.project.file import Lineup
from treeviewer.workspace.naming import numbered, seed_groups
from treeviewer.workspace.workspace import Workspace

_HINT = "Files with the same group are runs of one system, and tables give their mean."
_ROWS_IN_VIEW = 10


def suggested_groups(workspace: Workspace) -> dict[str, tuple[str, ...]]:
    """The runs whose paths differ only by a seed, unless there are groups already."""
    runs = [run for run in workspace.own_runs if run.source.path]
    found = {} if workspace.inputs.lineup.groups else seed_groups([str(run.source.path) for run in runs])
    names = numbered(found, workspace.inputs.all_names)
    return {
        name: tuple(runs[at].name for at in places)
        for name, places in zip(names, found.values(), strict=True)
    }


def offer_text(groups: Mapping[str, tuple[str, ...]]) -> str:
    listed = ", ".join(f"{name} ({counted(len(runs), 'run')})" for name, runs in groups.items())
    return f"Some paths differ only by a seed. Make one system of each set of runs? {listed}."


def apply_lineup(session: Session, names: Mapping[str, str], lineup: Lineup) -> None:
    workspace, current = session.latest_workspace(), session.current.evaluation.name
    session.looks.also_shown = [names.get(name, name) for name in session.looks.also_shown]
    session.change(workspace=workspace.with_lineup(names, lineup), system=names.get(current, current))


def group_seeds(session: Session) -> None:
    workspace = session.latest_workspace()
    names = workspace.inputs.all_names
    lineup = replace(workspace.inputs.lineup, groups=suggested_groups(workspace)).among(names)
    apply_lineup(session, {name: name for name in names}, lineup)


class RunRow(Struct, frozen=True):
    old_name: str
    shown: QCheckBox
    name: QLineEdit
    group: QLineEdit
    file: ElidedLabel
    up: Button
    down: Button

    @property
    def system(self) -> str:
        return self.group.text().strip() or self.name.text().strip()


class SystemsDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent)
        self.setWindowTitle("Systems")
        self._session, workspace = session, session.current.workspace
        self._inputs = workspace.inputs
        self._seeds, lineup = suggested_groups(workspace), workspace.inputs.lineup
        systems, files = (
            lineup.systems(workspace.inputs.all_names),
            {run.name: run.source.location for run in workspace.runs},
        )
        self.rows = [
            self._row(
                run, name if name in lineup.groups else "", files.get(run, ""), name not in lineup.hidden
            )
            for name, runs in systems.items()
            for run in runs
        ]
        # The baseline is held by one of its runs, so that it outlasts any renaming.
        self._base = next((one for one in self.rows if one.system == lineup.baseline), None)
        self.baseline = Chooser("Baseline", self._choose_baseline, widest=260)
        self.by_seed = Button(
            "Group by seed", "Group the files whose paths differ only by a seed", self._group_seeds
        )
        self.by_seed.setVisible(bool(self._seeds))
        self.message = label(wrap=True, soft=True)
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: apply_lineup(session, *self._chosen()))
        self._grid, table, scroller = QGridLayout(), QWidget(), QScrollArea(widgetResizable=True)
        self._grid.setHorizontalSpacing(GAP)
        self._grid.setVerticalSpacing(TIGHT)
        for at, (title, share) in enumerate((("Shown", 0), ("Name", 3), ("Group", 2), ("File", 4))):
            self._grid.addWidget(label(title, soft=True), 0, at)
            self._grid.setColumnStretch(at, share)
        table.setLayout(column(self._grid, None))
        scroller.setWidget(table)
        scroller.setFrameShape(QScrollArea.Shape.NoFrame)
        below = row(label("Baseline"), self.baseline, None, self.by_seed, spacing=GAP)
        self.setLayout(
            column(scroller, below, self.message, self.buttons, margin=EDGE, spacing=WIDE, grow=scroller)
        )
        self._place()
        lines = len(self.rows) + 1
        scroller.setMinimumSize(
            680, table.sizeHint().height() * min(lines, _ROWS_IN_VIEW + 1) // lines + TIGHT
        )

    def _row(self, name: str, group: str, file: str, shown: bool) -> RunRow:
        up, down = (
            Button(arrow, f"Move {way}", partial(self._move, name, step), look="flat")
            for arrow, way, step in (("↑", "up", -1), ("↓", "down", 1))
        )
        path = ElidedLabel(soft=True, cut=Qt.TextElideMode.ElideLeft)
        path.show_text(file)
        one = RunRow(name, QCheckBox(), QLineEdit(name), QLineEdit(group), path, up, down)
        one.shown.setChecked(shown)
        one.shown.toggled.connect(partial(self._show_system, one))
        for widget, title in ((one.shown, "Shown"), (one.name, "Name"), (one.group, "Group")):
            widget.setAccessibleName(f"{title}, {name}")
        for field in (one.name, one.group):
            field.textChanged.connect(lambda _: self._check())
        return one

    def _place(self) -> None:
        previous: QWidget = self
        for line, one in enumerate(self.rows, 1):
            for at, widget in enumerate((one.shown, one.name, one.group, one.file, one.up, one.down)):
                self._grid.removeWidget(widget)
                self._grid.addWidget(widget, line, at)
                self.setTabOrder(previous, previous := widget)
        self._check()

    def _move(self, name: str, step: int) -> None:
        """A whole system moves, with all its runs."""
        systems = list(dict.fromkeys(one.system for one in self.rows))
        at = systems.index(next(one.system for one in self.rows if one.old_name == name))
        systems.insert(max(at + step, 0), systems.pop(at))
        self.rows.sort(key=lambda one: systems.index(one.system))
        self._place()

    def _show_system(self, toggled: RunRow, shown: bool) -> None:
        for one in self.rows:
            if one.system == toggled.system:
                with QSignalBlocker(one.shown):
                    one.shown.setChecked(shown)

    def _group_seeds(self) -> None:
        group_of = {run: group for group, runs in self._seeds.items() for run in runs}
        for one in self.rows:
            one.group.setText(group_of.get(one.old_name, one.group.text()))

    def _choose_baseline(self, system: str) -> None:
        self._base = next(one for one in self.rows if one.system == system)

    def _chosen(self) -> tuple[dict[str, str], Lineup]:
        names = {one.old_name: one.name.text().strip() for one in self.rows}
        groups: dict[str, tuple[str, ...]] = {}
        for one in self.rows:
            if group := one.group.text().strip():
                groups[group] = (*groups.get(group, ()), names[one.old_name])
        shown = {one.system for one in self.rows if one.shown.isChecked()}
        hidden = tuple(dict.fromkeys(one.system for one in self.rows if one.system not in shown))
        return names, Lineup(groups, self._base.system if self._base else None, hidden)

    def _check(self) -> None:
        names, lineup = self._chosen()
        self.baseline.offer({one.system: one.system for one in self.rows})
        self.baseline.select((self._base or self.rows[0]).system)
        fault = ""
        try:
            self._inputs.renamed(names, lineup)
        except TreeviewerError as error:
            fault = str(error)
        self.message.setText(fault or _HINT)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(not fault)
