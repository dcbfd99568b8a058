"""What the menu items do, where that takes more than one call."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QMessageBox

from treeviewer.base.errors import TreeviewerError, counted, quoted
from treeviewer.base.files import format_of
from treeviewer.base.options import Option, as_text
from treeviewer.base.version import __version__
from treeviewer.diagram.layouts.registry import LAYOUTS
from treeviewer.diagram.qt.exporting import draw_svg, png_bytes
from treeviewer.formats.source import Source
from treeviewer.formats.writing import as_conllu
from treeviewer.gui.dialogs.exporting.figure import ExportDialog
from treeviewer.gui.dialogs.exporting.table import TableExportDialog
from treeviewer.gui.dialogs.opening import receive
from treeviewer.gui.frame import Frame
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.saving import save_in_background, save_sheet, suggested_path
from treeviewer.tables.analysis import signed
from treeviewer.tables.listings import note_sheet, word_sheet
from treeviewer.tables.sheets.sheet import Sheet


def export_figure(window: Frame) -> None:
    prompts.present(
        ExportDialog(window, window.session, window.keeper, window.annotator, window.diagram.built)
    )


def export_analysis(window: Frame, *, chart: bool | None = None) -> None:
    """As a chart or as a table; unless that is said, as it is shown."""
    session, sheet, export = window.session, window.tables.table.sheet, window.tables.as_export()
    if sheet is None or export is None or (chart and sheet.chart is None):
        session.message.emit(
            "This table has no chart." if sheet and export else "There is no table to export yet."
        )
        return
    charted = window.tables.table.isHidden() if chart is None else chart

    def show(whole: Sheet) -> None:
        prompts.present(TableExportDialog(window, session, window.keeper, whole, export, chart=charted))

    session.tasks.submit("table to export", sheet.complete, show, step="Finding intervals")


def show_run_change(window: Frame) -> None:
    """Of the current system, or else of another that has changed."""
    changes, files = window.files.changes, window.files
    change = changes.get(window.session.current.evaluation.name) or next(iter(changes.values()))
    counts = {"fixed": change.fixed, "broken": change.broken}
    answers: dict[str, Callable[[], object]] = {
        f"{counted(count, 'Word')} {name.title()}": partial(files.compare_with_earlier, change, name)
        for name, count in counts.items()
        if count
    }
    if change.marked:
        answers["Show Notes"] = lambda: window.browser.show_tab("Notes")
    if window.session.store.project.exports:  # They still have the numbers of the earlier run.
        answers["Write Kept Exports"] = window.keeper.write
    window.run_banner.show_message("run", change.in_words(), answers, stays=True)


def _save(window: Frame, title: str, formats: dict[str, str], content: Callable[[Path], bytes | str]) -> None:
    def save(path: Path) -> None:
        save_in_background(window.session, path, lambda: content(path))

    prompts.ask_save(
        window, f"Save {title}", suggested_path(window.session, title, next(iter(formats))), formats, save
    )


def save_screenshot(window: Frame) -> None:
    image = window.grab().toImage()
    _save(window, "Screenshot", {"png": "PNG"}, lambda path: format_of(path, ["png"]) and png_bytes(image))


def save_report(window: Frame) -> None:
    state = window.session.current

    def save(*, with_notes: bool) -> None:
        def content(_: Path) -> str:
            from treeviewer.jobs.report import report_html

            return report_html(state.workspace, draw_svg, state.evaluation.name, with_notes=with_notes)

        _save(window, "Report", {"html": "HTML"}, content)

    if not state.workspace.project.notes:
        save(with_notes=False)
        return
    choices = {"Without Notes": lambda: save(with_notes=False), "With Notes": lambda: save(with_notes=True)}
    prompts.ask_choice(window, "Should the report have your notes, verdicts and corrections?", choices)


def save_sentences(window: Frame, *, predicted: bool) -> None:
    state = window.session.current

    if not len(state.order):
        window.session.message.emit("No sentence is listed, so there is nothing to save.")
        return

    def content(_: Path) -> str:
        if not predicted:
            return as_conllu(state.workspace.gold, state.order.tolist())
        alignment = state.evaluation.comparison.alignment
        system_sentences = (
            alignment.system.sentence[alignment.system_words(sentence)].tolist()
            for sentence in state.order.tolist()
        )
        return as_conllu(
            alignment.system, dict.fromkeys(sentence for found in system_sentences for sentence in found)
        )

    _save(window, "Sentences", {"conllu": "CoNLL-U"}, content)


def save_words(window: Frame) -> None:
    state = window.session.current

    def make() -> Sheet:
        return signed(
            word_sheet(state.evaluation, state.words, "Words"),
            state.evaluation.signature,
            state.selection.query,
        )

    window.session.tasks.submit(
        "words", make, lambda sheet: save_sheet(window, window.session, sheet), step="Listing words"
    )


def save_notes(window: Frame) -> None:
    save_sheet(window, window.session, note_sheet(window.session.current.evaluation))


def edit_focused(slot: str) -> bool:
    """Cut, copy, paste or select all in the widget that has the focus, if it can."""
    if act := getattr(QApplication.focusWidget(), slot, None):
        act()
    return act is not None


def paste(window: Frame) -> None:
    data = QGuiApplication.clipboard().mimeData()
    if data is None or not receive_data(window, data):
        window.session.message.emit("The clipboard holds no text and no files.")


def receive_data(window: Frame, data: QMimeData) -> bool:
    paths = [url.toLocalFile() for url in data.urls() if url.isLocalFile()]
    if not paths and not data.text().strip():
        return False
    window.pastes += not paths
    name = f"pasted text {window.pastes}" if window.pastes > 1 else "pasted text"
    receive(window, window.session, window.files, paths or Source.from_text(data.text(), name))
    return True


def go_to_sentence(window: Frame) -> None:
    def go(name: str) -> None:
        try:
            window.session.cursor.go_to(window.session.current.workspace.find_sentence(name))
        except TreeviewerError as error:
            prompts.show_error(window, error)

    prompts.ask_text(
        window, "Go to Sentence", "The sentence's id or number:", "", lambda name: go(name) if name else None
    )


def ask_scoring(window: Frame, option: Option) -> None:
    """Ask for the value of a scoring option. No text stands for the default."""

    def choose(text: str) -> None:
        try:
            if option.metavar == "QUERY":
                window.session.current.evaluation.select(text)
            window.session.choose_scoring(option.name, option.parse(text) if text else option.default)
        except TreeviewerError as error:
            prompts.show_error(window, error)
        except ValueError:
            prompts.show_error(window, TreeviewerError(f"{quoted(text)} is not a value of {option.title}."))

    now = getattr(window.session.current.request.scoring, option.name)
    prompts.ask_text(window, option.title, option.hint or option.help, as_text(now), choose)


def next_layout(window: Frame) -> None:
    names = list(LAYOUTS)
    window.session.looks.set_layout(names[(names.index(window.session.preferences.layout) + 1) % len(names)])


def next_system(window: Frame) -> None:
    state = window.session.current
    names = state.workspace.names
    window.session.change(system=names[(names.index(state.evaluation.name) + 1) % len(names)])


def escape(window: Frame) -> None:
    """Back out of one thing: work under way, the enlarged analysis, the selected span, or the filters."""
    session = window.session
    if session.tasks.announced:
        session.tasks.cancel()
    elif session.is_overview:
        window.overview.table.setFocus()
        session.change(query="")
    elif window.correction_banner.isVisible():
        word = window.diagram.dependent
        if window.corrector.cancel():
            session.cursor.select(word)
    elif window.analysis.enlarge.isChecked():
        window.analysis.enlarge.setChecked(False)
    elif session.cursor.span_start is not None:
        session.cursor.select(session.cursor.word)
    elif session.state:
        window.diagram.setFocus()
        session.change(query="", search="")


def about(window: Frame) -> None:
    text = (
        f"treeviewer {__version__}\nError analysis of dependency parses.\nMIT licence; uses Qt "
        "under the LGPL."
    )
    prompts.present(prompts.message_box(window, QMessageBox.Icon.Information, text))
