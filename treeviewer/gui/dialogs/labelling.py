"""Running the reference role labeller on the open trees."""

from pathlib import Path

from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDoubleSpinBox,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QTabWidget,
    QWidget,
)

from treeviewer.base.files import protect_inputs
from treeviewer.base.outputs import write_output
from treeviewer.formats.reading import ReadOptions, read_treebank
from treeviewer.formats.source import Source
from treeviewer.gui.dialogs.opening import with_browser
from treeviewer.gui.state.files import Files
from treeviewer.gui.state.session import Session
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.chart_view import ChartView
from treeviewer.gui.widgets.common import Chooser, column, row
from treeviewer.gui.widgets.saving import suggested_path
from treeviewer.gui.widgets.sheet_view import SheetView
from treeviewer.roles.features import FEATURES
from treeviewer.roles.labeller.model import Labeller
from treeviewer.roles.labeller.options import (
    ARGUMENTS,
    DISTRIBUTION_COUNTS,
    MAX_CLUSTERS,
    METHODS,
    LabellerOptions,
)
from treeviewer.roles.labeller.writing import write_roles
from treeviewer.tables.roles.labeller import distribution_sheet, identification_sheet, signed_by
from treeviewer.tables.sheets.sheet import Sheet


def ask_to_label(window: QWidget, session: Session, files: Files) -> None:
    workspace = session.current.workspace
    train = QLineEdit(
        str(workspace.inputs.train.path or "") if workspace.inputs.train else "",
        placeholderText="A treebank with roles",
    )
    trees = {"": "The gold's"} | {
        one.name: one.name for one in workspace.evaluations if one.has_roles and not one.is_alone
    }
    choosers = {
        "&Trees": trees,
        "&Method": METHODS,
        "&Arguments": ARGUMENTS,
        "&Distributions": {str(count): str(count) for count in DISTRIBUTION_COUNTS},
        "&Without": {"": "Every feature is used"} | {name: name for name in FEATURES},
    }
    on, method, arguments, distributions, without = (
        Chooser(name[1:], lambda _: None, choices, 400) for name, choices in choosers.items()
    )
    threshold, clusters = (
        QDoubleSpinBox(maximum=1, singleStep=0.05, value=0.5),
        QSpinBox(maximum=MAX_CLUSTERS),
    )
    text = QPlainTextEdit(tabChangesFocus=True, placeholderText="Optional: parsed text for the clusters")
    text.setMaximumHeight(48)
    output = QLineEdit(str(suggested_path(session, "roles labelled", "conllu")))
    tables = QCheckBox("Show coverage, accuracy and the threshold curve")
    fields: list[tuple[str, QWidget]] = [("T&rain on", with_browser(window, session, train, "Training file"))]
    fields += zip(choosers, (on, method, arguments, distributions, without), strict=True)
    fields += [
        ("T&hreshold", threshold),
        ("&Clusters", clusters),
        ("More te&xt", with_browser(window, session, text, "Parsed text")),
        ("&Save as", output),
        ("", tables),
    ]

    def start() -> None:
        settings = (
            method.value(),
            arguments.value(),
            int(distributions.value()),
            tuple(filter(None, [without.value()])),
        )
        numbers, wants_tables = (clusters.value(), threshold.value()), tables.isChecked()
        sources = [
            Source.of(name.strip())
            for name in (train.text(), *text.toPlainText().splitlines())
            if name.strip()
        ]
        run = workspace.evaluation(on.value()).run if on.value() else None
        source, given = (run.source, run.alignment.system) if run else (workspace.inputs.gold, workspace.gold)
        encoding = workspace.inputs.options.encoding_of(is_gold=source is workspace.inputs.gold)
        reading = ReadOptions(gold_encoding=workspace.inputs.options.gold_encoding)
        path = Path(output.text().strip()).absolute()
        # An earlier result of the labeller may be written again, even while it is open.
        inputs = [
            file
            for file in (*workspace.protected, *(s.path for s in sources))
            if file and file not in workspace.labellers
        ]

        def work() -> tuple[Labeller, list[Sheet]]:
            protect_inputs(path, inputs)
            training, *extra = (read_treebank(one, is_gold=True, options=reading) for one in sources)
            labeller = Labeller(training, LabellerOptions(*settings, *numbers), extra)
            sheets = [
                signed_by(labeller, make(labeller, workspace.gold))
                for make in (distribution_sheet, identification_sheet)
                if wants_tables
            ]
            write_output(path, write_roles(source, given, labeller.label(given), encoding))
            return labeller, sheets

        def done(result: tuple[Labeller, list[Sheet]]) -> None:
            if session.current.workspace.revisions.opening == workspace.revisions.opening:
                files.add_systems([str(path)], labellers={**workspace.labellers, path: result[0]})
            session.message.emit(f"Saved {path}.")
            if result[1]:
                _show_tables(window, session, result[1])

        others = [] if path in workspace.labellers else [path]
        prompts.ask_to_replace(
            window, others, lambda: session.tasks.submit("label", work, done, step="Labelling")
        )

    dialog = prompts.Form(window, "Label Roles", fields, start, "Label")
    dialog.ok.setEnabled(bool(train.text()))
    train.textChanged.connect(lambda name: dialog.ok.setEnabled(bool(name.strip())))
    prompts.present(dialog)


def _show_tables(window: QWidget, session: Session, sheets: list[Sheet]) -> None:
    dialog, tabs = QDialog(window), QTabWidget()
    dialog.setWindowTitle("The Labeller on the Gold Trees")
    for sheet in sheets:
        page, table = QWidget(), SheetView(sheet.title, session)
        table.show_sheet(sheet)
        page.setLayout(layout := row(table))
        if sheet.chart:
            layout.addWidget(chart := ChartView(session), 1)
            chart.show_chart(sheet.chart)
        tabs.addTab(page, sheet.title)
    dialog.setLayout(column(tabs))
    dialog.resize(900, 480)
    dialog.finished.connect(lambda _: session.tasks.drop("chart"))
    prompts.present(dialog)
