"""The menus that read and write files: File and Export."""

from collections.abc import Iterator

from treeviewer.gui import commands
from treeviewer.gui.actions.entries import (
    Action,
    Menu,
    always,
    has_corrections,
    has_files,
    has_scores,
    has_system,
    has_systems,
    is_open,
    with_value,
)
from treeviewer.gui.dialogs.exporting.figure import copy_figure
from treeviewer.gui.dialogs.importing import ask_to_import
from treeviewer.gui.dialogs.opening import ask_to_open
from treeviewer.gui.dialogs.sides import ask_for_sides
from treeviewer.gui.dialogs.systems import SystemsDialog
from treeviewer.gui.dialogs.treebank_groups import ask_for_treebank_group
from treeviewer.gui.frame import Frame
from treeviewer.gui.panels.welcome import recent_title
from treeviewer.gui.state.files import SAMPLE_FILES
from treeviewer.gui.widgets import prompts
from treeviewer.gui.widgets.common import menu_text


def _recent(window: Frame) -> Iterator[Action]:
    def entry(files: list[str]) -> Action:
        return Action(menu_text(recent_title(files)), lambda w: w.files.open_paths(files), enabled=always)

    return map(entry, window.session.preferences.recent)


def _keeps_exports(w: Frame) -> bool:
    return has_files(w) and bool(w.session.store.project.exports)


def _is_pooled(w: Frame) -> bool:
    return has_files(w) and w.session.current.workspace.inputs.is_pooled


def _has_folders(w: Frame) -> bool:
    return _is_pooled(w) or (has_files(w) and bool(w.session.current.workspace.inputs.treebanks))


def _add_systems(w: Frame) -> None:
    folder, add = w.session.preferences.folder, w.files.add_systems
    prompts.ask_files(w, "Add Systems", folder, add, several=True, folders=_is_pooled(w))


def _add_training(w: Frame) -> None:
    prompts.ask_files(w, "Training File", w.session.preferences.folder, lambda f: w.files.set_training(f[0]))


def _can_name(w: Frame) -> bool:
    return has_system(w) and not w.session.current.evaluation.run.is_earlier


def _can_swap(w: Frame) -> bool:
    return (
        has_system(w)
        and not w.session.current.evaluation.run.is_earlier
        and w.session.current.evaluation.run.source is not w.session.current.workspace.inputs.gold
    )


FILE: list[Action | Menu | None] = [
    Action("&Open…", lambda w: ask_to_open(w, w.session, w.files), "Ctrl+O", always, name="open"),
    Action("Open &Folders…", lambda w: ask_to_open(w, w.session, w.files, folders=True), "", always),
    Menu("Open &Recent", _recent, lambda w: bool(w.session.preferences.recent)),
    Menu(
        "Open Sa&mple",
        [
            Action(name, with_value(lambda w, n: w.files.open_sample(n), name), "", always)
            for name in SAMPLE_FILES
        ],
    ),
    None,
    Action("&Add Systems…", _add_systems, "Ctrl+Shift+O", name="add"),
    Action(
        "Name and &Group Systems…",
        lambda w: prompts.present(SystemsDialog(w, w.session)),
        "",
        has_systems,
        optional=True,
    ),
    Action("Add &Training File…", _add_training),
    Action("S&wap Gold and Predicted", lambda w: w.files.swap(), "Ctrl+Shift+W", _can_swap),
    None,
    Action("&Save Project As…", lambda w: w.annotator.save_as(), "Ctrl+S", has_files),
    Action("Recover &Notes…", lambda w: w.recoverer.show_sets(), enabled=always),
    None,
    Action("&Quit", lambda w: w.close(), "Ctrl+Q", always),
]
FILE_IN_PALETTE = [
    Action(
        "Remove This System", lambda w: w.files.remove_system(), "", lambda w: is_open(w) and has_systems(w)
    ),
    Action("Name the Two Sides…", lambda w: ask_for_sides(w, w.session), "", _can_name),
    Action(
        "Group Treebanks…",
        lambda w: ask_for_treebank_group(w, w.session),
        enabled=lambda w: w.session.is_overview,
        name="group treebanks",
    ),
    Action("Pool the Files", lambda w: w.files.switch_pooling(), "", _has_folders),
    Action("Reload", lambda w: w.files.reload(), "F5", has_files),
    Action(
        "Compare with the Earlier Run",
        commands.show_run_change,
        enabled=lambda w: is_open(w) and bool(w.files.changes),
    ),
    Action("Import Notes…", lambda w: ask_to_import(w, w.session, w.annotator)),
]


EXPORT: list[Action | Menu | None] = [
    Action("&Figure…", commands.export_figure, "Ctrl+E", name="export"),
    Action("&Copy Figure", lambda w: copy_figure(w.session, w.diagram.built), "Ctrl+Shift+C", name="copy"),
    None,
    Action("Analysis &Table…", lambda w: commands.export_analysis(w, chart=False), "Ctrl+T", has_files),
    Action("&Report…", commands.save_report),
    None,
    Action("Write &Kept Exports", lambda w: w.keeper.write(), "Ctrl+Shift+E", _keeps_exports, optional=True),
    None,
    Action("C&orrected Gold…", lambda w: w.corrector.save(patch=False), "", has_corrections, optional=True),
    Action(
        "Corrections as &a Patch…",
        lambda w: w.corrector.save(patch=True),
        "",
        has_corrections,
        optional=True,
    ),
]
EXPORT_IN_PALETTE = [
    Action("Export a Screenshot…", commands.save_screenshot, "Ctrl+Shift+S", has_files),
    Action("Export Analysis Chart…", lambda w: commands.export_analysis(w, chart=True), "", has_scores),
    Action("Export Notes…", commands.save_notes),
    Action("List of Kept Exports…", lambda w: w.keeper.show_list(), "", _keeps_exports),
    Action("Export Listed Words…", commands.save_words),
    Action("Export Listed Gold Sentences as CoNLL-U…", lambda w: commands.save_sentences(w, predicted=False)),
    Action(
        "Export Listed Predicted Sentences as CoNLL-U…",
        lambda w: commands.save_sentences(w, predicted=True),
        "",
        has_system,
    ),
]
